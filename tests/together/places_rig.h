/* What the tests of places share. */
#ifndef TESTS_PLACES_RIG_H
#define TESTS_PLACES_RIG_H

#include "support.h"

#define USE(keys, seconds)                                                                         \
  "{`type`: `use`, " keys ", `do`: {`type`: `wait`, `name`: `served`, `seconds`: " #seconds "}}"
#define ROOT(node) "{`root`: " node "}"
#define ONCE(node) ROOT("{`type`: `sequence`, `children`: [" node ", {`type`: `idle`}]}")

static inline myr_world *world_for_places(myr_terrain *terrain, uint32_t capacity) {
  myr_world_def def = world_def();
  def.place_capacity = capacity;
  return make_world(def, terrain);
}

static inline myr_place_def place_at(const char *kind, myr_vec3 position) {
  myr_place_def def;
  myr_place_def_init(&def, sizeof def);
  def.kind = kind;
  def.position = position;
  return def;
}

static inline void put_place(myr_world *world, uint32_t number, myr_place_def def) {
  if (myr_world_set_places(world, &number, &def, 1) != MYR_OK)
    fail_msg("%s", myr_world_error(world)->message);
}

static inline myr_use_info use_of(myr_world *world, myr_subject subject) {
  myr_use_info use;
  assert_ok(myr_member_use(world, subject, &use, sizeof use));
  return use;
}

static inline myr_place_load load_of(const myr_world *world, uint32_t number) {
  myr_place_load load;
  myr_world_place_loads(world, number, 1, &load);
  return load;
}

#endif
