#include "sky.h"

const char *const land_and_stay =
    "{`root`: {`type`: `machine`, `start`: `land`, `states`: {"
    "`land`: {`do`: {`type`: `perch`}, `transitions`: [{`on`: `succeeded`, `to`: `rest`},"
    "  {`on`: `failed`, `to`: `failed`}]},"
    "`rest`: {`do`: {`type`: `idle`}, `transitions`: [{`when`: `alarm > 0`, `to`: `leave`},"
    "  {`when`: `!perched`, `to`: `failed`}]},"
    "`leave`: {`do`: {`type`: `leave_perch`}, `transitions`: [{`on`: `succeeded`, `to`: `gone`}]},"
    "`gone`: {`do`: {`type`: `idle`}}, `failed`: {`do`: {`type`: `idle`}}}}}";

myr_world_def sky_def(void) {
  myr_world_def def = world_def();
  def.obstacle_capacity = 8;
  def.perch_capacity = 64;
  return def;
}

myr_population_def flyer_def(uint32_t count) {
  static myr_placement places[64];
  myr_population_def def = swarm_def(count);
  for (uint32_t i = 0; i < count; i++)
    places[i] = (myr_placement){{0, 10, i * 1.0F}, {40, 10, 0}, true, true, 0};
  def.flies = true;
  def.placements = places;
  def.placement_count = count;
  def.radius = (myr_trait){.low = 0.15F, .high = 0.15F};
  def.speed = (myr_trait){.low = 8, .high = 8};
  return def;
}

void set_perch(myr_world *world, uint32_t number, float x, float y, float z) {
  myr_perch perch = perch_at(x, y, z);
  assert_ok(myr_world_set_perch(world, number, &perch));
}

sky make_sky(myr_world_def def, myr_population_def flyers, const char *brain) {
  sky s = {make_world(def, NULL)};
  s.birds = add_swarm(s.world, flyers, brain);
  s.m = myr_population_members(s.world, s.birds);
  return s;
}

sky one_bird(myr_world_def def) {
  sky s = make_sky(def, flyer_def(1), land_and_stay);
  set_perch(s.world, 0, 20, 3, 0);
  return s;
}

myr_member_info first(const sky *s) {
  return inspect(s->world, member(s->world, s->birds, 0));
}

void run_until(const sky *s, myr_perch_phase phase) {
  for (uint32_t tick = 0; !s->m->count || s->m->perch_phases[0] != phase; tick++) {
    assert_true(tick < 3000);
    run_ticks(s->world, 1);
  }
}
