#include "navmesh_peer.h"
#include "crowd_steps.h"
#include "recast_steps.h"

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <ctime>

static bool make_navmesh(const navmesh_work &work, dtNavMesh &navmesh) {
  std::unique_ptr<rcPolyMesh, decltype(&rcFreePolyMesh)> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
  std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(),
                                                                            rcFreePolyMeshDetail);
  if (!build_polygons(*work.mesh, work.radius, *mesh, *detail))
    return false;
  std::fill_n(mesh->flags, mesh->npolys, 1);
  dtNavMeshCreateParams p = {};
  p.verts = mesh->verts;
  p.vertCount = mesh->nverts;
  p.polys = mesh->polys;
  p.polyAreas = mesh->areas;
  p.polyFlags = mesh->flags;
  p.polyCount = mesh->npolys;
  p.nvp = mesh->nvp;
  p.detailMeshes = detail->meshes;
  p.detailVerts = detail->verts;
  p.detailVertsCount = detail->nverts;
  p.detailTris = detail->tris;
  p.detailTriCount = detail->ntris;
  p.walkableHeight = work.mesh->body_height;
  p.walkableRadius = work.radius;
  p.walkableClimb = work.mesh->step_height;
  dtVcopy(p.bmin, mesh->bmin);
  dtVcopy(p.bmax, mesh->bmax);
  p.cs = mesh->cs;
  p.ch = mesh->ch;
  p.buildBvTree = true;
  unsigned char *data;
  int size;
  return dtCreateNavMeshData(&p, &data, &size) &&
         dtStatusSucceed(navmesh.init(data, size, DT_TILE_FREE_DATA));
}

static double seconds_since(std::clock_t start) {
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

static dtPolyRef find_polygon(const dtNavMeshQuery &query, myr_vec3 point, float *nearest) {
  const float reach[] = {1, 2, 1};
  const dtQueryFilter any;
  dtPolyRef polygon = 0;
  query.findNearestPoly(&point.x, reach, &any, &polygon, nearest);
  return polygon;
}

static double find_path(const dtNavMeshQuery &query, myr_vec3 from, myr_vec3 to) {
  enum { MOST = 1024 };
  const dtQueryFilter any;
  float start[3], end[3], corners[MOST * 3];
  dtPolyRef polygons[MOST], first = find_polygon(query, from, start),
                            last = find_polygon(query, to, end);
  int count = 0, corner_count = 0;
  double metres = 0;
  query.findPath(first, last, start, end, &any, polygons, &count, MOST);
  query.findStraightPath(start, end, polygons, count, corners, nullptr, nullptr, &corner_count,
                         MOST);
  for (int i = 1; i < corner_count; i++)
    metres += dtVdist2D(corners + i * 3 - 3, corners + i * 3);
  return metres;
}

extern "C" navmesh_peer_fn time_detour_paths, time_detour_crowd_on_level;

double time_detour_paths(const navmesh_work *work) {
  enum { ROUNDS = 9, NODES = 8192 };
  dtNavMesh navmesh;
  dtNavMeshQuery query;
  if (!make_navmesh(*work, navmesh) || dtStatusFailed(query.init(&navmesh, NODES)))
    return -1;
  double quickest = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    std::clock_t start = std::clock();
    *work->metres = 0;
    for (int i = 0; i < work->count; i++)
      *work->metres += find_path(query, work->from[i], work->to[i]);
    quickest = std::fmin(quickest, seconds_since(start));
  }
  return quickest;
}

/* With the settings of Recast's demo. */
static dtCrowdAgentParams describe_agent(const navmesh_work &work, dtCrowd &crowd) {
  dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
  sampling.velBias = 0.5F;
  sampling.adaptiveDivs = 7;
  sampling.adaptiveRings = sampling.adaptiveDepth = 3;
  crowd.setObstacleAvoidanceParams(0, &sampling);
  dtCrowdAgentParams agent = {};
  agent.radius = work.radius;
  agent.height = work.mesh->body_height;
  agent.maxAcceleration = 8;
  agent.maxSpeed = work.speed;
  agent.collisionQueryRange = work.radius * 12;
  agent.pathOptimizationRange = work.radius * 30;
  agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                      (work.anticipates ? DT_CROWD_OBSTACLE_AVOIDANCE : 0);
  return agent;
}

double time_detour_crowd_on_level(const navmesh_work *work) {
  dtNavMesh navmesh;
  dtCrowd crowd;
  if (!make_navmesh(*work, navmesh) || !crowd.init(work->count, work->radius, &navmesh))
    return -1;
  dtCrowdAgentParams agent = describe_agent(*work, crowd);
  for (int i = 0; i < work->count; i++) {
    float goal[3];
    dtPolyRef polygon = find_polygon(*crowd.getNavMeshQuery(), work->to[i], goal);
    if (crowd.addAgent(&work->from[i].x, &agent) != i || !crowd.requestMoveTarget(i, polygon, goal))
      return -1;
  }
  return time_steps(crowd, work->steps, work->watch, [&] { crowd.update(work->dt, nullptr); });
}
