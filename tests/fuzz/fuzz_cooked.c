/* A cooked brain. A checksum of 0 is worked out again, with the size. */
#include "brains.h"
#include "mutate.h"

#include "base/hash.h"
#include "base/json.h"

#include <float.h>
#include <math.h>

enum { SIZE_AT = 12, CHECKSUM_AT = 16, HEADER_SIZE = 20 };

static uint32_t word_at(const uint8_t *bytes) {
  uint32_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static void run(const uint8_t *bytes, size_t size) {
  uint8_t *copy = malloc(size + !size);
  myr_brain *brain;
  myr_error error = {0};
  REQUIRE(copy);
  memcpy(copy, bytes, size);
  if (size >= HEADER_SIZE && !word_at(copy + CHECKSUM_AT)) {
    uint32_t body = (uint32_t)size - HEADER_SIZE;
    memcpy(copy + SIZE_AT, (uint32_t[]){body, myr_crc32(copy + HEADER_SIZE, body)},
           2 * sizeof body);
  }
  myr_brain_def def = {.size = sizeof def, .allocator = bounded};
  myr_status status = myr_brain_load(copy, size, "input", &def, &brain, &error);
  free(copy);
  if (accepted(status, &error)) {
    try_brain(brain);
    myr_brain_destroy(brain);
  }
}

typedef struct walk {
  const draft *input;
  size_t at, count;
  byte_span chosen;
} walk;

static bool take_count(walk *w, uint32_t *count) {
  if (w->at + sizeof *count > w->input->size)
    return false;
  *count = word_at(w->input->bytes + w->at);
  w->at += sizeof *count;
  return true;
}

static bool skip_text(walk *w) {
  uint32_t length;
  bool has_length = take_count(w, &length);
  w->at += has_length ? length : 0;
  return has_length;
}

static bool skip_value(walk *w, uint32_t depth) {
  size_t start = w->at;
  if (start >= w->input->size || depth > MYR_JSON_MAX_DEPTH)
    return false;
  uint8_t tag = w->input->bytes[w->at++];
  uint32_t count = 0;
  if (tag == MYR_JSON_BOOLEAN || tag == MYR_JSON_NUMBER)
    w->at += sizeof(double);
  if ((tag == MYR_JSON_STRING && !skip_text(w)) ||
      (tag > MYR_JSON_STRING && !take_count(w, &count)))
    return false;
  for (; count; count--)
    if ((tag == MYR_JSON_OBJECT && !skip_text(w)) || !skip_value(w, depth + 1))
      return false;
  if (w->at <= w->input->size && one_in(++w->count))
    w->chosen = (byte_span){start, w->at - start};
  return w->at <= w->input->size;
}

static byte_span choose_value(const draft *input) {
  walk w = {.input = input, .at = HEADER_SIZE};
  skip_value(&w, 0);
  return w.chosen;
}

static void mutate(draft *input) {
  static const double edges[] = {0,    -0.0,   -1,  0.5,     2,        64,
                                 4096, 1e-300, 1e9, FLT_MAX, -FLT_MAX, NAN};
  byte_span value = choose_value(input), other = choose_value(input);
  uint8_t *at = input->bytes + value.start, number[1 + sizeof(double)] = {1 + one_in(2)};
  if (!value.size)
    return;
  memcpy(number + 1, &ONE_OF(edges), sizeof(double));
  if (*at == MYR_JSON_STRING && one_in(2)) {
    uint32_t length = (uint32_t)mutate_span(input, (byte_span){value.start + 5, value.size - 5});
    memcpy(at + 1, &length, sizeof length);
  } else if (*at < MYR_JSON_STRING || one_in(4)) {
    replace(input, value, number, sizeof number);
  } else {
    replace(input, value, input->bytes + other.start, other.size);
  }
}

static void add_cooked_seed(const char *path) {
  myr_brain *brain;
  myr_error error = {0};
  require_ok(myr_brain_load_file(path, NULL, &brain, &error), &error);
  myr_buffer cooked = cook(brain);
  memset(cooked.bytes + CHECKSUM_AT, 0, sizeof(uint32_t));
  add_seed(cooked.bytes, cooked.size);
  myr_buffer_free(&cooked);
  myr_brain_destroy(brain);
}

static void make_seeds(void) {
  each_path(in_folder("*.brain.json").text, add_cooked_seed);
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate};
