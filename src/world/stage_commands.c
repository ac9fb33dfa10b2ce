/* The first stage: applies the queued commands in order, and then spawns and retires. */
#include "brain/program.h"
#include "world/flight.h"

#include <string.h>

typedef enum fate { APPLIED, DROPPED, WAITS } fate;

/* The place may have been walled up since the command was checked. */
static void teleport(myr_population *p, uint32_t row, myr_vec3 to) {
  if (myr_heeds_walls(&p->def) && !myr_ground_find_open(p->world->ground, p->radius[row], &to)) {
    p->world->stats.commands_dropped++;
    return;
  }
  myr_move_member(p, row, to);
  if (!p->def.flies)
    return;
  if (p->host.perchers.phases[row] >= MYR_PERCH_HEADING)
    myr_abort_perching(p, row, MYR_PERCH_LOST);
  myr_void_corridor(p, row, 0);
}

static void apply_to_world(myr_world *world, const myr_command *c) {
  if (c->type == MYR_COMMAND_FOCUS) {
    myr_apply_focus(world, c);
    return;
  }
  if (c->type == MYR_COMMAND_OBSTACLE || c->type == MYR_COMMAND_PERCH) {
    myr_apply_scenery(world, c);
    return;
  }
  if (c->type != MYR_COMMAND_NOISE) {
    myr_apply_edit(world, c);
    return;
  }
  uint64_t before = myr_inbox_overwrites(world->inbox);
  myr_inbox_post(world->inbox, (myr_noise){c->point, c->value, c->index}, world->state.now, NULL);
  world->stats.inbox_overwrites += myr_inbox_overwrites(world->inbox) - before;
}

static fate apply_to_population(myr_population *p, const myr_command *c) {
  if (p->host.members.population.generation != c->id >> 32)
    return DROPPED;
  switch (c->type) {
  case MYR_COMMAND_RESIZE: p->state.requested = c->index; break;
  case MYR_COMMAND_PAUSE: p->state.paused = c->index; break;
  case MYR_COMMAND_ENABLE:
    p->state.disabled = !c->index;
    for (uint32_t row = 0; p->state.disabled && row < myr_live(p); row++)
      if (!(p->host.flags[row] & MYR_RETIRING))
        myr_mark_retiring(p, row, true);
    break;
  case MYR_COMMAND_SHARED_PARAMETER:
    p->binding->shared[c->index] = c->value;
    myr_settle_parameters(p->binding);
    break;
  default:
    if (!p->next_binding || p->state.next_brain_serial != c->index)
      return DROPPED;
    myr_reload_brain(p);
  }
  return APPLIED;
}

/* The size is raised in its turn even if the spawn must wait, so that a later resize still wins. */
static fate apply_spawn(myr_population *p, myr_command *c) {
  myr_world *world = p->world;
  myr_placement placement = {c->point, c->second_point, !isnan(c->second_point.x), !isnan(c->value),
                             c->value};
  if (p->state.disabled) {
    myr_free_slot(p, myr_slot_of(c->id));
    return DROPPED;
  }
  p->state.requested += !c->other && p->state.requested < p->def.capacity;
  c->other = true;
  if (!myr_budget_left(world, MYR_WORK_LIFECYCLE) ||
      !myr_spawn(p, myr_slot_of(c->id), c->index ? &placement : NULL))
    return WAITS;
  world->stats.work[MYR_WORK_LIFECYCLE]++;
  return APPLIED;
}

static void set_fact(const myr_population *p, uint32_t row, const myr_command *c) {
  const myr_column *column = p->binding->facts[c->index].column;
  myr_subject subject = myr_subject_of(p->world, c->other);
  const void *value = column->type == MYR_COLUMN_FLOAT   ? (const void *)&c->value
                      : column->type == MYR_COLUMN_POINT ? (const void *)&c->point
                                                         : (const void *)&subject;
  memcpy(column->data + (size_t)row * column->stride, value, column->stride);
}

static void set_parameter(const myr_population *p, uint32_t row, const myr_command *c) {
  const myr_binding *b = p->binding;
  if (b->overrides[c->index])
    b->overrides[c->index][row] = c->value;
  else
    myr_mind_set_parameter(b->program, myr_mind_at(b->program, &b->minds, row), c->index, c->value,
                           NULL);
}

static void force_state(myr_population *p, uint32_t row, uint32_t state) {
  const myr_binding *b = p->binding;
  myr_minds minds = myr_minds_of(p, b);
  const char *path = b->program->states[state].info.path;
  /* Machines in different branches of a tree may have the same paths. */
  while (state < b->program->state_count &&
         (strcmp(b->program->states[state].info.path, path) != 0 ||
          myr_program_force(b->program, &minds, row, state, p->state.now, NULL) != MYR_OK))
    state++;
  if (state == b->program->state_count) {
    p->world->stats.commands_dropped++;
    return;
  }
  myr_report_events(p, &(myr_report){row, b->program->states[state].forced, MYR_NONE, MYR_RUNNING},
                    1);
  if (myr_subject_equal(p->world->watched, myr_subject_of(p->world, p->host.ids[row])))
    p->world->last_change = (myr_trace){.decisions = 1,
                                        .time = p->state.now,
                                        .fired = b->program->states[state].forced,
                                        .started = MYR_NONE};
  if (!myr_time_reached(p->state.now, p->due[row]))
    p->due[row] = p->state.now + 1;
}

static void push_member(myr_population *p, uint32_t row, myr_vec3 velocity) {
  const myr_walkers *w = &p->host.walkers;
  if (p->def.flies) {
    myr_push_flyer(p, row, velocity);
    return;
  }
  w->shove_x[row] = myr_clamp(w->shove_x[row] + velocity.x, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  w->shove_z[row] = myr_clamp(w->shove_z[row] + velocity.z, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  myr_walk_displace(w, row, false);
}

static void apply_to_member(myr_population *p, uint32_t row, const myr_command *c) {
  switch (c->type) {
  case MYR_COMMAND_TELEPORT: teleport(p, row, c->point); break;
  case MYR_COMMAND_PUSH: push_member(p, row, c->point); break;
  case MYR_COMMAND_GOAL: p->goal[row] = c->point; break;
  case MYR_COMMAND_FACE: myr_face(p, row, c->value); break;
  case MYR_COMMAND_SPEED: p->speed[row] = c->value; break;
  case MYR_COMMAND_SENSES:
    p->sight_range[row] = c->point.x;
    p->hearing[row] = c->point.y;
    break;
  case MYR_COMMAND_FACT: set_fact(p, row, c); break;
  case MYR_COMMAND_PARAMETER: set_parameter(p, row, c); break;
  case MYR_COMMAND_FORCE: force_state(p, row, c->index); break;
  default: myr_mark_retiring(p, row, c->type == MYR_COMMAND_RESPAWN);
  }
}

static fate apply_command(myr_world *world, myr_command *c) {
  if (myr_scope_of(c) == MYR_FOR_WORLD) {
    apply_to_world(world, c);
    return APPLIED;
  }
  myr_population *p = myr_population_of(world, c->id);
  if (p && p->next_binding && c->serial && c->serial == p->state.next_brain_serial)
    return WAITS;
  if (!p || (c->serial && c->serial != p->state.brain_serial))
    return DROPPED;
  if (myr_scope_of(c) == MYR_FOR_POPULATION)
    return apply_to_population(p, c);
  uint32_t row = myr_row_of(world, c->id);
  if (row == MYR_SLOT_FREE)
    return DROPPED;
  if (c->type == MYR_COMMAND_SPAWN)
    return apply_spawn(p, c);
  if (row == MYR_SLOT_PENDING)
    return WAITS;
  apply_to_member(p, row, c);
  return APPLIED;
}

/* What callbacks queue meanwhile waits for the next tick, behind the commands that must wait. */
static void apply_queue(myr_world *world) {
  uint32_t queued = world->state.command_count, kept = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    myr_command command = world->commands[i];
    fate outcome = i < queued ? apply_command(world, &command) : WAITS;
    world->stats.commands_dropped += outcome == DROPPED;
    if (outcome == WAITS)
      world->commands[kept++] = command;
  }
  world->state.command_count = kept;
}

void myr_stage_commands(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count;
       i++) { /* first, since a cancel may draw on them */
    world->populations[i]->host.seed = world->def.seed;
    world->populations[i]->host.tick = world->state.tick;
  }
  myr_inbox_expire(world->inbox, world->state.now);
  apply_queue(world);
  myr_finish_edits(world);
  myr_finish_scenery(world);
  myr_run_lifecycle(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    p->state.now += p->state.paused ? 0 : world->dt;
  }
}
