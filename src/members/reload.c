/* Changing a running population's brain. */
#include "members/world.h"

#include <string.h>

static void cancel_rows(myr_population *p, const uint32_t *rows, uint32_t count, bool all) {
  bool was_in_callback = p->world->in_callback;
  p->world->in_callback = true;

  myr_program_cancel(p->binding->program, &p->binding->minds,
                     &(myr_rows){.rows = rows, .count = count}, all);
  p->world->in_callback = was_in_callback;
}

void myr_cancel_tasks(myr_population *p, const uint32_t *rows, uint32_t count) {
  if (p->binding)
    cancel_rows(p, rows, count, true);
}

static void cancel_lost_tasks(myr_population *p, const myr_layout *from, const myr_program *next) {
  const myr_program *program = p->binding->program;
  uint32_t rows[256], count = 0;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    const myr_mind *mind = myr_mind_at(program, &p->binding->minds, row);
    uint32_t lost = myr_lost_tracks(from, mind, next);
    rows[count] = row;
    count += lost != 0;
    for (; lost; lost &= lost - 1) {
      myr_track *track = myr_track_at(program, mind, myr_lowest_bit(lost));
      track->chosen = track->chosen == track->started ? 0 : track->chosen;
    }
    if (count == MYR_COUNT_OF(rows) || row + 1 == myr_live(p)) {
      cancel_rows(p, rows, count, false);
      count = 0;
    }
  }
}

void myr_settle_parameters(const myr_binding *binding) {
  for (uint32_t i = 0; binding && i < binding->program->parameter_count; i++)
    binding->parameters[i] =
        isnan(binding->shared[i]) ? binding->program->parameters[i].value : binding->shared[i];
}

void myr_migrate_parameters(const myr_layout *from, const float *shared,
                            const myr_binding *binding) {
  for (uint32_t i = 0; i < binding->program->parameter_count; i++)
    binding->shared[i] = myr_unset();
  for (uint32_t i = 0; shared && i < from->counts[MYR_ENTRY_PARAMETER]; i++) {
    uint32_t same = myr_migrate_index(from, binding->program, MYR_ENTRY_PARAMETER, i);
    if (same != MYR_NONE && isfinite(shared[i]))
      binding->shared[same] = shared[i];
  }
  myr_settle_parameters(binding);
}

void myr_migrate_commands(const myr_population *p, const myr_layout *from, uint32_t old_serial,
                          const myr_binding *binding, uint32_t serial) {
  const myr_world *world = p->world;
  for (myr_command *c = world->commands; c < world->commands + world->state.command_count; c++) {
    if (myr_population_of(world, c->id) != p)
      continue;
    if (c->type == MYR_COMMAND_BRAIN && c->index == old_serial && binding)
      c->index = serial;
    const myr_command_kind *kind = world->command_kinds[c->type];
    if (!c->serial || c->serial != old_serial || !kind->names_entry)
      continue;
    c->index =
        binding ? myr_migrate_index(from, binding->program, kind->entry, c->index) : MYR_NONE;
    c->serial = c->index == MYR_NONE ? MYR_NONE : serial;
  }
}

void myr_migrate_minds(const myr_population *p, const myr_layout *from, const char *minds,
                       const myr_binding *binding) {
  myr_layout layout = myr_layout_of(binding->program);
  size_t size = (size_t)myr_live(p) * layout.mind.state_size;
  if (myr_layouts_equal(from, &layout))
    memcpy(binding->minds.states, minds, size);
  else
    memset(binding->minds.states, 0, size);
  MYR_EACH_HOOK_OF (system, p, migrate)
    system->migrate(p, from, minds, binding->program);
  myr_minds fresh = myr_minds_of(p, binding);
  for (uint32_t row = 0; row < myr_live(p); row++, minds += from->mind.state_size)
    myr_migrate_mind(from, minds, binding->program, &fresh, row, p->state.now);
}

static const myr_column *column_before(const myr_binding *old, const myr_column *column) {
  if (column->part == MYR_PART_COLUMNS) {
    uint32_t fact = myr_program_find_fact(old->program, column->name);
    return fact == MYR_NONE ? NULL : old->facts[fact].column;
  }
  for (const myr_column *c = old->table.columns; c < old->table.columns + old->table.count; c++)
    if (c->part == column->part && strcmp(c->name, column->name) == 0)
      return c;
  return NULL;
}

static void migrate_columns(const myr_population *p, const myr_binding *old,
                            const myr_binding *next) {
  for (uint32_t i = 1; i < next->table.count; i++) { /* the first holds the minds */
    const myr_column *column = &next->table.columns[i],
                     *source = old ? column_before(old, column) : NULL;
    if (source && source->type == column->type)
      memcpy(column->data, source->data, (size_t)myr_live(p) * column->stride);
    else
      myr_reset_column(p, next, column);
  }
}

void myr_restart_minds(myr_population *p, bool had_brain) {
  if (had_brain) {
    MYR_EACH_HOOK_OF (system, p, migrate)
      system->migrate(p, NULL, NULL, NULL);
  }
  for (uint32_t row = 0; p->binding && row < myr_live(p); row++)
    myr_wake_member(p, row);
}

static void start_first_brain(myr_population *p, const myr_binding *first) {
  /* Until a brain says what they mean, the game's columns with no default hold zeros. */
  for (uint32_t i = 0; i < p->def.column_count; i++)
    if (!p->table.columns[i].initial && first->initials[i])
      myr_reset_column(p, first, &p->table.columns[i]);
  myr_migrate_parameters(NULL, NULL, first);
  memset(first->minds.states, 0, (size_t)myr_live(p) * first->program->mind.state_size);
  for (uint32_t row = 0; row < myr_live(p); row++)
    myr_wake_member(p, row);
}

void myr_reload_brain(myr_population *p) {
  /* It is held, because a task that is cancelled may ask for yet another brain. */
  myr_binding *old = p->binding, *next = myr_binding_hold(p->next_binding);
  uint32_t serial = p->state.next_brain_serial;
  myr_layout from = old ? myr_layout_of(old->program) : (myr_layout){0};
  if (old)
    cancel_lost_tasks(p, &from, next->program);
  if (p->next_binding == next) {
    myr_binding_release(next);
    p->next_binding = NULL;
    p->state.next_brain_serial = 0;
  }
  myr_forget_program(p);
  myr_binding_link(next);
  migrate_columns(p, old, next);
  if (old) {
    myr_migrate_parameters(&from, old->shared, next);
    myr_migrate_commands(p, &from, p->state.brain_serial, next, serial);
    myr_migrate_minds(p, &from, old->minds.states, next);
  } else {
    start_first_brain(p, next);
  }
  p->binding = next;
  myr_follow_binding(p);
  p->state.brain_serial = serial;
  myr_binding_release(old);
}
