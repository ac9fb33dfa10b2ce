/* Why a member is standing still. */
#include "myriad/crowd.h"
#include "systems/walk/walk.h"

static void explain_route_wait(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_walkers *w = myr_walkers_of(p);
  const uint32_t *budgets = p->world->def.budgets;
  if (w->guide[row] & MYR_GUIDE_BY_FLOW && !(w->courses[row].flags & MYR_COURSE_BY_PATH)) {
    if (myr_flow_of(w, row))
      myr_text_add(text,
                   "it is waiting for its field to be built as far as this, at %u cells a tick",
                   budgets[MYR_WORK_FIELD_CELLS]);
    else
      myr_text_add(text, "it is waiting for one of the world's %u fields",
                   p->world->def.field_capacity);
    return;
  }
  myr_text_add(text, "it is waiting for a route");
  if (w->request[row] == MYR_ROUTE_ASKED)
    myr_text_add(text, w->ground.has_host_routes ? ", which the game has not sent yet"
                                                 : ", which is being searched for");
  else if (!w->trips[row].route && !w->pool.free_count && w->pool.used == w->pool.capacity)
    myr_text_add(text, ", and all %u of its population's are in use", w->pool.capacity);
  else if (budgets[MYR_WORK_ROUTES] < MYR_AUTOMATIC)
    myr_text_add(text, ", under a budget of %u a tick", budgets[MYR_WORK_ROUTES]);
}

static const char *what_holds_it_up(const myr_population *p, uint32_t row) {
  if (p->speed[row] < MYR_STILL_SPEED)
    return "its speed is zero";
  if (p->def.host_moves)
    return "it wants to walk, and the game has not moved it";

  const myr_flow *flow = myr_flow_of(myr_walkers_of(p), row);
  if (flow && p->touched[row] & MYR_TOUCHES_WALL &&
      myr_flow_read(flow, myr_position(p, row), p->radius[row]).verdict == MYR_FLOW_DIG)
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
  const myr_builtin_task *builtin =
      node->kind == MYR_NODE_TASK ? myr_task_in(p->world->systems, node->host_task) : NULL;
  const char *ending = endings[myr_walkers_of(p)->status[row]];
  if (node->kind == MYR_NODE_WAIT) {
    double left = -myr_mind_age(mind, myr_mind_bytes(mind, node->offset), p->state.now);
    myr_text_add(text, "it is waiting, for %.1f s more", left > 0 ? left : 0);
  } else if (node->kind == MYR_NODE_IDLE) {
    myr_text_add(text, "it is idle");
  } else if (task.result != MYR_RUNNING) {
    myr_text_add(text, "its task '%s' has %s", node->info.name,
                 task.result == MYR_FAILED ? "failed" : "succeeded");
  } else if (!builtin || !builtin->explain_stillness ||
             !builtin->explain_stillness(p, row, node->info.name, text)) {
    myr_text_add(text, "its task '%s' is not walking it anywhere", node->info.name);
  }
  if (ending && (node->kind != MYR_NODE_WAIT || myr_walkers_of(p)->status[row] != MYR_WALK_ARRIVED))
    myr_text_add(text, " (last walk: %s)", ending);
}

static bool has_other_cause(const myr_population *p, uint32_t row, myr_text *text) {
  MYR_EACH_HOOK_OF (system, p, explain_stillness)
    if (system->explain_stillness(p, row, text))
      return true;
  return false;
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
  uint8_t status = myr_walkers_of(p)->status[row];
  if (myr_length3(myr_velocity(p, row)) >= MYR_STILL_SPEED)
    return 0;
  if (p->state.paused)
    myr_text_add(&out, "its population is paused");
  else if (has_other_cause(p, row, &out))
    return out.length;
  else if (myr_heeds_walls(&p->def) &&
           !myr_ground_is_open(myr_ground_under(p, row), myr_flat(myr_position(p, row))))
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
