#include "systems/sight/sight.h"

#include "systems/think/think.h"

static myr_status fit_targets(myr_world *world, myr_error *error) {
  myr_targets *targets = myr_targets_of(world);
  uint32_t count = targets->categories = 0;
  myr_forget_departed(world, NULL);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population_def *def = &world->populations[i]->def;
    targets->categories |= def->changes_bodies && def->sees ? MYR_ALL_CATEGORIES : def->sees;
    targets->sides_change |= def->changes_bodies;
  }
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population_def *def = &world->populations[i]->def;
    if ((def->changes_bodies ? MYR_ALL_CATEGORIES : def->category) & targets->categories)
      count += def->capacity;
  }
  if (targets->index && myr_room_suits(world, targets->index->capacity, count, 1))
    return MYR_OK;
  myr_point_tree *index = myr_point_tree_create(
      &world->def.allocator, (uint32_t)myr_room_for(world, count, 1), world->stats.simd);
  if (!index)
    return myr_fail_memory(error, "an index of targets");
  myr_point_tree_destroy(targets->index);
  targets->index = index;
  return MYR_OK;
}

static void destroy_targets(myr_world *world) {
  myr_point_tree_destroy(myr_targets_of(world)->index);
}

/* A save need not have been made after they were forgotten. */
static void suspect_departures(myr_world *world) {
  world->departed = MYR_ALL_CATEGORIES;
}

static myr_status check_seers(const myr_population_def *def, myr_error *error) {
  return myr_check_range(def->memory_capacity, 1, MYR_MAX_MEMORY, "memory_capacity", error);
}

static bool can_see(const myr_population_def *def) {
  return def->sees != 0;
}

static const myr_field sighting[] = {
    MYR_ID(myr_sighting, id),
    MYR_FLOATS(myr_sighting, position, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
    MYR_BYTES(myr_sighting, time),
    {0}};

static uint32_t find_observer(void *context, uint64_t id) {
  return myr_row_of(((const myr_population *)context)->world, id);
}

static void add_sight_columns(myr_population *p) {
  const myr_members *m = &p->members;
  myr_observers *o = &myr_seers_of(p)->observers;
  *o = (myr_observers){.size = sizeof *o,
                       .ids = p->ids,
                       .x = m->x,
                       .y = m->y,
                       .z = m->z,

                       .range = m->sight,
                       .find_row = find_observer,
                       .context = p};
  myr_thinkers_of(p)->look_due = MYR_ADD_COLUMN(p, o->due, "look_due", SENSES, myr_any_bytes);
  MYR_ADD_COLUMN(p, o->looked, "looked", SENSES, myr_any_bytes);
  o->memory = myr_add_own_column(p, "memory", sizeof *o->memory * p->def.memory_capacity,
                                 MYR_PART_SENSES, sighting);
  if (o->memory)
    myr_last_column(p)->repeats = p->def.memory_capacity - 1;
}

static myr_status add_seers(myr_population *p, myr_error *error) {
  add_sight_columns(p);
  const myr_population_def *def = &p->def;
  myr_sight_def sight;
  myr_sight_def_init(&sight, sizeof sight);
  sight.allocator = p->world->def.allocator;
  sight.categories = def->sees;
  sight.field_of_view = def->field_of_view;
  sight.memory_capacity = def->memory_capacity;
  sight.memory_seconds = def->memory_seconds;
  sight.candidates = myr_max_u32(sight.candidates, def->memory_capacity);
  sight.ray_capacity = myr_max_u32(def->ray_capacity, sight.candidates);
  sight.interval =
      def->think_interval * 1.25F; /* past any jitter: deciding brings a look forward */
  uint64_t before = p->world->stats.reserved_bytes;
  MYR_TRY(myr_sight_create(&sight, &myr_seers_of(p)->sight, error));
  p->other_bytes += p->world->stats.reserved_bytes - before;
  return MYR_OK;
}

static void remove_seers(myr_population *p) {
  myr_sight_destroy(myr_seers_of(p)->sight);
}

static myr_status bind_seers(myr_population *p, myr_binding *b, myr_error *error) {
  b->minds.list_targets = myr_list_targets;
  if (!b->program->mind.target_offset)
    return MYR_OK;
  myr_column column = {.name = "held_target",
                       .type = MYR_COLUMN_BYTES,
                       .stride = sizeof(myr_sighting),
                       .part = MYR_PART_SENSES,
                       .fields = sighting};
  b->system_states[MYR_SYSTEM_sight] =
      myr_add_column(&b->arena, &b->table, column, p->def.capacity);
  return b->system_states[MYR_SYSTEM_sight] ? MYR_OK : myr_fail_memory(error, "a brain's targets");
}

static void start_seer(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)placement;
  myr_seers_of(p)->observers.looked[row] = myr_seers_of(p)->observers.due[row] = p->state.now;
}

static void note_oldest_looks(myr_world *world) {
  myr_time oldest = 0;
  for (uint32_t nth = 0; nth < world->population_count; nth++) {
    const myr_population *p = world->populations[nth];
    const myr_seers *all = myr_seers_of(p);
    const myr_thinkers *thinkers = myr_thinkers_of(p);
    for (uint32_t i = 0; all && i < thinkers->admitted_count; i++)
      oldest = myr_max_u32(oldest, p->state.now - all->observers.looked[thinkers->admitted[i]]);
  }
  myr_note_worst(&world->stats.worst_observation_age, oldest);
}

static void prefetch_memories(const myr_population *p, const uint32_t *rows, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    MYR_PREFETCH(myr_memory_of(p, rows[i]));
}

static void visit_seers(const myr_population *p, myr_visitor *visitor) {
  myr_sight_visit(myr_seers_of(p)->sight, visitor);
}

static const char *find_ray_flaw(const myr_population *p, uint8_t *seen) {
  (void)seen;
  return myr_sight_is_sound(myr_seers_of(p)->sight) ? NULL : "rays";
}

static void forget_those_left_out(myr_patch *patch) {
  myr_forget_departed(patch->old, NULL);
}

/* A long look goes through its targets in order of id. */
static void patch_seers(myr_population *p, const myr_population *next, myr_patch *patch) {
  const myr_population_def *then = &p->def, *now = &next->def;
  if (myr_seers_of(p)->sight &&
      (patch->ground_differs || patch->changes_ids || then->capacity != now->capacity ||
       then->memory_capacity != now->memory_capacity || then->ray_capacity != now->ray_capacity ||
       then->sees != now->sees))
    myr_sight_abandon_looks(myr_seers_of(p)->sight);
}

const myr_system myr_sight_system = {
    .facts = myr_sight_facts,
    .stages = {[MYR_STAGE_INDEX] = {.begin = myr_index_targets},
               [MYR_STAGE_SENSE] = {.begin = myr_perceive, .end = note_oldest_looks},
               [MYR_STAGE_THINK] = {.prefetch = prefetch_memories}},
    .world_size = sizeof(myr_targets),
    .destroy = destroy_targets,
    .fit = fit_targets,
    .settle = suspect_departures,
    .check = check_seers,
    .serves = can_see,
    .population_size = sizeof(myr_seers),
    .add = add_seers,
    .remove = remove_seers,
    .bind = bind_seers,
    .repeat_requests = myr_repeat_rays,
    .spawned = start_seer,
    .visit = visit_seers,
    .patch_world = forget_those_left_out,
    .patch = patch_seers,
    .find_flaw = find_ray_flaw};
