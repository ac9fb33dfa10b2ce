/* Filling in errors, and reading the structs that start with their own size. */
#ifndef MYR_BASE_ERROR_H
#define MYR_BASE_ERROR_H

#include "base/compiler.h"
#include "myriad/base.h"

void myr_error_set(myr_error *error, myr_status status, const char *format, ...) MYR_PRINTF(3, 4);

/* Evaluates to `status`. A macro, so that static analysis sees which status comes back. */
#define myr_fail(error, status, ...) (myr_error_set(error, status, __VA_ARGS__), (status))
#define myr_fail_memory(error, what)                                                               \
  myr_fail(error, MYR_OUT_OF_MEMORY, "out of memory while making %s", what)

/* Copies the start of `full` into the caller's struct of `size` bytes, and records that size. */
void myr_sized_write(void *out, size_t size, const void *full, size_t full_size);

/* Lays the caller's struct over `full`, which holds the defaults for what an older caller lacks. */
myr_status myr_sized_read(void *full, size_t full_size, const void *given, const char *type,
                          myr_error *error);

/* Fails unless low <= value <= high, which NaN never is. */
myr_status myr_check_range(double value, double low, double high, const char *what,
                           myr_error *error);

/* Returns from the calling function unless `call` gives MYR_OK. */
#define MYR_TRY(call)                                                                              \
  do {                                                                                             \
    myr_status tried = (call);                                                                     \
    if (tried != MYR_OK)                                                                           \
      return tried;                                                                                \
  } while (0)

/* Gives a failure that is already in `error` a more exact status. */
static inline myr_status myr_restate(myr_status failure, myr_status status, myr_error *error) {
  (void)failure;
  if (error)
    error->status = status;
  return status;
}

typedef struct myr_reason {
  char text[40];
} myr_reason;

/* What an `errno` means. Unlike strerror, it is the same in every locale. */
myr_reason myr_reason_for(int number);

#endif
