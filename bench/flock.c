/* Flocking on the caller's arrays, beside the yardstick. */
#include "base/hash.h"
#include "bench/yardstick.h"

enum { ROUNDS = 5 };

static void wrap(float *at) {
  for (size_t i = 0; i < FLOCK_SIZE; i++)
    at[i] += (at[i] < 0 ? FLOCK_SIDE : 0) - (at[i] >= FLOCK_SIDE ? FLOCK_SIDE : 0);
}

/* In the air the square is 1 m high at first. Returns whether every step was made. */
static bool time_steps(myr_steerer *steerer, bool flies, double *best) {
  static float columns[9][FLOCK_SIZE];
  myr_behaviour rules[3];
  myr_steering steering;
  myr_agents agents = {sizeof agents,
                       FLOCK_SIZE,
                       columns[0],
                       flies ? columns[1] : NULL,
                       columns[2],
                       columns[3],
                       flies ? columns[4] : NULL,
                       columns[5],
                       columns[6],
                       flies ? columns[7] : NULL,
                       columns[8],
                       .speed = FLOCK_SPEED};
  scatter_flock((float *const[]){agents.x, agents.z, agents.vx, agents.vz});
  for (uint32_t i = 0; i < FLOCK_SIZE; i++) {
    columns[1][i] = myr_unit(myr_mix(2, i));
    columns[4][i] = 0;
  }
  for (uint32_t i = 0; i < COUNT_OF(rules); i++) {
    myr_behaviour_init(&rules[i], sizeof *rules, (myr_behaviour_type)(MYR_STEER_SEPARATE + i));
    rules[i].range = 1;
  }
  myr_steering_init(&steering, sizeof steering);
  steering.behaviours = rules;
  steering.behaviour_count = COUNT_OF(rules);
  for (int step = 0; step < FLOCK_STEPS; step++) {
    double start = myr_cpu_seconds(NULL);
    if (myr_steerer_run(steerer, &steering, &agents, NULL) != MYR_OK ||
        myr_agents_move(&agents, FLOCK_DT, NULL) != MYR_OK)
      return false;
    wrap(agents.x);
    wrap(agents.z);
    *best = fmin(*best, (myr_cpu_seconds(NULL) - start) / FLOCK_SIZE);
  }
  return true;
}

static void run_flock(bench_run *run) {
  myr_steerer_def def = {.size = sizeof def, .capacity = FLOCK_SIZE, .flies = true};
  myr_steerer *steerer;
  myr_error error;
  double y = INFINITY, flat = INFINITY, flying = INFINITY;
  bool is_exact = true;
  if (!bench_ok(run, myr_steerer_create(&def, &steerer, &error), &error))
    return;
  for (int round = 0; round < ROUNDS; round++) {
    measure_yardstick(&y);
    is_exact &= time_steps(steerer, false, &flat) && time_steps(steerer, true, &flying);
  }
  report_check(run, "no neighbour was left out", is_exact);
  report_figure(run, "Y", y * 1e9, "ns each");
  report_in_y(run, "flocking", flat, y, 2);
  report_figure(run, "flocking in three dimensions", flying * 1e9, "ns each");
  myr_steerer_destroy(steerer);
}

const benchmark flock_benchmark = {
    "flock",
    "100,000 agents with 12 neighbours each separate, align and cohere. Myriad's rows stay in "
    "random\n"
    "order, and are checked and sorted on every step. CPU time of the quickest of 150 steps.",
    run_flock};
