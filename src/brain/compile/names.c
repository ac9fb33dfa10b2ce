/* The names that a brain declares or borrows from its host, and the slots that they resolve to. */
#include "brain/brain.h"
#include "brain/compiler.h"

#include <string.h>

static bool is_identifier(const char *name) {
  if (!myr_is_name_start(*name) || strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
    return false;
  while (myr_is_name_part(*name))
    name++;
  return !*name;
}

static myr_status check_count(const myr_compiler *c, const myr_json *list) {
  if (list && list->count > MYR_MAX_NAMES)
    return myr_reject(&c->reader, list, "'%s' has %u entries, and the limit is %d", list->key,
                      list->count, MYR_MAX_NAMES);
  return MYR_OK;
}

static myr_status check_section(const myr_compiler *c, const myr_json *const *sections,
                                const myr_json *section) {
  MYR_TRY(myr_expect(&c->reader, section, MYR_JSON_OBJECT));
  MYR_TRY(check_count(c, section));
  MYR_JSON_EACH(entry, section) {
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
    if (!is_identifier(entry->key))
      return myr_reject_key(&c->reader, entry,
                            "'%s' could not be used in an expression: a name has letters, digits "
                            "and '_', starts with no digit, and is not true or false",
                            entry->key);
    for (uint32_t i = 0; sections[i] != section; i++)
      if (sections[i] && myr_json_get(sections[i], entry->key))
        return myr_reject_key(&c->reader, entry, "'%s' is already declared under '%s'", entry->key,
                              sections[i]->key);
  }
  return MYR_OK;
}

myr_fact_info *myr_add_fact(myr_compiler *c, const char *name, myr_fact_type type,
                            myr_fact_origin origin) {
  myr_program *program = c->program;
  myr_fact_info *facts = myr_arena_grow(&c->scratch, program->facts, program->fact_count,
                                        &c->fact_capacity, sizeof *facts);
  myr_call *calls = myr_arena_grow(&c->scratch, program->calls, program->fact_count,
                                   &c->call_capacity, sizeof *calls);
  const char *copy = myr_arena_string(&program->arena, name);
  c->scratch.failed |= !copy;
  if (c->scratch.failed)
    return NULL;
  program->facts = facts;
  program->calls = calls;
  calls[program->fact_count] = (myr_call){0};
  facts[program->fact_count] =
      (myr_fact_info){.name = copy, .type = type, .origin = origin, .host_index = MYR_NONE};
  return &facts[program->fact_count++];
}

myr_fact_type myr_type_of_fact(const myr_json *initial) {
  const char *text = initial->text;
  bool names_actor = text && myr_is_name_start(*text) && strcmp(text, "true") != 0 &&
                     strcmp(text, "false") != 0 && !strpbrk(text, "()");
  return initial->type == MYR_JSON_ARRAY                 ? MYR_FACT_POINT
         : initial->type == MYR_JSON_NULL || names_actor ? MYR_FACT_SUBJECT
                                                         : MYR_FACT_NUMBER;
}

static myr_status declare_fact(myr_compiler *c, const myr_json *entry) {
  myr_fact_type type = myr_type_of_fact(entry);
  myr_fact_info *fact = myr_add_fact(c, entry->key, type, MYR_FROM_BRAIN);
  if (!fact)
    return myr_compiler_out_of_memory(c);
  if (type == MYR_FACT_SUBJECT && entry->text) {
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->text));
    fact->initial_actor = myr_arena_string(&c->program->arena, entry->text);
  }
  return type == MYR_FACT_POINT ? myr_read_point(&c->reader, entry, &fact->initial_point) : MYR_OK;
}

static myr_status read_initial_values(myr_compiler *c) {
  myr_program *program = c->program;
  MYR_JSON_EACH(entry, c->parameters) {
    myr_parameter_info *parameter = &program->parameters[entry->index];
    parameter->name = myr_arena_string(&program->arena, entry->key);
    MYR_TRY(myr_read_constant(c, entry, &parameter->value));
  }
  MYR_JSON_EACH(entry, c->facts) {
    float number = 0;
    uint32_t actor;
    if (entry->type == MYR_JSON_OBJECT)
      MYR_TRY(myr_compile_drift(c, entry, &number));
    else if (program->facts[entry->index].type == MYR_FACT_NUMBER)
      MYR_TRY(myr_read_constant(c, entry, &number));
    else if (entry->type == MYR_JSON_STRING)
      MYR_TRY(myr_resolve_point(c, entry, entry->text, &actor));
    program->facts[entry->index].initial_number = number;
  }
  return MYR_OK;
}

/* Adds a copy of `entry`, which shares its children. */
static myr_status add_copy(myr_compiler *c, myr_json *section, const myr_json *entry,
                           const char *name, myr_json_type type) {
  myr_json *copy = myr_json_new(&c->scratch, type);
  if (!copy)
    return myr_compiler_out_of_memory(c);
  *copy = *entry;
  copy->type = type;
  copy->key = name;
  copy->next = NULL;
  if (!myr_json_append(&c->scratch, section, copy))
    return myr_compiler_out_of_memory(c);
  copy->parent = entry->parent; /* for the paths in errors */
  if (section->count > MYR_MAX_NAMES)
    return myr_reject(&c->reader, entry, "with those of the subtrees, '%s' passes the limit of %d",
                      entry->parent->key, MYR_MAX_NAMES);
  return MYR_OK;
}

/* Both forms of "tasks" become an object, whose values are the declared arguments. */
static myr_status gather_tasks(myr_compiler *c, const myr_json *tasks) {
  if (tasks && tasks->type != MYR_JSON_ARRAY && tasks->type != MYR_JSON_OBJECT)
    return myr_reject_type(&c->reader, tasks, "a list of names, or an object of arguments by name");
  MYR_TRY(check_count(c, tasks));
  MYR_JSON_EACH(entry, tasks) {
    const char *name = entry->key;
    MYR_TRY(name ? myr_expect(&c->reader, entry, MYR_JSON_OBJECT)
                 : myr_read_name(&c->reader, entry, &name));
    MYR_TRY(myr_expect_name(&c->reader, entry, name));
    const myr_json *earlier = myr_json_get(c->tasks, name);
    if (earlier && earlier->parent == tasks)
      return myr_reject(&c->reader, entry, "the task '%s' is declared twice", name);
    if (!earlier)
      MYR_TRY(add_copy(c, c->tasks, entry, name, MYR_JSON_OBJECT));
  }
  return MYR_OK;
}

/* Facts and tasks are the whole brain's, wherever they are declared. The first declaration holds.
 */
static myr_status gather_names(myr_compiler *c, const myr_json *definition) {
  static const char *const keys[] = {"version", "parameters", "facts", "conditions",
                                     "tasks",   "subtrees",   "root",  NULL};
  const myr_json *root, *subtrees = myr_json_get(definition, "subtrees");
  const myr_json *sections[] = {myr_json_get(definition, "parameters"),
                                myr_json_get(definition, "facts"),
                                myr_json_get(definition, "conditions")};
  MYR_TRY(myr_expect_version(&c->reader, definition, MYR_BRAIN_VERSION));
  MYR_TRY(myr_expect_keys(&c->reader, definition, keys));
  for (uint32_t i = 0; i < MYR_COUNT_OF(sections); i++)
    MYR_TRY(check_section(c, sections, sections[i]));
  MYR_JSON_EACH(fact, sections[1]) {
    if (!myr_json_get(c->facts, fact->key) && !myr_json_get(c->parameters, fact->key) &&
        !myr_json_get(c->conditions, fact->key))
      MYR_TRY(add_copy(c, c->facts, fact, fact->key, fact->type));
  }
  MYR_TRY(gather_tasks(c, myr_json_get(definition, "tasks")));
  if (definition != c->document) /* whose own is asked for after its conditions */
    MYR_TRY(myr_require(&c->reader, definition, "root", &root));
  MYR_TRY(myr_expect(&c->reader, subtrees, MYR_JSON_OBJECT));
  MYR_JSON_EACH(subtree, subtrees) {
    MYR_TRY(gather_names(c, subtree));
  }
  return MYR_OK;
}

myr_status myr_declare_names(myr_compiler *c, const myr_json *document) {
  myr_program *program = c->program;
  myr_json **tables[] = {&c->facts,       &c->tasks,     &c->host_facts, &c->task_types,
                         &c->path_counts, &c->cooldowns, &c->ready_calls};
  for (uint32_t i = 0; i < MYR_COUNT_OF(tables); i++)
    if (!(*tables[i] = myr_json_new(&c->scratch, MYR_JSON_OBJECT)))
      return myr_compiler_out_of_memory(c);
  c->document = document;
  c->parameters = myr_json_get(document, "parameters");
  c->conditions = myr_json_get(document, "conditions");
  MYR_TRY(gather_names(c, document));
  program->parameter_count = c->parameters ? c->parameters->count : 0;
  program->parameters = MYR_TAKE(&program->arena, myr_parameter_info, program->parameter_count);
  c->named = MYR_TAKE(&c->scratch, myr_named_condition, c->conditions ? c->conditions->count : 0);
  c->is_fact_used = MYR_TAKE(&c->scratch, bool, c->facts->count);
  if (program->arena.failed || c->scratch.failed)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(entry, c->facts) {
    MYR_TRY(declare_fact(c, entry));
  }
  MYR_TRY(read_initial_values(c));
  MYR_JSON_EACH(entry, c->conditions) { /* so that an unused one is checked too */
    uint32_t code;
    MYR_TRY(myr_compile_expression(c, entry, MYR_ROOT_CLOCK, &code));
  }
  return MYR_OK;
}

static uint32_t find_host_fact(const myr_program_def *def, const char *name, bool is_point) {
  for (uint32_t i = 0; i < def->host_fact_count; i++)
    if ((def->host_facts[i].type != MYR_FACT_NUMBER) == is_point &&
        !def->host_facts[i].point_count && strcmp(def->host_facts[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

bool myr_is_host_point(const myr_compiler *c, const char *name) {
  return find_host_fact(c->def, name, true) != MYR_NONE;
}

uint32_t myr_use_host_fact(myr_compiler *c, const char *name, bool is_point) {
  char key[MYR_MAX_NAME + 2]; /* a number and a point may have the same name */
  myr_text text = myr_text_make(key, sizeof key);
  myr_text_add(&text, "%c%s", is_point ? 'p' : 'n', name);
  const myr_json *used = myr_json_get(c->host_facts, key);
  if (used)
    return (uint32_t)used->number;
  uint32_t index = find_host_fact(c->def, name, is_point);
  if (index == MYR_NONE && !c->host_unknown && !(is_point && c->def->allow_missing_points))
    return MYR_NONE;
  myr_fact_type assumed = is_point ? MYR_FACT_SUBJECT : MYR_FACT_NUMBER;
  myr_fact_info *fact = index == MYR_NONE
                            ? myr_add_fact(c, name, assumed, MYR_FROM_NOWHERE)
                            : myr_add_fact(c, name, c->def->host_facts[index].type, MYR_FROM_HOST);
  myr_json *entry = myr_json_new(&c->scratch, MYR_JSON_NUMBER);
  const char *kept_key = myr_arena_string(&c->scratch, key);
  if (!fact || !entry || !kept_key)
    return MYR_NONE;
  fact->host_index = index;
  entry->key = kept_key;
  entry->number = c->program->fact_count - 1;
  return myr_json_append(&c->scratch, c->host_facts, entry) ? c->program->fact_count - 1 : MYR_NONE;
}

myr_status myr_resolve_point(myr_compiler *c, const myr_json *where, const char *name,
                             uint32_t *fact) {
  const myr_json *declared = myr_json_get(c->facts, name);
  if ((declared && c->program->facts[declared->index].type == MYR_FACT_NUMBER) ||
      myr_json_get(c->parameters, name) || myr_json_get(c->conditions, name))
    return myr_reject(&c->reader, where, "'%s' is a number, and a point is needed here", name);
  if (declared)
    c->is_fact_used[declared->index] = true;
  *fact = declared ? declared->index : myr_use_host_fact(c, name, true);
  if (c->scratch.failed)
    return myr_compiler_out_of_memory(c);
  if (*fact != MYR_NONE)
    return MYR_OK;
  const char *meaning = c->host.explain ? c->host.explain(c->host.context, name) : NULL;
  if (meaning)
    return myr_reject(&c->reader, where, "'%s' %s", name, meaning);
  myr_suggestion suggestion = myr_suggestion_make(name);
  myr_offer_names(c, true, &suggestion);
  return myr_reject(&c->reader, where, "no point, fact or actor is called '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

void myr_offer_names(const myr_compiler *c, bool points, myr_suggestion *suggestion) {
  MYR_JSON_EACH(entry, c->facts) {
    if ((c->program->facts[entry->index].type != MYR_FACT_NUMBER) == points)
      myr_suggestion_offer(suggestion, entry->key);
  }
  const myr_json *numbers[] = {c->parameters, c->conditions, c->frame ? c->frame->parameters : NULL,
                               c->frame ? c->frame->conditions : NULL};
  for (uint32_t i = 0; !points && i < MYR_COUNT_OF(numbers); i++) {
    MYR_JSON_EACH(entry, numbers[i]) {
      myr_suggestion_offer(suggestion, entry->key);
    }
  }
  for (uint32_t i = 0; i < c->def->host_fact_count; i++)
    if ((c->def->host_facts[i].type != MYR_FACT_NUMBER) == points &&
        !c->def->host_facts[i].point_count)
      myr_suggestion_offer(suggestion, c->def->host_facts[i].name);
  if (!points)
    myr_suggestion_offer(suggestion, "state_time");
}
