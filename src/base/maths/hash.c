#include "base/hash.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Myriad's hashes and files assume a little-endian target"
#endif

static uint64_t fold_word(uint64_t hash, const unsigned char *at) {
  uint64_t word;
  memcpy(&word, at, 8);
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
  return hash ^ hash >> 29;
}

uint64_t myr_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  const unsigned char *at = bytes;
  hash = myr_mix(hash, size);
  if (size >= 256) { /* four chains at once, as each must wait for its own multiply */
    uint64_t a = hash, b = hash + 1, c = hash + 2, d = hash + 3;
    for (; size >= 32; at += 32, size -= 32) {
      MYR_HINT(at + (size > 2048 ? 2048 : 0));
      a = fold_word(a, at);
      b = fold_word(b, at + 8);
      c = fold_word(c, at + 16);
      d = fold_word(d, at + 24);
    }
    hash = myr_mix(myr_mix(myr_mix(a, b), c), d);
  }
  for (; size >= 8; at += 8, size -= 8)
    hash = fold_word(hash, at);
  uint64_t rest = 0;
  if (size)
    memcpy(&rest, at, size);
  return myr_mix(hash, rest);
}

uint64_t myr_key(uint64_t key, const char *text) {
  do
    key = (key ^ (unsigned char)*text) * 0x100000001b3ULL;
  while (*text++);
  return key;
}

static uint32_t crc_of_byte(uint32_t crc) {
  for (int bit = 0; bit < 8; bit++)
    crc = crc >> 1 ^ (0xedb88320U & (0U - (crc & 1)));
  return crc;
}

/* Eight bytes at a time. The tables are made afresh, since the core keeps no global. */
static uint32_t crc_of_words(uint32_t crc, const unsigned char *at, size_t words) {
  uint32_t tables[8][256];
  for (uint32_t k = 0; k < 8; k++)
    for (uint32_t i = 0; i < 256; i++)
      tables[k][i] =
          k ? tables[k - 1][i] >> 8 ^ tables[0][tables[k - 1][i] & 0xff] : crc_of_byte(i);
  for (; words; words--, at += 8) {
    uint64_t word;
    memcpy(&word, at, 8);
    word ^= crc;
    crc = 0;
    for (uint32_t k = 0; k < 8; k++)
      crc ^= tables[7 - k][word >> 8 * k & 0xff];
  }
  return crc;
}

uint32_t myr_crc32(const void *bytes, size_t size) {
  const unsigned char *at = bytes;
  size_t words = size >= 1024 ? size / 8 : 0;
  uint32_t crc = words ? crc_of_words(0xffffffffU, at, words) : 0xffffffffU;
  for (size_t i = words * 8; i < size; i++)
    crc = crc_of_byte(crc ^ at[i]);
  return ~crc;
}

uint64_t myr_hash_string(uint64_t hash, const char *text) {
  return myr_hash_bytes(hash, text, strlen(text));
}

myr_vec2 myr_in_disc(uint64_t random) {
  for (uint64_t attempt = 0; attempt < 32; attempt++) {
    uint64_t bits = myr_mix(random, attempt);
    myr_vec2 p = {myr_unit(bits) * 2 - 1, myr_second_unit(bits) * 2 - 1};
    float squared = p.x * p.x + p.z * p.z;
    if (squared <= 1 && squared > 0)
      return p;
  }
  return (myr_vec2){1, 0};
}
