#include "systems/walk/walk.h"

#include "systems/think/think.h"

#include <string.h>

enum { TICKS_BETWEEN_COUNTS = 8, MAX_ROUTE_POINTS = 256 };

static myr_status check_walkers(const myr_population_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->feeler, 0, 100, "feeler", error));
  return myr_check_range(def->route_points, 2, MAX_ROUTE_POINTS, "route_points", error);
}

/* Any task of the game's may walk. */
static myr_status bind_walkers(myr_population *p, myr_binding *b, myr_error *error) {
  b->minds.task_ended = myr_stop_walkers;
  if (p->def.task_count)
    MYR_TRY(myr_reserve_routes(p, b, error));
  return myr_walking_of(p)->may_use_flows ? myr_reserve_flows(p, b, error) : MYR_OK;
}

static void turn_to(const myr_walkers *w, uint32_t row, myr_vec2 facing) {
  w->facing_x[row] = facing.x;
  w->facing_z[row] = facing.z;
}

static void start_walker(myr_population *p, uint32_t row, const myr_placement *placement) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_vec2 facing = myr_in_disc(myr_draw(p->world, p->ids[row], MYR_DRAW_FACING));
  float length = myr_length(facing.x, facing.z);
  w->way_x[row] = p->x[row];
  w->way_z[row] = p->z[row];
  w->near[row] = -1;
  turn_to(w, row,
          placement && placement->has_facing ? myr_direction(placement->facing)
                                             : (myr_vec2){facing.x / length, facing.z / length});
}

static void displace_walker(myr_population *p, uint32_t row) {
  myr_walk_displace(myr_walkers_of(p), row, true);
}

static void push_walker(myr_population *p, uint32_t row, myr_vec3 velocity) {
  const myr_walkers *w = myr_walkers_of(p);
  if (p->def.flies)
    return;
  w->shove_x[row] = myr_clamp(w->shove_x[row] + velocity.x, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  w->shove_z[row] = myr_clamp(w->shove_z[row] + velocity.z, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  myr_walk_displace(w, row, false);
}

static void release_route(myr_population *p, uint32_t row) {
  myr_route_release(&myr_walkers_of(p)->pool, &myr_walkers_of(p)->trips[row]);
}

static void describe_walk(const myr_population *p, uint32_t row, myr_member_info *info) {

  info->walk = myr_reported_walk(myr_walkers_of(p), row);
  info->destination = myr_walker_destination(myr_walkers_of(p), row);
}

static void explain_failed_walk(const myr_population *p, uint32_t row, myr_text *text) {
  myr_walk_status status = (myr_walk_status)myr_walkers_of(p)->status[row];
  if (status >= MYR_WALK_UNREACHABLE)
    myr_text_add(text, " (last walk: %s)", myr_walk_status_name(status));
}

myr_status myr_member_face(myr_world *world, myr_subject subject, float angle) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_FACE, &o));
  MYR_TRY(myr_check_range(angle, -MYR_MAX_ANGLE, MYR_MAX_ANGLE, "the angle", &world->error));
  o.command.value = angle;
  return myr_enqueue(world, o.command);
}

static myr_fate apply_face(myr_order *o) {
  turn_to(myr_walkers_of(o->population), o->row, myr_direction(o->command.value));
  return MYR_APPLIED;
}

static bool has_angle(const myr_world *world, const myr_command *c) {
  (void)world;
  return fabsf(c->value) <= MYR_MAX_ANGLE;
}

static void prefetch_walkers(const myr_population *p, const uint32_t *rows, uint32_t count) {
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t i = 0; i < count; i++)
    myr_walker_prefetch(w, rows[i]);
  for (uint32_t i = 0; i < count; i++)
    myr_route_prefetch(w, rows[i]);
}

static bool holds_unused_route(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  return trip->route && !(trip->flags & MYR_TRIP_ROUTED) && w->request[row] != MYR_ROUTE_ASKED;
}

static void mark_unused_routes(const myr_population *p, const uint32_t *rows, uint32_t count,
                               bool *marks) {
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t i = 0; w->pool.room && i < count; i++)
    marks[i] |= holds_unused_route(w, rows[i]);
}

/* The pool is shared, so tasks could not do this on their own threads. */
static void release_unused_routes(myr_population *p) {
  myr_walkers *w = myr_walkers_of(p);
  const myr_thinkers *thinkers = myr_thinkers_of(p);
  for (uint32_t i = 0; w->pool.used > w->pool.free_count && i < thinkers->admitted_count; i++)
    if (holds_unused_route(w, thinkers->admitted[i]))
      myr_route_release(&w->pool, &w->trips[thinkers->admitted[i]]);
}

static void serve_walkers(myr_world *world) {
  myr_heed_crowds(world);
  myr_serve_flows(world);
  myr_serve_routes(world);
  myr_heed_zones(world);
}

static void count_packs(myr_world *world) {
  if (world->state.tick % TICKS_BETWEEN_COUNTS != 0)
    return;
  memset(myr_routing_of(world)->pack_sizes, 0, sizeof myr_routing_of(world)->pack_sizes);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (!world->populations[i]->def.flies)
      myr_count_packs(myr_walkers_of(world->populations[i]), myr_live(world->populations[i]),
                      myr_routing_of(world)->pack_sizes);
}

static void follow_ways(myr_population *p) {
  const myr_world *world = p->world;
  const myr_walkers *w = myr_walkers_of(p);
  if (p->state.paused) {
    float *stilled[] = {w->want_x, w->want_z, p->vx, p->vz};
    for (uint32_t k = 0; k < MYR_COUNT_OF(stilled); k++)
      memset(stilled[k], 0, myr_live(p) * sizeof(float));
    return;
  }
  /* One that only makes contact is jostled more, and would never be still. */
  myr_following how = {w, myr_seconds(world->dt), (uint32_t)world->state.tick,
                       p->def.avoidance == MYR_AVOID_NONE ? NULL : p->touched,
                       p->def.avoidance == MYR_AVOID_ANTICIPATE ? 0.1F : 3};
  if (!p->def.flies)
    myr_walkers_steer(how, myr_live(p), world->def.simd, &world->def.jobs);
}

static void climb_host_routes(myr_population *p) {
  myr_ground ground = p->world->ground;
  if (ground.has_host_routes && !myr_ground_has_floors(ground) && myr_heeds_walls(&p->def) &&
      !p->state.paused)
    myr_walkers_climb(myr_walkers_of(p), myr_live(p), p->y, p->vx, p->vz,
                      myr_seconds(p->world->dt));
}

static const myr_command_kind walk_commands[] = {
    {MYR_COMMAND_FACE, MYR_FOR_MEMBER, apply_face, .is_sound = has_angle}, {0}};

const myr_system myr_walk_system = {
    .tasks = {&myr_patrol_task, &myr_move_to_task, &myr_flee_task},
    .facts = myr_feeler_facts,
    .commands = walk_commands,
    .stages = {[MYR_STAGE_THINK] = {.alongside = myr_count_traffic},
               [MYR_STAGE_ACT] = {.each = release_unused_routes,
                                  .prefetch = prefetch_walkers,
                                  .mark_orders = mark_unused_routes},
               [MYR_STAGE_ROUTE] = {.begin = serve_walkers},
               [MYR_STAGE_STEER] = {.begin = count_packs, .each = follow_ways},
               [MYR_STAGE_COLLIDE] = {.alongside = myr_build_flows, .each = climb_host_routes}},
    .world_size = sizeof(myr_routing),
    .create = myr_create_routing,
    .destroy = myr_destroy_routing,
    .remake = myr_remake_routing,
    .discard = myr_discard_routing,
    .follow_ground = myr_show_walkers_the_ground,
    .check = check_walkers,
    .population_size = sizeof(myr_walking),
    .add = myr_add_walkers,
    .bind = bind_walkers,
    .migrate = myr_migrate_movers,
    .repeat_requests = myr_repeat_routes,
    .spawned = start_walker,
    .moved = displace_walker,
    .pushed = push_walker,
    .released = release_route,
    .describe = describe_walk,
    .explain_failure = explain_failed_walk,
    .visit_world = myr_visit_routing,
    .visit = myr_visit_routes,
    .settle = myr_settle_routing,
    .prepare_load = myr_prepare_routing,
    .find_flaw = myr_find_walker_flaw,
    .find_world_flaw = myr_find_routing_flaw,
    .patch_world = myr_patch_routing,
    .patch = myr_patch_walkers,
    .adapt = myr_resume_walks};
