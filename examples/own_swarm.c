/* A flock that follows a flow field round a wall, on the game's own arrays and with no world. */
#include "myriad.h"
#include <stdio.h>

enum { COUNT = 100 };

static float x[COUNT], z[COUNT], vx[COUNT], vz[COUNT], force_x[COUNT], force_z[COUNT];
static float want_x[COUNT], want_z[COUNT], radius[COUNT];
static uint8_t touches[COUNT];
static myr_vec3 along_field[COUNT];
static myr_terrain *terrain;
static myr_flow *flow;
static myr_steerer *steerer;
static myr_crowd *crowd;
static myr_error error;

static bool set_up(void) {
  myr_terrain_def ground;
  myr_flow_def field;
  myr_steerer_def steering;
  myr_crowd_def contacts;
  myr_terrain_def_init(&ground, sizeof ground);
  myr_flow_def_init(&field, sizeof field);
  myr_steerer_def_init(&steering, sizeof steering);
  myr_crowd_def_init(&contacts, sizeof contacts);
  ground.width = ground.depth = 40;
  if (myr_terrain_create(&ground, &terrain, &error) != MYR_OK)
    return false;
  field.terrain = terrain;
  field.radius = 0.3F;
  const myr_flow_goal goal = {{32, 2, 38, 12}, 0};
  return myr_terrain_fill(terrain, (myr_area){20, 0, 21, 30}, MYR_WALL, &error) == MYR_OK &&
         myr_flow_create(&field, &flow, &error) == MYR_OK &&
         myr_flow_set_goals(flow, &goal, 1, MYR_NONE, &error) == MYR_OK &&
         myr_steerer_create(&steering, &steerer, &error) == MYR_OK &&
         myr_crowd_create(&contacts, &crowd, &error) == MYR_OK;
}

/* Turns the field and the neighbours into wanted velocities. */
static bool steer(float dt) {
  myr_flow_directions(flow, x, z, COUNT, want_x, want_z);
  for (int i = 0; i < COUNT; i++)
    along_field[i] = (myr_vec3){want_x[i] * 3, 0, want_z[i] * 3};
  myr_behaviour list[2];
  myr_behaviour_init(&list[0], sizeof *list, MYR_STEER_MATCH);
  myr_behaviour_init(&list[1], sizeof *list, MYR_STEER_SEPARATE);
  list[0].velocities = along_field;
  myr_steering steering;
  myr_steering_init(&steering, sizeof steering);
  steering.behaviours = list;
  steering.behaviour_count = 2;
  const myr_agents agents = {.size = sizeof agents,
                             .count = COUNT,
                             .x = x,
                             .z = z,
                             .vx = vx,
                             .vz = vz,
                             .force_x = force_x,
                             .force_z = force_z,
                             .speed = 3,
                             .radius = 0.3F};
  if (myr_steerer_run(steerer, &steering, &agents, &error) != MYR_OK)
    return false;
  for (int i = 0; i < COUNT; i++) {
    want_x[i] = vx[i] + force_x[i] * dt;
    want_z[i] = vz[i] + force_z[i] * dt;
  }
  return true;
}

static bool tick(float dt) {
  uint32_t cells = 500; /* of the field to build or repair in this tick */
  myr_flow_advance(flow, &cells);
  const myr_bodies bodies = {.size = sizeof bodies,
                             .count = COUNT,
                             .x = x,
                             .z = z,
                             .radius = radius,
                             .want_x = want_x,
                             .want_z = want_z,
                             .vx = vx,
                             .vz = vz,
                             .touches = touches,
                             .layers = 1};
  return steer(dt) && myr_crowd_step(crowd, &bodies, 1, terrain, dt, &error) == MYR_OK;
}

int main(void) {
  int past_the_wall = 0;
  for (int i = 0; i < COUNT; i++) {
    x[i] = 2 + (float)(i % 10);
    z[i] = 2 + (float)i / 10;
    radius[i] = 0.3F;
  }
  bool is_well = set_up();
  for (int i = 0; is_well && i < 60 * 60; i++)
    is_well = tick(1.0F / 60);
  for (int i = 0; i < COUNT; i++)
    past_the_wall += x[i] > 21;
  printf("%d of %d are past the wall. %s\n", past_the_wall, COUNT, error.message);
  myr_crowd_destroy(crowd);
  myr_steerer_destroy(steerer);
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
  return past_the_wall != COUNT;
}
