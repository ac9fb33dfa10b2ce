#include "base/json.h"
#include "base/text.h"

#include <string.h>

typedef struct parser {
  myr_arena *arena;
  const myr_source *source;
  myr_error *error;
  const char *at;
  uint32_t values;
  const char *packed_key;
} parser;

#define REJECT(p, where, ...)                                                                      \
  myr_fail_at((p)->source, (size_t)((where) - (p)->source->text), (p)->error, __VA_ARGS__)

static uint32_t offset_of(const parser *p) {
  return (uint32_t)(p->at - p->source->text);
}

static myr_status skip_space(parser *p) {
  for (;;) {
    if (*p->at == ' ' || *p->at == '\n' || *p->at == '\t') {
      p->at++;
    } else if (myr_starts_with(p->at, "\xc2\xa0")) { /* no-break space, as pasted from web pages */
      p->at += 2;
    } else if (myr_starts_with(p->at, "//")) {
      p->at += strcspn(p->at, "\n");
    } else if (myr_starts_with(p->at, "/*")) {
      const char *end = p->at + 2;
      while (*end && !myr_starts_with(end, "*/"))
        end++;
      if (!*end)
        return REJECT(p, p->at, "this comment is never closed with */");
      p->at = end + 2;
    } else {
      return MYR_OK;
    }
  }
}

static myr_status reject_unexpected(const parser *p, const char *expected) {
  if (!*p->at)
    return REJECT(p, p->at, "the file ends where %s should be", expected);
  if (*p->at == '\'' || myr_starts_with(p->at, "\xe2\x80\x9c") ||
      myr_starts_with(p->at, "\xe2\x80\x9d") || myr_starts_with(p->at, "\xe2\x80\x98"))
    return REJECT(p, p->at, "text needs straight double quotes (\")");
  return REJECT(p, p->at, "expected %s", expected);
}

static bool read_hex4(const char *text, uint32_t *code) {
  *code = 0;
  for (int i = 0; i < 4; i++) {
    char letter = myr_fold_case(text[i]);
    if (!myr_is_digit(text[i]) && (letter < 'a' || letter > 'f'))
      return false;
    *code = *code * 16 + (uint32_t)(myr_is_digit(text[i]) ? text[i] - '0' : letter - 'a' + 10);
  }
  return true;
}

static myr_status parse_escape(parser *p, char **out) {
  static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
  const char *start = p->at, *simple = strchr(written, start[1]);
  if (simple) {
    *(*out)++ = meant[simple - written];
    p->at += 2;
    return MYR_OK;
  }
  uint32_t code, low;
  if (start[1] != 'u' || !read_hex4(start + 2, &code))
    return REJECT(p, start, "unknown escape; write a backslash as \\\\, or use / in a path");
  p->at += 6;
  if (code >> 10 == 0x36 && myr_starts_with(p->at, "\\u") && read_hex4(p->at + 2, &low) &&
      low >> 10 == 0x37) {
    code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    p->at += 6;
  }
  if (code == 0 || code >> 11 == 0x1b)
    return REJECT(p, start, "this escape is not a character that text may hold");
  *out += myr_utf8_write(*out, code);
  return MYR_OK;
}

static myr_status parse_string(parser *p, const char **text) {
  const char *open = p->at++, *close = p->at;
  while (*close && *close != '"' && *close != '\n')
    close += close[0] == '\\' && close[1] && close[1] != '\n' ? 2 : 1;
  if (*close != '"')
    return REJECT(p, open, "this text has no closing quote on its line");
  char *out = myr_arena_take(p->arena, (size_t)(close - open), 1);
  if (!out)
    return myr_fail_memory(p->error, "a JSON value");
  *text = out;
  while (p->at < close) {
    if (*p->at == '\\')
      MYR_TRY(parse_escape(p, &out));
    else
      *out++ = *p->at++;
  }
  p->at = close + 1;
  return MYR_OK;
}

static myr_status parse_number(parser *p, myr_json *value) {
  const char *start = p->at, *digits = start + (*start == '-' || *start == '+');
  size_t length = myr_parse_number(digits, &value->number);
  p->at = digits + length;
  if (!length || myr_is_name_part(*p->at) || *p->at == '.') {
    if (!length || !myr_starts_with(p->at, "\xc2\xa0"))
      return REJECT(p, start, "this is not a number");
  }
  if (value->number > FLT_MAX)
    return REJECT(p, start, "this number is too large");
  if (*start == '-')
    value->number = -value->number;
  value->type = MYR_JSON_NUMBER;
  return MYR_OK;
}

static bool take_word(parser *p, const char *word) {
  size_t length = strlen(word);
  if (!myr_starts_with(p->at, word) ||
      ((p->at[length] & 0x80) == 0 && myr_is_name_part(p->at[length])))
    return false;
  p->at += length;
  return true;
}

static myr_status parse_value(parser *p, uint32_t depth, myr_json *value);

static myr_status parse_key(parser *p, const myr_json *object, myr_json *child) {
  const char *start = p->at;
  child->key_offset = offset_of(p);
  if (*p->at != '"')
    return reject_unexpected(p, "a key in double quotes, or '}'");
  MYR_TRY(parse_string(p, &child->key));
  if (myr_json_get(object, child->key))
    return REJECT(p, start, "the key '%.200s' is repeated", child->key);
  MYR_TRY(skip_space(p));
  if (*p->at != ':')
    return reject_unexpected(p, "':'");
  p->at++;
  return MYR_OK;
}

static myr_status parse_children(parser *p, uint32_t depth, myr_json *container) {
  bool is_object = container->type == MYR_JSON_OBJECT;
  char close = is_object ? '}' : ']';
  if (depth >= MYR_JSON_MAX_DEPTH)
    return REJECT(p, p->at, "nested deeper than the limit of %d levels", MYR_JSON_MAX_DEPTH);
  p->at++;
  MYR_TRY(skip_space(p));
  while (*p->at != close) {
    if (++p->values > MYR_JSON_MAX_VALUES)
      return REJECT(p, p->at, "more values than the limit of %d", MYR_JSON_MAX_VALUES);
    myr_json *child = myr_json_new(p->arena, MYR_JSON_NULL);
    if (child && is_object)
      MYR_TRY(parse_key(p, container, child));
    if (!child || !myr_json_append(p->arena, container, child))
      return myr_fail_memory(p->error, "a JSON value");
    MYR_TRY(parse_value(p, depth + 1, child));
    MYR_TRY(skip_space(p));
    if (*p->at == ',')
      p->at++;
    else if (*p->at != close)
      return reject_unexpected(p, is_object ? "',' or '}'" : "',' or ']'");
    MYR_TRY(skip_space(p));
  }
  p->at++;
  return MYR_OK;
}

static bool take_packed_list(parser *p, myr_json *value) {
  if (!p->packed_key || !value->key || strcmp(value->key, p->packed_key) != 0)
    return false;
  size_t length = strspn(p->at + 1, "0123456789, \n\t");
  if (p->at[1 + length] != ']')
    return false;
  value->type = MYR_JSON_ARRAY;
  value->text = myr_arena_text(p->arena, p->at + 1, length);
  p->at += length + 2;
  return true;
}

static myr_status parse_value(parser *p, uint32_t depth, myr_json *value) {
  MYR_TRY(skip_space(p));
  value->offset = offset_of(p);
  char first = *p->at;
  if (first == '[' && take_packed_list(p, value))
    return value->text ? MYR_OK : myr_fail_memory(p->error, "a JSON value");
  if (first == '{' || first == '[') {
    value->type = first == '{' ? MYR_JSON_OBJECT : MYR_JSON_ARRAY;
    return parse_children(p, depth, value);
  }
  if (first == '"') {
    value->type = MYR_JSON_STRING;
    return parse_string(p, &value->text);
  }
  if (first == '-' || first == '+' || first == '.' || myr_is_digit(first))
    return parse_number(p, value);
  if (take_word(p, "true") || take_word(p, "false")) {
    value->type = MYR_JSON_BOOLEAN;
    value->number = first == 't';
    return MYR_OK;
  }
  if (take_word(p, "null"))
    return MYR_OK;
  return reject_unexpected(p, "a value (a number, \"text\", true, false, null, [...] or {...})");
}

myr_status myr_json_parse(myr_arena *arena, const myr_source *source, myr_json **root,
                          myr_error *error) {
  return myr_json_parse_packed(arena, source, NULL, root, error);
}

myr_status myr_json_parse_packed(myr_arena *arena, const myr_source *source, const char *packed_key,
                                 myr_json **root, myr_error *error) {
  parser p = {arena, source, error, source->text, 0, packed_key};
  *root = myr_json_new(arena, MYR_JSON_NULL);
  if (!*root)
    return myr_fail_memory(error, "a JSON value");
  MYR_TRY(skip_space(&p));
  if (!*p.at)
    return REJECT(&p, source->text, "the file is empty");
  MYR_TRY(parse_value(&p, 0, *root));
  MYR_TRY(skip_space(&p));
  return *p.at ? REJECT(&p, p.at, "unexpected text after the end of the document") : MYR_OK;
}
