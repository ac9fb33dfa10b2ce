/* The calls that take or give arrays. */
#include "host.h"

enum { FEW = 3, FLOATS = 20 };

static void use_facts(myr_world *w, const myr_subject *members, uint32_t count) {
  static const char *const names[] = {"gold", "spot", "friend"};
  const float numbers[FEW] = {any_float(0, 9), 1, 2};
  const myr_vec3 points[FEW] = {any_position(), {NAN, 0, 0}, {1, 0, 1}};
  const void *const values[] = {numbers, points, members};
  myr_subject read[FEW];
  myr_fact_id fact;
  myr_fact_type type = below(3);
  ON_WORLD(myr_population_find_fact, w, myr_member_population(w, members[0]), any_name(names[type]),
           &fact, OR_NULL(&type));
  fact.hint = any_whole(0, 9);
  myr_fact_type claimed = is_bad_turn() ? 3 + below(9) : type;
  ON_WORLD(myr_members_set_facts, w, OR_NULL(members), count, fact, claimed, OR_NULL(values[type]));
  ON_WORLD(myr_members_get_facts, w, OR_NULL(members), count, fact, claimed, OR_NULL(read));
}

static void read_columns(myr_world *w, myr_population_id id) {
  myr_column_info column;
  myr_subject subjects[FEW];
  uint32_t epoch = *CALL(myr_world_epoch, w);
  if (CALL(myr_population_column_at, w, id, any_whole(0, 30), &column, sizeof column))
    EXPECT(column.data && column.stride && column.count <= myr_population_members(w, id)->count);
  ON_WORLD(myr_population_find_column, w, id, any_name("heading"), &column, below(sizeof column));
  for (uint32_t row = CALL(myr_population_subjects, w, id, subjects, below(FEW + 1)); row--;)
    EXPECT(myr_member_row(w, subjects[row]) == row);
  EXPECT(*myr_world_epoch(w) == epoch);
}

static void read_transforms(myr_world *w, myr_population_id id) {
  float instances[FEW * FLOATS] = {0};
  uint32_t count;
  myr_transform_def def;
  CALL(myr_transform_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.layout = any_whole(0, 2);
  def.stride = one_in(2) ? MYR_AUTOMATIC : below(FLOATS * 4);
  def.scale = any_vector(3);
  def.scales_by_radius = one_in(2);
  def.model_heading = any_float(-3, 3);
  def.lag = any_float(0, 1);
  ON_WORLD(myr_population_transforms, w, id, OR_NULL(&def), OR_NULL(instances), below(FEW + 1),
           &count);
  for (uint32_t i = 0; i < FEW * FLOATS; i++)
    EXPECT(isfinite(instances[i]));
}

static void read_events(const myr_world *w) {
  myr_event events[FEW];
  uint32_t total = CALL(myr_world_event_count, w), first = any_whole(0, 4), room = below(FEW + 1);
  uint32_t left = first < total ? total - first : 0;
  EXPECT(CALL(myr_world_events, w, first, events, room, sizeof *events) ==
         (left < room ? left : room));
}

void use_arrays(myr_world *w) {
  myr_subject members[FEW] = {any_subject(), any_subject(), any_subject()};
  const myr_vec3 points[FEW] = {any_position(), any_position(), any_position()};
  uint32_t count = below(FEW + 1);
  switch (below(8)) {
  case 0:
    ON_WORLD(myr_population_spawn_many, w, any_population(), OR_NULL(points), any_whole(0, FEW) % 4,
             OR_NULL(members));
    break;
  case 1: ON_WORLD(myr_members_retire, w, OR_NULL(members), count); break;
  case 2: ON_WORLD(myr_members_set_goals, w, OR_NULL(members), count, OR_NULL(points)); break;
  case 3: ON_WORLD(myr_members_push, w, OR_NULL(members), count, OR_NULL(points)); break;
  case 4: use_facts(w, members, count); break;
  case 5: read_columns(w, any_population()); break;
  case 6: read_transforms(w, any_population()); break;
  default: read_events(w);
  }
}

static void give_up(const myr_task_batch *batch) {
  if (one_in(2))
    CALL(myr_task_fail, batch, any_name("thrown"));
  else
    CALL(myr_world_fail, myr_task_members(batch)->world, any_name("thrown"));
}

/* In a world of its own, since the others take any step that is not MYR_OK as not run. */
void misuse_failing(void) {
  const myr_task_def task = {sizeof task, "work",  give_up,
                             give_up,     give_up, .thread_safe = one_in(2)};
  myr_world_def world = world_def();
  world.jobs = any_jobs();
  myr_world *w = make_world(world, NULL);
  myr_population_def def = swarm_def(1 + below(9));
  def.think_interval = 0;
  def.tasks = &task;
  def.task_count = 1;
  add_swarm(w, def, "{`root`: {`type`: `work`}}");
  for (uint32_t tick = 1; tick < 4; tick++)
    EXPECT(myr_world_step(w, DT) == MYR_GAME_FAILED && *myr_world_error(w)->message &&
           myr_world_tick_count(w) == tick);
  myr_world_destroy(w);
}
