/* The AVX2 and AVX-512 paths of kernel.h, which includes this file. The multiplier works on
   every other lane, so the upper halves of products are computed for the even and the odd
   lanes, and blended. */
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

/* One half. */
FOR_AVX2 static inline __m256i load8(uint32_t *halves, size_t number) {
    return _mm256_load_si256((const __m256i *)half(halves, number));
}

/* Each odd lane twice, which the processor does as it loads. */
FOR_AVX2 static inline __m256i odd_lanes(__m256i lanes) {
    return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(lanes)));
}

/* The formula for one half of an operation's slots. */
FOR_AVX2 static inline __m256i formula8(const Machine *at, Operation operation, uint32_t side,
                                        __m256i prime) {
    __m256i taken = load8(at->values, operation.taken ^ side);
    __m256i quotient = load8(at->quotients, operation.weight ^ side);
    __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(taken, quotient), 32);
    __m256i odd = _mm256_mul_epu32(odd_lanes(taken), odd_lanes(quotient));
    __m256i value = _mm256_sub_epi32(
        _mm256_mullo_epi32(taken, load8(at->weights, operation.weight ^ side)),
        _mm256_mullo_epi32(_mm256_blend_epi32(even, odd, 0xAA), prime));
    value = _mm256_min_epu32(value, _mm256_sub_epi32(value, prime));
    value = _mm256_add_epi32(value, load8(at->values, (size_t)operation.rest + side));
    return _mm256_min_epu32(value, _mm256_sub_epi32(value, prime));
}

/* Each half of a slot is one vector. */
FOR_AVX2 static void run_avx2(Machine at, const Operation *operation, const Operation *end) {
    const __m256i prime = _mm256_set1_epi32((int)at.prime);
    for (; operation < end; operation++) {
        __m256i *target = (__m256i *)half(at.values, operation->target);
        __m256i first = formula8(&at, *operation, 0, prime);
        __m256i second = formula8(&at, *operation, 1, prime);
        FETCH_AHEAD(at.values, operation);
        _mm256_store_si256(target, first);
        _mm256_store_si256(target + 1, second);
    }
}

/* A half, and then the other one. */
FOR_AVX512 static inline __m512i load16(uint32_t *halves, size_t number) {
    __m512i first = _mm512_castsi256_si512(load8(halves, number));
    return _mm512_inserti64x4(first, load8(halves, number ^ 1), 1);
}

/* A slot is one vector. */
FOR_AVX512 static void run_avx512(Machine at, const Operation *operation, const Operation *end) {
    const __m512i prime = _mm512_set1_epi32((int)at.prime);
    for (; operation < end; operation++) {
        __m512i taken = load16(at.values, operation->taken);
        __m512i quotient = load16(at.quotients, operation->weight);
        __m512i even = _mm512_srli_epi64(_mm512_mul_epu32(taken, quotient), 32);
        __m512i odd = _mm512_mul_epu32(_mm512_srli_epi64(taken, 32), _mm512_srli_epi64(quotient, 32));
        __m512i value = _mm512_sub_epi32(
            _mm512_mullo_epi32(taken, load16(at.weights, operation->weight)),
            _mm512_mullo_epi32(_mm512_mask_blend_epi32(0xAAAA, even, odd), prime));
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        value = _mm512_add_epi32(value, _mm512_load_si512(half(at.values, operation->rest)));
        value = _mm512_min_epu32(value, _mm512_sub_epi32(value, prime));
        FETCH_AHEAD(at.values, operation);
        _mm512_store_si512(half(at.values, operation->target), value);
    }
}
