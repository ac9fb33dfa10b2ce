/* Text in any encoding, as JSON. What parses must come back the same from the cooked form. */
#include "mutate.h"

#include "brain/brain.h"

static void check_tree(const myr_source *source, const myr_json *value) {
  uint32_t count = 0;
  REQUIRE(value->offset <= source->length);
  MYR_JSON_EACH(child, value) {
    REQUIRE(child->parent == value && child->index == count);
    REQUIRE(!child->key || myr_json_get(value, child->key) == child);
    check_tree(source, child);
    count++;
  }
  REQUIRE(count == value->count);
}

static void check_cooking(myr_arena *arena, const myr_source *source, const myr_json *root) {
  size_t size = myr_cook(root, NULL, 0);
  char *cooked = myr_arena_take(arena, size, 1), *again = myr_arena_take(arena, size, 1);
  myr_json *copy;
  myr_error error = {0};
  REQUIRE(cooked && again);
  myr_cook(root, cooked, size);
  require_ok(myr_uncook(arena, source, cooked, size, &copy, &error), &error);
  REQUIRE(myr_cook(copy, again, size) == size && memcmp(cooked, again, size) == 0);
}

static void run(const uint8_t *bytes, size_t size) {
  myr_arena arena = myr_arena_make(&bounded);
  myr_source source;
  myr_json *root;
  myr_error error = {0};
  if (accepted(myr_source_decode(&arena, "input", bytes, size, MYR_JSON_MAX_SIZE, &source, &error),
               &error)) {
    REQUIRE(strlen(source.text) == source.length);
    REQUIRE(myr_utf8_is_valid((const unsigned char *)source.text, source.length));
    if (accepted(myr_json_parse(&arena, &source, &root, &error), &error)) {
      check_tree(&source, root);
      check_cooking(&arena, &source, root);
    }
    if (accepted(myr_json_parse_packed(&arena, &source, "data", &root, &error), &error))
      check_tree(&source, root);
  }
  myr_arena_free(&arena);
}

static void make_seeds(void) {
  static const char utf16[] = "\xff\xfe[\0\"\0\x3d\xd8\x00\xde\"\0]\0\r\0\n";
  add_file_seeds("flip*.json");
  add_text_seed("\xef\xbb\xbf/* a */ {\"data\": [1, 2], // b\r\n\"\\u00e9\\ud83d\\ude00\\n\": "
                "[-.5e-3, +1, true, false, null,],}");
  add_seed(utf16, sizeof utf16);
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate_text};
