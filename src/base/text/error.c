#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

#define DOTTED(major, minor, patch) #major "." #minor "." #patch
#define VERSION_TEXT(major, minor, patch) DOTTED(major, minor, patch)

const char *myr_version(void) {
  return VERSION_TEXT(MYR_VERSION_MAJOR, MYR_VERSION_MINOR, MYR_VERSION_PATCH);
}

const char *myr_status_name(myr_status status) {
  switch (status) {
  case MYR_OK: return "done";
  case MYR_PENDING: return "pending";
  case MYR_PARTIAL: return "partial";
  case MYR_UNREACHABLE: return "unreachable";
  case MYR_FULL: return "full";
  case MYR_ENDED: return "ended";
  case MYR_DIVERGED: return "diverged";
  case MYR_GAME_FAILED: return "failed in the game's code";
  case MYR_SYSTEM_ERROR: return "refused by the system";
  case MYR_TOO_NEW: return "made by a later release";
  case MYR_INVALID: return "invalid input";
  case MYR_STALE: return "stale id";
  case MYR_OUT_OF_MEMORY: return "out of memory";
  case MYR_BUSY: return "not allowed at this point of a tick";
  }
  return "unknown status";
}

bool myr_subject_equal(myr_subject a, myr_subject b) {
  return a.world == b.world && a.population == b.population && a.slot == b.slot &&
         a.generation == b.generation;
}

void myr_error_set(myr_error *error, myr_status status, const char *format, ...) {
  if (!error)
    return;
  error->status = status;
  error->line = error->column = 0;
  va_list arguments;
  va_start(arguments, format);
  myr_text text = myr_text_make(error->message, sizeof error->message);
  myr_text_add_list(&text, format, arguments);
  va_end(arguments);
}

myr_reason myr_reason_for(int number) {
  static const struct {
    int number;
    myr_reason reason;
  } known[] = {
    {ENOENT, {"No such file or directory"}},
    {EACCES, {"Permission denied"}},
    {EPERM, {"Operation not permitted"}},
    {EISDIR, {"Is a directory"}},
    {ENOTDIR, {"Not a directory"}},
    {EEXIST, {"File exists"}},
    {ENOSPC, {"No space left on device"}},
    {EFBIG, {"File too large"}},
    {EROFS, {"Read-only file system"}},
    {ENAMETOOLONG, {"File name too long"}},
    {ELOOP, {"Too many levels of symbolic links"}},
    {EMFILE, {"Too many open files"}},
    {ENFILE, {"Too many open files in system"}},
    {EIO, {"Input/output error"}},
    {EPIPE, {"Broken pipe"}},
    {ESPIPE, {"Illegal seek"}},
    {EBUSY, {"Device or resource busy"}},
    {ENXIO, {"No such device or address"}},
    {EINVAL, {"Invalid argument"}},
    {ENOMEM, {"Cannot allocate memory"}},
#if defined(EDQUOT)
    {EDQUOT, {"Disk quota exceeded"}},
#endif
  };
  for (uint32_t i = 0; i < MYR_COUNT_OF(known); i++)
    if (known[i].number == number)
      return known[i].reason;
  myr_reason reason;
  myr_text text = myr_text_make(reason.text, sizeof reason.text);
  myr_text_add(&text, "System error %d", number);
  return reason;
}

void myr_sized_write(void *out, size_t size, const void *full, size_t full_size) {
  if (!out || size < sizeof(uint32_t))
    return;
  memset(out, 0, size);
  memcpy(out, full, size < full_size ? size : full_size);
  *(uint32_t *)out = (uint32_t)size;
}

myr_status myr_sized_read(void *full, size_t full_size, const void *given, const char *type,
                          myr_error *error) {
  if (!given)
    return myr_fail(error, MYR_INVALID, "the %s is NULL", type);
  uint32_t size = *(const uint32_t *)given;
  /* A struct grows by whole pointers' widths, so that no older size can cut a pointer in two. */
  if (size <= sizeof(void *) || size > full_size || (full_size - size) % sizeof(void *))
    return myr_fail(error, MYR_INVALID,
                    "the %s has size %u, and this library's has %u: fill it with %s_init first",
                    type, size, (unsigned)full_size, type);
  memcpy(full, given, size);
  *(uint32_t *)full = (uint32_t)full_size;
  return MYR_OK;
}

myr_status myr_check_range(double value, double low, double high, const char *what,
                           myr_error *error) {
  if (value >= low && value <= high)
    return MYR_OK;
  return myr_fail(error, MYR_INVALID, "%s must be from %.7g to %.10g, not %.10g", what, low, high,
                  value);
}
