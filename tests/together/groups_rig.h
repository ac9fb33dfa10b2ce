/* A troop of soldiers in one group, for the tests of groups. */
#ifndef TESTS_TOGETHER_GROUPS_RIG_H
#define TESTS_TOGETHER_GROUPS_RIG_H

#include "floor_watch.h"

enum { MOST = 400, RATE = 20 };

#define SOLDIER                                                                                    \
  "{`facts`: {`fights`: false}, `root`: {`type`: `selector`, `reactive`: true, `children`: ["      \
  "{`type`: `guard`, `when`: `fights`, `do`: {`type`: `sequence`, `children`: ["                   \
  "{`type`: `move_to`}, {`type`: `idle`}]}}, {`type`: `keep_formation`}]}}"

typedef struct troop {
  myr_world *world;
  myr_population_id swarm;
  uint32_t group, count;
  myr_subject members[MOST];
} troop;

static inline myr_world *world_on(myr_terrain *terrain) {
  myr_world_def def = world_def();
  def.group_capacity = 4;
  return make_world(def, terrain);
}

static inline void pass(myr_world *world, float seconds) {
  for (int ticks = (int)(seconds * RATE + 0.5F); ticks > 0; ticks--)
    assert_ok(myr_world_step(world, 1.0 / RATE));
}

static inline myr_group_shape shape_of(myr_formation formation, uint32_t width) {
  myr_group_shape shape;
  myr_group_shape_init(&shape, sizeof shape);
  shape.formation = formation;
  shape.width = width ? width : shape.width;
  return shape;
}

static inline myr_population_def soldiers(const char *name, uint32_t count, float x, float z) {
  myr_population_def def = swarm_def(count);
  float half = sqrtf((float)count) * 0.6F;
  def.name = name;
  def.spawn = (myr_area){x - half, z - half, x + half, z + half};
  def.speed = (myr_trait){.low = 2, .high = 3};
  return def;
}

static inline troop raise_troop(myr_world *world, uint32_t group, myr_population_def def,
                                myr_group_shape shape) {
  troop t = {world, add_swarm(world, def, SOLDIER), group, def.count};
  assert_ok(myr_group_set_shape(world, group, &shape));
  assert_ok(myr_group_recruit(world, group, t.swarm, MYR_UNLIMITED));
  pass(world, 1.0F / RATE);
  assert_int_equal(myr_group_members(world, group, t.members, MOST), def.count);
  return t;
}

static inline troop block_at(myr_world *world, uint32_t count, float x, float z) {
  return raise_troop(world, 0, soldiers("first", count, x, z), shape_of(MYR_FORMATION_BLOCK, 0));
}

static inline myr_group_info info_of(const troop *t) {
  myr_group_info info;
  assert_true(myr_group_get(t->world, t->group, &info, sizeof info));
  return info;
}

static inline void send_to(const troop *t, myr_vec3 position) {
  assert_ok(myr_group_move(t->world, t->group,
                           &(myr_group_order){sizeof(myr_group_order), .position = position}));
}

static inline myr_vec3 place_of(const troop *t, uint32_t i) {
  return inspect(t->world, t->members[i]).position;
}

/* Of those who have one. */
static inline float furthest_from_slot(const troop *t) {
  float most = 0;
  myr_vec3 slot;
  for (uint32_t i = 0; i < t->count; i++)
    if (myr_member_slot(t->world, t->members[i], &slot))
      most = fmaxf(most, ground_distance(slot, place_of(t, i)));
  return most;
}

/* Returns the seconds that it took. */
static inline float settle(const troop *t, float limit) {
  for (int halves = 1; halves <= (int)limit * 2; halves++) {
    pass(t->world, 0.5F);
    if (info_of(t).status == MYR_GROUP_STANDING && furthest_from_slot(t) < 0.11F)
      return (float)halves / 2;
  }
  myr_group_info info = info_of(t);
  fail_msg("after %g s it has status %d at (%g, %g), with one %g m from its slot", limit,
           info.status, info.position.x, info.position.z, furthest_from_slot(t));
  return limit;
}

/* Of the living members' centres. */
static inline myr_area bounds_of(const troop *t) {
  myr_area area = {1e9F, 1e9F, -1e9F, -1e9F};
  const myr_members *m = myr_population_members(t->world, t->swarm);
  for (uint32_t row = 0; row < m->count; row++)
    area = (myr_area){fminf(area.x0, m->x[row]), fminf(area.z0, m->z[row]),
                      fmaxf(area.x1, m->x[row]), fmaxf(area.z1, m->z[row])};
  return area;
}

static inline void assert_stands(const troop *t, myr_vec3 middle, float along_x, float along_z) {
  myr_area area = bounds_of(t);
  assert_near(area.x1 - area.x0, along_x, 0.6);
  assert_near(area.z1 - area.z0, along_z, 0.6);
  assert_between(ground_distance(at((area.x0 + area.x1) / 2, (area.z0 + area.z1) / 2), middle), 0,
                 0.6);
}

static inline void face(const troop *t, myr_vec3 position, float facing) {
  assert_ok(myr_group_move(t->world, t->group,
                           &(myr_group_order){sizeof(myr_group_order), position, true, facing}));
}

#endif
