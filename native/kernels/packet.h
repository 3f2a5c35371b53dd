// Packets: the compiler's vector types, as wide as the target's registers. Arithmetic, comparisons and `?:` work lane
// by lane. The primitives here are portable forms, which a target overloads where it has an instruction for them.
#pragma once

template <class T, size_t N>
struct VectorOf {
  typedef T Type __attribute__((vector_size(N * sizeof(T))));
};

template <class T, size_t N>
using Vector = typename VectorOf<T, N>::Type;

template <class T>
constexpr size_t kWidth = kRegisterBytes > sizeof(T) ? kRegisterBytes / sizeof(T) : 1;

template <class T>
using Packet = Vector<T, kWidth<T>>;

template <class V>
using ElementOf = std::decay_t<decltype(std::declval<V>()[0])>;

template <class V>
constexpr size_t kLengthOf = sizeof(V) / sizeof(ElementOf<V>);

// The signed integers of the same size, which is also what a comparison gives.
template <class V>
using BitsOf = Vector<std::conditional_t<sizeof(ElementOf<V>) == 8, int64_t, int32_t>, kLengthOf<V>>;

template <class To, class From>
SAMEBITS_INLINE To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

template <class V>
SAMEBITS_INLINE BitsOf<V> bitsOf(V v) {
  return (BitsOf<V>)v;
}

template <class V>
SAMEBITS_INLINE V load(const void* address) {
  V v;
  __builtin_memcpy(&v, address, sizeof v);
  return v;
}

// For a packet with several uses. The compiler would load it again for each, and it may straddle two cache lines.
template <class V>
SAMEBITS_INLINE V inRegister(V v) {
#if defined(__x86_64__)
  if constexpr (sizeof(V) >= 32) asm("" : "+x"(v));
#endif
  return v;
}

template <class V>
SAMEBITS_INLINE void store(void* address, V v) {
  __builtin_memcpy(address, &v, sizeof v);
}

// The elements before the first address at which a V is aligned. A load that straddles two cache lines costs double.
template <class V, class T>
SAMEBITS_INLINE size_t elementsToBoundary(const T* values) {
  return -reinterpret_cast<uintptr_t>(values) % (kLengthOf<V> * sizeof(T)) / sizeof(T);
}

// Subtracting +0 changes no value, not even −0.
template <class V>
SAMEBITS_INLINE V splat(ElementOf<V> value) {
  return value - V{};
}

// 0, 1, 2, …
template <class V>
SAMEBITS_INLINE V laneNumbers() {
  V v{};
  SAMEBITS_UNROLL
  for (size_t j = 0; j < kLengthOf<V>; ++j) v[j] = j;
  return v;
}

template <size_t kFirst, class V, size_t... kLane>
SAMEBITS_INLINE auto pickLanes(V v, std::index_sequence<kLane...>) {
  return Vector<ElementOf<V>, sizeof...(kLane)>{v[kFirst + kLane]...};
}

// The lower or upper half. Loading it from the packet's address would keep an accumulator out of the registers.
template <size_t kIndex, class V>
SAMEBITS_INLINE auto halfOf(V v) {
  return pickLanes<kIndex * kLengthOf<V> / 2>(v, std::make_index_sequence<kLengthOf<V> / 2>());
}

template <class V, class Combine>
SAMEBITS_INLINE ElementOf<V> foldLanes(V v, Combine combine) {
  if constexpr (kLengthOf<V> == 1) {
    return v[0];
  } else if constexpr (kLengthOf<V> == 2) {
    return combine(v[0], v[1]);
  } else {
    return foldLanes(combine(halfOf<0>(v), halfOf<1>(v)), combine);
  }
}

template <class V>
SAMEBITS_INLINE V magnitude(V v) {
  return (V)(bitsOf(v) & ~bitsOf(splat<V>(-0.0)));
}

// `lesser` and `greater` give b when the two are equal or either is NaN.
template <class V>
SAMEBITS_INLINE V lesser(V a, V b) {
  return a < b ? a : b;
}

template <class V>
SAMEBITS_INLINE V greater(V a, V b) {
  return a > b ? a : b;
}

// All ones in the lanes where a or b is NaN.
template <class V>
SAMEBITS_INLINE V eitherNaN(V a, V b) {
  return (V)((a != a) | (b != b));
}

// Math.min and Math.max: NaN wins, and −0 ranks below +0.
template <class V>
SAMEBITS_INLINE V minimum(V a, V b) {
  return (V)(bitsOf(lesser(a, b)) | bitsOf(lesser(b, a)));
}

template <class V>
SAMEBITS_INLINE V maximum(V a, V b) {
  const BitsOf<V> one = bitsOf(greater(a, b)), other = bitsOf(greater(b, a));
  return (V)((one | other) ^ ((one ^ other) & bitsOf(splat<V>(-0.0))));
}

template <class V>
SAMEBITS_INLINE V squareRoot(V v) {
  for (size_t j = 0; j < kLengthOf<V>; ++j) v[j] = std::sqrt(v[j]);
  return v;
}

// Bit j is the sign of lane j.
template <class V>
SAMEBITS_INLINE uint32_t signBits(V v) {
  uint32_t bits = 0;
  for (size_t j = 0; j < kLengthOf<V>; ++j) bits |= uint32_t{bitsOf(v)[j] < 0} << j;
  return bits;
}

// Lane j comes from `set` if bit first + j is set.
template <class V>
SAMEBITS_INLINE V blend(uint32_t bits, int first, V set, V unset) {
  // Halves of 32 bits, because SSE2 cannot compare wider integers.
  using Halves = Vector<uint32_t, sizeof(V) / 4>;
  Halves own{};
  SAMEBITS_UNROLL
  for (size_t j = 0; j < kLengthOf<Halves>; ++j) own[j] = 1u << (first + j * 4 / sizeof(ElementOf<V>));
  const Halves mask = (Halves)((own & bits) == own);
  return (V)(((Halves)set & mask) | ((Halves)unset & ~mask));
}

// Floats as a packet of doubles. The second argument only names the type.
template <class V>
SAMEBITS_INLINE V widen(const float* values, V) {
  return __builtin_convertvector(load<Vector<float, kLengthOf<V>>>(values), V);
}

template <class V, class Stored>
SAMEBITS_INLINE V loadAs(const Stored* values) {
  if constexpr (std::is_same_v<Stored, ElementOf<V>>) {
    return load<V>(values);
  } else {
    return widen(values, V{});
  }
}

// A store that bypasses the cache. `endStreaming` must follow before another thread may read it.
template <class V>
SAMEBITS_INLINE void stream(ElementOf<V>* aligned, V v) {
  store(aligned, v);
}

SAMEBITS_INLINE void endStreaming() {
#if defined(__x86_64__)
  _mm_sfence();
#endif
}
