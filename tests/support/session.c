#include "session.h"

#include "myriad/message.h"

static float any_number(session *s) {
  const float odd[] = {NAN, INFINITY, -1e30F, 0, -1, SIDE, 1e-30F};
  uint32_t pick = next_random(&s->game->seed) % 60;
  return pick < COUNT_OF(odd) ? odd[pick] : random_between(&s->game->seed, 0, SIDE);
}

static myr_vec3 any_point(session *s) {
  float x = any_number(s);
  return at(x, any_number(s));
}

static void use_points(session *s, myr_subject who, myr_vec3 point, uint32_t n) {
  myr_point_query query = {sizeof query, 2, 1, n % 2, &point};
  myr_cost_zone zone = {{0, 0, 0}, {SIDE, 0, SIDE}, n, MYR_CATEGORY_MEMBER};
  if (n < 12)
    myr_world_add_influence(s->world, 0, &point, &point.x, 1);
  else if (n < 16)
    myr_world_set_influence_cost(s->world, n % 3, 0, &zone);
  else if (n < 20)
    myr_world_release_points(s->world, &who, 1);
  else
    myr_world_pick_points(s->world, &query, &who, 1, &(myr_place){0});
}

static void use_arrays(session *s, myr_population_id p, myr_subject *kept, myr_vec3 point,
                       uint32_t n) {
  const myr_subject pair[] = {*kept, member(s->world, p, n / 5)};
  const myr_vec3 points[] = {point, {point.z, 0, point.x}};
  myr_subject spawned[2];
  myr_fact_id need;
  if (n % 5 == 0 &&
      myr_population_spawn_many(s->world, p, n % 2 ? points : NULL, 2, spawned) == MYR_OK)
    *kept = spawned[1];
  else if (n % 5 == 1)
    myr_members_retire(s->world, pair, 2);
  else if (n % 5 == 2)
    myr_members_set_goals(s->world, pair, 2, points);
  else if (n % 5 == 3)
    myr_members_push(s->world, pair, 2, points);
  else if (myr_population_find_fact(s->world, p, "need", &need, NULL) == MYR_OK)
    myr_members_set_facts(s->world, pair + 1, 1, need, MYR_FACT_NUMBER, &point.x);
}

static void work_together(session *s, uint32_t kind, myr_population_id p, myr_subject *kept,
                          myr_vec3 point, uint32_t n) {
  myr_world *w = s->world;
  switch (kind) {
  case 21: {
    myr_member_body body = {sizeof body, n % 4 == 0,  n % 3, n * 5, point.x / 40,
                            n % 3,       1U << n % 3, n % 8, n % 4};
    myr_members_set_body(w, kept, 1, next_random(&s->game->seed) % 256, &body);
    break;
  }
  case 22: myr_world_blast(w, (myr_blast){point, n, point.z - 9, n % 8}); break;
  case 23:
    myr_population_spawn_wave(
        w, p,
        &(myr_wave){sizeof(myr_wave), n % 5, n % 4, point, any_point(s), n * 0.25F, 2, n % 3});
    break;
  case 26: use_points(s, *kept, point, n); break;
  case 27:
    myr_world_tell(w, n % 2 ? "help" : "calm", &(myr_place){point, true}, point, n, ~0U);
    break;
  case 28:
    myr_group_set_name(w, n % 4, "van");
    myr_group_tell(w, n % 4, "calm", NULL);
    myr_members_tell(w, kept, 1, "help", &(myr_place){.subject = s->game->subjects[n]});
    break;
  case 29: myr_world_write_facts(w, kept, 1, "need", &point.x); break;
  case 30:
    myr_world_order(w, s->game->subjects + n, 20,
                    &(myr_group_order){sizeof(myr_group_order), point}, NULL);
    break;
  case 31: myr_group_recruit(w, n % 4, p, n); break;
  case 32:
    myr_group_move(w, n % 4, &(myr_group_order){sizeof(myr_group_order), point, true, point.z});
    break;
  case 34: use_arrays(s, p, kept, point, n); break;
  case 35: {
    myr_place_def place = {sizeof place, n % 3, "desk",
                           NULL,         point, .owner = n % 4 ? (myr_subject){0} : *kept};
    if (myr_world_set_places(w, &(uint32_t){n % 2}, &place, 1) == MYR_INVALID)
      myr_world_remove_places(w, &(uint32_t){n % 2}, 1);
    break;
  }
  default: *kept = member(w, p, n);
  }
}

static void give_a_command(session *s) {
  myr_world *w = s->world;
  myr_population_id p = s->game->populations[next_random(&s->game->seed) % POPULATIONS];
  myr_subject *kept = &s->game->subjects[next_random(&s->game->seed) % KEPT];
  myr_vec3 point = any_point(s);
  uint32_t n = next_random(&s->game->seed) % 40;
  uint32_t kind = next_random(&s->game->seed) % 36;
  switch (kind) {
  case 0: myr_population_resize(w, p, n); break;
  case 1: myr_population_pause(w, p, n < 4); break;
  case 2: myr_population_enable(w, p, n > 1); break;
  case 3: myr_population_set_brain(w, p, n < 4 ? s->brains[n % 3] : NULL); break;
  case 4: myr_population_spawn(w, p, n % 2 ? NULL : &(myr_placement){point}, kept); break;
  case 5: myr_member_retire(w, *kept); break;
  case 6: myr_member_respawn(w, *kept); break;
  case 7: myr_member_teleport(w, *kept, point); break;
  case 8: myr_member_push(w, *kept, point); break;
  case 9: myr_member_set_goal(w, *kept, n ? &point : NULL); break;
  case 10: myr_member_set_parameter(w, *kept, "reach", point.x); break;
  case 11: myr_member_force_state(w, *kept, n % 2 ? "work" : "busy/go"); break;
  case 12: myr_member_set_subject_fact(w, *kept, "friend", s->game->subjects[n]); break;
  case 13: myr_member_set_speed(w, *kept, point.x); break;
  case 14: myr_world_post_noise(w, (myr_noise){point, 1, 1}); break;
  case 15:
    myr_world_fill(w, (myr_area){point.x, point.z, point.x + n % 5, point.z + 2},
                   n % 2 ? 0 : n / 2 % MATERIALS);
    break;
  case 19: myr_world_damage(w, (myr_area){point.x, point.z, point.x + 5, point.z + 5}, n); break;
  case 16: myr_world_watch(w, *kept); break;
  case 18: myr_population_set_parameter(w, p, "reach", n ? point.x : NAN); break;
  case 17: myr_world_set_budget(w, MYR_WORK_RAYS, n + 1); break;
  case 20: {
    myr_cost_zone zone = {point, {point.x + 6, 0, point.z + n}, n, n % 2 ? ~0U : n % 8};
    myr_world_set_cost_zone(w, n % 3, n % 5 ? &zone : NULL);
    break;
  }
  default: work_together(s, kind, p, kept, point, n);
  }
}

static void start(const myr_task_batch *batch) {
  ((session *)batch->context)->game->running += batch->count;
}

static void step(const myr_task_batch *batch) {
  session *s = batch->context;
  uint64_t *seed = &s->game->seed;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_vec3 to = any_point(s);
    float within = any_number(s);
    myr_task_walk(batch, i,
                  &(myr_walk){to, within, next_random(seed) % 256, next_random(seed) % 9});
    batch->results[i] = next_random(seed) % 4 ? MYR_RUNNING : MYR_FAILED;
    s->game->running -= batch->results[i] != MYR_RUNNING;
    *(uint32_t *)batch->memory[i] += next_random(seed);
    /* Somebody else's parameter, which a built-in task may read in this same stage. */
    uint32_t row = next_random(seed) % myr_task_members(batch)->count;
    ((float *)batch->columns[0])[row] = random_between(seed, 0, 3);
  }
  give_a_command(s);
}

static void cancel(const myr_task_batch *batch) {
  session *s = batch->context;
  s->game->running -= batch->count;
  ((int32_t *)batch->columns[1])[batch->rows[0]]++;
  give_a_command(s);
}

static void answer_rays(void *context, myr_world *world, const myr_ray_request *rays,
                        uint32_t count) {
  game_state *game = ((session *)context)->game;
  for (uint32_t i = 0; i < count; i++)
    if (game->late_count < LATE)
      game->late_rays[game->late_count++] = rays[i];
    else
      myr_world_answer_ray(world, &rays[i], next_random(&game->seed) % 3);
}

static void answer_routes(void *context, myr_world *world, const myr_route_request *routes,
                          uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    myr_world_answer_route(world, &routes[i], (myr_vec3[]){any_point(context), routes[i].to}, 2);
}

static void add_population(session *s, uint32_t index) {
  const char *const names[] = {"a", "b", "c"};
  const myr_column_spec columns[] = {{"boldness", MYR_COLUMN_FLOAT},
                                     {"cancels", MYR_COLUMN_INT32, 0, &(int32_t){7}}};
  myr_population_def def = swarm_def(32);
  def.name = names[index];
  def.count = 0;
  def.brain = s->brains[index % 2];
  def.radius = (myr_trait){.low = 0.2F, .high = 0.3F + (float)index * 0.3F};
  def.sees = MYR_CATEGORY_MEMBER;
  def.sight = (myr_trait){.choices = (float[]){0, 2, 3}, .choice_count = 3};
  def.parameter_capacity = def.history_capacity = index;
  def.route_capacity = 5;
  def.route_points = 2;
  def.dig_rate = index * 20;
  def.avoidance = index ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
  def.priority = index / 2;
  def.changes_bodies = index != 1;
  def.events = ~0U;
  def.capabilities = index ? 0 : MYR_CAPABILITY_POINTS;
  def.host_moves = index == 1 && s->def.request_routes;
  def.columns = columns;
  def.column_count = COUNT_OF(columns);
  def.tasks = &s->task;
  def.task_count = 1;
  assert_ok(myr_world_add_population(s->world, &def, &s->game->populations[index]));
}

void give_task(void *context, myr_population_def *def) {
  def->tasks = &((session *)context)->task;
}

void replace_population(session *s, uint32_t index) {
  s->game->alive -= live(s->world, s->game->populations[index]);
  assert_ok(myr_world_remove_population(s->world, s->game->populations[index]));
  assert_true(count_events(s->world, MYR_EVENT_STATE_CHANGED) < 100); /* which can still be read */
  add_population(s, index);
}

static void check_world(session *s) {
  char reason[200];
  int64_t members = 0;
  s->game->alive += count_events(s->world, MYR_EVENT_SPAWNED);
  s->game->trapped += count_events(s->world, MYR_EVENT_TRAPPED);
  s->game->alive -= count_events(s->world, MYR_EVENT_RETIRED);
  assert_true(myr_world_explain(s->world, reason, sizeof reason) > 0);
  for (int i = 0; i < POPULATIONS; i++) {
    const myr_members *m = myr_population_members(s->world, s->game->populations[i]);
    members += m->count;
    for (uint32_t row = 0; row < m->count; row++) {
      myr_subject subject = myr_members_subject(m, row);
      bool is_still = myr_member_explain_stillness(s->world, subject, reason, sizeof reason) > 0;
      assert_true(is_still || m->vx[row] != 0 || m->vz[row] != 0);
      assert_int_equal(inspect(s->world, subject).row, row);
      assert_true((i == 1 && s->def.request_routes) ||
                  !is_solid_at(myr_world_terrain(s->world), at(m->x[row], m->z[row])) ||
                  s->game->trapped);
      assert_true(isfinite(m->vx[row] + m->vz[row] + m->facing_x[row] + m->facing_z[row]));
    }
  }
  assert_int_equal(members, s->game->alive);
  assert_between(s->game->running, 0, members);
}

static void act_as_host(session *s) {
  const myr_members *m = myr_population_members(s->world, s->game->populations[1]);
  myr_vec3 places[32];
  for (uint32_t row = 0; row < m->count; row++)
    places[row] = at(m->x[row] + m->want_x[row] * 0.05F, m->z[row] + m->want_z[row] * 0.05F);
  assert_ok(myr_population_set_positions(s->world, m->population, places, m->count));
  while (s->game->late_count && next_random(&s->game->seed) % 8)
    myr_world_answer_ray(s->world, &s->game->late_rays[--s->game->late_count], true);
}

void play_tick(session *s) {
  uint64_t *seed = &s->game->seed;
  for (uint32_t commands = next_random(seed) % 4; commands; commands--)
    give_a_command(s);
  if (s->def.request_routes)
    act_as_host(s);
  double dt = random_between(seed, 0.005F, 0.12F);
  bool is_staged = next_random(seed) % 8 == 0;
  for (myr_stage stage = 0; is_staged && myr_stage_name(stage); stage++) {
    if (stage == MYR_STAGE_THINK)
      give_a_command(s);
    assert_ok(myr_world_run_stage(s->world, stage, dt));
  }
  if (!is_staged)
    assert_ok(myr_world_step(s->world, dt));
  check_world(s);
}

static void load_brains(session *s) {
  s->brains[0] = load_brain(
      "{`parameters`: {`reach`: 1, `boldness`: 1}, `facts`: {`friend`: null, "
      "`need`: {`per_second`: `0.3 + friend.need - nearby(a, reach * 4) / 9`, `range`: [0, 2]}}, "
      "`root`: {`type`: "
      "`machine`,"
      "`any`: [{`when`: `noise_heard`, `to`: `busy`}, {`when`: `target_distance < 1`, `to`: "
      "`run`}, {`when`: `need > 1.5`, `to`: `call`}, {`when`: `told(help) + told(calm) > "
      "claims(about)`, `to`: `busy`}], `states`: {"
      "`call`: {`do`: {`type`: `sequence`, `children`: [{`type`: `tell`, `message`: `help`, "
      "`range`: 9}, "
      "{`type`: `succeed`, `do`: {`type`: `add`, `subject`: `friend`, `facts`: {`need`: `reach / "
      "9`}}}, "
      "{`type`: `set`, `facts`: {`need`: 0, `friend`: `about`}}]}, `transitions`: [{`on`: "
      "`succeeded`, `to`: `work`}]},"
      "`work`: {`do`: {`type`: `work`}, `transitions`: [{`on`: `failed`, `to`: `march`}]},"
      "`march`: {`do`: {`type`: `keep_formation`}, `transitions`: [{`on`: `failed`, `to`: "
      "`roam`}]},"
      "`roam`: {`do`: {`type`: `patrol`, `radius`: `reach * 9 + boldness`}},"
      "`run`: {`do`: {`type`: `steer`, `behaviours`: [{`type`: `evade`, `weight`: `reach`}, "
      "{`type`: `separate`, `range`: `boldness`}, {`type`: `follow_field`, `material`: `exit`}]}, "
      "`transitions`: [{`when`: `state_time > 1`, `to`: `work`}]},"
      "`busy`: {`do`: {`type`: `machine`, `states`: {`go`: {`do`: {`type`: `move_to`, `point`: "
      "`noise`,"
      "`within`: `reach * boldness`}, `transitions`: [{`on`: `failed`, `to`: `die`}, {`on`: "
      "`succeeded`, "
      "`to`: `meet`}]},"
      "`meet`: {`do`: {`type`: `move_to`, `point`: `friend`, `route`: `field`}}, `die`: {`do`: "
      "{`type`: "
      "`retire`}}}}}}}}");
  s->brains[1] = load_brain("{`root`: {`type`: `work`}}");
  s->brains[2] = load_brain(
      "{`parameters`: {`pause`: 1, `reach`: 2}, `facts`: {`spot`: [0, 0]}, `root`: {`type`: "
      "`machine`, `states`: {"
      "`roam`: {`do`: {`type`: `parallel`, `children`: [{`type`: `succeed`, `do`: {`type`: `use`, "
      "`place`: `desk`, `do`: {`type`: `wait`, `seconds`: `pause`}}}, "
      "{`type`: `pick_point`, `as`: `spot`, `radius`: 1, `when`: `hidden(candidate, home) || "
      "influence(crowd, candidate) < 2`}]}, `transitions`: [{`on`: `failed`, `to`: `busy`}, {`on`: "
      "`succeeded`, "
      "`to`: `busy`}]},"
      "`work`: {`do`: {`type`: `work`}, `transitions`: [{`on`: `failed`, `to`: `roam`}, {`when`: "
      "`target_seen`, `to`: `run`}]},"
      "`run`: {`do`: {`type`: `random`, `children`: [{`type`: `flee`}, {`type`: `hold`}, "
      "{`type`: `set_body`, `blocks`: `reach > 1`, `noticed`: `pause < 2`, `mass`: `reach * 30`}, "
      "{`type`: `surround`, `slots`: 2, `gap`: `reach`, `do`: {`type`: `work`}}]}, `transitions`: "
      "[{`when`: `state_time > 1`, `to`: `busy`}]},"
      "`busy`: {`do`: {`type`: `machine`, `states`: {`go`: {`do`: {`type`: `steer`, `mode`: "
      "`context`, `behaviours`: [{`type`: `arrive`, `range`: `reach`}, {`type`: `wander`}, "
      "{`type`: `align`}, {`type`: `avoid_walls`}]}}}},"
      "         `transitions`: [{`when`: `state_time > 4`, `to`: `work`}]}}}}");
}

void begin_session(session *s, uint64_t seed, myr_simd simd) {
  *s = (session){.def = world_def(),
                 .task = {sizeof(myr_task_def), "work", start, step, cancel, s, .memory_size = 4,
                          .needs = MYR_CAPABILITY_FIELDS}};
  load_brains(s);
  uint64_t random = seed;
  s->def.simd = simd;
  static const myr_influence_def layer = {sizeof layer, MYR_CATEGORY_MEMBER, "crowd", 6, 1, 400};
  s->def.influence = &layer;
  s->def.influence_count = 1;
  s->def.tag = 77;
  s->def.field_capacity = 3;
  s->def.group_capacity = 3;
  s->def.place_capacity = 3;
  s->def.command_capacity = 24;
  s->def.game_state_size = sizeof(game_state);
  s->def.context = s;
  s->def.request_rays = seed % 3 ? NULL : answer_rays;
  s->def.request_routes = seed % 3 ? NULL : answer_routes;
  for (myr_work work = 0; myr_work_name(work); work++)
    s->def.budgets[work] = seed % 2
                               ? MYR_UNLIMITED
                               : 1 + next_random(&random) % (work == MYR_WORK_ROUTE_NODES   ? 2
                                                             : work == MYR_WORK_FIELD_CELLS ? 200
                                                                                            : 9);
  s->world = make_world(s->def, varied_ground(SIDE, SIDE, 1));
  s->game = myr_world_game_state(s->world);
  s->game->seed = random;
  for (uint32_t i = 0; i < POPULATIONS; i++)
    add_population(s, i);
}

void end_session(session *s) {
  game_state last = *s->game; /* the cancels still write to it */
  s->game = &last;
  myr_world_destroy(s->world);
  assert_int_equal(last.running, 0);
  for (size_t i = 0; i < COUNT_OF(s->brains); i++)
    myr_brain_destroy(s->brains[i]);
  *s = (session){0};
}
