constexpr AxisKernels kAxisKernels = {};
