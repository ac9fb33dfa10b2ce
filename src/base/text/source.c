#include "base/source.h"

#include "base/text.h"

#include <string.h>

enum { SHOWN_BEFORE = 80, SHOWN_AFTER = 60, SHOWN_NAME = 600 };

size_t myr_utf8_write(char *out, uint32_t code) {
  static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
  size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code >>= 6)
    out[i] = (char)(0x80 | (code & 0x3f));
  out[0] = (char)(leads[length] | code);
  return length;
}

/* The bytes of the character that `bytes` start with, or 0 if they start with none. */
static size_t character_size(const unsigned char *bytes, size_t size) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  uint32_t code = bytes[0];
  if (code < 0x80)
    return 1;
  size_t tail = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
  if (code < 0xc0 || code > 0xf4 || tail >= size)
    return 0;
  code &= 0x3fU >> tail;
  for (size_t i = 1; i <= tail; i++) {
    if (!myr_is_utf8_tail((char)bytes[i]))
      return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  return code < smallest[tail] || code > 0x10ffff || code >> 11 == 0x1b ? 0 : tail + 1;
}

/* The offset of the first byte from `at` on that is part of no character, or `size`. */
static size_t next_bad_byte(const void *bytes, size_t at, size_t size) {
  for (size_t step; at < size; at += step)
    if (!(step = character_size((const unsigned char *)bytes + at, size - at)))
      break;
  return at;
}

bool myr_utf8_is_valid(const unsigned char *bytes, size_t size) {
  return next_bad_byte(bytes, 0, size) == size;
}

/* Half of a surrogate pair, or of a code unit, comes out as bytes that are not UTF-8. */
static size_t from_utf16(const unsigned char *bytes, size_t size, bool big_endian, char *out) {
  size_t length = 0, high = big_endian ? 0 : 1;
  for (size_t at = 0; at + 1 < size; at += 2) {
    uint32_t code = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
    uint32_t next = at + 3 < size ? (uint32_t)bytes[at + 2 + high] << 8 | bytes[at + 3 - high] : 0;
    if (code >> 10 == 0x36 && next >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
      at += 2;
    }
    length += myr_utf8_write(out + length, code);
  }
  if (size % 2)
    out[length++] = '\xff';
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

static const char *past_mark(const char *text, const char *mark) {
  size_t length = strlen(mark);
  while (*text && strncmp(text, mark, length) != 0)
    text++;
  return *text ? text + length : text;
}

/* Each passes a comment, a stretch in which none can start, or else one byte. */
static const char *pass_json(const char *at, bool *is_comment) {
  *is_comment = at[0] == '/' && (at[1] == '/' || at[1] == '*');
  if (*is_comment)
    return past_mark(at + 2, at[1] == '/' ? "\n" : "*/");
  if (*at++ != '"')
    return at;
  while (*at && *at != '"' && *at != '\n')
    at += at[0] == '\\' && at[1] ? 2 : 1;
  return at + (*at != 0);
}

static const char *pass_xml(const char *at, bool *is_comment) {
  *is_comment = strncmp(at, "<!--", 4) == 0;
  if (*is_comment)
    return past_mark(at + 4, "-->");
  return strncmp(at, "<![CDATA[", 9) == 0 ? past_mark(at, "]]>") : at + 1;
}

/* Puts '?' for each bad byte, and gives the offset of the first that is in no comment, or `length`.
 * Only JSON and XML have comments, and no other text starts as they do. */
static size_t mask_bad_bytes(char *text, size_t length) {
  char first = text[strspn(text, " \t\n")];
  bool has_comments = first && strchr("{[/<", first), is_comment = false;
  const char *passed = text;
  size_t fault = length;
  for (size_t bad = 0; (bad = next_bad_byte(text, bad, length)) < length; text[bad] = '?') {
    while (has_comments && passed <= text + bad)
      passed = (first == '<' ? pass_xml : pass_json)(passed, &is_comment);
    if (!is_comment && fault == length)
      fault = bad;
  }
  return fault;
}

static myr_status check_characters(myr_source *source, char *text, myr_error *error) {
  size_t length = strlen(text);
  source->has_masked_bytes = !myr_utf8_is_valid((const unsigned char *)text, length);
  size_t fault = source->has_masked_bytes ? mask_bad_bytes(text, length) : length;
  if (length < source->length)
    return myr_fail_at(source, length, error,
                       "this is not a text file: it has a NUL byte; if it is UTF-16 with no BOM, "
                       "save it as UTF-8");
  if (fault < length)
    return myr_fail_at(source, fault, error, "this byte is not UTF-8; save the file as UTF-8");
  return MYR_OK;
}

myr_status myr_source_decode(myr_arena *arena, const char *name, const void *bytes, size_t size,
                             size_t max_size, myr_source *source, myr_error *error) {
  const unsigned char *raw = bytes;
  *source = (myr_source){.name = name, .text = ""};
  if (size > max_size)
    return myr_fail_at(source, 0, error, "the file is larger than the limit of %u MiB",
                       (unsigned)(max_size >> 20));
  if (myr_binary_kind(bytes, size))
    return myr_fail_at(source, 0, error, "this is %s, which is not what is needed here",
                       myr_binary_kind(bytes, size));
  bool is_big_endian = size >= 2 && memcmp(raw, "\xfe\xff", 2) == 0;
  bool is_utf16 = is_big_endian || (size >= 2 && memcmp(raw, "\xff\xfe", 2) == 0);
  char *text = myr_arena_take(arena, is_utf16 ? size / 2 * 3 + 2 : size + 1, 1);
  source->name = myr_arena_string(arena, name);
  if (arena->failed)
    return myr_fail_memory(error, "a copy of the text");
  if (is_utf16)
    size = from_utf16(raw, size, is_big_endian, text);
  else if (size)
    memcpy(text, raw, size);
  source->text = text;
  source->length = normalise(text, size);
  return check_characters(source, text, error);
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
