/* All the state that later ticks depend on. Scratch and caches are left out. */
#include "ground/storage.h"
#include "world/world.h"

const myr_field myr_command_fields[] = {
    MYR_BYTES(myr_command, id),
    {"other", offsetof(myr_command, subject), sizeof(uint64_t), MYR_FIELD_BYTES, 0, 0},
    MYR_WHOLE(myr_command, type, MYR_COMMAND_TYPES - 1),
    MYR_BYTES(myr_command, serial),
    MYR_BYTES(myr_command, index),
    MYR_BYTES(myr_command, value),
    MYR_FIELD(myr_command, point, MYR_FIELD_POINT, 0, 0),
    MYR_FIELD(myr_command, second_point, MYR_FIELD_POINT, 0, 0),
    {0}};

static void visit_columns(const myr_population *p, const myr_column_table *table,
                          myr_visitor *visitor) {
  for (const myr_column *c = table->columns; c < table->columns + table->count; c++) {
    if (c->fields == myr_own_point_fields)
      continue;
    uint32_t each = c->repeats + 1,
             rows = myr_min_u32(myr_live(p),
                                p->def.capacity + 1); /* so that a bad count cannot wrap */
    visitor->visit(visitor,
                   &(myr_state_array){c->name, c->part, c->fields, c->data, c->stride / each,
                                      rows * each, p->def.capacity * each, 0});
  }
}

static void visit_slots(const myr_population *p, myr_visitor *visitor) {
  typedef myr_population_state state;
  const uint32_t capacity = p->def.capacity;
  const myr_part part = MYR_PART_SCHEDULE;
  const float most = (float)capacity;
  const myr_field fields[] = {MYR_WHOLE(state, requested, most),
                              MYR_BYTES(state, retiring),
                              MYR_BYTES(state, free_count),
                              MYR_WHOLE(state, slot_top, most),
                              MYR_BYTES(state, now),
                              MYR_WHOLE(state, paused, 1),
                              MYR_WHOLE(state, disabled, 1),
                              MYR_BYTES(state, brain_serial),
                              MYR_BYTES(state, next_brain_serial),
                              MYR_BYTES(state, spare_generation),
                              MYR_WHOLE(state, has_own_points, p->own_points ? 1 : 0),
                              {0}};
  MYR_VISIT(visitor, "population", part, fields, &p->state);
  MYR_VISIT(visitor, "live", part, myr_any_bytes, &p->members.count);
  MYR_VISIT_ARRAY(visitor, "rows", part, myr_any_bytes, p->row_of, capacity, capacity);
  uint32_t live = myr_min_u32(myr_live(p), capacity);
  MYR_VISIT_ARRAY(visitor, "spare_ids", part, myr_any_bytes, p->ids + live, capacity - live,
                  capacity);
}

/* Apart from the other columns, so that nothing shows when it was reserved. A snapshot always has
 * room for it. */
static void visit_own_points(const myr_population *p, myr_visitor *visitor) {
  if (p->state.has_own_points || visitor->includes_idle)
    MYR_VISIT_ARRAY(visitor, "own_points", MYR_PART_WALKS, myr_own_point_fields, p->own_points,
                    p->state.has_own_points ? myr_live(p) : 0, p->def.capacity);
}

static void visit_population(const myr_population *p, myr_visitor *visitor) {
  visit_slots(p, visitor);
  visit_columns(p, &p->table, visitor);
  visit_own_points(p, visitor);
  MYR_EACH_HOOK_OF (system, p, visit)
    system->visit(p, visitor);
  if (!p->binding)
    return;
  uint32_t count = p->binding->program->parameter_count;
  MYR_VISIT_ARRAY(visitor, "parameters", MYR_PART_MINDS, myr_any_bytes, p->binding->shared, count,
                  count);
  visit_columns(p, &p->binding->table, visitor);
}

static void visit_shared(const myr_world *world, myr_visitor *visitor) {
  typedef myr_world_state state;
  static const myr_field fields[] = {
      MYR_BYTES(state, tick),           MYR_BYTES(state, elapsed),
      MYR_BYTES(state, carried),        MYR_BYTES(state, now),
      MYR_BYTES(state, binding_serial), MYR_BYTES(state, command_count),
      MYR_BYTES(state, turns),          MYR_BYTES(state, unused),
      MYR_BYTES(state, usual_work),     {0}};
  const myr_world_def *def = &world->def;
  MYR_VISIT(visitor, "world", MYR_PART_CLOCK, fields, &world->state);
  myr_ground_visit(world->terrain, visitor);
  MYR_EACH_HOOK (system, world, visit_world)
    system->visit_world(world, visitor);
  MYR_VISIT(visitor, "dt", MYR_PART_CLOCK, myr_any_bytes, &world->dt);
  MYR_VISIT(visitor, "seed", MYR_PART_CLOCK, myr_any_bytes, &def->seed);
  MYR_VISIT(visitor, "budgets", MYR_PART_CLOCK, myr_any_bytes, &def->budgets);
  MYR_VISIT_ARRAY(visitor, "commands", MYR_PART_COMMANDS, myr_command_fields, world->commands,
                  world->state.command_count, world->queue_capacity);
  if (def->game_state_size)
    visitor->visit(visitor, &(myr_state_array){"game_state", MYR_PART_GAME_STATE, myr_any_bytes,
                                               world->game_state, def->game_state_size, 1, 1, 0});
}

void myr_visit_world(const myr_world *world, myr_visitor *visitor) {
  visitor->section = 0;
  visit_shared(world, visitor);
  for (uint32_t i = 0; i < world->slot_count; i++) {
    const myr_population_slot *slot = &world->slots[i];
    visitor->section = i + 1;
    MYR_VISIT(visitor, "generation", MYR_PART_SCHEDULE, myr_any_bytes, &slot->generation);
    MYR_VISIT(visitor, "first_member_generation", MYR_PART_SCHEDULE, myr_any_bytes,
              &slot->first_member_generation);
    if (slot->population)
      visit_population(slot->population, visitor);
  }
}

void myr_settle_world(myr_world *world) {
  world->epoch++;
  myr_ground_settle(world->terrain);
  myr_count_spare_commands(world);
  MYR_EACH_HOOK (system, world, settle)
    system->settle(world);
  for (uint32_t i = 0; i < world->slot_count; i++)
    if (world->slots[i].population)
      world->slots[i].population->members.population.generation = world->slots[i].generation;
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_settle_parameters(world->populations[i]->binding);
  myr_clear_events(world);
  world->watch.trace.decisions = world->watch.last_change.decisions = 0;
}
