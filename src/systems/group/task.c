/* The keep_formation task. A member that can go straight to its slot is steered by its group. Any
 * other walks there as it would to any point, with a route and with ways round those who stand. */
#include "systems/group/group.h"

#define NEAR_SLOT 1.0F /* spacings, within which a walker goes back to being steered */
#define HOST_SLOT 2.0F /* the same on the host's navmesh, where no line can be checked */

static void stop_keeping(const myr_task_batch *batch) {
  myr_membership *all = myr_memberships_of(batch->host);
  for (uint32_t i = 0; i < batch->count; i++)
    all[batch->rows[i]].flags = 0;
}

/* A slot's height is its rank's, and the floor may slope across that. */
static bool can_go_straight(const myr_walkers *w, uint32_t row, myr_vec3 slot, float pitch) {
  float distance = myr_distance(myr_walker_at(w, row), myr_flat(slot));
  if (w->ground.has_host_routes && !myr_ground_has_walls(w->ground))
    return distance <= pitch * HOST_SLOT;
  if (distance <= w->radius[row] && myr_is_on_floor_of(w, row, slot))
    return true;
  slot.y = myr_ground_nearest_height(w->ground, slot);
  return myr_ground_can_walk_to(w->ground, myr_walker_position(w, row), slot, w->radius[row] / 2);
}

/* Gives the flags. One that a narrowing has left ahead of its slot must not go back for it. */
static uint32_t look_for_slot(const myr_population *p, uint32_t row, myr_vec3 slot) {
  const myr_group *g = myr_own_group(p, row);
  if (can_go_straight(myr_walkers_of(p), row, slot, g->pitch))
    return MYR_SEES_SLOT;
  myr_group_parts parts = myr_parts_of_group(p->world, myr_group_number(p, row));
  return g->status == MYR_GROUP_MARCHING && myr_is_ahead_on_lane(&parts, myr_position(p, row), slot)
             ? MYR_LEADS_SLOT
             : 0;
}

static bool needs_walk(const myr_group *g, const myr_membership *own, float distance) {
  if (!(own->flags & MYR_SEES_SLOT))
    return !(own->flags & MYR_LEADS_SLOT);
  return distance > g->pitch * NEAR_SLOT &&
         !(own->flags & (MYR_SLOT_IS_SHARED | MYR_AWAITS_SLOT)) &&
         (own->flags & MYR_WALKS_TO_SLOT || own->stalled >= MYR_STALL_SECONDS) && own->stalled > 0;
}

static void keep_slot(const myr_task_batch *batch, uint32_t i, const myr_group *g) {
  const myr_walkers *w = myr_walkers_of(batch->host);
  uint32_t row = batch->rows[i];
  myr_membership *own = &myr_memberships_of(batch->host)[row];
  myr_vec3 slot = myr_slot_position(g, own);
  own->flags = (uint16_t)((own->flags & ~(uint32_t)(MYR_SEES_SLOT | MYR_LEADS_SLOT)) |
                          look_for_slot(batch->host, row, slot));
  if (myr_is_crossing(w, row) ||
      needs_walk(g, own, myr_distance(myr_walker_at(w, row), myr_flat(slot)))) {
    own->flags = (uint16_t)((own->flags & ~MYR_AWAITS_SLOT) | MYR_WALKS_TO_SLOT);
    myr_walk_step(w, row, &(myr_walk){.to = slot, .within = g->pitch / 2}, batch->dt[i]);
  } else if (own->flags & MYR_WALKS_TO_SLOT) {
    own->flags &= (uint16_t)~MYR_WALKS_TO_SLOT;
    own->stalled = 0;
    myr_walk_stop(w, row);
    myr_walk_displace(w, row, false);
  }
}

static void step_keep_formation(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    myr_membership *own = &myr_memberships_of(p)[row];
    const myr_group *g = myr_own_group(p, row);
    batch->results[i] = g ? MYR_RUNNING : MYR_FAILED;
    if (!g || !myr_may_move(batch, i)) {
      own->flags = 0;
      continue;
    }
    if (!(own->flags & MYR_KEEPS_FORMATION)) /* or it would go back to where it last arrived */
      myr_walk_displace(myr_walkers_of(p), row, false);
    own->flags |= MYR_KEEPS_FORMATION;
    if (own->flags & MYR_HAS_SLOT)
      keep_slot(batch, i, g);
  }
}

static myr_status bind_keep_formation(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                      myr_error *error) {
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  if (!myr_memberships_of(p))
    return myr_fail(error, MYR_INVALID,
                    "'keep_formation' needs groups, and this world has no room for any: give the "
                    "scene 'groups', or raise group_capacity from 0");
  return myr_reserve_paths(p, b, error);
}

static const char *what_keeps_it_in_place(const myr_group *g, const myr_membership *own) {
  if (own->flags & MYR_WALKS_TO_SLOT)
    return "it cannot get to its slot";
  if (!(own->flags & MYR_HAS_SLOT))
    return "it is about to be given a slot";
  if (g->status == MYR_GROUP_BLOCKED)
    return "no route leads to the goal of its group";
  if (g->status == MYR_GROUP_PLANNING)
    return "its group is waiting for a route";
  if (g->status == MYR_GROUP_MARCHING && g->waits)
    return "its group is waiting, since most of its members are away";
  if (own->flags & MYR_AWAITS_SLOT)
    return "it is ahead of its slot, and waits for the ranks before it to pass";
  return own->stalled > 0     ? "something is between it and its slot"
         : g->is_under_orders ? "its group is waiting for others to close up"
                              : "it is in its slot, and its group is standing";
}

static bool explain_keeping(const myr_population *p, uint32_t row, const char *name,
                            myr_text *text) {
  const myr_group *g = myr_own_group(p, row);
  (void)name;
  if (g)
    myr_text_add(text, "%s (group %u)", what_keeps_it_in_place(g, &myr_memberships_of(p)[row]),
                 myr_group_number(p, row));
  return g != NULL;
}

const myr_builtin_task myr_keep_formation_task = {
    .def = {.name = "keep_formation",
            .step = step_keep_formation,
            .cancel = stop_keeping,
            .thread_safe = true},
    .help = {.text = "Keeps its place in its group, for ever. It fails if it is in no group."},
    .bind = bind_keep_formation,
    .explain_stillness = explain_keeping};
