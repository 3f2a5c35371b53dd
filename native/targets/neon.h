// The NEON forms of the primitives in kernels/packet.h.

constexpr size_t kRegisterBytes = 16;

SAMEBITS_INLINE float64x2_t squareRoot(float64x2_t v) { return vsqrtq_f64(v); }
