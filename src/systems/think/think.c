#include "systems/think/think.h"

#include "schedule/admission.h"
#include "sense/sense.h"
#include "systems/sort/sort.h"

static myr_status check_thinkers(const myr_population_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->think_interval, 0, 3600, "think_interval", error));
  return myr_check_tiers(def, error);
}

static myr_status add_thinkers(myr_population *p, myr_error *error) {
  static const myr_field tier_fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_TIER_FAR}, {0}};
  myr_thinkers *all = myr_thinkers_of(p);
  myr_thinking *thinking = myr_thinking_of(p->world);
  p->members.tiers = MYR_ADD_COLUMN(p, all->tiers, "tier", SCHEDULE, tier_fields);
  MYR_ADD_COLUMN(p, all->due, "due", SCHEDULE, myr_any_bytes);
  MYR_ADD_COLUMN(p, all->served, "served", SCHEDULE, myr_any_bytes);
  MYR_ADD_COLUMN(p, all->stale_spans, "spans_unserved", SCHEDULE, myr_any_bytes);
  uint32_t count =
      myr_min_u32(myr_power_of_two(p->def.capacity) * MYR_MAX_TRACKS, MYR_MINDS_A_WAVE);
  if (count <= thinking->report_capacity)
    return MYR_OK;
  myr_report *reports = myr_world_take(p->world, count, sizeof *reports);
  if (!reports)
    return myr_fail_memory(error, "a population");
  thinking->reports = reports;
  thinking->report_capacity = count;
  return MYR_OK;
}

/* On each track, a decision may end a wait and take a transition, and then a task may finish. */
static myr_status expect_reports(myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  myr_event_shape finish = {MYR_EVENT_TASK_FINISHED, program->node_count, MYR_FAILED + 1},
                  change = {MYR_EVENT_STATE_CHANGED, program->transition_count, 0};
  bool has_wait = false;
  for (uint32_t i = 0; i < program->node_count; i++)
    has_wait |= program->nodes[i].kind == MYR_NODE_WAIT;
  _Static_assert(MYR_MAX_TRACKS * 3 + 5 <= MYR_MOST_SHEETS, "a brain's sheets and a body's");
  for (uint32_t track = 0; has_wait && track < program->mind.track_count; track++)
    myr_expect_events(p, &b->arena, &b->sheets, finish);
  for (uint32_t track = 0; change.details && track < program->mind.track_count; track++)
    myr_expect_events(p, &b->arena, &b->sheets, change);
  for (uint32_t track = 0; track < program->mind.track_count; track++)
    myr_expect_events(p, &b->arena, &b->sheets, finish);
  return b->arena.failed ? myr_fail_memory(error, "room for events") : MYR_OK;
}

static size_t size_admitted(const myr_world *world) {
  size_t count = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    count += world->populations[i]->def.capacity + 1;
  return count * sizeof(uint32_t);
}

static void schedule_first_decision(myr_population *p, uint32_t row) {
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_time interval = myr_time_from_seconds(p->def.think_interval);
  all->served[row] = p->state.now;
  all->stale_spans[row] = 0;
  all->due[row] =
      p->state.now + 1 + myr_pick(myr_draw(p->world, p->ids[row], MYR_DRAW_DUE), interval);
  if (all->look_due)
    all->look_due[row] = all->due[row];
}

static uint32_t serve_decisions(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  myr_thinkers *all = myr_thinkers_of(p);
  if (!p->binding || p->state.paused)
    return 0;
  uint32_t admitted = myr_admit_with_jobs(&all->turns.admission, all->due, myr_live(p), allowance,
                                          all->admitted + all->admitted_count, &p->world->def.jobs);
  all->admitted_count += admitted;
  return admitted;
}

static void admit_thinkers(myr_world *world) {
  uint32_t *room = world->scratch.bytes;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    myr_thinkers_of(p)->admitted = room;
    room += p->def.capacity + 1;
    myr_admission_begin(&myr_thinkers_of(p)->turns.admission, p->state.now,
                        (double)world->dt / MYR_TIME_UNITS_PER_SECOND);
  }
  myr_share_budget(world, MYR_WORK_DECISIONS, serve_decisions);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    const myr_admission *admission = &myr_thinkers_of(p)->turns.admission;
    myr_note_worst(&world->stats.worst_decision_lateness, admission->worst_lateness);
    myr_fence_cursor(p, admission->cursor, p->binding ? admission->scanned : MYR_NONE);
  }
}

/* Their list is in the scratch, which others use next. */
static void forget_admitted(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_thinkers_of(world->populations[i])->admitted_count = 0;
}

static void visit_foci(const myr_world *world, myr_visitor *visitor) {
  static const myr_field fields[] = {
      MYR_WHOLE(myr_foci, in_use, (1 << MYR_MAX_FOCI) - 1),
      MYR_FLOATS(myr_foci, points, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
      {0}};
  MYR_VISIT(visitor, "foci", MYR_PART_CLOCK, fields, &myr_thinking_of(world)->foci);
}

static void visit_think_turns(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_ADMISSION_FIELDS(myr_think_turns), {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, fields, &myr_thinkers_of(p)->turns);
}

static float read_tier(const myr_population *p, uint32_t row) {
  return p->members.tiers[row];
}

static const myr_builtin_fact think_facts[] = {{{"tier", MYR_FACT_NUMBER, 0}, .number = read_tier},
                                               {.spec = {0}}};

static void describe_change(const myr_world *world, const myr_stored_event *stored,
                            myr_event *event) {
  const myr_program *program = myr_population_of(world, stored->id)->binding->program;
  event->name = program->states[program->transitions[stored->detail].info.to].info.path;
  event->transition = stored->detail;
}

static void describe_finish(const myr_world *world, const myr_stored_event *stored,
                            myr_event *event) {
  event->name =
      myr_population_of(world, stored->id)->binding->program->nodes[stored->detail].info.name;
}

static const myr_event_kind think_events[] = {
    {MYR_EVENT_STATE_CHANGED, describe_change}, {MYR_EVENT_TASK_FINISHED, describe_finish}, {0}};

const myr_system myr_think_system = {
    .tasks = {&myr_remember_task},
    .facts = think_facts,
    .commands = myr_think_commands,
    .events = think_events,
    .stages = {[MYR_STAGE_INDEX] = {.begin = myr_sort_into_tiers, .each = myr_keep_up_with_clock},
               [MYR_STAGE_SENSE] = {.end = admit_thinkers},
               [MYR_STAGE_THINK] = {.begin = myr_run_decisions},
               [MYR_STAGE_ACT] = {.each = myr_run_tasks, .end = forget_admitted}},
    .world_size = sizeof(myr_thinking),
    .scratch_size = size_admitted,
    .check = check_thinkers,
    .population_size = sizeof(myr_thinkers),
    .add = add_thinkers,
    .bind = expect_reports,
    .woken = schedule_first_decision,
    .visit_world = visit_foci,
    .visit = visit_think_turns};
