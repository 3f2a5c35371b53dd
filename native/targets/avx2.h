// The AVX2 forms of the primitives in kernels/packet.h.

constexpr size_t kRegisterBytes = 32;

#include "targets/x86_256.h"
