/* Why a member is standing still. */
#include "base/text.h"
#include "world/world.h"

#define STILL 0.02F /* m/s */

static void explain_route_wait(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_walkers *w = &p->host.walkers;
  const uint32_t *budgets = p->world->def.budgets;
  if (w->guide[row] & MYR_GUIDE_BY_FLOW) {
    if (myr_flow_of(w, row))
      myr_text_add(text,
                   "it is waiting for its field to be built as far as this, at %u cells a tick",
                   budgets[MYR_WORK_FIELD_CELLS]);
    else
      myr_text_add(text, "it is waiting for a field, and %u of the world's %u are in use",
                   myr_count_bits(p->world->flows.state.in_use), p->world->def.field_capacity);
    return;
  }
  myr_text_add(text, "it is waiting for a route");
  if (w->request[row] == MYR_ROUTE_ASKED)
    myr_text_add(text, w->ground.has_host_routes ? ", which the game has not sent yet"
                                                 : ", which is being searched for");
  else if (!w->trips[row].route && !w->pool.free_count && w->pool.used == w->pool.capacity)
    myr_text_add(text, ", and all %u of its population's are in use", w->pool.capacity);
  else if (budgets[MYR_WORK_ROUTES] != MYR_UNLIMITED)
    myr_text_add(text, ", under a budget of %u a tick", budgets[MYR_WORK_ROUTES]);
}

static const char *what_holds_it_up(const myr_population *p, uint32_t row) {
  if (p->speed[row] < STILL)
    return "its speed is zero";
  if (p->def.host_moves)
    return "it wants to walk, and the game has not moved it";
  if (p->host.walkers.near[row] < 0)
    return "it is standing back to let others by";
  const myr_flow *flow = myr_flow_of(&p->host.walkers, row);
  if (flow && p->touched[row] & MYR_TOUCHES_WALL &&
      myr_flow_read(flow, myr_flat(myr_position(p, row)), p->radius[row]).verdict == MYR_FLOW_DIG)
    return "it is digging through a wall";
  if (p->touched[row] & MYR_TOUCHES_BODY)
    return "others are in its way";
  return p->touched[row] & MYR_TOUCHES_WALL ? "a wall is in its way" : "it is at its waypoint";
}

static void explain_task(const myr_population *p, uint32_t row, const myr_mind *mind,
                         myr_text *text) {
  static const char *const endings[] = {
      [MYR_WALK_ARRIVED] = "it has arrived",
      [MYR_WALK_UNREACHABLE] = "no route leads to its destination",
      [MYR_WALK_STUCK] = "it got stuck, and gave up",
      [MYR_WALK_NO_DESTINATION] = "the point that it was sent to is not set"};
  myr_running_task task;
  if (!myr_mind_tasks(p->binding->program, mind, &task, 1)) {
    myr_text_add(text, "its last decision left it no task");
    return;
  }
  const myr_bound_node *node = &p->binding->program->nodes[task.node];
  const char *ending = endings[p->host.walkers.status[row]];
  if (node->kind == MYR_NODE_WAIT) {
    myr_time end = *(const myr_time *)myr_mind_bytes(mind, node->offset);
    myr_text_add(text, "it is waiting, for %.1f s more",
                 myr_time_reached(p->state.now, end) ? 0.0
                                                     : (double)myr_seconds(end - p->state.now));
  } else if (node->kind == MYR_NODE_IDLE) {
    myr_text_add(text, "it is idle");
  } else if (task.result != MYR_RUNNING) {
    myr_text_add(text, "its task '%s' has %s", node->info.name,
                 task.result == MYR_FAILED ? "failed" : "succeeded");
  } else if (myr_dig_needs(node)) {
    myr_text_add(text, "it is digging through a wall");
  } else if (myr_patrol_needs(node) && !ending) {
    myr_text_add(text, "its task '%s' has found no open ground within its `radius` of `around`",
                 node->info.name);
  } else if (myr_is_steer_node(node)) {
    myr_vec2 velocity = p->def.flies ? myr_flat(p->host.perchers.velocities[row])
                                     : p->binding->steered[row].velocity;
    myr_text_add(text, "%s",
                 myr_length(velocity.x, velocity.z) < STILL
                     ? "its steering behaviours cancel out, or ask for nothing"
                 : p->def.host_moves ? "it wants to walk, and the game has not moved it"
                                     : "it is steering into a wall, or into others");
  } else {
    myr_text_add(text, "its task '%s' is not walking it anywhere", node->info.name);
  }
  if (ending && (node->kind != MYR_NODE_WAIT || p->host.walkers.status[row] != MYR_WALK_ARRIVED))
    myr_text_add(text, " (last walk: %s)", ending);
}

size_t myr_member_explain_stillness(const myr_world *world, myr_subject subject, char *text,
                                    size_t capacity) {
  myr_text out = myr_text_make(text, capacity);
  uint32_t row = myr_row_of_subject(world, subject);
  if (row >= MYR_SLOT_PENDING)
    return 0;
  const myr_population *p = world->slots[subject.population].population;
  const myr_mind *mind =
      p->binding ? myr_mind_at(p->binding->program, &p->binding->minds, row) : NULL;
  uint8_t status = p->host.walkers.status[row];
  const myr_perchers *perchers = &p->host.perchers;
  if (myr_length3((myr_vec3){p->vx[row], perchers->vy ? perchers->vy[row] : 0, p->vz[row]}) >=
      STILL)
    return 0;
  if (p->state.paused)
    myr_text_add(&out, "its population is paused");
  else if (perchers->phases && perchers->phases[row] == MYR_PERCH_RESTING)
    myr_text_add(&out, "it is resting on perch %u", perchers->held[row]);
  else if (perchers->phases && perchers->phases[row] == MYR_PERCH_SEARCHING)
    myr_text_add(&out, "it is waiting for perches to be scored");
  else if (myr_can_fly(perchers) && perchers->sweep_needs[row] &&
           myr_length3(perchers->velocities[row]) >= STILL)
    myr_text_add(&out, "it is waiting for its way to be swept");
  else if (world->terrain && myr_heeds_walls(&p->def) &&
           !myr_is_open(world->terrain, myr_flat(myr_position(p, row))))
    myr_text_add(&out, "it is trapped inside a wall");
  else if (!mind)
    myr_text_add(&out, "it has no brain, so only the game moves it");
  else if (!myr_has_decided(mind))
    myr_text_add(&out, "it has not had its first decision yet");
  else if (status == MYR_WALK_WAITING)
    explain_route_wait(p, row, &out);
  else if (status == MYR_WALK_MOVING)
    myr_text_add(&out, "%s", what_holds_it_up(p, row));
  else
    explain_task(p, row, mind, &out);
  return out.length;
}
