#include "base/source.h"

#include "base/text.h"

#include <string.h>

enum { REPLACEMENT = 0xfffd, SHOWN_BEFORE = 80, SHOWN_AFTER = 60, SHOWN_NAME = 600 };

size_t myr_utf8_write(char *out, uint32_t code) {
  static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
  size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code >>= 6)
    out[i] = (char)(0x80 | (code & 0x3f));
  out[0] = (char)(leads[length] | code);
  return length;
}

bool myr_utf8_is_valid(const unsigned char *bytes, size_t size) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < size;) {
    uint32_t code = bytes[at++];
    if (code < 0x80)
      continue;
    size_t tail = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc0 || code > 0xf4 || tail > size - at)
      return false;
    code &= 0x3fU >> tail;
    for (size_t i = 0; i < tail; i++) {
      if (!myr_is_utf8_tail((char)bytes[at]))
        return false;
      code = code << 6 | (bytes[at++] & 0x3fU);
    }
    if (code < smallest[tail] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
      return false;
  }
  return true;
}

static size_t from_utf16(const unsigned char *bytes, size_t size, bool big_endian, char *out) {
  size_t length = 0, high = big_endian ? 0 : 1;
  for (size_t at = 0; at + 1 < size; at += 2) {
    uint32_t code = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
    uint32_t next = at + 3 < size ? (uint32_t)bytes[at + 2 + high] << 8 | bytes[at + 3 - high] : 0;
    if (code >> 10 == 0x36 && next >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
      at += 2;
    } else if (code >> 11 == 0x1b) {
      code = REPLACEMENT;
    }
    length += myr_utf8_write(out + length, code);
  }
  return length;
}

static size_t from_windows_1252(const unsigned char *bytes, size_t size, char *out) {
  static const uint16_t from_0x80[32] = {
      0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
      0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
      0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
  size_t length = 0;
  for (size_t at = 0; at < size; at++)
    length +=
        myr_utf8_write(out + length, bytes[at] >> 5 == 4 ? from_0x80[bytes[at] - 0x80] : bytes[at]);
  return length;
}

/* Drops a leading BOM and the end-of-file mark that DOS tools append. */
static size_t normalise(char *text, size_t length) {
  size_t kept = 0, at = 0;
  while (length - at >= 3 && memcmp(text + at, "\xef\xbb\xbf", 3) == 0)
    at += 3;
  if (length > at && text[length - 1] == 0x1a)
    length--;
  for (; at < length; at++) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
      continue;
    }
    /* A file converted twice has CR CR LF, which is still one line end. */
    if (at + 2 < length && text[at + 1] == '\r' && text[at + 2] == '\n')
      at++;
    if (at + 1 == length || text[at + 1] != '\n')
      text[kept++] = '\n';
  }
  text[kept] = 0;
  return kept;
}

const char *myr_binary_kind(const void *bytes, size_t size) {
  int letter = size > 4 && memcmp(bytes, "\x89MYR", 4) == 0 ? ((const char *)bytes)[4] : 0;
  return letter == 'B'   ? "a cooked brain"
         : letter == 'S' ? "a saved game"
         : letter == 'R' ? "a recording"
         : letter == 'L' ? "a baked level"
                         : NULL;
}

myr_status myr_source_decode(myr_arena *arena, const char *name, const void *bytes, size_t size,
                             size_t max_size, myr_source *source, myr_error *error) {
  const unsigned char *raw = bytes;
  *source = (myr_source){name, "", 0, NULL};
  if (size > max_size)
    return myr_fail_at(source, 0, error, "the file is larger than the limit of %u MiB",
                       (unsigned)(max_size >> 20));
  if (myr_binary_kind(bytes, size))
    return myr_fail_at(source, 0, error, "this is %s, which is not what is needed here",
                       myr_binary_kind(bytes, size));
  bool little = size >= 2 && ((raw[0] == 0xff && raw[1] == 0xfe) || (raw[0] && !raw[1]));
  bool big = size >= 2 && ((raw[0] == 0xfe && raw[1] == 0xff) || (!raw[0] && raw[1]));
  bool utf8 = !little && !big && myr_utf8_is_valid(raw, size);
  char *text = myr_arena_take(arena, utf8 ? size + 1 : size * 3 + 1, 1);
  source->name = myr_arena_string(arena, name);
  if (arena->failed)
    return myr_fail_memory(error, "a copy of the text");
  if (!utf8)
    size = little || big ? from_utf16(raw, size, big, text) : from_windows_1252(raw, size, text);
  else if (size)
    memcpy(text, raw, size);
  source->text = text;
  source->length = normalise(text, size);
  if (strlen(text) < source->length)
    return myr_fail_at(source, strlen(text), error, "this is not a text file: it has a NUL byte");
  return MYR_OK;
}

/* Control characters from a file must not reach a terminal. */
static void add_printable(myr_text *out, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    size_t control = myr_control_size(text + i);
    myr_text_add(out, "%c", text[i] == '\t' ? ' ' : control ? '?' : text[i]);
    i += control == 2;
  }
}

static uint32_t count_characters(const char *text, size_t length) {
  uint32_t count = 0;
  for (size_t i = 0; i < length; i++)
    count += !myr_is_utf8_tail(text[i]);
  return count;
}

static void add_excerpt(myr_text *out, const char *text, size_t line_start, size_t offset) {
  size_t from = offset - line_start > SHOWN_BEFORE ? offset - SHOWN_BEFORE : line_start,
         to = offset;
  while (from < offset && myr_is_utf8_tail(text[from]))
    from++;
  while (text[to] && text[to] != '\n' && (to - offset < SHOWN_AFTER || myr_is_utf8_tail(text[to])))
    to++;
  if (to == from)
    return;
  const char *cut = from > line_start ? "..." : "";
  myr_text_add(out, "\n  %s", cut);
  add_printable(out, text + from, to - from);
  myr_text_add(out, "%s\n  %*s^", text[to] && text[to] != '\n' ? "..." : "",
               (int)(strlen(cut) + count_characters(text + from, offset - from)), "");
}

static bool is_slash(char c) {
  return c == '/' || c == '\\';
}

char *myr_path_beside(myr_arena *arena, const char *from, const char *path) {
  size_t folder = is_slash(path[0]) || (path[0] && path[1] == ':') ? 0 : strlen(from);
  while (folder && !is_slash(from[folder - 1]))
    folder--;
  char *joined = myr_arena_take(arena, folder + strlen(path) + 1, 1);
  if (!joined)
    return NULL;
  for (size_t i = 0; i < folder; i++)
    joined[i] = from[i];
  for (size_t i = 0; path[i]; i++)
    joined[folder + i] = (char)(is_slash(path[i]) ? '/' : path[i]);
  return joined;
}

const myr_source *myr_source_holding(const myr_source *source, size_t *offset) {
  for (; source->next && *offset > source->length; source = source->next)
    *offset -= source->length + 1;
  return source;
}

void myr_source_error(const myr_source *source, size_t offset, myr_error *error, const char *format,
                      ...) {
  if (!error)
    return;
  char cause[1024];
  myr_text cause_text = myr_text_make(cause, sizeof cause);
  va_list arguments;
  va_start(arguments, format);
  myr_text_add_list(&cause_text, format, arguments);
  va_end(arguments);

  source = myr_source_holding(source, &offset);
  *error = (myr_error){.status = MYR_INVALID};
  myr_text out = myr_text_make(error->message, sizeof error->message);
  size_t name_length = strlen(source->name), line_start = 0;
  size_t skipped = name_length > SHOWN_NAME ? name_length - SHOWN_NAME : 0;
  myr_text_add(&out, "%s", skipped ? "..." : "");
  add_printable(&out, source->name + skipped, name_length - skipped);
  if (source->text) {
    error->line = 1;
    for (size_t i = 0; i < offset; i++)
      if (source->text[i] == '\n') {
        error->line++;
        line_start = i + 1;
      }
    error->column = 1 + count_characters(source->text + line_start, offset - line_start);
    myr_text_add(&out, ":%u:%u", error->line, error->column);
  }
  myr_text_add(&out, ": ");
  add_printable(&out, cause, strlen(cause));
  if (source->text)
    add_excerpt(&out, source->text, line_start, offset);
}
