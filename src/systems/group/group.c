#include "systems/group/group.h"

static myr_status create_groups(myr_world *world, myr_error *error) {
  myr_grouping *all = myr_grouping_of(world);
  size_t capacity = world->def.group_capacity;
  MYR_TRY(myr_check_range(world->def.group_capacity, 0, MYR_MAX_GROUPS, "group_capacity", error));
  if (!capacity)
    return MYR_OK;
  all->groups = myr_world_take(world, capacity, sizeof *all->groups);
  all->lanes = myr_world_take(world, capacity * MYR_LANE_POINTS, sizeof *all->lanes);
  all->offsets = myr_world_take(world, capacity * MYR_MAX_OFFSETS, sizeof *all->offsets);
  all->roster_starts = myr_world_take(world, capacity * 2, sizeof *all->roster_starts);
  if (!all->groups || !all->lanes || !all->offsets || !all->roster_starts)
    return myr_fail_memory(error, "a world");
  return myr_admit_group_widths(world, error);
}

/* Only the new terrain's widths need making. */
static myr_status remake_groups(myr_world *world, const void *former, myr_error *error) {
  *myr_grouping_of(world) = *(const myr_grouping *)former;
  return myr_admit_group_widths(world, error);
}

static void destroy_groups(myr_world *world) {
  myr_arena_free(&myr_grouping_of(world)->roster_arena);
}

static myr_status add_memberships(myr_population *p, myr_error *error) {
  static const myr_field fields[] = {MYR_BYTES(myr_membership, group),
                                     MYR_BYTES(myr_membership, flags),
                                     MYR_BYTES(myr_membership, slot),
                                     MYR_FLOATS(myr_membership, offset, -1e12F, 1e12F),
                                     MYR_FLOATS(myr_membership, late, 0, FLT_MAX),
                                     MYR_FLOATS(myr_membership, stalled, 0, FLT_MAX),
                                     {0}};
  myr_memberships *all = p->system_states[MYR_SYSTEM_group];
  (void)error;
  if (p->world->def.group_capacity)
    MYR_ADD_COLUMN(p, all->of, "membership", WALKS, fields);
  return MYR_OK;
}

static void leave_group(myr_population *p, uint32_t row) {
  myr_put_in_group(p, row, MYR_NONE);
}

/* A load cancels no task, so one that a patched brain has lost is noticed here. */
static void migrate_keepers(const myr_population *p, const myr_layout *from, const char *minds,
                            const myr_program *program) {
  for (uint32_t row = 0; myr_memberships_of(p) && row < myr_live(p); row++)
    if (!program || myr_lost_tracks(from, minds + (size_t)row * from->mind.state_size, program))
      myr_memberships_of(p)[row].flags = 0;
}

static void forget_roster(myr_world *world) {
  myr_grouping_of(world)->has_roster = false;
}

/* ---- What brains read ---- */

static float read_in_group(const myr_population *p, uint32_t row) {
  return myr_truth(myr_own_group(p, row) != NULL);
}

static float read_group_size(const myr_population *p, uint32_t row) {
  return myr_own_group(p, row) ? (float)myr_own_group(p, row)->count : 0;
}

static float read_group_marching(const myr_population *p, uint32_t row) {
  const myr_group *g = myr_own_group(p, row);
  return myr_truth(g && g->is_under_orders && g->status != MYR_GROUP_BLOCKED);
}

static myr_place read_slot(const myr_population *p, uint32_t row) {
  const myr_group *g = myr_own_group(p, row);
  return g && g->point_count
             ? (myr_place){.position = myr_slot_position(g, &myr_memberships_of(p)[row]),
                           .known = true}
             : (myr_place){0};
}

static float read_slot_distance(const myr_population *p, uint32_t row) {
  myr_place slot = read_slot(p, row);
  return slot.known ? myr_ground_distance(p->world->ground, myr_position(p, row), slot.position)
                    : 0;
}

static const myr_builtin_fact group_facts[] = {
    {{"in_group", MYR_FACT_NUMBER, 0}, .number = read_in_group},
    {{"group_size", MYR_FACT_NUMBER, 0}, .number = read_group_size},
    {{"group_marching", MYR_FACT_NUMBER, 0}, .number = read_group_marching},
    {{"slot", MYR_FACT_POINT, 0}, .place = read_slot},
    {{"slot_distance", MYR_FACT_NUMBER, 0}, .number = read_slot_distance},
    {.spec = {0}}};

/* ---- What the game reads ---- */

bool myr_group_get(const myr_world *world, uint32_t group, myr_group_info *info, size_t size) {
  static const myr_group none;
  const myr_grouping *all = myr_grouping_of(world);
  const myr_group *g =
      group < all->top && myr_is_group_in_use(&all->groups[group]) ? &all->groups[group] : &none;
  myr_group_info full = {.status = myr_status_of_group(g),
                         .formation = (myr_formation)g->formation,
                         .count = g->count,
                         .slot_count = myr_min_u32(g->slot_count, g->count),
                         .stragglers = g->stragglers,
                         .narrowed_to = g->files,
                         .speed = g->speed,
                         .position = g->position,
                         .forward = myr_raised(g->heading, 0),
                         .goal = g->goal};
  myr_sized_write(info, size, &full, sizeof full);
  return g != &none;
}

uint32_t myr_group_members(const myr_world *world, uint32_t group, myr_subject *subjects,
                           uint32_t capacity) {
  const myr_grouping *all = myr_grouping_of(world);
  uint32_t count = group < all->top ? all->groups[group].count : 0, written = 0;
  capacity = subjects ? myr_min_u32(capacity, count) : 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; written < capacity && row < myr_live(p); row++)
      if (myr_group_number(p, row) == group)
        subjects[written++] = myr_subject_of(world, p->ids[row]);
  }
  return count;
}

uint32_t myr_member_group(const myr_world *world, myr_subject subject) {
  uint32_t row = myr_member_row(world, subject);
  return row == MYR_NONE ? MYR_NONE
                         : myr_group_number(world->slots[subject.population].population, row);
}

bool myr_member_slot(const myr_world *world, myr_subject subject, myr_vec3 *position) {
  *position = (myr_vec3){0};
  if (myr_member_group(world, subject) == MYR_NONE)
    return false;
  const myr_population *p = world->slots[subject.population].population;
  uint32_t row = myr_member_row(world, subject);
  *position = read_slot(p, row).position;
  return myr_memberships_of(p)[row].flags & MYR_HAS_SLOT;
}

const myr_system myr_group_system = {.tasks = {&myr_keep_formation_task},
                                     .facts = group_facts,
                                     .commands = myr_group_commands,
                                     .stages = {[MYR_STAGE_COMMANDS] = {.end = myr_update_roster},
                                                [MYR_STAGE_ROUTE] = {.end = myr_lead_groups},
                                                [MYR_STAGE_STEER] = {.end = myr_steer_groups}},
                                     .world_size = sizeof(myr_grouping),
                                     .create = create_groups,
                                     .destroy = destroy_groups,
                                     .remake = remake_groups,
                                     .fit = myr_fit_roster,
                                     .scratch_size = myr_matching_scratch_size,
                                     .population_size = sizeof(myr_memberships),
                                     .add = add_memberships,
                                     .migrate = migrate_keepers,
                                     .spawned = myr_recruit_newcomer,
                                     .released = leave_group,
                                     .visit_world = myr_visit_groups,
                                     .settle = forget_roster,
                                     .find_world_flaw = myr_find_group_flaw,
                                     .patch_world = myr_patch_groups,
                                     .adapt = myr_adapt_groups};
