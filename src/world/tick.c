/* The tick: its clock, and its stages in order. */
#include "myriad/snapshot.h"
#include "world/world.h"

#include <string.h>

/* A stage's hooks with the gaps closed up, since most systems have no part in most stages. */
typedef struct myr_stage_plan {
  myr_world *world;
  uint32_t begin_count, each_count, end_count, alongside_count;
  void (*begin[MYR_MAX_SYSTEMS])(myr_world *world);
  void (*each[MYR_MAX_SYSTEMS])(myr_population *p);
  void (*end[MYR_MAX_SYSTEMS])(myr_world *world);
  void (*alongside[MYR_MAX_SYSTEMS])(myr_world *world);
  uint8_t owners[MYR_MAX_SYSTEMS]; /* the system of each of `each` */
} myr_stage_plan;

myr_status myr_reserve_plans(myr_world *world, myr_error *error) {
  world->plans = myr_world_take(world, MYR_STAGE_PUBLISH, sizeof *world->plans);
  if (!world->plans)
    return myr_fail_memory(error, "a world");
  myr_plan_stages(world);
  return MYR_OK;
}

static void add_to_plan(myr_stage_plan *plan, const myr_stage_work *work, uint32_t system) {
  plan->begin[plan->begin_count] = work->begin;
  plan->begin_count += work->begin != NULL;
  plan->each[plan->each_count] = work->each;
  plan->owners[plan->each_count] = (uint8_t)system;
  plan->each_count += work->each != NULL;
  plan->end[plan->end_count] = work->end;
  plan->end_count += work->end != NULL;
  plan->alongside[plan->alongside_count] = work->alongside;
  plan->alongside_count += work->alongside != NULL;
}

void myr_plan_stages(myr_world *world) {
  for (uint32_t stage = 0; stage < MYR_STAGE_PUBLISH; stage++)
    world->plans[stage] = (myr_stage_plan){.world = world};
  for (uint32_t system = 0; world->systems[system]; system++) {
    bool has_work = !world->systems[system]->needs_members;
    for (uint32_t i = 0; !has_work && i < world->population_count; i++)
      has_work = world->populations[i]->system_states[system] != NULL;
    for (uint32_t stage = 0; has_work && stage < MYR_STAGE_PUBLISH; stage++)
      add_to_plan(&world->plans[stage], &world->systems[system]->stages[stage], system);
  }
}

static void run_alongside(void *data) {
  const myr_stage_plan *plan = data;
  for (uint32_t i = 0; i < plan->alongside_count; i++)
    plan->alongside[i](plan->world);
}

static void run_systems(myr_world *world, myr_stage stage) {
  myr_stage_plan *plan = &world->plans[stage];
  world->tick.side_job = (myr_side_job){plan->alongside_count ? run_alongside : NULL, plan};
  for (uint32_t i = 0; i < plan->begin_count; i++)
    plan->begin[i](world);
  if (myr_take_side_job(world).run)
    run_alongside(plan);
  if (stage == MYR_STAGE_COMMANDS)
    myr_apply_commands(world);
  for (uint32_t nth = 0; plan->each_count && nth < world->population_count; nth++) {
    myr_population *p = world->populations[nth];
    for (uint32_t i = 0; i < plan->each_count; i++)
      if (p->system_states[plan->owners[i]])
        plan->each[i](p);
  }
  for (uint32_t i = 0; i < plan->end_count; i++)
    plan->end[i](world);
  if (stage == MYR_STAGE_COMMANDS)
    myr_choose_automatic_budgets(world);
  myr_close_events(world);
  memcpy(world->stats.work, world->tick.spent, sizeof world->stats.work);
}

static void publish(myr_world *world) {
  myr_stats *stats = &world->stats;
  for (uint32_t i = 0; i < MYR_WORK_SLOTS; i++) {
    stats->peak_work[i] = myr_max_u32(stats->peak_work[i], stats->work[i]);
    stats->total_work[i] += stats->work[i];
  }
  stats->ticks++;
  myr_note_usual_work(world);
}

const char *myr_stage_name(myr_stage stage) {
  static const char *const names[] = {"commands", "index", "sense",   "think",  "act",
                                      "route",    "steer", "collide", "publish"};
  return (uint32_t)stage < MYR_COUNT_OF(names) ? names[stage] : NULL;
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

  memset(world->tick.spent, 0, sizeof world->tick.spent);
  memset(world->stats.work, 0, sizeof world->stats.work);
}

static void run_stages(myr_world *world, myr_stage first, myr_stage last, double dt) {
  myr_notify(world, (myr_input){MYR_INPUT_RUN, first, last, &dt, sizeof dt});
  uint64_t mode = myr_float_mode_enter();
  world->game_has_run = false;
  if (first == MYR_STAGE_COMMANDS) {
    world->tick.given_dt = dt;
    advance_clock(world, dt);
  }
  world->in_callback = true;
  double before = world->def.clock ? world->def.clock(world->def.context) : 0;
  for (uint32_t stage = first; world->dt && stage <= (uint32_t)last; stage++) {
    world->epoch++;
    if (stage == MYR_STAGE_PUBLISH)
      publish(world);
    else
      run_systems(world, (myr_stage)stage);
    if (world->game_has_run)
      myr_hand_over(world, (myr_handover){.everything = true});
    double after = world->def.clock ? world->def.clock(world->def.context) : 0;
    world->stats.stage_seconds[stage] += after - before;
    before = after;
  }
  world->in_callback = false;
  world->epoch++;
  world->tick.next_stage = last == MYR_STAGE_PUBLISH ? MYR_STAGE_COMMANDS : (myr_stage)(last + 1);
  myr_float_mode_leave(mode);
  if (last == MYR_STAGE_PUBLISH && world->dt)
    myr_notify(world, (myr_input){.type = MYR_INPUT_TICKED});
}

myr_status myr_run_stages(myr_world *world, myr_stage first, myr_stage last, double dt) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (world->in_callback)
    return myr_fail(&world->error, MYR_BUSY, "a world cannot be stepped from its own callback");
  if (!(dt >= 0 && dt <= DBL_MAX))
    return myr_fail(&world->error, MYR_INVALID, "dt must be finite and not negative, not %g", dt);
  if (first == MYR_STAGE_COMMANDS && world->tick.next_stage == first)
    myr_clear_events(world);
  if (dt == 0)
    return MYR_OK;
  if (first != world->tick.next_stage)
    return myr_fail(&world->error, MYR_BUSY, "the next stage of this tick is '%s'",
                    myr_stage_name(world->tick.next_stage));
  if (first != MYR_STAGE_COMMANDS && dt != world->tick.given_dt)
    return myr_fail(&world->error, MYR_INVALID, "this tick began with a dt of %g, not %g",
                    world->tick.given_dt, dt);
  run_stages(world, first, last, dt);
  return world->replayer ? MYR_OK : myr_take_failure(world);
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

myr_status myr_world_repeat_requests(myr_world *world) {
  MYR_TRY(myr_refuse_mid_tick(world, "requests cannot be repeated"));
  world->in_callback = true;
  for (uint32_t i = 0; i < world->population_count; i++)
    MYR_EACH_HOOK_OF (system, world->populations[i], repeat_requests)
      system->repeat_requests(world->populations[i]);
  world->in_callback = false;
  return MYR_OK;
}
