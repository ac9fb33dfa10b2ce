/* A loaded brain is its document. JSON, cooked files and the builder all end here, and one
 * compiler (bind.c) checks it, so the three cannot drift apart. */
#ifndef MYR_BRAIN_BRAIN_H
#define MYR_BRAIN_BRAIN_H

#include "base/json.h"
#include "myriad/brain.h"

enum { MYR_BRAIN_VERSION = 1 };

struct myr_brain {
  myr_arena arena;
  myr_source source;
  myr_json *document;
  bool is_file; /* its source's name is the path that it was read from */
};

MYR_PRIVATE_API bool myr_is_cooked(const void *bytes, size_t size);
MYR_PRIVATE_API uint32_t myr_cooked_checksum(const void *cooked);
size_t myr_cook(const myr_json *document, void *bytes, size_t capacity);
MYR_PRIVATE_API myr_status myr_uncook(myr_arena *arena, const myr_source *source, const void *bytes,
                                      size_t size, myr_json **document, myr_error *error);

/* Reads JSON or a cooked brain into `source` and `document`, unchecked. */
myr_status myr_read_brain_document(myr_arena *arena, const void *bytes, size_t size,
                                   const char *name, myr_source *source, myr_json **document,
                                   myr_error *error);

/* link.c. Reads the files that `subtree` nodes name into the document's "subtrees". */
myr_status myr_link_brain(myr_brain *brain, const myr_brain_def *def, myr_error *error);

/* myr_brain_load for a brain that holds all its files. `allocator` may be NULL. */
myr_status myr_load_whole_brain(const void *bytes, size_t size, const char *name,
                                const myr_allocator *allocator, myr_brain **brain,
                                myr_error *error);

/* Checks the brain as far as it can be without knowing the host's facts and tasks. */
myr_status myr_brain_validate(const myr_brain *brain, myr_error *error);

#endif
