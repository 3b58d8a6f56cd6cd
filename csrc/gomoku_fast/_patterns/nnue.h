/* The network's loops over channels; nnue.pxi says what they compute. They have fixed lengths,
   so that compilers turn them into vectors. Where the loader can choose, gcc adds wider copies. */
#ifndef GOMOKU_FAST_NNUE_H
#define GOMOKU_FAST_NNUE_H

#include <stdint.h>

#define VECTOR_LOOP static inline
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && __GNUC__ >= 12
#undef VECTOR_LOOP
#define VECTOR_LOOP /* without fused multiply-adds, so that all copies round alike */ \
    __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"),                \
                   optimize("O3", "fp-contract=off"), unused)) static
#endif

enum { HALF = 32, CHANNELS = 2 * HALF, HIDDEN = 64, DEEP = 32, HIDDEN_UNITS = HIDDEN + DEEP };
enum { ARM = 4, ARMS = 121, NO_PATTERN = ARMS * ARMS };

typedef struct {
    int16_t channels[CHANNELS];
} Embedding;

typedef struct { /* a layer has a row for each input, and the biases; the mover's channels lead */
    float hidden[CHANNELS + 1][HIDDEN];
    float policy[HIDDEN + 1][CHANNELS];
    float deep[HIDDEN + 1][DEEP];
    float value[HIDDEN_UNITS];
} NetworkHead;

typedef struct {
    uint16_t patterns[4];
} Star;

#define POSITIVE(value) ((int16_t)(value) > 0 ? (int16_t)(value) : (int16_t)0)
#define SUM_OF(table, star, at)                                                          \
    (table[(star).patterns[0]].channels[at] + table[(star).patterns[1]].channels[at] + \
     table[(star).patterns[2]].channels[at] + table[(star).patterns[3]].channels[at])

/* Show a stone, with the digit 1 or 2, to the stars around its own. `after` gets the new pool. */
VECTOR_LOOP void add_stone(int32_t *__restrict after, const int32_t *__restrict before,
                           const Embedding *__restrict table, Star *__restrict star,
                           const uint8_t *__restrict is_empty, const int *strides, int digit) {
    int16_t change[CHANNELS];
    for (int at = 0; at < CHANNELS; at++) change[at] = -POSITIVE(SUM_OF(table, *star, at));
    for (int ray = 0; ray < 8; ray++) {
        int axis = ray / 2, stride = ray % 2 ? strides[axis] : -strides[axis];
        int added = ray % 2 ? digit : digit * ARMS;
        for (int step = 1, spot = stride; step <= ARM; step++, spot += stride, added *= 3) {
            uint16_t *patterns = star[spot].patterns;
            int pattern = is_empty[spot] ? patterns[axis] : NO_PATTERN;
            const int16_t *old = table[pattern].channels;
            const int16_t *now = table[pattern + is_empty[spot] * added].channels;
            const int16_t *first = table[patterns[axis ^ 1]].channels;
            const int16_t *second = table[patterns[axis ^ 2]].channels;
            const int16_t *third = table[patterns[axis ^ 3]].channels;
            patterns[axis] += added;
            for (int at = 0; at < CHANNELS; at++) {
                int16_t rest = (int16_t)(first[at] + second[at] + third[at]);
                change[at] += POSITIVE(rest + now[at]) - POSITIVE(rest + old[at]);
            }
        }
    }
    for (int at = 0; at < CHANNELS; at++) after[at] = before[at] + change[at];
}

/* One layer, whose outputs are at least `least`. */
#define APPLY_LAYER(outputs, weights, inputs, least)                                       \
    do {                                                                                   \
        enum { INS = sizeof weights / sizeof *weights - 1, OUTS = sizeof *weights / 4 };   \
        float even[OUTS] = {0}, odd[OUTS] = {0};                                           \
        for (int input = 0; input < INS; input += 2)                                       \
            for (int at = 0; at < OUTS; at++) {                                            \
                even[at] += (inputs)[input] * weights[input][at];                          \
                odd[at] += (inputs)[input + 1] * weights[input + 1][at];                   \
            }                                                                              \
        for (int at = 0; at < OUTS; at++) {                                                \
            float sum = even[at] + odd[at] + weights[INS][at];                             \
            (outputs)[at] = sum > least ? sum : least;                                     \
        }                                                                                  \
    } while (0)

/* Work out both hidden layers, side by side, and give the value for the colour to move. */
VECTOR_LOOP float apply_head(float *__restrict hidden, const NetworkHead *__restrict head,
                             const int32_t *__restrict pooled, int colour) {
    float inputs[CHANNELS], values[16] = {0};
    for (int at = 0; at < HALF; at++) {
        inputs[at] = (float)pooled[HALF * colour + at];
        inputs[HALF + at] = (float)pooled[HALF - HALF * colour + at];
    }
    APPLY_LAYER(hidden, head->hidden, inputs, 0);
    APPLY_LAYER(hidden + HIDDEN, head->deep, hidden, 0);
    for (int group = 0; group < HIDDEN_UNITS; group += 16)
        for (int at = 0; at < 16; at++) values[at] += hidden[group + at] * head->value[group + at];
    for (int at = 0; at < 4; at++) values[at] += values[at + 4] + (values[at + 8] + values[at + 12]);
    return values[0] + values[1] + (values[2] + values[3]);
}

/* The weight of each channel in the policy, within a range that keeps cell_policy() in 32 bits. */
VECTOR_LOOP void weigh_channels(int16_t *__restrict policy, const NetworkHead *__restrict head,
                                const float *__restrict hidden, int colour) {
    float weights[CHANNELS];
    APPLY_LAYER(weights, head->policy, hidden, -16000);
    for (int at = 0; at < CHANNELS; at++) weights[at] = weights[at] < 16000 ? weights[at] : 16000;
    for (int at = 0; at < HALF; at++) {
        policy[at] = (int16_t)(int32_t)weights[HALF * colour + at];
        policy[HALF + at] = (int16_t)(int32_t)weights[HALF - HALF * colour + at];
    }
}

/* A star's channels, each times its weight in the policy, added up. */
VECTOR_LOOP int32_t cell_policy(const Embedding *table, const Star *star, const int16_t *policy) {
    int32_t sum = 0;
    for (int at = 0; at < CHANNELS; at++) {
        int16_t channel = POSITIVE(SUM_OF(table, *star, at));
        sum += channel * policy[at];
    }
    return sum;
}

#endif
