/* The table of a population's rows, or of the actors: the first few hundred that pass a filter, in
 * the order of a column. */
#include "base/text.h"
#include "inspect/inspector.h"

#include <string.h>

enum { MOST_ROWS = 200, MOST_TERMS = 8 };
enum { NAME, SLOT, GENERATION, STATE, X, Z, SPEED, HEARING, WALK, OWN_COLUMNS };

static const char *const own_names[OWN_COLUMNS] = {"name", "slot",  "generation", "state", "x",
                                                   "z",    "speed", "hearing",    "walk"};

typedef struct place {
  const myr_population_view *population;
  uint32_t row;
} place;

/* "speed > 1" or "state = flee"; with no column, a word to find (or, unless `equal`, to miss) in
 * the name, the state or the walk.
 */
typedef struct term {
  uint32_t column;
  bool less, equal, greater; /* the outcomes that pass */
  const char *text;
  double number;
} term;

typedef struct table {
  const myr_population_view *population; /* NULL for the actors */
  term terms[MOST_TERMS];
  uint32_t term_count, sort_column;
  int direction;
  place shown[MOST_ROWS];
  uint32_t shown_count, matched;
} table;

/* NULL past the last. */
static const char *column_name(const table *t, uint32_t column) {
  myr_column_view open;
  if (column < OWN_COLUMNS)
    return own_names[column];
  return t->population && myr_view_column(t->population, column - OWN_COLUMNS, &open) ? open.name
                                                                                      : NULL;
}

/* For a column that is not one of the table's own. */
static myr_column_view open_column(place at, uint32_t column) {
  myr_column_view open = {0};
  myr_view_column(at.population, column - OWN_COLUMNS, &open);
  return open;
}

/* NULL for a column of numbers. */
static const char *text_at(place at, uint32_t column) {
  const myr_population_view *p = at.population;
  if (column == STATE)
    return p->program ? myr_program_label(p->program, myr_view_label(p, at.row)) : "";
  return column == NAME   ? p->def->name
         : column == WALK ? myr_walk_status_name(myr_view_walk_status(p, at.row))
                          : NULL;
}

static double number_at(place at, uint32_t column) {
  const myr_members *m = at.population->members;
  switch (column) {
  case SLOT: return myr_members_subject(m, at.row).slot;
  case GENERATION: return myr_members_subject(m, at.row).generation;
  case X: return m->x[at.row];
  case Z: return m->z[at.row];
  case SPEED: return myr_length(m->vx[at.row], m->vz[at.row]);
  case HEARING: return m->hearing[at.row];
  default: break;
  }
  myr_column_view open = open_column(at, column);
  const void *cell = open.data + (size_t)at.row * open.stride;
  return open.type == MYR_COLUMN_FLOAT   ? (double)*(const float *)cell
         : open.type == MYR_COLUMN_INT32 ? *(const int32_t *)cell
                                         : (double)NAN;
}

static double order_of(const char *a, const char *b) {
  int order = strcmp(a, b);
  return order;
}

/* In any case of ASCII letters. */
static bool contains(const char *text, const char *word) {
  for (; !myr_starts_in_any_case(text, word); text++)
    if (!*text)
      return false;
  return true;
}

static bool passes(place at, const term *t) {
  if (t->column == MYR_NONE)
    return t->equal ==
           (contains(text_at(at, STATE), t->text) || contains(text_at(at, WALK), t->text) ||
            (at.population->is_actor && contains(text_at(at, NAME), t->text)));
  const char *text = text_at(at, t->column);
  double difference = text ? order_of(text, t->text) : number_at(at, t->column) - t->number;
  return (t->less && difference < 0) || (t->equal && difference == 0) ||
         (t->greater && difference > 0);
}

static bool comes_before(const table *t, place a, place b) {
  const char *text = text_at(a, t->sort_column);
  double difference = text ? order_of(text, text_at(b, t->sort_column))
                           : number_at(a, t->sort_column) - number_at(b, t->sort_column);
  return difference * t->direction < 0;
}

static void consider(table *t, place at) {
  for (uint32_t i = 0; i < t->term_count; i++)
    if (!passes(at, &t->terms[i]))
      return;
  t->matched++;
  uint32_t low = 0, high = t->shown_count;
  if (high == MOST_ROWS && !comes_before(t, at, t->shown[high - 1]))
    return;
  while (low < high)
    if (comes_before(t, at, t->shown[(low + high) / 2]))
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  t->shown_count = myr_min_u32(t->shown_count + 1, MOST_ROWS);
  memmove(t->shown + low + 1, t->shown + low, (t->shown_count - 1 - low) * sizeof at);
  t->shown[low] = at;
}

static myr_status find_column(const table *t, const char *name, uint32_t *column,
                              myr_error *error) {
  myr_suggestion suggestion = myr_suggestion_make(name);
  name = strcmp(name, "gen") == 0 ? own_names[GENERATION] : name; /* as its heading has it */
  for (*column = 0; column_name(t, *column); ++*column) {
    if (strcmp(column_name(t, *column), name) == 0)
      return MYR_OK;
    myr_suggestion_offer(&suggestion, column_name(t, *column));
  }
  return myr_fail(error, MYR_INVALID, "there is no column '%s'%s", name,
                  myr_suggestion_hint(&suggestion));
}

/* A word that can match nothing is a slip, and not an empty table. */
static myr_status check_word(const table *t, const term *made, myr_error *error) {
  const myr_program *program = t->population ? t->population->program : NULL;
  myr_suggestion suggestion = myr_suggestion_make(made->text);
  const char *name;
  bool is_known = made->column == NAME || (!t->population && made->column != WALK);
  for (uint32_t i = 0; made->column != STATE && (name = myr_walk_status_name((myr_walk_status)i));
       i++) {
    is_known |= made->column == WALK ? strcmp(name, made->text) == 0 : contains(name, made->text);
    myr_suggestion_offer(&suggestion, name);
  }
  for (uint32_t i = 0; program && made->column != WALK && (name = myr_program_label(program, i));
       i++) {
    is_known |= made->column == STATE ? strcmp(name, made->text) == 0 : contains(name, made->text);
    myr_suggestion_offer(&suggestion, name);
  }
  return is_known ? MYR_OK
                  : myr_fail(error, MYR_INVALID, "no %s is called '%s'%s",
                             made->column == MYR_NONE ? "state or walk" : own_names[made->column],
                             made->text, myr_suggestion_hint(&suggestion));
}

static myr_status read_term(table *t, char *word, myr_error *error) {
  char *sign = word + strcspn(word, "<>=!"), *value = sign + strspn(sign, "<>=!");
  if (strcmp(word, "&&") == 0 || strcmp(word, "and") == 0)
    return MYR_OK;
  if (t->term_count == MOST_TERMS)
    return myr_fail(error, MYR_INVALID, "a filter can have at most %d parts", MOST_TERMS);
  term *made = &t->terms[t->term_count++];
  *made = (term){MYR_NONE,
                 *sign == '<' || *sign == '!',
                 !*sign || (*sign != '!' && value[-1] == '='),
                 *sign == '>' || *sign == '!',
                 *sign ? value : word,
                 0};
  if (!*sign && !word[strspn(word, "0123456789")]) {
    made->column = SLOT;
  } else if (*sign && (sign > word || *sign != '!')) {
    *sign = 0;
    MYR_TRY(find_column(t, word, &made->column, error));
  }
  if (made->column == MYR_NONE || made->column == NAME || made->column == STATE ||
      made->column == WALK)
    return check_word(t, made, error);
  bool is_negative = *made->text == '-';
  size_t digits = myr_parse_number(made->text + is_negative, &made->number);
  made->number =
      (float)(fmin(made->number, FLT_MAX) * (is_negative ? -1 : 1)); /* as the columns round it */
  return digits && !made->text[digits + is_negative]
             ? MYR_OK
             : myr_fail(error, MYR_INVALID, "'%s' needs a number to compare with", word);
}

static bool starts_comparison(const char *text) {
  return *text == '!' ? text[1] == '=' : strchr("<>=", *text) != NULL;
}

/* Parts are separated by spaces, but for those beside a comparison. */
static myr_status read_filter(table *t, char *filter, myr_error *error) {
  char *end = filter;
  for (const char *at = filter; *at; at++)
    if (*at != ' ' ||
        (end > filter && !strchr("<>=! ", end[-1]) && !starts_comparison(at + strspn(at, " "))))
      *end++ = *at;
  *end = 0;
  for (char *word = filter, *next; word < end; word = next + 1) {
    next = word + strcspn(word, " ");
    *next = 0;
    MYR_TRY(read_term(t, word, error));
  }
  return MYR_OK;
}

static void put_value(myr_json_writer *json, place at, uint32_t column) {
  if (column >= OWN_COLUMNS) {
    myr_column_view open = open_column(at, column);
    myr_put_cell(json, NULL, at.population->world, &open, at.row);
  } else if (text_at(at, column)) {
    myr_put_text(json, NULL, text_at(at, column));
  } else {
    myr_put_number(json, NULL, number_at(at, column));
  }
}

static void put_row(myr_json_writer *json, const table *t, place at) {
  myr_put_list(json, NULL);
  myr_put_whole(json, NULL, at.population->id.index);
  for (uint32_t column = 0; column_name(t, column); column++)
    put_value(json, at, column);
  myr_end_list(json);
}

/* Each row starts with its population's index. */
static void put_table(myr_json_writer *json, const table *t) {
  myr_put_object(json, NULL);
  myr_put_whole(json, "matched", t->matched);
  myr_put_list(json, "columns");
  for (uint32_t column = 0; column_name(t, column); column++)
    myr_put_text(json, NULL, column_name(t, column));
  myr_end_list(json);
  myr_put_list(json, "rows");
  for (uint32_t i = 0; i < t->shown_count; i++)
    put_row(json, t, t->shown[i]);
  myr_end_list(json);
  myr_end_object(json);
}

static void consider_all(table *t, const myr_population_view *p) {
  for (uint32_t slot = 0; slot < p->slot_count; slot++)
    if (p->rows[slot] < p->live)
      consider(t, (place){p, p->rows[slot]});
}

/* The table points into `scratch`. */
static void consider_actors(table *t, const myr_world *world, myr_arena *scratch) {
  myr_population_view *all =
      MYR_TAKE(scratch, myr_population_view, myr_view_world(world).population_count);
  for (uint32_t i = 0; all && myr_view_population(world, i, &all[i]); i++)
    if (all[i].is_actor)
      consider_all(t, &all[i]);
}

void myr_answer_rows(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_world *world = inspector->world;
  char filter[1024], sort[MYR_MAX_NAME + 1];
  myr_error error;
  myr_population_view p;
  double index = myr_query_number(exchange, "population", -1);
  table t = {.population = myr_view_population_at(world, index, &p) ? &p : NULL,
             .direction = myr_query_number(exchange, "direction", 1) < 0 ? -1 : 1};
  myr_query_text(exchange, "filter", filter, sizeof filter);
  if (find_column(&t, myr_query_text(exchange, "sort", sort, sizeof sort), &t.sort_column, NULL) !=
      MYR_OK)
    t.sort_column = SLOT;
  if (read_filter(&t, filter, &error) !=
      MYR_OK) { /* usual while one is typed, so not a failed request */
    myr_json_writer json = {.out = &exchange->answer};
    myr_put_object(&json, NULL);
    myr_put_text(&json, "complaint", error.message);
    myr_end_object(&json);
    return;
  }
  myr_arena scratch = myr_arena_make(NULL);
  if (t.population)
    consider_all(&t, t.population);
  else
    consider_actors(&t, world, &scratch);
  put_table(&(myr_json_writer){.out = &exchange->answer}, &t);
  exchange->answer.failed |= scratch.failed;
  myr_arena_free(&scratch);
}
