/* The sweep's hot loop: for each state, value = empty + x * mover + y * opponent (mod prime),
   at up to 16 points at once, in portable C, AVX2 or AVX-512.

   A state's value is two halves of `pairs` 32-bit residues: at the points (x, y), and at the
   points (y, x). An edge is the number of the half to read first; the other is edge ^ 1. So
   following a colour swap costs nothing.

   The prime is below 2^31, and x and y carry a factor 2^32 (Montgomery's form). Then
   x * mover + y * opponent + m * prime fits 64 bits, and its top half is below 2 * prime. */
#ifndef GOMOKU_FAST_KERNEL_H
#define GOMOKU_FAST_KERNEL_H

#include <string.h>

#include "gomoku_fast/_runtime/native.h"

enum { LANES = 16, MOST_PAIRS = 8 };
enum { PORTABLE, AVX2, AVX512 };
enum { EDGE_PADDING = 64 }; /* states that the loops look ahead, also past a layer's end */
enum { STAGED_VECTORS = 16 };

typedef struct {
    uint32_t x[LANES]; /* repeated if a state has fewer lanes */
    uint32_t y[LANES];
    uint32_t prime;
    uint32_t negated_inverse; /* -1 / prime modulo 2^32 */
} Points;

typedef struct {
    const uint32_t *edges;
    size_t states;
    const uint32_t *source;
    uint32_t *target;
    int stream; /* the layer is too large for the cache: write past it */
} Stretch;

#ifdef _MSC_VER
#define ALWAYS_INLINE static __forceinline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

/* Start fetching the successors of a state further on. */
ALWAYS_INLINE void look_ahead(const uint32_t *source, const uint32_t *edge, size_t pairs) {
    prefetch(source + pairs * edge[3 * EDGE_PADDING]);
    prefetch(source + pairs * edge[3 * EDGE_PADDING + 1]);
    prefetch(source + pairs * edge[3 * EDGE_PADDING + 2]);
}

/* The formula on `vectors` runs of LANES residues. */
static void combine_portable(const Points *at, uint32_t staged[3][STAGED_VECTORS * LANES],
                             size_t vectors) {
    const Points points = *at;
    for (size_t start = 0; start < vectors * LANES; start += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t sum = (uint64_t)points.x[lane] * staged[1][start + lane] +
                           (uint64_t)points.y[lane] * staged[2][start + lane];
            uint32_t multiple = (uint32_t)sum * points.negated_inverse;
            uint32_t value = (uint32_t)((sum + (uint64_t)multiple * points.prime) >> 32);
            value = (value >= points.prime ? value - points.prime : value) + staged[0][start + lane];
            staged[0][start + lane] = value >= points.prime ? value - points.prime : value;
        }
}

#if (defined(__GNUC__) && defined(__x86_64__)) || (defined(_M_X64) && !defined(__clang__))
#define HAVE_X86_PATHS
#include "gomoku_fast/_counting/sweep/kernel_x86.h"
#else
static inline int best_vector_path(void) { return PORTABLE; }
#endif

/* Any number of pairs: copy the successors side by side, and combine whole vectors. */
ALWAYS_INLINE void sweep_staged(int path, size_t pairs, const Points *at, Stretch job) {
    const size_t batch = STAGED_VECTORS * MOST_PAIRS / pairs;
    uint32_t staged[3][STAGED_VECTORS * LANES] = {{0}};
    for (size_t start = 0; start < job.states; start += batch) {
        size_t count = job.states - start < batch ? job.states - start : batch;
        size_t vectors = (count * pairs + MOST_PAIRS - 1) / MOST_PAIRS;
        for (size_t state = 0; state < count; state++) {
            const uint32_t *edge = job.edges + 3 * (start + state);
            look_ahead(job.source, edge, pairs);
            for (size_t way = 0; way < 3; way++) {
                uint32_t *place = staged[way] + 2 * pairs * state;
                memcpy(place, job.source + pairs * edge[way], 4 * pairs);
                memcpy(place + pairs, job.source + pairs * (edge[way] ^ 1), 4 * pairs);
            }
        }
#ifdef HAVE_X86_PATHS
        if (path != PORTABLE)
            combine_avx2(at, staged, vectors);
        else
#endif
            combine_portable(at, staged, vectors);
        memcpy(job.target + 2 * pairs * start, staged[0], 8 * pairs * count);
    }
}

/* Compute the values of a stretch of states from those of the next layer. */
static inline void sweep_stretch(int path, int pairs, const Points *at, Stretch job) {
    if (pairs == 1) sweep_staged(path, 1, at, job);
    else if (pairs == 2) sweep_staged(path, 2, at, job);
    else if (pairs == 4) sweep_staged(path, 4, at, job);
#ifdef HAVE_X86_PATHS
    else if (path == AVX512) sweep_avx512(at, job);
    else if (path == AVX2) sweep_avx2(at, job);
#endif
    else sweep_staged(path, MOST_PAIRS, at, job);
}

#endif
