/* A navmesh as Recast makes it for Detour, to compare a level with. */
#ifndef TESTS_RECAST_ORACLE_H
#define TESTS_RECAST_ORACLE_H

#include "myriad/level.h"

/* Detour finds a way between two polygons exactly if they have the same `island`, which is the
 * number of its first polygon, counting from 1. */
typedef struct navmesh_polygon {
  float middle[3];
  uint32_t island;
} navmesh_polygon;

/* Gives how many it wrote, or 0 if Recast failed or there is no room. It leaves out islands
 * that are sealed inside a solid. */
uint32_t make_recast_navmesh(const myr_bake_def *def, float radius, navmesh_polygon *polygons,
                             uint32_t capacity);

#endif
