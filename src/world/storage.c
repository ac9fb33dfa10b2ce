/* A population's columns. */
#include "base/simd.h"
#include "space/cell_sort.h"
#include "world/flight.h"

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

const char *myr_column_type_name(myr_column_type type) {
  static const char *const names[] = {"MYR_COLUMN_FLOAT", "MYR_COLUMN_INT32", "MYR_COLUMN_POINT",
                                      "MYR_COLUMN_SUBJECT", "MYR_COLUMN_BYTES"};
  return names[type];
}

const myr_field myr_subject_fields[] = {{.name = ""}, {0}};

myr_column myr_open_column(const char *name, myr_column_type type, uint32_t stride,
                           const void *initial) {
  return (myr_column){name,
                      type,
                      stride,
                      NULL,
                      initial,
                      MYR_PART_COLUMNS,
                      type == MYR_COLUMN_SUBJECT ? myr_subject_fields : myr_any_bytes,
                      0};
}

const myr_column *myr_open_column_at(const myr_population *p, uint32_t nth) {
  if (nth < p->def.column_count)
    return &p->table.columns[nth];
  uint32_t fact = nth - p->def.column_count + 1; /* after the minds */
  return p->binding && fact < p->binding->table.count - (p->binding->steered != NULL)
             ? &p->binding->table.columns[fact]
             : NULL;
}

/* What a saved game may hold in each column. */
static const myr_field positions[] = {
    {"", 0, 0, MYR_FIELD_FLOATS, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE}, {0}};
static const myr_field velocities[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1e12F, 1e12F}, {0}};
static const myr_field ranges[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, MYR_MAX_COORDINATE}, {0}};
static const myr_field radii[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0.001F, 1000}, {0}};
static const myr_field speeds[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, MYR_MAX_SPEED}, {0}};
static const myr_field shoves[] = {{"", 0, 0, MYR_FIELD_FLOATS, -MYR_MAX_SPEED, MYR_MAX_SPEED},
                                   {0}};
static const myr_field units[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1.01F, 1.01F}, {0}};
static const myr_field pack_tags[] = {{"", 0, 0, MYR_FIELD_FLOATS, -(1 << 24), 1 << 24}, {0}};
static const myr_field points[] = {{"", 0, 0, MYR_FIELD_POINT, 0, 0}, {0}};
static const myr_field statuses[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_WALK_NO_DESTINATION}, {0}};
static const myr_field tiers[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_TIER_FAR}, {0}};
static const myr_field requests[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_FLOW_WANTED}, {0}};

static const myr_field sighting[] = {
    MYR_BYTES(myr_sighting, id),
    MYR_FLOATS(myr_sighting, position, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
    MYR_BYTES(myr_sighting, time),
    {0}};

static void *add_own(myr_population *p, const char *name, size_t stride, myr_part part,
                     const myr_field *fields) {
  myr_column column = {name, MYR_COLUMN_BYTES, (uint32_t)stride, NULL, NULL, part, fields, 0};
  return myr_add_column(&p->arena, &p->table, column, p->def.capacity);
}

/* Saved games find a column by its name, which must never change. */
#define ADD(column, name, part, fields)                                                            \
  ((column) = add_own(p, name, sizeof *(column), MYR_PART_##part, fields))

static void add_game_columns(myr_population *p) {
  void **data = MYR_TAKE(&p->arena, void *, p->def.column_count);
  for (uint32_t i = 0; !p->arena.failed && i < p->def.column_count; i++) {
    const myr_column_spec *def = &p->def.columns[i];
    myr_column column = myr_open_column(def->name, def->type, myr_column_stride(def), def->initial);
    data[i] = myr_add_column(&p->arena, &p->table, column, p->def.capacity);
  }
  p->host.members.columns = data;
}

static void add_body_columns(myr_population *p) {
  myr_members *m = &p->host.members;
  ADD(p->host.ids, "id", SCHEDULE, myr_any_bytes);
  ADD(p->host.flags, "flags", SCHEDULE, myr_any_bytes);
  m->x = ADD(p->x, "x", BODIES, positions);
  m->y = ADD(p->y, "y", BODIES, positions);
  m->z = ADD(p->z, "z", BODIES, positions);
  m->vx = ADD(p->vx, "vx", BODIES, velocities);
  m->vz = ADD(p->vz, "vz", BODIES, velocities);
  m->radius = ADD(p->radius, "radius", BODIES, radii);
  m->speed = ADD(p->speed, "speed", BODIES, speeds);
  m->sight = ADD(p->sight_range, "sight", SENSES, ranges);
  m->hearing = ADD(p->hearing, "hearing", SENSES, ranges);
  ADD(p->touched, "touched", BODIES, myr_any_bytes);
  ADD(p->home, "home", WALKS, positions);
  ADD(p->goal, "goal", WALKS, points);
  ADD(p->noise, "noise", SENSES, points);
  m->tiers = ADD(p->tiers, "tier", SCHEDULE, tiers);
  ADD(p->due, "due", SCHEDULE, myr_any_bytes);
  ADD(p->served, "served", SCHEDULE, myr_any_bytes);
  ADD(p->heard_sequence, "heard_sequence", SENSES, myr_any_bytes);
}

static void add_walker_columns(myr_population *p) {
  myr_members *m = &p->host.members;
  myr_walkers *w = &p->host.walkers;
  myr_ground ground = p->world->ground;
  *w = (myr_walkers){.ground = ground,
                     .foreseen = p->def.ignores_unforeseen ? myr_ground_foreseen(ground) : ground,
                     .flows = &p->world->flows,
                     .tick_length = &p->world->dt,
                     .digs = p->def.dig_rate > 0 && myr_ground_can_break(ground),
                     .x = p->x,
                     .z = p->z,
                     .radius = p->radius,
                     .speed = p->speed,
                     .pack_sizes = p->world->state.pack_sizes};
  m->want_x = ADD(w->want_x, "want_x", BODIES, positions);
  m->want_z = ADD(w->want_z, "want_z", BODIES, positions);
  m->facing_x = ADD(w->facing_x, "facing_x", BODIES, units);
  m->facing_z = ADD(w->facing_z, "facing_z", BODIES, units);
  ADD(w->way_x, "way_x", WALKS, myr_place_floats);
  ADD(w->way_z, "way_z", WALKS, myr_place_floats);
  ADD(w->near, "near", WALKS, myr_finite_floats);
  ADD(w->pack, "pack", WALKS, pack_tags);
  ADD(w->shove_x, "shove_x", BODIES, shoves);
  ADD(w->shove_z, "shove_z", BODIES, shoves);
  ADD(w->trips, "trip", WALKS, myr_trip_fields);
  ADD(w->status, "walk_status", WALKS, statuses);
  ADD(w->request, "route_request", WALKS, requests);
  ADD(w->met, "met", WALKS, myr_any_bytes);
  ADD(w->guide, "guide", WALKS, myr_any_bytes);
  ADD(w->queues, "queues", WALKS, myr_any_bytes);
  uint32_t routes =
      myr_ground_has_routes(ground) ? myr_min_u32(p->def.route_capacity, p->def.capacity) : 0;
  w->pool = (myr_route_pool){.capacity = routes, .points_each = p->def.route_points};
}

static uint32_t find_observer(void *context, uint64_t id) {
  return myr_row_of(context, id);
}

static void add_sight_columns(myr_population *p) {
  const myr_members *m = &p->host.members;
  myr_observers *o = &p->observers;
  *o = (myr_observers){.size = sizeof *o,
                       .ids = p->host.ids,
                       .x = m->x,
                       .y = m->y,
                       .z = m->z,
                       .facing_x = m->facing_x,
                       .facing_z = m->facing_z,
                       .range = m->sight,
                       .find_row = find_observer,
                       .context = p->world};
  ADD(o->due, "look_due", SENSES, myr_any_bytes);
  ADD(o->looked, "looked", SENSES, myr_any_bytes);
  o->memory =
      add_own(p, "memory", sizeof *o->memory * p->def.memory_capacity, MYR_PART_SENSES, sighting);
  if (o->memory)
    p->table.columns[p->table.count - 1].repeats = p->def.memory_capacity - 1;
}

static void add_leader_columns(myr_population *p) {
  uint32_t capacity = p->def.capacity;
  ADD(p->host.leaders, "leader", SENSES, myr_any_bytes);
  p->buckets = MYR_TAKE(&p->arena, uint32_t, capacity);
  p->by_bucket = MYR_TAKE(&p->arena, uint32_t, capacity);
  p->bucket_starts = MYR_TAKE(&p->arena, uint32_t, myr_bucket_count(capacity) + 2);
}

void myr_reserve_storage(myr_population *p, uint32_t first_generation) {
  uint32_t capacity = p->def.capacity;
  add_game_columns(p);
  add_body_columns(p);
  add_walker_columns(p);
  if (p->def.sees)
    add_sight_columns(p);
  if (p->def.takes_perches || p->def.flies)
    myr_add_percher_columns(p);
  if (p->def.leader_range > 0)
    add_leader_columns(p);
  p->host.feeler = p->def.feeler;
  p->host.dig_rate = p->def.dig_rate;
  if (p->def.avoidance == MYR_AVOID_NONE) /* the others borrow from the crowd */
    p->admitted = MYR_TAKE(&p->arena, uint32_t, capacity + 1);
  p->touches = MYR_TAKE(&p->arena, uint8_t, capacity + MYR_MAX_LANES);
  if (p->def.events & MYR_EVENT_BUMPED_BODY)
    p->touched_body = MYR_TAKE(&p->arena, uint32_t, capacity);
  p->generation = MYR_TAKE(&p->arena, uint32_t, capacity);
  p->row_of = MYR_TAKE(&p->arena, uint32_t, capacity);
  p->free_slots = MYR_TAKE(&p->arena, uint32_t, capacity);
  for (uint32_t slot = 0; !p->arena.failed && slot < capacity; slot++) {
    p->generation[slot] = first_generation;
    p->row_of[slot] = MYR_SLOT_FREE;
    p->free_slots[slot] = capacity - 1 - slot;
  }
  p->state.free_count = capacity;
}
