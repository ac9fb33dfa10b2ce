#include "lease/places.h"

#include "base/error.h"

#include <string.h>

#define PLACE_CELL 12.0F /* metres */
#define MAX_FACING 1000.0F

void myr_reserve_places(myr_places *places, myr_arena *arena, uint32_t capacity,
                        myr_time patience) {
  myr_spatial_hash_def def = {sizeof def, arena->allocator, capacity, 1, PLACE_CELL};
  places->capacity = capacity;
  places->records = MYR_TAKE(arena, myr_place_record, capacity);
  places->states = MYR_TAKE(arena, myr_place_state, capacity);
  places->summaries = MYR_TAKE(arena, myr_place_summary, capacity);
  places->slot_place = MYR_TAKE(arena, uint32_t, capacity);
  places->table_mask = myr_power_of_two(capacity * 4) - 1;
  places->table = MYR_TAKE(arena, uint32_t, places->table_mask + 1);
  places->is_stale = true;
  myr_reserve_leases(&places->leases, arena, capacity, patience);
  if (myr_spatial_hash_create(&def, &places->hash, NULL) != MYR_OK)
    arena->failed = true;
}

myr_status myr_check_place(const myr_place_record *record, myr_error *error) {
  if (!*record->kind)
    return myr_fail(error, MYR_INVALID, "a place needs a kind, such as \"till\"");
  if (record->kind[MYR_MAX_PLACE_TEXT] || record->name[MYR_MAX_PLACE_TEXT])
    return myr_fail(error, MYR_INVALID, "a place's %s can have at most %d bytes",
                    record->name[MYR_MAX_PLACE_TEXT] ? "name" : "kind", MYR_MAX_PLACE_TEXT);
  if (!myr_is_position(record->position))
    return myr_fail(error, MYR_INVALID, "a place's position must be finite, within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  MYR_TRY(myr_check_range(record->has_facing, 0, 1, "a place's has_facing", error));
  MYR_TRY(myr_check_range(record->facing, -MAX_FACING, MAX_FACING, "a place's facing", error));
  return myr_check_range(record->capacity, 1, MYR_MAX_PLACE_USERS, "a place's capacity", error);
}

/* ---- Slots ---- */

static void move_slot(myr_places *places, uint32_t from, uint32_t to) {
  myr_leases *leases = &places->leases;
  if (from == to)
    return;
  leases->states[to] = leases->states[from];
  leases->tenancies[to] = leases->tenancies[from];
  places->slot_place[to] = places->slot_place[from];
  myr_close_slot(leases, from);
}

void myr_pack_slots(myr_places *places) {
  uint32_t to = 0;
  for (uint32_t slot = 0; slot < places->capacity; slot++) {
    if (places->leases.states[slot] == MYR_SLOT_CLOSED)
      continue;
    myr_place_state *state = &places->states[places->slot_place[slot]];
    state->first_slot = state->first_slot == slot ? to : state->first_slot;
    move_slot(places, slot, to++);
  }
  places->first_gap = to;
}

/* The first run of so many closed slots, or MYR_NONE. */
static uint32_t find_gap(myr_places *places, uint32_t length) {
  const uint8_t *states = places->leases.states;
  while (places->first_gap < places->capacity && states[places->first_gap] != MYR_SLOT_CLOSED)
    places->first_gap++;
  for (uint32_t slot = places->first_gap, run = 0; slot < places->capacity; slot++) {
    run = states[slot] == MYR_SLOT_CLOSED ? run + 1 : 0;
    if (run == length)
      return slot + 1 - length;
  }
  return MYR_NONE;
}

/* With the slots packed, moves up all those from `end` on. */
static void open_gap(myr_places *places, uint32_t end, uint32_t length) {
  for (uint32_t slot = places->open_slots; slot-- > end;) {
    myr_place_state *state = &places->states[places->slot_place[slot]];
    state->first_slot += state->first_slot == slot ? length : 0;
    move_slot(places, slot, slot + length);
  }
}

static void grow_run(myr_places *places, uint32_t number, uint32_t had, uint32_t wanted) {
  myr_place_state *state = &places->states[number];
  uint32_t gap = find_gap(places, wanted);
  if (gap == MYR_NONE) {
    myr_pack_slots(places);
    gap = had ? state->first_slot : places->open_slots;
    open_gap(places, gap + had, wanted - had);
  }
  places->first_gap = had ? myr_min_u32(places->first_gap, state->first_slot) : places->first_gap;
  for (uint32_t i = 0; i < wanted; i++) {
    if (i < had)
      move_slot(places, state->first_slot + i, gap + i);
    myr_open_slot(&places->leases, gap + i);
    places->slot_place[gap + i] = number;
  }
  state->first_slot = gap;
  places->open_slots += wanted - had;
}

static void shrink_run(myr_places *places, uint32_t number, uint32_t had, uint32_t wanted) {
  uint32_t first = places->states[number].first_slot;
  for (uint32_t i = wanted; i < had; i++)
    myr_close_slot(&places->leases, first + i);
  places->first_gap = myr_min_u32(places->first_gap, first + wanted);
  places->open_slots -= had - wanted;
}

/* ---- Records ---- */

static void summarise(myr_places *places, uint32_t number, myr_place_load load) {
  const myr_place_record *r = &places->records[number];
  places->summaries[number] =
      (myr_place_summary){.owner = r->owner, .position = r->position, .load = load};
  if (!r->capacity)
    return;
  places->summaries[number].kind = myr_place_key(r->kind);
  places->summaries[number].name = myr_place_key(r->name);
  places->summaries[number].capacity = r->capacity;
  places->top = myr_max_u32(places->top, number + 1);
}

void myr_put_place(myr_places *places, uint32_t number, const myr_place_record *record) {
  myr_place_record *old = &places->records[number];
  myr_place_state *state = &places->states[number];
  bool goes_on = old->capacity && record->capacity && strcmp(old->kind, record->kind) == 0;
  uint32_t kept = goes_on ? myr_min_u32(old->capacity, record->capacity) : 0;
  if (old->capacity > kept)
    shrink_run(places, number, old->capacity, kept);
  if (!goes_on)
    *state = (myr_place_state){.is_games = state->is_games};
  if (record->capacity > kept)
    grow_run(places, number, kept, record->capacity);
  *old = record->capacity ? *record : (myr_place_record){0};
  state->changes |= MYR_PLACE_EDITED;
  summarise(places, number, places->summaries[number].load);
  while (places->top && !places->records[places->top - 1].capacity)
    places->top--;
  places->is_stale = true;
}

/* ---- Indexes ---- */

static void add_key(myr_places *places, uint64_t key, uint32_t number) {
  uint32_t probes = 0;
  while (myr_next_keyed_place(places, key, &probes) != MYR_NONE)
    continue;
  places->table[((uint32_t)(key >> 32) + probes - 1) & places->table_mask] = number + 1;
  places->table_count++;
}

uint32_t myr_next_keyed_place(const myr_places *places, uint64_t key, uint32_t *probes) {
  return places->table[((uint32_t)(key >> 32) + (*probes)++) & places->table_mask] - 1;
}

void myr_give_place(myr_places *places, uint32_t number, uint64_t owner) {
  places->records[number].owner = places->summaries[number].owner = owner;
  places->is_stale |= places->table_count >= places->capacity * 3; /* former owners fill it */
  if (!places->is_stale)
    add_key(places, myr_owner_key(owner, places->summaries[number].kind), number);
}

void myr_index_places(myr_places *places) {
  uint32_t count = 0;
  if (!places->is_stale)
    return;
  places->is_stale = false;
  places->table_count = 0;
  memset(places->table, 0, (places->table_mask + 1) * sizeof *places->table);
  for (uint32_t number = 0; number < places->top; number++) {
    const myr_place_summary *s = &places->summaries[number];
    if (!s->capacity)
      continue;
    myr_vec3 centre = {s->position.x, places->has_heights ? s->position.y : 0, s->position.z};
    places->hash->shapes[count++] =
        (myr_shape){.centre = centre, .category = 1U << myr_kind_category(s->kind), .id = number};
    if (s->name)
      add_key(places, myr_owner_key(0, s->name), number);
    if (s->owner)
      add_key(places, myr_owner_key(s->owner, s->kind), number);
  }
  myr_spatial_hash_index(places->hash, count);
}

/* ---- Saves ---- */

void myr_visit_places(const myr_places *places, myr_visitor *visitor) {
  static const myr_field records[] = {MYR_ID(myr_place_record, owner),
                                      MYR_PLACE(myr_place_record, position),
                                      MYR_PLACE(myr_place_record, facing),
                                      MYR_WHOLE(myr_place_record, has_facing, 1),
                                      MYR_WHOLE(myr_place_record, capacity, MYR_MAX_PLACE_USERS),
                                      MYR_BYTES(myr_place_record, kind),
                                      MYR_BYTES(myr_place_record, name),
                                      {0}};
  static const myr_field states[] = {
      MYR_BYTES(myr_place_state, first_slot),
      MYR_FLOATS(myr_place_state, turn_seconds, 0, MYR_MAX_PLACE),
      MYR_BYTES(myr_place_state, last_call),
      MYR_FLOATS(myr_place_state, reach, 0, MYR_MAX_PLACE),
      MYR_BYTES(myr_place_state, ground_version),
      MYR_WHOLE(myr_place_state, changes, MYR_PLACE_STIRRED | MYR_PLACE_EDITED),
      MYR_WHOLE(myr_place_state, is_games, 1),
      {0}};
  uint32_t count = places->capacity;
  MYR_VISIT_ARRAY(visitor, "places", MYR_PART_TERRAIN, records, places->records, count, count);
  MYR_VISIT_ARRAY(visitor, "place_states", MYR_PART_TERRAIN, states, places->states, count, count);
  myr_visit_leases(&places->leases, "place_slots", "place_leases", visitor);
}

/* It notes each slot's place, as settling would. */
bool myr_places_are_sound(const myr_places *places) {
  memset(places->slot_place, 0xff, places->capacity * sizeof *places->slot_place);
  for (uint32_t number = 0; number < places->capacity; number++) {
    const myr_place_record *record = &places->records[number];
    uint32_t first = places->states[number].first_slot;
    if (record->kind[MYR_MAX_PLACE_TEXT] || record->name[MYR_MAX_PLACE_TEXT])
      return false;
    if (record->capacity && (myr_check_place(record, NULL) != MYR_OK ||
                             (uint64_t)first + record->capacity > places->capacity))
      return false;
    for (uint32_t i = 0; i < record->capacity; i++) {
      if (places->slot_place[first + i] != MYR_NONE)
        return false;
      places->slot_place[first + i] = number;
    }
  }
  for (uint32_t slot = 0; slot < places->capacity; slot++)
    if ((places->slot_place[slot] == MYR_NONE) != (places->leases.states[slot] == MYR_SLOT_CLOSED))
      return false;
  return myr_leases_are_sound(&places->leases);
}

void myr_settle_places(myr_places *places) {
  places->top = places->open_slots = places->first_gap = 0;
  places->is_stale = true;
  for (uint32_t number = 0; number < places->capacity; number++) {
    summarise(places, number, (myr_place_load){0});
    places->open_slots += places->records[number].capacity;
    for (uint32_t i = 0; i < places->records[number].capacity; i++)
      places->slot_place[places->states[number].first_slot + i] = number;
  }
}
