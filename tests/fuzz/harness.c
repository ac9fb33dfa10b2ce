/* libFuzzer's entry points. `--seeds=FOLDER` writes the target's seeds there before it starts. */
#include "harness.h"
#include "mutate.h"

/* libFuzzer has no header for C. */
int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static const char *seed_folder;

void report_fault(const char *what, const char *detail) {
  fprintf(stderr, "FAULT: %s: %s\n", what, detail);
  abort();
}

void require_ok(myr_status status, const myr_error *error) {
  if (status != MYR_OK)
    report_fault("a call that must succeed failed", error->message);
}

bool accepted(myr_status status, const myr_error *error) {
  if (status != MYR_OK && !*error->message)
    report_fault("an error has no message", myr_status_name(status));
  return status == MYR_OK;
}

void add_seed(const void *bytes, size_t size) {
  static unsigned count;
  file_path path;
  snprintf(path.text, sizeof path.text, "%s/seed-%u", seed_folder, count++);
  write_path(path.text, bytes, size);
}

void add_text_seed(const char *text) {
  add_seed(text, strlen(text));
}

static void add_file_seed(const char *path) {
  myr_buffer file = read_path(path);
  add_seed(file.bytes, file.size);
  myr_buffer_free(&file);
}

void add_file_seeds(const char *pattern) {
  each_path(in_folder(pattern).text, add_file_seed);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  static const char option[] = "--seeds=";
  for (int i = 1; i < *argc; i++)
    if (strncmp((*argv)[i], option, strlen(option)) == 0)
      seed_folder = (*argv)[i] + strlen(option);
  make_folder();
  if (target.prepare)
    target.prepare();
  if (seed_folder)
    target.make_seeds();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  size_t before = bytes_in_use();
  target.run(bytes, size);
  REQUIRE(bytes_in_use() == before);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
  draft input = {bytes, size, capacity};
  seed_choices(seed);
  if (!target.mutate || !size || one_in(4))
    return LLVMFuzzerMutate(bytes, size, capacity);
  target.mutate(&input);
  return input.size;
}
