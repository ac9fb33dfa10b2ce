#include "route/walkers.h"

myr_route_pool myr_route_pool_make(myr_arena *arena, uint32_t capacity, uint32_t points_each) {
  myr_route_pool pool = {capacity, points_each, capacity, NULL, NULL, NULL};
  pool.routes = MYR_TAKE(arena, myr_route, capacity);
  pool.points = MYR_TAKE(arena, myr_vec2, (size_t)capacity * points_each);
  pool.free_list = MYR_TAKE(arena, uint32_t, capacity);
  for (uint32_t i = 0; pool.free_list && i < capacity; i++)
    pool.free_list[i] = capacity - i;
  return pool;
}

bool myr_route_reserve(myr_route_pool *pool, myr_trip *trip) {
  if (!trip->route && pool->free_count)
    trip->route = pool->free_list[--pool->free_count];
  return trip->route != 0;
}

void myr_route_release(myr_route_pool *pool, myr_trip *trip) {
  if (!trip->route)
    return;
  pool->routes[trip->route - 1] = (myr_route){0};
  pool->free_list[pool->free_count++] = trip->route;
  trip->route = 0;
}

void myr_route_pool_visit(const myr_route_pool *pool, const myr_visitor *visitor) {
  myr_visit(visitor, "routes.free", pool->free_list, pool->free_count * sizeof *pool->free_list);
  myr_visit(visitor, "routes", pool->routes, pool->capacity * sizeof *pool->routes);
  for (uint32_t i = 0; i < pool->capacity; i++)
    if (pool->routes[i].count)
      myr_visit(visitor, "routes.points", pool->points + (size_t)i * pool->points_each,
                pool->routes[i].count * sizeof *pool->points);
}
