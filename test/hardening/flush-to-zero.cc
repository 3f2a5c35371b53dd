// Another addon, which changes the floating-point mode of its thread, as a library built with -ffast-math does.
#include <cstdint>

extern "C" void* napi_register_module_v1(void*, void* exports) {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
  uint64_t control;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
  return exports;
}
