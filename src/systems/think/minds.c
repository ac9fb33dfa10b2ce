/* The think and act stages. Jobs work on their own members and write their own reports, and the
 * reports become events in order afterwards, so threads cannot change a result. */
#include "systems/think/think.h"

void myr_report_events(myr_population *p, const myr_report *reports, uint32_t count) {
  for (const myr_report *report = reports; report < reports + count; report++) {
    if (report->finished != MYR_NONE)
      myr_add_event(p, MYR_EVENT_TASK_FINISHED, report->row, report->finished, report->result);
    if (report->transition != MYR_NONE)
      myr_add_event(p, MYR_EVENT_STATE_CHANGED, report->row, report->transition, MYR_RUNNING);
  }
}

enum { ACTORS_A_JOB = 128, MOST_ACTORS_A_JOB = 512, JOBS_A_WAVE = MYR_MINDS_A_WAVE / ACTORS_A_JOB };

typedef struct mind_wave {
  myr_population *population;
  const myr_minds *minds;
  uint32_t *rows, count;
  uint32_t job_size, width;     /* members, and the room for each one's reports */
  myr_observer *observer;       /* NULL unless it wants this population's decisions */
  myr_plan_budget *plan_budget; /* the world's, where it is capped; otherwise each job has one */
  uint16_t report_counts[JOBS_A_WAVE];
  uint16_t left_counts[JOBS_A_WAVE]; /* those at the start of each job's rows who need more work */
  myr_plan_budget plan_budgets[MYR_MINDS_A_WAVE / MYR_DECIDERS_A_JOB];
} mind_wave;

static mind_wave first_wave(myr_population *p, const myr_minds *minds) {
  return (mind_wave){.population = p,
                     .minds = minds,
                     .rows = myr_thinkers_of(p)->admitted,
                     .width = myr_power_of_two(p->binding->program->mind.track_count)};
}

/* Moves on to the next wave of the members before `end`, and gives whether there is one. */
static bool next_wave(mind_wave *w, const uint32_t *end) {
  w->rows += w->count;
  w->count = myr_min_u32((uint32_t)(end - w->rows),
                         myr_thinking_of(w->population->world)->report_capacity / w->width);
  return w->count != 0;
}

static myr_rows job_rows(const mind_wave *w, uint32_t begin, uint32_t end) {
  return (myr_rows){.rows = w->rows + begin,
                    .count = end - begin,
                    .reports =
                        myr_thinking_of(w->population->world)->reports + (size_t)begin * w->width};
}

static void run_wave(mind_wave *w, myr_range_fn *work, bool parallel, const myr_jobs *jobs) {
  myr_world *world = w->population->world;
  world->in_parallel = parallel;
  myr_parallel_for_beside(myr_take_side_job(world), parallel ? jobs : NULL, w->count, w->job_size,
                          work, w);
  world->in_parallel = false;
  for (uint32_t begin = 0; begin < w->count; begin += w->job_size)
    myr_report_events(w->population, job_rows(w, begin, begin).reports,
                      w->report_counts[begin / w->job_size]);
}

static void count_planning(myr_world *world, const myr_plan_budget *spent) {
  uint32_t *nodes = &world->tick.spent[MYR_WORK_PLAN_NODES];
  *nodes += myr_min_u32(spent->used, UINT32_MAX - *nodes);
  world->stats.plan_waits += spent->waits;
  world->stats.plan_misses += spent->misses;
}

/* A member that was on time counts from its due time, so the mean interval is the one asked for. */
static void schedule_next(const myr_population *p, const uint32_t *rows, uint32_t count) {
  const myr_world *world = p->world;
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_time now = p->state.now, intervals[MYR_TIER_FAR + 1];
  bool has_foci = myr_thinking_of(world)->foci.in_use;
  myr_tier_intervals(p, intervals);
  uint64_t draw = myr_draw(world, 0, MYR_DRAW_DUE);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t row = rows[i];
    myr_time interval = intervals[has_foci ? all->tiers[row] : MYR_TIER_NEAR];
    myr_time from = now - all->due[row] < world->dt ? all->due[row] : now;
    myr_time next = from + myr_time_jitter(interval, (uint32_t)myr_mix(draw, p->ids[row]));
    all->due[row] = interval <= world->dt || myr_time_reached(now, next) ? now + 1 : next;
    /* It next looks just before it next decides, unless it is still owed a look. */
    if (all->look_due)
      all->look_due[row] = myr_time_reached(now, all->look_due[row]) ? now : all->due[row];
  }
}

/* Those who are served in one tick lie far apart, so a large population waits on memory. */
static void prefetch_rows(const mind_wave *w, myr_stage stage, const myr_rows *rows) {
  const myr_population *p = w->population;
  const myr_program *program = p->binding->program;
  size_t last = myr_min_u32(program->mind.locals_offset, 128) - 1; /* it may be in a second line */
  for (uint32_t i = 0; i < rows->count; i++) {
    const char *mind = (const char *)myr_mind_at(program, w->minds, rows->rows[i]);
    MYR_PREFETCH(mind);
    MYR_PREFETCH(mind + last);
  }
  MYR_EACH_HOOK_OF (system, p, stages[stage].prefetch)
    system->stages[stage].prefetch(p, rows->rows, rows->count);
}

/* NULL for most. The watched member has the world's own trace. */
static myr_trace *side_trace_of(const myr_population *p, uint32_t row) {
  const myr_world *world = p->world;
  for (uint32_t i = 0; i < world->watch.side_trace_count; i++) {
    myr_side_trace *side = &world->watch.side_traces[i];
    if (side->trace.row == row && side->subject.population == p->members.population.index &&
        !myr_subject_equal(side->subject, world->watch.subject))
      return &side->trace;
  }
  return NULL;
}

static void decide_observed(const mind_wave *w, myr_minds *minds, myr_rows *one) {
  const myr_population *p = w->population;
  uint32_t row = one->rows[0];
  myr_subject subject = myr_members_subject(&p->members, row);
  const myr_mind *mind = myr_mind_at(p->binding->program, minds, row);
  if (!minds->trace || minds->trace->row != row) {
    minds->trace = &w->observer->trace;
    minds->trace->row = row;
  }
  w->observer->before(w->observer, subject, mind);
  myr_program_decide(p->binding->program, minds, one, p->state.now, NULL);
  w->observer->after(w->observer, subject, mind, minds->trace);
}

/* A member that has a side trace gets a call of its own, since a call takes one trace. */
static void decide_in_parts(const mind_wave *w, myr_rows *all) {
  const myr_population *p = w->population;
  for (uint32_t first = 0, end; first < all->count; first = end) {
    myr_minds minds = *w->minds;
    myr_trace *side = side_trace_of(p, all->rows[first]);
    end = p->world->watch.side_trace_count || w->observer ? first + 1 : all->count;
    while (!side && !w->observer && end < all->count && !side_trace_of(p, all->rows[end]))
      end++;
    minds.trace = side ? side : minds.trace;
    myr_rows part = {.rows = all->rows + first,
                     .count = end - first,
                     .reports = all->reports + all->report_count,
                     .plan_budget = all->plan_budget};
    if (w->observer)
      decide_observed(w, &minds, &part);
    else
      myr_program_decide(p->binding->program, &minds, &part, p->state.now, NULL);
    all->report_count += part.report_count;
  }
}

static void decide_in_turn(const mind_wave *w, uint32_t row, myr_plan_budget *plan_budget) {
  myr_population *p = w->population;
  myr_report reports[MYR_MAX_TRACKS];
  myr_rows one = {.rows = &row, .count = 1, .reports = reports, .plan_budget = plan_budget};
  decide_in_parts(w, &one);
  p->binding->after_decision(p, row, true);
  myr_report_events(p, reports, one.report_count);
}

static void take_back_decision(const mind_wave *w, uint32_t row, const char *earlier) {
  const myr_program *program = w->population->binding->program;
  myr_trace *side = side_trace_of(w->population, row), *trace = side ? side : w->minds->trace;
  memcpy(myr_mind_at(program, w->minds, row), earlier, program->mind.state_size);
  if (trace && trace->row == row)
    trace->decisions--;
  _Static_assert((int)MYR_DECIDERS_A_JOB <= (int)MYR_UNSETTLED_DECISIONS, "a job's are unsettled");
  if (w->observer)
    w->observer->take_back(w->observer, myr_members_subject(&w->population->members, row));
}

/* Decisions that change nothing for others may as well have come first, all at once. The rest are
 * taken back, to be made again in turn: gives how many, and moves them to the start of the rows. */
static uint32_t decide_out_of_turn(const mind_wave *w, uint32_t begin, myr_rows *all) {
  const myr_population *p = w->population;
  const myr_binding *b = p->binding;
  size_t size = b->program->mind.state_size;
  char *earlier = b->earlier_minds + begin * size;
  uint32_t *rows = w->rows + begin, left = 0, kept = 0;
  for (uint32_t i = 0; i < all->count; i++)
    memcpy(earlier + i * size, myr_mind_at(b->program, w->minds, rows[i]), size);
  decide_in_parts(w, all);
  for (uint32_t i = 0, next = 0; i < all->count; i++) {
    uint32_t row = rows[i];
    bool stands = b->after_decision(p, row, false);
    for (; next < all->report_count && all->reports[next].row == row; next++)
      if (stands)
        all->reports[kept++] = all->reports[next];
    if (stands)
      continue;
    take_back_decision(w, row, earlier + i * size);
    rows[i] = rows[left];
    rows[left++] = row;
  }
  all->report_count = kept;
  return left;
}

static void think_range(void *data, uint32_t begin, uint32_t end) {
  mind_wave *w = data;
  uint32_t job = begin / w->job_size, left = 0;
  myr_rows rows = job_rows(w, begin, end);
  w->plan_budgets[job] = (myr_plan_budget){.cap = MYR_UNLIMITED};
  rows.plan_budget = w->plan_budget ? w->plan_budget : &w->plan_budgets[job];
  prefetch_rows(w, MYR_STAGE_THINK, &rows);
  if (!w->population->binding->after_decision)
    decide_in_parts(w, &rows);
  else /* what a decision takes from a cap could not be given back */
    left = w->plan_budget ? rows.count : decide_out_of_turn(w, begin, &rows);
  w->report_counts[job] = (uint16_t)rows.report_count;
  w->left_counts[job] = (uint16_t)left;
  schedule_next(w->population, rows.rows, rows.count);
}

static void think_in_waves(mind_wave *w, uint32_t *first, const uint32_t *end) {
  myr_world *world = w->population->world;
  w->rows = first;
  for (w->count = 0; next_wave(w, end);) {
    w->job_size = (w->count - 1) / ((w->count - 1) / MYR_DECIDERS_A_JOB + 1) + 1; /* all alike */
    run_wave(w, think_range, true, w->plan_budget || w->observer ? NULL : &world->def.jobs);
    world->in_parallel = true;
    for (uint32_t job = 0; job * w->job_size < w->count; job++) {
      for (uint32_t i = 0; i < w->left_counts[job]; i++)
        decide_in_turn(w, w->rows[job * w->job_size + i],
                       w->plan_budget ? w->plan_budget : &w->plan_budgets[job]);
      count_planning(world, &w->plan_budgets[job]);
    }
    world->in_parallel = false;
  }
}

/* Planners that share a capped budget take turns on one thread. The queue starts at another member
 * on every tick, so that none is always last. */
static void think(myr_population *p, myr_plan_budget *plan_budget) {
  myr_world *world = p->world;
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_minds minds = myr_minds_of(p, p->binding);
  if (world->watch.trace.row < MYR_SLOT_PENDING &&
      world->watch.subject.population == p->members.population.index)
    minds.trace = &world->watch.trace;
  mind_wave w = first_wave(p, &minds);
  myr_observer *observer = world->watch.observer;
  w.observer = observer && observer->wants(observer, p->members.population.index) ? observer : NULL;
  uint32_t *first = all->admitted;
  if (plan_budget->cap != MYR_UNLIMITED && p->binding->program->has_planner) {
    w.plan_budget = plan_budget;
    first += myr_pick(myr_mix(0, world->state.tick), all->admitted_count);
  }
  think_in_waves(&w, first, all->admitted + all->admitted_count);
  think_in_waves(&w, all->admitted, first);
}

static void explain_results(myr_world *world) {
  myr_watch *watch = &world->watch;
  const myr_population *p = world->slots[watch->subject.population].population;
  myr_text text = myr_text_make(watch->results[0], sizeof *watch->results);
  for (const myr_trace_step *step = watch->trace.steps;
       step < watch->trace.steps + watch->trace.count; step++) {
    if (step->kind != MYR_TRACE_RAN || step->index == MYR_RUNNING)
      continue;
    const myr_bound_node *node = &p->binding->program->nodes[step->node];
    const myr_builtin_task *task =
        node->kind == MYR_NODE_TASK ? myr_task_in(world->systems, node->host_task) : NULL;
    if (task && task->explain_result)
      task->explain_result(p, watch->trace.row, node, (myr_result)step->index, &text);
  }
}

static void keep_change(myr_world *world) {
  myr_watch *watch = &world->watch;
  const myr_population *p = world->slots[watch->subject.population].population;
  myr_text text = myr_text_make(watch->failure, sizeof watch->failure);
  watch->last_change = watch->trace;
  memcpy(watch->results[1], watch->results[0], sizeof *watch->results);
  MYR_EACH_HOOK_OF (system, p, explain_failure)
    system->explain_failure(p, watch->trace.row, &text);
}

void myr_run_decisions(myr_world *world) {
  uint32_t traced = world->watch.trace.decisions;
  myr_plan_budget plan_budget = {.cap = world->def.budgets[MYR_WORK_PLAN_NODES]};
  uint32_t first = plan_budget.cap == MYR_UNLIMITED
                       ? 0
                       : myr_pick(myr_mix(1, world->state.tick), world->population_count);
  world->watch.trace.row = myr_row_of_subject(world, world->watch.subject);
  for (uint32_t i = 0; i < world->watch.side_trace_count; i++)
    world->watch.side_traces[i].trace.row =
        myr_row_of_subject(world, world->watch.side_traces[i].subject);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[(first + i) % world->population_count];
    if (myr_thinkers_of(p)->admitted_count)
      think(p, &plan_budget);
  }
  count_planning(world, &plan_budget);
  for (uint32_t i = 0; i < world->watch.side_trace_count && world->watch.trace.decisions != traced;
       i++)
    if (myr_subject_equal(world->watch.side_traces[i].subject, world->watch.subject))
      world->watch.side_traces[i].trace = world->watch.trace;
  if (world->watch.trace.decisions != traced)
    explain_results(world);
  if (world->watch.trace.decisions != traced && myr_trace_has_change(&world->watch.trace))
    keep_change(world);
}

/* Gives how many have left an order, and moves them to the start of the rows. */
static uint32_t keep_those_with_orders(const myr_population *p, uint32_t *rows, uint32_t count) {
  bool marks[MOST_ACTORS_A_JOB] = {false};
  uint32_t kept = 0;
  MYR_EACH_HOOK_OF (system, p, stages[MYR_STAGE_ACT].mark_orders)
    system->stages[MYR_STAGE_ACT].mark_orders(p, rows, count, marks);
  for (uint32_t i = 0; i < count; i++) {
    rows[kept] = rows[i];
    kept += marks[i];
  }
  return kept;
}

static void act_range(void *data, uint32_t begin, uint32_t end) {
  mind_wave *w = data;
  const myr_population *p = w->population;
  myr_rows rows = job_rows(w, begin, end);
  float dt[MOST_ACTORS_A_JOB];
  myr_time *served = myr_thinkers_of(p)->served;
  prefetch_rows(w, MYR_STAGE_ACT, &rows);
  for (uint32_t i = 0; i < rows.count; i++) {
    uint32_t row = rows.rows[i];
    dt[i] = myr_seconds_unserved(p, row);
    if (p->state.now - served[row] >= MYR_STALE_SPAN)
      myr_thinkers_of(p)->stale_spans[row] = 0;
    served[row] = p->state.now;
  }
  myr_program_act(p->binding->program, w->minds, &rows, dt, p->state.now, NULL);
  w->report_counts[begin / w->job_size] = (uint16_t)rows.report_count;
  w->left_counts[begin / w->job_size] =
      (uint16_t)keep_those_with_orders(p, w->rows + begin, rows.count);
}

/* A task may write any member's columns, and a later job's arguments may read them. */
static void act_range_journaled(void *data, uint32_t begin, uint32_t end) {
  myr_population *p = ((mind_wave *)data)->population;
  p->acting = job_rows(data, begin, end);
  if (p->world->game_has_run)
    myr_hand_over(p->world, (myr_handover){.members = &p->members,
                                           .rows = p->acting.rows,
                                           .row_count = p->acting.count});
  act_range(data, begin, end);
  p->acting.count = 0;
}

void myr_run_tasks(myr_population *p) {
  const myr_world *world = p->world;
  myr_thinkers *all = myr_thinkers_of(p);
  if (!all->admitted_count)
    return;
  /* What the game's tasks do is recorded in order, so then they stay on one thread. */
  bool is_journaled = myr_is_journaled(world) && (p->def.task_count || world->game_has_run);
  mind_wave w = first_wave(p, &p->binding->minds);
  /* Either is a whole number of the groups that tasks are called with, or less than one. */
  w.job_size = MOST_ACTORS_A_JOB / w.width;
  w.job_size = is_journaled ? w.job_size : myr_min_u32(w.job_size, ACTORS_A_JOB);
  uint32_t *kept = all->admitted;
  while (next_wave(&w, all->admitted + all->admitted_count)) {
    run_wave(&w, is_journaled ? act_range_journaled : act_range, p->binding->program->thread_safe,
             is_journaled ? NULL : &world->def.jobs);
    for (size_t job = 0; job * w.job_size < w.count; kept += w.left_counts[job++])
      memmove(kept, w.rows + job * w.job_size, w.left_counts[job] * sizeof *kept);
  }
  all->admitted_count = (uint32_t)(kept - all->admitted);
}
