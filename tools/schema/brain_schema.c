/* Makes the JSON Schema of a brain from the node kinds' descriptors and the built-in tasks.
 *
 *   brain_schema write|check BASE SCHEMA
 *
 * BASE has the top level and the types of value. `check` fails if SCHEMA is not what `write` gives.
 */
#include "schema.h"
#include "world/bodiless.h"

#include <stdlib.h>

static const char *const node_keys[] = {"type", "name", NULL};

static _Noreturn void fail(const char *what, const char *subject) {
  fprintf(stderr, "brain_schema: %s: %s\n", subject, what);
  exit(1);
}

static void *must_take(myr_arena *arena, size_t count, size_t size) {
  void *memory = myr_arena_take(arena, count, size);
  if (!memory)
    fail("out of memory", "the schema");
  return memory;
}

/* ---- Tasks, whose arguments are turned into keys ---- */

static void add_key(myr_form *form, const myr_key_def *key) {
  uint32_t count = 0;
  while (form->keys[count])
    count++;
  if (count == MYR_MAX_FORM_KEYS)
    fail("it has more keys than MYR_MAX_FORM_KEYS", form->type);
  form->keys[count] = key;
}

static myr_key_type type_of_argument(const myr_argument_spec *spec) {
  switch (spec->type) {
  case MYR_ARGUMENT_NUMBER: return MYR_KEY_NUMBER;
  case MYR_ARGUMENT_AMOUNT: return MYR_KEY_AMOUNT;
  case MYR_ARGUMENT_POINT: return MYR_KEY_POINT;
  default: return spec->choices && spec->choices[0] ? MYR_KEY_CHOICE : MYR_KEY_NAME;
  }
}

static myr_key_def *key_of_argument(myr_arena *arena, const myr_argument_spec *spec,
                                    const myr_argument_help *help) {
  myr_key_def *key = must_take(arena, 1, sizeof *key);
  bool is_number = spec->type == MYR_ARGUMENT_NUMBER || spec->type == MYR_ARGUMENT_AMOUNT;
  *key = (myr_key_def){.name = spec->name,
                       .help = help->text,
                       .type = help->most ? MYR_KEY_LIMIT : type_of_argument(spec),
                       .is_required = spec->required,
                       .has_default = is_number && !spec->required && spec->number < MYR_VERY_LARGE,
                       .default_value = spec->number,
                       .least = help->least,
                       .most = help->most,
                       .choices = spec->choices};
  if (spec->choices == myr_assignments_marker || spec->choices == myr_amounts_marker) {
    key->type = spec->choices == myr_amounts_marker ? MYR_KEY_NUMBER : MYR_KEY_FACT_VALUE;
    key->shape = MYR_BY_NAME;
    key->least = 1;
    key->most = MYR_MAX_ASSIGNMENTS;
  }
  if (spec->choices == myr_scoring_marker) {
    *key = strcmp(spec->name, myr_applies_key.name) == 0 ? myr_applies_key : myr_considerations_key;
    key->help = help->text;
  }
  for (uint32_t i = 0; key->type == MYR_KEY_CHOICE && spec->text && spec->choices[i]; i++)
    if (strcmp(spec->choices[i], spec->text) == 0) {
      key->has_default = true;
      key->default_value = (float)i;
    }
  if (key->type != MYR_KEY_CHOICE && spec->text) {
    char text[512];
    snprintf(text, sizeof text, "%s%sDefault %s.", help->text ? help->text : "",
             help->text ? " " : "", spec->text);
    key->help = myr_arena_string(arena, text);
  }
  return key;
}

static const myr_key_def *key_of_task(myr_arena *arena, const myr_described_task *task,
                                      uint32_t index) {
  return key_of_argument(arena, &task->def.arguments[index], &task->help.arguments[index]);
}

/* An item's own argument hides one of the task's that has the same name. */
static const myr_form *form_of_item(myr_arena *arena, const myr_described_task *task,
                                    const myr_item_def *item) {
  myr_form *form = must_take(arena, 1, sizeof *form);
  *form = (myr_form){.type = item->type, .help = item->help};
  for (uint32_t i = 0; i < MYR_ITEM_ARGUMENTS; i++)
    if (item->arguments[i].name)
      add_key(form, key_of_argument(arena, &item->arguments[i], &(myr_argument_help){0}));
  for (uint32_t left = item->sets; left; left &= left - 1) {
    const myr_key_def *key = key_of_task(arena, task, myr_lowest_bit(left));
    bool is_hidden = false;
    for (uint32_t i = 0; form->keys[i]; i++)
      is_hidden |= strcmp(form->keys[i]->name, key->name) == 0;
    if (!is_hidden)
      add_key(form, key);
  }
  return form;
}

static bool is_lease_type(const char *type) {
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (myr_node_defs[kind]->family == MYR_FAMILY_LEASE &&
        strcmp(myr_node_defs[kind]->form.type, type) == 0)
      return true;
  return false;
}

static myr_form form_of_task(myr_arena *arena, const myr_described_task *task) {
  const myr_task_def *def = &task->def;
  myr_form form = {.type = def->name, .help = task->help.text};
  uint32_t written_elsewhere = 0; /* a bit for each argument */
  if (def->argument_count && def->arguments->choices == myr_list_marker) {
    const myr_list_def *list = def->context;
    const myr_form **items = must_take(arena, list->kind_count + 1, sizeof(const myr_form *));
    myr_key_def *key = must_take(arena, 1, sizeof *key);
    written_elsewhere = 1;
    for (uint32_t i = 0; i < list->kind_count; i++) {
      items[i] = form_of_item(arena, task, &list->kinds[i]);
      written_elsewhere |= list->kinds[i].sets;
    }
    *key = (myr_key_def){.name = def->arguments->name,
                         .help = task->help.arguments[0].text,
                         .type = MYR_KEY_VARIANT,
                         .shape = MYR_LIST,
                         .is_required = true,
                         .least = 1,
                         .most = list->most_items,
                         .forms = items};
    add_key(&form, key);
  }
  for (uint32_t i = 0; i < def->argument_count; i++)
    if (!(written_elsewhere >> i & 1))
      add_key(&form, key_of_task(arena, task, i));
  if (is_lease_type(def->name))
    add_key(&form, &myr_optional_child_key);
  return form;
}

/* ---- Nodes ---- */

/* A lease is described by its task. */
static bool is_written_by_type(uint32_t kind) {
  myr_node_family family = myr_node_defs[kind]->family;
  return kind != MYR_NODE_TASK && family != MYR_FAMILY_PART && family != MYR_FAMILY_LEASE;
}

/* Any other type may be a task of the game's, so the known ones are only examples. */
static void put_node_properties(myr_json_writer *json) {
  myr_described_task task;
  myr_put_object(json, "properties");
  myr_put_object(json, "type");
  myr_put_list(json, "allOf");
  put_reference(json, NULL, "name");
  myr_end_list(json);
  myr_put_list(json, "examples");
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (is_written_by_type(kind))
      myr_put_text(json, NULL, myr_node_defs[kind]->form.type);
  for (uint32_t i = 0; myr_builtin_task_at(i, &task); i++)
    myr_put_text(json, NULL, task.def.name);
  myr_end_list(json);
  myr_end_object(json);
  put_reference(json, "name", "name");
  myr_end_object(json);
}

/* For editors, to group the types by. */
static void put_families(myr_json_writer *json) {
  static const char *const names[MYR_FAMILY_PART + 1] = {
      [MYR_FAMILY_MACHINE] = "machine",     [MYR_FAMILY_COMPOSITE] = "composite",
      [MYR_FAMILY_CONDITION] = "condition", [MYR_FAMILY_DECORATOR] = "decorator",
      [MYR_FAMILY_SUBTREE] = "subtree",     [MYR_FAMILY_UTILITY] = "utility",
      [MYR_FAMILY_PLANNER] = "planner"};
  myr_put_object(json, "x-families");
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (names[myr_node_defs[kind]->family])
      myr_put_text(json, myr_node_defs[kind]->form.type, names[myr_node_defs[kind]->family]);
  myr_end_object(json);
}

static void put_node(myr_json_writer *json, myr_arena *arena) {
  myr_described_task task;
  myr_put_object(json, "node");
  myr_put_text(json, "type", "object");
  put_texts(json, "required", (const char *const[]){"type", NULL});
  put_node_properties(json);
  put_families(json);
  myr_put_list(json, "allOf");
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (is_written_by_type(kind))
      put_typed_form(json, &myr_node_defs[kind]->form, node_keys);
  for (uint32_t i = 0; myr_builtin_task_at(i, &task); i++) {
    myr_form form = form_of_task(arena, &task);
    put_typed_form(json, &form, node_keys);
  }
  myr_end_list(json);
  myr_end_object(json);
}

typedef struct defined_forms {
  const myr_form *forms[256];
  uint32_t count;
} defined_forms;

static void define_inner_forms(myr_json_writer *json, defined_forms *defined,
                               const myr_form *outer);

static void define_form(myr_json_writer *json, defined_forms *defined, const myr_form *form) {
  for (uint32_t i = 0; i < defined->count; i++) {
    if (defined->forms[i] == form)
      return;
    if (strcmp(defined->forms[i]->type, form->type) == 0)
      fail("two forms have this type", form->type);
  }
  if (defined->count == MYR_COUNT_OF(defined->forms))
    fail("there are too many forms", form->type);
  defined->forms[defined->count++] = form;
  put_form(json, form->type, form, NULL);
  define_inner_forms(json, defined, form);
}

/* Gives a definition to each form that the keys refer to by name. */
static void define_inner_forms(myr_json_writer *json, defined_forms *defined,
                               const myr_form *outer) {
  for (const myr_key_def *const *key = outer->keys; *key; key++) {
    if (!(*key)->help)
      fail("a key has no help", outer->type);
    if ((*key)->form)
      define_form(json, defined, (*key)->form);
    for (const myr_form *const *form = (*key)->forms; form && *form; form++)
      ((*key)->type == MYR_KEY_EITHER ? define_form : define_inner_forms)(json, defined, *form);
  }
}

/* ---- The whole ---- */

/* Copies a value of the base, and adds to its "definitions". */
static void put_base(myr_json_writer *json, myr_arena *arena, const myr_json *value) {
  if (value->type == MYR_JSON_BOOLEAN) {
    myr_put_flag(json, value->key, value->number != 0);
  } else if (value->type == MYR_JSON_NUMBER) {
    myr_put_number(json, value->key, value->number);
  } else if (value->type == MYR_JSON_STRING || value->type == MYR_JSON_NULL) {
    myr_put_text(json, value->key, value->text);
  } else {
    (value->type == MYR_JSON_ARRAY ? myr_put_list : myr_put_object)(json, value->key);
    MYR_JSON_EACH(child, value) {
      put_base(json, arena, child);
    }
    if (value->key && strcmp(value->key, "definitions") == 0) {
      defined_forms defined = {0};
      put_node(json, arena);
      for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
        define_inner_forms(json, &defined, &myr_node_defs[kind]->form);
    }
    (value->type == MYR_JSON_ARRAY ? myr_end_list : myr_end_object)(json);
  }
}

static char *read_text(myr_arena *arena, const char *path) {
  FILE *file = fopen(path, "r");
  long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (size < 0 || fseek(file, 0, SEEK_SET) != 0)
    fail("it cannot be read", path);
  char *text = must_take(arena, (size_t)size + 1, 1);
  text[fread(text, 1, (size_t)size, file)] = 0;
  fclose(file);
  return text;
}

int main(int argc, char **argv) {
  bool writes = argc == 4 && strcmp(argv[1], "write") == 0;
  if (!writes && (argc != 4 || strcmp(argv[1], "check") != 0))
    fail("brain_schema write|check BASE SCHEMA", "usage");
  myr_arena arena = myr_arena_make(NULL);
  myr_source source = {.name = argv[2], .text = read_text(&arena, argv[2])};
  myr_json *base;
  myr_error error;
  source.length = strlen(source.text);
  if (myr_json_parse(&arena, &source, &base, &error) != MYR_OK)
    fail(error.message, argv[2]);

  myr_buffer text = myr_buffer_make(NULL);
  put_base(&(myr_json_writer){.out = &text, .layout = MYR_JSON_INDENTED}, &arena, base);
  myr_buffer_add(&text, "", 1);
  if (text.failed || arena.failed)
    fail("out of memory", "the schema");
  FILE *file = writes ? fopen(argv[3], "w") : NULL;
  if (writes && (!file || fputs(text.bytes, file) == EOF || fclose(file) != 0))
    fail("it cannot be written", argv[3]);
  if (strcmp(text.bytes, read_text(&arena, argv[3])) != 0)
    fail("it is out of date; run ./dev schema", argv[3]);
  myr_buffer_free(&text);
  myr_arena_free(&arena);
  return 0;
}
