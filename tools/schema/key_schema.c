/* The JSON Schema of a key, and of a form. */
#include "schema.h"

#include <stdlib.h>

/* The types that brain_base.json defines, and the node. */
static const char *const definitions[MYR_KEY_EITHER + 1] = {
    [MYR_KEY_NAME] = "name",     [MYR_KEY_FLAG] = "flag",
    [MYR_KEY_NUMBER] = "number", [MYR_KEY_AMOUNT] = "amount",
    [MYR_KEY_PAIR] = "pair",     [MYR_KEY_RANGE] = "range",
    [MYR_KEY_POINT] = "point",   [MYR_KEY_NUMBER_OR_POINT] = "number_or_point",
    [MYR_KEY_NODE] = "node",     [MYR_KEY_FACT_VALUE] = "fact_value"};

void put_reference(myr_json_writer *json, const char *key, const char *definition) {
  char path[64];
  snprintf(path, sizeof path, "#/definitions/%s", definition);
  myr_put_object(json, key);
  myr_put_text(json, "$ref", path);
  myr_end_object(json);
}

void put_texts(myr_json_writer *json, const char *key, const char *const *texts) {
  myr_put_list(json, key);
  for (; *texts; texts++)
    myr_put_text(json, NULL, *texts);
  myr_end_list(json);
}

/* Writes `key`: a schema for an object that has `name`, with the value `text` unless that is NULL.
 */
static void put_having(myr_json_writer *json, const char *key, const char *name, const char *text) {
  myr_put_object(json, key);
  if (text) {
    myr_put_object(json, "properties");
    myr_put_object(json, name);
    myr_put_text(json, "const", text);
    myr_end_object(json);
    myr_end_object(json);
  }
  put_texts(json, "required", (const char *const[]){name, NULL});
  myr_end_object(json);
}

static void put_bounds(myr_json_writer *json, const myr_key_def *key, const char *least,
                       const char *most) {
  if (key->least)
    myr_put_whole(json, least, key->least);
  if (key->most)
    myr_put_whole(json, most, key->most);
}

void put_typed_form(myr_json_writer *json, const myr_form *form, const char *const *outer_keys) {
  myr_put_object(json, NULL);
  put_having(json, "if", "type", form->type);
  put_form(json, "then", form, outer_keys);
  myr_end_object(json);
}

static bool requires_a_key(const myr_form *form) {
  for (const myr_key_def *const *key = form->keys; *key; key++)
    if ((*key)->is_required)
      return true;
  return false;
}

/* A form's bare type can stand for it only if it requires no key. */
static void put_types(myr_json_writer *json, const char *key, const myr_form *const *forms,
                      bool is_bare) {
  myr_put_object(json, key);
  myr_put_list(json, "enum");
  for (; *forms; forms++)
    if (!is_bare || !requires_a_key(*forms))
      myr_put_text(json, NULL, (*forms)->type);
  myr_end_list(json);
  myr_end_object(json);
}

static void put_variants(myr_json_writer *json, const myr_form *const *forms) {
  static const char *const type[] = {"type", NULL};
  myr_put_text(json, "type", "object");
  put_texts(json, "required", type);
  myr_put_object(json, "properties");
  put_types(json, "type", forms, false);
  myr_end_object(json);
  myr_put_list(json, "allOf");
  for (; *forms; forms++)
    put_typed_form(json, *forms, type);
  myr_end_list(json);
}

/* Writes `name`: one value of the key's type. */
static void put_value(myr_json_writer *json, const char *name, const myr_key_def *key) {
  if (definitions[key->type] || key->type == MYR_KEY_OBJECT) {
    put_reference(json, name, key->form ? key->form->type : definitions[key->type]);
    return;
  }
  myr_put_object(json, name);
  if (key->type == MYR_KEY_TEXT) {
    myr_put_text(json, "type", "string");
    put_bounds(json, key, "minLength", "maxLength");
  } else if (key->type == MYR_KEY_CHOICE) {
    put_texts(json, "enum", key->choices);
  } else if (key->type == MYR_KEY_LIMIT) {
    put_texts(json, "type", (const char *const[]){"integer", "string", NULL});
    put_bounds(json, key, "minimum", "maximum");
  } else if (key->type == MYR_KEY_EITHER) {
    put_having(json, "if", key->forms[0]->keys[0]->name, NULL);
    put_reference(json, "then", key->forms[0]->type);
    put_reference(json, "else", key->forms[1]->type);
  } else {
    myr_put_list(json, "anyOf");
    if (key->type == MYR_KEY_VARIANT_OR_TYPE)
      put_types(json, NULL, key->forms, true);
    myr_put_object(json, NULL);
    put_variants(json, key->forms);
    myr_end_object(json);
    myr_end_list(json);
  }
  myr_end_object(json);
}

/* In six digits, so that 0.1F is written as 0.1. */
static void put_float(myr_json_writer *json, const char *key, float number) {
  char text[32];
  snprintf(text, sizeof text, "%g", (double)number);
  myr_put_number(json, key, strtod(text, NULL));
}

static void put_default(myr_json_writer *json, const myr_key_def *key) {
  if (key->type == MYR_KEY_FLAG)
    myr_put_flag(json, "default", key->default_value != 0);
  else if (key->type == MYR_KEY_CHOICE)
    myr_put_text(json, "default", key->choices[(uint32_t)key->default_value]);
  else
    put_float(json, "default", key->default_value);
}

static void put_property(myr_json_writer *json, const myr_key_def *key) {
  myr_put_object(json, key->name);
  if (key->help)
    myr_put_text(json, "description", key->help);
  if (key->choices == myr_fact_marker || key->choices == myr_point_fact_marker)
    myr_put_text(json, "x-names", "fact");
  if (key->choices == myr_amounts_marker)
    myr_put_text(json, "x-names", "fact of another");
  if (key->has_default)
    put_default(json, key);
  if (key->shape == MYR_SINGLE) { /* draft 7 ignores whatever stands beside a "$ref" */
    myr_put_list(json, "allOf");
    put_value(json, NULL, key);
    myr_end_list(json);
  } else if (key->shape == MYR_LIST) {
    myr_put_text(json, "type", "array");
    put_bounds(json, key, "minItems", "maxItems");
    put_value(json, "items", key);
  } else {
    myr_put_text(json, "type", "object");
    put_bounds(json, key, "minProperties", "maxProperties");
    put_reference(json, "propertyNames", "name");
    put_value(json, "additionalProperties", key);
  }
  myr_end_object(json);
}

static void put_free_properties(myr_json_writer *json, const char *const *names) {
  for (; names && *names; names++) {
    myr_put_object(json, *names);
    myr_end_object(json);
  }
}

static void put_alternatives(myr_json_writer *json, const char *keyword, const char *const *names) {
  if (!*names)
    return;
  myr_put_list(json, keyword);
  for (; *names; names++)
    put_having(json, NULL, *names, NULL);
  myr_end_list(json);
}

void put_form(myr_json_writer *json, const char *key, const myr_form *form,
              const char *const *outer_keys) {
  const char *required[MYR_MAX_FORM_KEYS + 1] = {NULL};
  myr_put_object(json, key);
  if (form->help)
    myr_put_text(json, "description", form->help);
  myr_put_text(json, "type", "object");
  myr_put_object(json, "properties");
  put_free_properties(json, outer_keys);
  for (uint32_t i = 0, count = 0; form->keys[i]; i++) {
    put_property(json, form->keys[i]);
    if (form->keys[i]->is_required)
      required[count++] = form->keys[i]->name;
  }
  put_free_properties(json, (const char *const[]){"description", "$schema", NULL});
  myr_end_object(json);
  myr_put_flag(json, "additionalProperties", false);
  if (required[0])
    put_texts(json, "required", required);
  put_alternatives(json, "oneOf", form->exactly_one_of);
  put_alternatives(json, "anyOf", form->at_least_one_of);
  if (form->dependency.key) {
    put_having(json, "if", form->dependency.key, form->dependency.choice);
    put_having(json, "then", form->dependency.needs_key, form->dependency.needs_choice);
  }
  myr_end_object(json);
}
