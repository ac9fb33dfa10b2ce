/* Walking all the state that later ticks depend on. Scratch and caches are left out. */
#include "brain/program.h"
#include "route/pathfinder.h"
#include "sense/sense.h"
#include "world/world.h"

#include <string.h>

static void visit_columns(const myr_world *world, const myr_column_table *table, uint32_t rows,
                          const myr_visitor *visitor) {
  for (const myr_column *column = table->columns; column < table->columns + table->count;
       column++) {
    if (column->type != MYR_COLUMN_SUBJECT) {
      myr_visit(visitor, column->name, column->data, (size_t)rows * column->stride);
      continue;
    }
    for (uint32_t row = 0; row < rows; row++) { /* the tag differs from run to run */
      myr_subject subject = ((const myr_subject *)(void *)column->data)[row];
      subject.world = subject.world == world->tag;
      myr_visit(visitor, column->name, &subject, sizeof subject);
    }
  }
}

static void visit_population(const myr_population *p, const myr_visitor *visitor) {
  myr_visit(visitor, "population", &p->state, sizeof p->state);
  myr_visit(visitor, "generations", p->generation, p->def.capacity * sizeof *p->generation);
  myr_visit(visitor, "free_slots", p->free_slots, p->state.free_count * sizeof *p->free_slots);
  visit_columns(p->world, &p->table, myr_live(p), visitor);
  myr_route_pool_visit(&p->host.walkers.pool, visitor);
  if (p->sight)
    myr_sight_visit(p->sight, visitor);
  if (!p->binding)
    return;
  myr_visit(visitor, "parameters", p->binding->parameters,
            p->binding->program->parameter_count * sizeof(float));
  visit_columns(p->world, &p->binding->table, myr_live(p), visitor);
}

static void visit_world(const myr_world *world, const myr_visitor *visitor) {
  myr_visit(visitor, "seed", &world->def.seed, sizeof world->def.seed);
  myr_visit(visitor, "budgets", world->def.budgets, sizeof world->def.budgets);
  for (uint32_t i = 0; i < world->slot_count; i++) {
    const myr_population_slot *slot = &world->slots[i];
    myr_visit(visitor, "slot.generation", &slot->generation, sizeof slot->generation);
    myr_visit(visitor, "slot.first_member", &slot->first_member_generation,
              sizeof slot->generation);
  }
  myr_visit(visitor, "world", &world->state, sizeof world->state);
  myr_visit(visitor, "commands", world->commands,
            world->state.command_count * sizeof *world->commands);
  myr_inbox_visit(world->inbox, visitor);
  if (world->terrain)
    myr_terrain_visit(world->terrain, visitor);
  if (world->state.searcher)
    myr_pathfinder_visit(world->pathfinder, visitor);
  for (uint32_t i = 0; i < world->population_count; i++)
    visit_population(world->populations[i], visitor);
}

static void add_to_hash(void *context, const char *name, const void *bytes, size_t size) {
  (void)name;
  uint64_t *hash = context;
  *hash = myr_hash_bytes(*hash, bytes, size);
}

uint64_t myr_world_hash(const myr_world *world) {
  uint64_t hash = 0;
  visit_world(world, &(myr_visitor){add_to_hash, &hash});
  return hash;
}
