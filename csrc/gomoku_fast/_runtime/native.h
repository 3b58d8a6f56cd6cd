/* What Cython cannot say portably: atomics, a clock, bit scans and large pages. */
#ifndef GOMOKU_FAST_NATIVE_H
#define GOMOKU_FAST_NATIVE_H

#include <stdint.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <time.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef _MSC_VER
#include <intrin.h>
#ifdef _M_ARM64 /* where a volatile load orders nothing */
static inline int64_t atomic_read(int64_t *p) { return __ldar64((volatile unsigned __int64 *)p); }
#else
static inline int64_t atomic_read(int64_t *p) { return *(volatile int64_t *)p; }
#endif
static inline void atomic_write(int64_t *p, int64_t v) { _InterlockedExchange64(p, v); }
static inline int64_t atomic_add(int64_t *p, int64_t v) { return _InterlockedExchangeAdd64(p, v); }
static inline int64_t atomic_swap(int64_t *p, int64_t v) { return _InterlockedExchange64(p, v); }
static inline int bit_count(uint64_t w) { return (int)__popcnt64(w); }
static inline int lowest_bit(uint64_t w) { unsigned long i; _BitScanForward64(&i, w); return i; }
static inline int highest_bit(uint64_t w) { unsigned long i; _BitScanReverse64(&i, w); return i; }
static inline void prefetch(const void *p) { PreFetchCacheLine(PF_TEMPORAL_LEVEL_1, p); }
#else
static inline int64_t atomic_read(int64_t *p) { return __atomic_load_n(p, __ATOMIC_ACQUIRE); }
static inline void atomic_write(int64_t *p, int64_t v) { __atomic_store_n(p, v, __ATOMIC_RELEASE); }
static inline int64_t atomic_add(int64_t *p, int64_t v) {
    return __atomic_fetch_add(p, v, __ATOMIC_ACQ_REL);
}
static inline int64_t atomic_swap(int64_t *p, int64_t v) {
    return __atomic_exchange_n(p, v, __ATOMIC_ACQ_REL);
}
static inline int bit_count(uint64_t w) { return __builtin_popcountll(w); }
static inline int lowest_bit(uint64_t w) { return __builtin_ctzll(w); }
static inline int highest_bit(uint64_t w) { return 63 - __builtin_clzll(w); }
static inline void prefetch(const void *p) { __builtin_prefetch(p); }
#endif

/* Seconds on a clock that never jumps. */
static inline double clock_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

/* Large blocks come straight from the system, so that freeing them lowers the process's
   memory at once, and use large pages where offered. AddressSanitizer guards only the heap. */
#if defined(_WIN32) || defined(__SANITIZE_ADDRESS__)
#define MAPPED_FROM SIZE_MAX
#else
#define MAPPED_FROM ((size_t)1 << 17)
#endif

/* Let AddressSanitizer report any use of spare bytes inside a block. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define poison(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#else
#define poison(address, size) ((void)(address), (void)(size))
#endif

/* A zeroed block, or NULL. */
static inline void *block_allocate(size_t size) {
#ifndef _WIN32
    if (size >= MAPPED_FROM) {
        void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (block == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
        madvise(block, size, MADV_HUGEPAGE);
#endif
        return block;
    }
#endif
    return calloc(size ? size : 1, 1);
}

/* Release what block_allocate(size) returned. */
static inline void block_free(void *block, size_t size) {
#ifndef _WIN32
    if (size >= MAPPED_FROM) {
        munmap(block, size);
        return;
    }
#endif
    free(block);
}

/* Return the heap's free pages to the system. glibc would keep them, beyond any budget. */
static inline void trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

#endif
