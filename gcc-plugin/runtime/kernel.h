/* SPDX-License-Identifier: MIT-0

   System calls without the C library.  A program may lack one, or replace any of its functions
   with a version that is instrumented, is not ready yet, or counts its callers.  A call made here
   also leaves errno alone and is no cancellation point.  It returns minus the error number.

   Only the kernel's headers are used, so the runtime builds for -m32 without a 32-bit C library. */
#ifndef HOTLINE_RUNTIME_KERNEL_H
#define HOTLINE_RUNTIME_KERNEL_H

#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/time.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined __x86_64__

static inline long system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                               uintptr_t e, uintptr_t f)
{
    /* With -mx32 too, the kernel reads all 64 bits. */
    register uint64_t r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    int64_t result = number;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"((uint64_t)a), "S"((uint64_t)b), "d"((uint64_t)c), "r"(r10), "r"(r8),
                       "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}

#elif defined __i386__

static inline long system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                               uintptr_t e, uintptr_t f)
{
    /* The last argument goes in %ebp, which cannot be an operand. */
    __asm__ volatile("pushl %6; pushl %%ebp; movl 4(%%esp), %%ebp; int $0x80;"
                     "popl %%ebp; addl $4, %%esp"
                     : "+a"(number)
                     : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e), "g"(f)
                     : "memory", "cc");
    return number;
}

#elif defined __aarch64__

static inline long system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                               uintptr_t e, uintptr_t f)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a;
    register uintptr_t x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = d;
    register uintptr_t x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

#else /* Other targets need the C library, whose headers clash with the kernel's. */

long syscall(long number, ...);
int *__errno_location(void);

static inline long system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                               uintptr_t e, uintptr_t f)
{
    int *error = __errno_location(), saved = *error;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1)
        result = -*error;
    *error = saved;
    return result;
}

#endif

/* SYSTEM_CALL(name, up to six arguments) */
#define SYSTEM_CALL(name, ...) SYSTEM_CALL_PADDED(__NR_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SYSTEM_CALL_PADDED(number, a, b, c, d, e, f, ...)                                          \
    system_call(number, (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d),            \
                (uintptr_t)(e), (uintptr_t)(f))

/* The youngest 32-bit targets have only the calls with 64-bit times. */
#ifdef __NR_clock_gettime
typedef __kernel_long_t kernel_time;
#else
typedef int64_t kernel_time;
#define __NR_clock_gettime __NR_clock_gettime64
#define __NR_rt_sigtimedwait __NR_rt_sigtimedwait_time64
#endif

struct kernel_timespec {
    kernel_time seconds, nanoseconds;
};

static inline uint64_t monotonic_time(void)
{
    struct kernel_timespec now = {0, 0};
    SYSTEM_CALL(clock_gettime, CLOCK_MONOTONIC, &now);
    return now.seconds * UINT64_C(1000000000) + now.nanoseconds;
}

static inline uint64_t process_id(void)
{
    return SYSTEM_CALL(getpid, 0);
}

static inline int open_file(const char *path, int flags, int mode)
{
    return SYSTEM_CALL(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_LARGEFILE, mode);
}

static inline void close_file(int file)
{
    SYSTEM_CALL(close, file);
}

static inline long size_of_file(int file)
{
    enum { FROM_END = 2 };
#ifdef __NR_lseek
    return SYSTEM_CALL(lseek, file, 0, FROM_END);
#else
    int64_t size = 0;
    long error = SYSTEM_CALL(llseek, file, 0, 0, &size, FROM_END);
    return error ? error : size;
#endif
}

/* Maps the start of `file`, or fresh memory, for reading and writing.  `*memory` is the address for
   MAP_FIXED or else null, and is set on success. */
static inline int map_memory(void **memory, size_t size, int flags, int file)
{
    enum { ACCESS = PROT_READ | PROT_WRITE, MAX_ERROR = 4095 };
#if defined __s390__
    uintptr_t arguments[] = {(uintptr_t)*memory, size, ACCESS, flags, file, 0};
    long result = SYSTEM_CALL(mmap, arguments);
#elif defined __NR_mmap2
    long result = SYSTEM_CALL(mmap2, *memory, size, ACCESS, flags, file, 0);
#else
    long result = SYSTEM_CALL(mmap, *memory, size, ACCESS, flags, file, 0);
#endif
    if (result < 0 && result >= -MAX_ERROR)
        return result;
    *memory = (void *)result;
    return 0;
}

static inline void unmap_memory(void *memory, size_t size)
{
    SYSTEM_CALL(munmap, memory, size);
}

#endif
