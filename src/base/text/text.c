#include "base/text.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

myr_text myr_text_make(char *buffer, size_t capacity) {
  if (buffer && capacity)
    buffer[0] = 0;
  return (myr_text){buffer, buffer ? capacity : 0, 0};
}

/* Correctly rounded for up to 15 digits and exponents within 22, and close beyond that. */
static double scale_by_ten(double value, int exponent) {
  double power = 1;
  for (int i = exponent < 0 ? -exponent : exponent; i > 0 && power <= DBL_MAX; i--)
    power *= 10;
  if (value == 0)
    return 0;
  return exponent < 0 ? value / power : value * power;
}

static size_t parse_exponent(const char *text, int *exponent) {
  if (text[0] != 'e' && text[0] != 'E')
    return 0;
  size_t at = text[1] == '-' || text[1] == '+' ? 2 : 1;
  if (!myr_is_digit(text[at]))
    return 0;
  int written = 0;
  for (; myr_is_digit(text[at]); at++)
    written = myr_min_i32(written * 10 + (text[at] - '0'), 100000);
  *exponent += text[1] == '-' ? -written : written;
  return at;
}

size_t myr_parse_number(const char *text, double *number) {
  uint64_t digits = 0;
  int exponent = 0;
  bool in_fraction = false, any_digit = false;
  size_t at = 0;
  for (; myr_is_digit(text[at]) || (text[at] == '.' && !in_fraction); at++) {
    if (text[at] == '.') {
      in_fraction = true;
      continue;
    }
    any_digit = true;
    bool fits = digits < 1000000000000000000ULL;
    if (fits)
      digits = digits * 10 + (uint64_t)(text[at] - '0');
    exponent += (int)!fits - (int)in_fraction;
  }
  if (!any_digit)
    return 0;
  at += parse_exponent(text + at, &exponent);
  *number = scale_by_ten((double)digits, exponent);
  return at;
}

bool myr_starts_in_any_case(const char *text, const char *start) {
  for (; *start; text++, start++)
    if (myr_fold_case(*text) != myr_fold_case(*start))
      return false;
  return true;
}

bool myr_equal_in_any_case(const char *a, const char *b) {
  return myr_starts_in_any_case(a, b) && !a[strlen(b)];
}

enum { COMPARED = 48 }; /* bytes of a name that are compared */

/* Insertions, deletions, replacements and swaps of neighbours each count one. Case is ignored. */
static uint32_t edit_distance(const char *a, const char *b) {
  uint8_t cost[COMPARED + 1][COMPARED + 1];
  size_t rows = strlen(a), columns = strlen(b);
  rows = rows < COMPARED ? rows : COMPARED;
  columns = columns < COMPARED ? columns : COMPARED;
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      uint32_t best = (uint32_t)(i + j);
      if (i && j) {
        best = cost[i - 1][j - 1] + (uint32_t)(myr_fold_case(a[i - 1]) != myr_fold_case(b[j - 1]));
        best = myr_min_u32(best, myr_min_u32(cost[i - 1][j], cost[i][j - 1]) + 1);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = myr_min_u32(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  return cost[rows][columns];
}

myr_suggestion myr_suggestion_make(const char *wrong) {
  return (myr_suggestion){.wrong = wrong, .distance = UINT32_MAX};
}

void myr_suggestion_offer(myr_suggestion *suggestion, const char *name) {
  uint32_t distance = edit_distance(suggestion->wrong, name);
  if (distance < suggestion->distance) {
    suggestion->distance = distance;
    suggestion->best = name;
  }
  size_t used = strlen(suggestion->names), room = sizeof suggestion->names - used;
  if (used >= 3 && strcmp(suggestion->names + used - 3, "...") == 0)
    return;
  bool fits = strlen(name) + sizeof ", , ..." <= room;
  snprintf(suggestion->names + used, room, "%s%s", suggestion->offered++ ? ", " : "",
           fits ? name : "...");
}

bool myr_suggestion_is_close(const myr_suggestion *suggestion) {
  return suggestion->best && suggestion->distance <= strlen(suggestion->wrong) / 3 + 1 &&
         suggestion->distance < strlen(suggestion->best);
}

const char *myr_suggestion_hint(myr_suggestion *suggestion) {
  myr_text hint = myr_text_make(suggestion->hint, sizeof suggestion->hint);
  if (myr_suggestion_is_close(suggestion))
    myr_text_add(&hint, "; did you mean '%s'?", suggestion->best);
  else if (suggestion->best)
    myr_text_add(&hint, "; the choices are: %s", suggestion->names);
  return suggestion->hint;
}

const char *myr_without_folders(const char *path) {
  for (const char *slash; (slash = strpbrk(path, "/\\"));)
    path = slash + 1;
  return path;
}
