# Loads the tarball's one x64 binary in the newest Node, and on the oldest system libraries that Node 20 supports.
source .ci/tools.sh
need_conda newest-node nodejs
need_conda old-libraries sysroot_linux-64=2.28 'libstdcxx-ng<9' 'libgcc-ng<9'

(PATH=$CI_WORK/newest-node/bin:$PATH smoke "$CI_WORK/released" native)
LIBC=musl smoke "$CI_WORK/released" 'No native build was found .* libc=musl'

enter_copy newest-node-tests
use_prebuild linux-x64
test_with "$CI_WORK/newest-node/bin/node"
expect_backends '.*sse2,scalar,js'
run_tests "'js', 1|'sse2', 3" test/conformance

old=$CI_WORK/old-libraries/x86_64-conda-linux-gnu/sysroot/lib64
test_with "$old/ld-linux-x86-64.so.2" --library-path "$old:$CI_WORK/old-libraries/lib" "$(command -v node)"
expect_backends '.*sse2,scalar,js'
run_tests "'sse2', 3" test/conformance/reductions
