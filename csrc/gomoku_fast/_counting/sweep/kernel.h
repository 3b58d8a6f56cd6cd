/* The sweep's hot loop: target = rest + weight * taken (mod prime), at 16 points at once, in
   portable C, AVX2 or AVX-512.

   A slot is one cache line, with two halves of PAIRS residues: at the points (x, y), and at the
   points (y, x). An operand says which half to read first, so exchanging the colours costs
   nothing. Operands are offsets in words of 8 bytes, which a processor scales as it loads.

   The prime is below 2^31, and each weight comes with its quotient floor(weight * 2^32 / prime).
   Then weight * taken - (quotient * taken >> 32) * prime is below 2 * prime (Shoup's product). */
#ifndef GOMOKU_FAST_KERNEL_H
#define GOMOKU_FAST_KERNEL_H

#include <string.h>

#include "gomoku_fast/_runtime/native.h"

enum { PAIRS = 8, LANES = 2 * PAIRS };
enum { HALF_WORDS = 4, SLOT_WORDS = 8, WEIGHT_WORDS = 16 }; /* a weight: residues, then quotients */
enum { PORTABLE, AVX2, AVX512 };
enum { LOOK_AHEAD = 96 }; /* operations that the loops read ahead, also past the last one */

typedef struct {
    uint32_t target; /* a first half, as is `rest`; it may be the slot of either operand */
    uint32_t rest;
    uint32_t taken;
    uint32_t weight;
} Operation;

typedef struct {
    uint32_t *values;
    uint32_t *weights;
    uint32_t prime;
} Machine;

/* The residues at an offset. */
static inline uint32_t *lanes_at(uint32_t *memory, size_t offset) { return memory + 2 * offset; }

/* Start fetching the operands of an operation further on. gcc would drop this as a function. */
#define FETCH_AHEAD(values, operation)                         \
    (prefetch(lanes_at(values, (operation)[LOOK_AHEAD].rest)), \
     prefetch(lanes_at(values, (operation)[LOOK_AHEAD].taken)))

/* A number below 2 * prime, modulo the prime. */
static inline uint32_t reduce(uint32_t value, uint32_t prime) {
    value -= prime;
    return value + (prime & (0 - (value >> 31)));
}

/* In a plain loop of a fixed length, which compilers turn into the vectors that they have. */
static void run_portable(Machine at, const Operation *operation, const Operation *end) {
    for (; operation < end; operation++) {
        const uint32_t *weight = lanes_at(at.weights, operation->weight);
        uint32_t taken[LANES], sum[LANES];
        FETCH_AHEAD(at.values, operation);
        memcpy(taken, lanes_at(at.values, operation->taken), sizeof taken / 2);
        memcpy(taken + PAIRS, lanes_at(at.values, operation->taken ^ HALF_WORDS), sizeof taken / 2);
        memcpy(sum, lanes_at(at.values, operation->rest), sizeof sum);
        for (int lane = 0; lane < LANES; lane++) {
            uint32_t multiple = (uint32_t)((uint64_t)weight[LANES + lane] * taken[lane] >> 32);
            uint32_t product = weight[lane] * taken[lane] - multiple * at.prime;
            sum[lane] = reduce(sum[lane] + reduce(product, at.prime), at.prime);
        }
        memcpy(lanes_at(at.values, operation->target), sum, sizeof sum);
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
