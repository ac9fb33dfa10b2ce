/* The keys that a node, or an object inside one, may have in a brain's document. The compiler takes
 * names, limits and defaults from these, and the JSON Schema is made from them. */
#ifndef MYR_BRAIN_KEYS_H
#define MYR_BRAIN_KEYS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum myr_key_type {
  MYR_KEY_NAME,
  MYR_KEY_TEXT,
  MYR_KEY_FLAG,
  MYR_KEY_CHOICE, /* one of `choices` */
  MYR_KEY_NUMBER, /* a number, a boolean or an expression */
  MYR_KEY_AMOUNT, /* the same, and never negative */
  MYR_KEY_LIMIT,  /* a whole constant from `least` to `most` */
  MYR_KEY_PAIR,   /* two numbers */
  MYR_KEY_RANGE,  /* two numbers that differ */
  MYR_KEY_POINT,
  MYR_KEY_NUMBER_OR_POINT,
  MYR_KEY_FACT_VALUE, /* either of those, or null */
  MYR_KEY_NODE,
  MYR_KEY_OBJECT,          /* of the one `form` */
  MYR_KEY_VARIANT,         /* an object whose "type" picks one of `forms` */
  MYR_KEY_VARIANT_OR_TYPE, /* the same, or just that type as a text */
  MYR_KEY_EITHER           /* forms[0] if the object has its first key, or else forms[1] */
} myr_key_type;

/* Whether a key holds one value of its type, a list of them, or an object of them by name. */
typedef enum myr_key_shape { MYR_SINGLE, MYR_LIST, MYR_BY_NAME } myr_key_shape;

typedef struct myr_key_def {
  const char *name;
  const char *help; /* one line; it gives the default only where that is no constant */
  myr_key_type type;
  myr_key_shape shape;
  bool is_required, has_default;
  float default_value;        /* for a choice, its index */
  uint32_t least, most;       /* of a limit, or of a count of entries; a `most` of 0 is unlimited */
  const char *const *choices; /* ended by NULL */
  const struct myr_form *form;
  const struct myr_form *const *forms; /* ended by NULL */
} myr_key_def;

enum { MYR_MAX_FORM_KEYS = 12 };

/* One sort of JSON object. Each array ends at its first NULL. */
typedef struct myr_form {
  const char *type;
  const char *help;                               /* one line */
  const myr_key_def *keys[MYR_MAX_FORM_KEYS + 1]; /* in the order that errors list them */
  /* Rules between keys, for the schema. The compiler checks them itself, to word its errors. */
  const char *exactly_one_of[4], *at_least_one_of[4];
  struct {
    const char *key, *choice, *needs_key, *needs_choice;
  } dependency;
} myr_form;

/* keys.c: those that several forms have. */
extern const myr_key_def myr_children_key, myr_child_key, myr_optional_child_key, myr_part_name_key;

#endif
