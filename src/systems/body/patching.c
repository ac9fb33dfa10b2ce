/* Bodies in a patched game: they take its traits, step out of its new walls, and
 * stand on its floors. */
#include "systems/body/body.h"

#include "ground/storage.h"
#include "systems/walk/walk.h"

#include <string.h>

static bool is_same_trait(const myr_trait *a, const myr_trait *b) {
  if (a->choice_count != b->choice_count)
    return false;
  return a->choice_count ? memcmp((const void *)a->choices, (const void *)b->choices,
                                  a->choice_count * sizeof *a->choices) == 0
                         : a->low == b->low && a->high == b->high;
}

/* Where a value lies among those that can be drawn, from 0 to 1. `spread` settles what the value
 * does not. */
static float rank_in(const myr_trait *trait, float value, float spread) {
  for (uint32_t i = 0; i < trait->choice_count; i++)
    if (trait->choices[i] == value)
      return ((float)i + 0.01F + spread * 0.98F) / (float)trait->choice_count;
  if (trait->choice_count || trait->low == trait->high)
    return spread;
  return myr_clamp((value - trait->low) / (trait->high - trait->low), 0, 1);
}

static float value_at(const myr_trait *trait, float rank) {
  uint32_t count = trait->choice_count;
  return count ? trait->choices[myr_min_u32((uint32_t)(rank * (float)count), count - 1)]
               : myr_min(trait->low + (trait->high - trait->low) * rank, trait->high);
}

/* The slowest stay the slowest. `bit` is 0 for the radius, which has MYR_RESIZED instead. */
static void patch_trait(const myr_population *p, float *values, const myr_trait *then,
                        const myr_trait *now, uint32_t bit, uint64_t purpose) {
  if (is_same_trait(then, now))
    return;
  myr_trait bounds = myr_trait_bounds(then);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    bool is_the_only_value = values[row] == bounds.low && values[row] == bounds.high;
    bool is_set = bit ? !(p->as_drawn[row] & bit) : p->as_drawn[row] & MYR_RESIZED;
    if (is_set && !is_the_only_value)
      continue;
    float spread = myr_unit(myr_draw(p->world, p->ids[row], purpose));
    values[row] = value_at(now, rank_in(then, values[row], spread));
    p->as_drawn[row] |= (uint8_t)bit;
  }
}

void myr_patch_traits(myr_population *p, const myr_population *next, myr_patch *patch) {
  const myr_population_def *then = &p->def, *now = &next->def;
  (void)patch;
  if (!myr_are_usual_points(now, myr_usual_points(then)))
    myr_start_own_points(p); /* they keep the goal that they have */
  patch_trait(p, p->radius, &then->radius, &now->radius, 0, MYR_DRAW_RADIUS);
  patch_trait(p, p->speed, &then->speed, &now->speed, MYR_DRAWN_SPEED, MYR_DRAW_SPEED);
  patch_trait(p, p->sight_range, &then->sight, &now->sight, MYR_DRAWN_SIGHT, MYR_DRAW_SIGHT);
  patch_trait(p, p->hearing, &then->hearing, &now->hearing, MYR_DRAWN_HEARING, MYR_DRAW_HEARING);
  myr_patch_own_bodies(p, next);
}

/* One with no open ground nearby goes where its population spawns, or failing that anywhere. With
 * none at all, it still needs a floor. */
static void move_out_of_wall(myr_population *p, uint32_t row, bool has_floor,
                             const myr_terrain *old) {
  const myr_world *world = p->world;
  myr_box whole = myr_box_over(myr_terrain_bounds(world->terrain));
  uint64_t random = myr_draw(world, p->ids[row], MYR_DRAW_POSITION);
  myr_vec3 to = myr_position(p, row);
  bool is_free = myr_ground_find_way_out(world->terrain, old, p->radius[row], &to);
  if (!is_free) {
    is_free = myr_find_spawn_place(p, p->radius[row], random, &to) ||
              myr_ground_random_point(world->ground, whole, p->radius[row], random, &to);
    to.y = myr_ground_has_floors(world->ground) ? to.y : p->y[row];
  }
  to = is_free ? to : myr_position(p, row);
  if (is_free || (!has_floor && myr_ground_find_any_floor(world->terrain, &to)))
    myr_move_member(p, row, to);
}

/* One who was trapped in a wall already stays there, as long as it has a floor. */
static void find_footing(myr_population *p, uint32_t row, bool heeded_walls,
                         const myr_terrain *old) {
  myr_vec3 at = myr_position(p, row);
  bool was_trapped =
      heeded_walls && !myr_ground_is_open(myr_ground_at(myr_ground_of(old), at.y), myr_flat(at));
  bool has_floor = myr_ground_keep_footing(p->world->terrain, old, &at);
  p->y[row] = at.y;
  if (!has_floor || (!was_trapped && !myr_ground_is_open(myr_ground_under(p, row), myr_flat(at))))
    move_out_of_wall(p, row, has_floor, old);
}

void myr_free_buried_by_patch(myr_world *world, myr_patch *patch) {
  for (uint32_t i = 0; world->terrain && i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    const myr_population *old = myr_population_at(patch->old, p->members.population.index);
    for (uint32_t row = 0; old && myr_heeds_walls(&p->def) && row < myr_live(p); row++)
      if (!myr_is_crossing(myr_walkers_of(p), row))
        find_footing(p, row, myr_heeds_walls(&old->def), patch->old_terrain);
  }
}
