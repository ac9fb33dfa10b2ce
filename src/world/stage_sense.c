/* The third stage: members look, those whose decision is due are admitted, and they listen. */
#include "crowd/crowd.h"
#include "schedule/share.h"
#include "sense/sense.h"
#include "world/flight.h"

enum { RAY_BATCH = 64 };

static bool is_looking(const myr_population *p) {
  return p->sight && !p->state.paused;
}

static uint32_t let_look(myr_population *p, uint32_t steps, uint32_t ray_budget) {
  /* With no rays to spend, looks still run until one needs a ray. */
  return myr_sight_look(p->sight, &p->observers, p->world->targets, steps,
                        myr_max_u32(ray_budget, 1));
}

myr_ray_request myr_ray_request_of(const myr_world *world, const myr_sight_ray *ray) {
  return (myr_ray_request){ray->from, ray->to, myr_subject_of(world, ray->observer),
                           myr_subject_of(world, ray->target), ray->ticket};
}

static uint32_t ask_host_for_rays(myr_population *p, uint32_t allowance) {
  myr_world *world = p->world;
  myr_sight_ray rays[RAY_BATCH];
  myr_ray_request requests[RAY_BATCH];
  uint32_t asked = 0, count;
  while ((count = myr_sight_take_rays(p->sight, rays, myr_min_u32(allowance - asked, RAY_BATCH)))) {
    for (uint32_t i = 0; i < count; i++)
      requests[i] = myr_ray_request_of(world, &rays[i]);
    if (!world->is_headless)
      world->def.request_rays(world->def.context, world, requests, count);
    myr_hand_over(world, (myr_handover){0});
    asked += count;
  }
  return asked;
}

static uint32_t cast(myr_population *p, uint32_t allowance) {
  uint32_t rays = p->world->def.request_rays
                      ? ask_host_for_rays(p, allowance)
                      : myr_sight_cast(p->sight, p->world->terrain, allowance);
  myr_sight_remember(p->sight, &p->observers);
  return rays;
}

static uint32_t serve_looks(void *context, uint32_t claimant, uint32_t allowance) {
  const myr_world *world = context;
  myr_population *p = world->populations[claimant];
  if (!is_looking(p) || p->def.has_own_sight_budget)
    return 0;
  return let_look(p, allowance, world->def.budgets[MYR_WORK_RAYS]);
}

static uint32_t serve_rays(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  return is_looking(p) && !p->def.has_own_sight_budget ? cast(p, allowance) : 0;
}

static uint32_t share(myr_world *world, myr_work work, myr_serve_fn *serve) {
  uint32_t done = myr_share(myr_budget_left(world, work), world->population_count,
                            &world->state.turns[work], serve, world);
  world->stats.work[work] += done;
  return done;
}

static void look_on_own_budget(myr_population *p) {
  uint32_t steps = 0, rays = 0;
  for (uint32_t before = MYR_NONE; steps + rays != before;) {
    before = steps + rays;
    steps += let_look(p, p->def.perception_budget - steps, p->def.ray_budget);
    rays += cast(p, p->def.ray_budget - rays);
  }
  p->world->stats.work[MYR_WORK_PERCEPTION] += steps;
  p->world->stats.work[MYR_WORK_RAYS] += rays;
}

static void perceive(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!is_looking(p))
      continue;
    p->observers.count = myr_live(p);
    world->stats.crowded_looks -= myr_sight_crowded_looks(p->sight);
    myr_sight_begin(p->sight, p->state.now, (double)world->dt / MYR_TIME_UNITS_PER_SECOND);
    myr_sight_remember(p->sight, &p->observers); /* what the host has answered since */
  }
  /* Looks and rays take turns until neither can go on, because a sight holds only so many rays. */
  for (uint32_t done = 1; done;) {
    done = share(world, MYR_WORK_PERCEPTION, serve_looks);
    done += share(world, MYR_WORK_RAYS, serve_rays);
  }
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!is_looking(p))
      continue;
    if (p->def.has_own_sight_budget)
      look_on_own_budget(p);
    world->stats.crowded_looks += myr_sight_crowded_looks(p->sight);
    myr_count_scanned(p, &p->state.look_scanned, myr_sight_admission(p->sight)->scanned);
  }
}

static uint32_t serve_decisions(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  if (!p->binding || p->state.paused)
    return 0;
  uint32_t admitted = myr_admission_take(&p->state.admission, p->due, myr_live(p), allowance,
                                         p->admitted + p->admitted_count);
  p->admitted_count += admitted;
  return admitted;
}

static void note_worst(float *worst, myr_time time) {
  *worst = myr_max(*worst, myr_seconds(time));
}

static void listen(myr_population *p) {
  myr_world *world = p->world;
  uint32_t sequence = myr_inbox_sequence(world->inbox);
  myr_time oldest_look = 0;
  for (uint32_t i = 0; i < p->admitted_count; i++) {
    uint32_t row = p->admitted[i];
    p->host.flags[row] &= (uint8_t)~MYR_HEARD_NOISE;
    if (p->sight)
      oldest_look = myr_max_u32(oldest_look, p->state.now - p->observers.looked[row]);
    if (p->heard_sequence[row] == sequence)
      continue;
    const myr_heard *heard = myr_inbox_listen(world->inbox, &p->heard_sequence[row],
                                              myr_position(p, row), p->hearing[row], p->def.hears);
    if (!heard)
      continue;
    p->host.flags[row] |= MYR_HEARD_NOISE;
    p->noise[row] = heard->noise.position;
    world->stats.noises_heard++;
    note_worst(&world->stats.worst_noise_delay, world->state.now - heard->time);
  }
  note_worst(&world->stats.worst_observation_age, oldest_look);
}

void myr_stage_sense(myr_world *world) {
  uint32_t *spare = world->crowd ? myr_crowd_spare(world->crowd) : NULL;
  perceive(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (spare && p->def.avoidance != MYR_AVOID_NONE) {
      p->admitted = spare;
      spare += p->def.capacity + 1;
    }
    p->admitted_count = 0;
    if (p->def.flies && !p->state.paused)
      myr_spread_alarm(p);
    myr_admission_begin(&p->state.admission, p->state.now,
                        (double)world->dt / MYR_TIME_UNITS_PER_SECOND);
  }
  share(world, MYR_WORK_DECISIONS, serve_decisions);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    note_worst(&world->stats.worst_decision_lateness, p->state.admission.worst_lateness);
    myr_count_scanned(p, &p->state.think_scanned, p->state.admission.scanned);
    listen(p);
    myr_sense_leaders(p);
  }
}

myr_status myr_world_answer_ray(myr_world *world, const myr_ray_request *ray, bool clear) {
  MYR_TRY(myr_refuse_in_parallel(world));
  myr_population_id id = myr_member_population(world, ray->observer);
  myr_sight *sight = id.generation ? world->slots[id.index].population->sight : NULL;
  if (!sight || myr_sight_answer(sight, ray->ticket, clear) != MYR_OK)
    return myr_fail(&world->error, MYR_STALE, "this ray was answered already, or has timed out");
  myr_notify(
      world,
      (myr_input){.type = MYR_INPUT_RAY, .index = id.index, .id = ray->ticket * 2ULL + clear});
  return MYR_OK;
}
