/* The brains in samples/failures: each fails as docs/choosing.md says, and its cure does not. */
#include "minds.h"

typedef struct story {
  bool died;
  uint32_t switches, heals; /* changes of task, and those to healing */
} story;

/* Healing ends at full health. */
static void heal(const myr_task_batch *batch) {
  const rig *r = batch->context;
  batch->results[0] = r->facts[0][0] >= 1 ? MYR_SUCCEEDED : MYR_RUNNING;
}

/* 200 decisions against an enemy that never falls. Each costs a fighter 0.03 of its health, and
 * gives one that heals as much. */
static story live_with(const char *name) {
  static rig r;
  char path[sizeof SAMPLES + 64];
  myr_brain *brain;
  const myr_task_def tasks[] = {
      {.size = sizeof(myr_task_def), .name = "fight"},
      {.size = sizeof(myr_task_def), .name = "heal", .step = heal, .context = &r}};
  snprintf(path, sizeof path, SAMPLES "/failures/%s.brain.json", name);
  assert_ok(myr_brain_load_file(path, NULL, &brain, NULL));
  open_rig(&r, brain, (myr_program_def){.tasks = tasks, .task_count = COUNT_OF(tasks)});
  float *health = &r.facts[0][0];
  story s = {0};
  bool was_healing = false;
  for (int decision = 0; decision < 200 && !s.died; decision++) {
    think(&r, 1, 0.2F);
    bool heals = strcmp(label_of(&r, 0), "heal") == 0;
    *health += heals ? 0.03F : strcmp(label_of(&r, 0), "fight") == 0 ? -0.03F : 0;
    s.switches += heals != was_healing;
    s.heals += heals && !was_healing;
    s.died = *health <= 0;
    was_healing = heals;
  }
  close_rig(&r);
  return s;
}

TEST(utility_flip_flops_until_it_has_a_margin) {
  story failure = live_with("flip_flop"), cure = live_with("flip_flop_cured");
  assert_between(failure.switches, 180, 200);
  assert_between(cure.switches, 2, 15);
  assert_false(cure.died);
}

static void assert_dies_unhealed_until_cured(story failure, story cure) {
  assert_true(failure.died);
  assert_int_equal(failure.heals, 0);
  assert_false(cure.died);
  assert_between(cure.heals, 2, 8);
}

TEST(a_resuming_tree_ignores_its_health_until_it_is_reactive) {
  assert_dies_unhealed_until_cured(live_with("stubborn_tree"), live_with("stubborn_tree_cured"));
}

TEST(a_planner_never_heals_until_something_chooses_its_goals) {
  assert_dies_unhealed_until_cured(live_with("one_goal"), live_with("one_goal_cured"));
}

RUN_TESTS(T(utility_flip_flops_until_it_has_a_margin),
          T(a_resuming_tree_ignores_its_health_until_it_is_reactive),
          T(a_planner_never_heals_until_something_chooses_its_goals))
