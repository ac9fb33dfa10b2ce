/* What brains ask about other members, and about the ground between two points. */
#include "brain/evaluate.h"
#include "members/world.h"
#include "stage.h"

/* A brain that stands still, and reads `expression`. */
static const char *reading(const char *facts, const char *expression) {
  static char brain[1024];
  snprintf(brain, sizeof brain,
           "{`facts`: {%s}, `conditions`: {`asked`: `%s`}, `root`: {`type`: `idle`}}", facts,
           expression);
  return brain;
}

/* What the member's brain gets now for a call, which is named as it is written. */
static float answer(myr_world *world, myr_subject subject, const char *call) {
  const myr_binding *b = world->slots[subject.population].population->binding;
  uint32_t fact = myr_program_find_fact(b->program, call);
  assert_int_not_equal(fact, MYR_NONE);
  myr_thinker thinker = {b->program, &b->minds, .row = myr_member_row(world, subject)};
  return myr_fact_value(&thinker, fact);
}

static myr_subject add_one(myr_world *world, const char *name, myr_vec3 where, float radius,
                           const char *brain) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.radius = (myr_trait){radius, radius};
  def.placements = &(myr_placement){where};
  def.placement_count = 1;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

TEST(gaps_distances_and_sight_lines_are_between_the_things_named) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 20, 0, 21, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_subject giant = add_one(world, "giant", at(15, 5), 2, stand_idle);
  myr_subject asker =
      add_one(world, "asker", at(5, 5), 0.5F,
              reading("`foe`: null, `nobody`: null, `behind`: [27, 9, 10], `round`: [24, 35]",
                      "gap(foe) + gap(behind) + gap(nobody) + gap(self) + distance(foe, behind) + "
                      "distance(nobody, foe) + hidden(behind, foe) + hidden(round, self) + "
                      "hidden(self, nobody) + distance(foe)"));
  assert_ok(myr_member_set_subject_fact(world, asker, "foe", giant));
  run_ticks(world, 1);
  assert_near(answer(world, asker, "distance(foe)"), 10, 1e-4);
  assert_near(answer(world, asker, "gap(foe)"), 7.5, 1e-4);
  assert_near(answer(world, asker, "gap(behind)"), sqrt(22 * 22 + 5 * 5) - 0.5, 1e-4);
  assert_true(answer(world, asker, "gap(nobody)") == 1e9F);
  assert_true(answer(world, asker, "gap(self)") == 0);
  assert_near(answer(world, asker, "distance(foe, behind)"), 13, 1e-4);
  assert_true(answer(world, asker, "distance(nobody, foe)") == 1e9F);
  assert_true(answer(world, asker, "hidden(behind, foe)") == 1);
  assert_true(answer(world, asker, "hidden(round, self)") == 0);
  assert_true(answer(world, asker, "hidden(self, nobody)") == 1);
  assert_ok(myr_world_fill(world, (myr_area){20, 0, 21, 20}, MYR_GROUND));
  run_ticks(world, 1);
  assert_true(answer(world, asker, "hidden(behind, foe)") == 0);
  myr_world_destroy(world);
}

RUN_TESTS(T(gaps_distances_and_sight_lines_are_between_the_things_named))
