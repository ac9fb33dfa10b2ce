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
 * the name, a state or the walk. */
typedef struct term {
  uint32_t column;
  bool less, equal, greater; /* the outcomes that pass */
  const char *text;
  double number;
  uint32_t *states, state_count; /* those that it names, in the population being gone through */
} term;

typedef struct table {
  myr_arena scratch;
  const myr_population_view *population; /* NULL for the actors */
  myr_population_view *sources;          /* that one, or all the actors */
  uint32_t source_count;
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

static const char *label_at(place at) {
  const myr_population_view *p = at.population;
  return p->program ? myr_program_label(p->program, myr_view_label(p, at.row)) : "";
}

/* Where the root is a machine, the label is only the start of the innermost state's path. */
static const char *state_at(place at) {
  const myr_program *program = at.population->program;
  if (program && program->nodes[MYR_ROOT_NODE].kind == MYR_NODE_MACHINE)
    for (uint32_t state = program->state_count; state-- > program->label_count;)
      if (myr_entered_state(program, myr_view_mind(at.population, at.row), state))
        return program->states[state].info.path;
  return label_at(at);
}

/* NULL for a column of numbers. */
static const char *text_at(place at, uint32_t column) {
  const myr_population_view *p = at.population;
  if (column == STATE)
    return state_at(at);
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

static bool is_named_by(const term *t, const char *name) {
  return t->column == MYR_NONE ? contains(name, t->text) : strcmp(name, t->text) == 0;
}

static bool looks_in(const term *t, uint32_t column) {
  return t->column == column || t->column == MYR_NONE;
}

static bool is_text(uint32_t column) {
  return column == MYR_NONE || column == NAME || column == STATE || column == WALK;
}

static bool is_in_named_state(place at, const term *t) {
  const myr_population_view *p = at.population;
  for (uint32_t i = 0; i < t->state_count; i++)
    if (myr_entered_state(p->program, myr_view_mind(p, at.row), t->states[i]))
      return true;
  return is_named_by(t, label_at(at));
}

static bool passes(place at, const term *t) {
  if (is_text(t->column))
    return t->equal == ((looks_in(t, STATE) && is_in_named_state(at, t)) ||
                        (looks_in(t, WALK) && is_named_by(t, text_at(at, WALK))) ||
                        ((t->column == NAME || (looks_in(t, NAME) && at.population->is_actor)) &&
                         is_named_by(t, text_at(at, NAME))));
  double difference = number_at(at, t->column) - t->number;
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

/* What the names that a term could match say of it. */
typedef struct name_search {
  const term *term;
  const char *rest; /* of the filter, from the start of the term's text */
  size_t longest;   /* of the names that `rest` starts with, up to a space or its end */
  bool is_known;
  myr_suggestion suggestion;
} name_search;

static void offer(name_search *s, const char *name) {
  size_t length = strlen(name);
  if (length > s->longest && myr_starts_with(s->rest, name) && strchr(" ", s->rest[length]))
    s->longest = length;
  s->is_known |= is_named_by(s->term, name);
  myr_suggestion_offer(&s->suggestion, name);
}

static void offer_names(const table *t, name_search *s) {
  const char *name;
  for (uint32_t i = 0; looks_in(s->term, WALK) && (name = myr_walk_status_name((myr_walk_status)i));
       i++)
    offer(s, name);
  for (uint32_t nth = 0; nth < t->source_count; nth++) {
    const myr_population_view *p = &t->sources[nth];
    const myr_program *program = looks_in(s->term, STATE) ? p->program : NULL;
    if (s->term->column == NAME || (looks_in(s->term, NAME) && p->is_actor))
      offer(s, p->def->name);
    for (uint32_t i = 0; program && i < program->label_count; i++)
      offer(s, myr_program_label(program, i));
    bool are_labels = program && program->nodes[MYR_ROOT_NODE].kind == MYR_NODE_MACHINE;
    for (uint32_t i = are_labels ? program->label_count : 0; program && i < program->state_count;
         i++) {
      offer(s, program->states[i].info.name);
      if (program->states[i].info.parent != MYR_NONE)
        offer(s, program->states[i].info.path);
    }
  }
}

static const char signs[] = "<>=!";

static const char *past_spaces(const char *at) {
  return at + strspn(at, " ");
}

static myr_status take_text(table *t, const char **at, size_t length, const char **text,
                            myr_error *error) {
  char *copy = MYR_TAKE(&t->scratch, char, length + 1);
  if (!copy)
    return myr_fail_memory(error, "a filter");
  memcpy(copy, *at, length);
  copy[length] = 0;
  *text = copy;
  *at += length;
  return MYR_OK;
}

static bool is_quote(char c) {
  return c == '"' || c == '\'';
}

/* What is in quotes, or else all up to a space or a sign. It may be empty. */
static myr_status read_word(table *t, const char **at, const char **word, myr_error *error) {
  if (!is_quote(**at))
    return take_text(t, at, strcspn(*at, " <>=!"), word, error);
  const char *end = strchr(*at + 1, **at);
  if (!end)
    return myr_fail(error, MYR_INVALID, "%.100s has no closing quote", *at);
  ++*at;
  MYR_TRY(take_text(t, at, (size_t)(end - *at), word, error));
  ++*at;
  return MYR_OK;
}

/* A name that can match nothing is a slip, and not an empty table. After a comparison, a whole name
 * needs no quotes round its spaces. */
static myr_status read_name(table *t, const char **at, term *made, myr_error *error) {
  const char *start = *at;
  MYR_TRY(read_word(t, at, &made->text, error));
  name_search search = {made, start, .suggestion = myr_suggestion_make(made->text)};
  offer_names(t, &search);
  if (made->column != MYR_NONE && search.longest) {
    *at = start;
    return take_text(t, at, search.longest, &made->text, error);
  }
  if (!*made->text)
    return myr_fail(error, MYR_INVALID, "a name is missing");
  const char *kind = made->column == NAME       ? "actor or population"
                     : made->column != MYR_NONE ? own_names[made->column]
                     : t->population            ? "state or walk"
                                                : "actor, state or walk";
  return search.is_known ? MYR_OK
                         : myr_fail(error, MYR_INVALID, "no %s is called '%s'%s", kind, made->text,
                                    myr_suggestion_hint(&search.suggestion));
}

static myr_status read_number(table *t, const char **at, term *made, myr_error *error) {
  const char *name = column_name(t, made->column);
  myr_column_type type = made->column < OWN_COLUMNS
                             ? MYR_COLUMN_FLOAT
                             : open_column((place){t->population, 0}, made->column).type;
  if (type != MYR_COLUMN_FLOAT && type != MYR_COLUMN_INT32)
    return myr_fail(error, MYR_INVALID, "'%s' is not a number, so it cannot be compared", name);
  MYR_TRY(read_word(t, at, &made->text, error));
  bool is_negative = *made->text == '-';
  size_t digits = myr_parse_number(made->text + is_negative, &made->number);
  made->number = fmin(made->number, FLT_MAX) * (is_negative ? -1 : 1);
  if (type == MYR_COLUMN_FLOAT)
    made->number = (float)made->number; /* as the column rounds it */
  return digits && !made->text[digits + is_negative]
             ? MYR_OK
             : myr_fail(error, MYR_INVALID, "'%s' needs a number to compare with", name);
}

static myr_status read_comparison(table *t, const char **at, term *made, myr_error *error) {
  static const char *const known[] = {"=", "==", "!=", "<", "<=", ">", ">="};
  const char *sign = "";
  MYR_TRY(take_text(t, at, strspn(*at, signs), &sign, error));
  uint32_t i = 0;
  while (i < MYR_COUNT_OF(known) && strcmp(known[i], sign) != 0)
    i++;
  if (i == MYR_COUNT_OF(known))
    return myr_fail(error, MYR_INVALID,
                    "'%s' is not a comparison; use =, !=, <, <=, > or >=", sign);
  made->less = *sign == '<' || *sign == '!';
  made->greater = *sign == '>' || *sign == '!';
  made->equal = *sign != '!' && strchr(sign, '=');
  *at = past_spaces(*at);
  if (!is_text(made->column))
    return read_number(t, at, made, error);
  return made->less == made->greater
             ? read_name(t, at, made, error)
             : myr_fail(error, MYR_INVALID, "'%s' holds names, so it takes = or != and not %s",
                        own_names[made->column], sign);
}

/* A lone ! starts the next part. */
static bool starts_comparison(const char *text) {
  return *text == '!' ? strspn(text, signs) > 1 : strspn(text, signs) > 0;
}

static myr_status read_term(table *t, const char **at, myr_error *error) {
  const char *start = *at, *word = "";
  if (starts_comparison(start))
    return myr_fail(error, MYR_INVALID, "'%.100s' needs a column before it", start);
  MYR_TRY(read_word(t, at, &word, error));
  bool is_plain = !is_quote(*start), compares = starts_comparison(past_spaces(*at));
  if (is_plain && !compares && (strcmp(word, "&&") == 0 || strcmp(word, "and") == 0))
    return MYR_OK;
  if (is_plain && !compares &&
      (strcmp(word, "||") == 0 || strcmp(word, "or") == 0 || strcmp(word, "not") == 0))
    return myr_fail(error, MYR_INVALID,
                    "a filter has no '%s': all its parts must hold, and !word leaves a word out",
                    word);
  if (t->term_count == MOST_TERMS)
    return myr_fail(error, MYR_INVALID, "a filter can have at most %d parts", MOST_TERMS);
  term *made = &t->terms[t->term_count++];
  *made = (term){.column = MYR_NONE, .equal = *start != '!'};
  if (compares) {
    MYR_TRY(find_column(t, word, &made->column, error));
    *at = past_spaces(*at);
    return read_comparison(t, at, made, error);
  }
  *at = made->equal ? start : past_spaces(start + 1);
  size_t digits = strspn(*at, "0123456789");
  if (!digits || !strchr(" ", (*at)[digits]))
    return read_name(t, at, made, error);
  made->column = SLOT;
  made->less = made->greater = !made->equal;
  return read_number(t, at, made, error);
}

static myr_status read_filter(table *t, const char *filter, myr_error *error) {
  for (const char *at = past_spaces(filter); *at; at = past_spaces(at))
    MYR_TRY(read_term(t, &at, error));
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

static void find_named_states(table *t, term *made, const myr_program *program) {
  uint32_t count = program && looks_in(made, STATE) ? program->state_count : 0;
  made->states = count ? MYR_TAKE(&t->scratch, uint32_t, count) : NULL;
  made->state_count = 0;
  for (uint32_t state = 0; made->states && state < count; state++)
    if (is_named_by(made, program->states[state].info.name) ||
        is_named_by(made, program->states[state].info.path))
      made->states[made->state_count++] = state;
}

static void consider_all(table *t, const myr_population_view *p) {
  for (uint32_t i = 0; i < t->term_count; i++)
    find_named_states(t, &t->terms[i], p->program);
  for (uint32_t slot = 0; slot < p->slot_count; slot++)
    if (p->rows[slot] < p->live)
      consider(t, (place){p, p->rows[slot]});
}

/* Any index that is not a population's stands for the actors. */
static void find_sources(table *t, const myr_world *world, double index) {
  myr_population_view p;
  t->sources =
      MYR_TAKE(&t->scratch, myr_population_view, myr_view_world(world).population_count + 1);
  if (t->sources && myr_view_population_at(world, index, t->sources))
    t->population = &t->sources[t->source_count++];
  for (uint32_t i = 0; t->sources && !t->population && myr_view_population(world, i, &p); i++)
    if (p.is_actor)
      t->sources[t->source_count++] = p;
}

void myr_answer_rows(myr_inspector *inspector, myr_exchange *exchange) {
  char filter[1024], sort[MYR_MAX_NAME + 1];
  myr_error error;
  myr_json_writer json = {.out = &exchange->answer};
  table t = {.scratch = myr_arena_make(NULL),
             .direction = myr_query_number(exchange, "direction", 1) < 0 ? -1 : 1};
  find_sources(&t, inspector->world, myr_query_number(exchange, "population", -1));
  myr_query_text(exchange, "filter", filter, sizeof filter);
  if (find_column(&t, myr_query_text(exchange, "sort", sort, sizeof sort), &t.sort_column, NULL) !=
      MYR_OK)
    t.sort_column = SLOT;
  if (read_filter(&t, filter, &error) == MYR_OK) {
    for (uint32_t i = 0; i < t.source_count; i++)
      consider_all(&t, &t.sources[i]);
    put_table(&json, &t);
  } else { /* usual while one is typed, so not a failed request */
    myr_put_object(&json, NULL);
    myr_put_text(&json, "complaint", error.message);
    myr_end_object(&json);
  }
  exchange->answer.failed |= t.scratch.failed;
  myr_arena_free(&t.scratch);
}
