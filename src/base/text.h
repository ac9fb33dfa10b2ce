/* Building messages in a fixed buffer, reading numbers, and suggesting names. */
#ifndef MYR_BASE_TEXT_H
#define MYR_BASE_TEXT_H

#include "base/compiler.h"
#include "myriad/base.h"

#include <stdarg.h>
#include <string.h>

/* Like snprintf, `length` counts what was asked for, and may pass `capacity`. */
typedef struct myr_text {
  char *buffer;
  size_t capacity, length;
} myr_text;

myr_text myr_text_make(char *buffer, size_t capacity);
/* format.c. Any text that has a real number in it goes through these, which ignore the locale. */
void myr_text_add(myr_text *text, const char *format, ...) MYR_PRINTF(2, 3);
void myr_text_add_list(myr_text *text, const char *format, va_list arguments) MYR_PRINTF(2, 0);

static inline bool myr_is_digit(char c) {
  return c >= '0' && c <= '9';
}
static inline bool myr_is_name_start(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}
static inline bool myr_is_name_part(char c) {
  return myr_is_name_start(c) || myr_is_digit(c);
}
static inline bool myr_is_utf8_tail(char c) {
  return ((unsigned char)c & 0xc0) == 0x80;
}

/* Folds ASCII letters alone, so it is the same in every locale. */
static inline char myr_fold_case(char c) {
  if (c >= 'A' && c <= 'Z')
    return (char)(c - 'A' + 'a');
  return c;
}
static inline bool myr_starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}
/* These two compare by myr_fold_case. */
bool myr_starts_in_any_case(const char *text, const char *start);
bool myr_equal_in_any_case(const char *a, const char *b);

/* The bytes of the control character that UTF-8 `text` starts with, or 0. Terminals act on those
 * from U+0080 to U+009F too. Either way, the last byte is its code. */
static inline size_t myr_control_size(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  return bytes[0] < 0x20 || bytes[0] == 0x7f ? 1 : bytes[0] == 0xc2 && bytes[1] >> 5 == 4 ? 2 : 0;
}

/* Reads an unsigned decimal number, the same in every locale and C library. Returns the bytes
 * read, or 0 if there is no number. One that is too large comes back as infinity. */
size_t myr_parse_number(const char *text, double *number);

/* A file's own name. Saves and recordings keep no more, so they tell nobody where it was kept. */
const char *myr_without_folders(const char *path);

/* Finds the valid name nearest to a wrong one. Offer each valid name, then take the hint. */
typedef struct myr_suggestion {
  const char *wrong, *best;
  uint32_t distance, offered;
  char names[240], hint[320];
} myr_suggestion;

myr_suggestion myr_suggestion_make(const char *wrong);
void myr_suggestion_offer(myr_suggestion *suggestion, const char *name);
bool myr_suggestion_is_close(const myr_suggestion *suggestion);
/* "; did you mean 'x'?", or else the valid names, or "" if none was offered. */
const char *myr_suggestion_hint(myr_suggestion *suggestion);

#endif
