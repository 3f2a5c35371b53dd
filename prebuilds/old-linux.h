// Included first in every file of a Linux prebuild, so that it loads wherever Node 20 does (glibc 2.28, GCC 8's
// libstdc++) although it is built on a newer system. Each line replaces one symbol that those libraries lack.
#pragma once

#include <features.h>

#if defined(__GLIBC__)
#if defined(__x86_64__)
asm(".symver pthread_mutex_trylock, pthread_mutex_trylock@GLIBC_2.2.5");
#elif defined(__aarch64__)
asm(".symver pthread_mutex_trylock, pthread_mutex_trylock@GLIBC_2.17");
#endif

// The newer version only differs in letting a cancelled thread unwind.
asm(".symver _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE, "
    "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE@GLIBCXX_3.4.11");

// Only the inline ~exception_ptr calls _M_release, and the library's own destructor does the same.
asm(".symver _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv, "
    "_ZNSt15__exception_ptr13exception_ptrD1Ev@CXXABI_1.3.3");

// std::__throw_bad_array_new_length, as the older std::__throw_bad_alloc.
asm(".symver _ZSt28__throw_bad_array_new_lengthv, _ZSt17__throw_bad_allocv@GLIBCXX_3.4");

extern "C" {
// Node always has several threads.
__attribute__((weak, visibility("hidden"))) char __libc_single_threaded = 0;
}
#endif
