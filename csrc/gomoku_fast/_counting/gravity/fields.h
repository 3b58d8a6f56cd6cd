/* Numbers that take only as many bytes as they need, lowest byte first, at any address.
   Both functions touch eight bytes, so an array of fields ends with that much slack. */
#pragma once
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LOWEST_FIRST(word) __builtin_bswap64(word)
#else
#define LOWEST_FIRST(word) (word)
#endif

static inline uint64_t load_field(const uint8_t *place) {
    uint64_t word;
    memcpy(&word, place, 8);
    return LOWEST_FIRST(word);
}

static inline void store_field(uint8_t *place, uint64_t word) {
    word = LOWEST_FIRST(word);
    memcpy(place, &word, 8);
}
