#include "systems/perch/perch.h"

#include "flight/approach.h"
#include "systems/obstacle/obstacle.h"

static myr_status create_perches(myr_world *world, myr_error *error) {
  myr_perching *perching = world->system_states[MYR_SYSTEM_perch];
  myr_perches_def def;
  myr_perches_def_init(&def, sizeof def);
  def.allocator = world->def.allocator;
  def.capacity = world->def.perch_capacity;
  def.cell_size = world->def.perch_cell_size;
  if (!def.capacity)
    return MYR_OK;
  MYR_TRY(myr_perches_create(&def, &perching->perches, error));
  return myr_reserve_origins(world, &perching->origins, def.capacity, error);
}

static void destroy_perches(myr_world *world) {
  myr_perches_destroy(myr_perches_of(world));
}

static bool takes_perches(const myr_population_def *def) {
  return def->takes_perches || def->flies;
}

static const myr_field phase_fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_PERCH_LEAVING}, {0}};
static const myr_field percher_fields[] = {MYR_BYTES(myr_percher, since),
                                           MYR_FLOATS(myr_percher, strayed, 0, MYR_MAX_PLACE),
                                           MYR_BYTES(myr_percher, orders),
                                           MYR_BYTES(myr_percher, flags),
                                           MYR_WHOLE(myr_percher, failure, MYR_PERCH_TOO_FAR),
                                           MYR_WHOLE(myr_percher, cleared, MYR_APPROACH_STRETCHES),
                                           {0}};

static myr_status add_perchers(myr_population *p, myr_error *error) {
  static const uint32_t none = MYR_NONE;
  myr_perchers *all = myr_perchers_of(p);
  (void)error;
  all->perches = myr_perches_of(p->world);
  p->members.perch_phases = MYR_ADD_COLUMN(p, all->phases, "perch_phase", WALKS, phase_fields);
  p->members.perches = MYR_ADD_COLUMN(p, all->held, "perch", WALKS, myr_any_bytes);
  if (all->held)
    myr_last_column(p)->initial = &none;
  MYR_ADD_COLUMN(p, all->own, "percher", WALKS, percher_fields);
  MYR_ADD_COLUMN(p, all->wishes, "perch_wish", WALKS, myr_wish_fields);
  MYR_ADD_COLUMN(p, all->searches, "perch_search", WALKS, myr_search_fields);
  return MYR_OK;
}

/* The command's `id` is 0 for a removal, and otherwise the tags plus one. */
static myr_perch perch_of(const myr_command *c) {
  return (myr_perch){c->point,          c->second_point,  c->value, (uint32_t)(c->id - 1),
                     c->more_values[0], c->more_values[1]};
}

static myr_status check_perch_command(const myr_world *world, const myr_command *c,
                                      myr_error *error) {
  myr_perch perch = perch_of(c);
  if (c->index >= world->def.perch_capacity)
    return myr_fail(error, MYR_INVALID, "perch %u is beyond this world's perch_capacity of %u",
                    c->index, world->def.perch_capacity);
  return c->id ? myr_check_perch(&perch, error) : MYR_OK;
}

static bool has_perch(const myr_world *world, const myr_command *c) {
  return check_perch_command(world, c, NULL) == MYR_OK;
}

myr_status myr_world_set_perch(myr_world *world, uint32_t number, const myr_perch *perch) {
  myr_perch p = perch ? *perch : (myr_perch){0};
  myr_command command = {.type = MYR_COMMAND_PERCH,
                         .id = perch ? p.tags + 1ULL : 0,
                         .index = number,
                         .value = p.facing,
                         .more_values = {p.max_radius, p.exclusion},
                         .point = p.position,
                         .second_point = p.normal};
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_perch_command(world, &command, &world->error));
  return myr_enqueue(world, command);
}

static void rouse_holder(const myr_world *world, uint32_t number) {
  uint64_t holder = myr_perches_lease(myr_perches_of(world), number).holder;
  if (holder)
    myr_perchers_of(myr_population_of(world, holder))->own[myr_row_of(world, holder)].flags &=
        (uint8_t)~MYR_IS_STILL;
}

static myr_fate apply_perch(myr_order *o) {
  myr_perch perch = perch_of(&o->command);
  rouse_holder(o->world, o->command.index);
  myr_put_perch(myr_perches_of(o->world), o->command.index, o->command.id ? &perch : NULL);
  myr_perch_origins_of(o->world)->of[o->command.index] = MYR_SET_BY_GAME;
  return MYR_APPLIED;
}

static void note_lost_perches(myr_patch *patch) {
  const myr_origins *origins = myr_perch_origins_of(patch->old);
  uint32_t lost = 0;
  for (uint32_t number = patch->model->def.perch_capacity; number < origins->count; number++)
    lost += origins->of[number] == MYR_SET_BY_GAME &&
            myr_perches_get(myr_perches_of(patch->old), number);
  myr_leave_out(patch, MYR_OMITTED_PERCHES, lost, "", "");
}

/* A search may have found any perch, so it ends if some are gone. */
static void patch_perchers(myr_population *p, const myr_population *next, myr_patch *patch) {
  const myr_perchers *all = myr_perchers_of(p);
  uint32_t capacity = patch->model->def.perch_capacity;
  bool loses_all = !myr_perchers_of(next) || p->def.flies != next->def.flies;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    bool is_lost = all->phases[row] == MYR_PERCH_SEARCHING ? capacity < p->world->def.perch_capacity
                                                           : all->held[row] >= capacity;
    if (all->phases[row] != MYR_PERCH_ROAMING && (loses_all || is_lost))
      myr_abort_perching(p, row, MYR_PERCH_LOST);
  }
}

static void take_patched_perches(myr_world *world, myr_patch *patch) {
  myr_origins *origins = myr_perch_origins_of(world);
  for (uint32_t number = 0; number < origins->count; number++) {
    const void *old = myr_perches_get(myr_perches_of(world), number),
               *perch = myr_perches_get(myr_perches_of(patch->model), number);
    if (!myr_take_patched_origin(origins, myr_perch_origins_of(patch->old),
                                 myr_perch_origins_of(patch->model), number) ||
        (old && perch ? memcmp(old, perch, sizeof(myr_perch)) == 0 : old == perch))
      continue;
    rouse_holder(world, number);
    myr_put_perch(myr_perches_of(world), number, perch);
  }
  if (origins->count)
    myr_finish_perch_edits(myr_perches_of(world));
}

static void update_perches(myr_world *world) {
  if (myr_perches_of(world))
    myr_perches_update(myr_perches_of(world), world->state.now);
}

const myr_perches *myr_world_perches(const myr_world *world) {
  return myr_perches_of(world);
}

myr_subject myr_world_perch_holder(const myr_world *world, uint32_t number) {
  return myr_subject_of(world, myr_perches_lease(myr_perches_of(world), number).holder);
}

static float read_perched(const myr_population *p, uint32_t row) {
  return myr_truth(myr_perchers_of(p)->phases[row] == MYR_PERCH_RESTING);
}

static float read_perch_failure(const myr_population *p, uint32_t row) {
  return (float)myr_perchers_of(p)->own[row].failure;
}

static myr_place read_perch(const myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  const myr_perch *perch = myr_perches_get(all->perches, all->held[row]);
  return perch ? (myr_place){.position = perch->position, .known = true} : (myr_place){0};
}

static void describe_percher(const myr_population *p, uint32_t row, myr_member_info *info) {
  info->perch_failure = (myr_perch_failure)myr_perchers_of(p)->own[row].failure;
}

static bool explain_percher(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_perchers *all = myr_perchers_of(p);
  if (all->phases[row] == MYR_PERCH_RESTING)
    myr_text_add(text, "it is resting on perch %u", all->held[row]);
  else if (all->phases[row] == MYR_PERCH_SEARCHING)
    myr_text_add(text, "it is waiting for perches to be scored");
  else
    return false;
  return true;
}

static void explain_failed_perch(const myr_population *p, uint32_t row, myr_text *text) {
  myr_perch_failure failure = (myr_perch_failure)myr_perchers_of(p)->own[row].failure;
  if (failure)
    myr_text_add(text, " (last perch: %s)", myr_perch_failure_name(failure));
}

static void visit_perches(const myr_world *world, myr_visitor *visitor) {
  if (!myr_perches_of(world))
    return;
  myr_perches_visit(myr_perches_of(world), visitor);
  myr_visit_origins(myr_perch_origins_of(world), "perch_origins", visitor);
}

static void settle_perches(myr_world *world) {
  if (myr_perches_of(world))
    myr_perches_settle(myr_perches_of(world));
}

static void visit_percher_turns(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_BYTES(myr_percher_turns, scan_cursor),
                                     MYR_BYTES(myr_percher_turns, sweep_cursor),
                                     MYR_BYTES(myr_percher_turns, since_wave),
                                     {0}};
  MYR_VISIT(visitor, "percher_turns", MYR_PART_SCHEDULE, fields, &myr_perchers_of(p)->turns);
}

/* A paused member may not have noticed yet that its lease has ended. */
static const char *find_percher_flaw(const myr_population *p, uint8_t *seen) {
  (void)seen;
  const myr_perchers *all = myr_perchers_of(p);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t phase = all->phases[row];
    if (phase >= MYR_PERCH_HEADING ? all->held[row] >= p->world->def.perch_capacity
                                   : all->held[row] != MYR_NONE)
      return "perches";
    if ((phase == MYR_PERCH_LANDING && !all->flight) ||
        (all->own[row].flags & MYR_IS_STILL &&
         (phase != MYR_PERCH_RESTING ||
          !myr_holds(&all->perches->leases, all->held[row], p->ids[row]))) ||
        (phase == MYR_PERCH_SEARCHING && !all->perches))
      return "perches";
  }
  return NULL;
}

static bool holders_are_sound(const myr_world *world) {
  for (uint32_t number = 0; number < world->def.perch_capacity; number++) {
    uint64_t holder = myr_perches_lease(myr_perches_of(world), number).holder;
    uint32_t row = holder ? myr_row_of(world, holder) : 0;
    if (row >= MYR_SLOT_PENDING)
      return false;
    const uint32_t *held = holder ? myr_population_of(world, holder)->members.perches : &number;
    if (!held || held[row] != number)
      return false;
  }
  return true;
}

static const char *find_perch_flaw(const myr_world *world) {
  const myr_perches *perches = myr_perches_of(world);
  return perches && !(myr_perches_are_sound(perches) && holders_are_sound(world))
             ? "its perches are impossible"
             : NULL;
}

static const myr_builtin_fact perch_facts[] = {
    {{"perched", MYR_FACT_NUMBER, 0}, .number = read_perched},
    {{"perch_failure", MYR_FACT_NUMBER, 0}, .number = read_perch_failure},
    {{"perch", MYR_FACT_POINT, 0}, .place = read_perch},
    {.spec = {0}}};

static const myr_command_kind perch_commands[] = {
    {MYR_COMMAND_PERCH, MYR_FOR_WORLD, apply_perch, .is_sound = has_perch}, {0}};

const myr_system myr_perch_system = {
    .tasks = {&myr_perch_task, &myr_leave_perch_task},
    .facts = perch_facts,
    .commands = perch_commands,
    .stages = {[MYR_STAGE_COMMANDS] = {.end = update_perches},
               [MYR_STAGE_ROUTE] = {.each = myr_tend_perchers, .end = myr_serve_scans},
               [MYR_STAGE_COLLIDE] = {.end = myr_review_perchers}},
    .world_size = sizeof(myr_perching),
    .create = create_perches,
    .destroy = destroy_perches,
    .serves = takes_perches,
    .population_size = sizeof(myr_perchers),
    .add = add_perchers,
    .released = myr_drop_perch,
    .describe = describe_percher,
    .explain_stillness = explain_percher,
    .explain_failure = explain_failed_perch,
    .visit_world = visit_perches,
    .visit = visit_percher_turns,
    .settle = settle_perches,
    .find_flaw = find_percher_flaw,
    .find_world_flaw = find_perch_flaw,
    .patch_world = note_lost_perches,
    .patch = patch_perchers,
    .adapt = take_patched_perches};
