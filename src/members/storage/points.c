/* Members' goals, and the heights of their homes.
 *
 * In a large crowd on flat ground, everybody often has the definition's goal and a home at height
 * 0. So the column for these is reserved by the first command that could make one differ, and is
 * filled when one does. Only the filling is state, so reserving it early changes no result, and it
 * is reserved with the population wherever a later allocation could be noticed. */
#include "members/world.h"

enum { LARGE_CROWD = 4096 };

const myr_field myr_own_point_fields[] = {
    MYR_FIELD(myr_own_points, goal, MYR_FIELD_POINT, 0, 0),
    MYR_FLOATS(myr_own_points, home_y, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
    {0}};

myr_status myr_reserve_own_points(myr_population *p, myr_error *error) {
  if (!p->own_points)
    MYR_ADD_COLUMN(p, p->own_points, "own_points", WALKS, myr_own_point_fields);
  p->arena.failed = false; /* the population lives on, and may ask again */
  return p->own_points ? MYR_OK : myr_fail_memory(error, "a population's goals");
}

myr_status myr_reserve_for_points(myr_world *world, const myr_command *command) {
  myr_population *p = myr_population_of(world, command->id);
  bool is_level = command->point.y == 0 && command->second_point.y == 0;
  bool is_usual =
      command->type == MYR_COMMAND_WAVE
          ? is_level
          : command->type == MYR_COMMAND_SPAWN &&
                (!(command->index & MYR_IS_PLACED) || (is_level && isnan(command->second_point.x)));
  return p && !is_usual ? myr_reserve_own_points(p, &world->error) : MYR_OK;
}

/* The game's code can give any member a goal during a tick, when nothing may be allocated. */
static bool runs_callbacks(const myr_world *world) {
  const myr_world_def *def = &world->def;
  for (uint32_t i = 0; i < world->population_count; i++)
    if (world->populations[i]->def.task_count)
      return true;
  return def->request_rays || def->request_routes || def->request_sweeps;
}

/* It may be a fixed block, or be closed once the game has begun. */
static bool has_own_allocator(const myr_world *world) {
  return world->host_allocator.allocate != myr_allocator_or_default(NULL).allocate;
}

myr_status myr_fit_own_points(myr_world *world) {
  bool is_for_all =
      has_own_allocator(world) || runs_callbacks(world) || myr_ground_has_heights(world->ground);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (is_for_all || p->def.capacity < LARGE_CROWD || p->def.flies || p->find_place ||
        p->def.placement_count)
      MYR_TRY(myr_reserve_own_points(p, &world->error));
  }
  return MYR_OK;
}

myr_own_points myr_usual_points(const myr_population_def *def) {
  return (myr_own_points){def->has_goal ? def->goal : myr_unset_point(), 0};
}

bool myr_are_usual_points(const myr_population_def *def, myr_own_points points) {
  myr_vec3 goal = points.goal;
  return points.home_y == 0 &&
         (def->has_goal ? goal.x == def->goal.x && goal.y == def->goal.y && goal.z == def->goal.z
                        : isnan(goal.x));
}

void myr_start_own_points(myr_population *p) {
  const myr_own_points usual = myr_usual_points(&p->def);
  for (uint32_t row = 0; !p->state.has_own_points && row < myr_live(p); row++)
    p->own_points[row] = usual;
  p->state.has_own_points = true;
}

void myr_set_points(myr_population *p, uint32_t row, myr_own_points points) {
  if (!p->state.has_own_points && !myr_are_usual_points(&p->def, points))
    myr_start_own_points(p);
  if (p->state.has_own_points)
    p->own_points[row] = points;
}
