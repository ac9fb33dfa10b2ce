/* Writing JSON Schema (draft 7) from the definitions of keys. */
#ifndef MYR_TOOLS_SCHEMA_H
#define MYR_TOOLS_SCHEMA_H

#include "brain/nodes/node.h"
#include "report/json_writer.h"

#include <stdio.h>

/* key_schema.c */
/* Writes `key`: the form. `outer_keys` are allowed too, and left for an outer schema to describe.
 * They end with NULL, or are NULL. */
void put_form(myr_json_writer *json, const char *key, const myr_form *form,
              const char *const *outer_keys);
/* Writes an entry of an "allOf": an object whose "type" is the form's must have that form. */
void put_typed_form(myr_json_writer *json, const myr_form *form, const char *const *outer_keys);
/* Writes `key`: {"$ref": the definition}. */
void put_reference(myr_json_writer *json, const char *key, const char *definition);
/* Writes `key`: the texts, which end with NULL. */
void put_texts(myr_json_writer *json, const char *key, const char *const *texts);

#endif
