/* Asking the host again for what it has not answered. */
#include "myriad/snapshot.h"
#include "sense/sense.h"
#include "world/world.h"

static void repeat_rays(myr_world *world, const myr_sight *sight) {
  myr_sight_ray ray;
  for (uint32_t nth = 0; myr_sight_next_open_ray(sight, &nth, &ray);) {
    myr_ray_request request = myr_ray_request_of(world, &ray);
    world->def.request_rays(world->def.context, world, &request, 1);
  }
}

static void repeat_routes(myr_world *world, const myr_population *p) {
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (p->host.walkers.request[row] == MYR_ROUTE_ASKED) {
      myr_route_request request = myr_route_request_of(p, row);
      world->def.request_routes(world->def.context, world, &request, 1);
    }
}

myr_status myr_world_repeat_requests(myr_world *world) {
  MYR_TRY(myr_refuse_mid_tick(world, "requests cannot be repeated"));
  world->in_callback = true;
  for (uint32_t i = 0; i < world->population_count; i++) {
    if (world->def.request_rays && world->populations[i]->sight)
      repeat_rays(world, world->populations[i]->sight);
    if (world->def.request_routes)
      repeat_routes(world, world->populations[i]);
  }
  world->in_callback = false;
  return MYR_OK;
}
