# The suite on the source of the avx512 target, compiled for AVX2. docs/platforms.md says what this leaves out.
source .ci/tools.sh
need_debian libsimde-dev

enter_copy avx512
rebuild_part "-O1 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -include $CI_ROOT/.ci/avx512-on-avx2.h" \
  native/targets/avx512.cc native/runtime/dispatch.cc
expect_backends avx512,avx2,sse2,scalar,js
run_tests "'avx512', [13]|the raw binding"
