/* Sharing out looks and rays, and asking the ground or the host what is in the way. */
#include "systems/pick/pick.h"
#include "systems/sight/sight.h"
#include "systems/sort/sort.h"

enum { RAY_BATCH = 64 };

static uint64_t picked_target(void *context, uint32_t row) {
  const myr_binding *b = ((const myr_population *)context)->binding;
  return myr_mind_target(b->program, myr_mind_at(b->program, &b->minds, row));
}

static bool locate_target(void *context, uint64_t id, myr_vec3 *position) {
  const myr_world *world = ((const myr_population *)context)->world;
  uint32_t row = myr_row_of(world, id);
  if (row < MYR_SLOT_PENDING && position)
    *position = myr_position(myr_population_of(world, id), row);
  return row < MYR_SLOT_PENDING;
}

static uint32_t seen_by(void *context, uint64_t observer) {
  const myr_population *p = context;
  uint32_t row = myr_row_of(p->world, observer);
  return row < myr_live(p) ? MYR_OWN(p, row, sees) : p->def.sees;
}

/* It is asked only of a target that has been located. */
static uint32_t category_of_target(void *context, uint64_t id) {
  const myr_world *world = ((const myr_population *)context)->world;
  return MYR_OWN(myr_population_of(world, id), myr_row_of(world, id), category);
}

static myr_watchers watchers_of(const myr_population *p) {
  bool sides_change = myr_targets_of(p->world)->sides_change;
  myr_observers *observers = &myr_seers_of(p)->observers;
  observers->count = myr_live(p);
  observers->facing_x = p->members.facing_x; /* a later system adds these columns */
  observers->facing_z = p->members.facing_z;
  return (myr_watchers){observers,
                        {.tree = myr_targets_of(p->world)->index},
                        myr_held_targets(p),
                        picked_target,
                        locate_target,
                        sides_change ? seen_by : NULL,
                        sides_change ? category_of_target : NULL};
}

void myr_forget_departed(myr_world *world, const myr_jobs *jobs) {
  uint32_t categories = world->departed | world->retired;
  myr_suspects suspects = {world->departed ? NULL : world->retired_slots, MYR_RETIRED_WORDS - 1};
  if (!categories)
    return;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (!(p->own.sees || p->def.sees & categories) || !myr_seers_of(p) || !myr_seers_of(p)->sight)
      continue;
    myr_watchers watchers = watchers_of(p);
    myr_sight_forget_gone(myr_seers_of(p)->sight, &watchers, suspects, jobs);
  }
  world->departed = world->retired = 0;
  memset(world->retired_slots, 0, sizeof world->retired_slots);
}

static void index_own_category(const myr_population *p, myr_point_tree *tree, uint32_t category) {
  for (uint32_t first = 0, end; first < myr_live(p); first = end + 1) {
    for (end = first; end < myr_live(p) && p->own.category[end] == category;)
      end++;
    if (end > first)
      myr_point_tree_add(tree, p->ids + first, p->x + first, p->y + first, p->z + first,
                         end - first);
  }
}

/* All the bits of a column, or else `usual`. */
static uint32_t bits_among(const myr_population *p, const uint32_t *column, uint32_t usual) {
  uint32_t bits = column ? 0 : usual;
  for (size_t row = 0, live = column ? myr_live(p) : 0; row < live; row++)
    bits |= column[row];
  return bits;
}

static void index_category(const myr_world *world, myr_point_tree *tree, uint32_t category) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (p->own.category)
      index_own_category(p, tree, category);
    else if (p->def.category == category)
      myr_point_tree_add(tree, p->ids, p->x, p->y, p->z, myr_live(p));
  }
  myr_point_tree_plant(tree, category);
}

void myr_index_targets(myr_world *world) {
  const myr_targets *targets = myr_targets_of(world);
  uint32_t present = 0, seen = 0;
  if (!targets->index)
    return;
  myr_forget_departed(world, &world->def.jobs);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    present |= bits_among(p, p->own.category, p->def.category);
    seen |= bits_among(p, p->own.sees, p->def.sees);
  }
  myr_point_tree_clear(targets->index);
  for (uint32_t left = present & seen & targets->categories; left; left &= left - 1)
    index_category(world, targets->index, 1U << myr_lowest_bit(left));
  myr_point_tree_build(targets->index, &world->def.jobs);
}

static bool is_looking(const myr_population *p) {
  return myr_seers_of(p) && !p->state.paused;
}

/* Where no ray has to wait, each look is whole in itself, and so can run on any thread. */
static uint32_t let_look(myr_population *p, uint32_t steps, uint32_t ray_budget) {
  myr_world *world = p->world;
  myr_sight *sight = myr_seers_of(p)->sight;
  myr_watchers watchers = watchers_of(p);
  if (ray_budget == MYR_UNLIMITED && !world->def.request_rays)
    return myr_sight_look_at_once(sight, &watchers, world->ground, &world->def.jobs, steps,
                                  world->scratch.bytes, &myr_targets_of(world)->free_rays);
  /* With no rays to spend, looks still run until one needs a ray. */
  ray_budget = myr_max_u32(ray_budget, 1);
  if (world->def.request_rays)
    myr_sight_resume_looks(sight, &watchers, NULL, ray_budget);
  return myr_sight_start_looks(sight, &watchers, steps, ray_budget);
}

static myr_ray_request ray_request_of(const myr_world *world, const myr_sight_ray *ray) {
  return (myr_ray_request){ray->from, ray->to, myr_subject_of(world, ray->observer),
                           myr_subject_of(world, ray->target), ray->ticket & ~MYR_PICK_TICKET};
}

static uint32_t ask_host_for_rays(myr_population *p, uint32_t allowance) {
  myr_world *world = p->world;
  myr_sight_ray rays[RAY_BATCH];
  myr_ray_request requests[RAY_BATCH];
  uint32_t asked = 0, count;
  while ((count = myr_sight_take_rays(myr_seers_of(p)->sight, rays,
                                      myr_min_u32(allowance - asked, RAY_BATCH)))) {
    for (uint32_t i = 0; i < count; i++)
      requests[i] = ray_request_of(world, &rays[i]);
    if (!world->is_headless)
      world->def.request_rays(world->def.context, world, requests, count);
    myr_hand_over(world, (myr_handover){0});
    asked += count;
  }
  return asked;
}

static uint32_t cast(myr_population *p, uint32_t allowance) {
  myr_sight *sight = myr_seers_of(p)->sight;
  myr_watchers watchers = watchers_of(p);
  const myr_ground *ground = p->world->def.request_rays ? NULL : &p->world->ground;
  uint32_t rays = myr_sight_resume_looks(sight, &watchers, ground, allowance);
  rays += ground ? myr_sight_cast_on(sight, *ground, allowance - rays)
                 : ask_host_for_rays(p, allowance);
  myr_sight_remember_looks(sight, &watchers);
  return rays;
}

/* While rays are plentiful, a cap on them need not make looks queue. Adds to `*rays`. */
static uint32_t look_within(myr_population *p, uint32_t steps, uint32_t max_rays, uint32_t *rays) {
  myr_world *world = p->world;
  myr_watchers watchers = watchers_of(p);
  uint32_t spent;
  if (world->def.request_rays)
    return 0;
  steps = myr_sight_look_within(myr_seers_of(p)->sight, &watchers, world->ground, &world->def.jobs,
                                steps, max_rays, world->scratch.bytes, &spent);
  *rays += spent;
  return steps;
}

static bool shares_budgets(const myr_population *p) {
  return is_looking(p) && !p->def.has_own_sight_budget;
}

static uint32_t serve_looks(void *context, uint32_t claimant, uint32_t allowance) {
  myr_world *world = context;
  myr_population *p = world->populations[claimant];
  uint32_t cap = world->def.budgets[MYR_WORK_RAYS], steps = 0;
  if (!shares_budgets(p))
    return 0;
  if (cap != MYR_UNLIMITED)
    steps = look_within(p, allowance,
                        myr_budget_left(world, MYR_WORK_RAYS) / myr_targets_of(world)->sharers,
                        &world->tick.spent[MYR_WORK_RAYS]);
  return steps + let_look(p, allowance - steps, cap);
}

static uint32_t serve_rays(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  return shares_budgets(p) ? cast(p, allowance) : 0;
}

static void look_on_own_budget(myr_population *p) {
  uint32_t steps = 0, rays = 0;
  if (p->def.ray_budget != MYR_UNLIMITED)
    steps = look_within(p, p->def.perception_budget, p->def.ray_budget, &rays);
  for (uint32_t before = MYR_NONE; steps + rays != before;) {
    before = steps + rays;
    steps += let_look(p, p->def.perception_budget - steps, p->def.ray_budget);
    rays += cast(p, p->def.ray_budget - rays);
  }
  p->world->tick.spent[MYR_WORK_PERCEPTION] += steps;
  p->world->tick.spent[MYR_WORK_RAYS] += rays;
}

void myr_perceive(myr_world *world) {
  myr_targets_of(world)->sharers = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!is_looking(p))
      continue;
    myr_targets_of(world)->sharers += shares_budgets(p);
    myr_watchers watchers = watchers_of(p);
    myr_sight_begin(myr_seers_of(p)->sight, p->state.now,
                    (double)world->dt / MYR_TIME_UNITS_PER_SECOND);
    myr_sight_remember_looks(myr_seers_of(p)->sight,
                             &watchers); /* what the host has answered since */
  }
  /* Looks and rays take turns until neither can go on, because a sight holds only so many rays. */
  for (uint32_t done = 1; done;) {
    done = myr_share_budget(world, MYR_WORK_PERCEPTION, serve_looks);
    done += myr_share_budget(world, MYR_WORK_RAYS, serve_rays);
  }
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!is_looking(p))
      continue;
    if (p->def.has_own_sight_budget)
      look_on_own_budget(p);
    const myr_admission *admission = myr_sight_admission(myr_seers_of(p)->sight);
    myr_fence_cursor(p, admission->cursor, admission->scanned);
  }
  uint32_t *spent = &world->tick.spent[MYR_WORK_RAYS];
  *spent += myr_min_u32(myr_targets_of(world)->free_rays, UINT32_MAX - *spent);
  myr_targets_of(world)->free_rays = 0;
}

void myr_repeat_rays(const myr_population *p) {
  myr_world *world = p->world;
  myr_sight_ray ray;
  for (uint32_t nth = 0;
       world->def.request_rays && myr_sight_next_open_ray(myr_seers_of(p)->sight, &nth, &ray);) {
    myr_ray_request request = ray_request_of(world, &ray);
    world->def.request_rays(world->def.context, world, &request, 1);
  }
}

/* A look's ticket has lost its top bit, so it may stand for either of two. */
static bool take_ray_answer(const myr_population *p, uint32_t ticket, bool clear) {
  if (ticket & MYR_PICK_TICKET)
    return myr_answer_line(p, ticket, clear);
  const myr_seers *all = myr_seers_of(p);
  return all && (myr_sight_answer(all->sight, ticket, clear) == MYR_OK ||
                 myr_sight_answer(all->sight, ticket | MYR_PICK_TICKET, clear) == MYR_OK);
}

myr_status myr_world_answer_ray(myr_world *world, const myr_ray_request *ray, bool clear) {
  MYR_TRY(myr_refuse_in_parallel(world));
  myr_population_id id = myr_member_population(world, ray->observer);
  if (!id.generation || !take_ray_answer(world->slots[id.index].population, ray->ticket, clear))
    return myr_fail(&world->error, MYR_STALE, "this ray was answered already, or is not needed");
  myr_notify(
      world,
      (myr_input){.type = MYR_INPUT_RAY, .index = id.index, .id = ray->ticket * 2ULL + clear});
  return MYR_OK;
}
