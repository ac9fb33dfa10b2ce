/* Whole ticks at four sizes. The sizes take turns, so that a noisy machine slows them all alike. */
#include "bench/bench.h"
#include "bench/town.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  SIZES = 4,
  WARM_UP = 300,
  ROUNDS = 8,
  ROUND_TICKS = 128,
  NOISE_TICKS = 30,
  OVERRIDES = 1000
};
#define DT (1.0 / 60)

typedef struct trial {
  uint32_t members;
  town town;
  myr_timings ticks;
  uint64_t moving; /* members, added up over the rounds */
  /* By slot, for the noise: */
  uint8_t *left_range, *was_in_range, *heard;
} trial;

/* The player walks down the town's edge and back, so that there is always somebody to see it. */
static void step(trial *t, bool timed) {
  myr_world *world = t->town.world;
  double lap = fmod(myr_world_seconds(world) * 2, t->town.side * 2.0 - 4);
  myr_member_teleport(world, t->town.player,
                      (myr_vec3){1, 0, 1 + (float)fabs(t->town.side - 2 - lap)});
  double start = myr_cpu_seconds(NULL);
  myr_world_step(world, DT);
  if (timed)
    myr_add_timing(&t->ticks, myr_cpu_seconds(NULL) - start);
}

/* A third override one parameter from a column, and up to 1,000 another from a local slot. */
static bool personalise(const trial *t) {
  myr_world *world = t->town.world;
  float *radius = myr_population_column(world, t->town.crowd, "patrol_radius", MYR_COLUMN_FLOAT);
  bool done = myr_world_watch(world, myr_population_subject(world, t->town.crowd, 0)) == MYR_OK;
  for (uint32_t row = 0; row < t->members; row += 3)
    radius[row] = 10;
  for (uint32_t slot = 0; slot < t->members && slot < OVERRIDES; slot++)
    done &= myr_member_set_parameter(world, myr_population_subject(world, t->town.crowd, slot),
                                     "search_seconds", (float)(slot % 3)) == MYR_OK;
  return done;
}

static void note_ranges(const trial *t, myr_vec3 noise) {
  const myr_members *m = myr_population_members(t->town.world, t->town.crowd);
  for (uint32_t row = 0; row < m->count; row++) {
    uint32_t slot = myr_members_subject(m, row).slot;
    float beyond = hypotf(m->x[row] - noise.x, m->z[row] - noise.z) - m->hearing[row];
    t->left_range[slot] |= !t->heard[slot] && beyond > -0.001F;
    t->was_in_range[slot] |= beyond < 0.001F;
  }
}

/* Everybody who stays in range must hear it, and nobody who never is. Returns how many did. */
static uint32_t sound_noise(trial *t, uint32_t *wrong) {
  myr_world *world = t->town.world;
  myr_noise noise = {{t->town.side / 2, 0, t->town.side / 2}, 1, MYR_ALL_CATEGORIES};
  uint32_t heard = 0;
  myr_world_post_noise(world, noise);
  for (uint32_t tick = 0; tick < NOISE_TICKS; tick++) {
    note_ranges(t, noise.position);
    step(t, true);
    myr_event event;
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      if (event.type == MYR_EVENT_STATE_CHANGED && strcmp(event.name, "investigate") == 0)
        t->heard[event.subject.slot] = true;
  }
  for (uint32_t slot = 0; slot < t->members; slot++) {
    heard += t->heard[slot];
    *wrong += t->heard[slot] ? !t->was_in_range[slot] : !t->left_range[slot];
  }
  return heard;
}

static void run_round(trial *t) {
  for (uint32_t tick = 0; tick < ROUND_TICKS; tick++)
    step(t, true);
  const myr_members *m = myr_population_members(t->town.world, t->town.crowd);
  for (uint32_t row = 0; row < m->count; row++)
    t->moving += hypotf(m->vx[row], m->vz[row]) > 0.1F;
}

static const char *named(const trial *t, const char *what) {
  static char name[96];
  snprintf(name, sizeof name, "%u members: %s", t->members, what);
  return name;
}

static double seconds_a_member(const trial *t) {
  return myr_mean_timing(&t->ticks) / t->members;
}

static void report_trial(bench_run *run, trial *t) {
  uint32_t wrong = 0, heard = sound_noise(t, &wrong);
  myr_world *world = t->town.world;
  const myr_stats *stats = myr_world_stats(world);
  myr_population_info info;
  myr_population_inspect(world, t->town.crowd, &info, sizeof info);
  bool held = info.live == t->members && stats->allocations_while_stepping == 0;
  for (myr_work work = 0; myr_work_name(work); work++)
    held &= stats->peak_work[work] <= myr_world_budget(world, work);
  report_figure(run, named(t, "mean tick"), myr_mean_timing(&t->ticks) * 1e3, "ms");
  report_figure(run, named(t, "p95 tick"), myr_timing_percentile(&t->ticks, 95) * 1e3, "ms");
  report_figure(run, named(t, "longest tick"), t->ticks.longest * 1e3, "ms");
  report_figure(run, named(t, "mean time"), seconds_a_member(t) * 1e9, "ns a member");
  report_figure(run, named(t, "moving"), 100.0 * (double)t->moving / ROUNDS / t->members, "%");
  report_figure(run, named(t, "worst decision lateness"), stats->worst_decision_lateness, "s");
  report_figure(run, named(t, "worst noise delay"), stats->worst_noise_delay, "s");
  report_figure(run, named(t, "worst observation age"), stats->worst_observation_age, "s");
  report_figure(run, named(t, "brain state"), myr_program_state_size(info.program),
                "bytes a member");
  report_figure(run, named(t, "population's storage"), (double)info.reserved_bytes / t->members,
                "bytes a member");
  report_figure(run, named(t, "world's storage"), (double)stats->reserved_bytes / (1 << 20), "MiB");
  report_figure(run, named(t, "heard the noise"), heard, "members");
  report_check(run, named(t, "just those in range heard it"),
               heard && !wrong && heard == stats->noises_heard);
  report_check(run, named(t, "budgets held, nothing allocated"), held);
  report_check(run, named(t, "one member was traced"), myr_world_trace(world)->decisions > 0);
}

static bool set_up(bench_run *run, trial *t) {
  myr_error error = {.message = "out of memory"};
  t->heard = calloc(t->members, 3);
  if (!t->heard)
    return bench_ok(run, MYR_OUT_OF_MEMORY, &error);
  t->left_range = t->heard + t->members;
  t->was_in_range = t->left_range + t->members;
  if (!bench_ok(run, make_town(t->members, &t->town, &error), &error))
    return false;
  for (uint32_t tick = 0; tick < WARM_UP; tick++)
    step(t, false);
  return bench_ok(run, personalise(t) ? MYR_OK : MYR_INVALID, myr_world_error(t->town.world));
}

static void run_population(bench_run *run) {
  static trial trials[SIZES];
  progress bar = start_progress("rounds", ROUNDS);
  bool ready = true;
  for (uint32_t i = 0, members = 100; i < SIZES; i++, members *= 10) {
    trials[i] = (trial){.members = members};
    ready = ready && set_up(run, &trials[i]);
  }
  for (uint32_t round = 0; ready && round < ROUNDS; round++) {
    for (uint32_t i = 0; i < SIZES; i++)
      run_round(&trials[i]);
    show_progress(&bar, round + 1);
  }
  end_progress(&bar);
  for (uint32_t i = 0; ready && i < SIZES; i++)
    report_trial(run, &trials[i]);
  if (ready)
    report_ratio(run, "time a member, 100,000 against 10,000",
                 seconds_a_member(&trials[3]) / seconds_a_member(&trials[2]), false, 1.5);
  for (uint32_t i = 0; i < SIZES; i++) {
    myr_world_destroy(trials[i].town.world);
    free(trials[i].heard);
  }
}

const benchmark population_benchmark = {
    "population",
    "Members patrol between houses, one to 8 square metres, on a brain built in C, thinking at 5 "
    "Hz\n"
    "with routes, contacts, parameter overrides, an actor to flee from, one noise and one traced\n"
    "member. Budgets are the crowd sample's for each 1,000 members. CPU time of 1,054 ticks at 60 "
    "Hz\n"
    "on one thread. Left out of the times: setting up, the first 300 ticks (in which members "
    "spawn),\n"
    "reading events, and all that a game adds, such as drawing, animation and physics.",
    run_population};
