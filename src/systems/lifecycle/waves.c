/* Waves. One stays in the command queue until all its members have spawned, so each place is
 * checked against the walls and the watchers of the tick in which it is used. */
#include "systems/lifecycle/lifecycle.h"

#include "base/simd.h"
#include "base/vec2.h"

enum { TRIES_A_MEMBER = 64, TRIES_TO_REFUSE = 4096 };

void myr_wave_init(myr_wave *wave, size_t size) {
  myr_sized_write(wave, size, &(myr_wave){.width = 2}, sizeof *wave);
}

/* A ring needs no second point, so its radius goes there. */
static myr_command pack_wave(const myr_wave *wave) {
  myr_vec3 none = {0, 0, 0}, radius = {wave->radius, 0, 0};
  bool is_usual = wave->shape == MYR_WAVE_USUAL;
  return (myr_command){.type = MYR_COMMAND_WAVE,
                       .subject = (uint64_t)wave->shape << 32 | wave->hidden_from,
                       .index = wave->count,
                       .value = wave->width,
                       .point = is_usual ? none : wave->from,
                       .second_point = is_usual                       ? none
                                       : wave->shape == MYR_WAVE_RING ? radius
                                                                      : wave->to};
}

static myr_wave unpack_wave(const myr_command *c) {
  return (myr_wave){.count = c->index,
                    .shape = (myr_wave_shape)(c->subject >> 32 & 3),
                    .from = c->point,
                    .to = c->second_point,
                    .radius = c->second_point.x,
                    .width = c->value,
                    .hidden_from = (uint32_t)c->subject};
}

static myr_status check_wave(const myr_wave *wave, myr_error *error) {
  MYR_TRY(myr_check_range(wave->shape, MYR_WAVE_USUAL, MYR_WAVE_RING, "a wave's shape", error));
  MYR_TRY(myr_check_range(wave->count, 0, MYR_MAX_CAPACITY, "a wave's count", error));
  MYR_TRY(myr_check_range(wave->width, 0, MYR_MAX_COORDINATE, "a wave's width", error));
  if (wave->shape == MYR_WAVE_USUAL)
    return MYR_OK;
  MYR_TRY(myr_check_position(wave->from, "a wave's 'from'", error));
  return wave->shape == MYR_WAVE_RING
             ? myr_check_range(wave->radius, 0, MYR_MAX_COORDINATE, "a wave's radius", error)
             : myr_check_position(wave->to, "a wave's 'to'", error);
}

static myr_vec3 point_on_band(const myr_wave *wave, uint64_t random) {
  float along = myr_unit(random), across = (myr_second_unit(random) - 0.5F) * wave->width;
  if (wave->shape == MYR_WAVE_RING)
    return myr_raised(
        myr_along2(myr_flat(wave->from), myr_direction(along * 2 * MYR_PI), wave->radius + across),
        wave->from.y);
  myr_vec3 at = myr_mix3(wave->from, wave->to, along);
  myr_vec2 way = myr_unit2(myr_sub2(myr_flat(wave->to), myr_flat(wave->from)));
  return myr_raised(myr_along2(myr_flat(at), myr_right_of(way), across), at.y);
}

static bool pick_open_place(const myr_population *p, const myr_wave *wave, uint64_t random,
                            myr_vec3 *at) {
  myr_ground ground = p->world->ground;
  float radius = myr_trait_bounds(&p->def.radius).high;
  myr_box box = myr_box_between(wave->from, wave->to);
  if (wave->shape == MYR_WAVE_USUAL)
    return myr_find_spawn_place(p, radius, random, at);
  if (wave->shape == MYR_WAVE_BOX && !p->def.flies)
    return myr_ground_random_point(ground, box, radius, random, at);
  *at = wave->shape == MYR_WAVE_BOX
            ? myr_raised(myr_point_in(myr_box_area(box), random),
                         myr_mix3(box.low, box.high, myr_unit(myr_mix(random, 1))).y)
            : point_on_band(wave, random);
  if (p->def.flies) {
    at->y = myr_clamp(at->y, p->def.flight_low.y, p->def.flight_high.y);
    return myr_is_position(*at);
  }
  if (!myr_is_position(*at))
    return false;
  at->y = myr_ground_nearest_height(ground, *at);
  return myr_ground_is_clear(myr_ground_at(ground, at->y), myr_flat(*at), myr_flat(*at), radius);
}

/* The furthest that any of those categories sees, or may once it has spawned. */
static float furthest_sight(const myr_world *world, uint32_t categories) {
  float furthest = 0;
  for (uint32_t i = 0; categories && i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    float least, most = 0;
    if (!p->own.category && !(p->def.category & categories))
      continue;
    if (myr_live(p))
      myr_find_bounds(world->def.simd, p->sight_range, myr_live(p), &least, &most);
    furthest = myr_max(furthest, myr_max(most, myr_trait_bounds(&p->def.sight).high));
  }
  return furthest;
}

typedef struct watched_place {
  myr_vec3 at;
  bool is_seen;
} watched_place;

/* Any way that a watcher may turn counts. */
static void look_at_place(void *context, myr_population *p, uint32_t row) {
  watched_place *w = context;
  w->is_seen = w->is_seen || (myr_distance3_squared(myr_position(p, row), w->at) <=
                                  p->sight_range[row] * p->sight_range[row] &&
                              myr_ground_can_see(p->world->ground, myr_position(p, row), w->at));
}

static bool is_watched(const myr_world *world, uint32_t categories, float sight, myr_vec3 at) {
  watched_place w = {at, false};
  for (uint32_t i = 0; categories && !w.is_seen && i < world->population_count; i++)
    myr_visit_area(world->populations[i], myr_area_round(world->populations[i], at, sight),
                   categories, look_at_place, &w);
  return w.is_seen;
}

/* `sight` is the furthest of those that it is hidden from. */
static bool find_wave_place(const myr_population *p, const myr_wave *wave, float sight,
                            uint32_t tries, myr_vec3 *at) {
  uint64_t random =
      myr_draw(p->world, myr_make_id(p->members.population.index, 0, myr_live(p)), MYR_DRAW_WAVE);
  for (uint32_t i = 0; i < tries; i++)
    if (pick_open_place(p, wave, myr_mix(random, i), at) &&
        !is_watched(p->world, wave->hidden_from, sight, *at))
      return true;
  return false;
}

/* One with no open ground would wait for ever. */
myr_status myr_check_wave_for(const myr_population *p, myr_wave wave, myr_error *error) {
  myr_vec3 at;
  MYR_TRY(check_wave(&wave, error));
  wave.hidden_from = 0;
  uint64_t mode = myr_float_mode_enter();
  bool has_ground =
      wave.shape == MYR_WAVE_USUAL ||
      find_wave_place(p, &wave, 0, wave.shape == MYR_WAVE_BOX ? 1 : TRIES_TO_REFUSE, &at);
  myr_float_mode_leave(mode);
  return has_ground ? MYR_OK
                    : myr_fail(error, MYR_INVALID,
                               "this wave of '%s' has no open ground to spawn on", p->def.name);
}

uint32_t myr_count_watched_spawns(const myr_population *p) {
  const myr_world *world = p->world;
  uint32_t count = 0;
  uint64_t mode = myr_float_mode_enter();
  for (const myr_command *c = world->commands; c < world->commands + world->state.command_count;
       c++) {
    if (c->type != MYR_COMMAND_WAVE || myr_population_of(world, c->id) != p)
      continue;
    myr_wave hidden = unpack_wave(c), open = hidden;
    myr_vec3 at;
    open.hidden_from = 0;
    if (!find_wave_place(p, &hidden, furthest_sight(world, hidden.hidden_from), TRIES_A_MEMBER,
                         &at) &&
        find_wave_place(p, &open, 0, TRIES_A_MEMBER, &at))
      count += c->index;
  }
  myr_float_mode_leave(mode);
  return count;
}

myr_status myr_population_spawn_wave(myr_world *world, myr_population_id population,
                                     const myr_wave *wave) {
  myr_population *p;
  myr_wave full;
  myr_wave_init(&full, sizeof full);
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(myr_sized_read(&full, sizeof full, wave, "myr_wave", &world->error));
  MYR_TRY(myr_check_wave_for(p, full, &world->error));
  return myr_enqueue_for_population(world, population, pack_wave(&full));
}

bool myr_is_wave_sound(const myr_world *world, const myr_command *c) {
  myr_wave wave = unpack_wave(c);
  (void)world;
  return check_wave(&wave, NULL) == MYR_OK;
}

myr_fate myr_apply_wave(myr_order *o) {
  const myr_population *p = o->population;
  if (!o->command.index)
    return MYR_APPLIED;
  return p->state.disabled || p->state.requested >= p->def.capacity ? MYR_DROPPED : MYR_WAITS;
}

static bool spawn_one(myr_population *p, const myr_wave *wave, float sight) {
  myr_placement place = {0};
  if (p->state.disabled || p->state.requested >= p->def.capacity || !p->state.free_count ||
      !myr_budget_left(p->world, MYR_WORK_LIFECYCLE))
    return false;
  if (!find_wave_place(p, wave, sight, TRIES_A_MEMBER, &place.position)) {
    p->world->stats.blocked_spawns++;
    return false;
  }
  uint32_t slot = myr_take_slot(p);
  if (!myr_spawn(p, slot, &place)) {
    myr_free_slot(p, slot);
    return false;
  }
  p->state.requested++;
  p->world->tick.spent[MYR_WORK_LIFECYCLE]++;
  return true;
}

static void serve_waves(myr_world *world, uint32_t most_each) {
  for (myr_command *c = world->commands; c < world->commands + world->state.command_count; c++) {
    myr_population *p = c->type == MYR_COMMAND_WAVE ? myr_population_of(world, c->id) : NULL;
    if (!p || p->members.population.generation != c->id >> 32)
      continue;
    const myr_wave wave = unpack_wave(c);
    float sight = furthest_sight(world, wave.hidden_from);
    for (uint32_t left = most_each; left && c->index && spawn_one(p, &wave, sight); left--)
      c->index--;
  }
}

/* What the automatic budget gives to waves. It holds back no other spawn or retirement, as a game
 * may count on those being done in one step. */
static uint32_t automatic_pace(const myr_world *world) {
  enum { LEAST_PACE = 512, MEMBERS_A_SPAWN = 64 };
  uint32_t pace = LEAST_PACE;
  for (uint32_t i = 0; i < world->population_count; i++)
    pace += myr_live(world->populations[i]) / MEMBERS_A_SPAWN;
  return pace;
}

/* Under a budget each first gets an equal share, so that a large one keeps no small one waiting. */
void myr_spawn_waves(myr_world *world) {
  uint32_t waves = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++)
    waves += world->commands[i].type == MYR_COMMAND_WAVE;
  if (!waves)
    return;
  uint32_t *automatic = &world->tick.automatic[MYR_WORK_LIFECYCLE];
  *automatic = world->tick.spent[MYR_WORK_LIFECYCLE] + automatic_pace(world);
  if (waves > 1 && world->def.budgets[MYR_WORK_LIFECYCLE] != MYR_UNLIMITED)
    serve_waves(world, myr_budget_left(world, MYR_WORK_LIFECYCLE) / waves);
  serve_waves(world, MYR_UNLIMITED);
  *automatic = 0;
}
