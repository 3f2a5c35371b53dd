// Packets of one element, on any CPU.

constexpr size_t kRegisterBytes = 1;
