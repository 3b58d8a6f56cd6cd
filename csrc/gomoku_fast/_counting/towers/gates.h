/* Runs the circuit of circuit.py. A signal has one bit, or *lane*, for each of many bags, so that
   every gate works on all of them at once. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
typedef uint64_t Signal __attribute__((vector_size(16))); /* every x86-64 and ARM64 has these */
#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")
#else
typedef uint64_t Signal;
#define INLINED static __forceinline
#define UNROLLED
#endif

enum { WORDS = sizeof(Signal) / 8, LANES = 64 * WORDS, STAGES = 3, SUM_BITS = 16 };

typedef struct { /* each result is an "or" of `terms`, and each term an "and" of `factors` */
    const uint32_t *inputs; /* for every factor: where it lies among the signals before, in bytes */
    Signal *results;
    size_t size, terms, factors;
} Gates;

/* Compute the results of a stage. With constant `terms` or `factors`, their loops vanish. */
INLINED void run_stage(const Signal *given, Gates stage, size_t terms, size_t factors) {
    const uint32_t *input = stage.inputs;
    for (size_t result = 0; result < stage.size; result++) {
        Signal total = {0};
        UNROLLED for (size_t term = 0; term < terms; term++) {
            Signal product = *(const Signal *)((const char *)given + *input++);
            UNROLLED for (size_t factor = 1; factor < factors; factor++)
                product &= *(const Signal *)((const char *)given + *input++);
            total |= product;
        }
        stage.results[result] = total;
    }
}

/* Add up signals, lane by lane, into one signal for each bit of the sum. The carries of one bit
   overwrite the signals, and are added up for the next. */
static inline void add_signals(Signal *signals, size_t size, Signal *sum) {
    for (; size > 0; size /= 2) {
        Signal total = {0};
        if (size % 2) total = signals[size - 1];
        for (size_t pair = 0; pair < size / 2; pair++) {
            Signal first = signals[2 * pair], odd = first ^ signals[2 * pair + 1];
            signals[pair] = first ^ (odd & (first ^ total));
            total ^= odd;
        }
        *sum++ = total;
    }
}

/* Turn the bits of a sum of `size` signals into a number for each lane, four to a word. */
static inline void read_lanes(const Signal *sum, size_t size, uint16_t *counts) {
    for (int shift = 0; shift < SUM_BITS; shift++) {
        Signal numbers = {0};
        const uint64_t *words = (const uint64_t *)&numbers;
        for (int bit = 0; size >> bit; bit++)
            numbers |= (sum[bit] >> shift & 0x1000100010001) << bit;
        for (int field = 0; field < LANES / SUM_BITS; field++)
            counts[SUM_BITS * field + shift] = (uint16_t)(words[field / 4] >> field % 4 * SUM_BITS);
    }
}

/* For each lane, count the results of the last stage that are true. */
static void run_circuit(const Signal *given, const Gates *stages, uint16_t *counts) {
    Signal sum[SUM_BITS];
    for (const Gates *stage = stages; stage < stages + STAGES; given = stage++->results) {
        if (stage->terms == 2 && stage->factors == 2) run_stage(given, *stage, 2, 2);
        else if (stage->terms == 3 && stage->factors == 1) run_stage(given, *stage, 3, 1);
        else if (stage->terms == 4 && stage->factors == 1) run_stage(given, *stage, 4, 1);
        else if (stage->factors == 3) run_stage(given, *stage, stage->terms, 3);
        else run_stage(given, *stage, stage->terms, stage->factors);
    }
    add_signals(stages[STAGES - 1].results, stages[STAGES - 1].size, sum);
    read_lanes(sum, stages[STAGES - 1].size, counts);
}
