/* Every way of looking at a world. None may change it. */
#include "host.h"

enum { ROOM = 4 };

static size_t any_out_size(size_t size) {
  return is_bad_turn() ? below(size) : size;
}

static void read_member(myr_world *w, myr_subject subject) {
  myr_member_info info;
  myr_population_info population;
  myr_memory memories[ROOM];
  char text[60];
  size_t size = any_out_size(sizeof info), room = below(sizeof text);
  uint32_t capacity = below(ROOM + 1), row = CALL(myr_member_row, w, subject);
  myr_population_id id = CALL(myr_member_population, w, subject);
  EXPECT(CALL(myr_member_memory, w, subject, memories, capacity) <= capacity);
  CALL(myr_member_explain_stillness, w, subject, room ? text : NULL, room);
  EXPECT(!room || strlen(text) < room);
  myr_member_body body;
  ON_WORLD(myr_member_get_body, w, subject, &body, any_out_size(sizeof body));
  if (ON_WORLD(myr_member_inspect, w, subject, &info, size) != MYR_OK || size != sizeof info)
    return;
  EXPECT(info.row == row && is_finite3(info.position) && is_finite3(info.home));
  EXPECT(is_finite3(info.goal) && is_finite3(info.destination) && isfinite(info.alarm));
  EXPECT(info.link_progress >= 0 && info.link_progress <= 1);
  EXPECT(fabsf(info.heading) <= 3.1416F && info.gait >= 0 && info.gait <= 1);
  EXPECT(info.link == MYR_NONE || myr_terrain_link(myr_world_terrain(w), info.link));
  EXPECT(info.door == MYR_NONE || myr_terrain_door(myr_world_terrain(w), info.door));
  EXPECT(myr_population_inspect(w, id, &population, sizeof population) == MYR_OK);
  if (info.mind)
    read_mind(population.program, info.mind);
}

static void read_spots(myr_world *w, myr_population_id id) {
  myr_spot spots[ROOM] = {0};
  uint32_t capacity = below(ROOM + 1),
           count = CALL(myr_population_spots, w, id, OR_NULL(spots), capacity);
  EXPECT(count <= capacity);
  for (uint32_t i = 0; i < count; i++)
    EXPECT(is_finite3(spots[i].position) && spots[i].phase <= MYR_SURROUND_LEAVING);
}

static void read_population(myr_world *w, myr_population_id id) {
  read_spots(w, id);
  myr_population_info info;
  const myr_members *members = CALL(myr_population_members, w, id);
  myr_status status = ON_WORLD(myr_population_inspect, w, id, &info, any_out_size(sizeof info));
  EXPECT(!members == (status != MYR_OK));
  uint32_t row = any_whole(0, MOST_MEMBERS), labels[ROOM], capacity = below(ROOM + 1);
  EXPECT(CALL(myr_population_labels, w, id, labels, capacity) <= capacity);
  if (members)
    EXPECT(myr_member_row(w, CALL(myr_members_subject, members, row)) ==
           (row < members->count ? row : MYR_NONE));
  id = CALL(myr_world_find_population, w, any_name("villagers"));
  EXPECT(!id.generation || game.is_in_a_task || myr_population_members(w, id));
}

static void find_near(myr_world *w) {
  myr_area_query query;
  myr_found found[ROOM];
  uint32_t count, capacity = below(ROOM + 1);
  CALL(myr_area_query_init, &query, sizeof query);
  query.size = any_size(sizeof query);
  query.centre = any_position();
  query.radius = any_float(0, 20);
  query.population = one_in(2) ? query.population : any_population();
  query.needs_sight = one_in(2);
  query.nearest_first = one_in(2);
  TRY(myr_world_find_near, w, OR_NULL(&query), OR_NULL(found), capacity, &count);
  EXPECT(count <= capacity);
  TRY(myr_world_find_in_box, w, any_position(), any_position(), any_whole(0, 3), OR_NULL(found),
      capacity, &count);
  EXPECT(count <= capacity);
}

static void read_scenery(myr_world *w) {
  myr_sweep sweep = any_sweep();
  myr_sweep_hit hit;
  uint32_t number = any_whole(0, 5);
  if (ON_WORLD(myr_world_sweep, w, &sweep, 1, &hit) == MYR_OK)
    EXPECT(hit.fraction >= 0 && hit.fraction <= 1 && is_finite3(hit.normal));
  const myr_obstacle *obstacle = myr_obstacles_get(CALL(myr_world_obstacles, w), number);
  EXPECT(!obstacle || is_finite3(obstacle->position));
  myr_cost_zone zone;
  if (CALL(myr_world_cost_zone, w, number, &zone))
    EXPECT(is_finite3(zone.low) && is_finite3(zone.high) && zone.cost >= 0 && zone.categories);
  myr_subject holder = CALL(myr_world_perch_holder, w, number);
  EXPECT(!holder.generation == !myr_perches_lease(CALL(myr_world_perches, w), number).holder);
  EXPECT(!holder.generation || game.depth || myr_member_row(w, holder) != MYR_NONE);
}

static void read_world(myr_world *w) {
  myr_event event;
  char text[200];
  size_t room = below(sizeof text);
  for (uint32_t i = any_whole(0, 0); CALL(myr_world_event, w, i, &event, sizeof event); i++)
    EXPECT(event.name && strlen(event.name) < sizeof text && is_finite3(event.position));
  myr_omission omission;
  for (uint32_t i = any_whole(0, 0); CALL(myr_world_omission, w, i, &omission, sizeof omission);
       i++)
    EXPECT(omission.population && omission.name && *omission.text);
  CALL(myr_world_explain, w, room ? text : NULL, room);
  EXPECT(!room || strlen(text) < room);
  EXPECT(CALL(myr_world_trace, w)->count <= MYR_TRACE_STEPS);
  EXPECT(CALL(myr_world_seconds, w) >= 0 && CALL(myr_world_seed, w) != 0);
  EXPECT(isfinite(CALL(myr_world_stats, w)->worst_decision_lateness));
  myr_work work = (myr_work)any_whole(0, MYR_WORK_SLOTS);
  EXPECT(CALL(myr_world_budget, w, work) == 0 || myr_work_name(work));
  EXPECT(CALL(myr_world_context, w) == &game);
  EXPECT(!CALL(myr_world_game, w) || CALL(myr_world_game_state, w));
}

void read_anything(void) {
  myr_world *w = game.world;
  uint64_t hash = myr_world_hash(w);
  switch (below(6)) {
  case 0: read_population(w, any_population()); break;
  case 1: find_near(w); break;
  case 2: read_scenery(w); break;
  case 3: read_world(w); break;
  default: read_member(w, any_subject());
  }
  EXPECT(myr_world_hash(w) == hash);
}
