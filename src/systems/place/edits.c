/* The game's calls on places, and what a patch does to them. */
#include "systems/place/place.h"

#include <string.h>

void myr_place_def_init(myr_place_def *def, size_t size) {
  myr_place_def full = {.capacity = 1};
  myr_sized_write(def, size, &full, sizeof full);
}

/* One that is too long leaves no NUL, which myr_check_place refuses. */
static void copy_place_text(char to[MYR_MAX_PLACE_TEXT + 1], const char *text) {
  for (size_t i = 0; text && i <= MYR_MAX_PLACE_TEXT && text[i]; i++)
    to[i] = text[i];
}

/* An older caller's entries are smaller than this release's, so the first gives the stride. */
static myr_status read_place_def(myr_world *world, const myr_place_def *defs, uint32_t index,
                                 myr_place_record *record) {
  myr_place_def def;
  myr_place_def_init(&def, sizeof def);
  MYR_TRY(
      myr_sized_read(&def, sizeof def,
                     index ? (const char *)defs + (size_t)index * defs->size : (const void *)defs,
                     "myr_place_def", &world->error));
  *record = (myr_place_record){.position = def.position,
                               .facing = def.has_facing ? def.facing : 0,
                               .has_facing = def.has_facing,
                               .capacity = def.capacity};
  copy_place_text(record->kind, def.kind);
  copy_place_text(record->name, def.name);
  /* The owner of a place that was read back may have gone since. */
  if (def.owner.generation && def.owner.world != world->tag)
    return myr_fail(&world->error, MYR_STALE, "a place's owner is a member of another world");
  if (myr_row_of_subject(world, def.owner) != MYR_SLOT_FREE)
    record->owner = myr_id_of(def.owner);
  return myr_check_place(record, &world->error);
}

static myr_status check_place_number(myr_world *world, uint32_t number) {
  if (number < world->def.place_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_INVALID,
                  "place %u is beyond this world's place_capacity of %u", number,
                  world->def.place_capacity);
}

/* Adds what it needs to `*slots`. */
static myr_status check_place_room(myr_world *world, uint32_t number, uint32_t capacity,
                                   uint32_t *slots) {
  MYR_TRY(check_place_number(world, number));
  *slots += capacity - myr_min_u32(myr_places_of(world)->records[number].capacity, capacity);
  if (*slots <= world->def.place_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "with place %u, the places' capacities would add up to more than this world's "
                  "place_capacity of %u",
                  number, world->def.place_capacity);
}

static void change_place(myr_world *world, uint32_t number, const myr_place_record *record) {
  myr_put_place(myr_places_of(world), number, record);
  myr_placing_of(world)->has_changes = true;
}

static void change_for_game(myr_world *world, uint32_t number, const myr_place_record *record) {
  change_place(world, number, record);
  myr_places_of(world)->states[number].is_games = true;
  myr_notify(world, (myr_input){MYR_INPUT_PLACE_EDIT, number, 0, record, sizeof *record});
}

static myr_status refuse_edit_mid_tick(myr_world *world) {
  return myr_refuse_mid_tick(world, "places cannot be changed");
}

myr_status myr_edit_place(myr_world *world, uint32_t number, const myr_place_record *record) {
  uint32_t slots = myr_places_of(world)->open_slots;
  MYR_TRY(refuse_edit_mid_tick(world));
  if (record->capacity)
    MYR_TRY(myr_check_place(record, &world->error));
  MYR_TRY(check_place_room(world, number, record->capacity, &slots));
  change_for_game(world, number, record);
  return MYR_OK;
}

myr_status myr_world_set_places(myr_world *world, const uint32_t *numbers,
                                const myr_place_def *places, uint32_t count) {
  myr_place_record record;
  uint32_t slots = myr_places_of(world)->open_slots;
  MYR_TRY(refuse_edit_mid_tick(world));
  for (uint32_t i = 0; i < count; i++) {
    MYR_TRY(read_place_def(world, places, i, &record));
    MYR_TRY(check_place_room(world, numbers ? numbers[i] : i, record.capacity, &slots));
  }
  for (uint32_t i = 0; i < count; i++) {
    MYR_TRY(read_place_def(world, places, i, &record));
    change_for_game(world, numbers ? numbers[i] : i, &record);
  }
  return MYR_OK;
}

myr_status myr_world_remove_places(myr_world *world, const uint32_t *numbers, uint32_t count) {
  MYR_TRY(refuse_edit_mid_tick(world));
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(check_place_number(world, numbers ? numbers[i] : i));
  for (uint32_t i = 0; i < count; i++)
    change_for_game(world, numbers ? numbers[i] : i, &(myr_place_record){0});
  return MYR_OK;
}

/* ---- Reading ---- */

bool myr_world_place(const myr_world *world, uint32_t number, myr_place_def *place, size_t size) {
  const myr_places *places = myr_places_of(world);
  if (number >= places->top || !places->records[number].capacity)
    return false;
  const myr_place_record *r = &places->records[number];
  myr_place_def full = {.capacity = r->capacity,
                        .kind = r->kind,
                        .name = *r->name ? r->name : NULL,
                        .position = r->position,
                        .facing = r->facing,
                        .owner = myr_subject_of(
                            world, myr_is_owned(world, &places->summaries[number]) ? r->owner : 0),
                        .has_facing = r->has_facing};
  myr_sized_write(place, size, &full, sizeof full);
  return true;
}

uint32_t myr_world_find_place(const myr_world *world, const char *name) {
  const myr_places *places = myr_places_of(world);
  uint64_t key = myr_place_key(name ? name : "");
  for (uint32_t number = 0; key && number < places->top; number++)
    if (places->summaries[number].name == key)
      return number;
  return MYR_NONE;
}

uint32_t myr_world_place_count(const myr_world *world) {
  return myr_places_of(world)->top;
}

void myr_world_place_loads(const myr_world *world, uint32_t first, uint32_t count,
                           myr_place_load *loads) {
  const myr_places *places = myr_places_of(world);
  for (uint32_t i = 0; i < count; i++) {
    bool exists = (uint64_t)first + i < places->top && places->summaries[first + i].capacity;
    loads[i] = exists ? places->summaries[first + i].load : (myr_place_load){0};
  }
}

myr_status myr_member_use(myr_world *world, myr_subject subject, myr_use_info *info, size_t size) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_get_member(world, subject, &p, &row));
  if (row == MYR_SLOT_PENDING)
    return myr_fail(&world->error, MYR_PENDING, "this member is still waiting to spawn");
  const myr_users *all = myr_users_of(p);
  myr_use_info full = {.phase = all->phases ? (myr_use_phase)all->phases[row] : MYR_USE_NONE,
                       .place = MYR_NONE};
  if (full.phase >= MYR_USE_COMING) {
    full.place = all->places[row] - 1;
    full.ahead = full.phase == MYR_USE_QUEUED ? all->own[row].position : 0;
    full.spot = all->own[row].spot;
  }
  myr_sized_write(info, size, &full, sizeof full);
  return MYR_OK;
}

/* ---- Patches ---- */

/* The highest numbers go first. The scene's own come back from the patched game. */
void myr_drop_lost_places(myr_patch *patch) {
  myr_world *old = patch->old;
  myr_places *places = myr_places_of(old);
  uint32_t capacity = patch->model->def.place_capacity, lost = 0;
  if (capacity >= places->capacity)
    return;
  for (uint32_t games = 0; games < 2; games++)
    for (uint32_t number = places->top; number--;) {
      bool is_due = number >= capacity ||
                    (places->open_slots > capacity && places->states[number].is_games == games);
      if (!is_due || !places->records[number].capacity)
        continue;
      lost += places->states[number].is_games;
      change_place(old, number, &(myr_place_record){0});
    }
  myr_pack_slots(places);
  myr_placing_of(old)->has_changes = true;
  myr_serve_queues(old);
  myr_leave_out(patch, MYR_OMITTED_PLACES, lost, "", "");
}

/* A place that is still of its kind keeps the owner that it has gained. */
static myr_place_record patched_place(const myr_places *places, const myr_places *model,
                                      uint32_t number) {
  myr_place_record record = model->records[number];
  if (!record.owner && strcmp(record.kind, places->records[number].kind) == 0)
    record.owner = places->records[number].owner;
  return record;
}

/* A patched scene's places replace the old scene's, and never the game's own. Those that shrink go
 * first, to make room. */
void myr_take_patched_places(myr_world *world, myr_patch *patch) {
  myr_places *places = myr_places_of(world);
  const myr_places *model = myr_places_of(patch->model);
  uint32_t lost = 0;
  for (uint32_t grows = 0; model != places && grows < 2; grows++)
    for (uint32_t number = 0; number < places->capacity; number++) {
      myr_place_record record = patched_place(places, model, number);
      uint32_t had = places->records[number].capacity;
      if (model->states[number].is_games || places->states[number].is_games ||
          (record.capacity > had) != grows ||
          memcmp((const void *)&record, (const void *)&places->records[number], sizeof record) == 0)
        continue;
      if (places->open_slots - had + record.capacity <= places->capacity)
        change_place(world, number, &record);
      else
        lost++;
    }
  myr_leave_out(patch, MYR_OMITTED_PLACES, lost, "", "");
  for (uint32_t number = 0; patch->ground_differs && number < places->top; number++) {
    places->states[number].changes |= MYR_PLACE_EDITED;
    places->states[number].ground_version = ~myr_ground_version(world->ground);
    myr_placing_of(world)->has_changes = true;
  }
}
