/* The game's own picks. They are searched for at once, and held by a command, so a recording needs
 * none of the game's scoring. */
#include "base/jobs.h"
#include "myriad/points.h"
#include "systems/pick/pick.h"

void myr_point_query_init(myr_point_query *query, size_t size) {
  myr_sized_write(query, size, &(myr_point_query){.radius = 10, .climb = MYR_MAX_COORDINATE},
                  sizeof *query);
}

static myr_status check_point_query(const myr_point_query *q, uint32_t count, myr_error *error) {
  enum { WIDEST_QUERY = 1000 }; /* metres, since no budget spreads it over ticks */
  MYR_TRY(myr_check_range(q->radius, 0, WIDEST_QUERY, "a query's radius", error));
  MYR_TRY(myr_check_range(q->climb, 0, MYR_MAX_COORDINATE, "a query's climb", error));
  if (q->threat_count && !q->threats)
    return myr_fail(error, MYR_INVALID, "threat_count is %u, and threats is NULL", q->threat_count);
  for (uint32_t i = 0; i < q->threat_count; i++)
    MYR_TRY(myr_check_position(q->threats[i], "a threat", error));
  for (uint32_t i = 0; q->around && i < count; i++)
    MYR_TRY(myr_check_position(q->around[i], "a query's centre", error));
  return MYR_OK;
}

static myr_status check_pickers(myr_world *world, const myr_subject *members, uint32_t count) {
  if (count && !members)
    return myr_fail(&world->error, MYR_INVALID, "the members are NULL");
  if (count > world->def.command_capacity - myr_capped_commands(world))
    return myr_fail(&world->error, MYR_FULL,
                    "the command queue has no room for %u points: step the world, or raise "
                    "command_capacity from %u",
                    count, world->def.command_capacity);
  for (uint32_t i = 0; i < count; i++) {
    myr_population *p;
    uint32_t row;
    MYR_TRY(myr_get_member(world, members[i], &p, &row));
    if (row == MYR_SLOT_PENDING)
      return myr_fail(&world->error, MYR_PENDING, "member %u is still waiting to spawn", i);
    if (!myr_pickers_of(p))
      return myr_fail(&world->error, MYR_INVALID,
                      "'%s' cannot hold points: it must walk, and have a brain with a pick_point, "
                      "or else any brain and MYR_CAPABILITY_POINTS",
                      p->def.name);
  }
  return MYR_OK;
}

static float score_by_query(myr_point_judge *judge, float least) {
  const myr_point_query *q = judge->context;
  const myr_population *p = judge->population;
  myr_ground ground = p->world->ground;
  myr_subject member = myr_subject_of(p->world, p->ids[judge->row]);
  float score = q->score_by_pointer ? q->score_by_pointer(q->context, &member, &judge->candidate)
                : q->score          ? q->score(q->context, member, judge->candidate)
                                    : 1;
  judge->has_looked = q->threat_count != 0;
  for (uint32_t i = 0; score > 0 && score >= least && i < q->threat_count; i++)
    if (myr_ground_can_see(ground, myr_goal_for(p, q->threats[i]), judge->eye))
      return 0;
  return score;
}

static void index_queued_points(const myr_world *world) {
  myr_index_points(world);
  for (const myr_command *c = world->commands; c < world->commands + world->state.command_count;
       c++) {
    uint32_t row = c->type == MYR_COMMAND_POINT ? myr_row_of(world, c->id) : MYR_NONE;
    if (row < MYR_SLOT_PENDING && myr_pickers_of(myr_population_of(world, c->id)))
      myr_index_point(myr_population_of(world, c->id), row, c->point);
  }
}

/* The command's `index` is whether the point is exact. */
static myr_place pick_for_game(myr_world *world, const myr_point_query *q, uint64_t id,
                               const myr_vec3 *around) {
  const myr_population *p = myr_population_of(world, id);
  uint32_t row = myr_row_of(world, id);
  myr_point_judge judge = {p, row, score_by_query, .context = q};
  myr_point_search search =
      myr_begin_point_search(p, row, around ? *around : myr_position(p, row), q->radius, q->climb);
  world->in_parallel = true; /* so that the game's scoring can change nothing */
  myr_search_points(&search, &judge, UINT32_MAX);
  world->in_parallel = false;
  myr_vec3 point = search.score > 0 ? search.best : myr_unset_point();
  myr_index_point(p, row, point);
  myr_enqueue(
      world,
      (myr_command){.type = MYR_COMMAND_POINT, .id = id, .index = search.is_exact, .point = point});
  return (myr_place){search.best, .known = search.score > 0};
}

myr_status myr_world_pick_points(myr_world *world, const myr_point_query *query,
                                 const myr_subject *members, uint32_t count, myr_place *points) {
  myr_point_query q;
  myr_point_query_init(&q, sizeof q);
  MYR_TRY(myr_refuse_mid_tick(world, "points cannot be picked"));
  MYR_TRY(myr_sized_read(&q, sizeof q, query, "myr_point_query", &world->error));
  MYR_TRY(check_pickers(world, members, count));
  MYR_TRY(check_point_query(&q, count, &world->error));
  if (q.threat_count && world->def.request_rays)
    return myr_fail(&world->error, MYR_INVALID,
                    "a query cannot wait for the game's own rays, so with request_rays it takes no "
                    "threats: cast those rays in its `score`");
  if (count && !points)
    return myr_fail(&world->error, MYR_INVALID, "the points are NULL");
  uint64_t mode = myr_float_mode_enter();
  index_queued_points(world);
  for (uint32_t i = 0; i < count; i++)
    points[i] = pick_for_game(world, &q, myr_id_of(members[i]), q.around ? &q.around[i] : NULL);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

myr_status myr_world_release_points(myr_world *world, const myr_subject *members, uint32_t count) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_pickers(world, members, count));
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_enqueue_point(
        world, (myr_command){.type = MYR_COMMAND_POINT, .id = myr_id_of(members[i])}, NULL, ""));
  return MYR_OK;
}

myr_place myr_member_picked_point(const myr_world *world, myr_subject member) {
  uint32_t row = myr_row_of_subject(world, member);
  const myr_pickers *all =
      row < MYR_SLOT_PENDING ? myr_pickers_of(world->slots[member.population].population) : NULL;
  return all && all->leases[row].is_held ? (myr_place){all->leases[row].point, .known = true}
                                         : (myr_place){0};
}

static myr_fate apply_point(myr_order *o) {
  const myr_command *c = &o->command;
  if (!myr_pickers_of(o->population))
    return MYR_DROPPED;
  myr_hold_point(o->population, o->row,
                 &(myr_point_search){.best = c->point,
                                     .score = myr_truth(!isnan(c->point.x)),
                                     .is_exact = c->index != 0});
  return MYR_APPLIED;
}

const myr_command_kind myr_pick_commands[] = {
    {MYR_COMMAND_POINT, MYR_FOR_MEMBER, .apply = apply_point}, {0}};
