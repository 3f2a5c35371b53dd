// Included first in targets/avx512.cc and runtime/dispatch.cc, to run the avx512 target's source on a CPU with AVX2.
// The compiler splits its 64-byte packets in two, and SIMDe stands in for its intrinsics.
#pragma once

#include "kernels/prelude.h"

#define SIMDE_X86_AVX512F_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512DQ_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512BW_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512VL_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#undef SAMEBITS_BEGIN_TARGET
#define SAMEBITS_BEGIN_TARGET(features) SAMEBITS_PRAGMA(GCC push_options)
#define __builtin_cpu_supports(feature) true

// What SIMDe lacks or, for a fused multiply-add, rounds twice.
namespace samebits::emulated {

inline __m512d widen(__m256 floats) { return __builtin_convertvector(floats, __m512d); }

inline __m512d fusedMultiplyAdd(__m512d a, __m512d b, __m512d c) {
  for (int j = 0; j < 8; ++j) c[j] = std::fma(a[j], b[j], c[j]);
  return c;
}

inline void stream(double* aligned, __m512d v) {
  if (reinterpret_cast<uintptr_t>(aligned) % 64 != 0) __builtin_trap();
  std::memcpy(aligned, &v, sizeof v);
}

}  // namespace samebits::emulated

#undef _mm512_fmadd_pd
#define _mm512_fmadd_pd samebits::emulated::fusedMultiplyAdd
#define _mm512_maskz_cvtps_pd(mask, v) simde_mm512_maskz_mov_pd(mask, samebits::emulated::widen(v))
#define _mm512_maskz_sqrt_pd(mask, v) simde_mm512_maskz_mov_pd(mask, simde_mm512_sqrt_pd(v))
#define _mm512_stream_pd samebits::emulated::stream
