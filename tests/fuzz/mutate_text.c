#include "mutate.h"

#include "base/text.h"

enum { KEPT = 1024, LONGEST_KEPT = 600 };

/* Members and elements met in earlier inputs, to put into later ones. */
static struct {
  char text[LONGEST_KEPT];
  size_t size;
} kept[KEPT];
static size_t kept_count;

static bool is_one_of(uint8_t c, const char *set) {
  return c && strchr(set, c);
}

/* A byte of `set`, each as likely as the others; or the size if there is none. */
static size_t choose_byte(const draft *input, const char *set) {
  size_t found = input->size;
  for (size_t at = 0, count = 0; at < input->size; at++)
    if (is_one_of(input->bytes[at], set) && one_in(++count))
      found = at;
  return found;
}

void mutate_number(draft *input) {
  static const char *const edges[] = {
      "0",     "1",     "2",       "3",       "7",      "31",         "32",         "33",
      "64",    "255",   "256",     "1000",    "4096",   "16384",      "30000",      "65535",
      "65536", "1e6",   "4194304", "1e9",     "1e15",   "2147483647", "2147483648", "4294967295",
      "3e38",  "1e-45", "1e-20",   "0.00001", "0.001",  "0.01",       "0.1",        "0.5",
      "-1",    "-0",    "-1e6",    "-3e38",   "262143", "-262143",    "999999",     "1e300"};
  byte_span number = {choose_byte(input, "0123456789"), 0};
  while (number.start && is_one_of(input->bytes[number.start - 1], "0123456789.-"))
    number.start--;
  while (number.start + number.size < input->size &&
         is_one_of(input->bytes[number.start + number.size], "0123456789.-e"))
    number.size++;
  const char *edge = ONE_OF(edges);
  replace(input, number, edge, strlen(edge));
}

/* From `start` up to the comma or bracket that ends a JSON value. */
static byte_span value_at(const draft *input, size_t start) {
  size_t at = start, depth = 0;
  for (bool is_quoted = false; at < input->size; at++) {
    uint8_t c = input->bytes[at];
    is_quoted ^= c == '"';
    if (is_quoted)
      continue;
    if (!depth && is_one_of(c, ",]}"))
      break;
    depth += is_one_of(c, "[{");
    depth -= is_one_of(c, "]}");
  }
  return (byte_span){start, at - start};
}

static byte_span value_after(const draft *input, const char *marks) {
  size_t mark = choose_byte(input, marks);
  return value_at(input, mark + (mark < input->size));
}

/* With its line feed. */
static byte_span choose_line(const draft *input) {
  byte_span line = {choose(input->size), 0};
  while (line.start && input->bytes[line.start - 1] != '\n')
    line.start--;
  while (line.start + line.size < input->size && input->bytes[line.start + line.size++] != '\n')
    ;
  return line;
}

static byte_span choose_quoted(const draft *input) {
  byte_span found = {0, 0};
  bool is_open = false;
  for (size_t at = 0, start = 0, count = 0; at < input->size; at++) {
    if (input->bytes[at] != '"')
      continue;
    is_open = !is_open;
    if (is_open)
      start = at + 1;
    else if (one_in(++count))
      found = (byte_span){start, at - start};
  }
  return found;
}

static void keep(const draft *input, byte_span member) {
  if (member.size > LONGEST_KEPT)
    return;
  size_t slot = kept_count < KEPT ? kept_count++ : choose(KEPT);
  memcpy(kept[slot].text, input->bytes + member.start, member.size);
  kept[slot].size = member.size;
}

static size_t key_size(const void *member, size_t size) {
  const char *colon = memchr(member, ':', size);
  return colon ? (size_t)(colon - (const char *)member) : 0;
}

/* Puts in a member that has the same key if it finds one, and otherwise adds any. */
static void graft(draft *input, byte_span member) {
  const uint8_t *own = input->bytes + member.start;
  size_t size = key_size(own, member.size), slot = choose(kept_count);
  for (size_t tries = one_in(3) || !size ? 0 : kept_count; tries; tries--) {
    slot = (slot + 1) % kept_count;
    if (kept[slot].size > size && memcmp(kept[slot].text, own, size + 1) == 0) {
      replace(input, member, kept[slot].text, kept[slot].size);
      return;
    }
  }
  if (replace(input, (byte_span){member.start, 0}, ",", 1))
    replace(input, (byte_span){member.start, 0}, kept[slot].text, kept[slot].size);
}

static void mutate_member(draft *input) {
  byte_span member = value_after(input, "{,[");
  while (member.size && is_one_of(input->bytes[member.start], " \n"))
    member = (byte_span){member.start + 1, member.size - 1};
  size_t end = member.start + member.size;
  size_t comma = end < input->size && input->bytes[end] == ',';
  keep(input, member);
  switch (choose(5)) {
  case 0: replace(input, (byte_span){member.start, member.size + comma}, "", 0); break;
  case 1:
    if (replace(input, (byte_span){end, 0}, ",", 1))
      replace(input, (byte_span){end + 1, 0}, input->bytes + member.start, member.size);
    break;
  default: graft(input, member);
  }
}

static void copy_over(draft *input, byte_span to, byte_span from) {
  replace(input, to, input->bytes + from.start, from.size);
}

void mutate_text(draft *input) {
  static const char *const odd[] = {"null", "true", "[]", "{}", "\"\"", "[[]]", "\"1 / 1e-45\""};
  const char *value = ONE_OF(odd);
  byte_span line = choose_line(input), other = value_after(input, ":");
  switch (choose(16)) {
  case 0: replace(input, value_after(input, ":["), value, strlen(value)); break;
  case 1: copy_over(input, value_after(input, ":"), other); break;
  case 2: replace(input, line, "", 0); break;
  case 3: copy_over(input, (byte_span){choose_line(input).start, 0}, line); break;
  case 4: mutate_span(input, choose_quoted(input)); break;
  case 5:
    other = choose_quoted(input);
    copy_over(input, choose_quoted(input), other);
    break;
  default: (one_in(2) ? mutate_member : mutate_number)(input);
  }
}
