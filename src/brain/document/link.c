/* Linking: each file that a `subtree` node names is read once, and joins the brain's "subtrees"
 * under its path from the brain's folder. The node's "file" becomes a "use" of that, so the
 * document no longer needs anything outside it. */
#include "base/reader.h"
#include "brain/brain.h"

#include <string.h>

enum { MOST_FILES = 256 };

typedef struct linker {
  myr_brain *brain;
  const myr_brain_def *def;
  myr_reader reader;
  myr_source *last; /* of the chain */
  size_t next_offset;
  uint32_t values;
  myr_json *files[MOST_FILES];
  uint32_t count;
} linker;

/* Drops each "./" and "name/../", so that a file has one key however it was reached. */
static void tidy_path(char *path) {
  char *out = path, *floor = path;
  for (const char *in = path; *in;) {
    size_t length = strcspn(in, "/"), whole = length + (in[length] == '/');
    bool goes_up = whole == 3 && strncmp(in, "../", 3) == 0;
    if (goes_up && out > floor) {
      for (out--; out > floor && out[-1] != '/';)
        out--;
    } else if (whole != 2 || strncmp(in, "./", 2) != 0) {
      out = (char *)memmove(out, in, whole) + whole;
      floor = goes_up || !length ? out : floor;
    }
    in += whole;
  }
  *out = 0;
}

/* False if the whole would be too large or too deep for its cooked form to load. */
static bool shift_offsets(linker *l, myr_json *value, uint32_t depth) {
  value->offset += (uint32_t)l->next_offset;
  value->key_offset += (uint32_t)l->next_offset;
  bool fits = ++l->values < MYR_JSON_MAX_VALUES && depth < MYR_JSON_MAX_DEPTH;
  for (myr_json *child = value->first; fits && child; child = child->next)
    fits = shift_offsets(l, child, depth + 1);
  return fits;
}

static myr_status read_file(linker *l, const myr_json *file, const char *key) {
  myr_arena *arena = &l->brain->arena;
  const char *path = myr_path_beside(arena, l->brain->source.name, key);
  myr_source *source = MYR_TAKE(arena, myr_source, 1);
  myr_error cause = {.message = "it could not be read"};
  const void *bytes = NULL;
  size_t size = 0;
  myr_json *document;
  if (!path || !source)
    return myr_fail_memory(l->reader.error, "a brain");
  if (l->count == MOST_FILES)
    return myr_reject(&l->reader, file, "a brain may use at most %d files", MOST_FILES);
  myr_status status = l->def->read_file(l->def->context, path, &bytes, &size, &cause);
  if (status == MYR_OUT_OF_MEMORY)
    return myr_fail_memory(l->reader.error, "a brain");
  if (status != MYR_OK || (!bytes && size))
    return myr_reject(&l->reader, file, "%.700s", cause.message);
  MYR_TRY(myr_read_brain_document(arena, bytes, size, path, source, &document, l->reader.error));
  if (l->next_offset + size > MYR_JSON_MAX_SIZE || !shift_offsets(l, document, 2))
    return myr_reject(&l->reader, file, "with this file, the brain is too large or too deep");
  document->key = key;
  document->key_offset = document->offset;
  l->files[l->count++] = document;
  l->next_offset += source->length + 1;
  l->last->next = source;
  l->last = source;
  return MYR_OK;
}

static myr_status link_node(linker *l, myr_json *file, const char *from) {
  char *key = myr_path_beside(&l->brain->arena, from, file->text);
  if (!key)
    return myr_fail_memory(l->reader.error, "a brain");
  tidy_path(key);
  if (myr_json_get(myr_json_get(l->brain->document, "subtrees"), key))
    return myr_reject(&l->reader, file, "\"subtrees\" already has the name '%.255s'", key);
  file->key = "use";
  file->text = key;
  for (uint32_t i = 0; i < l->count; i++)
    if (strcmp(l->files[i]->key, key) == 0)
      return MYR_OK;
  return read_file(l, file, key);
}

/* `from` is the path of the file that holds `value`. Compiling refuses any "file" that is left. */
static myr_status link_within(linker *l, myr_json *value, const char *from) {
  const myr_json *type = myr_json_get(value, "type");
  myr_json *file = myr_json_get(value, "file");
  if (type && type->text && strcmp(type->text, "subtree") == 0 && file && file->text &&
      !value->table && !myr_json_get(value, "use"))
    return link_node(l, file, from);
  for (myr_json *child = value->first; child; child = child->next)
    MYR_TRY(link_within(l, child, from));
  return MYR_OK;
}

myr_status myr_link_brain(myr_brain *brain, const myr_brain_def *def, myr_error *error) {
  linker l = {brain, def, {&brain->source, error}, &brain->source, 0, 0, {NULL}, 0};
  myr_json *subtrees = myr_json_get(brain->document, "subtrees");
  if (brain->document->type != MYR_JSON_OBJECT || (subtrees && subtrees->type != MYR_JSON_OBJECT))
    return MYR_OK;
  shift_offsets(&l, brain->document, 0);
  l.next_offset = brain->source.length + 1;
  MYR_TRY(link_within(&l, brain->document, ""));
  for (uint32_t i = 0; i < l.count; i++)
    MYR_TRY(link_within(&l, l.files[i], l.files[i]->key));
  if (l.count && !subtrees && (subtrees = myr_json_new(&brain->arena, MYR_JSON_OBJECT))) {
    subtrees->key = "subtrees";
    myr_json_append(&brain->arena, brain->document, subtrees);
  }
  for (uint32_t i = 0; i < l.count && !brain->arena.failed; i++)
    myr_json_append(&brain->arena, subtrees, l.files[i]);
  return brain->arena.failed ? myr_fail_memory(error, "a brain") : MYR_OK;
}
