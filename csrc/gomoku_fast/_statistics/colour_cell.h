/* The inner loop of colourings.pxi: every sample draws the colour of one cell. It is written once,
   and this file includes itself to compile it for 1, 8 and 16 samples at a time. */
#ifndef LANES
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { RAYS = 4, SHORT_TABLE = 16, DRAW_MASK = (1 << 24) - 1 };

/* The run that a ray ends in is 0 for none, n for n black stones, and longest + n for n white. */
typedef struct {
    const float *odds;   /* [ray][colour][run], in tables of `width` */
    int32_t *after[2];   /* [colour][run]: the run after one more stone */
    int32_t *runs[RAYS]; /* [ray][sample] */
    int32_t **urn;       /* [colour][sample]: the black, white and empty cells yet to be drawn */
    float *weights;
    int width, samples;
    uint32_t draw, step; /* sample i draws (draw + i * step) & DRAW_MASK */
} CellDraw;

#define AT(array) ((Ints *)(array + i)) /* the samples that the loop has reached */
#define NAME colour_one_by_one
#define LANES 1
#define FLOATS float
#define INTS int32_t
#define WHERE(test) (-(test)) /* all bits, or none */
#define TO_FLOATS(ints) ((float)(ints))
#define LOOK_UP(Type, table, at) (table)[at]
#include "gomoku_fast/_statistics/colour_cell.h"

#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
#undef FLOATS
#undef INTS
#undef WHERE
#undef TO_FLOATS
#define FLOATS float __attribute__((vector_size(4 * LANES)))
#define INTS int32_t __attribute__((vector_size(4 * LANES)))
#define WHERE(test) (test)
#define TO_FLOATS(ints) __builtin_convertvector(ints, FLOATS)

#define NAME __attribute__((target("avx2"))) colour_by_8
#define LANES 8
#define LOOK_UP(Type, table, at) __builtin_shuffle(*(Type *)(table), *(Type *)(table + 8), at)
#include "gomoku_fast/_statistics/colour_cell.h"

#define NAME __attribute__((target("avx512f"))) colour_by_16
#define LANES 16
#define LOOK_UP(Type, table, at) __builtin_shuffle(*(Type *)(table), at)
#include "gomoku_fast/_statistics/colour_cell.h"
#define MOST_LANES (__builtin_cpu_supports("avx512f") ? 16 : __builtin_cpu_supports("avx2") ? 8 : 1)
#define colour_cell(lanes, cell) \
    (lanes == 16 ? colour_by_16 : lanes == 8 ? colour_by_8 : colour_one_by_one)(cell)
#else
#define MOST_LANES 1
#define colour_cell(lanes, cell) colour_one_by_one(cell)
#endif

#else
static void NAME(CellDraw cell) {
    typedef FLOATS Floats;
    typedef INTS Ints;
    const int width = LANES > 1 ? SHORT_TABLE : cell.width;
    int32_t first_draws[LANES];
    Ints draws, if_black[RAYS], if_white[RAYS];
    for (int i = 0; i < LANES; i++) first_draws[i] = (cell.draw + i * cell.step) & DRAW_MASK;
    memcpy(&draws, first_draws, sizeof draws);
    for (ptrdiff_t i = 0; i < cell.samples; i += LANES) {
        Ints *urn[3] = {AT(cell.urn[0]), AT(cell.urn[1]), AT(cell.urn[2])};
        Floats black = TO_FLOATS(*urn[0]), white = TO_FLOATS(*urn[1]), empty = TO_FLOATS(*urn[2]);
#pragma GCC unroll 4
        for (int ray = 0; ray < RAYS; ray++) {
            const float *odds = cell.odds + 3 * ray * width;
            Ints run = *AT(cell.runs[ray]);
            black *= LOOK_UP(Floats, odds, run);
            white *= LOOK_UP(Floats, odds + width, run);
            empty *= LOOK_UP(Floats, odds + 2 * width, run);
            if_black[ray] = LOOK_UP(Ints, cell.after[0], run);
            if_white[ray] = LOOK_UP(Ints, cell.after[1], run);
        }
        Floats stone = black + white, total = stone + empty;
        Floats drawn = TO_FLOATS(draws) * (1.0f / (DRAW_MASK + 1)) * total;
        Ints is_black = WHERE(drawn < black), is_white = WHERE(drawn < stone) & ~is_black;
        *urn[0] += is_black, *urn[1] += is_white, *urn[2] += ~(is_black | is_white);
        *(Floats *)(cell.weights + i) *= total;
#pragma GCC unroll 4
        for (int ray = 0; ray < RAYS; ray++)
            *AT(cell.runs[ray]) = (if_black[ray] & is_black) | (if_white[ray] & is_white);
        draws = (draws + (int32_t)(LANES * cell.step & DRAW_MASK)) & DRAW_MASK;
    }
}
#undef NAME
#undef LANES
#undef LOOK_UP
#endif
