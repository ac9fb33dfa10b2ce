#include "bench/peers/recast_steps.h"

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
  return static_cast<uint32_t>(count);
}
