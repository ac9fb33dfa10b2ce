/* A world's places. */
#include "host.h"

static myr_place_def any_place(void) {
  myr_place_def def;
  CALL(myr_place_def_init, &def, sizeof def);
  def.kind = any_name(one_in(4) ? "bed" : "till");
  def.name = one_in(3) ? any_name("counter") : NULL;
  def.capacity = any_whole(1, 2);
  def.position = any_position();
  def.has_facing = one_in(2);
  def.facing = any_float(-4, 4);
  def.owner = one_in(6) ? any_subject() : def.owner;
  return def;
}

static void read_places(myr_world *w) {
  myr_place_def def;
  myr_place_load loads[3];
  myr_use_info use;
  uint32_t number = any_whole(0, 3), named = CALL(myr_world_find_place, w, any_name("counter"));
  EXPECT(named == MYR_NONE || named < CALL(myr_world_place_count, w));
  CALL(myr_world_place_loads, w, number, COUNT_OF(loads), loads);
  if (CALL(myr_world_place, w, number, &def, sizeof def))
    EXPECT(def.capacity && *def.kind && is_finite3(def.position));
  else
    EXPECT(!loads->users && !loads->queued);
  if (ON_WORLD(myr_member_use, w, any_subject(), &use, sizeof use) == MYR_OK)
    EXPECT((use.place != MYR_NONE) == (use.phase >= MYR_USE_COMING) && is_finite3(use.spot));
}

void use_places(myr_world *w) {
  myr_place_def defs[4] = {any_place(), any_place()}; /* a wrong size must not lead beyond these */
  uint32_t numbers[] = {any_whole(0, 3), any_whole(0, 3)};
  defs[below(2)].size = any_item_size(sizeof *defs);
  if (one_in(4))
    ON_WORLD(myr_world_remove_places, w, OR_NULL(numbers), below(3));
  else
    ON_WORLD(myr_world_set_places, w, OR_NULL(numbers), OR_NULL(defs), below(3));
  read_places(w);
}
