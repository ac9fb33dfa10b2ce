/* The brains that the page can edit. A document is one brain's text, and the file that it came from
 * if it has one. A file that subtrees are read from is a document too. */
#ifndef MYR_INSPECT_DOCUMENTS_H
#define MYR_INSPECT_DOCUMENTS_H

#include "base/json.h"
#include "base/reader.h"
#include "report/json_writer.h"
#include "view/population.h"

/* A shared value that a slider has set. If it stood in for the brain's default, the next apply
 * gives the parameter back to the text. If the scene or the game had set one, the text has no say,
 * so the slider's value stays. */
typedef struct myr_slider {
  uint32_t population;
  float value;
  float original; /* the shared value before it, or NaN */
  char name[MYR_MAX_NAME + 1];
} myr_slider;

/* The inspector's own memory is the C library's. */
typedef struct myr_document {
  myr_buffer name, path; /* each ends with a NUL; the path is empty if there is no file to write */
  myr_buffer running;    /* the text last applied */
  myr_buffer stored;     /* the text in the file, when last read or written */
  myr_buffer slid;       /* an array of myr_slider */
  bool is_generated;     /* from a brain that was cooked or built, on one line */
  bool is_edited;        /* so it must be applied again after going back in time */
  bool has_crlf, has_masked_bytes;
  uint64_t file_stamp;
  uint32_t file_revision;     /* counts changes of `stored` */
  myr_error error;            /* of `stored`; its status is MYR_OK if there is none */
  bool is_stored_waiting;     /* it was refused, and nothing has been applied since */
  bool is_error_past;         /* something has been applied since `error` */
  myr_buffer included;        /* see included_files.h */
  uint32_t included_revision; /* counts changes to those files */
  myr_error included_error;   /* why `running` no longer loads with them */
} myr_document;

typedef struct myr_documents {
  myr_buffer list;
  uint32_t count;
  uint32_t of[MYR_MAX_POPULATIONS]; /* by population index: its document plus one, or 0 */
  uint32_t revision;
} myr_documents;

static inline myr_document *myr_document_at(const myr_documents *all, uint32_t index) {
  return (myr_document *)(void *)all->list.bytes + index;
}

void myr_documents_free(myr_documents *all);
/* Finds which document each population runs now. One that comes to an edited document gets the
 * edit. */
void myr_documents_follow(myr_documents *all, myr_world *world);
/* NULL if none has been moved. */
myr_slider *myr_documents_slider(const myr_documents *all, uint32_t population, const char *name);
/* Sets a population's shared value. The cause of a failure is in myr_world_error. */
myr_status myr_documents_slide(myr_documents *all, const myr_population_view *p, const char *name,
                               float value);
/* Picks up what other editors have saved. */
void myr_documents_watch(myr_documents *all, myr_world *world);
/* Gives populations the edits that going back in time has taken from them. */
void myr_documents_reapply(myr_documents *all, myr_world *world);

/* Whether every population that runs the document, or includes it, would take the text. If so,
 * the warnings are written to `warnings`, unless that is NULL. */
myr_status myr_document_check(const myr_documents *all, uint32_t index, myr_world *world,
                              const char *text, myr_json_writer *warnings, myr_error *error);
myr_status myr_document_apply(myr_documents *all, uint32_t index, myr_world *world,
                              const char *text, myr_error *error);
/* Gives MYR_STALE if the file is no longer at `file_revision`. A text that is broken is not
 * written. */
myr_status myr_document_save(myr_documents *all, uint32_t index, myr_world *world, const char *text,
                             uint32_t file_revision, myr_error *error);

/* answers/brains.c */
void myr_put_documents(myr_json_writer *json, const myr_documents *all);
void myr_put_error(myr_json_writer *json, const char *key, const myr_error *error);
void myr_put_json(myr_json_writer *json, const char *key, const myr_json *value);
/* Adds a cooked brain as JSON. */
void myr_write_cooked_as_text(myr_buffer *out, const myr_brain_copy *brain);

#endif
