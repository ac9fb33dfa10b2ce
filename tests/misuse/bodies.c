/* Crowds and steering. */
#include "misuse.h"

enum { MOST = 21, GROUPS = 2 };

typedef struct columns {
  float x[MOST], y[MOST], z[MOST], vx[MOST], vy[MOST], vz[MOST];
  float want_x[MOST], want_y[MOST], want_z[MOST], radius[MOST], pack[MOST], speeds[MOST];
  uint8_t touches[MOST], queues[MOST];
  uint32_t other[MOST];
  myr_context_map contexts[MOST];
} columns;

static void scatter(columns *c) {
  float side = one_in(3) ? 2 : EXTENT;
  *c = (columns){0};
  fill_column(c->x, MOST, 0, side);
  fill_column(c->y, MOST, 0, side);
  fill_column(c->z, MOST, 0, side);
  fill_column(c->vx, MOST, -2, 2);
  fill_column(c->vy, MOST, -2, 2);
  fill_column(c->vz, MOST, -2, 2);
  fill_column(c->radius, MOST, 0.1F, 0.9F);
  fill_column(c->pack, MOST, -1, 2);
  fill_column(c->speeds, MOST, 0, 5);
}

static myr_bodies any_bodies(columns *c, bool has_heights) {
  myr_bodies bodies;
  fill_column(c->want_x, MOST, -9, 9);
  fill_column(c->want_z, MOST, -9, 9);
  c->queues[below(MOST)] = below(256);
  CALL(myr_bodies_init, &bodies, sizeof bodies);
  return (myr_bodies){.size = any_item_size(sizeof bodies),
                      .count = below(MOST + 1),
                      .x = c->x,
                      .z = OR_NULL(c->z),
                      .radius = OR_NULL(c->radius),
                      .want_x = c->want_x,
                      .want_z = OR_NULL(c->want_z),
                      .pack = one_in(2) ? c->pack : NULL,
                      .vx = OR_NULL(c->vx),
                      .vz = c->vz,
                      .touches = OR_NULL(c->touches),
                      .other = one_in(2) ? c->other : NULL,
                      .queues = one_in(2) ? c->queues : NULL,
                      .ghosts = one_in(5),
                      .frozen = one_in(5),
                      .anticipates = one_in(2),
                      .priority = (int32_t)any_whole(0, 1),
                      .mass = any_float(0, 100),
                      .layers = any_whole(bodies.layers, 3),
                      .y = has_heights ? OR_NULL(c->y) : NULL};
}

static myr_crowd *any_crowd(void) {
  myr_crowd_def def;
  myr_crowd *crowd;
  CALL(myr_crowd_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(MOST, MOST * GROUPS + 9);
  def.simd = any_simd();
  def.jobs = any_jobs();
  def.anticipates = !is_bad_turn();
  def.look_ahead = any_float(0.5F, 4);
  def.horizon = any_float(0.5F, 3);
  TRY(myr_crowd_create, OR_NULL(&def), &crowd);
  return crowd;
}

static void check_moved(const columns *old, const columns *c, const myr_bodies *group,
                        const myr_terrain *terrain) {
  for (uint32_t i = 0; !group->frozen && i < group->count; i++) {
    EXPECT(isfinite(c->x[i]) && isfinite(c->z[i]) && isfinite(c->vx[i]) && isfinite(c->vz[i]));
    EXPECT(!group->y || isfinite(c->y[i]));
    EXPECT(!terrain || is_solid_at(terrain, (myr_vec3){old->x[i], old->y[i], old->z[i]}) ||
           !is_solid_at(terrain, (myr_vec3){c->x[i], c->y[i], c->z[i]}));
  }
}

static bool is_unchanged(const void *before, const void *after, size_t size) {
  return memcmp(before, after, size) == 0;
}

static void use_crowd(myr_crowd *crowd, columns c[GROUPS], const myr_terrain *terrain) {
  bool has_heights = (terrain && myr_terrain_level(terrain)) || one_in(3);
  myr_bodies groups[GROUPS] = {any_bodies(&c[0], has_heights), any_bodies(&c[1], has_heights)};
  uint32_t count = below(GROUPS + 1);
  float dt = any_float(0.01F, 0.2F);
  CALL(myr_crowd_set_tick, crowd, any_whole(0, 9));
  if (one_in(2) &&
      TRY(myr_crowd_anticipate, crowd, OR_NULL(groups), count, terrain, dt) == MYR_OK &&
      dt >= 0.01F)
    for (uint32_t i = 0; count && !groups->frozen && i < groups->count; i++)
      EXPECT(isfinite(c->want_x[i]) && isfinite(c->want_z[i]));
  static columns old[GROUPS];
  memcpy(old, c, sizeof old);
  myr_status status = TRY(myr_crowd_step, crowd, OR_NULL(groups), count, terrain, dt);
  if (status != MYR_OK)
    EXPECT(is_unchanged(old, c, sizeof old));
  for (uint32_t g = 0; status == MYR_OK && dt >= 0.01F && g < count; g++)
    check_moved(&old[g], &c[g], &groups[g], terrain);
  EXPECT(CALL(myr_crowd_excess, crowd) <= MOST * GROUPS);
  if (status != MYR_OK)
    scatter(&c[below(GROUPS)]);
}

static myr_steerer *any_steerer(void) {
  myr_steerer_def def;
  myr_steerer *steerer;
  CALL(myr_steerer_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(MOST - 2, MOST + 9);
  def.flies = !is_bad_turn();
  def.simd = any_simd();
  def.jobs = any_jobs();
  TRY(myr_steerer_create, OR_NULL(&def), &steerer);
  return steerer;
}

static myr_behaviour any_behaviour(void) {
  static myr_vec3 points[MOST];
  static float weights[MOST];
  myr_behaviour b;
  fill_column(weights, MOST, 0, 2);
  for (uint32_t i = 0; i < MOST; i++)
    points[i] = i % 4 ? at(good_float(0, EXTENT), 3) : any_position();
  CALL(myr_behaviour_init, &b, sizeof b, (myr_behaviour_type)any_whole(0, MYR_STEER_AVOID_HAZARDS));
  b.size = any_item_size(sizeof b);
  b.weight = any_float(0, 3);
  b.range = any_float(0.5F, 5);
  b.point = any_position();
  b.velocity = any_vector(3);
  b.weights = one_in(4) ? weights : NULL;
  b.points = one_in(4) ? points : NULL;
  b.velocities = one_in(4) ? points : NULL;
  b.path = OR_NULL(points);
  b.path_count = below(6);
  b.loops = one_in(2);
  return b;
}

static myr_agents any_agents(columns *c) {
  myr_agents agents;
  CALL(myr_agents_init, &agents, sizeof agents);
  agents.size = any_size(sizeof agents);
  agents.count = below(MOST + 1);
  agents.x = c->x, agents.z = OR_NULL(c->z);
  agents.vx = c->vx, agents.vz = c->vz;
  agents.force_x = OR_NULL(c->want_x), agents.force_z = c->want_z;
  if (one_in(2))
    agents.y = OR_NULL(c->y), agents.vy = OR_NULL(c->vy), agents.force_y = c->want_y;
  agents.heights = one_in(agents.y ? 9 : 2) ? c->y : NULL;
  agents.speed = any_float(0, 5);
  agents.radius = any_float(0.1F, 1);
  agents.speeds = one_in(3) ? c->speeds : NULL;
  agents.radii = one_in(3) ? c->radius : NULL;
  agents.contexts = one_in(2) ? c->contexts : NULL;
  return agents;
}

static void use_steerer(myr_steerer *steerer, columns *c, const myr_terrain *terrain) {
  myr_behaviour behaviours[] = {any_behaviour(), any_behaviour(), any_behaviour()};
  myr_agents agents = any_agents(c);
  myr_steering steering;
  CALL(myr_steering_init, &steering, sizeof steering);
  steering.size = any_size(sizeof steering);
  steering.behaviours = OR_NULL(behaviours);
  steering.behaviour_count = below(COUNT_OF(behaviours) + 1);
  steering.max_force = any_float(0, 30);
  steering.look_ahead = any_float(0.5F, 4);
  steering.headings = one_in(2) ? 0 : any_whole(MYR_MIN_HEADINGS, MYR_MAX_HEADINGS);
  steering.smoothing = any_float(0, 1);
  steering.terrain = terrain;
  steering.seconds = any_dt() * 1000;
  if (one_in(3))
    steering.low = any_vector(1), steering.high = any_position();
  bool is_good = TRY(myr_steerer_run, steerer, OR_NULL(&steering), OR_NULL(&agents)) == MYR_OK;
  for (uint32_t i = 0; is_good && i < agents.count; i++)
    EXPECT(isfinite(c->want_x[i]) && isfinite(c->want_z[i]) &&
           (!agents.y || isfinite(c->want_y[i])));
  EXPECT(CALL(myr_steerer_excess, steerer) <= MOST);
  if (is_bad_turn())
    fill_column(c->want_x, MOST, -9, 9);
  float dt = any_float(0.01F, 0.2F);
  if (TRY(myr_agents_move, OR_NULL(&agents), dt) == MYR_OK && dt >= 0.01F)
    for (uint32_t i = 0; i < agents.count; i++)
      EXPECT(isfinite(c->x[i]) && isfinite(c->z[i]) && isfinite(c->vx[i]) && isfinite(c->vz[i]));
  if (!is_good)
    scatter(c);
}

void misuse_bodies(void) {
  static columns c[GROUPS + 1];
  myr_terrain *terrain = one_in(4) ? NULL : any_terrain();
  myr_crowd *crowd = any_crowd();
  myr_steerer *steerer = any_steerer();
  for (uint32_t i = 0; i < COUNT_OF(c); i++)
    scatter(&c[i]);
  for (uint32_t round = 0; round < 40; round++) {
    if (crowd)
      use_crowd(crowd, c, terrain);
    if (steerer)
      use_steerer(steerer, &c[GROUPS], terrain);
  }
  CALL(myr_steerer_destroy, steerer);
  CALL(myr_crowd_destroy, crowd);
  myr_terrain_destroy(terrain);
}
