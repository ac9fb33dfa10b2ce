/* A terrain's links and doors. */
#include "misuse.h"

uint32_t any_keys(void) {
  return one_in(2) ? 0 : any_whole(0, 3);
}

myr_vec3 any_far_corner(myr_vec3 low) {
  return (myr_vec3){low.x + any_float(0, 4), low.y + any_float(0, 5), low.z + any_float(0, 4)};
}

const char *any_door_name(uint32_t door) {
  static const char *const names[MOST_WAYS] = {"gate", "postern", "hatch", "wicket"};
  return any_name(names[is_bad_turn() ? 0 : door]);
}

static void make_link(myr_link_def *link) {
  CALL(myr_link_def_init, link, sizeof *link);
  link->from = any_position();
  link->to = one_in(9) ? link->from : any_position();
  link->two_way = one_in(2);
  link->teleports = one_in(4);
  link->kind = any_name("ladder");
  link->seconds = one_in(2) ? link->seconds : any_float(0, 2);
  link->capacity = one_in(2) ? link->capacity : any_whole(1, 2);
  link->keys = any_keys();
}

static void make_door(myr_door_def *door, uint32_t number) {
  CALL(myr_door_def_init, door, sizeof *door);
  door->name = any_door_name(number);
  door->open = one_in(3);
  door->keys = any_keys();
  door->low = any_position();
  door->low.y -= 3;
  door->high = any_far_corner(door->low);
}

void add_any_ways(myr_terrain_def *def) {
  /* A wrong size must not lead beyond these. */
  static myr_link_def links[MOST_WAYS * 2];
  static myr_door_def doors[MOST_WAYS * 2];
  for (uint32_t i = 0; i < MOST_WAYS; i++) {
    make_link(&links[i]);
    make_door(&doors[i], i);
  }
  links[below(MOST_WAYS)].size = any_item_size(sizeof *links);
  doors[below(MOST_WAYS)].size = any_item_size(sizeof *doors);
  def->links = OR_NULL(links);
  def->doors = OR_NULL(doors);
  def->link_count = is_bad_turn() ? MYR_MAX_LINKS + 1 : below(MOST_WAYS + 1);
  def->door_count = is_bad_turn() ? UINT32_MAX : below(MOST_WAYS + 1);
}

void use_ways(myr_terrain *t) {
  uint32_t number = any_whole(0, MOST_WAYS - 1);
  const myr_link_def *link = CALL(myr_terrain_link, t, number);
  const myr_door_def *door = CALL(myr_terrain_door, t, number);
  bool open = one_in(2);
  if (one_in(5)) {
    EXPECT((TRY(myr_terrain_open_link, t, number, open) == MYR_OK) == (link != NULL));
    EXPECT(CALL(myr_terrain_is_link_open, t, number) == (link && open));
  }
  if (one_in(5)) {
    EXPECT((TRY(myr_terrain_open_door, t, number, open) == MYR_OK) == (door != NULL));
    EXPECT(CALL(myr_terrain_is_door_open, t, number) == (door && open));
  }
  EXPECT(!link || (is_finite3(link->from) && is_finite3(link->to) && link->kind));
  EXPECT(!door || myr_terrain_find_door(t, door->name) == number);
  number = CALL(myr_terrain_find_door, t, any_door_name(below(MOST_WAYS)));
  EXPECT(number == MYR_NONE || myr_terrain_door(t, number));
  float height = NAN;
  if (CALL(myr_terrain_height, t, any_position(), &height))
    EXPECT(CALL(myr_terrain_level, t) ? isfinite(height) : height == 0);
}
