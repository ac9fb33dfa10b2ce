/* Walls, bounds and hazards: how bad they are in some direction, and the forces that shun them. */
#include "steer/steer.h"

#define FEELER_SECONDS 0.75F
#define SHUNNING                                                                                   \
  (MYR_STEER_RESPONSE * 2) /* so that from halfway in, it outdoes a desire of the same weight */

enum { HALVINGS = 3, WIDEST_GLANCE = 16 /* grains, beyond which the feelers are quicker */ };

static float bounds_danger(float at, float way, float low, float high, float radius, float reach) {
  float room = (way > 0 ? high - at : at - low) - radius;
  return fabsf(way) < 1e-3F ? 0 : myr_clamp(1 - room / (fabsf(way) * reach), 0, 1);
}

bool myr_has_walls_near(const myr_steer_block *block, uint32_t i, float reach) {
  const myr_steering *s = &block->steering;
  myr_vec3 at = myr_block_vector(block->position, i), under = myr_sub3(s->high, at),
           over = myr_sub3(at, s->low);
  float room = myr_min(myr_min(myr_min(under.x, over.x), myr_min(under.z, over.z)),
                       block->flies ? myr_min(under.y, over.y) : FLT_MAX);
  reach += block->radius[i];
  myr_ground ground = myr_block_ground(block, i);
  return room < reach || myr_ground_grains_in(ground, reach) > WIDEST_GLANCE ||
         !myr_ground_is_clear(ground, myr_flat(at), myr_flat(at), reach);
}

float myr_wall_danger(const myr_steer_block *block, uint32_t i, myr_vec3 way, float reach) {
  const myr_steering *s = &block->steering;
  myr_vec3 at = myr_block_vector(block->position, i);
  float radius = block->radius[i],
        danger = myr_max(bounds_danger(at.x, way.x, s->low.x, s->high.x, radius, reach),
                         bounds_danger(at.z, way.z, s->low.z, s->high.z, radius, reach));
  myr_ground ground = myr_block_ground(block, i);
  if (myr_ground_can_walk(ground, myr_flat(at),
                          (myr_vec2){at.x + way.x * reach, at.z + way.z * reach}, radius))
    return danger;
  float clear = 0;
  for (uint32_t halving = 1; halving <= HALVINGS; halving++) {
    float share = clear + 1 / (float)(1U << halving);
    clear = myr_ground_can_walk(
                ground, myr_flat(at),
                (myr_vec2){at.x + way.x * reach * share, at.z + way.z * reach * share}, radius)
                ? share
                : clear;
  }
  return myr_max(danger, 1 - clear);
}

/* It grows with the depth of a hazard too, so that one standing in it finds the shortest way out.
 */
float myr_hazard_danger(const myr_steer_block *block, uint32_t i, myr_vec2 way, float reach) {
  myr_ground ground = myr_block_ground(block, i);
  if (!myr_has_hazards_near(block, i, reach))
    return 0;
  int32_t samples = myr_ceil(myr_ground_grains_in(ground, reach) * 2);
  myr_vec2 side = {-way.z * block->radius[i], way.x * block->radius[i]};
  float worst = 0, total = 0;
  for (int32_t k = 0; k < samples; k++) {
    float share = (float)k / (float)samples, along = block->radius[i] + reach * share;
    myr_vec2 at = {block->position[MYR_X][i] + way.x * along,
                   block->position[MYR_Z][i] + way.z * along};
    float danger =
        myr_max(myr_ground_material(ground, (myr_vec2){at.x - side.x, at.z - side.z})->danger,
                myr_ground_material(ground, (myr_vec2){at.x + side.x, at.z + side.z})->danger);
    if (block->radius[i] * 2 > myr_ground_grain(ground)) /* a hazard could pass between its sides */
      danger = myr_max(danger, myr_ground_material(ground, at)->danger);
    worst = myr_max(worst, danger * (1 - share));
    total += danger / (float)samples;
  }
  return (worst + total) / 2;
}

myr_vec3 myr_way_out_of_hazard(const myr_steer_block *block, uint32_t i) {
  enum { WAYS = 8, ALL_WAYS = (1 << WAYS) - 1 };
  static const myr_vec2 ways[WAYS] = {{1, 0},
                                      {0, 1},
                                      {-1, 0},
                                      {0, -1},
                                      {0.7071F, 0.7071F},
                                      {-0.7071F, 0.7071F},
                                      {-0.7071F, -0.7071F},
                                      {0.7071F, -0.7071F}};
  myr_ground ground = myr_block_ground(block, i);
  myr_vec2 at = {block->position[MYR_X][i], block->position[MYR_Z][i]};
  if (!myr_ground_has_danger(ground))
    return (myr_vec3){0};
  float here = myr_ground_material(ground, at)->danger;
  /* Every way ends at a wall, since one surrounds the map. */
  for (uint32_t step = WAYS, walled = 0; here > 0 && walled != ALL_WAYS; step++) {
    uint32_t way = step % WAYS, grains = step / WAYS;
    float along = (float)grains * myr_ground_grain(ground);
    const myr_material_def *there = myr_ground_material(
        ground, (myr_vec2){at.x + ways[way].x * along, at.z + ways[way].z * along});
    walled |= (uint32_t)there->solid << way;
    if (!(walled >> way & 1) && there->danger < here)
      return (myr_vec3){ways[way].x * here, 0, ways[way].z * here};
  }
  return (myr_vec3){0};
}

/* One feeler ahead and one to each side. A wall dead ahead is passed on the freer side. */
static myr_vec3 away_from_walls(const myr_steer_block *block, uint32_t i) {
  myr_vec3 velocity = {block->velocity[MYR_X][i], 0, block->velocity[MYR_Z][i]};
  float reach =
      myr_min(myr_length3(velocity) * FEELER_SECONDS + block->radius[i], block->look_ahead[i]);
  if (!myr_has_walls_near(block, i, reach))
    return (myr_vec3){0};
  myr_vec3 ahead = myr_with_length3(velocity, 1), right = {-ahead.z, 0, ahead.x};
  float in_front = myr_wall_danger(block, i, ahead, reach);
  float on_right =
      myr_wall_danger(block, i, myr_add3(myr_scale3(ahead, 0.8F), myr_scale3(right, 0.6F)), reach);
  float on_left =
      myr_wall_danger(block, i, myr_add3(myr_scale3(ahead, 0.8F), myr_scale3(right, -0.6F)), reach);
  return myr_add3(
      myr_scale3(ahead, -in_front / 2),
      myr_scale3(right, (on_left - on_right) / 2 + (on_right > on_left ? -in_front : in_front)));
}

static float inward(float at, float low, float high, float reach) {
  return myr_clamp(1 - (at - low) / reach, 0, 2) - myr_clamp(1 - (high - at) / reach, 0, 2);
}

static myr_vec3 away_from_hazards(const myr_steer_block *block, uint32_t i) {
  static const myr_vec2 ways[] = {{1, 0}, {0.7071F, 0.7071F}, {0, 1}, {-0.7071F, 0.7071F}};
  myr_vec3 away = myr_way_out_of_hazard(block, i);
  if (away.x != 0 || away.z != 0)
    return away;
  for (const myr_vec2 *way = ways; way < ways + MYR_COUNT_OF(ways); way++) {
    float push = myr_hazard_danger(block, i, (myr_vec2){-way->x, -way->z}, block->look_ahead[i]) -
                 myr_hazard_danger(block, i, *way, block->look_ahead[i]);
    away = myr_add3(away, (myr_vec3){way->x * push / 2, 0, way->z * push / 2});
  }
  return away;
}

myr_vec3 myr_avoiding_force(const myr_steer_block *block, const myr_block_behaviour *behaviour,
                            uint32_t i) {
  const myr_steering *s = &block->steering;
  myr_vec3 at = myr_block_vector(block->position, i), away;
  float reach = block->look_ahead[i];
  if (behaviour->type == MYR_STEER_AVOID) {
    away = myr_sub3(at, behaviour->point[i]);
    away = myr_with_length3(
        away,
        myr_clamp(1 - (myr_length3(away) - behaviour->range[i] - block->radius[i]) / reach, 0, 1));
  } else if (behaviour->type == MYR_STEER_AVOID_WALLS) {
    away = myr_add3(away_from_walls(block, i),
                    (myr_vec3){inward(at.x, s->low.x, s->high.x, reach),
                               block->flies ? inward(at.y, s->low.y, s->high.y, reach) : 0,
                               inward(at.z, s->low.z, s->high.z, reach)});
  } else {
    away = away_from_hazards(block, i);
  }
  return myr_scale3(away, block->speed[i] * SHUNNING);
}
