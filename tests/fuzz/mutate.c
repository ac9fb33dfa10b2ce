#include "mutate.h"

#include "base/hash.h"

#include <float.h>
#include <math.h>

static uint64_t choices;

void seed_choices(unsigned seed) {
  choices = seed;
}

size_t choose(size_t count) {
  choices = myr_mix(choices, 1);
  return count ? (size_t)(choices >> 16) % count : 0;
}

bool one_in(size_t count) {
  return choose(count) == 0;
}

bool replace(draft *input, byte_span old, const void *bytes, size_t size) {
  if (input->size - old.size + size > input->capacity)
    return false;
  uint8_t *copy = malloc(size + 1), *at = input->bytes + old.start;
  REQUIRE(copy);
  memcpy(copy, bytes, size);
  memmove(at + size, at + old.size, input->size - old.start - old.size);
  memcpy(at, copy, size);
  free(copy);
  input->size = input->size - old.size + size;
  return true;
}

size_t mutate_span(draft *input, byte_span part) {
  enum { MOST_GROWTH = 32 };
  uint8_t *copy = calloc(part.size + MOST_GROWTH, 1);
  REQUIRE(copy);
  memcpy(copy, input->bytes + part.start, part.size);
  size_t size = LLVMFuzzerMutate(copy, part.size, part.size + MOST_GROWTH);
  bool fits = replace(input, part, copy, size);
  free(copy);
  return fits ? size : part.size;
}

static uint32_t changed_word(uint32_t word) {
  static const uint32_t wholes[] = {
      0, 1, 2, 3, 255, 256, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
  static const float floats[] = {NAN,    INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 1e-20F,
                                 0.001F, 1,        -1,        1000,    1e6F,     -1e6F,   4e6F};
  switch (choose(6)) {
  case 0: return ONE_OF(wholes);
  case 1: return word + (uint32_t)choose(9) - 4;
  case 2: return word ^ 1U << choose(32);
  case 3: return (uint32_t)choose(70);
  default: memcpy(&word, &ONE_OF(floats), sizeof word); return word;
  }
}

void mutate_item(uint8_t *items, size_t size, size_t stride) {
  if (!stride || stride > size)
    return;
  uint8_t *item = items + choose(size / stride) * stride;
  if (one_in(8)) {
    memmove(item, items + choose(size / stride) * stride, stride);
    return;
  }
  size_t width = stride < 4 || one_in(5) ? 1 + choose(stride < 2 ? 1 : 2) : 4;
  uint8_t *at = item + choose(stride / width) * width;
  uint32_t word = 0;
  memcpy(&word, at, width);
  word = changed_word(word);
  memcpy(at, &word, width);
}
