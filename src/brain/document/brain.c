#include "brain/brain.h"

myr_status myr_read_brain_document(myr_arena *arena, const void *bytes, size_t size,
                                   const char *name, myr_source *source, myr_json **document,
                                   myr_error *error) {
  if (!myr_is_cooked(bytes, size)) {
    MYR_TRY(myr_source_decode(arena, name, bytes, size, MYR_JSON_MAX_SIZE, source, error));
    return myr_json_parse(arena, source, document, error);
  }
  source->name = myr_arena_string(arena, name);
  if (!source->name)
    return myr_fail_memory(error, "a brain");
  return myr_uncook(arena, source, bytes, size, document, error);
}

void myr_brain_def_init(myr_brain_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_brain_def){0}, sizeof *def);
}

myr_status myr_brain_load(const void *bytes, size_t size, const char *name,
                          const myr_brain_def *def, myr_brain **brain, myr_error *error) {
  *brain = NULL;
  myr_brain_def full = {0};
  if (def)
    MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_brain_def", error));
  if (!bytes && size)
    return myr_fail(error, MYR_INVALID, "the brain's bytes are NULL");
  myr_brain *made = MYR_NEW(&full.allocator, myr_brain);
  if (!made)
    return myr_fail_memory(error, "a brain");
  myr_status status = myr_read_brain_document(&made->arena, bytes, size, name ? name : "brain",
                                              &made->source, &made->document, error);
  if (status == MYR_OK && full.read_file)
    status = myr_link_brain(made, &full, error);
  if (status == MYR_OK)
    status = myr_brain_validate(made, error);
  if (status == MYR_OK)
    *brain = made;
  else
    myr_brain_destroy(made);
  return status;
}

myr_status myr_load_whole_brain(const void *bytes, size_t size, const char *name,
                                const myr_allocator *allocator, myr_brain **brain,
                                myr_error *error) {
  myr_brain_def def = {.size = sizeof def,
                       .allocator = allocator ? *allocator : (myr_allocator){0}};
  return myr_brain_load(bytes, size, name, &def, brain, error);
}

void myr_brain_destroy(myr_brain *brain) {
  if (brain)
    myr_arena_free(&brain->arena);
}

size_t myr_brain_cook(const myr_brain *brain, void *bytes, size_t capacity) {
  size_t size = myr_cook(brain->document, NULL, 0);
  if (bytes && capacity >= size)
    myr_cook(brain->document, bytes, capacity);
  return size;
}
