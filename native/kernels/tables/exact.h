constexpr ExactKernels kExactKernels = {};
