/* Giving a fresh world the state that a save holds. */
#include "base/jobs.h"
#include "save/save.h"

#include <string.h>

enum { NOW, NEXT };

/* A population's saved layouts: of its brain, and of the one that it was about to get. */
typedef struct layouts {
  myr_layout of[2];
} layouts;

static void fill_terrain(myr_saved *saved, myr_terrain *terrain) {
  static const myr_field width[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_MAX_BODY_CELLS}, {0}};
  uint32_t count;
  const uint32_t *spans = myr_saved_array(saved, "body_widths", width, sizeof *spans, &count);
  const myr_entry *cells = myr_saved_find(saved, "cells");
  if (!cells || cells->head.size != myr_cell_count(terrain) ||
      myr_check_cells((const uint8_t *)cells->values, (uint32_t)terrain->width,
                      (uint32_t)terrain->depth, NULL) != MYR_OK) {
    myr_saved_damaged(saved, "its map is impossible");
    return;
  }
  myr_terrain_replace(terrain, (const uint8_t *)cells->values);
  for (uint32_t i = 0; i < count && saved->status == MYR_OK; i++)
    saved->status = myr_terrain_add_span(terrain, myr_max_u32(spans[i], 1), saved->error);
}

/* Without a model's brain, the saved one. */
static myr_layout give_brain(myr_saved *saved, myr_population *p, int which,
                             const myr_population *model) {
  myr_saved_brain found = myr_read_brain(saved, which == NOW ? "brain" : "next_brain");
  if (model && saved->status == MYR_OK && (which == NOW || found.brain)) {
    myr_brain_destroy(found.brain);
    found.brain = NULL;
    if (myr_coming_binding(model))
      saved->status = myr_load_brain_copy(&myr_coming_binding(model)->brain,
                                          &saved->arena.allocator, &found.brain, saved->error);
  }
  if (found.brain && saved->status == MYR_OK)
    saved->status = myr_binding_create(p, found.brain, true,
                                       which == NOW ? &p->binding : &p->next_binding, saved->error);
  myr_brain_destroy(found.brain);
  return found.layout;
}

/* Minds and the game's columns wait until every population's members are there. */
static void read_unless_later(myr_visitor *visitor, const myr_piece *piece) {
  if (!visitor->section || (piece->part != MYR_PART_MINDS && piece->part != MYR_PART_COLUMNS))
    myr_saved_read((myr_saved *)visitor, piece);
}

static void retag(const myr_column *column, uint32_t rows, uint32_t saved_tag, uint32_t tag) {
  myr_subject *subjects = (myr_subject *)(void *)column->data;
  for (uint32_t row = 0; column->type == MYR_COLUMN_SUBJECT && row < rows; row++)
    subjects[row].world = subjects[row].world == saved_tag ? tag
                          : subjects[row].world == tag     ? saved_tag
                                                           : subjects[row].world;
}

static void fill_columns(myr_saved *saved, const myr_population *p, uint32_t saved_tag) {
  uint32_t count;
  const myr_column_def *defs =
      myr_saved_array(saved, "columns", myr_column_def_fields, sizeof *defs, &count);
  const myr_column *column;
  for (uint32_t nth = 0; (column = myr_open_column_at(p, nth)); nth++) {
    const myr_entry *entry = myr_saved_find(saved, myr_name_entry("column", column->name).text);
    bool fits = entry && entry->head.size == (uint64_t)myr_live(p) * column->stride;
    for (uint32_t i = 0; fits && i < myr_min_u32(count, MYR_MAX_COLUMNS); i++)
      fits =
          !defs[i].name || defs[i].type == column->type || strcmp(defs[i].name, column->name) != 0;
    if (!fits) {
      myr_reset_column(p, p->binding, column);
      continue;
    }
    memcpy(column->data, entry->values, (size_t)entry->head.size);
    retag(column, myr_live(p), saved_tag, p->world->tag);
  }
}

static void fill_minds(myr_saved *saved, myr_population *p, const myr_layout *layout) {
  const myr_entry *minds = myr_saved_find(saved, "mind");
  uint32_t count;
  const float *parameters =
      myr_saved_array(saved, "parameters", myr_finite_floats, sizeof *parameters, &count);
  if (!p->binding ||
      !layout->counts[MYR_ENTRY_NODE]) { /* a patch has added a brain, or taken one away */
    for (uint32_t row = 0; layout->counts[MYR_ENTRY_NODE] && row < myr_live(p); row++)
      myr_walk_stop(&p->host.walkers, row);
    for (uint32_t row = 0; p->binding && row < myr_live(p); row++)
      myr_schedule_first_decision(p, row);
    p->state.brain_serial = p->binding ? ++p->world->state.binding_serial : 0;
    return;
  }
  if (!minds || minds->head.size != (uint64_t)myr_live(p) * layout->mind.state_size ||
      count != layout->counts[MYR_ENTRY_PARAMETER]) {
    myr_saved_damaged(saved, "its minds do not fit their brain");
    return;
  }
  myr_carry_parameters(layout, parameters, p->binding);
  myr_carry_minds(p, layout, minds->values, p->binding);
}

/* False if what the command names is no longer in the brain. */
static bool carry_command(const myr_world *world, const layouts *all, myr_command *c) {
  const myr_population *p = myr_population_of(world, c->id);
  if (!p || !c->serial ||
      (c->serial != p->state.brain_serial && c->serial != p->state.next_brain_serial))
    return true;
  int which = c->serial == p->state.brain_serial ? NOW : NEXT;
  const myr_binding *binding = which == NOW ? p->binding : p->next_binding;
  c->index = binding ? myr_carry_index(&all[p->host.members.population.index].of[which],
                                       binding->program, myr_kind_named_by(c), c->index)
                     : MYR_NONE;
  return c->index != MYR_NONE;
}

static void carry_commands(myr_world *world, const layouts *all) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (carry_command(world, all, &world->commands[i]))
      world->commands[kept++] = world->commands[i];
  world->state.command_count = kept;
}

static myr_status fill_state(myr_saved *saved, const myr_saved_world *head, myr_world *world,
                             const layouts *all) {
  saved->visitor.visit = read_unless_later;
  myr_visit_world(world, &saved->visitor);
  MYR_TRY(saved->status);
  carry_commands(world, all);
  MYR_TRY(myr_check_soundness(saved, world));
  myr_settle_world(world);
  for (uint32_t pass = 0; pass < 2; pass++) /* a mind that starts afresh reads its columns */
    for (uint32_t i = 0; i < world->population_count && saved->status == MYR_OK; i++) {
      myr_population *p = world->populations[i];
      uint32_t index = p->host.members.population.index;
      saved->visitor.section = index + 1;
      if (pass)
        fill_minds(saved, p, &all[index].of[NOW]);
      else
        fill_columns(saved, p, head->tag);
    }
  return saved->status;
}

myr_status myr_fill_world(myr_saved *saved, const myr_saved_world *head, myr_world *world,
                          const myr_world *model) {
  layouts *all = MYR_TAKE(&saved->arena, layouts, head->slot_count);
  if (!all || myr_reserve_slots(world, head->slot_count) != MYR_OK)
    return myr_fail_memory(saved->error, "room to read a save");
  world->slot_count = head->slot_count;
  saved->visitor.section = 0;
  if (world->terrain)
    fill_terrain(saved, world->terrain);
  for (uint32_t i = 0; i < world->slot_count; i++) {
    saved->visitor.section = i + 1;
    for (int which = NOW; which <= NEXT && world->slots[i].population; which++)
      all[i].of[which] = give_brain(saved, world->slots[i].population, which,
                                    model ? model->slots[i].population : NULL);
  }
  MYR_TRY(saved->status);
  uint64_t mode = myr_float_mode_enter();
  myr_status status = fill_state(saved, head, world, all);
  myr_float_mode_leave(mode);
  return status;
}
