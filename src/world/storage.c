/* A population's columns, and moving rows about in them. */
#include "base/simd.h"
#include "world/world.h"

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

uint32_t myr_column_stride(const myr_column_def *def) {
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

static void *add_bytes(myr_population *p, const char *name, size_t stride) {
  myr_column column = {name, MYR_COLUMN_BYTES, (uint32_t)stride, NULL, NULL};
  return myr_add_column(&p->arena, &p->table, column, p->def.capacity);
}

#define ADD(p, field, name) ((field) = add_bytes(p, name, sizeof *(field)))

static void add_game_columns(myr_population *p) {
  void **data = MYR_TAKE(&p->arena, void *, p->def.column_count);
  for (uint32_t i = 0; !p->arena.failed && i < p->def.column_count; i++) {
    const myr_column_def *def = &p->def.columns[i];
    myr_column column = {def->name, def->type, myr_column_stride(def), NULL, def->initial};
    data[i] = myr_add_column(&p->arena, &p->table, column, p->def.capacity);
  }
  p->host.members.columns = data;
}

static void add_body_columns(myr_population *p) {
  myr_members *m = &p->host.members;
  ADD(p, p->host.ids, "id");
  ADD(p, p->host.flags, "flags");
  m->x = ADD(p, p->x, "x");
  m->y = ADD(p, p->y, "y");
  m->z = ADD(p, p->z, "z");
  m->vx = ADD(p, p->vx, "vx");
  m->vz = ADD(p, p->vz, "vz");
  m->radius = ADD(p, p->radius, "radius");
  m->speed = ADD(p, p->speed, "speed");
  m->sight = ADD(p, p->sight_range, "sight");
  m->hearing = ADD(p, p->hearing, "hearing");
  ADD(p, p->touched, "touched");
  ADD(p, p->home, "home");
  ADD(p, p->goal, "goal");
  ADD(p, p->noise, "noise");
  ADD(p, p->due, "due");
  ADD(p, p->served, "served");
  ADD(p, p->heard_sequence, "heard_sequence");
}

static void add_walker_columns(myr_population *p) {
  myr_members *m = &p->host.members;
  myr_walkers *w = &p->host.walkers;
  *w = (myr_walkers){.terrain = p->world->terrain,
                     .host_routes = p->world->def.request_routes != NULL,
                     .x = p->x,
                     .z = p->z,
                     .radius = p->radius,
                     .speed = p->speed,
                     .pack_sizes = p->world->state.pack_sizes};
  m->want_x = ADD(p, w->want_x, "want_x");
  m->want_z = ADD(p, w->want_z, "want_z");
  m->facing_x = ADD(p, w->facing_x, "facing_x");
  m->facing_z = ADD(p, w->facing_z, "facing_z");
  ADD(p, w->way_x, "way_x");
  ADD(p, w->way_z, "way_z");
  ADD(p, w->near, "near");
  ADD(p, w->pack, "pack");
  ADD(p, w->shove_x, "shove_x");
  ADD(p, w->shove_z, "shove_z");
  ADD(p, w->trips, "trip");
  ADD(p, w->status, "walk_status");
  ADD(p, w->request, "route_request");
  ADD(p, w->met, "met");
  uint32_t routes =
      w->terrain || w->host_routes ? myr_min_u32(p->def.route_capacity, p->def.capacity) : 0;
  w->pool = myr_route_pool_make(&p->arena, routes, p->def.route_points);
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
  ADD(p, o->due, "look_due");
  ADD(p, o->looked, "looked");
  o->memory = add_bytes(p, "memory", sizeof *o->memory * p->def.memory_capacity);
}

void myr_reserve_storage(myr_population *p, uint32_t first_generation) {
  uint32_t capacity = p->def.capacity;
  add_game_columns(p);
  add_body_columns(p);
  add_walker_columns(p);
  if (p->def.sees)
    add_sight_columns(p);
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

static uint32_t column_total(const myr_population *p) {
  return p->table.count + (p->binding ? p->binding->table.count : 0);
}

static const myr_column *column_at(const myr_population *p, uint32_t index) {
  return index < p->table.count ? &p->table.columns[index]
                                : &p->binding->table.columns[index - p->table.count];
}

/* Nearly every column is four bytes wide, and a call to memcpy would cost more than the copy. */
static MYR_FORCE_INLINE void copy_cell(char *to, const char *from, uint32_t size) {
  if (size == 4)
    memcpy(to, from, 4);
  else if (size == 1)
    *to = *from;
  else if (size == 12)
    memcpy(to, from, 12);
  else if (size == 16)
    memcpy(to, from, 16);
  else if (size == 8)
    memcpy(to, from, 8);
  else
    memcpy(to, from, size);
}

void myr_clear_row(myr_population *p, uint32_t row) {
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    const void *initial = column->initial;
    if (!initial && i < p->def.column_count && p->binding)
      initial = p->binding->initials[i];
    char *cell = column->data + (size_t)row * column->stride;
    if (initial)
      copy_cell(cell, initial, column->stride);
    else if (column->stride == 4)
      memset(cell, 0, 4);
    else
      memset(cell, 0, column->stride);
  }
}

void myr_move_row(myr_population *p, uint32_t from, uint32_t to) {
  if (from == to)
    return;
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    copy_cell(column->data + (size_t)to * column->stride,
              column->data + (size_t)from * column->stride, column->stride);
  }
  p->row_of[myr_slot_of(p->host.ids[to])] = to;
}

/* Reorders `width` bytes of each row, starting at `data`. */
static void reorder_strip(char *data, size_t stride, uint32_t width, const uint32_t *order,
                          uint32_t count, char *scratch) {
  for (size_t row = 0; row < count; row++)
    copy_cell(scratch + row * width, data + order[row] * stride, width);
  if (width == stride) {
    memcpy(data, scratch, count * stride);
    return;
  }
  for (size_t row = 0; row < count; row++)
    copy_cell(data + row * stride, scratch + row * width, width);
}

void myr_reorder_rows(myr_population *p, const uint32_t *order, void *scratch,
                      uint32_t scratch_stride) {
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    for (uint32_t done = 0; done < column->stride; done += scratch_stride)
      reorder_strip(column->data + done, column->stride,
                    myr_min_u32(column->stride - done, scratch_stride), order, myr_live(p),
                    scratch);
  }
  for (uint32_t row = 0; row < myr_live(p); row++)
    p->row_of[myr_slot_of(p->host.ids[row])] = row;
}
