#include "brain/brain.h"

static myr_status read_document(myr_brain *brain, const void *bytes, size_t size, const char *name,
                                myr_error *error) {
  if (!myr_is_cooked(bytes, size)) {
    MYR_TRY(myr_source_decode(&brain->arena, name, bytes, size, MYR_JSON_MAX_SIZE, &brain->source,
                              error));
    return myr_json_parse(&brain->arena, &brain->source, &brain->document, error);
  }
  brain->source.name = myr_arena_string(&brain->arena, name);
  if (!brain->source.name)
    return myr_fail_memory(error, "a brain");
  return myr_uncook(brain, bytes, size, error);
}

myr_status myr_brain_load(const void *bytes, size_t size, const char *name,
                          const myr_allocator *allocator, myr_brain **brain, myr_error *error) {
  *brain = NULL;
  if (!bytes && size)
    return myr_fail(error, MYR_INVALID, "the brain's bytes are NULL");
  myr_brain *made = MYR_NEW(allocator, myr_brain);
  if (!made)
    return myr_fail_memory(error, "a brain");
  myr_status status = read_document(made, bytes, size, name ? name : "brain", error);
  if (status == MYR_OK)
    status = myr_brain_validate(made, error);
  if (status == MYR_OK)
    *brain = made;
  else
    myr_brain_destroy(made);
  return status;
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
