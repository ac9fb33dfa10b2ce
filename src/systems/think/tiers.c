/* Foci, and the tiers that slow the thinking of those far from them. */
#include "systems/think/think.h"

#include <string.h>

myr_status myr_check_tiers(const myr_population_def *def, myr_error *error) {
  const myr_tier_limits *limits = &def->tiers;
  MYR_TRY(myr_check_range(limits->near_end, 0, MYR_MAX_COORDINATE, "the near tier's end", error));
  MYR_TRY(myr_check_range(limits->mid_end, limits->near_end, MYR_MAX_COORDINATE,
                          "the mid tier's end", error));
  MYR_TRY(myr_check_range(limits->hysteresis, 0, MYR_MAX_COORDINATE, "hysteresis", error));
  /* So that no interval comes near the clock's half turn of 10 hours. */
  double most = 14400 / myr_max(def->think_interval, 14.4F);
  MYR_TRY(myr_check_range(def->mid_slowdown, 1, most, "mid_slowdown", error));
  return myr_check_range(def->far_slowdown, 1, most, "far_slowdown", error);
}

void myr_tier_intervals(const myr_population *p, myr_time intervals[MYR_TIER_FAR + 1]) {
  double seconds = myr_max(p->def.think_interval, myr_seconds(p->world->dt));
  intervals[MYR_TIER_NEAR] = myr_time_from_seconds(p->def.think_interval);
  intervals[MYR_TIER_MID] = myr_time_from_seconds(seconds * p->def.mid_slowdown);
  intervals[MYR_TIER_FAR] = myr_time_from_seconds(seconds * p->def.far_slowdown);
}

/* One that has come nearer does not sit out the rest of a long interval. */
static void hurry(const myr_population *p, uint32_t row, myr_time interval) {
  myr_time now = p->state.now, due = myr_thinkers_of(p)->served[row] + interval;
  myr_decide_soon(p, row, myr_time_reached(now, due) ? 0 : due - now);
}

enum { RETIER_BLOCK = 256, RETIERS_A_JOB = RETIER_BLOCK * 32 };

typedef struct retiering {
  const myr_population *population;
  myr_vec3 foci[MYR_MAX_FOCI];
  uint32_t focus_count;
} retiering;

static void retier_range(void *data, uint32_t begin, uint32_t end) {
  const retiering *job = data;
  const myr_population *p = job->population;
  myr_time intervals[MYR_TIER_FAR + 1];
  myr_tier_intervals(p, intervals);
  for (uint32_t first = begin; first < end; first += RETIER_BLOCK) {
    uint8_t before[RETIER_BLOCK], *tiers = myr_thinkers_of(p)->tiers + first;
    uint32_t count = myr_min_u32(end - first, RETIER_BLOCK);
    memcpy(before, tiers, count);
    myr_tiers_update(p->def.tiers, job->foci, job->focus_count, p->x + first, p->y + first,
                     p->z + first, count, tiers);
    count = memcmp(before, tiers, count) != 0 ? count : 0;
    for (uint32_t i = 0; i < count; i++)
      if (tiers[i] < before[i])
        hurry(p, first + i, intervals[tiers[i]]);
  }
}

static void sort_everybody(const myr_world *world) {
  retiering job = {0};
  for (uint32_t left = myr_thinking_of(world)->foci.in_use; left; left &= left - 1)
    job.foci[job.focus_count++] = myr_thinking_of(world)->foci.points[myr_lowest_bit(left)];
  for (uint32_t i = 0; i < world->population_count; i++) {
    job.population = world->populations[i];
    myr_parallel_for(&world->def.jobs, myr_live(job.population), RETIERS_A_JOB, retier_range, &job);
  }
}

void myr_sort_into_tiers(myr_world *world) {
  if (myr_thinking_of(world)->foci.in_use)
    sort_everybody(world);
}

myr_fate myr_apply_focus(myr_order *order) {
  const myr_world *world = order->world;
  const myr_command *command = &order->command;
  myr_foci *foci = &myr_thinking_of(world)->foci;
  uint32_t bit = 1U << command->index, before = foci->in_use;
  bool is_set = !isnan(command->point.x);
  foci->in_use = is_set ? before | bit : before & ~bit;
  foci->points[command->index] = is_set ? command->point : (myr_vec3){0};
  if (before && !foci->in_use) /* from now on no tick looks at the tiers */
    sort_everybody(world);
  return MYR_APPLIED;
}

myr_status myr_world_set_focus(myr_world *world, uint32_t focus, const myr_vec3 *position) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_range(focus, 0, MYR_MAX_FOCI - 1, "a focus's number", &world->error));
  return myr_enqueue_point(world, (myr_command){.type = MYR_COMMAND_FOCUS, .index = focus},
                           position, "the focus");
}
