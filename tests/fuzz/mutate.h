/* Mutations that keep an input well formed, so that most runs reach what lies behind the syntax. */
#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include "harness.h"

/* Part of a draft. */
typedef struct byte_span {
  size_t start, size;
} byte_span;

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

/* ---- mutate.c ---- */

void seed_choices(unsigned seed);
/* From 0 to `count` - 1, or 0 if there is nothing to choose from. */
size_t choose(size_t count);
bool one_in(size_t count);
#define ONE_OF(array) (array)[choose(MYR_COUNT_OF(array))]

/* False, with no change, if there is no room. `bytes` may lie in the draft. */
bool replace(draft *input, byte_span old, const void *bytes, size_t size);
/* libFuzzer's own mutation, of one part. Gives that part's new size. */
size_t mutate_span(draft *input, byte_span part);
/* Changes one of an array's items of `stride` bytes, most often to a value at some edge. */
void mutate_item(uint8_t *items, size_t size, size_t stride);

/* ---- mutate_text.c ---- */

void mutate_number(draft *input);
/* For JSON, XML and lines. It moves values about, within an input and from earlier ones. */
void mutate_text(draft *input);

/* ---- mutate_save.c ---- */

/* The save is `part` of the draft. Gives its new size. */
size_t mutate_save(draft *input, byte_span part);
/* Zeroes a save's checksum, which asks `seal_save` to work that and the size out again. */
void unseal_save(void *save, size_t size);
void seal_save(void *save, size_t size);

#endif
