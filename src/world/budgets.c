/* What MYR_AUTOMATIC comes to, for the kinds of work that many members may want at once. Such a cap
 * is about twice the usual work, so it spreads a burst and holds up no steady scene. */
#include "world/world.h"

enum { LEAST_TURNS = 1024, LEAST_SWEEPS = 1024, LEAST_SCANS = 4096 };
enum { USUAL_TICKS = 16 /* over which the usual work is averaged */ };

static void set_automatic(myr_world *world, myr_work work, uint32_t expected, uint32_t least) {
  uint64_t cap = 2ULL * myr_max_u32(expected, world->state.usual_work[work]) + least;
  world->tick.automatic[work] = cap < MYR_AUTOMATIC ? (uint32_t)cap : MYR_AUTOMATIC;
}

/* The decisions that fall in this tick, on average, with everybody in the near tier. */
static uint32_t expected_turns(const myr_population *p) {
  myr_time dt = p->world->dt,
           interval = myr_max_u32(myr_time_from_seconds(p->def.think_interval), dt);
  return (uint32_t)(((uint64_t)myr_live(p) * dt + interval - 1) / interval);
}

void myr_choose_automatic_budgets(myr_world *world) {
  uint32_t decisions = 0, looks = 0, flyers = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint32_t turns = p->state.paused ? 0 : expected_turns(p);
    decisions += p->binding ? turns : 0;
    looks += p->def.sees || p->own.sees ? turns : 0;
    flyers += p->def.flies ? myr_live(p) : 0;
  }
  set_automatic(world, MYR_WORK_DECISIONS, decisions, LEAST_TURNS);
  set_automatic(world, MYR_WORK_PERCEPTION, looks, LEAST_TURNS);
  set_automatic(world, MYR_WORK_SWEEPS, flyers / 8, LEAST_SWEEPS);
  set_automatic(world, MYR_WORK_SLOT_SCANS, 0, LEAST_SCANS);
}

/* It is state, so it is kept only for the kinds whose caps follow it. */
void myr_note_usual_work(myr_world *world) {
  static const myr_work kinds[] = {MYR_WORK_DECISIONS, MYR_WORK_PERCEPTION, MYR_WORK_SWEEPS,
                                   MYR_WORK_SLOT_SCANS};
  for (size_t i = 0; i < MYR_COUNT_OF(kinds); i++) {
    myr_work work = kinds[i];
    uint64_t earlier = (uint64_t)world->state.usual_work[work] * (USUAL_TICKS - 1);
    world->state.usual_work[work] = (uint32_t)((earlier + world->tick.spent[work]) / USUAL_TICKS);
  }
}
