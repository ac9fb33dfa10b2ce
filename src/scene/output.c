#include "scene/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

static char *follow_links(const char *path) {
  (void)path;
  return NULL;
}
#define copy_permissions(file, mode) ((void)(file), (void)(mode))
#define reach_disk(file) (_commit(_fileno(file)) == 0)
#define replace_file(from, to) (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0)
#define CAN_RENAME_WHILE_OPEN false
#define access _access
#define W_OK 2
/* A file cannot be removed while its writer has it open. */
#define claim_file(file, name) true
#define remove_if_abandoned(name) (remove(name) == 0 || errno != ENOENT)
#elif defined(__wasi__)
#include <unistd.h>

/* WASI has no permissions and no locks, so no temporary file is ever taken for abandoned. */
static char *follow_links(const char *path) {
  (void)path;
  return NULL;
}
#define copy_permissions(file, mode) ((void)(file), (void)(mode))
#define reach_disk(file) (fsync(fileno(file)) == 0 || errno == EINVAL)
#define replace_file(from, to) (rename(from, to) == 0)
#define CAN_RENAME_WHILE_OPEN true
#define claim_file(file, name) true
#define remove_if_abandoned(name) false
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define follow_links(path) realpath(path, NULL)
#define copy_permissions(file, mode) ((void)fchmod(fileno(file), (mode)&0777))
#define reach_disk(file) (fsync(fileno(file)) == 0 || errno == EINVAL)
#define replace_file(from, to) (rename(from, to) == 0)
#define CAN_RENAME_WHILE_OPEN true

static bool has_name(int descriptor, const char *name) {
  struct stat opened, named;
  return fstat(descriptor, &opened) == 0 && lstat(name, &named) == 0 && S_ISREG(named.st_mode) &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* A writer holds a lock, which ends when it does. False if another took the file for abandoned
 * first. Where there are no locks, none is ever taken for that. */
static bool claim_file(FILE *file, const char *name) {
  return (flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
         has_name(fileno(file), name);
}

/* Returns whether there was such a file. */
static bool remove_if_abandoned(const char *name) {
  int descriptor = open(name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return errno != ENOENT;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && has_name(descriptor, name))
    remove(name);
  close(descriptor);
  return true;
}
#endif

myr_status myr_cannot_write(const char *path, myr_error *error) {
  return myr_fail(error, MYR_SYSTEM_ERROR, "%s: cannot write this file: %s", path,
                  myr_reason_for(errno).text);
}

enum { MOST_TEMPORARIES = 1000, WIDEST_GAP = 16 };

/* Those of writers that were killed. Each took the lowest number that was free. */
static void remove_abandoned(const char *target, char *name, size_t size) {
  for (unsigned number = 0, gap = 0; number < MOST_TEMPORARIES && gap < WIDEST_GAP; number++) {
    snprintf(name, size, "%s.%u.part", target, number);
    gap = remove_if_abandoned(name) ? 0 : gap + 1;
  }
}

/* Beside its target, so that renaming it stays on one disk. A link keeps pointing where it did. */
static void open_temporary(myr_output *out) {
  char *followed = follow_links(out->path);
  out->target = myr_arena_string(&out->arena, followed ? followed : out->path);
  free(followed);
  size_t size = out->target ? strlen(out->target) + 16 : 0;
  char *name = myr_arena_take(&out->arena, size, 1);
  errno = ENOMEM;
  if (!name || !out->target)
    return;
  remove_abandoned(out->target, name, size);
  errno = EEXIST;
  for (unsigned attempt = 0; !out->file && errno == EEXIST && attempt < MOST_TEMPORARIES;
       attempt++) {
    snprintf(name, size, "%s.%u.part", out->target, attempt);
    out->file = fopen(name, "wbx");
    if (out->file && !claim_file(out->file, name)) {
      fclose(out->file);
      out->file = NULL;
      errno = EEXIST;
    }
  }
  out->temporary = name;
}

myr_status myr_output_open(myr_output *out, const char *path, const myr_allocator *allocator,
                           myr_error *error) {
  struct stat status;
  *out = (myr_output){.arena = myr_arena_make(allocator)};
  if (!path || !*path)
    return myr_fail(error, MYR_INVALID, "a file to write needs a name");
  out->path = myr_arena_string(&out->arena, path);
  if (!out->path)
    return myr_fail_memory(error, "a file");
  bool exists = stat(path, &status) == 0;
  if (exists && (status.st_mode & S_IFMT) != S_IFREG)
    out->file = fopen(path, "wb");
  else if (!exists || access(path, W_OK) == 0) /* renaming would get round a read-only file */
    open_temporary(out);
  if (!out->file) {
    myr_cannot_write(path, error);
    myr_arena_free(&out->arena);
    *out = (myr_output){0};
    return MYR_SYSTEM_ERROR;
  }
  if (exists && out->temporary)
    copy_permissions(out->file, status.st_mode);
  return MYR_OK;
}

myr_status myr_output_publish(myr_output *out, myr_error *error) {
  if (fflush(out->file) != 0 || ferror(out->file) || (out->temporary && !reach_disk(out->file)))
    return myr_cannot_write(out->path, error);
  if (!out->temporary)
    return MYR_OK;
  if (!CAN_RENAME_WHILE_OPEN)
    fclose(out->file);
  bool is_renamed = replace_file(out->temporary, out->target);
  if (!CAN_RENAME_WHILE_OPEN)
    out->file = fopen(is_renamed ? out->target : out->temporary, "ab");
  out->temporary = is_renamed ? NULL : out->temporary;
  return is_renamed && out->file ? MYR_OK : myr_cannot_write(out->path, error);
}

myr_status myr_output_close(myr_output *out, bool keep, myr_error *error) {
  myr_status status =
      out->file && (keep || ferror(out->file)) ? myr_output_publish(out, error) : MYR_OK;
  if (out->temporary && CAN_RENAME_WHILE_OPEN) /* once it is closed, the name may be another's */
    remove(out->temporary);
  if (out->file && fclose(out->file) != 0 && keep && status == MYR_OK)
    status = myr_cannot_write(out->path, error);
  if (out->temporary && !CAN_RENAME_WHILE_OPEN)
    remove(out->temporary);
  myr_arena_free(&out->arena);
  *out = (myr_output){0};
  return status;
}

myr_status myr_write_file(const char *path, const void *bytes, size_t size,
                          const myr_allocator *allocator, myr_error *error) {
  myr_output out;
  MYR_TRY(myr_output_open(&out, path, allocator, error));
  fwrite(bytes, 1, size, out.file);
  return myr_output_close(&out, true, error);
}
