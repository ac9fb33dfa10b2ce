#include "route/walkers.h"

#include <string.h>

const myr_field myr_trip_fields[] = {MYR_PLACE(myr_trip, destination),
                                     MYR_FLOATS(myr_trip, within, 0, MYR_MAX_COORDINATE),
                                     MYR_FINITE(myr_trip, best),
                                     MYR_FLOATS(myr_trip, stalled, 0, FLT_MAX),
                                     MYR_BYTES(myr_trip, route),
                                     MYR_BYTES(myr_trip, order),
                                     MYR_BYTES(myr_trip, flags),
                                     MYR_BYTES(myr_trip, checked),
                                     {0}};

bool myr_route_pool_reserve(myr_route_pool *pool, uint32_t room, myr_arena *arena) {
  myr_route_pool larger = *pool;
  larger.room = myr_min_u32(room, pool->capacity);
  if (larger.room <= pool->room)
    return true;
  size_t points = (size_t)larger.room * pool->points_each,
         kept = (size_t)pool->used * pool->points_each;
  larger.points = MYR_TAKE(arena, myr_vec2, points);
  larger.rises = pool->has_heights ? MYR_TAKE(arena, float, points) : NULL;
  larger.free_list = MYR_TAKE(arena, uint32_t, larger.room);
  larger.routes = MYR_TAKE(arena, myr_route, larger.room);
  arena->failed = false; /* its owner lives on, and may ask again */
  if (!larger.routes)
    return false;
  if (pool->room) {
    memcpy(larger.points, pool->points, kept * sizeof *pool->points);
    memcpy(larger.free_list, pool->free_list, pool->free_count * sizeof *pool->free_list);
    memcpy(larger.routes, pool->routes, pool->used * sizeof *pool->routes);
  }
  if (pool->rises && larger.rises)
    memcpy(larger.rises, pool->rises, kept * sizeof *pool->rises);
  *pool = larger;
  return true;
}

bool myr_route_reserve(myr_route_pool *pool, myr_trip *trip, uint32_t most) {
  if (trip->route || pool->used - pool->free_count >= most)
    return trip->route != 0;
  if (pool->free_count) {
    trip->route = pool->free_list[--pool->free_count];
    return true;
  }
  if (pool->rises)
    memset(pool->rises + (size_t)pool->used * pool->points_each, 0,
           pool->points_each * sizeof *pool->rises);
  /* A future that was rolled back may have written here. */
  pool->routes[pool->used] = (myr_route){0};
  memset(pool->points + (size_t)pool->used * pool->points_each, 0,
         pool->points_each * sizeof *pool->points);
  trip->route = ++pool->used;
  return true;
}

void myr_route_release(myr_route_pool *pool, myr_trip *trip) {
  if (!trip->route)
    return;
  pool->routes[trip->route - 1] = (myr_route){0};
  pool->free_list[pool->free_count++] = trip->route;
  trip->route = 0;
}

void myr_route_pool_visit(const myr_route_pool *pool, myr_visitor *visitor) {
  const myr_field route[] = {
      MYR_WHOLE(myr_route, count, (float)pool->points_each), MYR_BYTES(myr_route, next), {0}};
  const uint32_t room = pool->room;
  const myr_part part = MYR_PART_WALKS;
  MYR_VISIT(visitor, "routes_used", part, myr_any_bytes, &pool->used);
  MYR_VISIT(visitor, "routes_free", part, myr_any_bytes, &pool->free_count);
  /* Without arrays it gives its own address, since not even a copy of no bytes may be from NULL. */
  myr_route_pool arrays = room ? *pool
                               : (myr_route_pool){.free_list = (void *)pool,
                                                  .routes = (void *)pool,
                                                  .points = (void *)pool,
                                                  .rises = (void *)pool};
  MYR_VISIT_ARRAY(visitor, "free_routes", part, myr_any_bytes, arrays.free_list, pool->free_count,
                  room);
  MYR_VISIT_ARRAY(visitor, "routes", part, route, arrays.routes, pool->used, room);
  visitor->visit(visitor, &(myr_state_array){"route_points", part, myr_place_floats, arrays.points,
                                             pool->points_each * (uint32_t)sizeof *pool->points,
                                             pool->used, room, 0});
  if (pool->has_heights)
    visitor->visit(visitor, &(myr_state_array){"route_rises", part, myr_place_floats, arrays.rises,
                                               pool->points_each * (uint32_t)sizeof *pool->rises,
                                               pool->used, room, 0});
}

bool myr_routes_are_sound(const myr_walkers *w, uint32_t count, uint8_t *seen) {
  const myr_route_pool *pool = &w->pool;
  uint32_t found = 0;
  for (uint32_t i = 0; i < count + pool->free_count; i++) {
    uint32_t route = i < count ? w->trips[i].route : pool->free_list[i - count];
    bool is_followed = i < count && (w->trips[i].flags & MYR_TRIP_ROUTED);
    if (!route && i < count && !is_followed)
      continue;
    if (route - 1 >= pool->used || seen[route - 1]++ ||
        (is_followed && pool->routes[route - 1].next >= pool->routes[route - 1].count))
      return false;
    found++;
  }
  return found == pool->used;
}
