/* Seeded random use of a world, with stale ids and bad values, held to what must always be true. */
#include "support.h"

enum { SIDE = 32, KEPT = 64, POPULATIONS = 3 };

typedef struct session {
  myr_world *world;
  myr_brain *brains[2];
  myr_population_id populations[POPULATIONS];
  myr_subject subjects[KEPT];
  uint64_t seed;
  int64_t running, alive; /* tasks, by callbacks; members, by events */
} session;

static float any_number(session *s) {
  const float odd[] = {NAN, INFINITY, -1e30F, 0, -1, SIDE, 1e-30F};
  uint32_t pick = next_random(&s->seed) % 60;
  return pick < COUNT_OF(odd) ? odd[pick] : random_between(&s->seed, 0, SIDE);
}

static myr_vec3 any_point(session *s) {
  float x = any_number(s);
  return at(x, any_number(s));
}

static void give_a_command(session *s) {
  myr_world *w = s->world;
  myr_population_id p = s->populations[next_random(&s->seed) % POPULATIONS];
  myr_subject *kept = &s->subjects[next_random(&s->seed) % KEPT];
  myr_vec3 point = any_point(s);
  uint32_t n = next_random(&s->seed) % 40;
  switch (next_random(&s->seed) % 20) {
  case 0: myr_population_resize(w, p, n); break;
  case 1: myr_population_pause(w, p, n < 4); break;
  case 2: myr_population_enable(w, p, n > 1); break;
  case 3: myr_population_set_brain(w, p, n < 4 ? s->brains[n % 2] : NULL); break;
  case 4: myr_population_spawn(w, p, n % 2 ? NULL : &(myr_placement){point}, kept); break;
  case 5: myr_member_retire(w, *kept); break;
  case 6: myr_member_respawn(w, *kept); break;
  case 7: myr_member_teleport(w, *kept, point); break;
  case 8: myr_member_push(w, *kept, point); break;
  case 9: myr_member_set_goal(w, *kept, n ? &point : NULL); break;
  case 10: myr_member_set_parameter(w, *kept, "reach", point.x); break;
  case 11: myr_member_force_state(w, *kept, n % 2 ? "work" : "busy/go"); break;
  case 12: myr_member_set_subject_fact(w, *kept, "friend", s->subjects[n]); break;
  case 13: myr_member_set_speed(w, *kept, point.x); break;
  case 14: myr_world_noise(w, (myr_noise){point, 1, 1}); break;
  case 15:
    myr_world_fill(w, (myr_area){point.x, point.z, point.x + n % 5, point.z + 2}, n % 3 == 0);
    break;
  case 16: myr_world_watch(w, *kept); break;
  default: *kept = member(w, p, n);
  }
}

static void start(const myr_task_batch *batch) {
  ((session *)batch->context)->running += batch->count;
}

static void step(const myr_task_batch *batch) {
  session *s = batch->context;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_task_walk(batch, i, &(myr_walk){any_point(s), any_number(s), next_random(&s->seed) % 256});
    batch->results[i] = next_random(&s->seed) % 4 ? MYR_RUNNING : MYR_FAILED;
    s->running -= batch->results[i] != MYR_RUNNING;
  }
  give_a_command(s);
}

static void cancel(const myr_task_batch *batch) {
  session *s = batch->context;
  s->running -= batch->count;
  give_a_command(s);
}

static void add_population(session *s, uint32_t index) {
  const char *const names[] = {"a", "b", "c"};
  myr_population_def def = swarm_def(32);
  def.name = names[index];
  def.count = 0;
  def.brain = s->brains[index % 2];
  def.radius = (myr_trait){.low = 0.2F, .high = 0.3F + (float)index * 0.3F};
  def.sees = MYR_CATEGORY_MEMBER;
  def.sight = (myr_trait){.low = 0, .high = 3};
  def.parameter_capacity = def.history_capacity = index;
  def.route_capacity = 5;
  def.route_points = 2;
  def.events = ~0U;
  def.tasks = &(myr_task_def){sizeof(myr_task_def), "work", start, step, cancel, s};
  def.task_count = 1;
  assert_ok(myr_world_add_population(s->world, &def, &s->populations[index]));
}

static void check_world(session *s) {
  char reason[200];
  int64_t members = 0;
  s->alive += count_events(s->world, MYR_EVENT_SPAWNED);
  s->alive -= count_events(s->world, MYR_EVENT_RETIRED);
  assert_true(myr_world_explain(s->world, reason, sizeof reason) > 0);
  for (int i = 0; i < POPULATIONS; i++) {
    const myr_members *m = myr_population_members(s->world, s->populations[i]);
    members += m->count;
    for (uint32_t row = 0; row < m->count; row++) {
      assert_int_equal(inspect(s->world, myr_members_subject(m, row)).row, row);
      assert_int_equal(myr_terrain_at(myr_world_terrain(s->world), at(m->x[row], m->z[row])),
                       MYR_GROUND);
      assert_true(isfinite(m->vx[row] + m->vz[row] + m->facing_x[row] + m->facing_z[row]));
    }
  }
  assert_int_equal(members, s->alive);
  assert_between(s->running, 0, members);
}

static uint64_t play(uint64_t seed, myr_simd simd) {
  session s = {.seed = seed};
  s.brains[0] = load_brain(
      "{`parameters`: {`reach`: 1}, `facts`: {`friend`: null}, `root`: {`type`: `machine`,"
      "`any`: [{`when`: `noise_heard`, `to`: `busy`}, {`when`: `target_distance < 1`, `to`: "
      "`run`}], `states`: {"
      "`work`: {`do`: {`type`: `work`}, `transitions`: [{`on`: `failed`, `to`: `roam`}]},"
      "`roam`: {`do`: {`type`: `patrol`, `radius`: `reach * 9`}},"
      "`run`: {`do`: {`type`: `flee`}, `transitions`: [{`when`: `state_time > 1`, `to`: `work`}]},"
      "`busy`: {`do`: {`type`: `machine`, `states`: {`go`: {`do`: {`type`: `move_to`, `point`: "
      "`noise`,"
      "`within`: `reach`}, `transitions`: [{`on`: `failed`, `to`: `die`}, {`on`: `succeeded`, "
      "`to`: `meet`}]},"
      "`meet`: {`do`: {`type`: `move_to`, `point`: `friend`}}, `die`: {`do`: {`type`: "
      "`retire`}}}}}}}}");
  s.brains[1] = load_brain("{`root`: {`type`: `work`}}");
  myr_world_def def = world_def();
  def.simd = simd;
  def.command_capacity = 24;
  for (myr_work work = 0; myr_work_name(work); work++)
    def.budgets[work] = seed % 2 ? MYR_UNLIMITED : 1 + next_random(&s.seed) % 9;
  s.world = make_world(def, open_ground(SIDE, SIDE, 1));
  for (uint32_t i = 0; i < POPULATIONS; i++)
    add_population(&s, i);
  for (uint32_t tick = 1; tick <= 1500; tick++) {
    for (uint32_t commands = next_random(&s.seed) % 4; commands; commands--)
      give_a_command(&s);
    assert_ok(myr_world_step(s.world, random_between(&s.seed, 0.005F, 0.12F)));
    check_world(&s);
    if (tick % 400 == 0) {
      s.alive -= live(s.world, s.populations[tick % 3]);
      assert_ok(myr_population_destroy(s.world, s.populations[tick % 3]));
      assert_true(count_events(s.world, MYR_EVENT_STATE_CHANGED) <
                  100); /* which can still be read */
      add_population(&s, tick % 3);
    }
  }
  assert_true(myr_world_stats(s.world)->total_work[MYR_WORK_ROUTES] > 0);
  uint64_t hash = myr_world_hash(s.world);
  myr_world_destroy(s.world);
  assert_int_equal(s.running, 0);
  myr_brain_destroy(s.brains[0]);
  myr_brain_destroy(s.brains[1]);
  return hash;
}

TEST(any_sequence_of_calls_keeps_the_world_sound_and_repeatable) {
  for (uint64_t seed = 1; seed <= 12; seed++)
    assert_int_equal(play(seed, MYR_SIMD_AUTO), play(seed, MYR_SIMD_SCALAR));
}

RUN_TESTS(T(any_sequence_of_calls_keeps_the_world_sound_and_repeatable))
