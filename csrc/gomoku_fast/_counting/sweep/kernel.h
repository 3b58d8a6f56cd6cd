/* The sweep's hot loop: target = rest + weight * taken (mod prime), at 16 points at once, in
   portable C, AVX2 or AVX-512.

   A slot is one cache line, with two halves of PAIRS residues: at the points (x, y), and at the
   points (y, x). An operand says which half to read first, so exchanging the colours costs
   nothing. Operands are offsets in words of 8 bytes, which a processor scales as it loads.

   The prime is below 2^31, and each weight comes with its quotient floor(weight * 2^32 / prime).
   Then weight * taken - (quotient * taken >> 32) * prime is below 2 * prime (Shoup's product). */
#pragma once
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
/* The multiplier of AVX2 and AVX-512 works on every other lane, so the upper halves of products
   are computed for the even and the odd lanes, and blended. */
#include <immintrin.h>

#ifdef _MSC_VER
#define FOR_AVX2
#define FOR_AVX512

/* The widest path that both the processor and the operating system support. */
static inline int best_vector_path(void) {
    if (IsProcessorFeaturePresent(PF_AVX512F_INSTRUCTIONS_AVAILABLE)) return AVX512;
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE) ? AVX2 : PORTABLE;
}
#else
#define FOR_AVX2 __attribute__((target("avx2")))
#define FOR_AVX512 __attribute__((target("avx512f")))

/* The widest path that both the processor and the operating system support. */
static inline int best_vector_path(void) {
    if (__builtin_cpu_supports("avx512f")) return AVX512;
    return __builtin_cpu_supports("avx2") ? AVX2 : PORTABLE;
}
#endif

/* One half of a slot. */
FOR_AVX2 static inline __m256i load8(const uint32_t *lanes) {
    return _mm256_load_si256((const __m256i *)lanes);
}

/* Each odd lane of a half twice, which the processor does as it loads. */
FOR_AVX2 static inline __m256i load_odd8(const uint32_t *lanes) {
    return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_load_ps((const float *)lanes)));
}

/* The formula for one half. */
FOR_AVX2 static inline __m256i formula8(const uint32_t *rest, const uint32_t *weight,
                                        const uint32_t *taken, __m256i prime) {
    __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(load8(taken), load8(weight + LANES)), 32);
    __m256i odd = _mm256_mul_epu32(load_odd8(taken), load_odd8(weight + LANES));
    __m256i value = _mm256_sub_epi32(_mm256_mullo_epi32(load8(taken), load8(weight)),
                                     _mm256_mullo_epi32(_mm256_blend_epi32(even, odd, 0xAA), prime));
    value = _mm256_add_epi32(_mm256_min_epu32(value, _mm256_sub_epi32(value, prime)), load8(rest));
    return _mm256_min_epu32(value, _mm256_sub_epi32(value, prime));
}

/* Each half of a slot is one vector. */
FOR_AVX2 static void run_avx2(Machine at, const Operation *operation, const Operation *end) {
    const __m256i prime = _mm256_set1_epi32((int)at.prime);
    for (; operation < end; operation++) {
        const uint32_t *rest = lanes_at(at.values, operation->rest);
        const uint32_t *weight = lanes_at(at.weights, operation->weight);
        __m256i *target = (__m256i *)lanes_at(at.values, operation->target);
        __m256i first = formula8(rest, weight, lanes_at(at.values, operation->taken), prime);
        __m256i second = formula8(rest + PAIRS, weight + PAIRS,
                                  lanes_at(at.values, operation->taken ^ HALF_WORDS), prime);
        FETCH_AHEAD(at.values, operation);
        _mm256_store_si256(target, first);
        _mm256_store_si256(target + 1, second);
    }
}

/* A slot is one vector. */
FOR_AVX512 static void run_avx512(Machine at, const Operation *operation, const Operation *end) {
    const __m512i prime = _mm512_set1_epi32((int)at.prime);
    for (; operation < end; operation++) {
        const uint32_t *weight = lanes_at(at.weights, operation->weight);
        __m512i taken = _mm512_castsi256_si512(load8(lanes_at(at.values, operation->taken)));
        taken = _mm512_inserti64x4(taken, load8(lanes_at(at.values, operation->taken ^ HALF_WORDS)), 1);
        __m512i quotient = _mm512_load_si512(weight + LANES);
        __m512i even = _mm512_srli_epi64(_mm512_mul_epu32(taken, quotient), 32);
        __m512i odd = _mm512_mul_epu32(_mm512_srli_epi64(taken, 32), _mm512_srli_epi64(quotient, 32));
        __m512i value = _mm512_sub_epi32(
            _mm512_mullo_epi32(taken, _mm512_load_si512(weight)),
            _mm512_mullo_epi32(_mm512_mask_blend_epi32(0xAAAA, even, odd), prime));
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        value = _mm512_add_epi32(value, _mm512_load_si512(lanes_at(at.values, operation->rest)));
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        FETCH_AHEAD(at.values, operation);
        _mm512_store_si512(lanes_at(at.values, operation->target), value);
    }
}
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
