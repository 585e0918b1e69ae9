/* For a library that defines functions in place of the C library's. */
#pragma once

#include <dlfcn.h>

/* The C library's own function. */
#define REAL(name)                                      \
    __extension__({                                     \
        static __typeof__(name) *next_;                 \
        if (!next_)                                     \
            *(void **)&next_ = dlsym(RTLD_NEXT, #name); \
        next_;                                          \
    })

/* Exports `function` under a second name, such as its large-file twin. */
#define ALSO_AS(name, function) __asm__(".globl " #name "\n.set " #name ", " #function)
