constexpr GroupKernels kGroupKernels = {};
