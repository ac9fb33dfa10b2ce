/* A world with no terrain, in a game that has its own physics, navmesh and jobs. Those stand-ins
 * know one wall, along x = 0 up to z = 10. Guards walk round it, and stop on seeing the player. */
#include "myriad.h"
#include <stdio.h>
#include <string.h>

enum { GUARDS = 20 };
#define DT (1.0F / 60)
#define WALL_END 10.0F

static const char *const guard =
    "{\"root\": {\"type\": \"machine\", \"states\": {"
    "  \"search\": {\"do\": {\"type\": \"move_to\", \"point\": \"player\"},"
    "    \"transitions\": [{\"when\": \"target_seen\", \"to\": \"stare\"}]},"
    "  \"stare\": {}}}}";

typedef struct engine {
  myr_route_request waiting[GUARDS];
  uint32_t waiting_count;
} engine;

static bool crosses_wall(myr_vec3 from, myr_vec3 to) {
  return (from.x < 0) != (to.x < 0) &&
         from.z + (to.z - from.z) * from.x / (from.x - to.x) < WALL_END;
}

/* Physics that answers at once. */
static void cast_rays(void *context, myr_world *world, const myr_ray_request *rays,
                      uint32_t count) {
  (void)context;
  for (uint32_t i = 0; i < count; i++)
    myr_world_answer_ray(world, &rays[i], !crosses_wall(rays[i].from, rays[i].to));
}

/* A navmesh that answers later. A request that does not fit is left, and will be made again. */
static void queue_routes(void *context, myr_world *world, const myr_route_request *routes,
                         uint32_t count) {
  engine *e = context;
  (void)world;
  for (uint32_t i = 0; i < count && e->waiting_count < GUARDS; i++)
    e->waiting[e->waiting_count++] = routes[i];
}

static void answer_routes(engine *e, myr_world *world) {
  for (uint32_t i = 0; i < e->waiting_count; i++) {
    const myr_route_request *route = &e->waiting[i];
    myr_vec3 corners[] = {{0, 0, WALL_END + 2}, route->to};
    uint32_t first = crosses_wall(route->from, route->to) ? 0 : 1;
    myr_world_answer_route(world, route, corners + first, 2 - first);
  }
  e->waiting_count = 0;
}

/* A real one is a parallel loop. The order makes no difference to the result. */
static void run_jobs(void *context, myr_job_fn *job, void *data, uint32_t count) {
  (void)context;
  while (count--)
    job(data, count);
}

/* The game's character controller. */
static void move_guards(myr_world *world, myr_population_id guards) {
  const myr_members *m = myr_population_members(world, guards);
  myr_vec3 positions[GUARDS];
  for (uint32_t row = 0; row < m->count; row++) {
    myr_vec3 from = {m->x[row], 0, m->z[row]};
    myr_vec3 to = {from.x + m->want_x[row] * DT, 0, from.z + m->want_z[row] * DT};
    positions[row] = crosses_wall(from, to) ? from : to;
  }
  myr_population_set_positions(world, guards, positions, m->count);
}

static myr_status add_cast(myr_world *world, const myr_brain *brain, myr_population_id *guards) {
  myr_population_def def;
  myr_actor_def_init(&def, sizeof def);
  def.name = "player";
  myr_status status = myr_world_add_actor(world, &def, (myr_vec3){4, 0, 0}, NULL);
  myr_population_def_init(&def, sizeof def);
  def.name = "guards";
  def.brain = brain;
  def.count = def.capacity = GUARDS;
  def.spawn = (myr_area){-6, -3, -2, 3};
  def.host_moves = true;
  return status == MYR_OK ? myr_world_add_population(world, &def, guards) : status;
}

int main(void) {
  engine e = {0};
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.request_rays = cast_rays;
  def.request_routes = queue_routes;
  def.context = &e;
  def.jobs.run = run_jobs;

  myr_error error;
  myr_brain *brain;
  myr_world *world;
  myr_population_id guards;
  if (myr_brain_load(guard, strlen(guard), "guard", NULL, &brain, &error) != MYR_OK ||
      myr_world_create(&def, &world, &error) != MYR_OK)
    return puts(error.message), 1;
  if (add_cast(world, brain, &guards) != MYR_OK)
    return puts(myr_world_error(world)->message), 1;
  myr_brain_destroy(brain);

  for (int tick = 0; tick < 30 * 60; tick++) {
    answer_routes(&e, world);
    myr_world_step(world, DT);
    move_guards(world, guards);
  }

  const myr_members *m = myr_population_members(world, guards);
  uint32_t states[GUARDS], staring = 0;
  for (uint32_t row = myr_population_labels(world, guards, states, GUARDS); row--;)
    staring += states[row] == 1 && m->x[row] > 0;
  printf("%u of %d went round the wall and saw the player\n", staring, GUARDS);
  myr_world_destroy(world);
  return staring != GUARDS;
}
