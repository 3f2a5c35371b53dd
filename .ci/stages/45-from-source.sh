# Installs from a git URL, with a compiler and without, and checks that a build which changes results is refused.
source .ci/tools.sh
url="git+file://$CI_ROOT#$(git rev-parse HEAD)"

# A compiler that keeps a list of what it compiles.
log=$CI_WORK/compiled.txt
rm -f "$log"
printf '#!/bin/sh\necho "$@" >>"%s"\nexec c++ "$@"\n' "$log" >"$CI_WORK/logging-c++"
chmod +x "$CI_WORK/logging-c++"
CXX=$CI_WORK/logging-c++ install_in "$CI_WORK/from-git" "$url"
smoke "$CI_WORK/from-git" native
[[ $(grep -c 'targets/scalar\.cc' "$log") == 1 ]] || { echo 'The addon was not compiled exactly once' && exit 1; }

CXX=no-such-compiler install_in "$CI_WORK/no-compiler" "$url"
smoke "$CI_WORK/no-compiler" 'Compiling it failed.*no-such-compiler'

CXXFLAGS=-ffast-math install_in "$CI_WORK/fast-math" "$url"
smoke "$CI_WORK/fast-math" 'cannot be built with fast-math'

enter_copy contracted
rebuild_part '-O2 -ffp-contract=fast' native/targets/avx2.cc
expect_backends js | grep 'a multiplication was fused with an addition'
