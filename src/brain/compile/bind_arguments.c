/* Binding a task node's arguments. */
#include "brain/compiler.h"

#include <string.h>

/* Each has its own content, so that no linker can merge them. */
const char *const myr_list_marker[] = {NULL, "list"};
const char *const myr_fact_marker[] = {NULL, "fact"};
const char *const myr_point_fact_marker[] = {NULL, "point fact"};
const char *const myr_assignments_marker[] = {NULL, "assignments"};
const char *const myr_amounts_marker[] = {NULL, "amounts"};
const char *const myr_scoring_marker[] = {NULL, "scoring"};
const char *const myr_name_or_point_marker[] = {NULL, "name or point"};
const char *const myr_name_or_flag_marker[] = {NULL, "name or flag"};

myr_status myr_bind_point(myr_compiler *c, const myr_json *value, uint32_t clock,
                          myr_bound_argument *bound) {
  const myr_json *given =
      c->frame && value->text ? myr_json_get(c->frame->given, value->text) : NULL;
  if (given && c->frame->values[given->index].type == MYR_ARGUMENT_POINT) {
    *bound = c->frame->values[given->index];
    return MYR_OK;
  }
  if (value->type == MYR_JSON_STRING) {
    MYR_TRY(myr_expect_name(&c->reader, value, value->text));
    return myr_resolve_point(c, value, value->text, &bound->fact);
  }
  if (value->type != MYR_JSON_ARRAY || value->count < 2 || value->count > 3)
    return myr_reject(&c->reader, value, "'%s' must be [x, z], [x, y, z] or a point's name",
                      value->key);
  bound->literal = true;
  MYR_JSON_EACH(item, value) {
    uint32_t *code = &bound->code[value->count == 2 ? item->index * 2 : item->index];
    MYR_TRY(myr_compile_expression(c, item, clock, code));
    if (!myr_is_coordinate(c->program->code[*code].constant))
      return myr_reject(&c->reader, item, "a coordinate must be within %.0f m of the origin",
                        (double)MYR_MAX_COORDINATE);
  }
  return MYR_OK;
}

static myr_status bind_fact_argument(myr_compiler *c, const myr_json *value, bool must_be_point,
                                     myr_bound_argument *bound) {
  const char *name = "";
  MYR_TRY(myr_read_name(&c->reader, value, &name));
  const myr_json *given = c->frame ? myr_json_get(c->frame->given, name) : NULL;
  const myr_json *declared = myr_json_get(c->facts, name);
  uint32_t fact = given      ? c->frame->values[given->index].fact
                  : declared ? declared->index
                             : MYR_NONE;
  if (fact < c->facts->count &&
      !(must_be_point && c->program->facts[fact].type == MYR_FACT_NUMBER)) {
    c->is_fact_used[fact] = true;
    bound->choice = fact;
    return MYR_OK;
  }
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(entry, c->facts) {
    if (!must_be_point || c->program->facts[entry->index].type != MYR_FACT_NUMBER)
      myr_suggestion_offer(&suggestion, entry->key);
  }
  return myr_reject(&c->reader, value, "'%s' must name a %sfact that is declared under \"facts\"%s",
                    value->key, must_be_point ? "point or subject " : "",
                    myr_suggestion_hint(&suggestion));
}

static myr_status bind_assignment(myr_compiler *c, const myr_json *entry, uint32_t clock,
                                  myr_bound_item *item) {
  myr_json name = {.type = MYR_JSON_STRING,
                   .offset = entry->key_offset,
                   .text = entry->key,
                   .key = entry->key,
                   .parent = entry->parent};
  myr_bound_argument *value = item->arguments;
  MYR_TRY(bind_fact_argument(c, &name, false, value));
  item->kind = value->choice;
  myr_fact_type type = c->program->facts[item->kind].type;
  *value = (myr_bound_argument){
      .type = type == MYR_FACT_NUMBER ? MYR_ARGUMENT_NUMBER : MYR_ARGUMENT_POINT, .fact = MYR_NONE};
  if (type == MYR_FACT_NUMBER)
    return myr_compile_expression(c, entry, clock, &value->code[0]);
  if (type == MYR_FACT_SUBJECT && entry->type == MYR_JSON_ARRAY)
    return myr_reject(&c->reader, entry, "'%s' is a subject, so it takes a name or null",
                      entry->key);
  return entry->type == MYR_JSON_NULL ? MYR_OK : myr_bind_point(c, entry, clock, value);
}

static myr_status bind_named_amount(myr_compiler *c, const myr_json *entry, uint32_t clock,
                                    myr_bound_item *item) {
  const myr_json *own = myr_json_get(c->facts, entry->key);
  MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
  if (own)
    c->is_fact_used[own->index] = true;
  *item->arguments = (myr_bound_argument){.type = MYR_ARGUMENT_NUMBER,
                                          .fact = MYR_NONE,
                                          .text = myr_arena_string(&c->program->arena, entry->key)};
  return myr_compile_expression(c, entry, clock, &item->arguments->code[0]);
}

static myr_status bind_assignments(myr_compiler *c, const myr_json *value, bool are_own,
                                   uint32_t clock, myr_bound_argument *bound) {
  MYR_TRY(myr_expect(&c->reader, value, MYR_JSON_OBJECT));
  if (!value->count || value->count > MYR_MAX_ASSIGNMENTS)
    return myr_reject(&c->reader, value, "'%s' needs from 1 to %d entries", value->key,
                      MYR_MAX_ASSIGNMENTS);
  bound->choice = c->program->node_count - 1;
  bound->item_count = value->count;
  bound->items = MYR_TAKE(&c->program->arena, myr_bound_item, value->count);
  if (!bound->items)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(entry, value) {
    myr_bound_item *item = &bound->items[entry->index];
    MYR_TRY(are_own ? bind_assignment(c, entry, clock, item)
                    : bind_named_amount(c, entry, clock, item));
  }
  return MYR_OK;
}

static myr_status bind_name_or_point(myr_compiler *c, const myr_json *value, uint32_t clock,
                                     myr_bound_argument *bound) {
  const char *name = "";
  if (value->type == MYR_JSON_STRING)
    MYR_TRY(myr_read_name(&c->reader, value, &name));
  if (!*name || myr_json_get(c->facts, name) || myr_is_host_point(c, name) ||
      (c->frame && myr_json_get(c->frame->given, name)))
    MYR_TRY(myr_bind_point(c, value, clock, bound));
  bound->text = myr_arena_string(&c->program->arena, name);
  return MYR_OK;
}

static myr_status bind_name_or_flag(myr_compiler *c, const myr_json *value, uint32_t clock,
                                    myr_bound_argument *bound) {
  myr_json flag = *value;
  if (value->type == MYR_JSON_STRING && !(c->frame && myr_json_get(c->frame->given, value->text))) {
    MYR_TRY(myr_expect_name(&c->reader, value, value->text));
    bound->text = myr_arena_string(&c->program->arena, value->text);
    flag.type = MYR_JSON_BOOLEAN;
    flag.number = 1;
  }
  return myr_compile_expression(c, &flag, clock, &bound->code[0]);
}

static myr_status bind_value(myr_compiler *c, const myr_argument_spec *def, const myr_json *value,
                             uint32_t clock, myr_bound_argument *bound) {
  if (def->choices == myr_name_or_point_marker)
    return bind_name_or_point(c, value, clock, bound);
  if (def->choices == myr_name_or_flag_marker)
    return bind_name_or_flag(c, value, clock, bound);
  if (def->type == MYR_ARGUMENT_POINT)
    return myr_bind_point(c, value, clock, bound);
  if (def->choices == myr_assignments_marker || def->choices == myr_amounts_marker)
    return bind_assignments(c, value, def->choices == myr_assignments_marker, clock, bound);
  if (def->choices == myr_fact_marker || def->choices == myr_point_fact_marker)
    return bind_fact_argument(c, value, def->choices == myr_point_fact_marker, bound);
  if (def->type == MYR_ARGUMENT_TEXT) {
    MYR_TRY(def->choices ? myr_read_choice(&c->reader, value, def->choices, &bound->choice)
                         : myr_expect(&c->reader, value, MYR_JSON_STRING));
    MYR_TRY(myr_count_text(c, value));
    bound->text = myr_arena_string(&c->program->arena, value->text);
    return MYR_OK;
  }
  return def->type == MYR_ARGUMENT_AMOUNT
             ? myr_compile_amount(c, value, clock, &bound->code[0])
             : myr_compile_expression(c, value, clock, &bound->code[0]);
}

/* The node's own value comes first, then the brain's declaration, then the task's default. */
static myr_status bind_argument(myr_compiler *c, const myr_argument_spec *def, const myr_json *node,
                                const myr_json *declared, uint32_t clock,
                                myr_bound_argument *bound) {
  const char *type = myr_json_get(node, "type")->text;
  const myr_json *value = myr_json_get(node, def->name);
  *bound = (myr_bound_argument){.type = def->type, .fact = MYR_NONE, .text = ""};
  bound->choice = def->choices == myr_fact_marker ? MYR_NONE : 0;
  if (def->choices == myr_scoring_marker)
    return MYR_OK;
  if (!value)
    value = myr_json_get(declared, def->name);
  if (value)
    return bind_value(c, def, value, clock, bound);
  if (def->required)
    return myr_reject(&c->reader, node, "'%s' needs the key '%s'", type, def->name);
  bool is_number = def->type == MYR_ARGUMENT_NUMBER || def->type == MYR_ARGUMENT_AMOUNT;
  myr_json fallback = {.type = is_number ? MYR_JSON_NUMBER : MYR_JSON_STRING,
                       .offset = node->offset,
                       .key = def->name,
                       .number = def->number,
                       .text = def->text};
  return is_number || def->text ? bind_value(c, def, &fallback, clock, bound) : MYR_OK;
}

/* What a list is being bound for. */
typedef struct listing {
  const myr_task_def *task;
  const myr_list_def *def;
  myr_bound_argument *arguments, *list;
  uint32_t clock;
} listing;

static myr_status read_kind(myr_compiler *c, const listing *l, const myr_json *json,
                            uint32_t *kind) {
  const char *types[33] = {0};
  const myr_json *type;
  for (uint32_t i = 0; i < l->def->kind_count; i++)
    types[i] = l->def->kinds[i].type;
  MYR_TRY(myr_expect(&c->reader, json, MYR_JSON_OBJECT));
  MYR_TRY(myr_require(&c->reader, json, "type", &type));
  MYR_TRY(myr_read_choice(&c->reader, type, types, kind));
  uint32_t clashes = l->def->kinds[*kind].excludes & l->list->choice;
  if (clashes)
    return myr_reject(&c->reader, type, "'%s' cannot be listed, as '%s' already is", type->text,
                      types[myr_lowest_bit(clashes)]);
  l->list->choice |= 1U << *kind;
  return MYR_OK;
}

static myr_status bind_item(myr_compiler *c, const listing *l, const myr_json *json,
                            myr_bound_item *item) {
  const char *keys[MYR_MAX_ARGUMENTS + MYR_ITEM_ARGUMENTS + 2] = {"type"};
  uint32_t key_count = 1;
  MYR_TRY(read_kind(c, l, json, &item->kind));
  const myr_item_def *def = &l->def->kinds[item->kind];
  for (uint32_t i = 0; i < MYR_ITEM_ARGUMENTS; i++)
    if (def->arguments[i].name)
      keys[key_count++] = def->arguments[i].name;
  for (uint32_t left = def->sets; left; left &= left - 1)
    keys[key_count++] = l->task->arguments[myr_lowest_bit(left)].name;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  for (uint32_t i = 0; i < MYR_ITEM_ARGUMENTS; i++)
    if (def->arguments[i].name)
      MYR_TRY(bind_argument(c, &def->arguments[i], json, NULL, l->clock, &item->arguments[i]));
  for (uint32_t left = def->sets; left; left &= left - 1)
    MYR_TRY(bind_argument(c, &l->task->arguments[myr_lowest_bit(left)], json, NULL, l->clock,
                          &l->arguments[myr_lowest_bit(left)]));
  return MYR_OK;
}

static myr_status bind_list(myr_compiler *c, const listing *l, const myr_json *node,
                            const char *key) {
  const myr_json *json;
  MYR_TRY(myr_require(&c->reader, node, key, &json));
  MYR_TRY(myr_expect(&c->reader, json, MYR_JSON_ARRAY));
  if (!json->count || json->count > l->def->most_items)
    return myr_reject(&c->reader, json, "'%s' needs from 1 to %u entries", key, l->def->most_items);
  *l->list =
      (myr_bound_argument){.type = MYR_ARGUMENT_TEXT,
                           .text = "",
                           .items = MYR_TAKE(&c->program->arena, myr_bound_item, json->count),
                           .item_count = json->count};
  if (!l->list->items)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(item, json) {
    MYR_TRY(bind_item(c, l, item, &l->list->items[item->index]));
  }
  const char *complaint = l->def->complain(c->program, l->arguments, &key);
  return complaint ? myr_reject(&c->reader, myr_json_get(node, key), "%s", complaint) : MYR_OK;
}

myr_status myr_bind_arguments(myr_compiler *c, const myr_json *json, const myr_task_def *task,
                              uint32_t clock, bool may_have_child, myr_bound_argument **bound) {
  const char *keys[MYR_MAX_ARGUMENTS + 4] = {0};
  const myr_json *declared = myr_json_get(c->tasks, task->name);
  const myr_list_def *list =
      task->argument_count && task->arguments->choices == myr_list_marker ? task->context : NULL;
  uint32_t in_items = 0, key_count = 0;
  for (uint32_t i = 0; list && i < list->kind_count; i++)
    in_items |= list->kinds[i].sets;
  for (uint32_t i = 0; i < task->argument_count; i++)
    if (!(in_items >> i & 1))
      keys[key_count++] = task->arguments[i].name;
  MYR_TRY(myr_expect_keys(&c->reader, declared, keys));
  keys[key_count] = "name";
  keys[key_count + 1] = "type";
  keys[key_count + 2] = may_have_child ? myr_optional_child_key.name : NULL;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  *bound = MYR_TAKE(&c->program->arena, myr_bound_argument, task->argument_count);
  if (!*bound)
    return myr_compiler_out_of_memory(c);
  for (uint32_t i = list != NULL; i < task->argument_count; i++)
    MYR_TRY(bind_argument(c, &task->arguments[i], json, declared, clock, &(*bound)[i]));
  return list ? bind_list(c, &(listing){task, list, *bound, *bound, clock}, json,
                          task->arguments->name)
              : MYR_OK;
}

/* Without the game's definition, a declaration's defaults are all that is known of the types.
 * Text may be a name, an expression or plain text, so it is left for the game to judge. */
myr_status myr_check_against_declaration(myr_compiler *c, const myr_json *json,
                                         const myr_json *declared, uint32_t clock) {
  MYR_JSON_EACH(value, declared->count ? json : NULL) {
    const myr_json *fallback = myr_json_get(declared, value->key);
    myr_bound_argument unused = {0};
    if (fallback && fallback->type == MYR_JSON_ARRAY)
      MYR_TRY(myr_bind_point(c, value, clock, &unused));
    else if (fallback && fallback->type != MYR_JSON_STRING && fallback->type != MYR_JSON_NULL)
      MYR_TRY(myr_compile_expression(c, value, clock, &unused.code[0]));
    if (fallback || myr_is_ignored_key(value->key) || strcmp(value->key, "type") == 0 ||
        strcmp(value->key, "name") == 0)
      continue;
    myr_suggestion suggestion = myr_suggestion_make(value->key);
    MYR_JSON_EACH(argument, declared) {
      myr_suggestion_offer(&suggestion, argument->key);
    }
    return myr_reject_key(&c->reader, value, "unknown key '%.200s'%s", value->key,
                          myr_suggestion_hint(&suggestion));
  }
  return MYR_OK;
}
