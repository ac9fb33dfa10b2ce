/* A brain file, which may use "part" and the folder's other brains as subtrees. */
#include "brains.h"
#include "mutate.h"

static void run(const uint8_t *bytes, size_t size) {
  myr_brain *brain;
  myr_error error = {0};
  file_path path = write_with_part("input", bytes, size);
  if (accepted(myr_brain_load_file(path.text, &bounded, &brain, &error), &error)) {
    try_brain(brain);
    myr_brain_destroy(brain);
  }
}

static void make_seeds(void) {
  add_file_seeds("*.brain.json");
  add_text_seed(
      "{\"root\": {\"type\": \"subtree\", \"file\": \"part\", \"parameters\": {\"n\": 2}}}"
      "\f{\"parameters\": {\"n\": 1}, \"root\": {\"type\": \"repeat\", \"times\": \"n\","
      "\"do\": {\"type\": \"subtree\", \"file\": \"watch.brain.json\"}}}");
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate_text};
