/* There is no file system. These keep the C library's own out of the module, which then imports
 * nothing from WASI. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static int unsupported(void) {
  errno = ENOTSUP;
  return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
FILE *fopen(const char *path, const char *mode) {
  (void)path, (void)mode;
  unsupported();
  return NULL;
}

int fflush(FILE *file) {
  (void)file;
  return unsupported();
}

int stat(const char *path, struct stat *status) {
  (void)path, (void)status;
  return unsupported();
}

int access(const char *path, int mode) {
  (void)path, (void)mode;
  return unsupported();
}

int rename(const char *from, const char *to) {
  (void)from, (void)to;
  return unsupported();
}

int remove(const char *path) {
  (void)path;
  return unsupported();
}

int fsync(int descriptor) {
  (void)descriptor;
  return unsupported();
}

/* For stderr, to which snprintf would complain of a format that Myriad never uses. */
ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  (void)descriptor, (void)parts, (void)count;
  return unsupported();
}

off_t __lseek(int descriptor, off_t offset, int whence) { /* NOLINT(*reserved*,cert-dcl*) */
  (void)descriptor, (void)offset, (void)whence;
  return unsupported();
}

int close(int descriptor) {
  (void)descriptor;
  return unsupported();
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
