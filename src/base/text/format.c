/* printf, with a full stop for the decimal point whatever locale the host has set. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#if defined(MYR_GNU_C) /* each conversion is cut out of a format that the compiler has checked */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#endif

/* One conversion of a format. */
typedef struct conversion {
  char flags[8], size[3], type;
  int width, precision; /* 0 and -1 where there is none */
} conversion;

static void add_as_libc_does(myr_text *text, const char *format, ...) {
  bool has_room = text->length < text->capacity;
  va_list arguments;
  va_start(arguments, format);
  int added = vsnprintf(has_room ? text->buffer + text->length : NULL,
                        has_room ? text->capacity - text->length : 0, format, arguments);
  va_end(arguments);
  if (added > 0)
    text->length += (size_t)added;
}

static void add_verbatim(myr_text *text, const char *bytes, size_t count) {
  if (text->length < text->capacity) {
    size_t room = text->capacity - text->length - 1, kept = count < room ? count : room;
    memcpy(text->buffer + text->length, bytes, kept);
    text->buffer[text->length + kept] = 0;
  }
  text->length += count;
}

static const char *read_letters(const char *at, const char *allowed, char *out, size_t capacity) {
  size_t count = strspn(at, allowed);
  memcpy(out, at, count < capacity ? count : capacity - 1);
  return at + count;
}

static const char *read_amount(const char *at, va_list *arguments, int *amount) {
  *amount = *at == '*' ? va_arg(*arguments, int) : 0;
  for (at += *at == '*'; myr_is_digit(*at); at++)
    *amount = *amount * 10 + (*at - '0');
  return at;
}

static const char *read_conversion(const char *at, va_list *arguments, conversion *c) {
  *c = (conversion){.precision = -1};
  at = read_amount(read_letters(at, "-+ #0", c->flags, sizeof c->flags), arguments, &c->width);
  if (*at == '.')
    at = read_amount(at + 1, arguments, &c->precision);
  at = read_letters(at, "hlzjt", c->size, sizeof c->size);
  c->type = *at;
  return at + (*at != 0);
}

/* A locale's point may take several bytes, so the number is padded only once that is replaced. */
static void add_real(myr_text *text, const conversion *c, double value) {
  char format[16], number[400]; /* a double has up to 309 digits before its point */
  snprintf(format, sizeof format, "%%%s.*%c", c->flags, c->type);
  snprintf(number, sizeof number, format, c->precision, value);
  size_t sign = strspn(number, "+- "), digits = strspn(number + sign, "0123456789");
  char *point = number + sign + digits;
  size_t point_size = digits ? strcspn(point, "0123456789eE") : 0;
  if (point_size) {
    *point = '.';
    memmove(point + 1, point + point_size, strlen(point + point_size) + 1);
  }
  bool is_left = strchr(c->flags, '-') || c->width < 0;
  int width = c->width < 0 ? -c->width : c->width;
  if (is_left || !digits || !strchr(c->flags, '0')) {
    add_as_libc_does(text, "%*s", is_left ? -width : width, number);
    return;
  }
  add_verbatim(text, number, sign);
  for (int length = (int)strlen(number); length < width; length++)
    add_verbatim(text, "0", 1);
  add_verbatim(text, number + sign, strlen(number + sign));
}

static void add_whole(myr_text *text, const conversion *c, va_list *arguments) {
  char format[20], size = c->size[0];
  bool is_signed = c->type == 'd' || c->type == 'i';
  unsigned long long value;
  if (size == 'j' || (size == 'l' && c->size[1]))
    value = va_arg(*arguments, unsigned long long);
  else if (size == 'l') /* NOLINTNEXTLINE(bugprone-branch-clone): long is not size_t everywhere */
    value = is_signed ? (unsigned long long)va_arg(*arguments, long)
                      : va_arg(*arguments, unsigned long);
  else if (size == 'z' || size == 't')
    value =
        is_signed ? (unsigned long long)va_arg(*arguments, ptrdiff_t) : va_arg(*arguments, size_t);
  else
    value = is_signed ? (unsigned long long)va_arg(*arguments, int) : va_arg(*arguments, unsigned);
  snprintf(format, sizeof format, "%%%s*.*ll%c", c->flags, c->type);
  add_as_libc_does(text, format, c->width, c->precision, value);
}

static void add_conversion(myr_text *text, const conversion *c, va_list *arguments) {
  int width = strchr(c->flags, '-') && c->width > 0 ? -c->width : c->width;
  if (c->type == '%' || !c->type)
    add_verbatim(text, "%", 1);
  else if (c->type == 's')
    add_as_libc_does(text, "%*.*s", width, c->precision, va_arg(*arguments, const char *));
  else if (c->type == 'c')
    add_as_libc_does(text, "%*c", width, va_arg(*arguments, int));
  else if (c->type == 'p')
    add_as_libc_does(text, "%*p", width, va_arg(*arguments, void *));
  else if (strchr("diouxX", c->type))
    add_whole(text, c, arguments);
  else
    add_real(text, c, va_arg(*arguments, double));
}

void myr_text_add_list(myr_text *text, const char *format, va_list arguments) {
  va_list rest;
  va_copy(rest, arguments);
  while (*format) {
    size_t plain = strcspn(format, "%");
    add_verbatim(text, format, plain);
    format += plain;
    if (!*format)
      break;
    conversion c;
    format = read_conversion(format + 1, &rest, &c);
    add_conversion(text, &c, &rest);
  }
  va_end(rest);
}

void myr_text_add(myr_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  myr_text_add_list(text, format, arguments);
  va_end(arguments);
}

#if defined(MYR_GNU_C)
#pragma GCC diagnostic pop
#endif
