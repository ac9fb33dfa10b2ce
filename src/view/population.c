#include "view/population.h"

#include "systems/lifecycle/lifecycle.h"
#include "systems/think/think.h"
#include "systems/walk/walk.h"
#include "world/world.h"

static void view_brains_of(const myr_population *p, myr_population_view *view) {
  const myr_binding *binding = p->binding, *coming = myr_coming_binding(p);
  view->brain_serial = p->state.brain_serial;
  if (binding) {
    view->program = binding->program;
    view->minds = &binding->minds;
    view->brain = &binding->brain;
    view->shared = binding->shared;
    view->parameters = binding->parameters;
    view->digs = binding->system_states[MYR_SYSTEM_dig] != NULL;
  }
  if (coming) {
    view->coming_program = coming->program;
    view->coming_brain = &coming->brain;
  }
}

static bool fill_population_view(const myr_population *p, myr_population_view *view) {
  if (!p)
    return false;
  *view = (myr_population_view){.world = p->world,
                                .id = p->members.population,
                                .def = &p->def,
                                .is_actor = p->is_actor,
                                .is_paused = p->state.paused,
                                .can_see = p->def.sees != 0,
                                .live = myr_live(p),
                                .requested = p->state.requested,
                                .saved_count = p->saved_count,
                                .now = p->state.now,
                                .reserved_bytes = myr_reserved_bytes(p),
                                .members = &p->members,

                                .decided_at = myr_thinkers_of(p)->served,
                                .rows = p->row_of,
                                .slot_count = p->state.slot_top};
  view_brains_of(p, view);
  return true;
}

myr_walk_status myr_view_walk_status(const myr_population_view *p, uint32_t row) {
  return myr_reported_walk(myr_walkers_of(p->world->slots[p->id.index].population), row);
}

bool myr_view_population(const myr_world *world, uint32_t nth, myr_population_view *view) {
  return nth < world->population_count && fill_population_view(world->populations[nth], view);
}

bool myr_view_population_at(const myr_world *world, double index, myr_population_view *view) {
  return fill_population_view(myr_population_at(world, index), view);
}

bool myr_view_column(const myr_population_view *p, uint32_t nth, myr_column_view *column) {
  const myr_column *found = myr_open_column_at(myr_population_at(p->world, p->id.index), nth);
  if (found)
    *column = (myr_column_view){found->name, found->type, found->stride, found->data};
  return found != NULL;
}

float myr_view_decision_age(const myr_population_view *p, uint32_t row) {
  return myr_seconds_unserved(myr_population_at(p->world, p->id.index), row);
}

myr_status myr_view_check_brain(const myr_population_view *p, const myr_brain *brain,
                                myr_error *error) {
  myr_binding *trial = NULL;
  myr_status status =
      myr_binding_create(myr_population_at(p->world, p->id.index), brain, false, &trial, error);
  myr_binding_release(trial);
  return status;
}

myr_program *myr_view_bind_with_warnings(const myr_population_view *p, const myr_brain *brain) {
  myr_program_def def = myr_program_def_of(myr_population_at(p->world, p->id.index));
  myr_program *program;
  def.list_warnings = true;
  myr_bind_to_systems(p->world->systems, brain, (myr_brain_setting){def, p->world, false}, &program,
                      NULL);
  return program;
}

const myr_fact_spec *myr_view_fact_in_world(const myr_world *world, uint32_t nth,
                                            const char **takes) {
  const myr_builtin_fact *fact = myr_fact_in(world->systems, nth);
  *takes = fact ? fact->takes : NULL;
  return fact ? &fact->spec : NULL;
}

myr_trait myr_view_trait_bounds(const myr_trait *trait) {
  return myr_trait_bounds(trait);
}

float myr_view_largest_radius(const myr_population_def *def) {
  return myr_radii_of(def).most;
}

myr_status myr_view_check_wave(const myr_world *world, uint32_t index, const myr_wave *wave,
                               myr_error *error) {
  const myr_population *p = myr_population_at(world, index);
  return p ? myr_check_wave_for(p, *wave, error) : MYR_STALE;
}

uint32_t myr_view_watched_spawns(const myr_world *world, uint32_t index) {
  const myr_population *p = myr_population_at(world, index);
  return p ? myr_count_watched_spawns(p) : 0;
}

float myr_view_coming_shared(const myr_population_view *p, const char *name) {
  const myr_world *world = p->world;
  const myr_population *population = myr_population_at(world, p->id.index);
  uint32_t now = p->program ? myr_program_find_parameter(p->program, name) : MYR_NONE,
           next = population->next_binding ? myr_program_find_parameter(p->coming_program, name)
                                           : MYR_NONE;
  float value = now == MYR_NONE ? NAN : p->shared[now];
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    const myr_command *c = &world->commands[i];
    if (c->type == MYR_COMMAND_SHARED_PARAMETER && myr_population_of(world, c->id) == population &&
        ((c->serial == p->brain_serial && c->index == now) ||
         (c->serial == population->state.next_brain_serial && c->index == next)))
      value = c->value;
  }
  return value;
}
