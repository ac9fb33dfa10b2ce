/* The brains' texts, for the editor. */
#include "base/text.h"
#include "brain/brain.h"
#include "inspect/documents.h"

void myr_put_error(myr_json_writer *json, const char *key, const myr_error *error) {
  if (error->status == MYR_OK) {
    myr_put_text(json, key, NULL);
    return;
  }
  myr_put_object(json, key);
  myr_put_text(json, "message", error->message);
  myr_put_whole(json, "line", error->line);
  myr_put_whole(json, "column", error->column);
  if (error->status == MYR_BUSY)
    myr_put_flag(json, "is_busy", true);
  myr_end_object(json);
}

void myr_put_documents(myr_json_writer *json, const myr_documents *all) {
  myr_put_list(json, NULL);
  for (uint32_t i = 0; i < all->count; i++) {
    const myr_document *d = myr_document_at(all, i);
    myr_put_object(json, NULL);
    myr_put_text(json, "name", myr_without_folders(d->name.bytes));
    myr_put_text(json, "source", d->name.bytes);
    myr_put_text(json, "path", *d->path.bytes ? d->path.bytes : NULL);
    myr_put_text(json, "running", d->running.bytes ? d->running.bytes : "");
    myr_put_text(json, "stored", d->stored.bytes ? d->stored.bytes : "");
    myr_put_flag(json, "is_generated", d->is_generated);
    myr_put_whole(json, "file_revision", d->file_revision);
    myr_put_whole(json, "included_revision", d->included_revision);
    myr_put_error(json, "error", d->is_error_past ? &(myr_error){MYR_OK, 0, 0, ""} : &d->error);
    myr_put_error(json, "included_error", &d->included_error);
    myr_end_object(json);
  }
  myr_end_list(json);
}

void myr_put_json(myr_json_writer *json, const char *key, const myr_json *value) {
  switch (value->type) {
  case MYR_JSON_BOOLEAN: myr_put_flag(json, key, value->number != 0); return;
  case MYR_JSON_NUMBER: myr_put_number(json, key, value->number); return;
  case MYR_JSON_ARRAY: myr_put_list(json, key); break;
  case MYR_JSON_OBJECT: myr_put_object(json, key); break;
  default: myr_put_text(json, key, value->text); return;
  }
  MYR_JSON_EACH(child, value) {
    myr_put_json(json, child->key, child);
  }
  (value->type == MYR_JSON_ARRAY ? myr_end_list : myr_end_object)(json);
}

void myr_write_cooked_as_text(myr_buffer *out, const myr_brain_copy *brain) {
  myr_brain read = {.arena = myr_arena_make(NULL), .source.name = brain->name};
  if (myr_uncook(&read.arena, &read.source, brain->cooked, brain->cooked_size, &read.document,
                 NULL) == MYR_OK &&
      read.document)
    myr_put_json(&(myr_json_writer){.out = out}, NULL, read.document);
  else
    out->failed = true;
  myr_arena_free(&read.arena);
}
