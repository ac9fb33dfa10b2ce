/* Foci, and the tiers that slow the thinking of those far from them. */
#include "world/world.h"

#include <string.h>

void myr_tier_intervals(const myr_population *p, myr_time intervals[MYR_TIER_FAR + 1]) {
  double seconds = myr_max(p->def.think_interval, myr_seconds(p->world->dt));
  intervals[MYR_TIER_NEAR] = myr_time_from_seconds(p->def.think_interval);
  intervals[MYR_TIER_MID] = myr_time_from_seconds(seconds * p->def.mid_slowdown);
  intervals[MYR_TIER_FAR] = myr_time_from_seconds(seconds * p->def.far_slowdown);
}

/* One that has come nearer does not sit out the rest of a long interval. */
static void hurry(const myr_population *p, uint32_t row, myr_time interval) {
  myr_time now = p->state.now, due = p->served[row] + interval;
  due = myr_time_reached(now, due) ? now : due;
  if (!myr_time_reached(p->due[row], due))
    return;
  p->due[row] = due;
  if (p->sight && myr_time_reached(p->observers.due[row], due))
    p->observers.due[row] = due;
}

static void sort_population(const myr_population *p, const myr_vec3 *foci, uint32_t focus_count) {
  enum { RETIER_BLOCK = 256 };
  myr_time intervals[MYR_TIER_FAR + 1];
  myr_tier_intervals(p, intervals);
  for (uint32_t first = 0; first < myr_live(p); first += RETIER_BLOCK) {
    uint8_t before[RETIER_BLOCK], *tiers = p->tiers + first;
    uint32_t count = myr_min_u32(myr_live(p) - first, RETIER_BLOCK);
    memcpy(before, tiers, count);
    myr_tiers_update(p->def.tiers, foci, focus_count, p->x + first, p->y + first, p->z + first,
                     count, tiers);
    count = memcmp(before, tiers, count) != 0 ? count : 0;
    for (uint32_t i = 0; i < count; i++)
      if (tiers[i] < before[i])
        hurry(p, first + i, intervals[tiers[i]]);
  }
}

static void sort_everybody(const myr_world *world) {
  myr_vec3 foci[MYR_MAX_FOCI];
  uint32_t count = 0;
  for (uint32_t left = world->foci.in_use; left; left &= left - 1)
    foci[count++] = world->foci.points[myr_lowest_bit(left)];
  for (uint32_t i = 0; i < world->population_count; i++)
    sort_population(world->populations[i], foci, count);
}

void myr_sort_into_tiers(myr_world *world) {
  if (world->foci.in_use)
    sort_everybody(world);
}

void myr_apply_focus(myr_world *world, const myr_command *command) {
  myr_foci *foci = &world->foci;
  uint32_t bit = 1U << command->index, before = foci->in_use;
  bool is_set = !isnan(command->point.x);
  foci->in_use = is_set ? before | bit : before & ~bit;
  foci->points[command->index] = is_set ? command->point : (myr_vec3){0};
  if (before && !foci->in_use) /* from now on no tick looks at the tiers */
    sort_everybody(world);
}
