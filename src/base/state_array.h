/* An object's state, described as named arrays of plain data. Hashing, snapshots and saved games
 * all walk this one description, so none can miss what another has.
 *
 * A visitor may overwrite an array. So an array comes after whatever its count is worked out from.
 */
#ifndef MYR_BASE_STATE_ARRAY_H
#define MYR_BASE_STATE_ARRAY_H

#include "base/maths.h"

/* What a saved value must be like to be loaded. */
typedef enum myr_field_kind {
  MYR_FIELD_BYTES,
  MYR_FIELD_WHOLE,   /* unsigned, of up to 4 bytes, and at most `high` */
  MYR_FIELD_FLOATS,  /* each from `low` to `high` */
  MYR_FIELD_POINT,   /* a position, or unset */
  MYR_FIELD_HEIGHT,  /* one coordinate of a place, or NaN */
  MYR_FIELD_ID,      /* a member's, of 64 bits, or 0; loading a patched game renumbers it */
  MYR_FIELD_SUBJECT, /* likewise, as a myr_subject */
  MYR_FIELD_TEXT     /* a pointer, which may be NULL; for definitions, never for state */
} myr_field_kind;

/* A part of each item of an array. Saved games find it by its name, which must never change. A list
 * of fields ends with a NULL name. */
typedef struct myr_field {
  const char *name;
  uint16_t offset, size; /* a size of 0 is the whole item */
  myr_field_kind kind;
  float low, high;
} myr_field;

/* A field of a struct, named after its member. */
#define MYR_FIELD(type, member, kind, low, high)                                                   \
  { #member, offsetof(type, member), sizeof(((type *)NULL)->member), kind, low, high }
#define MYR_BYTES(type, member) MYR_FIELD(type, member, MYR_FIELD_BYTES, 0, 0)
#define MYR_WHOLE(type, member, most) MYR_FIELD(type, member, MYR_FIELD_WHOLE, 0, most)
#define MYR_FLOATS(type, member, low, high) MYR_FIELD(type, member, MYR_FIELD_FLOATS, low, high)
#define MYR_FINITE(type, member) MYR_FLOATS(type, member, -FLT_MAX, FLT_MAX)
#define MYR_PLACE(type, member) MYR_FLOATS(type, member, -MYR_MAX_PLACE, MYR_MAX_PLACE)
#define MYR_ID(type, member) MYR_FIELD(type, member, MYR_FIELD_ID, 0, 0)
#define MYR_TEXT(type, member) MYR_FIELD(type, member, MYR_FIELD_TEXT, 0, 0)

/* Waypoints can lie a little beyond the furthest position. */
#define MYR_MAX_PLACE (MYR_MAX_COORDINATE * 4)

/* The fields of items that are not structs. */
extern const myr_field myr_any_bytes[], myr_ids[], myr_finite_floats[], myr_place_floats[];

/* What a divergence is reported as. */
typedef enum myr_part {
  /* Of the world: */
  MYR_PART_CLOCK,
  MYR_PART_COMMANDS,
  MYR_PART_NOISES,
  MYR_PART_TERRAIN,
  MYR_PART_SEARCH,
  MYR_PART_GAME_STATE,
  /* Of a population: */
  MYR_PART_SCHEDULE = 0,
  MYR_PART_SENSES,
  MYR_PART_MINDS,
  MYR_PART_COLUMNS,
  MYR_PART_WALKS,
  MYR_PART_BODIES,
  MYR_PART_COUNT
} myr_part;

typedef struct myr_state_array {
  const char *name;
  myr_part part;
  const myr_field *fields; /* they cover every byte of an item */
  void *data;
  uint32_t stride, count, capacity;
  uint32_t first; /* in a ring, where the items start; they wrap round at `capacity` */
} myr_state_array;

typedef struct myr_visitor {
  void (*visit)(struct myr_visitor *visitor, const myr_state_array *array);
  uint32_t section;   /* 0 for the world, and then one for each population's index */
  bool includes_idle; /* also the arrays that are reserved and hold no state now */
} myr_visitor;

#define MYR_VISIT_ARRAY(visitor, name, part, fields, items, count, capacity)                       \
  (visitor)->visit(visitor, &(myr_state_array){name, part, fields, (void *)(items),                \
                                               sizeof *(items), count, capacity, 0})
#define MYR_VISIT(visitor, name, part, fields, item)                                               \
  MYR_VISIT_ARRAY(visitor, name, part, fields, item, 1, 1)

static inline char *myr_array_item(const myr_state_array *array, uint32_t index) {
  uint32_t at = array->first + index;
  return (char *)array->data +
         (size_t)(at < array->capacity ? at : at - array->capacity) * array->stride;
}

/* The bytes of the items up to where they wrap round, and of those after. */
static inline size_t myr_array_head_size(const myr_state_array *array) {
  return (size_t)myr_min_u32(array->count, array->capacity - array->first) * array->stride;
}
static inline size_t myr_array_tail_size(const myr_state_array *array) {
  return (size_t)array->count * array->stride - myr_array_head_size(array);
}

static inline uint32_t myr_field_size(const myr_state_array *array, const myr_field *field) {
  return field->size ? field->size : array->stride;
}

/* Whether `size` bytes are a value that the field may have. */
bool myr_field_accepts(const myr_field *field, const void *value, uint32_t size);

#endif
