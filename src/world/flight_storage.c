/* What a population that perches or flies must be like, and the columns that only it has. */
#include "space/cell_sort.h"
#include "world/flight.h"

myr_status myr_check_flight_def(const myr_population_def *def, myr_error *error) {
  if (!def->flies)
    return MYR_OK;
  if (def->host_moves)
    return myr_fail(error, MYR_INVALID, "a population cannot have both 'flies' and 'host_moves'");
  MYR_TRY(myr_check_position(def->flight_low, "flight_low", error));
  MYR_TRY(myr_check_position(def->flight_high, "flight_high", error));
  if (!myr_is_at_most3(def->flight_low, def->flight_high))
    return myr_fail(error, MYR_INVALID,
                    "the bounds of flight must have 'low' nowhere above 'high'");
  return myr_check_range(def->alarm_range, 0, 1000, "alarm_range", error);
}

myr_status myr_check_flight_brain(const myr_population *p, const myr_program *program,
                                  myr_error *error) {
  myr_task_storage storage;
  const myr_task_def walking[] = {myr_patrol_task(), myr_move_to_task(&storage, NULL),
                                  myr_flee_task(), myr_dig_task(), myr_follow_leader_task()};
  for (uint32_t i = 0; p->def.flies && i < program->node_count; i++) {
    const myr_bound_node *node = &program->nodes[i];
    const char *name = myr_steer_needs(node) & (MYR_NEEDS_ROUTES | MYR_NEEDS_FLOWS)
                           ? "follow_path' or 'follow_field"
                           : NULL;
    for (uint32_t k = 0; k < MYR_COUNT_OF(walking); k++)
      name = node->task.step && node->task.step == walking[k].step ? walking[k].name : name;
    if (name)
      return myr_fail(error, MYR_INVALID,
                      "'%s' flies, and '%s' is for walkers: use 'steer', with 'seek', 'arrive' or "
                      "'flee'",
                      p->def.name, name);
  }
  return MYR_OK;
}

#define UNIT(type, member) MYR_FLOATS(type, member, -1.01F, 1.01F)
#define LENGTH(type, member) MYR_FLOATS(type, member, 0, MYR_MAX_PLACE)

static const myr_field phases[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_PERCH_LEAVING}, {0}};
static const myr_field needs[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_SWEEP_ASKED}, {0}};
static const myr_field climb_fields[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1e12F, 1e12F}, {0}};
static const myr_field perchers[] = {MYR_BYTES(myr_percher, since),
                                     LENGTH(myr_percher, strayed),
                                     MYR_BYTES(myr_percher, orders),
                                     MYR_BYTES(myr_percher, flags),
                                     MYR_WHOLE(myr_percher, failure, MYR_PERCH_TOO_FAR),
                                     MYR_WHOLE(myr_percher, cleared, MYR_APPROACH_STRETCHES),
                                     {0}};
static const myr_field corridors[] = {MYR_PLACE(myr_corridor, from),
                                      MYR_PLACE(myr_corridor, to),
                                      LENGTH(myr_corridor, slack),
                                      LENGTH(myr_corridor, age),
                                      UNIT(myr_corridor, wall_normal),
                                      MYR_PLACE(myr_corridor, wall_offset),
                                      MYR_WHOLE(myr_corridor, narrowness, MYR_NARROWEST),
                                      {0}};
static const myr_field poses[] = {UNIT(myr_pose, attitude.forward), UNIT(myr_pose, attitude.up),
                                  UNIT(myr_pose, wing_beat),        UNIT(myr_pose, effort),
                                  MYR_WHOLE(myr_pose, has_legs, 1), {0}};
static const myr_field open_sweeps[] = {
    MYR_PLACE(myr_open_sweep, sweep.from), MYR_PLACE(myr_open_sweep, sweep.to),
    LENGTH(myr_open_sweep, sweep.radius),  MYR_BYTES(myr_open_sweep, ticket),
    MYR_BYTES(myr_open_sweep, time),       {0}};
static const myr_field alarms[] = {MYR_PLACE(myr_alarm, source),
                                   UNIT(myr_alarm, strength),
                                   LENGTH(myr_alarm, age),
                                   MYR_WHOLE(myr_alarm, is_calling, 1),
                                   {0}};

static void *add_flight_column(myr_population *p, const char *name, size_t stride, myr_part part,
                               const myr_field *fields, const void *initial) {
  myr_column column = {name, MYR_COLUMN_BYTES, (uint32_t)stride, NULL, initial, part, fields, 0};
  return myr_add_column(&p->arena, &p->table, column, p->def.capacity);
}

/* Saved games find a column by its name, which must never change. */
#define ADD(column, name, part, fields)                                                            \
  ((column) = add_flight_column(p, name, sizeof *(column), MYR_PART_##part, fields, NULL))

static void add_flyer_columns(myr_population *p) {
  myr_perchers *all = &p->host.perchers;
  myr_members *m = &p->host.members;
  m->vy = ADD(all->vy, "vy", BODIES, climb_fields);
  m->poses = ADD(all->poses, "pose", BODIES, poses);
  m->approaches = ADD(all->approaches, "approach", WALKS, myr_approach_fields);
  m->legs = all->legs =
      add_flight_column(p, "legs", sizeof *all->legs * 2, MYR_PART_BODIES, myr_finite_floats, NULL);
  ADD(all->velocities, "flight_velocity", WALKS, myr_place_floats);
  ADD(all->corridors, "corridor", WALKS, corridors);
  ADD(all->sweep_needs, "sweep_need", WALKS, needs);
  ADD(all->open_sweeps, "open_sweep", WALKS, open_sweeps);
  ADD(all->alarms, "alarm", SENSES, alarms);
  p->movers = MYR_TAKE(&p->arena, uint16_t, p->def.capacity);
  p->callers = MYR_TAKE(&p->arena, uint32_t,
                        (size_t)p->def.capacity * 3 + myr_bucket_count(p->def.capacity) + 2);
  p->earshot = MYR_TAKE(&p->arena, uint32_t, myr_bucket_count(p->def.capacity) / 32);
}

void myr_add_percher_columns(myr_population *p) {
  static const uint32_t none = MYR_NONE;
  myr_perchers *all = &p->host.perchers;
  myr_members *m = &p->host.members;
  all->perches = p->world->perches;
  m->perch_phases = ADD(all->phases, "perch_phase", WALKS, phases);
  m->perches = all->held =
      add_flight_column(p, "perch", sizeof none, MYR_PART_WALKS, myr_any_bytes, &none);
  ADD(all->own, "percher", WALKS, perchers);
  ADD(all->wishes, "perch_wish", WALKS, myr_wish_fields);
  ADD(all->searches, "perch_search", WALKS, myr_search_fields);
  if (p->def.flies)
    add_flyer_columns(p);
}

void myr_visit_percher_turns(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_BYTES(myr_percher_turns, scan_cursor),
                                     MYR_BYTES(myr_percher_turns, sweep_cursor),
                                     MYR_BYTES(myr_percher_turns, heard_sequence),
                                     MYR_BYTES(myr_percher_turns, since_wave),
                                     {0}};
  MYR_VISIT(visitor, "percher_turns", MYR_PART_SCHEDULE, fields, &p->turns);
}

/* A paused member may not have noticed yet that its lease has ended. */
bool myr_perchers_are_sound(const myr_population *p) {
  const myr_perchers *all = &p->host.perchers;
  for (uint32_t row = 0; all->phases && row < myr_live(p); row++) {
    uint32_t phase = all->phases[row];
    if (phase >= MYR_PERCH_HEADING ? all->held[row] >= p->world->def.perch_capacity
                                   : all->held[row] != MYR_NONE)
      return false;
    if ((phase == MYR_PERCH_LANDING && !myr_can_fly(all)) ||
        (all->own[row].flags & MYR_IS_STILL &&
         (phase != MYR_PERCH_RESTING ||
          !myr_holds(all->perches, all->held[row], p->host.ids[row]))) ||
        (phase == MYR_PERCH_SEARCHING && !all->perches))
      return false;
  }
  return true;
}

bool myr_holders_are_sound(const myr_world *world) {
  for (uint32_t number = 0; number < world->def.perch_capacity; number++) {
    uint64_t holder = myr_perches_lease(world->perches, number).holder;
    uint32_t row = holder ? myr_row_of(world, holder) : 0;
    if (row >= MYR_SLOT_PENDING)
      return false;
    const uint32_t *held = holder ? myr_population_of(world, holder)->host.perchers.held : &number;
    if (!held || held[row] != number)
      return false;
  }
  return true;
}
