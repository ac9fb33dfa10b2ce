/* What walking keeps in a world and in a population, and how that is saved and checked. */
#include "systems/walk/walk.h"

#include <string.h>

enum { SPARE_ROUTES = 4096, MEMBERS_A_SPARE_ROUTE = 32 };

/* A brain's own. */
typedef struct route_needs {
  uint32_t limit;
} route_needs;

myr_status myr_create_routing(myr_world *world, myr_error *error) {
  myr_world_def *def = &world->def;
  world->has_automatic_fields |= def->field_capacity == MYR_AUTOMATIC;
  if (def->field_capacity == MYR_AUTOMATIC)
    def->field_capacity = world->terrain ? myr_usual_flow_capacity(world->terrain) : 1;
  MYR_TRY(myr_check_range(def->field_capacity, 1, MYR_MAX_FLOWS, "field_capacity", error));
  if (!world->terrain || def->request_routes)
    return MYR_OK;
  myr_pathfinder_def finder = {sizeof finder, def->allocator,
                               myr_useful_node_capacity(world->terrain, def->route_node_capacity)};
  myr_routing *routing = myr_routing_of(world);
  MYR_TRY(myr_pathfinder_create(&finder, &routing->pathfinder, error));
  routing->queue.finder_count =
      myr_divide_pathfinder(routing->pathfinder, routing->queue.finders, MYR_SEARCH_WORKERS);
  return MYR_OK;
}

void myr_discard_routing(void *state) {
  myr_routing *routing = state;
  myr_flow_pool_free(&routing->flows);
  myr_pathfinder_destroy(routing->pathfinder);
}

void myr_destroy_routing(myr_world *world) {
  myr_discard_routing(myr_routing_of(world));
}

static const myr_field shoves[] = {{"", 0, 0, MYR_FIELD_FLOATS, -MYR_MAX_SPEED, MYR_MAX_SPEED},
                                   {0}};
static const myr_field units[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1.01F, 1.01F}, {0}};
static const myr_field pack_tags[] = {{"", 0, 0, MYR_FIELD_FLOATS, -(1 << 24), 1 << 24}, {0}};
static const myr_field statuses[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_WALK_NO_DESTINATION}, {0}};
static const myr_field requests[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_FLOW_WANTED}, {0}};

static const myr_field courses[] = {
    MYR_BYTES(myr_course, field), MYR_BYTES(myr_course, flags), {0}};
static const myr_field heights[] = {{"", 0, 0, MYR_FIELD_HEIGHT, 0, 0}, {0}};

static void add_heights(myr_population *p, myr_walkers *w) {
  float *unknown = MYR_TAKE(&p->arena, float, 1);
  if (!unknown)
    return;
  *unknown = myr_unset();
  if (MYR_ADD_COLUMN(p, w->way_y, "way_y", WALKS, heights))
    myr_last_column(p)->initial = unknown;
  if (MYR_ADD_COLUMN(p, w->destination_y, "destination_y", WALKS, heights))
    myr_last_column(p)->initial = unknown;
}

static void show_ground(const myr_population *p) {
  myr_walkers *w = myr_walkers_of(p);
  w->ground = p->world->ground;
  w->foreseen = p->def.ignores_unforeseen ? myr_ground_foreseen(w->ground) : w->ground;
  w->flows = &myr_routing_of(p->world)->flows;
  w->pack_sizes = myr_routing_of(p->world)->pack_sizes;
}

void myr_show_walkers_the_ground(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    show_ground(world->populations[i]);
}

myr_status myr_add_walkers(myr_population *p, myr_error *error) {
  (void)error;
  myr_members *m = &p->members;
  myr_walkers *w = myr_walkers_of(p);
  myr_ground ground = p->world->ground;
  *w = (myr_walkers){.tick_length = &p->world->dt,
                     .zones = myr_zones_of(p->world),
                     .category = p->def.category,
                     .own_category = &p->own.category,
                     .digs = p->def.dig_rate > 0 && myr_ground_can_break(ground),
                     .touches_others = p->def.avoidance != MYR_AVOID_NONE,
                     .x = p->x,
                     .y = p->y,
                     .z = p->z,
                     .radius = p->radius,
                     .speed = p->speed};
  show_ground(p);
  m->want_x = MYR_ADD_COLUMN(p, w->want_x, "want_x", BODIES, myr_position_fields);
  m->want_z = MYR_ADD_COLUMN(p, w->want_z, "want_z", BODIES, myr_position_fields);
  m->facing_x = MYR_ADD_COLUMN(p, w->facing_x, "facing_x", BODIES, units);
  m->facing_z = MYR_ADD_COLUMN(p, w->facing_z, "facing_z", BODIES, units);
  MYR_ADD_COLUMN(p, w->way_x, "way_x", WALKS, myr_place_floats);
  MYR_ADD_COLUMN(p, w->way_z, "way_z", WALKS, myr_place_floats);
  MYR_ADD_COLUMN(p, w->near, "near", WALKS, myr_finite_floats);
  MYR_ADD_COLUMN(p, w->pack, "pack", WALKS, pack_tags);
  MYR_ADD_COLUMN(p, w->shove_x, "shove_x", BODIES, shoves);
  MYR_ADD_COLUMN(p, w->shove_z, "shove_z", BODIES, shoves);
  MYR_ADD_COLUMN(p, w->trips, "trip", WALKS, myr_trip_fields);
  MYR_ADD_COLUMN(p, w->status, "walk_status", WALKS, statuses);
  MYR_ADD_COLUMN(p, w->request, "route_request", WALKS, requests);
  MYR_ADD_COLUMN(p, w->met, "met", WALKS, myr_any_bytes);
  MYR_ADD_COLUMN(p, w->guide, "guide", WALKS, myr_any_bytes);
  MYR_ADD_COLUMN(p, w->queues, "queues", WALKS, myr_any_bytes);
  MYR_ADD_COLUMN(p, w->courses, "course", WALKS, courses);
  if (myr_ground_has_heights(ground))
    add_heights(p, w);
  uint32_t routes =
      myr_ground_has_routes(ground) ? myr_min_u32(p->def.route_capacity, p->def.capacity) : 0;
  w->pool = (myr_route_pool){.capacity = routes,
                             .points_each = p->def.route_points,
                             .has_heights = myr_ground_has_heights(ground)};
  for (uint32_t i = 0; i < p->def.task_count; i++)
    myr_walking_of(p)->may_use_flows |= (p->def.tasks[i].needs & MYR_CAPABILITY_FIELDS) != 0;
  return MYR_OK;
}

static myr_status make_room_for_routes(myr_population *p, uint32_t count, myr_error *error) {
  return myr_route_pool_reserve(&myr_walkers_of(p)->pool, count, &p->arena)
             ? MYR_OK
             : myr_fail_memory(error, "a population's routes");
}

static myr_status allow_routes(myr_population *p, myr_binding *b, uint32_t count,
                               myr_error *error) {
  route_needs *needs = b->system_states[MYR_SYSTEM_walk];
  needs = b->system_states[MYR_SYSTEM_walk] = needs ? needs : MYR_TAKE(&b->arena, route_needs, 1);
  if (!needs)
    return myr_fail_memory(error, "a population's routes");
  needs->limit = myr_max_u32(needs->limit, myr_min_u32(count, myr_walkers_of(p)->pool.capacity));
  return make_room_for_routes(p, count, error);
}

uint32_t myr_route_limit(const myr_population *p) {
  const route_needs *needs = p->binding ? p->binding->system_states[MYR_SYSTEM_walk] : NULL;
  return needs ? needs->limit : 0;
}

myr_status myr_reserve_routes(myr_population *p, myr_binding *b, myr_error *error) {
  return allow_routes(p, b, UINT32_MAX, error);
}

myr_status myr_reserve_spare_routes(myr_population *p, myr_binding *b, myr_error *error) {
  return allow_routes(p, b, myr_max_u32(SPARE_ROUTES, p->def.capacity / MEMBERS_A_SPARE_ROUTE),
                      error);
}

static myr_status reserve_flow_pool(myr_world *world, myr_error *error) {
  return world->terrain
             ? myr_flow_pool_reserve(&myr_routing_of(world)->flows, world->terrain,
                                     world->def.field_capacity, &world->def.allocator, error)
             : MYR_OK;
}

myr_status myr_reserve_zone_tolls(myr_world *world, myr_error *error) {
  myr_flow_pool *pool = &myr_routing_of(world)->flows;
  MYR_TRY(reserve_flow_pool(world, error));
  pool->store.zones = myr_zones_of(world);
  return myr_flow_pool_reserve_zones(pool, error);
}

myr_status myr_remake_routing(myr_world *world, const void *former, myr_error *error) {
  const myr_routing *old = former;

  memcpy(myr_routing_of(world)->pack_sizes, old->pack_sizes, sizeof old->pack_sizes);
  MYR_TRY(myr_create_routing(world, error));
  if (old->flows.store.zone_toll)
    return myr_reserve_zone_tolls(world, error);
  return old->flows.capacity ? reserve_flow_pool(world, error) : MYR_OK;
}

/* With no terrain, the host's routes take the place of fields. With one, a few routes serve those
 * who are waiting for a field, and any more go a corner at a time. */
myr_status myr_reserve_flows(myr_population *p, myr_binding *b, myr_error *error) {
  MYR_TRY(reserve_flow_pool(p->world, error));
  return p->world->terrain ? myr_reserve_spare_routes(p, b, error)
                           : myr_reserve_routes(p, b, error);
}

static bool is_searching(const myr_routing *routing) {
  return routing->turn.searcher || routing->loan.borrower;
}

void myr_visit_routing(const myr_world *world, myr_visitor *visitor) {
  static const myr_field turn[] = {MYR_ID(myr_search_turn, searcher),
                                   MYR_BYTES(myr_search_turn, order),
                                   MYR_WHOLE(myr_search_turn, field, MYR_MAX_FLOWS),
                                   {0}};
  static const myr_field packs[] = {{"pack_sizes", 0, 0, MYR_FIELD_BYTES, 0, 0}, {0}};
  const myr_routing *routing = myr_routing_of(world);
  MYR_VISIT(visitor, "world", MYR_PART_CLOCK, packs, &routing->pack_sizes);
  MYR_VISIT(visitor, "search_turn", MYR_PART_SEARCH, turn, &routing->turn);
  if (world->def.group_capacity)
    MYR_VISIT(visitor, "search_loan", MYR_PART_SEARCH, myr_any_bytes, &routing->loan);
  if (routing->pathfinder)
    myr_visit_searches(&routing->queue, visitor);
  if (routing->pathfinder && (is_searching(routing) || visitor->includes_idle))
    myr_pathfinder_visit(routing->pathfinder, visitor);
  myr_flow_pool_visit(&routing->flows, visitor);
}

void myr_visit_routes(const myr_population *p, myr_visitor *visitor) {
  static const myr_field cursor[] = {{"route_cursor", 0, 0, MYR_FIELD_BYTES, 0, 0}, {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, cursor, &myr_walking_of(p)->route_cursor);
  myr_route_pool_visit(&myr_walkers_of(p)->pool, visitor);
}

void myr_settle_routing(myr_world *world) {
  myr_routing *routing = myr_routing_of(world);
  myr_flow_pool_settle(&routing->flows);
  if (is_searching(routing))
    myr_pathfinder_reindex(routing->pathfinder);
  if (routing->pathfinder)
    myr_settle_searches(world);
}

static uint32_t saved_count(myr_visitor *save, uint32_t section, const char *name) {
  uint32_t value = 0;
  save->section = section;
  MYR_VISIT(save, name, MYR_PART_CLOCK, myr_any_bytes, &value);
  return value;
}

/* Fields and routes can outlast the brain that needed them. */
myr_status myr_prepare_routing(myr_world *world, myr_visitor *save, myr_error *error) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    MYR_TRY(make_room_for_routes(
        p, saved_count(save, p->members.population.index + 1, "routes_used"), error));
  }
  if (world->terrain && saved_count(save, 0, "zoning.top"))
    return myr_reserve_zone_tolls(world, error);
  return saved_count(save, 0, "field_top") ? reserve_flow_pool(world, error) : MYR_OK;
}

static bool bodies_are_sound(const myr_population *p) {
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    if (!myr_ground_admits(w->foreseen, p->radius[row]) ||
        (!myr_ground_has_walls(w->ground) &&
         (w->guide[row] || w->courses[row].flags & ~(MYR_COURSE_SKIRTS | MYR_COURSE_HAS_SKIRTED))))
      return false;
    if ((w->request[row] == MYR_FLOW_WANTED || w->courses[row].field ||
         w->courses[row].flags & MYR_COURSE_BY_PATH) &&
        !(w->guide[row] & MYR_GUIDE_BY_FLOW))
      return false;
  }
  return true;
}

const char *myr_find_walker_flaw(const myr_population *p, uint8_t *seen) {
  if (!myr_routes_are_sound(myr_walkers_of(p), myr_live(p), seen))
    return "routes";
  return bodies_are_sound(p) ? NULL : "bodies";
}

const char *myr_find_routing_flaw(const myr_world *world) {
  const myr_routing *routing = myr_routing_of(world);
  if (is_searching(routing) &&
      (!routing->pathfinder ||
       (routing->loan.borrower && (!myr_is_pathfinder_free(routing) || !routing->loan.is_wanted)) ||
       !myr_search_is_sound(routing->pathfinder, world->terrain)))
    return "its route search is impossible";
  if (!myr_searches_are_sound(routing))
    return "a member has two route searches";
  return myr_flow_pool_is_sound(&routing->flows) ? NULL : "its flow fields are impossible";
}
