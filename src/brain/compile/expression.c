/* Parsing the expression language, by precedence climbing. */
#include "brain/compiler.h"

#include <string.h>

typedef struct expression {
  myr_compiler *c;
  const myr_json *value;
  const char *at;
  uint32_t clock;
  uint32_t nesting; /* brackets, signs and named conditions */
} expression;

/* The place in the file, which is exact unless an escape comes before it. */
static size_t file_offset(const expression *e, const char *at) {
  size_t quote = e->value->offset, length = (size_t)(at - e->value->text);
  const myr_source *source = myr_source_holding(e->c->reader.source, &quote);
  bool verbatim = source->text && strncmp(source->text + quote + 1, e->value->text, length) == 0;
  return e->value->offset + (verbatim ? length + 1 : 0);
}

#define REJECT(e, at, ...)                                                                         \
  (myr_reader_error(&(e)->c->reader, (e)->value, file_offset(e, at), __VA_ARGS__), MYR_INVALID)

/* Past any no-break spaces, which come with text that is pasted from a document: the plain one, the
 * narrow one and that of figures. */
static const char *past_hard_spaces(const char *at) {
  for (;;)
    if (strncmp(at, "\xc2\xa0", 2) == 0)
      at += 2;
    else if (strncmp(at, "\xe2\x80\xaf", 3) == 0 || strncmp(at, "\xe2\x80\x87", 3) == 0)
      at += 3;
    else
      return at;
}

static void skip_blanks(expression *e) {
  for (const char *before = NULL; before != e->at;) {
    before = e->at;
    e->at = past_hard_spaces(e->at + strspn(e->at, " \t\n\r"));
  }
}

static bool take_symbol(expression *e, char symbol) {
  skip_blanks(e);
  bool found = *e->at == symbol;
  e->at += found;
  return found;
}

static myr_status emit(expression *e, myr_opcode op, uint32_t a, uint32_t b, uint32_t *code) {
  *code = myr_emit(e->c, op, a, b);
  if (e->c->scratch.failed)
    return myr_compiler_out_of_memory(e->c);
  if (!myr_code_is_within_limits(e->c, *code))
    return REJECT(e, e->at,
                  "with its named conditions written out, this expression passes the limit of "
                  "%d terms, or %d in one chain",
                  MYR_MAX_EXPRESSION_COST, MYR_MAX_EXPRESSION_HEIGHT);
  if (e->c->emitted > MYR_MAX_INSTRUCTIONS)
    return REJECT(e, e->at, "the brain's expressions pass the limit of %d terms in all",
                  MYR_MAX_INSTRUCTIONS);
  return MYR_OK;
}

static myr_status parse_binary(expression *e, int tightest, uint32_t *code);
static myr_status parse_whole(expression e, uint32_t *code);

static myr_status reject_token(const expression *e, const char *expected) {
  const char *at = e->at;
  if (!*at)
    return REJECT(e, at, "the expression ends where %s should be", expected);
  if (strchr("=&|", *at) && at[1] != *at)
    return REJECT(e, at, "'%c' is not an operator; did you mean '%c%c'?", *at, *at, *at);
  if (strncmp(at, "and ", 4) == 0 || strncmp(at, "or ", 3) == 0)
    return REJECT(e, at, "write %s", *at == 'a' ? "'&&' for 'and'" : "'||' for 'or'");
  return REJECT(e, at, "expected %s", expected);
}

/* A declared name may have a no-break space inside it, where a space could only be a mistake. */
static myr_status read_name(expression *e, char *name) {
  const char *start = e->at;
  size_t length = 0;
  for (; myr_is_name_part(*past_hard_spaces(e->at)); length++) {
    if (length == MYR_MAX_NAME)
      return REJECT(e, start, "a name must be from 1 to %d bytes long", MYR_MAX_NAME);
    name[length] = *e->at++;
  }
  name[length] = 0;
  return MYR_OK;
}

/* Takes a name that is a whole argument, or else leaves the expression where it was. */
static myr_status take_lone_name(expression *e, char *name, bool *is_taken) {
  const char *start = e->at;
  MYR_TRY(read_name(e, name));
  skip_blanks(e);
  *is_taken = myr_is_name_start(*start) && (*e->at == ',' || *e->at == ')');
  e->at = *is_taken ? e->at : start;
  return MYR_OK;
}

static myr_status parse_number_argument(expression *e, myr_written_call *call) {
  const char *start = e->at;
  MYR_TRY(parse_binary(e, 0, &call->number));
  myr_text text = myr_text_make(call->arguments[call->count], sizeof *call->arguments);
  myr_text_add(&text, "%.*s", (int)(e->at - start), start);
  return MYR_OK;
}

/* `takes` is NULL for an unknown function, whose second argument may then be a name or a number. */
static myr_status parse_arguments(expression *e, const char *takes, myr_written_call *call,
                                  bool *is_well_formed) {
  do {
    skip_blanks(e);
    bool is_number = takes && takes[call->count] == MYR_TAKES_NUMBER, is_name = false;
    if (!is_number)
      MYR_TRY(take_lone_name(e, call->arguments[call->count], &is_name));
    is_number |= !is_name && !takes && call->count && e->c->host_unknown;
    if (is_number)
      MYR_TRY(parse_number_argument(e, call));
    *is_well_formed = is_name || is_number;
  } while (++call->count < 2 && *is_well_formed && take_symbol(e, ','));
  *is_well_formed &= take_symbol(e, ')');
  return MYR_OK;
}

static const char *wanted_arguments(const myr_compiler *c, const char *name) {
  const char *least = myr_call_takes(c, name, 1), *most = myr_call_takes(c, name, 2);
  return strchr(most, MYR_TAKES_NUMBER) ? "a name and a number"
         : !most[1]                     ? "one name"
         : least[1]                     ? "two names"
                                        : "one name, or two";
}

/* `suggestion` has been offered the functions of numbers. */
static myr_status reject_call(expression *e, const char *start, const char *name,
                              myr_suggestion *suggestion) {
  const myr_compiler *c = e->c;
  if (myr_call_takes(c, name, 0))
    return REJECT(e, start, "'%s' takes %s", name, wanted_arguments(c, name));
  myr_suggestion_offer(suggestion, "ready");
  for (uint32_t i = 0; i < c->def->host_fact_count; i++)
    if (c->def->host_facts[i].point_count && myr_is_name_start(*c->def->host_facts[i].name))
      myr_suggestion_offer(suggestion, c->def->host_facts[i].name);
  if (c->host_unknown && !myr_suggestion_is_close(suggestion))
    return REJECT(e, start, "unknown function '%s', or one that takes only names", name);
  return REJECT(e, start, "unknown function '%s'%s", name, myr_suggestion_hint(suggestion));
}

/* Its frame is kept apart from those of nested brackets. */
static MYR_NEVER_INLINE myr_status parse_call_of_names(expression *e, const char *start,
                                                       const char *name, myr_suggestion *suggestion,
                                                       uint32_t *code) {
  myr_compiler *c = e->c;
  myr_written_call call = {.function = name};
  bool is_well_formed;
  MYR_TRY(parse_arguments(e, myr_call_takes(c, name, 2), &call, &is_well_formed));
  const char *takes = myr_call_takes(c, name, call.count);
  if (!is_well_formed && (*e->at == '"' || *e->at == '\''))
    return REJECT(e, e->at, "drop the quotes: '%s' takes a bare name", name);
  if (!is_well_formed && !takes && c->host_unknown && call.count == 2 && *e->at == ',')
    return REJECT(e, start, "too many arguments for '%s': only 'clamp' takes more than two", name);
  if (!is_well_formed || (takes ? strlen(takes) != call.count : !c->host_unknown))
    return reject_call(e, start, name, suggestion);
  MYR_TRY(myr_compile_call(c, e->value, &call, code));
  return c->scratch.failed ? myr_compiler_out_of_memory(c) : MYR_OK;
}

/* `SUBJECT.NAME`, from after the dot. */
static MYR_NEVER_INLINE myr_status parse_fact_of(expression *e, const char *start,
                                                 const char *subject, uint32_t *code) {
  myr_compiler *c = e->c;
  myr_written_call call = {.function = MYR_DOT, .count = 2};
  memcpy(call.arguments[0], subject, sizeof *call.arguments);
  if (!myr_is_name_start(*e->at))
    return reject_token(e, "the name of a fact");
  MYR_TRY(read_name(e, call.arguments[1]));
  if (!c->host_unknown && !myr_call_takes(c, MYR_DOT, 2))
    return REJECT(e, start, "only a member of a world can read another's facts");
  MYR_TRY(myr_compile_call(c, e->value, &call, code));
  return c->scratch.failed ? myr_compiler_out_of_memory(c) : MYR_OK;
}

static myr_status parse_call(expression *e, const char *start, const char *name, uint32_t *code) {
  static const char *const functions[] = {"min", "max", "abs", "clamp"};
  static const uint32_t counts[] = {2, 2, 1, 3};
  enum { MIN, MAX, ABS, CLAMP } function = MIN;
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (; function <= CLAMP && strcmp(functions[function], name) != 0; function++)
    myr_suggestion_offer(&suggestion, functions[function]);
  if (function > CLAMP)
    return parse_call_of_names(e, start, name, &suggestion, code);

  uint32_t values[3] = {0};
  for (uint32_t i = 0; i < counts[function]; i++) {
    MYR_TRY(parse_binary(e, 0, &values[i]));
    if (take_symbol(e, i + 1 < counts[function] ? ',' : ')'))
      continue;
    if (*e->at != ',' && *e->at != ')')
      return reject_token(e, "',' or ')'");
    return REJECT(e, start, "'%s' takes %u value%s", name, counts[function],
                  function == ABS ? "" : "s");
  }
  if (function == ABS)
    MYR_TRY(emit(e, MYR_OP_SUBTRACT, MYR_CODE_FALSE, values[0], &values[1]));
  MYR_TRY(emit(e, function == MIN ? MYR_OP_MIN : MYR_OP_MAX, values[0], values[1], code));
  return function == CLAMP ? emit(e, MYR_OP_MIN, *code, values[2], code) : MYR_OK;
}

/* Its names are those of `frame`, where it was declared. */
static myr_status use_condition(expression *e, const char *start, const myr_json *condition,
                                const myr_frame *frame, uint32_t *code) {
  myr_compiler *c = e->c;
  const myr_frame *user = c->frame;
  myr_named_condition *named = &(frame ? frame->named : c->named)[condition->index];
  if (named->compiling)
    return REJECT(e, start, "the condition '%s' depends on itself", condition->key);
  if (!named->clock || (named->reads_clock && named->clock != e->clock)) {
    uint32_t reads_before = c->clock_reads;
    named->compiling = true;
    c->frame = frame;
    MYR_TRY(parse_whole((expression){c, condition, NULL, e->clock, e->nesting}, &named->code));
    c->frame = user;
    *named = (myr_named_condition){named->code, e->clock, c->clock_reads != reads_before, false};
  }
  c->clock_reads += named->reads_clock;
  *code = named->code;
  return MYR_OK;
}

/* Leaves `code` as MYR_NONE for a name that is not the subtree's own. */
static myr_status resolve_in_subtree(expression *e, const char *start, const char *name,
                                     uint32_t *code) {
  myr_compiler *c = e->c;
  const myr_frame *frame = c->frame;
  const myr_json *given = myr_json_get(frame->given, name);
  const myr_json *parameter = myr_json_get(frame->parameters, name);
  const myr_json *condition = myr_json_get(frame->conditions, name);
  if (given && frame->values[given->index].type == MYR_ARGUMENT_POINT)
    return REJECT(e, start, "'%s' is a point or a subject, and a number is needed here", name);
  *code = given ? frame->values[given->index].code[0] : MYR_NONE;
  if (condition)
    return use_condition(e, start, condition, frame, code);
  if (given || !parameter)
    return MYR_OK;
  float value = 0;
  c->frame = NULL;
  MYR_TRY(myr_read_constant(c, parameter, &value));
  c->frame = frame;
  *code = myr_emit_constant(c, value);
  return MYR_OK;
}

static myr_status resolve_name(expression *e, const char *start, const char *name, uint32_t *code) {
  myr_compiler *c = e->c;
  const myr_json *parameter = myr_json_get(c->parameters, name);
  const myr_json *condition = myr_json_get(c->conditions, name);
  const myr_json *declared = myr_json_get(c->facts, name);
  if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
    *code = *name == 't' ? MYR_CODE_TRUE : MYR_CODE_FALSE;
    return MYR_OK;
  }
  if (c->frame) {
    MYR_TRY(resolve_in_subtree(e, start, name, code));
    if (*code != MYR_NONE)
      return MYR_OK;
  }
  if (declared)
    c->is_fact_used[declared->index] = true;
  if (parameter)
    return emit(e, MYR_OP_PARAMETER, parameter->index, 0, code);
  if (condition)
    return use_condition(e, start, condition, NULL, code);
  if (declared && c->program->facts[declared->index].type == MYR_FACT_NUMBER)
    return emit(e, MYR_OP_FACT, declared->index, 0, code);
  if (!declared && strcmp(name, "state_time") == 0) {
    c->clock_reads++;
    return emit(e, MYR_OP_AGE, e->clock, 0, code);
  }
  if (!declared && strcmp(name, "not") == 0)
    return REJECT(e, start, "write '!' for 'not'");
  uint32_t fact = declared ? MYR_NONE : myr_use_host_fact(c, name, false);
  if (fact != MYR_NONE || c->scratch.failed)
    return emit(e, MYR_OP_FACT, fact, 0, code);
  if (declared || myr_is_host_point(c, name))
    return REJECT(e, start, "'%s' is a point or a subject, and a number is needed here%s", name,
                  myr_call_takes(c, "known", 1) ? "; known(), sees() and distance() give one" : "");

  myr_suggestion suggestion = myr_suggestion_make(name);
  myr_offer_names(c, false, &suggestion);
  return REJECT(e, start, "unknown name '%s'%s", name, myr_suggestion_hint(&suggestion));
}

static myr_status parse_name(expression *e, uint32_t *code) {
  char name[MYR_MAX_NAME + 1] = {0};
  const char *start = e->at;
  MYR_TRY(read_name(e, name));
  if (*e->at == '.') {
    e->at++;
    return parse_fact_of(e, start, name, code);
  }
  if (strcmp(name, "not") != 0 && take_symbol(e, '('))
    return parse_call(e, start, name, code);
  return resolve_name(e, start, name, code);
}

static myr_status parse_unary(expression *e, uint32_t *code);

static myr_status parse_operand(expression *e, uint32_t *code) {
  if (take_symbol(e, '+'))
    return parse_unary(e, code);
  if (take_symbol(e, '-')) {
    MYR_TRY(parse_unary(e, code));
    return emit(e, MYR_OP_SUBTRACT, MYR_CODE_FALSE, *code, code);
  }
  if (take_symbol(e, '!')) {
    MYR_TRY(parse_unary(e, code));
    return emit(e, MYR_OP_NOT, *code, MYR_CODE_FALSE, code);
  }
  if (take_symbol(e, '(')) {
    MYR_TRY(parse_binary(e, 0, code));
    return take_symbol(e, ')') ? MYR_OK : reject_token(e, "')'");
  }
  if (myr_is_name_start(*e->at))
    return parse_name(e, code);
  double number;
  size_t length = myr_parse_number(e->at, &number);
  if (!length)
    return reject_token(e, "a number or a name");
  if (number > FLT_MAX)
    return REJECT(e, e->at, "this number is too large");
  e->at += length;
  *code = myr_emit_constant(e->c, (float)number);
  return MYR_OK;
}

static myr_status parse_unary(expression *e, uint32_t *code) {
  if (++e->nesting > MYR_MAX_EXPRESSION_NESTING)
    return REJECT(e, e->at, "this expression is nested deeper than the limit of %d levels",
                  MYR_MAX_EXPRESSION_NESTING);
  MYR_TRY(parse_operand(e, code));
  e->nesting--;
  return MYR_OK;
}

enum { ORDERING = 4 }; /* the precedence of < <= > >= */

typedef struct binary_operator {
  const char *symbol;
  int precedence;
  myr_opcode op;
  bool swapped, negated;
} binary_operator;

static const binary_operator *operator_at(const char *text) {
  static const binary_operator operators[] = {
      {"||", 1, MYR_OP_OR, false, false},
      {"&&", 2, MYR_OP_AND, false, false},
      {"==", 3, MYR_OP_EQUAL, false, false},
      {"!=", 3, MYR_OP_EQUAL, false, true},
      {"<=", ORDERING, MYR_OP_AT_MOST, false, false},
      {">=", ORDERING, MYR_OP_AT_MOST, true, false},
      {"<", ORDERING, MYR_OP_LESS, false, false},
      {">", ORDERING, MYR_OP_LESS, true, false},
      {"+", 5, MYR_OP_ADD, false, false},
      {"-", 5, MYR_OP_SUBTRACT, false, false},
      {"*", 6, MYR_OP_MULTIPLY, false, false},
      {"/", 6, MYR_OP_DIVIDE, false, false},
  };
  for (uint32_t i = 0; i < MYR_COUNT_OF(operators); i++)
    if (strncmp(text, operators[i].symbol, strlen(operators[i].symbol)) == 0)
      return &operators[i];
  return NULL;
}

/* Takes operators that bind more tightly than `tightest`. */
static myr_status parse_binary(expression *e, int tightest, uint32_t *code) {
  MYR_TRY(parse_unary(e, code));
  for (int previous = 0;;) {
    skip_blanks(e);
    const binary_operator *next = operator_at(e->at);
    if (!next || next->precedence <= tightest)
      return MYR_OK;
    if (next->precedence == ORDERING && previous == ORDERING)
      return REJECT(e, e->at, "comparisons cannot be chained; write 'a < b && b < c'");
    previous = next->precedence;
    e->at += strlen(next->symbol);
    uint32_t left = *code, right = MYR_CODE_FALSE;
    MYR_TRY(parse_binary(e, next->precedence, &right));
    MYR_TRY(emit(e, next->op, next->swapped ? right : left, next->swapped ? left : right, code));
    if (next->negated)
      MYR_TRY(emit(e, MYR_OP_NOT, *code, MYR_CODE_FALSE, code));
  }
}

static myr_status parse_whole(expression e, uint32_t *code) {
  if (e.value->type == MYR_JSON_NUMBER || e.value->type == MYR_JSON_BOOLEAN) {
    *code = myr_emit_constant(e.c, (float)e.value->number);
    return MYR_OK;
  }
  if (e.value->type != MYR_JSON_STRING)
    return myr_reject_type(&e.c->reader, e.value, "a number, a boolean or an expression in quotes");
  MYR_TRY(myr_count_text(e.c, e.value));
  e.at = e.value->text;
  MYR_TRY(parse_binary(&e, 0, code));
  return *e.at ? reject_token(&e, "an operator") : MYR_OK;
}

myr_status myr_compile_expression(myr_compiler *c, const myr_json *value, uint32_t clock,
                                  uint32_t *code) {
  MYR_TRY(parse_whole((expression){c, value, NULL, clock, 0}, code));
  return c->scratch.failed ? myr_compiler_out_of_memory(c) : MYR_OK;
}

myr_status myr_compile_key(myr_compiler *c, const myr_json *entry, uint32_t clock, uint32_t *code) {
  myr_json name = {.type = MYR_JSON_STRING,
                   .offset = entry->key_offset,
                   .text = entry->key,
                   .key = entry->key,
                   .parent = entry->parent};
  const char *end = entry->key;
  while (myr_is_name_part(*end))
    end++;
  if (*end || !myr_is_name_start(*entry->key))
    return myr_reject_key(&c->reader, entry,
                          "this must be the name of a fact or a condition; give an expression a "
                          "name under \"conditions\"");
  return myr_compile_expression(c, &name, clock, code);
}
