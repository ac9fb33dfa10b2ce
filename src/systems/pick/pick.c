#include "systems/pick/pick.h"

#include "route/pathfinder.h"

myr_status myr_reserve_pickers(const myr_population *p, myr_binding *b, myr_error *error) {
  static const myr_field fields[] = {
      MYR_FLOATS(myr_point_lease, point, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
      MYR_FLOATS(myr_point_lease, closest, 0, FLT_MAX),
      MYR_BYTES(myr_point_lease, node),
      MYR_WHOLE(myr_point_lease, is_held, 1),
      MYR_BYTES(myr_point_lease, flags),
      {0}};
  if (b->system_states[MYR_SYSTEM_pick])
    return MYR_OK;
  myr_picking *picking = myr_picking_of(p->world);
  if (!picking->finder && p->world->terrain && !p->world->ground.has_host_routes)
    MYR_TRY(myr_create_measurer(&p->world->def.allocator, &picking->finder, error));
  uint32_t capacity = p->def.capacity;
  myr_column column = {.name = "picked_point",
                       .type = MYR_COLUMN_BYTES,
                       .stride = sizeof(myr_point_lease),
                       .part = MYR_PART_WALKS,
                       .fields = fields};
  myr_pickers *all = MYR_TAKE(&b->arena, myr_pickers, 1);
  if (all) {
    all->leases = myr_add_column(&b->arena, &b->table, column, capacity);
    all->indexed = MYR_TAKE(&b->arena, myr_vec3, capacity);
    all->first = MYR_TAKE(&b->arena, uint32_t, myr_power_of_two(capacity));
    all->next = MYR_TAKE(&b->arena, uint32_t, capacity);
    if (p->world->def.request_rays)
      all->wanted = MYR_TAKE(&b->arena, myr_sight_line, MYR_MOST_LINES);
  }
  b->system_states[MYR_SYSTEM_pick] = all;
  return b->arena.failed ? myr_fail_memory(error, "a population's points") : MYR_OK;
}

static void destroy_picking(myr_world *world) {
  myr_pathfinder_destroy(myr_picking_of(world)->finder);
}

static myr_status bind_pickers(myr_population *p, myr_binding *b, myr_error *error) {
  MYR_TRY(myr_check_hidden_calls(p, b, error));
  return p->def.capabilities & MYR_CAPABILITY_POINTS && !p->def.flies
             ? myr_reserve_pickers(p, b, error)
             : MYR_OK;
}

static void visit_pick_turn(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {
      MYR_ID(myr_pick_turn, searcher),
      MYR_BYTES(myr_pick_turn, serial),
      MYR_BYTES(myr_pick_turn, track),
      MYR_WHOLE(myr_pick_turn, is_checking, 1),
      MYR_BYTES(myr_pick_turn, cursor),
      MYR_PLACE(myr_pick_turn, search.around),
      MYR_FLOATS(myr_pick_turn, search.radius, 0, MYR_MAX_COORDINATE),
      MYR_FLOATS(myr_pick_turn, search.climb, 0, MYR_MAX_COORDINATE),
      MYR_WHOLE(myr_pick_turn, search.phase, MYR_POINT_DONE),
      MYR_BYTES(myr_pick_turn, search.line),
      MYR_BYTES(myr_pick_turn, search.place),
      MYR_WHOLE(myr_pick_turn, search.floor, MYR_MOST_FLOORS_TRIED),
      MYR_FLOATS(myr_pick_turn, search.best, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
      MYR_FLOATS(myr_pick_turn, search.score, 0, FLT_MAX),
      MYR_WHOLE(myr_pick_turn, search.is_exact, 1),
      MYR_PLACE(myr_pick_turn, search.from),
      MYR_FLOATS(myr_pick_turn, search.remoteness, 0, FLT_MAX),
      MYR_PLACE(myr_pick_turn, search.measured),
      MYR_FLOATS(myr_pick_turn, search.walk, 0, FLT_MAX),
      MYR_WHOLE(myr_pick_turn, search.owed, 1 << 20),
      {0}};
  _Static_assert(sizeof(myr_pick_turn) ==
                     offsetof(myr_pick_turn, search) + sizeof(myr_point_search),
                 "it has no padding");
  MYR_VISIT(visitor, "pick_turn", MYR_PART_WALKS, fields, myr_pick_turn_of(p));
  myr_visit_lines(p, visitor);
}

/* The brain or the ground may have changed under the search, so it begins again. */
static void patch_pickers(myr_population *p, const myr_population *next, myr_patch *patch) {
  (void)next, (void)patch;
  *myr_pick_turn_of(p) = (myr_pick_turn){0};
  myr_forget_lines(p);
}

static const myr_builtin_fact pick_facts[] = {
    {{"candidate", MYR_FACT_POINT, 0}, .place = myr_read_candidate}, {.spec = {0}}};

const myr_system myr_pick_system = {
    .tasks = {&myr_pick_point_task},
    .facts = pick_facts,
    .commands = myr_pick_commands,
    .stages = {[MYR_STAGE_INDEX] = {.end = myr_send_waiting_lines},
               [MYR_STAGE_ROUTE] = {.each = myr_tend_points, .end = myr_serve_pickers}},
    .world_size = sizeof(myr_picking),
    .destroy = destroy_picking,
    .population_size = sizeof(myr_pick_service),
    .add = myr_reserve_lines,
    .bind = bind_pickers,
    .repeat_requests = myr_repeat_lines,
    .visit = visit_pick_turn,
    .patch = patch_pickers};
