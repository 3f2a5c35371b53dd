# The suite on a build by Clang, with warnings as errors.
source .ci/tools.sh
need_debian clang-14

enter_copy clang
CC=clang-14 CXX=clang++-14 GYP_DEFINES=samebits_werror=true npm run build:native
expect_backends '.*sse2,scalar,js'
run_tests "'(avx512|avx2|sse2|scalar)', [13]"
