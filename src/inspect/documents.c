#include "inspect/documents.h"

#include "base/text.h"
#include "brain/brain.h"
#include "inspect/included_files.h"
#include "myriad/commands.h"
#include "scene/files.h"
#include "scene/output.h"
#include "view/world.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if defined(_WIN32)
#define whole_path(path) _fullpath(NULL, path, 0)
#else
#define whole_path(path) realpath(path, NULL)
#endif

static void set_text(myr_buffer *buffer, const char *text) {
  myr_buffer fresh = myr_buffer_make(NULL);
  myr_buffer_add(&fresh, text, strlen(text) + 1);
  myr_buffer_free(buffer);
  *buffer = fresh;
}

static bool has_text(const myr_buffer *buffer, const char *text) {
  return buffer->bytes && text && strcmp(buffer->bytes, text) == 0;
}

static void free_document(myr_document *d) {
  myr_buffer *buffers[] = {&d->name, &d->path, &d->running, &d->stored, &d->slid, &d->included};
  for (uint32_t i = 0; i < MYR_COUNT_OF(buffers); i++)
    myr_buffer_free(buffers[i]);
}

void myr_documents_free(myr_documents *all) {
  for (uint32_t i = 0; i < all->count; i++)
    free_document(myr_document_at(all, i));
  myr_buffer_free(&all->list);
  *all = (myr_documents){.list = all->list, .revision = all->revision + 1};
}

static myr_document make_document(const myr_brain_copy *brain) {
  myr_document d = {.is_generated = !brain->text,
                    .running = myr_buffer_make(NULL),
                    .slid = myr_buffer_make(NULL),
                    .included = myr_buffer_make(NULL)};
  char *path = brain->is_file && brain->text ? whole_path(brain->name) : NULL;
  struct stat status;
  set_text(&d.name, brain->name);
  set_text(&d.path,
           path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == S_IFREG ? path : "");
  free(path);
  if (brain->text)
    myr_buffer_add_text(&d.running, brain->text);
  else
    myr_write_cooked_as_text(&d.running, brain);
  myr_buffer_add(&d.running, "", 1);
  set_text(&d.stored, d.running.failed ? "" : d.running.bytes);
  return d;
}

static bool is_same_source(const myr_document *d, const myr_document *other) {
  return *d->path.bytes || *other->path.bytes
             ? has_text(&d->path, other->path.bytes)
             : has_text(&d->name, other->name.bytes) && has_text(&d->stored, other->stored.bytes);
}

/* A text that one document may be about to take. */
typedef struct edit {
  const myr_documents *all;
  uint32_t index; /* MYR_NONE for none */
  const char *text;
} edit;

/* MYR_NONE if the file has no document. */
static uint32_t document_of_file(const myr_documents *all, const char *path) {
  char *whole = whole_path(path);
  uint32_t index = 0;
  while (index < all->count && !has_text(&myr_document_at(all, index)->path, whole))
    index++;
  free(whole);
  return index < all->count ? index : MYR_NONE;
}

/* An included file is read from its document while that has edits which are not saved. */
static const char *text_in_force(const void *context, const char *path) {
  const edit *e = context;
  uint32_t index = document_of_file(e->all, path);
  if (index == MYR_NONE)
    return NULL;
  const myr_document *d = myr_document_at(e->all, index);
  bool is_ahead = !d->is_stored_waiting && !has_text(&d->stored, d->running.bytes);
  return index == e->index ? e->text : is_ahead ? d->running.bytes : NULL;
}

/* The world's copy of a brain does not say which files it came from. */
static void find_included(const myr_documents *all, myr_document *d, const myr_brain_copy *copy) {
  myr_brain *brain = NULL;
  if (*d->path.bytes && copy->whole != copy->text)
    myr_load_noting_files(d->stored.bytes, d->name.bytes, &d->included,
                          (myr_overlay){text_in_force, &(edit){all, MYR_NONE, NULL}}, &brain, NULL);
  myr_brain_destroy(brain);
}

/* Returns its index plus one, or 0 when out of memory. */
static uint32_t find_or_add(myr_documents *all, const myr_brain_copy *brain) {
  myr_document d = make_document(brain);
  bool is_whole = d.name.bytes && d.path.bytes && d.stored.bytes && !d.running.failed;
  uint32_t index = 0;
  while (is_whole && index < all->count && !is_same_source(myr_document_at(all, index), &d))
    index++;
  if (!all->count)
    all->list = myr_buffer_make(NULL);
  if (is_whole && index == all->count && myr_buffer_extend(&all->list, sizeof d)) {
    find_included(all, &d, brain);
    *myr_document_at(all, all->count++) = d;
  } else {
    free_document(&d);
  }
  return is_whole && index < all->count ? index + 1 : 0;
}

/* A brain that a journal or a save brought back has only its file's own name. */
static bool still_runs(const myr_document *d, const myr_brain_copy *brain) {
  if (brain->is_file)
    return has_text(&d->name, brain->name);
  return strcmp(myr_without_folders(d->name.bytes), myr_without_folders(brain->name)) == 0 &&
         (*d->path.bytes || d->is_edited || has_text(&d->stored, brain->text));
}

static void reapply(myr_documents *all, myr_world *world) {
  for (uint32_t i = 0; i < all->count; i++)
    if (myr_document_at(all, i)->is_edited && myr_document_at(all, i)->running.bytes)
      myr_document_apply(all, i, world, myr_document_at(all, i)->running.bytes, NULL);
}

void myr_documents_follow(myr_documents *all, myr_world *world) {
  bool has_newcomer = false;
  for (uint32_t i = 0; i < myr_view_world(world).index_count; i++) {
    myr_population_view p;
    const myr_brain_copy *brain = myr_view_population_at(world, i, &p) ? p.coming_brain : NULL;
    uint32_t found = brain ? all->of[i] : 0;
    if (brain && (!found || !still_runs(myr_document_at(all, found - 1), brain)))
      found = find_or_add(all, brain);
    all->revision += found != all->of[i];
    has_newcomer |= found && found != all->of[i];
    all->of[i] = found;
  }
  if (has_newcomer)
    reapply(all, world);
}

/* NULL past the last. */
static myr_slider *slider_at(const myr_document *d, uint32_t nth) {
  return nth < d->slid.size / sizeof(myr_slider) ? (myr_slider *)(void *)d->slid.bytes + nth : NULL;
}

static myr_document *document_run_by(const myr_documents *all, uint32_t population) {
  return all->of[population] ? myr_document_at(all, all->of[population] - 1) : NULL;
}

myr_slider *myr_documents_slider(const myr_documents *all, uint32_t population, const char *name) {
  const myr_document *d = document_run_by(all, population);
  myr_slider *slider;
  for (uint32_t i = 0; d && (slider = slider_at(d, i)); i++)
    if (slider->population == population && strcmp(slider->name, name) == 0)
      return slider;
  return NULL;
}

myr_status myr_documents_slide(myr_documents *all, const myr_population_view *p, const char *name,
                               float value) {
  myr_slider first = {p->id.index, value, myr_view_coming_shared(p, name), ""};
  MYR_TRY(myr_population_set_parameter(p->world, p->id, name, value));
  myr_document *d = document_run_by(all, p->id.index);
  myr_slider *known = myr_documents_slider(all, p->id.index, name);
  strncat(first.name, name, MYR_MAX_NAME);
  if (known)
    known->value = value;
  else if (d)
    myr_buffer_add(&d->slid, &first, sizeof first);
  return MYR_OK;
}

static bool is_slider_of(const myr_slider *slider, const myr_population_view *p) {
  return slider->population == p->id.index &&
         myr_program_find_parameter(p->coming_program, slider->name) != MYR_NONE;
}

static void release_sliders(const myr_document *d, const myr_population_view *p) {
  const myr_slider *slider;
  for (uint32_t i = 0; (slider = slider_at(d, i)); i++)
    if (is_slider_of(slider, p) && isnan(slider->original))
      myr_population_set_parameter(p->world, p->id, slider->name, NAN);
}

static void restore_sliders(const myr_document *d, const myr_population_view *p) {
  const myr_slider *slider;
  for (uint32_t i = 0; (slider = slider_at(d, i)); i++)
    if (is_slider_of(slider, p) && !isnan(slider->original) &&
        myr_view_coming_shared(p, slider->name) != slider->value)
      myr_population_set_parameter(p->world, p->id, slider->name, slider->value);
}

static bool includes(const myr_documents *all, uint32_t user, uint32_t index) {
  size_t at = 0;
  for (const char *path; (path = myr_next_included(&myr_document_at(all, user)->included, &at));)
    if (document_of_file(all, path) == index)
      return true;
  return false;
}

/* Whether a population runs the document `user`, and that is the edited one or includes it. */
static bool is_affected(const edit *e, uint32_t user) {
  bool is_run = false;
  for (uint32_t i = 0; i < MYR_MAX_POPULATIONS; i++)
    is_run |= e->all->of[i] == user + 1;
  return is_run && (user == e->index || includes(e->all, user, e->index));
}

/* Loads the document `user` as it would be after the edit. `files` is NULL unless what it includes
 * is to be watched. */
static myr_status load_for_all(const edit *e, uint32_t user, myr_world *world, myr_buffer *files,
                               myr_brain **brain, myr_error *error) {
  const myr_document *d = myr_document_at(e->all, user);
  const char *text = user == e->index ? e->text : d->running.bytes ? d->running.bytes : "";
  myr_status status = *d->path.bytes
                          ? myr_load_noting_files(text, d->name.bytes, files,
                                                  (myr_overlay){text_in_force, e}, brain, error)
                          : myr_brain_load(text, strlen(text), d->name.bytes, NULL, brain, error);
  myr_population_view p;
  for (uint32_t i = 0; status == MYR_OK && myr_view_population(world, i, &p); i++)
    if (e->all->of[p.id.index] == user + 1)
      status = myr_view_check_brain(&p, *brain, error);
  if (status != MYR_OK)
    myr_unplace_foreign_error(myr_document_at(e->all, e->index)->name.bytes, error);
  return status;
}

/* A text is not the whole of a brain that includes other files. */
static bool is_copy_of(const myr_brain_copy *copy, const myr_brain *brain) {
  if (!brain->source.next)
    return copy->text && strcmp(copy->text, brain->source.text) == 0;
  void *cooked = malloc(copy->cooked_size);
  bool is_same = cooked && myr_brain_cook(brain, cooked, copy->cooked_size) == copy->cooked_size &&
                 memcmp(cooked, copy->cooked, copy->cooked_size) == 0;
  free(cooked);
  return is_same;
}

static myr_status give_brain(const myr_document *d, myr_population_view *p, const myr_brain *brain,
                             myr_error *error) {
  myr_status status = is_copy_of(p->coming_brain, brain)
                          ? MYR_OK
                          : myr_population_set_brain(p->world, p->id, brain);
  if (status != MYR_OK)
    return myr_fail(error, status, "%s", myr_world_error(p->world)->message);
  myr_view_population_at(p->world, p->id.index, p); /* to see the brain that is now coming */
  release_sliders(d, p);
  return MYR_OK;
}

static uint32_t count_affected(const edit *e) {
  uint32_t count = 0;
  for (uint32_t user = 0; user < e->all->count; user++)
    count += is_affected(e, user);
  return count;
}

/* They are the same for every population of a document. */
static void put_warnings(myr_json_writer *json, const myr_documents *all, uint32_t user,
                         const myr_world *world, const myr_brain *brain) {
  myr_program *program = NULL;
  myr_population_view p;
  for (uint32_t i = 0; !program && myr_view_population(world, i, &p); i++)
    if (all->of[p.id.index] == user + 1)
      program = myr_view_bind_with_warnings(&p, brain);
  for (uint32_t i = 0; program && myr_program_warning(program, i); i++)
    myr_put_text(json, NULL, myr_program_warning(program, i));
  myr_program_destroy(program);
}

myr_status myr_document_check(const myr_documents *all, uint32_t index, myr_world *world,
                              const char *text, myr_json_writer *warnings, myr_error *error) {
  edit e = {all, index, text};
  myr_status status = MYR_OK;
  bool is_unused = !count_affected(&e); /* it must then be a brain by itself */
  for (uint32_t user = 0; status == MYR_OK && user < all->count; user++) {
    myr_brain *brain = NULL;
    if (is_unused ? user == index : is_affected(&e, user))
      status = load_for_all(&e, user, world, NULL, &brain, error);
    if (brain && status == MYR_OK && warnings)
      put_warnings(warnings, all, user, world, brain);
    myr_brain_destroy(brain);
  }
  return status;
}

static myr_status reload(const edit *e, uint32_t user, myr_world *world, myr_error *error) {
  myr_document *d = myr_document_at(e->all, user);
  myr_brain *brain;
  myr_status status = load_for_all(e, user, world, &d->included, &brain, error);
  myr_population_view p;
  for (uint32_t i = 0; status == MYR_OK && myr_view_population(world, i, &p); i++)
    if (e->all->of[p.id.index] == user + 1 && p.coming_brain)
      status = give_brain(d, &p, brain, error);
  myr_brain_destroy(brain);
  if (status == MYR_OK)
    d->included_error.status = MYR_OK;
  return status;
}

myr_status myr_document_apply(myr_documents *all, uint32_t index, myr_world *world,
                              const char *text, myr_error *error) {
  myr_document *d = myr_document_at(all, index);
  edit e = {all, index, text};
  if (count_affected(&e) != 1) /* so that all take it, or none */
    MYR_TRY(myr_document_check(all, index, world, text, NULL, error));
  for (uint32_t user = 0; user < all->count; user++)
    if (is_affected(&e, user))
      MYR_TRY(reload(&e, user, world, error));
  set_text(&d->running, text);
  d->is_stored_waiting = false;
  d->is_error_past = true;
  d->is_edited = true;
  d->is_generated = false;
  all->revision++;
  return MYR_OK;
}

void myr_documents_reapply(myr_documents *all, myr_world *world) {
  myr_documents_follow(all, world);
  reapply(all, world);
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if (document_run_by(all, p.id.index))
      restore_sliders(document_run_by(all, p.id.index), &p);
}

static void take_stored(myr_documents *all, uint32_t index, myr_world *world, const char *text) {
  myr_document *d = myr_document_at(all, index);
  set_text(&d->stored, text);
  d->file_revision++;
  all->revision++;
  d->error.status = myr_document_apply(all, index, world, text, &d->error);
  d->is_stored_waiting = d->error.status != MYR_OK;
  d->is_error_past = false;
}

/* Edits that were applied but not saved stay in force. */
static void take_included(myr_documents *all, uint32_t index, myr_world *world) {
  myr_document *d = myr_document_at(all, index);
  const char *text = d->is_stored_waiting ? d->stored.bytes : d->running.bytes;
  myr_error *error = d->is_stored_waiting ? &d->error : &d->included_error;
  d->included_revision++;
  all->revision++;
  if (text)
    error->status = myr_document_apply(all, index, world, text, error);
}

/* A file that is missing may be in the middle of being replaced, so nothing is made of that. */
static void watch(myr_documents *all, uint32_t index, myr_world *world) {
  myr_document *d = myr_document_at(all, index);
  uint64_t stamp = *d->path.bytes ? myr_file_stamp(d->path.bytes) : 0;
  if (!stamp || stamp == d->file_stamp)
    return;
  myr_arena scratch = myr_arena_make(NULL);
  myr_source source;
  void *bytes;
  size_t size;
  d->file_stamp = stamp;
  d->is_error_past = false;
  myr_status status =
      myr_read_file(&scratch, d->path.bytes, MYR_JSON_MAX_SIZE, &bytes, &size, &d->error);
  if (status == MYR_OK)
    status = myr_source_decode(&scratch, d->name.bytes, bytes, size, MYR_JSON_MAX_SIZE, &source,
                               &d->error);
  if (status == MYR_OK) {
    d->has_crlf = size && memchr(bytes, '\r', size);
    d->has_masked_bytes = source.has_masked_bytes;
  }
  if (status == MYR_OK && (d->error.status != MYR_OK || !has_text(&d->stored, source.text)))
    take_stored(all, index, world, source.text);
  all->revision += status != MYR_OK;
  myr_arena_free(&scratch);
}

/* A cooked file has no text to edit, and gets no document. */
static void add_included(myr_documents *all, const char *path) {
  if (document_of_file(all, path) != MYR_NONE)
    return;
  myr_arena scratch = myr_arena_make(NULL);
  myr_source source;
  void *bytes;
  size_t size;
  if (myr_file_stamp(path) &&
      myr_read_file(&scratch, path, MYR_JSON_MAX_SIZE, &bytes, &size, NULL) == MYR_OK &&
      !myr_is_cooked(bytes, size) &&
      myr_source_decode(&scratch, path, bytes, size, MYR_JSON_MAX_SIZE, &source, NULL) == MYR_OK) {
    myr_brain_copy copy = {
        .name = path, .text = source.text, .whole = source.text, .is_file = true};
    all->revision += find_or_add(all, &copy) != 0;
  }
  myr_arena_free(&scratch);
}

void myr_documents_watch(myr_documents *all, myr_world *world) {
  myr_documents_follow(all, world);
  for (uint32_t i = 0; i < all->count; i++) {
    watch(all, i, world);
    if (myr_included_files_changed(&myr_document_at(all, i)->included))
      take_included(all, i, world);
    size_t at = 0;
    for (const char *path; (path = myr_next_included(&myr_document_at(all, i)->included, &at));)
      add_included(all, path);
  }
}

/* By its permissions, which would not stop a superuser. */
static bool is_read_only(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !(status.st_mode & 0222);
}

myr_status myr_document_save(myr_documents *all, uint32_t index, myr_world *world, const char *text,
                             uint32_t file_revision, myr_error *error) {
  myr_document *d = myr_document_at(all, index);
  if (!*d->path.bytes)
    return myr_fail(error, MYR_INVALID,
                    "this brain was not loaded from a text file, so there is none to write");
  if (is_read_only(d->path.bytes))
    return myr_fail(error, MYR_SYSTEM_ERROR,
                    "%s is read-only. If it is an installed sample, 'myriad new DIR --from SAMPLE' "
                    "makes a copy that you can edit",
                    d->path.bytes);
  MYR_TRY(myr_document_check(all, index, world, text, NULL,
                             error)); /* the file may be the last good copy */
  watch(all, index, world);
  if (file_revision != d->file_revision)
    return myr_fail(error, MYR_STALE,
                    "another editor has changed this file since, and it has not been overwritten");
  if (d->has_masked_bytes)
    return myr_fail(error, MYR_INVALID,
                    "%s has comments that are not UTF-8, which writing it from here would lose; "
                    "save it as UTF-8 in your own editor first",
                    d->path.bytes);
  myr_buffer bytes = myr_buffer_make(NULL);
  myr_buffer_extend(&bytes, 0);
  for (const char *at = text; *at; at++)
    myr_buffer_add(&bytes, *at == '\n' && d->has_crlf ? "\r\n" : at,
                   *at == '\n' && d->has_crlf ? 2 : 1);
  myr_status status = bytes.failed
                          ? myr_fail_memory(error, "a file")
                          : myr_write_file(d->path.bytes, bytes.bytes, bytes.size, NULL, error);
  myr_buffer_free(&bytes);
  MYR_TRY(status);
  d->file_stamp = myr_file_stamp(d->path.bytes);
  take_stored(all, index, world, text);
  return MYR_OK;
}
