#include "bench/peers/recast_steps.h"

#include <vector>

extern "C" {
#include "recast_oracle.h"
}

/* The middle of its largest triangle, since a sliver may cut a corner of the floor. */
static navmesh_polygon place_polygon(const rcPolyMeshDetail &detail, int number) {
  const unsigned *part = detail.meshes + 4 * number;
  navmesh_polygon polygon = {};
  float largest = -1;
  for (unsigned i = part[2]; i < part[2] + part[3]; i++) {
    const float *a = detail.verts + 3 * (part[0] + detail.tris[4 * i]),
                *b = detail.verts + 3 * (part[0] + detail.tris[4 * i + 1]),
                *c = detail.verts + 3 * (part[0] + detail.tris[4 * i + 2]);
    float area = std::fabs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]));
    for (int k = 0; area > largest && k < 3; k++)
      polygon.middle[k] = (a[k] + b[k] + c[k]) / 3;
    largest = std::fmax(largest, area);
  }
  return polygon;
}

static void mark_island(const rcPolyMesh &mesh, int number, uint32_t island,
                        navmesh_polygon *polygons) {
  if (number >= mesh.npolys || polygons[number].island)
    return;
  polygons[number].island = island;
  for (int side = 0; side < mesh.nvp; side++)
    mark_island(mesh, mesh.polys[(2 * number + 1) * mesh.nvp + side], island, polygons);
}

/* Whether the first thing that a ray meets is the back of a face. */
static bool meets_a_back(const myr_bake_def &def, const float *from, const float *way) {
  float nearest[2] = {INFINITY, INFINITY}; /* a front, and a back */
  for (uint32_t i = 0; i < def.triangle_count; i++) {
    float p[3][3], sides[3][3], normal[3] = {};
    for (uint32_t k = 0; k < 3; k++)
      rcVsub(p[k], def.vertices + 3 * def.indices[3 * i + k], from);
    for (uint32_t k = 0; k < 3; k++) {
      rcVcross(sides[k], p[k], p[(k + 1) % 3]);
      rcVadd(normal, normal, sides[k]);
    }
    float along = rcVdot(normal, way), distance = rcVdot(normal, p[0]) / along;
    bool is_hit = distance > 0;
    for (const float *side : sides)
      is_hit &= rcVdot(side, way) * along >= 0;
    if (is_hit)
      nearest[along > 0] = std::fmin(nearest[along > 0], distance);
  }
  return nearest[1] < nearest[0] + 0.001F;
}

static bool is_boxed_in(const myr_bake_def &def, const float *p) {
  static const float ways[][3] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
  const float from[] = {p[0], p[1] + 0.01F, p[2]};
  for (const float *way : ways)
    if (!meets_a_back(def, from, way))
      return false;
  return true;
}

/* Recast leaves a floor inside a box. Gives how many polygons are left. */
static uint32_t drop_boxed_islands(const myr_bake_def &def, navmesh_polygon *polygons,
                                   uint32_t count) {
  std::vector<uint32_t> renumbered(count + 1);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    navmesh_polygon polygon = polygons[i];
    if (polygon.island == i + 1 && !is_boxed_in(def, polygon.middle))
      renumbered[polygon.island] = kept + 1;
    polygon.island = renumbered[polygon.island];
    if (polygon.island)
      polygons[kept++] = polygon;
  }
  return kept;
}

uint32_t make_recast_navmesh(const myr_bake_def *def, float radius, navmesh_polygon *polygons,
                             uint32_t capacity) {
  rcPolyMesh *mesh = rcAllocPolyMesh();
  rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
  bool is_built = build_polygons(*def, radius, *mesh, *detail);
  int count = is_built && static_cast<uint32_t>(mesh->npolys) <= capacity ? mesh->npolys : 0;
  for (int i = 0; i < count; i++)
    polygons[i] = place_polygon(*detail, i);
  for (int i = 0; i < count; i++)
    mark_island(*mesh, i, static_cast<uint32_t>(i + 1), polygons);
  rcFreePolyMesh(mesh);
  rcFreePolyMeshDetail(detail);
  return drop_boxed_islands(*def, polygons, static_cast<uint32_t>(count));
}
