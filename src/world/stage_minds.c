/* The think and act stages. Jobs work on their own members and write their own reports, and the
 * reports become events in order afterwards, so threads cannot change a result. */
#include "base/jobs.h"
#include "brain/program.h"
#include "world/world.h"

typedef struct wave {
  myr_population *population;
  const myr_minds *minds;
  const uint32_t *rows;
  uint32_t report_counts[MYR_JOBS_A_WAVE];
} wave;

static myr_rows job_rows(const wave *w, uint32_t begin, uint32_t end) {
  return (myr_rows){w->rows + begin, 0, end - begin, w->population->world->reports + begin, 0};
}

static void run_waves(myr_population *p, const myr_minds *minds, myr_range_fn *work, bool parallel,
                      const myr_jobs *jobs) {
  myr_world *world = p->world;
  for (uint32_t done = 0; done < p->admitted_count;) {
    uint32_t count = myr_min_u32(p->admitted_count - done, world->report_capacity);
    wave w = {p, minds, p->admitted + done, {0}};
    world->in_parallel = parallel;
    myr_parallel_for(parallel ? jobs : NULL, count, MYR_MINDS_A_JOB, work, &w);
    world->in_parallel = false;
    for (uint32_t job = 0; job * MYR_MINDS_A_JOB < count; job++)
      myr_report_events(p, world->reports + (size_t)job * MYR_MINDS_A_JOB, w.report_counts[job]);
    done += count;
  }
}

/* A member that was on time counts from its due time, so the mean interval is the one asked for. */
static void schedule_next(const myr_population *p, const uint32_t *rows, uint32_t count) {
  const myr_world *world = p->world;
  myr_time now = p->state.now, interval = myr_time_from_seconds(p->def.think_interval);
  uint64_t draw = myr_draw(world, 0, MYR_DRAW_DUE);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t row = rows[i];
    myr_time from = now - p->due[row] < world->dt ? p->due[row] : now;
    myr_time next = from + myr_jitter(interval, (uint32_t)myr_mix(draw, p->host.ids[row]));
    p->due[row] = interval <= world->dt || myr_time_reached(now, next) ? now + 1 : next;
    /* It next looks just before it next decides, unless it is still owed a look. */
    if (p->sight && !myr_time_reached(now, p->observers.due[row]))
      p->observers.due[row] = p->due[row];
    else if (p->sight)
      p->observers.due[row] = now;
  }
}

static void think_range(void *data, uint32_t begin, uint32_t end) {
  wave *w = data;
  const myr_population *p = w->population;
  myr_rows rows = job_rows(w, begin, end);
  for (uint32_t i = 0; i < rows.count; i++) {
    MYR_PREFETCH(myr_mind_at(p->binding->program, w->minds, rows.rows[i]));
    if (p->sight)
      MYR_PREFETCH(&p->observers.memory[(size_t)rows.rows[i] * p->def.memory_capacity]);
  }
  myr_program_decide(p->binding->program, w->minds, &rows, p->state.now, NULL);
  w->report_counts[begin / MYR_MINDS_A_JOB] = rows.report_count;
  schedule_next(p, rows.rows, rows.count);
}

void myr_stage_think(myr_world *world) {
  uint32_t traced = world->trace.decisions;
  world->trace.row = myr_row_of_subject(world, world->watched);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!p->admitted_count)
      continue;
    myr_minds minds = p->binding->minds;
    if (world->trace.row < MYR_SLOT_PENDING &&
        world->watched.population == p->host.members.population.index)
      minds.trace = &world->trace;
    run_waves(p, &minds, think_range, true, &world->def.jobs);
  }
  if (world->trace.decisions != traced && world->trace.fired != MYR_NONE) {
    world->last_change = world->trace;
    world->walk_at_change = (myr_walk_status)world->slots[world->watched.population]
                                .population->host.walkers.status[world->trace.row];
  }
}

static void act_range(void *data, uint32_t begin, uint32_t end) {
  wave *w = data;
  const myr_population *p = w->population;
  myr_rows rows = job_rows(w, begin, end);
  float dt[MYR_MINDS_A_JOB];
  for (uint32_t i = 0; i < rows.count; i++) {
    MYR_PREFETCH(myr_mind_at(p->binding->program, w->minds, rows.rows[i]));
    myr_walker_prefetch(&p->host.walkers, rows.rows[i]);
    dt[i] = myr_seconds(p->state.now - p->served[rows.rows[i]]);
    p->served[rows.rows[i]] = p->state.now;
  }
  for (uint32_t i = 0; i < rows.count; i++)
    myr_route_prefetch(&p->host.walkers, rows.rows[i]);
  myr_program_act(p->binding->program, w->minds, &rows, dt, p->state.now, NULL);
  w->report_counts[begin / MYR_MINDS_A_JOB] = rows.report_count;
}

/* A task may write any member's columns, and a later job's arguments may read them. */
static void act_range_tapped(void *data, uint32_t begin, uint32_t end) {
  myr_population *p = ((wave *)data)->population;
  p->acting = job_rows(data, begin, end);
  if (p->world->game_has_run)
    myr_hand_over(
        p->world,
        (myr_handover){.population = p, .rows = p->acting.rows, .row_count = p->acting.count});
  act_range(data, begin, end);
  p->acting.count = 0;
}

/* What tasks could not do on their own threads. */
static void finish_acting(myr_population *p) {
  myr_walkers *w = &p->host.walkers;
  for (uint32_t i = 0; i < p->admitted_count; i++) {
    uint32_t row = p->admitted[i];
    myr_trip *trip = &w->trips[row];
    if (p->host.flags[row] & (MYR_ASKS_TO_RETIRE | MYR_ASKS_TO_RESPAWN))
      myr_mark_retiring(p, row, p->host.flags[row] & MYR_ASKS_TO_RESPAWN);
    if (trip->route && !(trip->flags & MYR_TRIP_ROUTED) && w->request[row] != MYR_ROUTE_ASKED)
      myr_route_release(&w->pool, trip);
  }
}

void myr_stage_act(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!p->admitted_count)
      continue;
    p->host.steered = p->binding->steered;
    /* What the game's tasks do is recorded in order, so then they stay on one thread. */
    bool is_tapped = myr_is_tapped(world) && (p->def.task_count || world->game_has_run);
    run_waves(p, &p->binding->minds, is_tapped ? act_range_tapped : act_range,
              p->binding->program->thread_safe, is_tapped ? NULL : &world->def.jobs);
    finish_acting(p);
  }
}
