#include "base/hash.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Myriad's hashes and files assume a little-endian target"
#endif

uint64_t myr_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  const unsigned char *at = bytes;
  hash = myr_mix(hash, size);
  for (; size >= 8; at += 8, size -= 8) {
    uint64_t word;
    memcpy(&word, at, 8);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    hash ^= hash >> 29;
  }
  uint64_t rest = 0;
  if (size)
    memcpy(&rest, at, size);
  return myr_mix(hash, rest);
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
