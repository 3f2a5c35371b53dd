// The SSE2 forms of the primitives in kernels/packet.h.

constexpr size_t kRegisterBytes = 16;

#include "targets/x86_128.h"

SAMEBITS_INLINE __m128d widen(const float* values, __m128d) {
  return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(values))));
}
