/* The network's loops over channels; nnue.pxi says what they compute. They have fixed lengths,
   so that compilers turn them into vectors. Where the loader can choose, gcc adds an AVX2 copy. */
#ifndef GOMOKU_FAST_NNUE_H
#define GOMOKU_FAST_NNUE_H

#include <stdint.h>

#define VECTOR_LOOP static inline
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#if __has_attribute(target_clones) && !defined(__clang__) /* it refuses clones that are `unused` */
#undef VECTOR_LOOP
#define VECTOR_LOOP __attribute__((target_clones("avx2", "default"), unused)) static
#endif
#endif

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

enum { CHANNELS = 32 };

typedef struct {
    int16_t channels[CHANNELS];
} Embedding;

typedef struct {
    uint16_t others[3]; /* a cell's patterns on the axes that stay the same */
    uint16_t before;
    uint16_t after;
} PatternShift;

static inline int16_t positive(int16_t value) { return value > 0 ? value : 0; }

/* Add to `pooled` what some shifts change. Up to 64 of them fit the 16 bits. */
VECTOR_LOOP void add_shifts(int32_t *pooled, const Embedding *table, const PatternShift *shifts, int count) {
    int16_t change[CHANNELS] = {0};
    for (const PatternShift *shift = shifts; shift < shifts + count; shift++) {
        const int16_t *old = table[shift->before].channels, *now = table[shift->after].channels;
        const int16_t *first = table[shift->others[0]].channels;
        const int16_t *second = table[shift->others[1]].channels;
        const int16_t *third = table[shift->others[2]].channels;
        UNROLLED for (int at = 0; at < CHANNELS; at++) {
            int16_t rest = (int16_t)(first[at] + second[at] + third[at]);
            change[at] += positive((int16_t)(rest + now[at])) - positive((int16_t)(rest + old[at]));
        }
    }
    for (int at = 0; at < CHANNELS; at++) pooled[at] += change[at];
}

/* One layer of CHANNELS inputs and outputs. `weights` has a row for each input, and the biases. */
VECTOR_LOOP void apply_layer(float *__restrict outputs, const float *weights, const float *inputs) {
    for (int at = 0; at < CHANNELS; at++) {
        float even = weights[CHANNELS * CHANNELS + at], odd = 0;
        UNROLLED for (int input = 0; input < CHANNELS; input += 2) {
            even += inputs[input] * weights[input * CHANNELS + at];
            odd += inputs[input + 1] * weights[(input + 1) * CHANNELS + at];
        }
        outputs[at] = even + odd;
    }
}

/* The channels of a cell with these four patterns, each times its weight in the policy, added up. */
VECTOR_LOOP int32_t cell_policy(const Embedding *table, const uint16_t *patterns, const int16_t *policy) {
    const int16_t *first = table[patterns[0]].channels, *second = table[patterns[1]].channels;
    const int16_t *third = table[patterns[2]].channels, *fourth = table[patterns[3]].channels;
    int32_t sum = 0;
    UNROLLED for (int at = 0; at < CHANNELS; at++)
        sum += positive((int16_t)(first[at] + second[at] + third[at] + fourth[at])) * policy[at];
    return sum;
}

#endif
