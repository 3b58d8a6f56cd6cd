/* Runs the circuit of circuit.py, and weighs the orders of bags by its answers.

   A signal has one bit, or *lane*, for each of many bags, so that every gate works on all of them
   at once. Lane i is bit i / WORDS of word i % WORDS: one bit of every word then lines up with one
   vector of orders. This file includes itself once for each width of a signal. */
#ifndef NAME
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "gomoku_fast/_runtime/native.h"

enum { TILE = 4, BATCH = 8 }; /* the most windows, and the layouts, that are computed together */
enum { SUM_BITS = 16, DIGIT_BITS = 61, HALF_BITS = 31 };
enum { VECTORS = 64 }; /* of lanes in a signal */

/* A gate names each of its inputs by where it lies, in bytes. */
typedef struct {
    void *signals; /* the inputs, followed by the pairs */
    void *windows; /* true if without a line; the first is always false */
    void *batches;
    void *counts; /* for each lane: its layouts that count */
    const uint32_t *pair_gates, *tile_gates, *layout_gates;
    size_t inputs, pairs, tiles, layout_batches;
    size_t shared, terms, factors; /* pairs of a line in a tile; a layout's "or" of "and"s */
    uint32_t live; /* a bit for each term that is not known to be false in all lanes */
} Gates;

/* Some vectors of lanes, which hold one left bag beside some right bags. */
typedef struct {
    size_t lane_vector, bag_vector, vectors; /* where they start in a signal, and in their row */
    const uint64_t *weights;                 /* of the right bags */
    uint64_t *const *digits;                 /* the rows of the orders, up to a NULL */
    uint64_t left_weight;
} Stretch;

typedef struct {
    size_t words;
    uint64_t (*add_rows)(uint64_t *, uint64_t *const *, size_t, uint64_t *, size_t);
    void (*set_inputs)(void *, uint64_t, const Stretch *);
    void (*copy_inputs)(void *, const void *, size_t, const Stretch *);
    int (*clear_reached)(void *, const uint64_t *, const Stretch *);
    void (*run_circuit)(const Gates *);
    uint64_t (*weigh)(const Gates *, const Stretch *, uint64_t *);
} Kernels;

/* The bits of a word that belong to a stretch. */
static inline uint64_t bits_of(const Stretch *stretch) {
    return UINT64_MAX >> (VECTORS - stretch->vectors) << stretch->lane_vector;
}

#define AT(signals, offset) (*(const Signal *)((const char *)(signals) + (offset)))
#ifdef __GNUC__
#define INLINED TARGET static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#define VECTOR __attribute__((vector_size(8 * WORDS), may_alias))
#define PORTABLE_WORDS 2 /* every x86-64 and ARM64 has these */
#else
#define INLINED static __forceinline
#define UNROLLED
#define VECTOR
#define PORTABLE_WORDS 1
#endif

#define Signal NAME(Signal)
#define NAME(name) name##_portable
#define TARGET
#define WORDS PORTABLE_WORDS
#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define PRODUCT(a, b) ((Signal)_mm_mul_epu32((__m128i)(a), (__m128i)(b))) /* of the lower halves */
#include "gomoku_fast/_counting/towers/gates.h"

#define NAME(name) name##_avx2
#define TARGET __attribute__((target("avx2")))
#define WORDS 4
#define PRODUCT(a, b) ((Signal)_mm256_mul_epu32((__m256i)(a), (__m256i)(b)))
#include "gomoku_fast/_counting/towers/gates.h"

#define NAME(name) name##_avx512
#define TARGET __attribute__((target("avx512f")))
#define WORDS 8
#define PRODUCT(a, b) ((Signal)_mm512_mul_epu32((__m512i)(a), (__m512i)(b)))
#include "gomoku_fast/_counting/towers/gates.h"

static const Kernels *const KERNELS[] = {&kernels_portable, &kernels_avx2, &kernels_avx512};
#else
#define PRODUCT(a, b) (((a) & UINT32_MAX) * ((b) & UINT32_MAX))
#include "gomoku_fast/_counting/towers/gates.h"

static const Kernels *const KERNELS[] = {&kernels_portable, &kernels_portable, &kernels_portable};
#endif

#else
typedef uint64_t Signal VECTOR;

/* The sum of the words. */
INLINED uint64_t NAME(total)(Signal signal) {
    uint64_t words[WORDS], total = 0;
    memcpy(words, &signal, sizeof signal);
    UNROLLED for (int word = 0; word < WORDS; word++) total += words[word];
    return total;
}

/* Add `count` rows to one digit of `size` orders, and what does not fit in a `lower` digit.
   Returns whether the new digit needs a higher one. */
TARGET static uint64_t NAME(add_rows)(uint64_t *row, uint64_t *const *rows, size_t count,
                                      uint64_t *lower, size_t size) {
    Signal bits = {0};
    for (size_t i = 0; i < size; i += WORDS) {
        Signal sum = *(Signal *)(row + i);
        for (size_t source = 0; source < count; source++) sum += *(Signal *)(rows[source] + i);
        if (lower) {
            sum += *(Signal *)(lower + i) >> DIGIT_BITS;
            *(Signal *)(lower + i) &= ((uint64_t)1 << DIGIT_BITS) - 1;
        }
        bits |= *(Signal *)(row + i) = sum;
    }
    return NAME(total)(bits >> DIGIT_BITS);
}

/* Make some `inputs` of a tower true in all lanes of a stretch. */
TARGET static void NAME(set_inputs)(void *signals, uint64_t inputs, const Stretch *stretch) {
    uint64_t bits = bits_of(stretch);
    for (; inputs; inputs &= inputs - 1) ((Signal *)signals)[lowest_bit(inputs)] |= bits;
}

/* Move `count` inputs of right towers from the lanes that they are `given` in to a stretch. */
TARGET static void NAME(copy_inputs)(void *signals, const void *given, size_t count,
                                     const Stretch *stretch) {
    uint64_t bits = bits_of(stretch);
    uint64_t down = stretch->bag_vector % VECTORS, up = stretch->lane_vector;
    for (size_t i = 0; i < count; i++)
        ((Signal *)signals)[i] |= ((const Signal *)given)[i] >> down << up & bits;
}

/* Clear the lanes of a stretch whose `orders` are not 0. Returns whether there are any. */
TARGET static int NAME(clear_reached)(void *signal, const uint64_t *orders,
                                      const Stretch *stretch) {
    Signal none = {0}, reached = none;
    for (size_t i = stretch->vectors; i-- > 0;)
        reached += reached + ((none - ((const Signal *)orders)[i]) >> 63);
    *(Signal *)signal &= ~(reached << stretch->lane_vector);
    return NAME(total)((reached | (none - reached)) >> 63) != 0;
}

/* Whether two cells are both of the one colour, or both of the other. */
INLINED void NAME(find_pairs)(Gates gates) {
    Signal *given = (Signal *)gates.signals, *pairs = given + gates.inputs;
    const uint32_t *at = gates.pair_gates;
    for (size_t pair = 0; pair < gates.pairs; pair++, at += 4)
        pairs[pair] = (AT(given, at[0]) & AT(given, at[1])) | (AT(given, at[2]) & AT(given, at[3]));
}

/* A tile is `width` windows that differ only in their last tower. For each of its lines, it lists
   the `shared` pairs and then each window's own. */
INLINED void NAME(run_tile)(const void *given, const uint32_t *at, const uint32_t *end,
                            size_t shared, size_t width, Signal *windows) {
    Signal none = {0}, found[TILE] = {none, none, none, none};
    for (; at < end; at += shared + width) {
        Signal start = ~none;
        for (size_t pair = 0; pair < shared; pair++) start &= AT(given, at[pair]);
        UNROLLED for (size_t own = 0; own < width; own++)
            found[own] |= start & AT(given, at[shared + own]);
    }
    UNROLLED for (size_t own = 0; own < width; own++) windows[own] = ~found[own];
}

/* Compute the windows. A tile begins with its width, its lines, and the terms that read it.
   Here and below, a loop of a constant length vanishes. */
INLINED void NAME(run_tiles)(Gates gates, size_t shared) {
    Signal *windows = (Signal *)gates.windows + 1;
    const uint32_t *end = gates.tile_gates;
    for (size_t tile = 0, width; tile < gates.tiles; tile++, windows += width) {
        const uint32_t *at = end + 3, readers = end[2];
        width = end[0], end = at + end[1] * (shared + width);
        if (!(readers & gates.live)) continue;
        if (width == 4) NAME(run_tile)(gates.signals, at, end, shared, 4, windows);
        else if (width == 3) NAME(run_tile)(gates.signals, at, end, shared, 3, windows);
        else if (width == 2) NAME(run_tile)(gates.signals, at, end, shared, 2, windows);
        else NAME(run_tile)(gates.signals, at, end, shared, 1, windows);
    }
}

/* Add two signals to one bit of a sum, and return the carry. */
INLINED Signal NAME(add_two)(Signal *bit, Signal first, Signal second) {
    Signal odd = first ^ second, carry = (first & second) | (odd & *bit);
    *bit ^= odd;
    return carry;
}

/* Add the layouts that count to the lowest three bits of `sum`. A batch leaves its carry.
   It lists the factors of each of its layouts for the first term, and so on for each. */
INLINED void NAME(run_layouts)(Gates gates, size_t terms, size_t factors, Signal *sum) {
    Signal none = {0}, ones = none, twos = none, fours = none;
    for (size_t batch = 0; batch < gates.layout_batches; batch++) {
        Signal counts[BATCH] = {none, none, none, none, none, none, none, none};
        for (uint32_t live = terms == 1 ? 1 : gates.live; live; live &= live - 1) {
            const uint32_t *at =
                gates.layout_gates + (batch * terms + lowest_bit(live)) * BATCH * factors;
            UNROLLED for (int layout = 0; layout < BATCH; layout++) {
                Signal all = AT(gates.windows, *at++);
                UNROLLED for (size_t factor = 1; factor < factors; factor++)
                    all &= AT(gates.windows, *at++);
                counts[layout] |= all;
            }
        }
        UNROLLED for (int i = 0; i < BATCH; i += 2)
            counts[i] = NAME(add_two)(&ones, counts[i], counts[i + 1]);
        UNROLLED for (int i = 0; i < BATCH; i += 4)
            counts[i] = NAME(add_two)(&twos, counts[i], counts[i + 2]);
        ((Signal *)gates.batches)[batch] = NAME(add_two)(&fours, counts[0], counts[4]);
    }
    sum[0] = ones, sum[1] = twos, sum[2] = fours;
}

/* Count the layouts of each lane, into a signal for each bit of the sum. Returns those bits. */
INLINED int NAME(count_layouts)(Gates gates, Signal *sum) {
    Signal none = {0}, *carries = (Signal *)gates.batches;
    int bits = 3;
    NAME(find_pairs)(gates);
    if (gates.shared == 2) NAME(run_tiles)(gates, 2);
    else NAME(run_tiles)(gates, gates.shared);
    if (gates.terms == 1 && gates.factors == 4) NAME(run_layouts)(gates, 1, 4, sum);
    else if (gates.terms == 1 && gates.factors == 3) NAME(run_layouts)(gates, 1, 3, sum);
    else if (gates.factors == 4) NAME(run_layouts)(gates, gates.terms, 4, sum);
    else NAME(run_layouts)(gates, gates.terms, gates.factors, sum);
    for (size_t size = gates.layout_batches; size > 0; size /= 2) {
        Signal bit = size % 2 ? carries[size - 1] : none;
        for (size_t pair = 0; pair < size / 2; pair++)
            carries[pair] = NAME(add_two)(&bit, carries[2 * pair], carries[2 * pair + 1]);
        sum[bits++] = bit;
    }
    return bits;
}

/* Turn the bits of a sum into a number for each lane. A word of `numbers` holds four at a time. */
INLINED void NAME(read_lanes)(const Signal *sum, int bits, Signal *counts) {
    for (int shift = 0; shift < SUM_BITS; shift++) {
        Signal numbers = {0};
        for (int bit = bits - 1; bit >= 0; bit--)
            numbers += numbers + (sum[bit] >> shift & 0x1000100010001);
        UNROLLED for (int field = 0; field < 64; field += SUM_BITS)
            counts[field + shift] = numbers >> field & 0xFFFF;
    }
}

/* Count the layouts of all lanes, and clear the inputs but for the constants 0 and 1. */
TARGET static void NAME(run_circuit)(const Gates *gates) {
    Signal sum[SUM_BITS];
    NAME(read_lanes)(sum, NAME(count_layouts)(*gates, sum), (Signal *)gates->counts);
    memset((Signal *)gates->signals + 2, 0, (gates->inputs - 2) * sizeof(Signal));
}

/* Returns the weighted layouts of a stretch's lanes that have any order. For each half of each
   digit, `sums` gets the orders times those layouts, and that times the open right columns.

   They fit: 2^9 lanes, 8! layouts, a weight of 4!, 4 open columns and half a digit make < 2^62. */
TARGET static uint64_t NAME(weigh)(const Gates *gates, const Stretch *stretch, uint64_t *sums) {
    const Signal *weights = (const Signal *)stretch->weights + stretch->bag_vector;
    const Signal *counts = (const Signal *)gates->counts + stretch->lane_vector;
    Signal none = {0}, any[VECTORS], reached = none;
    for (size_t digit = 0; stretch->digits[digit]; digit++) {
        const Signal *orders = (const Signal *)stretch->digits[digit] + stretch->bag_vector;
        Signal totals[4] = {none, none, none, none};
        reached = none;
        for (size_t i = 0; i < stretch->vectors; i++) {
            Signal low = orders[i] & ((1u << HALF_BITS) - 1), high = orders[i] >> HALF_BITS;
            Signal layouts = PRODUCT(counts[i], weights[i]);
            Signal moves = PRODUCT(counts[i], weights[i] >> 32);
            totals[0] += PRODUCT(low, layouts), totals[1] += PRODUCT(low, moves);
            totals[2] += PRODUCT(high, layouts), totals[3] += PRODUCT(high, moves);
            any[i] = (digit ? any[i] : none) | orders[i];
            reached += PRODUCT((none - any[i]) >> 63, layouts);
        }
        UNROLLED for (int i = 0; i < 4; i++) *sums++ = NAME(total)(totals[i]);
    }
    return NAME(total)(reached);
}

static const Kernels NAME(kernels) = {
    WORDS, NAME(add_rows), NAME(set_inputs), NAME(copy_inputs),
    NAME(clear_reached), NAME(run_circuit), NAME(weigh),
};

#undef NAME
#undef TARGET
#undef WORDS
#undef PRODUCT
#endif
