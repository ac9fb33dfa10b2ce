#include "detour_peer.h"
#include "crowd_steps.h"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <cmath>

static bool make_ground(dtNavMesh &mesh) {
  const unsigned short side = CROSSING_SIDE,
                       corners[] = {0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
  const unsigned short square[] = {0, 1, 2, 3, 0x800f, 0x800f, 0x800f, 0x800f}, flags = 1;
  const unsigned char area = 0;
  dtNavMeshCreateParams ground = {};
  ground.verts = corners;
  ground.vertCount = ground.nvp = 4;
  ground.polys = square;
  ground.polyFlags = &flags;
  ground.polyAreas = &area;
  ground.polyCount = 1;
  ground.bmin[0] = ground.bmin[2] = side / -2.0F;
  ground.bmax[0] = ground.bmax[2] = side / 2.0F;
  ground.bmax[1] = ground.walkableHeight = ground.walkableClimb = ground.cs = ground.ch = 1;
  unsigned char *data;
  int size;
  return dtCreateNavMeshData(&ground, &data, &size) &&
         dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

/* They are given velocities, so that it spends nothing on paths. */
static void set_wishes(dtCrowd &crowd, const crossing &work) {
  for (int i = 0; i < work.count; i++) {
    const float *at = crowd.getAgent(i)->npos;
    float x = -work.x[i] - at[0], z = -work.z[i] - at[2],
          share = work.speed / std::fmax(std::sqrt(x * x + z * z), 1.0F);
    const float wish[] = {x * share, 0, z * share};
    crowd.requestMoveVelocity(i, wish);
  }
}

extern "C" detour_peer_fn time_detour_crowd;

double time_detour_crowd(const crossing *work, crowd_watch *watch) {
  dtNavMesh mesh;
  dtCrowd crowd;
  if (!make_ground(mesh) || !crowd.init(work->count, work->radius, &mesh))
    return -1;
  dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
  sampling.horizTime = work->horizon;
  sampling.velBias = 0.5F; /* this and the next three are the "high" setting of Recast's demo */
  sampling.adaptiveDivs = 7;
  sampling.adaptiveRings = sampling.adaptiveDepth = 3;
  crowd.setObstacleAvoidanceParams(0, &sampling);
  dtCrowdAgentParams agent = {};
  agent.radius = work->radius;
  agent.height = 2;
  agent.maxAcceleration = 8;
  agent.maxSpeed = work->speed;
  agent.collisionQueryRange = agent.pathOptimizationRange = work->range;
  agent.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
  for (int i = 0; i < work->count; i++) {
    const float at[] = {work->x[i], 0, work->z[i]};
    if (crowd.addAgent(at, &agent) != i || crowd.getAgent(i)->state != DT_CROWDAGENT_STATE_WALKING)
      return -1;
  }
  return time_steps(crowd, work->steps, watch, [&] {
    set_wishes(crowd, *work);
    crowd.update(work->dt, nullptr);
  });
}
