/* Hashing, and random values made from it. A random value depends only on what it is asked for,
 * never on how many were drawn before, so threads and row order cannot change it. */
#ifndef MYR_BASE_HASH_H
#define MYR_BASE_HASH_H

#include "base/maths.h"

/* Folds `value` into `hash`, with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t myr_mix(uint64_t hash, uint64_t value) {
  uint64_t x = (hash ^ value) + 0x9e3779b97f4a7c15ULL + (hash << 7);
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

uint64_t myr_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t myr_hash_string(uint64_t hash, const char *text);

/* Unlike those, these two are stored in files, and never change between releases. */
/* 64-bit FNV-1a of the text and its NUL, going on from `key`. */
uint64_t myr_key(uint64_t key, const char *text);
#define MYR_FIRST_KEY 0xcbf29ce484222325ULL
/* The CRC-32 of zlib and PNG. */
uint32_t myr_crc32(const void *bytes, size_t size);

static inline uint64_t myr_random(uint64_t seed, uint64_t subject, uint64_t tick,
                                  uint64_t purpose) {
  return myr_mix(myr_mix(myr_mix(seed, subject), tick), purpose);
}

/* Two independent values in [0, 1) from one random word. */
static inline float myr_unit(uint64_t random) {
  return (float)(uint32_t)(random >> 40) / 16777216.0F;
}
static inline float myr_second_unit(uint64_t random) {
  return myr_unit(random << 24);
}

/* A value below `count`. */
static inline uint32_t myr_pick(uint64_t random, uint32_t count) {
  return (uint32_t)(((random >> 32) * count) >> 32);
}

/* A point spread evenly over the disc of radius 1. */
myr_vec2 myr_in_disc(uint64_t random);

#endif
