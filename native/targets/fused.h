// Fused multiply-add, for steps whose result is the same with or without it, or is only an estimate.
#pragma once

#if defined(__x86_64__)
template <class V>
constexpr bool kFuses = kRegisterBytes >= 32 && sizeof(V) >= 32;
#elif defined(__aarch64__)
template <class V>
constexpr bool kFuses = sizeof(V) == 16;
#else
template <class V>
constexpr bool kFuses = false;
#endif

// a·b + c on packets of doubles, rounded once if kFuses<V> and otherwise twice.
template <class V>
SAMEBITS_INLINE V multiplyAdd(V a, V b, V c) {
  if constexpr (!kFuses<V>) {
    return a * b + c;
#if defined(__x86_64__)
  } else if constexpr (sizeof(V) == 64) {
    return _mm512_fmadd_pd(a, b, c);
  } else {
    return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  } else {
    return vfmaq_f64(c, a, b);
#endif
  }
}

// a − b. Where multipliers have pipes of their own, this takes load off the adders.
template <class V>
SAMEBITS_INLINE V subtractOnMultiplier(V a, V b) {
  if constexpr (kFuses<V>) {
    return multiplyAdd(b, V{} - 1, a);
  } else {
    return a - b;
  }
}
