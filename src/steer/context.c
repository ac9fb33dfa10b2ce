/* Context steering: danger masks headings, and interest picks among the rest. After Fray, Game AI
 * Pro 2, chapter 18. */
#include "steer/steer.h"

#define TOLERANCE 0.05F /* danger above the least that does not yet mask a heading */
#define MOMENTUM                                                                                   \
  0.15F /* the preference for the way that it is going, so that it does not dither                 \
         */

typedef struct maps {
  const myr_steer_block *block;
  uint32_t agent, count;
  const myr_vec2 *headings;
  myr_vec2 at;
  float reach;           /* nothing beyond its nearest target is in its way */
  myr_vec2 target;       /* that one */
  float target_distance; /* 0 with none */
  bool has_walls;        /* that it is to avoid, within reach */
  bool is_escaping;      /* from a hazard, so danger is no reason to slow */
  myr_context_map *out;
  uint8_t owners[MYR_MAX_HEADINGS];
  float speeds[MYR_MAX_BEHAVIOURS];
} maps;

/* It falls off all the way round, so that going sideways is still better than going back. */
static void add_interest(maps *m, uint32_t behaviour, myr_vec3 desire, float strength) {
  float speed = m->speeds[behaviour] = myr_length(desire.x, desire.z);
  for (uint32_t h = 0; speed > 1e-6F && h < m->count; h++) {
    float interest =
        strength *
        (0.5F + (m->headings[h].x * desire.x + m->headings[h].z * desire.z) / speed * 0.499F);
    m->owners[h] = interest > m->out->interest[h] ? (uint8_t)behaviour : m->owners[h];
    m->out->interest[h] = myr_max(m->out->interest[h], interest);
  }
}

/* Each heading stands for its whole wedge, so the disc is widened with the distance. */
static void add_disc(maps *m, myr_vec2 centre, float radius, float reach, float weight) {
  myr_vec2 offset = {centre.x - m->at.x, centre.z - m->at.z};
  float distance = myr_length(offset.x, offset.z), gap = myr_max(distance - radius, 0);
  float widened = radius + gap * MYR_PI / 2 / (float)m->count;
  for (uint32_t h = 0; gap < reach && h < m->count; h++) {
    float along = m->headings[h].x * offset.x + m->headings[h].z * offset.z;
    float inside = widened * widened - (distance * distance - along * along);
    if (along > 0 && inside > 0) {
      float danger = gap > 0 ? 1 - myr_max(along - sqrtf(inside), 0) / reach : along / distance;
      m->out->danger[h] = myr_max(m->out->danger[h], danger * weight);
    }
  }
}

/* Others are taken to be of its own size. */
static void add_neighbours(maps *m, uint32_t index) {
  const myr_steer_block *block = m->block;
  const myr_block_behaviour *b = &block->behaviours[index];
  const myr_steerer *all = block->neighbours;
  uint32_t i = m->agent, own = block->sorted[i];
  myr_vec3 sum = {0};
  myr_candidates window;
  myr_find_candidates(&all->sorted, own, own, &window);
  for (myr_span run; myr_next_run(&all->sorted, &window, &run);)
    for (uint32_t j = run.first; j < run.end; j++) {
      myr_vec2 other = {all->sorted.x[j], all->sorted.z[j]};
      if (j == own || myr_distance(m->at, other) >= b->range[i])
        continue;
      if (b->type == MYR_STEER_SEPARATE)
        add_disc(m, other, block->radius[i] * 2, myr_min(m->reach, b->range[i]), b->weight[i]);
      sum = myr_add3(sum, b->type == MYR_STEER_ALIGN
                              ? (myr_vec3){all->velocity[MYR_X][j], 0, all->velocity[MYR_Z][j]}
                              : (myr_vec3){other.x - m->at.x, 0, other.z - m->at.z});
    }
  if (b->type != MYR_STEER_SEPARATE)
    add_interest(m, index, myr_with_length3(sum, block->speed[i]), b->weight[i]);
}

/* Of two targets with one weight, the nearer is a little more interesting. */
static void add_desires(maps *m) {
  const myr_steer_block *block = m->block;
  for (uint32_t k = 0, i = m->agent; k < block->behaviour_count; k++) {
    const myr_block_behaviour *b = &block->behaviours[k];
    myr_vec3 desire;
    if (!myr_desire_of(block, b, i, &desire))
      continue;
    bool is_target = myr_seeks_point(b->type);
    float distance = is_target ? myr_distance(m->at, myr_flat(b->point[i])) : 0,
          look_ahead = block->look_ahead[i];
    m->reach = is_target ? myr_clamp(distance - block->radius[i] * 2, 0.001F, m->reach) : m->reach;
    if (is_target && (m->target_distance == 0 || distance < m->target_distance)) {
      m->target_distance = distance;
      m->target = myr_flat(b->point[i]);
    }
    add_interest(m, k, desire,
                 b->weight[i] *
                     (is_target ? 0.9F + 0.1F * look_ahead / (look_ahead + distance) : 1));
  }
}

static void add_dangers(maps *m) {
  const myr_steer_block *block = m->block;
  for (uint32_t k = 0, i = m->agent; k < block->behaviour_count; k++) {
    const myr_block_behaviour *b = &block->behaviours[k];
    if (b->weight[i] == 0)
      continue;
    if (myr_heeds_neighbours(b->type))
      add_neighbours(m, k);
    if (b->type == MYR_STEER_AVOID)
      add_disc(m, myr_flat(b->point[i]), b->range[i] + block->radius[i], m->reach, b->weight[i]);
    myr_vec3 out =
        b->type == MYR_STEER_AVOID_HAZARDS ? myr_way_out_of_hazard(block, i) : (myr_vec3){0};
    if (out.x != 0 || out.z != 0) {
      add_interest(m, k, myr_with_length3(out, block->speed[i]), b->weight[i] * myr_length3(out));
      m->is_escaping = true;
    }
    bool has_walls = b->type == MYR_STEER_AVOID_WALLS && myr_has_walls_near(block, i, m->reach);
    m->has_walls |= has_walls;
    for (uint32_t h = 0; (has_walls || b->type == MYR_STEER_AVOID_HAZARDS) && h < m->count; h++) {
      myr_vec2 way = m->headings[h];
      float danger = has_walls ? myr_wall_danger(block, i, (myr_vec3){way.x, 0, way.z}, m->reach)
                               : myr_hazard_danger(block, i, way, m->reach);
      m->out->danger[h] = myr_max(m->out->danger[h], danger * b->weight[i]);
    }
  }
}

/* Where a wall hides its target, it keeps to the side that it has taken and follows the wall, even
 * away from the target. Gives the first open heading past the wall, or MYR_NONE. */
static uint32_t follow_wall(const maps *m, uint32_t keenest, myr_vec3 going) {
  myr_vec2 keen = m->headings[keenest], way = myr_flat(going);
  uint32_t step = keen.x * way.z - keen.z * way.x > 0 ? 1 : m->count - 1, h = keenest;

  if (!m->has_walls || m->target_distance == 0 || (way.x == 0 && way.z == 0))
    return MYR_NONE;
  while (!(m->out->masked >> h & 1)) {
    h = (h + step) % m->count;
    if ((m->headings[h].x * way.z - m->headings[h].z * way.x > 0) != (step == 1))
      return MYR_NONE; /* no wall is between the two */
  }
  if (myr_ground_is_clear(myr_block_ground(m->block, m->agent), m->at, m->target, 0))
    return MYR_NONE;
  while (m->out->masked >> h & 1)
    h = (h + step) % m->count;
  return h;
}

/* MYR_NONE if nothing safe is of any interest. */
static uint32_t choose_heading(const maps *m, myr_vec3 going) {
  myr_context_map *c = m->out;
  uint32_t keenest = 0, chosen = MYR_NONE;
  float least = FLT_MAX, best = 0;
  for (uint32_t h = 0; h < m->count; h++) {
    least = myr_min(least, c->danger[h]);
    keenest = c->interest[h] > c->interest[keenest] ? h : keenest;
  }
  for (uint32_t h = 0; h < m->count; h++) {
    bool is_masked = c->danger[h] > least + TOLERANCE;
    float worth =
        is_masked ? 0
                  : c->interest[h] *
                        (1 + MOMENTUM * (m->headings[h].x * going.x + m->headings[h].z * going.z));
    c->masked |= (uint32_t)is_masked << h;
    chosen = worth > best ? h : chosen;
    best = myr_max(best, worth);
  }
  c->collision_ahead = c->interest[keenest] > 0 && c->masked >> keenest & 1;
  uint32_t along_wall = chosen == MYR_NONE || m->owners[chosen] != m->owners[keenest]
                            ? MYR_NONE
                            : follow_wall(m, keenest, going);
  return along_wall == MYR_NONE ? chosen : along_wall;
}

/* The top of the parabola through three headings' interest, but never towards one that is masked.
 */
static myr_vec3 between_headings(const maps *m, uint32_t h) {
  const myr_context_map *c = m->out;
  uint32_t before = (h + m->count - 1) % m->count, after = (h + 1) % m->count;
  float bend = 2 * c->interest[h] - c->interest[before] - c->interest[after];
  float shift = myr_clamp((c->interest[after] - c->interest[before]) / myr_max(bend * 2, 1e-6F),
                          c->masked >> before & 1 ? 0 : -1, c->masked >> after & 1 ? 0 : 1);
  myr_vec2 way = myr_direction(((float)h + shift) * 2 * MYR_PI / (float)m->count);
  return (myr_vec3){way.x, 0, way.z};
}

myr_vec3 myr_steer_by_context(const myr_steer_block *block, uint32_t i, const myr_vec2 *headings,
                              myr_context_map *context) {
  maps m = {block,
            i,
            block->steering.headings,
            headings,
            {block->position[MYR_X][i], block->position[MYR_Z][i]},
            block->look_ahead[i],
            .out = context};
  myr_vec3 velocity = myr_block_vector(block->velocity, i), wanted = {0};
  *context = (myr_context_map){.chosen = MYR_NONE};
  add_desires(&m);
  add_dangers(&m);
  uint32_t heading = choose_heading(&m, myr_with_length3(velocity, 1));
  if (heading != MYR_NONE) {
    context->chosen = m.owners[heading];
    wanted = myr_scale3(between_headings(&m, heading),
                        m.speeds[context->chosen] *
                            myr_max(1 - context->danger[heading], m.is_escaping ? 1 : 0.25F));
  }
  return myr_scale3(myr_sub3(wanted, velocity), 1 / block->smoothing[i]);
}
