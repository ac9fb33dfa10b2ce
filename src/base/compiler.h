/* The few things that differ between compilers. */
#ifndef MYR_BASE_COMPILER_H
#define MYR_BASE_COMPILER_H

#include "base/refused_flags.h"

#include <stdint.h>
#include <string.h>

/* Marks an internal function that another of Myriad's shared libraries calls, which is exported for
 * that alone. Those in src/base need no mark, as each library has its own copy. Never mark data:
 * every DLL declares all of these as exports, and only a function can be imported that way. */
#define MYR_PRIVATE_API MYR_API

/* Declares a constant that another file defines. In the single file it is static. */
#ifndef MYR_PRIVATE_DATA
#define MYR_PRIVATE_DATA extern
#endif

#define MYR_COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Starts bringing a line into cache. It is a real load, so the address must be the caller's to
 * read: a run of prefetch hints is partly dropped, and measured slower. MYR_HINT is for a few at a
 * time, among other work. */
#define MYR_PREFETCH(address) ((void)*(const volatile char *)(address))

/* clang-cl has GCC's extensions without saying so. */
#if defined(__GNUC__) || defined(__clang__)
#define MYR_GNU_C 1
#endif

#if defined(MYR_GNU_C)
#if defined(__MINGW32__) && !defined(__clang__) /* where plain "printf" means one without %zu */
#define MYR_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define MYR_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
#define MYR_FORCE_INLINE inline __attribute__((always_inline))
#define MYR_NEVER_INLINE __attribute__((noinline))
#define MYR_HINT(address) __builtin_prefetch(address)

/* Both need a word that is not zero. */
static inline uint32_t myr_lowest_bit(uint64_t word) {
  return (uint32_t)__builtin_ctzll(word);
}
static inline uint32_t myr_highest_bit(uint64_t word) {
  return 63U - (uint32_t)__builtin_clzll(word);
}
#elif !defined(_WIN64)
#error "Myriad needs GCC, Clang, or MSVC for a 64-bit target"
#else
#include <intrin.h>
#define MYR_PRINTF(text, first)
#define MYR_FORCE_INLINE __forceinline
#define MYR_NEVER_INLINE __declspec(noinline)
#define MYR_HINT(address) ((void)(address))

static inline uint32_t myr_lowest_bit(uint64_t word) {
  unsigned long index;
  _BitScanForward64(&index, word);
  return index;
}
static inline uint32_t myr_highest_bit(uint64_t word) {
  unsigned long index;
  _BitScanReverse64(&index, word);
  return index;
}
#endif

/* A bit for each of 64 bytes that are 0 or 1. The multiplication gathers eight at a time. */
static inline uint64_t myr_gather_flags(const uint8_t *flags) {
  uint64_t bits = 0;
  for (size_t i = 0; i < 64; i += 8) {
    uint64_t eight;
    memcpy(&eight, flags + i, sizeof eight);
    bits |= eight * 0x0102040810204080ULL >> 56 << i;
  }
  return bits;
}

/* Written out, because the instruction is not in the x86-64 baseline. */
static inline uint32_t myr_count_bits(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555ULL;
  word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL);
  return (uint32_t)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fULL) * 0x0101010101010101ULL >> 56);
}

#endif
