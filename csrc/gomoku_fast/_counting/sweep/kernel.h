/* The sweep's hot loop: target = rest + weight * taken (mod prime), at 16 points at once, in
   portable C, AVX2 or AVX-512.

   A slot is one cache line, with two halves of PAIRS residues: at the points (x, y), and at the
   points (y, x). An operand is the number of the half to read first; the other is number ^ 1.
   So exchanging the colours costs nothing. The weights are laid out in the same way.

   The prime is below 2^31, and each weight comes with its quotient floor(weight * 2^32 / prime).
   Then weight * taken - (quotient * taken >> 32) * prime is below 2 * prime (Shoup's product). */
#ifndef GOMOKU_FAST_KERNEL_H
#define GOMOKU_FAST_KERNEL_H

#include <string.h>

#include "gomoku_fast/_runtime/native.h"

enum { PAIRS = 8 };
enum { PORTABLE, AVX2, AVX512 };
enum { LOOK_AHEAD = 24 }; /* operations that the loops read ahead, also past the last one */

typedef struct {
    uint32_t target; /* an even half, as is `rest`; it may be the slot of either operand */
    uint32_t rest;
    uint32_t taken;
    uint32_t weight;
} Operation;

typedef struct {
    uint32_t *values;
    uint32_t *weights;
    uint32_t *quotients;
    uint32_t prime;
} Machine;

/* Where a half begins. */
static inline uint32_t *half(uint32_t *halves, size_t number) { return halves + PAIRS * number; }

/* Start fetching the slots of an operation further on. gcc would drop this as a function. */
#define FETCH_AHEAD(values, operation)                      \
    (prefetch(half(values, (operation)[LOOK_AHEAD].rest)),  \
     prefetch(half(values, (operation)[LOOK_AHEAD].taken)), \
     prefetch(half(values, (operation)[LOOK_AHEAD].target)))

/* A number below 2 * prime, modulo the prime. */
static inline uint32_t reduce(uint32_t value, uint32_t prime) {
    value -= prime;
    return value + (prime & (0 - (value >> 31)));
}

/* In plain loops of a fixed length, which compilers turn into the vectors that they have. */
static void run_portable(Machine at, const Operation *operation, const Operation *end) {
    for (; operation < end; operation++) {
        uint32_t result[2][PAIRS];
        FETCH_AHEAD(at.values, operation);
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t *rest = half(at.values, operation->rest ^ side);
            const uint32_t *taken = half(at.values, operation->taken ^ side);
            const uint32_t *weight = half(at.weights, operation->weight ^ side);
            const uint32_t *quotient = half(at.quotients, operation->weight ^ side);
            for (int lane = 0; lane < PAIRS; lane++) {
                uint32_t multiple = (uint32_t)((uint64_t)quotient[lane] * taken[lane] >> 32);
                uint32_t product = weight[lane] * taken[lane] - multiple * at.prime;
                result[side][lane] = reduce(rest[lane] + reduce(product, at.prime), at.prime);
            }
        }
        memcpy(half(at.values, operation->target), result, sizeof result);
    }
}

#if (defined(__GNUC__) && defined(__x86_64__)) || (defined(_M_X64) && !defined(__clang__))
#define HAVE_X86_PATHS
#include "gomoku_fast/_counting/sweep/kernel_x86.h"
#else
static inline int best_vector_path(void) { return PORTABLE; }
#endif

/* Run `count` operations, one after another. */
static inline void run_operations(int path, Machine at, const Operation *first, size_t count) {
#ifdef HAVE_X86_PATHS
    if (path == AVX512) run_avx512(at, first, first + count);
    else if (path == AVX2) run_avx2(at, first, first + count);
    else
#endif
        run_portable(at, first, first + count);
}

#endif
