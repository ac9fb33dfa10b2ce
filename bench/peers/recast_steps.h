/* Recast's steps, in C++. A test shares them with the benchmark. */
#ifndef MYRIAD_BENCH_RECAST_STEPS_H
#define MYRIAD_BENCH_RECAST_STEPS_H

#include "myriad/level.h"

#include <Recast.h>

#include <cmath>
#include <memory>
#include <vector>

static const float recast_cell_height = 0.1F; /* metres */

inline bool run_recast_steps(const myr_bake_def &def, rcHeightfield &solid,
                             rcCompactHeightfield &floors) {
  rcContext context(false);
  const int *indices = reinterpret_cast<const int *>(def.indices);
  int vertices = static_cast<int>(def.vertex_count), count = static_cast<int>(def.triangle_count),
      height = static_cast<int>(std::ceil(def.body_height / recast_cell_height)),
      climb = static_cast<int>(def.step_height / recast_cell_height + 0.01F), width, depth;
  float low[3], high[3];
  rcCalcBounds(def.vertices, vertices, low, high);
  rcCalcGridSize(low, high, def.cell_size, &width, &depth);
  std::vector<unsigned char> areas(def.triangle_count, def.is_navmesh ? RC_WALKABLE_AREA : 0);
  if (!def.is_navmesh)
    rcMarkWalkableTriangles(&context, def.max_slope * 180 / RC_PI, def.vertices, vertices, indices,
                            count, areas.data());
  if (!rcCreateHeightfield(&context, solid, width, depth, low, high, def.cell_size,
                           recast_cell_height) ||
      !rcRasterizeTriangles(&context, def.vertices, vertices, indices, areas.data(), count, solid,
                            climb))
    return false;
  if (!def.is_navmesh) {
    rcFilterLowHangingWalkableObstacles(&context, climb, solid);
    rcFilterLedgeSpans(&context, height, climb, solid);
    rcFilterWalkableLowHeightSpans(&context, height, solid);
  }
  return rcBuildCompactHeightfield(&context, height, climb, solid, floors);
}

inline bool build_compact_heightfield(const myr_bake_def &def, rcCompactHeightfield &floors) {
  rcHeightfield *solid = rcAllocHeightfield();
  bool is_built = solid && run_recast_steps(def, *solid, floors);
  rcFreeHeightField(solid);
  return is_built;
}

/* With the settings of Recast's demo, but keeping smaller islands. */
inline bool build_polygons(const myr_bake_def &def, float radius, rcPolyMesh &mesh,
                           rcPolyMeshDetail &detail) {
  rcContext context(false);
  std::unique_ptr<rcCompactHeightfield, decltype(&rcFreeCompactHeightfield)> floors(
      rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  std::unique_ptr<rcContourSet, decltype(&rcFreeContourSet)> contours(rcAllocContourSet(),
                                                                      rcFreeContourSet);
  return build_compact_heightfield(def, *floors) &&
         rcErodeWalkableArea(&context, static_cast<int>(std::ceil(radius / def.cell_size)),
                             *floors) &&
         rcBuildDistanceField(&context, *floors) && rcBuildRegions(&context, *floors, 0, 8, 400) &&
         rcBuildContours(&context, *floors, 1.3F, static_cast<int>(12 / def.cell_size),
                         *contours) &&
         rcBuildPolyMesh(&context, *contours, 6, mesh) &&
         rcBuildPolyMeshDetail(&context, mesh, *floors, 6 * def.cell_size, recast_cell_height,
                               detail);
}

#endif
