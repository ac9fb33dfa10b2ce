/* The tick: its clock, and its stages in order. */
#include "base/jobs.h"
#include "world/world.h"

#include <string.h>

static void publish(myr_world *world) {
  myr_stats *stats = &world->stats;
  for (uint32_t i = 0; i < MYR_WORK_SLOTS; i++) {
    stats->peak_work[i] = myr_max_u32(stats->peak_work[i], stats->work[i]);
    stats->total_work[i] += stats->work[i];
  }
  stats->ticks++;
}

static const struct {
  const char *name;
  void (*run)(myr_world *world);
} stages[] = {
    {"commands", myr_stage_commands}, {"index", myr_stage_index},     {"sense", myr_stage_sense},
    {"think", myr_stage_think},       {"act", myr_stage_act},         {"route", myr_stage_route},
    {"steer", myr_stage_steer},       {"collide", myr_stage_collide}, {"publish", publish},
};

const char *myr_stage_name(myr_stage stage) {
  return (uint32_t)stage < MYR_COUNT_OF(stages) ? stages[stage].name : NULL;
}

static void advance_clock(myr_world *world, double dt) {
  double units = (dt < world->def.max_dt ? dt : world->def.max_dt) * MYR_TIME_UNITS_PER_SECOND;
  double whole = (double)(uint32_t)(units + 0.5);
  if (fabs(units - whole) < whole * 1e-6) /* 1.0f / 60 is meant as exactly 960 units */
    units = whole;
  units += world->state.carried;
  world->dt = (myr_time)units;
  world->state.carried = units - world->dt;
  world->state.now += world->dt;
  world->state.elapsed += world->dt;
  world->state.tick += world->dt != 0;

  memset(world->stats.work, 0, sizeof world->stats.work);
}

static void run_stages(myr_world *world, myr_stage first, myr_stage last, double dt) {
  myr_notify(world, (myr_input){MYR_INPUT_RUN, first, last, &dt, sizeof dt});
  uint64_t mode = myr_float_mode_enter();
  world->game_has_run = false;
  if (first == MYR_STAGE_COMMANDS) {
    world->given_dt = dt;
    advance_clock(world, dt);
  }
  world->in_callback = true;
  double before = world->def.clock ? world->def.clock(world->def.context) : 0;
  for (uint32_t stage = first; world->dt && stage <= (uint32_t)last; stage++) {
    stages[stage].run(world);
    if (world->game_has_run)
      myr_hand_over(world, (myr_handover){.everything = true});
    double after = world->def.clock ? world->def.clock(world->def.context) : 0;
    world->stats.stage_seconds[stage] += after - before;
    before = after;
  }
  world->in_callback = false;
  world->next_stage = last == MYR_STAGE_PUBLISH ? MYR_STAGE_COMMANDS : (myr_stage)(last + 1);
  myr_float_mode_leave(mode);
  if (last == MYR_STAGE_PUBLISH && world->dt)
    myr_notify(world, (myr_input){.type = MYR_INPUT_TICKED});
}

myr_status myr_refuse_mid_tick(myr_world *world, const char *what) {
  MYR_TRY(myr_refuse_in_parallel(world));
  return myr_is_mid_tick(world) ? myr_fail(&world->error, MYR_BUSY, "%s mid-tick", what) : MYR_OK;
}

myr_status myr_run_stages(myr_world *world, myr_stage first, myr_stage last, double dt) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (world->in_callback)
    return myr_fail(&world->error, MYR_BUSY, "a world cannot be stepped from its own callback");
  if (!(dt >= 0 && dt <= DBL_MAX))
    return myr_fail(&world->error, MYR_INVALID, "dt must be finite and not negative, not %g", dt);
  if (first == MYR_STAGE_COMMANDS && world->next_stage == first)
    world->events.count = world->events.lifecycle_count = 0;
  if (dt == 0)
    return MYR_OK;
  if (first != world->next_stage)
    return myr_fail(&world->error, MYR_BUSY, "the next stage of this tick is '%s'",
                    stages[world->next_stage].name);
  if (first != MYR_STAGE_COMMANDS && dt != world->given_dt)
    return myr_fail(&world->error, MYR_INVALID, "this tick began with a dt of %g, not %g",
                    world->given_dt, dt);
  run_stages(world, first, last, dt);
  return MYR_OK;
}

myr_status myr_world_step(myr_world *world, double dt) {
  return myr_run_stages(world, MYR_STAGE_COMMANDS, MYR_STAGE_PUBLISH, dt);
}

myr_status myr_world_run_stage(myr_world *world, myr_stage stage, double dt) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!myr_stage_name(stage))
    return myr_fail(&world->error, MYR_INVALID, "%d is not a stage", (int)stage);
  return myr_run_stages(world, stage, stage, dt);
}

uint64_t myr_world_tick_count(const myr_world *world) {
  return world->state.tick;
}

double myr_world_seconds(const myr_world *world) {
  return (double)world->state.elapsed / MYR_TIME_UNITS_PER_SECOND;
}
