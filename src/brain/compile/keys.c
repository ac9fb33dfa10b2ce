/* Reading a document's values as their keys' definitions say. */
#include "brain/compiler.h"

const myr_key_def myr_children_key = {.name = "children",
                                      .type = MYR_KEY_NODE,
                                      .shape = MYR_LIST,
                                      .is_required = true,
                                      .least = 1,
                                      .most = MYR_MAX_NODES,
                                      .help = "Any nodes."};
const myr_key_def myr_child_key = {
    .name = "do", .type = MYR_KEY_NODE, .is_required = true, .help = "Its child: any node."};
const myr_key_def myr_optional_child_key = {
    .name = "do", .type = MYR_KEY_NODE, .help = "Any node. Default idle."};
const myr_key_def myr_part_name_key = {.name = "name",
                                       .type = MYR_KEY_NAME,
                                       .help = "Shown in explanations, and matched by a reload."};

uint32_t myr_list_keys(const myr_form *form, const char **names) {
  uint32_t count = 0;
  for (; form->keys[count]; count++)
    names[count] = form->keys[count]->name;
  return count;
}

myr_status myr_expect_form(const myr_compiler *c, const myr_json *json, const myr_form *form) {
  const char *names[MYR_MAX_FORM_KEYS + 1] = {NULL};
  myr_list_keys(form, names);
  return myr_expect_keys(&c->reader, json, names);
}

myr_status myr_find_value(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                          const myr_json **value) {
  *value = myr_json_get(json, key->name);
  return key->is_required ? myr_require(&c->reader, json, key->name, value) : MYR_OK;
}

myr_status myr_compile_number(myr_compiler *c, const myr_json *json, const myr_key_def *key,
                              uint32_t clock, uint32_t *code) {
  const myr_json *value;
  MYR_TRY(myr_find_value(c, json, key, &value));
  if (value)
    return key->type == MYR_KEY_AMOUNT ? myr_compile_amount(c, value, clock, code)
                                       : myr_compile_expression(c, value, clock, code);
  if (key->has_default) /* every program has 0 and 1, so those do not count towards its limit */
    *code = key->default_value == 0   ? MYR_CODE_FALSE
            : key->default_value == 1 ? MYR_CODE_TRUE
                                      : myr_emit_constant(c, key->default_value);
  return MYR_OK;
}

/* The builder writes booleans as numbers. */
myr_status myr_read_flag(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                         bool *flag) {
  const myr_json *value;
  MYR_TRY(myr_find_value(c, json, key, &value));
  if (value && (value->type != MYR_JSON_NUMBER || (value->number != 0 && value->number != 1)))
    MYR_TRY(myr_expect(&c->reader, value, MYR_JSON_BOOLEAN));
  *flag = value ? value->number != 0 : key->default_value != 0;
  return MYR_OK;
}

myr_status myr_read_choice_key(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                               uint32_t *index) {
  const myr_json *value;
  MYR_TRY(myr_find_value(c, json, key, &value));
  if (key->has_default)
    *index = (uint32_t)key->default_value;
  return myr_read_choice(&c->reader, value, key->choices, index);
}

myr_status myr_read_limit(myr_compiler *c, const myr_json *json, const myr_key_def *key,
                          uint32_t *out) {
  const myr_json *value;
  float limit = key->has_default ? key->default_value : (float)*out;
  MYR_TRY(myr_find_value(c, json, key, &value));
  MYR_TRY(myr_read_constant(c, value, &limit));
  if (value &&
      (limit < (float)key->least || limit > (float)key->most || limit != (float)myr_floor(limit)))
    return myr_reject(&c->reader, value, "'%s' must be a whole number from %u to %u, not %g",
                      key->name, key->least, key->most, (double)limit);
  *out = (uint32_t)limit;
  return MYR_OK;
}

myr_status myr_require_entries(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                               const myr_json **entries) {
  MYR_TRY(myr_require(&c->reader, json, key->name, entries));
  MYR_TRY(
      myr_expect(&c->reader, *entries, key->shape == MYR_LIST ? MYR_JSON_ARRAY : MYR_JSON_OBJECT));
  if (!(*entries)->count)
    return myr_reject(&c->reader, *entries, "'%s' needs at least one entry", key->name);
  if (key->most && (*entries)->count > key->most)
    return myr_reject(&c->reader, *entries, "'%s' has %u entries, and the limit is %u", key->name,
                      (*entries)->count, key->most);
  return MYR_OK;
}
