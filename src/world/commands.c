/* Taking commands from the queue, each to the system that knows its type. */
#include "world/world.h"

void myr_list_command_kinds(myr_world *world) {
  MYR_EACH_HOOK (system, world, commands)
    for (const myr_command_kind *kind = system->commands; kind->apply; kind++)
      world->command_kinds[kind->type] = kind;
}

static myr_fate apply_order(myr_order *o) {
  const myr_command *c = &o->command;
  const myr_command_kind *kind = o->world->command_kinds[c->type];
  if (kind->scope == MYR_FOR_WORLD)
    return kind->apply(o);
  const myr_population *p = o->population = myr_population_of(o->world, c->id);
  if (p && p->next_binding && c->serial && c->serial == p->state.next_brain_serial)
    return MYR_WAITS;
  if (!p || (c->serial && c->serial != p->state.brain_serial))
    return MYR_DROPPED;
  if (kind->scope == MYR_FOR_POPULATION)
    return p->members.population.generation == c->id >> 32 ? kind->apply(o) : MYR_DROPPED;
  o->row = myr_row_of(o->world, c->id);
  if (o->row == MYR_SLOT_FREE)
    return MYR_DROPPED;
  return o->row == MYR_SLOT_PENDING && kind->scope == MYR_FOR_MEMBER ? MYR_WAITS : kind->apply(o);
}

/* What callbacks queue meanwhile waits for the next tick, behind the commands that must wait. */
void myr_apply_commands(myr_world *world) {
  uint32_t queued = world->commands_in_hand = world->state.command_count, kept = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    myr_order order = {.world = world, .command = world->commands[i]};
    if (i < queued)
      myr_allow_one_event(world);
    myr_fate fate = i < queued ? apply_order(&order) : MYR_WAITS;
    world->stats.commands_dropped += fate == MYR_DROPPED;
    if (fate == MYR_WAITS)
      world->commands[kept++] = order.command;
  }
  world->state.command_count = kept;
  world->commands_in_hand = 0;
  myr_count_spare_commands(world);
}

static bool names_something(const myr_population *p, const myr_command *c) {
  const myr_binding *binding = c->serial == p->state.brain_serial        ? p->binding
                               : c->serial == p->state.next_brain_serial ? p->next_binding
                                                                         : NULL;
  if (!binding) /* it will be dropped */
    return c->serial != p->state.brain_serial;
  myr_layout layout = myr_layout_of(binding->program);
  return c->index < layout.counts[p->world->command_kinds[c->type]->entry];
}

bool myr_command_is_sound(const myr_world *world, const myr_command *c) {
  if (c->type >= MYR_COMMAND_TYPES)
    return false;
  const myr_command_kind *kind = world->command_kinds[c->type];
  const myr_population *p = myr_population_of(world, c->id);
  if (!(kind->is_sound ? kind->is_sound(world, c) : myr_is_position_or_unset(c->point)) ||
      kind->names_entry != (c->serial != 0) ||
      (c->serial > world->state.binding_serial && c->serial != MYR_NONE))
    return false;
  return !p || !kind->names_entry || names_something(p, c);
}
