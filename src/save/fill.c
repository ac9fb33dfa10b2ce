/* Giving a fresh world the state that a save holds. */
#include "base/jobs.h"
#include "save/save.h"

#include <string.h>

enum { NOW, NEXT };

/* What is known of a population while it is being filled. */
typedef struct filling {
  myr_layout layouts[2]; /* as saved: of its brain, and of the one that it was about to get */
  uint32_t capacity;     /* its own, which a patch may have raised */
} filling;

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
  myr_follow_binding(p);
  myr_brain_destroy(found.brain);
  return found.layout;
}

typedef struct filler {
  myr_visitor visitor;
  myr_saved *saved;
  const myr_world *world;
  bool is_patched, drops_ways;
} filler;

/* Minds and the game's columns wait until every population's members are there. */
static void read_unless_later(myr_visitor *visitor, const myr_state_array *array) {
  const filler *f = (filler *)visitor;
  myr_saved *saved = f->saved;
  uint32_t section = saved->visitor.section = visitor->section;
  if (section && (array->part == MYR_PART_MINDS || array->part == MYR_PART_COLUMNS))
    return;
  if (!section && array->part == MYR_PART_SEARCH && f->drops_ways)
    return;
  const myr_entry *state =
      !section && array->part == MYR_PART_GAME_STATE ? myr_saved_find(saved, array->name) : NULL;
  const myr_population *p = section ? f->world->slots[section - 1].population : NULL;
  if (state && state->head.size < array->stride) /* a patch has added to its end */
    memcpy(array->data, state->values, (size_t)state->head.size);
  else if (f->is_patched)
    myr_saved_read_rows(saved, array, p ? myr_live(p) : 1);
  else
    myr_saved_read(saved, array);
}

myr_status myr_prepare_load(myr_saved *saved, myr_world *world) {
  MYR_EACH_HOOK (system, world, prepare_load)
    MYR_TRY(system->prepare_load(world, &saved->visitor, saved->error));
  return saved->status;
}

static uint32_t count_saved_commands(myr_saved *saved) {
  saved->visitor.section = 0;
  const myr_entry *types = myr_saved_find(saved, "commands.type");
  return types ? (uint32_t)(types->head.size / sizeof(uint32_t)) : 0;
}

/* It is read at the capacity that it was saved with. */
static void shrink_to_saved(myr_saved *saved, myr_population *p) {
  const myr_entry *slots = myr_saved_find(saved, "rows");
  if (slots && slots->head.count && slots->head.count < p->def.capacity)
    p->def.capacity = slots->head.count;
}

/* The new slots are taken last. */
static void grow_back(myr_population *p, uint32_t capacity) {
  uint32_t added = capacity - p->def.capacity;
  uint32_t first =
      myr_max_u32(p->world->slots[p->members.population.index].first_member_generation, 1);
  p->def.capacity = capacity;
  myr_add_free_slots(p, added, myr_max_u32(first, p->state.spare_generation));
}

/* A population that a patch has added starts as in a new game, with the ids that it was given. */
static void start_added(myr_population *p, const myr_population *model) {
  for (uint32_t slot = 0; slot < p->def.capacity; slot++)
    myr_put_spare_id(p, myr_entry_of(p, slot), slot, myr_generation_of(model, slot));
  p->state.requested = model->def.count;
  p->state.now = p->world->state.now;
  if (p->is_actor && p->state.requested && !myr_spawn(p, myr_take_slot(p), NULL))
    myr_free_slot(p, 0);
}

static void join_new_systems(myr_population *p, const myr_population *old) {
  for (uint32_t i = 0; p->world->systems[i]; i++) {
    const myr_system *system = p->world->systems[i];
    bool is_new = p->system_states[i] && !old->system_states[i] && system->spawned;
    for (uint32_t row = 0; is_new && row < myr_live(p); row++)
      system->spawned(p, row, NULL);
  }
}

/* They were sound in the saved world, so they name something that the patch has removed. */
static void drop_impossible_commands(myr_world *world, myr_patch *patch) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (myr_command_is_sound(world, &world->commands[i]))
      world->commands[kept++] = world->commands[i];
  myr_leave_out(patch, MYR_OMITTED_COMMANDS, world->state.command_count - kept, "", "");
  world->state.command_count = kept;
}

/* Those that the library has gained since, or that a patch has given the population. */
static void start_missing_columns(myr_saved *saved, const myr_population *p) {
  const myr_column *end = p->table.columns + p->table.count;
  for (const myr_column *column = p->table.columns + p->def.column_count; column < end; column++) {
    if ((!column->initial && !column->derive) || myr_saved_find(saved, column->name))
      continue;
    myr_reset_column(p, NULL, column);
    for (uint32_t row = 0; column->derive && row < myr_live(p); row++)
      column->derive(p, row);
  }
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
  const myr_column_spec *defs =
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
      myr_saved_array(saved, "parameters", myr_any_bytes, sizeof *parameters, &count);
  if (!p->binding ||
      !layout->counts[MYR_ENTRY_NODE]) { /* a patch has added a brain, or taken one away */
    myr_restart_minds(p, layout->counts[MYR_ENTRY_NODE] != 0);
    p->state.brain_serial = p->binding ? ++p->world->state.binding_serial : 0;
    return;
  }
  if (!minds || minds->head.size != (uint64_t)myr_live(p) * layout->mind.state_size ||
      count != layout->counts[MYR_ENTRY_PARAMETER]) {
    myr_saved_damaged(saved, "its minds do not fit their brain");
    return;
  }
  myr_migrate_parameters(layout, parameters, p->binding);
  myr_migrate_minds(p, layout, minds->values, p->binding);
}

static void migrate_queue(const myr_population *p, const myr_layout layouts[2]) {
  myr_migrate_commands(p, &layouts[NOW], p->state.brain_serial, p->binding, p->state.brain_serial);
  myr_migrate_commands(p, &layouts[NEXT], p->state.next_brain_serial, p->next_binding,
                       p->state.next_brain_serial);
}

static myr_status reserve_for_queued_points(myr_world *world, myr_error *error) {
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (world->command_kinds[world->commands[i].type]->reserve == myr_reserve_for_points &&
        myr_reserve_for_points(world, &world->commands[i]) != MYR_OK)
      return myr_fail_memory(error, "a population's goals");
  return MYR_OK;
}

static myr_status fill_plain_state(myr_saved *saved, myr_world *world, myr_patch *patch,
                                   const filling *all, bool drops_ways) {
  filler f = {{.visit = read_unless_later}, saved, world, patch != NULL, drops_ways};
  myr_visit_world(world, &f.visitor);
  MYR_TRY(saved->status);
  MYR_TRY(myr_ground_load_widths(world->terrain, saved->error));
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    uint32_t index = p->members.population.index;
    saved->visitor.section = index + 1;
    start_missing_columns(saved, p);
    myr_upgrade_population(saved, p);
    migrate_queue(p, all[index].layouts);
    if (patch && myr_population_at(patch->old, index))
      join_new_systems(p, myr_population_at(patch->old, index));
    else if (patch)
      world->slots[index].generation = patch->model->slots[index].generation;
  }
  if (patch)
    drop_impossible_commands(world, patch);
  MYR_TRY(myr_check_soundness(saved, world));
  for (uint32_t i = 0; i < world->population_count; i++)
    grow_back(world->populations[i], all[world->populations[i]->members.population.index].capacity);
  return reserve_for_queued_points(world, saved->error);
}

static void adapt_to_patch(myr_world *world, myr_patch *patch) {
  memcpy(world->def.budgets, patch->model->def.budgets, sizeof world->def.budgets);
  myr_settle_world(world);
  myr_adapt_world(world, patch);
  for (uint32_t i = 0; i < world->slot_count; i++) {
    myr_population *p = world->slots[i].population;
    if (p && myr_population_at(patch->old, i))
      p->state.requested = patch->sizes[i];
    else if (p)
      start_added(p, patch->model->slots[i].population);
  }
}

/* Columns come first, as a mind that starts afresh reads them. */
static myr_status fill_columns_and_minds(myr_saved *saved, const myr_saved_world *head,
                                         const myr_world *world, const filling *all) {
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < world->slot_count && saved->status == MYR_OK; i++) {
      myr_population *p = world->slots[i].population;
      saved->visitor.section = i + 1;
      if (p && !pass)
        fill_columns(saved, p, head->tag);
      else if (p)
        fill_minds(saved, p, &all[i].layouts[NOW]);
    }
  return saved->status;
}

static myr_status fill_map(myr_saved *saved, myr_world *world) {
  myr_saved_map map = myr_read_map_arrays(saved);
  bool fits = myr_ground_has_floors(world->ground)
                  ? myr_ground_load_floor_edits(world->terrain,
                                                myr_read_bytes(saved, "floor_edits"), &saved->arena)
                  : myr_ground_load_map(world->terrain, &map);
  if (saved->arena.failed)
    return myr_fail_memory(saved->error, "room to read a save");
  if (!fits)
    myr_saved_damaged(saved, "its map is impossible");
  return saved->status;
}

myr_status myr_fill_world(myr_saved *saved, const myr_saved_world *head, myr_world *world,
                          myr_patch *patch) {
  uint32_t slot_count = myr_max_u32(head->slot_count, world->slot_count);
  filling *all = MYR_TAKE(&saved->arena, filling, slot_count);
  if (!all || myr_reserve_slots(world, slot_count) != MYR_OK)
    return myr_fail_memory(saved->error, "room to read a save");
  world->slot_count = slot_count;
  saved->visitor.section = 0;
  bool drops_ways = !patch && myr_has_stale_ways(saved, world);
  if (!patch)
    MYR_TRY(fill_map(saved, world));
  MYR_TRY(myr_prepare_load(saved, world));
  MYR_TRY(myr_reserve_queue(world, count_saved_commands(saved), saved->error));
  for (uint32_t i = 0; i < slot_count; i++) {
    myr_population *p = world->slots[i].population;
    saved->visitor.section = i + 1;
    for (int which = NOW; p && which <= NEXT; which++)
      all[i].layouts[which] =
          give_brain(saved, p, which, patch ? patch->model->slots[i].population : NULL);
    all[i].layouts[NOW].ids = patch ? patch->ids : (myr_id_map){0};
    all[i].capacity = p ? p->def.capacity : 0;
    if (p && myr_saved_has_own_points(saved, &p->def))
      MYR_TRY(myr_reserve_own_points(p, saved->error));
    if (p)
      shrink_to_saved(saved, p);
  }
  MYR_TRY(saved->status);
  uint64_t mode = myr_float_mode_enter();
  myr_status status = fill_plain_state(saved, world, patch, all, drops_ways);
  if (status == MYR_OK && patch)
    adapt_to_patch(world, patch);
  if (status == MYR_OK)
    status = fill_columns_and_minds(saved, head, world, all);
  myr_float_mode_leave(mode);
  MYR_TRY(status);
  myr_settle_world(world);
  if (drops_ways)
    myr_adapt_to_ground(world, world->terrain);
  return myr_reserve_array_room(world, world->array_commands, saved->error);
}
