/* The hot loops for whole polynomials, on triangles of 16-bit digits.

   A triangle has a row for each total degree d, with the digit of u^(d - j) w^j in place j. So
   exchanging the colours reverses each row. The loops go in whole vectors: they read a little
   beside their operands, and write one chunk behind the result. Memory limits their speed, so
   AVX-512 would gain nothing over AVX2. */
#pragma once
#include "gomoku_fast/_counting/sweep/kernel.h"

enum { CHUNK = 16, DIGIT_BITS = 12, LINE_DIGITS = 32 /* in a cache line */ };

#ifdef _MSC_VER
#define IN_EACH_PATH static __forceinline
#else
#define IN_EACH_PATH static inline __attribute__((always_inline))
#endif

typedef struct {
    int16_t *digits;
    int degree; /* -1 if it has no rows */
} Triangle;

typedef struct { /* target = rest - u^(forced - shift) w^shift * taken */
    Triangle target, rest, taken;
    Triangle coming[2]; /* operands that are needed soon */
    int forced, shift, is_swapped;
    const int16_t *zeros; /* a row of them */
} Subtraction;

/* The digits in the rows below a degree. */
static inline size_t row_start(int degree) { return (size_t)degree * (degree + 1) / 2; }

/* target = rest - taken for one vector. Lane 0 is number `first` in a `row` of `length` digits,
   which is read from its end if it `is_swapped`, and counts as 0 beyond both ends. */
typedef void SubtractVector(int16_t *target, const int16_t *rest, const int16_t *row, int first,
                            int length, int is_swapped);

static const int16_t LANE_NUMBERS[CHUNK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* In plain loops of a fixed length, which compilers turn into the vectors that they have. */
static inline void subtract8(int16_t *target, const int16_t *rest, const int16_t *row, int first,
                             int length, int is_swapped) {
    int16_t taken[8], result[8];
    memcpy(taken, is_swapped ? row + length - 8 - first : row + first, sizeof taken);
    memcpy(result, rest, sizeof result);
    for (int lane = 0; lane < 8; lane++) {
        int16_t inside = -((uint16_t)(first + LANE_NUMBERS[lane]) < (uint16_t)length);
        result[lane] = (int16_t)(result[lane] - (taken[is_swapped ? 7 - lane : lane] & inside));
    }
    memcpy(target, result, sizeof result);
}

/* Rows to which `taken` adds nothing. */
IN_EACH_PATH void copy_rows(const Subtraction *job, int first, int stop, size_t lanes) {
    size_t end = row_start(stop), rest_end = row_start(job->rest.degree + 1);
    int16_t *target = job->target.digits;
    const int16_t *rest = job->rest.digits;
    size_t at = row_start(first), copied = end < rest_end ? end : rest_end;
    for (size_t place = at; place < copied; place += lanes)
        memcpy(target + place, rest + place, 2 * lanes);
    for (at = at > copied ? at : copied; at < end; at += lanes) memset(target + at, 0, 2 * lanes);
}

/* The rows to which it does. */
IN_EACH_PATH void subtract_rows(Subtraction job, int is_swapped, SubtractVector vector, int lanes) {
    size_t start = row_start(job.forced);
    const int16_t *row = job.taken.digits;
    for (int length = 1; length <= job.taken.degree + 1; row += length++) {
        int degree = job.forced + length - 1, place = 0;
        const int16_t *rest = degree <= job.rest.degree ? job.rest.digits + start : job.zeros;
        do vector(job.target.digits + start + place, rest + place, row, place - job.shift, length,
                  is_swapped);
        while ((place += lanes) <= degree);
        start += degree + 1;
    }
}

/* All rows in rising order, so that each mends what the one before wrote too far; then zeros. */
IN_EACH_PATH void subtract_any(const Subtraction *job, SubtractVector vector, int lanes) {
    int first = job->taken.degree < 0 ? 0 : job->forced;
    for (const Triangle *next = job->coming; next < job->coming + 2; next++)
        for (size_t at = 0; at < row_start(next->degree + 1) + LINE_DIGITS; at += LINE_DIGITS)
            prefetch((const void *)((uintptr_t)next->digits + 2 * at - 8)); /* and its heading */
    copy_rows(job, 0, first, lanes);
    if (job->is_swapped) subtract_rows(*job, 1, vector, lanes);
    else subtract_rows(*job, 0, vector, lanes);
    copy_rows(job, first + job->taken.degree + 1, job->target.degree + 1, lanes);
    memset(job->target.digits + row_start(job->target.degree + 1), 0, 2 * CHUNK);
}

/* Carry from one chunk into the same chunk of the next plane. */
IN_EACH_PATH void carry_chunk(int16_t *__restrict low, int16_t *__restrict high) {
    for (int lane = 0; lane < CHUNK; lane++) {
        int16_t carried = (int16_t)(low[lane] + (1 << (DIGIT_BITS - 1))) >> DIGIT_BITS;
        low[lane] = (int16_t)(low[lane] - carried * (1 << DIGIT_BITS));
        high[lane] = (int16_t)(high[lane] + carried);
    }
}

/* Carry from each plane into the next, and return the largest size of a digit in the last. */
IN_EACH_PATH int carry_any(int16_t *digits, size_t stride, int planes) {
    int16_t largest[CHUNK] = {0}, most = 0, *last = digits + stride * (planes - 1);
    for (; digits < last; digits += CHUNK) carry_chunk(digits, digits + stride);
    for (; digits < last + stride; digits += CHUNK)
        for (int lane = 0; lane < CHUNK; lane++) {
            int16_t negated = (int16_t)-digits[lane];
            int16_t size = digits[lane] > negated ? digits[lane] : negated;
            largest[lane] = size > largest[lane] ? size : largest[lane];
        }
    for (int lane = 0; lane < CHUNK; lane++) most = largest[lane] > most ? largest[lane] : most;
    return most;
}

#ifdef HAVE_X86_PATHS
FOR_AVX2 static inline __m256i load16(const int16_t *digits) {
    return _mm256_loadu_si256((const __m256i *)digits);
}

FOR_AVX2 static inline void subtract16(int16_t *target, const int16_t *rest, const int16_t *row,
                                       int first, int length, int is_swapped) {
    const __m128i backwards = _mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
    __m256i taken = load16(is_swapped ? row + length - 16 - first : row + first);
    __m256i numbers = _mm256_add_epi16(load16(LANE_NUMBERS), _mm256_set1_epi16((short)first));
    __m256i raised = _mm256_max_epu16(numbers, _mm256_set1_epi16((short)length));
    if (is_swapped) {
        taken = _mm256_shuffle_epi8(taken, _mm256_broadcastsi128_si256(backwards));
        taken = _mm256_permute4x64_epi64(taken, 0x4E);
    }
    taken = _mm256_andnot_si256(_mm256_cmpeq_epi16(raised, numbers), taken);
    _mm256_storeu_si256((__m256i *)target, _mm256_sub_epi16(load16(rest), taken));
}

FOR_AVX2 static void subtract_avx2(const Subtraction *job) { subtract_any(job, subtract16, 16); }
FOR_AVX2 static int carry_avx2(int16_t *digits, size_t stride, int planes) {
    return carry_any(digits, stride, planes);
}
#endif

/* One plane of an operation. */
static inline void subtract(int path, const Subtraction *job) {
#ifdef HAVE_X86_PATHS
    if (path != PORTABLE) subtract_avx2(job);
    else
#endif
        subtract_any(job, subtract8, 8);
}

/* As carry_any. */
static inline int carry(int path, int16_t *digits, size_t stride, int planes) {
#ifdef HAVE_X86_PATHS
    if (path != PORTABLE) return carry_avx2(digits, stride, planes);
#endif
    return carry_any(digits, stride, planes);
}

/* rest + weight * taken modulo a prime, where the weight is followed by its quotient. */
static inline uint32_t residue_of(uint32_t rest, const uint32_t *weight, uint32_t taken,
                                  uint32_t prime) {
    uint32_t multiple = (uint32_t)((uint64_t)weight[1] * taken >> 32);
    return reduce(rest + reduce(weight[0] * taken - multiple * prime, prime), prime);
}
