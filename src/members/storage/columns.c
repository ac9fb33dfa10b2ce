/* A population's table of columns, and those that every population has. */
#include "base/hash.h"
#include "base/simd.h"
#include "members/population.h"

#include <stdio.h>
#include <string.h>

float myr_unset(void) {
  const uint32_t bits = 0x7fc00000;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

myr_vec3 myr_unset_point(void) {
  return (myr_vec3){myr_unset(), 0, 0};
}

uint32_t myr_column_stride(const myr_column_spec *def) {
  static const uint32_t sizes[] = {sizeof(float), sizeof(int32_t), sizeof(myr_vec3),
                                   sizeof(myr_subject)};
  return def->type == MYR_COLUMN_BYTES ? def->byte_size : sizes[def->type];
}

void *myr_add_column(myr_arena *arena, myr_column_table *table, myr_column column, uint32_t rows) {
  myr_column *columns =
      myr_arena_grow(arena, table->columns, table->count, &table->capacity, sizeof column);
  column.data = myr_arena_take(arena, (size_t)rows + MYR_MAX_LANES, column.stride);
  if (!columns || !column.data)
    return NULL;
  table->columns = columns;
  columns[table->count++] = column;
  return column.data;
}

myr_column *myr_find_column(const myr_column_table *table, uint32_t count, const char *name) {
  for (uint32_t i = 0; name && i < count; i++)
    if (strcmp(table->columns[i].name, name) == 0)
      return &table->columns[i];
  return NULL;
}

/* The game's columns and the brain's facts are saved apart, so they may have any name. */
myr_status myr_check_column_names(const myr_column_table *added, const myr_column_table *earlier,
                                  myr_error *error) {
  uint32_t earlier_count = earlier ? earlier->count : 0;
  for (uint32_t i = 0; i < added->count; i++) {
    const myr_column *column = &added->columns[i];
    for (uint32_t k = 0; column->part != MYR_PART_COLUMNS && k < i + earlier_count; k++) {
      const myr_column *other = k < i ? &added->columns[k] : &earlier->columns[k - i];
      if (other->part != MYR_PART_COLUMNS && strcmp(other->name, column->name) == 0)
        return myr_fail(error, MYR_INVALID, "two systems have a column called '%s'", column->name);
    }
  }
  return MYR_OK;
}

const char *myr_column_name_for(myr_arena *arena, const char *prefix, const char *name) {
  char text[64];
  snprintf(text, sizeof text, "%s_%llx", prefix, (unsigned long long)myr_hash_string(0, name));
  return myr_arena_string(arena, text);
}

const char *myr_column_type_name(myr_column_type type) {
  static const char *const names[] = {"MYR_COLUMN_FLOAT", "MYR_COLUMN_INT32", "MYR_COLUMN_POINT",
                                      "MYR_COLUMN_SUBJECT", "MYR_COLUMN_BYTES"};
  return names[type];
}

const myr_field myr_subject_fields[] = {{"", 0, 0, MYR_FIELD_SUBJECT, 0, 0}, {0}};

myr_column myr_open_column(const char *name, myr_column_type type, uint32_t stride,
                           const void *initial) {
  return (myr_column){name,
                      type,
                      stride,
                      NULL,
                      initial,
                      MYR_PART_COLUMNS,
                      type == MYR_COLUMN_SUBJECT ? myr_subject_fields : myr_any_bytes,
                      0,
                      NULL};
}

const myr_column *myr_open_column_at(const myr_population *p, uint32_t nth) {
  if (nth < p->def.column_count)
    return &p->table.columns[nth];
  uint32_t fact = nth - p->def.column_count + 1; /* after the minds */
  const myr_column *column =
      p->binding && fact < p->binding->table.count ? &p->binding->table.columns[fact] : NULL;
  return column && column->part == MYR_PART_COLUMNS ? column : NULL;
}

/* What a saved game may hold in each column. */
const myr_field myr_position_fields[] = {
    {"", 0, 0, MYR_FIELD_FLOATS, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE}, {0}};
const myr_field myr_velocity_fields[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1e12F, 1e12F}, {0}};
const myr_field myr_point_fields[] = {{"", 0, 0, MYR_FIELD_POINT, 0, 0}, {0}};
static const myr_field ranges[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, MYR_MAX_COORDINATE}, {0}};
static const myr_field radii[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0.001F, 1000}, {0}};
static const myr_field speeds[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, MYR_MAX_SPEED}, {0}};

void *myr_add_own_column(myr_population *p, const char *name, size_t stride, myr_part part,
                         const myr_field *fields) {
  myr_column column = {name, MYR_COLUMN_BYTES, (uint32_t)stride, NULL, NULL, part, fields, 0, NULL};
  return myr_add_column(&p->arena, &p->table, column, p->def.capacity);
}

static void add_game_columns(myr_population *p) {
  void **data = MYR_TAKE(&p->arena, void *, p->def.column_count);
  for (uint32_t i = 0; !p->arena.failed && i < p->def.column_count; i++) {
    const myr_column_spec *def = &p->def.columns[i];
    myr_column column = myr_open_column(def->name, def->type, myr_column_stride(def), def->initial);
    data[i] = myr_add_column(&p->arena, &p->table, column, p->def.capacity);
  }
  p->members.columns = data;
}

static void add_body_columns(myr_population *p) {
  myr_members *m = &p->members;
  MYR_ADD_COLUMN(p, p->ids, "id", SCHEDULE, myr_ids);
  MYR_ADD_COLUMN(p, p->flags, "flags", SCHEDULE, myr_any_bytes);
  m->x = MYR_ADD_COLUMN(p, p->x, "x", BODIES, myr_position_fields);
  m->y = MYR_ADD_COLUMN(p, p->y, "y", BODIES, myr_position_fields);
  m->z = MYR_ADD_COLUMN(p, p->z, "z", BODIES, myr_position_fields);
  m->vx = MYR_ADD_COLUMN(p, p->vx, "vx", BODIES, myr_velocity_fields);
  m->vz = MYR_ADD_COLUMN(p, p->vz, "vz", BODIES, myr_velocity_fields);
  m->radius = MYR_ADD_COLUMN(p, p->radius, "radius", BODIES, radii);
  m->speed = MYR_ADD_COLUMN(p, p->speed, "speed", BODIES, speeds);
  m->sight = MYR_ADD_COLUMN(p, p->sight_range, "sight", SENSES, ranges);
  m->hearing = MYR_ADD_COLUMN(p, p->hearing, "hearing", SENSES, ranges);
  MYR_ADD_COLUMN(p, p->as_drawn, "as_drawn", BODIES, myr_any_bytes);
  MYR_ADD_COLUMN(p, p->touched, "touched", BODIES, myr_any_bytes);
  MYR_ADD_COLUMN(p, p->home, "flat_home", WALKS, myr_position_fields);
}

void myr_reserve_storage(myr_population *p, uint32_t first_generation) {
  add_game_columns(p);
  add_body_columns(p);
  myr_reserve_row_bounds(p);
  myr_reserve_slots_of(p, first_generation);
}
