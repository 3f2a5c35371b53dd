constexpr ScanKernels kScanKernels = {};
