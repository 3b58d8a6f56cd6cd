/* The AVX2 and AVX-512 paths of kernel.h, which includes this file. The multiplier works on
   every other lane, so each formula is computed for the even and the odd lanes and blended. */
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

FOR_AVX2 ALWAYS_INLINE __m256i load8(const uint32_t *lanes) {
    return _mm256_loadu_si256((const __m256i *)lanes);
}

/* (x * mover + y * opponent) / 2^32 of the even lanes, left in the odd ones. */
FOR_AVX2 ALWAYS_INLINE __m256i reduce8(__m256i x, __m256i mover, __m256i y, __m256i opponent,
                                       __m256i prime, __m256i inverse) {
    __m256i sum = _mm256_add_epi64(_mm256_mul_epu32(x, mover), _mm256_mul_epu32(y, opponent));
    return _mm256_add_epi64(sum, _mm256_mul_epu32(_mm256_mul_epu32(sum, inverse), prime));
}

/* The formula on 8 lanes. */
FOR_AVX2 ALWAYS_INLINE __m256i formula8(__m256i empty, __m256i x, __m256i mover, __m256i y,
                                        __m256i opponent, __m256i prime, __m256i inverse) {
    __m256i even = reduce8(x, mover, y, opponent, prime, inverse);
    __m256i odd = reduce8(_mm256_srli_epi64(x, 32), _mm256_srli_epi64(mover, 32),
                          _mm256_srli_epi64(y, 32), _mm256_srli_epi64(opponent, 32), prime, inverse);
    __m256i value = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
    value = _mm256_add_epi32(_mm256_min_epu32(value, _mm256_sub_epi32(value, prime)), empty);
    return _mm256_min_epu32(value, _mm256_sub_epi32(value, prime));
}

/* As combine_portable. */
FOR_AVX2 static void combine_avx2(const Points *at, uint32_t staged[3][STAGED_VECTORS * LANES],
                                  size_t vectors) {
    const __m256i prime = _mm256_set1_epi32((int)at->prime);
    const __m256i inverse = _mm256_set1_epi32((int)at->negated_inverse);
    for (size_t start = 0; start < vectors * LANES; start += 8)
        _mm256_storeu_si256((__m256i *)(staged[0] + start),
                            formula8(load8(staged[0] + start), load8(at->x + start % LANES),
                                     load8(staged[1] + start), load8(at->y + start % LANES),
                                     load8(staged[2] + start), prime, inverse));
}

/* MOST_PAIRS pairs: each half of a state is one vector. */
FOR_AVX2 static void sweep_avx2(const Points *at, Stretch job) {
    const __m256i prime = _mm256_set1_epi32((int)at->prime);
    const __m256i inverse = _mm256_set1_epi32((int)at->negated_inverse);
    const __m256i x = load8(at->x), y = load8(at->y);
    const uint32_t *source = job.source;
    __m256i *target = (__m256i *)job.target;
    for (const uint32_t *edge = job.edges; edge < job.edges + 3 * job.states; edge += 3) {
        size_t empty = edge[0], mover = edge[1], opponent = edge[2];
        look_ahead(source, edge, MOST_PAIRS);
        __m256i first = formula8(load8(source + 8 * empty), x, load8(source + 8 * mover), y,
                                 load8(source + 8 * opponent), prime, inverse);
        __m256i second = formula8(load8(source + 8 * (empty ^ 1)), y, load8(source + 8 * (mover ^ 1)),
                                  x, load8(source + 8 * (opponent ^ 1)), prime, inverse);
        if (job.stream) {
            _mm256_stream_si256(target++, first);
            _mm256_stream_si256(target++, second);
        } else {
            _mm256_store_si256(target++, first);
            _mm256_store_si256(target++, second);
        }
    }
    if (job.stream) _mm_sfence();
}

/* The two halves that an edge leads to. */
FOR_AVX512 ALWAYS_INLINE __m512i load16(const uint32_t *source, size_t edge) {
    __m512i first = _mm512_castsi256_si512(load8(source + 8 * edge));
    return _mm512_inserti64x4(first, load8(source + 8 * (edge ^ 1)), 1);
}

/* As reduce8. */
FOR_AVX512 ALWAYS_INLINE __m512i reduce16(__m512i x, __m512i mover, __m512i y, __m512i opponent,
                                          __m512i prime, __m512i inverse) {
    __m512i sum = _mm512_add_epi64(_mm512_mul_epu32(x, mover), _mm512_mul_epu32(y, opponent));
    return _mm512_add_epi64(sum, _mm512_mul_epu32(_mm512_mul_epu32(sum, inverse), prime));
}

/* MOST_PAIRS pairs: a state is one vector, and one cache line. */
FOR_AVX512 static void sweep_avx512(const Points *at, Stretch job) {
    const __m512i prime = _mm512_set1_epi32((int)at->prime);
    const __m512i inverse = _mm512_set1_epi32((int)at->negated_inverse);
    const __m512i x = _mm512_loadu_si512(at->x), y = _mm512_loadu_si512(at->y);
    const __m512i odd_x = _mm512_srli_epi64(x, 32), odd_y = _mm512_srli_epi64(y, 32);
    __m512i *target = (__m512i *)job.target;
    for (const uint32_t *edge = job.edges; edge < job.edges + 3 * job.states; edge += 3) {
        look_ahead(job.source, edge, MOST_PAIRS);
        __m512i mover = load16(job.source, edge[1]), opponent = load16(job.source, edge[2]);
        __m512i even = reduce16(x, mover, y, opponent, prime, inverse);
        __m512i odd = reduce16(odd_x, _mm512_srli_epi64(mover, 32), odd_y,
                               _mm512_srli_epi64(opponent, 32), prime, inverse);
        __m512i value = _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_DDBB);
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        value = _mm512_add_epi32(value, load16(job.source, edge[0]));
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        if (job.stream) _mm512_stream_si512(target++, value);
        else _mm512_store_si512(target++, value);
    }
    if (job.stream) _mm_sfence();
}
