/* The steer task's work on every tick: its members go through the steering module in blocks. */
#include "base/dither.h"
#include "systems/steer/steer.h"

#include <string.h>

enum { STEER_CHUNK = 1024, MOST_SETTLED = 256, MINDS_AHEAD = 64 };

static void numbers_of(const myr_population *p, const myr_bound_argument *bound,
                       const uint32_t *rows, uint32_t count, float least, float most, float *out) {
  myr_evaluate_numbers(p->binding->program, &p->binding->minds, bound, rows, count, p->state.now,
                       out);
  for (uint32_t i = 0; i < count; i++)
    out[i] = myr_clamp(out[i], least, most);
}

/* The task that has the member's body, plus one; or 0. */
static uint16_t mover_of(const myr_population *p, uint32_t row) {
  const myr_program *program = p->binding->program;
  const myr_mind *mind = myr_mind_at(program, &p->binding->minds, row);
  if (program->mind.track_count == 1)
    return mind->first.started;
  uint32_t track = myr_mover_track(p, row);
  return track < program->mind.track_count ? myr_track_at(program, mind, track)->started : 0;
}

static bool is_steer_node(const myr_population *p, const myr_bound_node *node) {
  return node->kind == MYR_NODE_TASK && node->host_task == myr_steering_brain_of(p)->task;
}

/* NULL unless it runs a steer task. */
static const myr_bound_node *steer_node_of(const myr_population *p, uint32_t row) {
  const myr_program *program = p->binding->program;
  uint16_t started = mover_of(p, row);
  return started && is_steer_node(p, &program->nodes[started - 1]) ? &program->nodes[started - 1]
                                                                   : NULL;
}

static void take_points(const myr_population *p, const myr_bound_item *item,
                        const myr_steer_block *block, myr_block_behaviour *b) {
  myr_place places[MYR_STEER_BLOCK];
  myr_evaluate_places(p->binding->program, &p->binding->minds, &item->arguments[MYR_ITEM_POINT],
                      block->rows, block->count, p->state.now, places);
  for (uint32_t i = 0; i < block->count; i++) {
    uint32_t row =
        myr_has_velocity(b->type) ? myr_row_of_subject(p->world, places[i].subject) : MYR_SLOT_FREE;
    const myr_population *quarry =
        row < MYR_SLOT_PENDING ? p->world->slots[places[i].subject.population].population : NULL;
    b->point[i] = (myr_vec3){places[i].position.x, block->flies ? places[i].position.y : 0,
                             places[i].position.z};
    if (myr_has_velocity(b->type))
      b->velocity[i] =
          quarry ? myr_capped3((myr_vec3){quarry->vx[row],
                                          block->flies && quarry->def.flies ? quarry->vy[row] : 0,
                                          quarry->vz[row]},
                               MYR_MAX_SPEED)
                 : (myr_vec3){0};
    b->weight[i] = places[i].known ? b->weight[i] : 0;
  }
}

/* Gives how many members the block can hold. Following a route or a field is matching the velocity
 * that the walker has asked for. */
static uint32_t take_types(const myr_bound_node *node, myr_steer_block *block) {
  const myr_bound_argument *list = &node->arguments[MYR_STEER_LIST];
  block->behaviour_count = list->item_count;
  for (uint32_t k = 0; k < list->item_count; k++) {
    uint32_t kind = list->items[k].kind;
    block->behaviours[k].type =
        1U << kind & MYR_WALKING_KINDS ? MYR_STEER_MATCH : (myr_behaviour_type)kind;
  }
  return myr_share_vectors(block);
}

static void take_item(const myr_population *p, const myr_bound_item *item,
                      const myr_steer_block *block, myr_block_behaviour *b) {
  const myr_walkers *w = myr_walkers_of(p);

  numbers_of(p, &item->arguments[MYR_ITEM_WEIGHT], block->rows, block->count, 0, MYR_MAX_WEIGHT,
             b->weight);
  numbers_of(p, &item->arguments[MYR_ITEM_RANGE], block->rows, block->count, 0, MYR_MAX_COORDINATE,
             b->range);
  if (myr_has_point(b->type))
    take_points(p, item, block, b);
  for (uint32_t i = 0; b->type == MYR_STEER_AVOID_WALLS && w->digs && i < block->count; i++)
    b->weight[i] =
        myr_walk_means_to_dig(w, block->rows[i], block->look_ahead[i]) ? 0 : b->weight[i];
  for (uint32_t i = 0; b->type == MYR_STEER_MATCH && i < block->count; i++) {
    uint32_t row = block->rows[i];
    b->velocity[i] =
        (myr_vec3){w->want_x[row] - w->shove_x[row], 0, w->want_z[row] - w->shove_z[row]};
  }
}

/* Its types, its rows and their places among the neighbours, are there already. */
static void fill_block(const myr_steer_pass *s, const myr_bound_node *node,
                       myr_steer_block *block) {
  const myr_population *p = s->p;
  const myr_walkers *w = myr_walkers_of(p);
  const myr_bound_argument *a = node->arguments;
  if (block->flies)
    myr_steerers_of(p)->body->take(p, block);
  for (uint32_t i = 0; !block->flies && i < block->count; i++) {
    uint32_t row = block->rows[i];
    block->position[MYR_X][i] = p->x[row];
    block->position[MYR_Z][i] = p->z[row];
    block->height[i] = p->y[row];
    block->velocity[MYR_X][i] = s->steered[row].velocity.x;
    block->velocity[MYR_Z][i] = s->steered[row].velocity.z;
    block->speed[i] = myr_top_speed(w, row);
    block->radius[i] = p->radius[row];
  }
  block->steering.seed = myr_mix(p->world->def.seed, node->purpose);
  block->steering.headings =
      a[MYR_STEER_MODE].choice
          ? (uint32_t)p->binding->program->code[a[MYR_STEER_HEADINGS].code[0]].constant
          : 0;
  numbers_of(p, &a[MYR_STEER_MAX_FORCE], block->rows, block->count, 0, MYR_VERY_LARGE,
             block->max_force);
  numbers_of(p, &a[MYR_STEER_LOOK_AHEAD], block->rows, block->count, 0.001F, 1000,
             block->look_ahead);
  numbers_of(p, &a[MYR_STEER_SMOOTHING], block->rows, block->count, myr_max(s->dt, 0.001F), 1000,
             block->smoothing);

  for (uint32_t k = 0; k < block->behaviour_count; k++)
    take_item(p, &a[MYR_STEER_LIST].items[k], block, &block->behaviours[k]);
}

static void note_context(void *data, const myr_steer_block *block, uint32_t i,
                         const myr_context_map *context) {
  myr_steered *own = &((myr_steered *)data)[block->rows[i]];
  const myr_block_behaviour *b =
      context->chosen == MYR_NONE ? NULL : &block->behaviours[context->chosen];
  bool has_target = b && myr_seeks_point(b->type);
  own->flags = (own->flags & MYR_HAS_ARRIVED) |
               (context->collision_ahead ? MYR_COLLISION_AHEAD : 0U) |
               (has_target ? MYR_HAS_BEST_TARGET : 0U);
  own->best_target = has_target ? myr_flat(b->point[i]) : (myr_vec2){0, 0};
}

/* Looked for on every tick and as far as a step reaches, since it may overshoot before its next
 * decision. */
static void note_arrivals(const myr_steer_pass *s, const myr_bound_node *node,
                          const myr_steer_block *block, const myr_block_behaviour *arrive) {
  float within[MYR_STEER_BLOCK];
  numbers_of(s->p, &node->arguments[MYR_STEER_WITHIN], block->rows, block->count, 0, FLT_MAX,
             within);
  for (uint32_t i = 0; i < block->count; i++) {
    float distance = myr_length3(myr_sub3(arrive->point[i], myr_block_vector(block->position, i)));
    float reach =
        myr_max(within[i], myr_length3(myr_block_vector(block->velocity, i)) * s->dt / 2 + 0.01F);
    if (arrive->weight[i] > 0 && distance <= reach &&
        (block->flies ||
         myr_walk_nothing_parts(myr_walkers_of(s->p), block->rows[i], myr_flat(arrive->point[i]))))
      s->steered[block->rows[i]].flags |= MYR_HAS_ARRIVED;
  }
}

/* A long tick is taken as a short one, since the forces would overshoot. */
static void accelerate_block(const myr_steer_pass *s, const myr_steer_block *block) {
  const myr_population *p = s->p;
  const myr_walkers *w = myr_walkers_of(p);
  float dt = myr_min(s->dt, 0.5F / MYR_STEER_RESPONSE);
  for (uint32_t i = 0; i < block->count; i++) {
    uint32_t row = block->rows[i];
    myr_vec2 *velocity = &s->steered[row].velocity;
    myr_vec2 sum = {velocity->x + block->force[MYR_X][i] * dt,
                    velocity->z + block->force[MYR_Z][i] * dt};
    float speed = myr_length(sum.x, sum.z), inverse = 1 / myr_max(speed, 1e-9F),
          share = speed < myr_vanishing_speed(dt) ? 0 : myr_min(block->speed[i] * inverse, 1);
    *velocity = (myr_vec2){sum.x * share, sum.z * share};
    w->want_x[row] = velocity->x + w->shove_x[row];
    w->want_z[row] = velocity->z + w->shove_z[row];
    w->facing_x[row] = speed > 0.01F ? sum.x * inverse : w->facing_x[row];
    w->facing_z[row] = speed > 0.01F ? sum.z * inverse : w->facing_z[row];
  }
}

static void steer_block(const myr_steer_pass *s, const myr_bound_node *node,
                        myr_steer_block *block) {
  fill_block(s, node, block);
  myr_steer_agents(block, note_context, s->steered);
  for (const myr_block_behaviour *b = block->behaviours;
       b < block->behaviours + block->behaviour_count; b++) {
    if (b->type == MYR_STEER_ARRIVE)
      note_arrivals(s, node, block, b);
    for (uint32_t i = 0; b->type == MYR_STEER_SEPARATE && i < block->count; i++)
      s->steered[block->rows[i]].spacing = b->range[i];
  }
  (block->flies ? myr_steerers_of(s->p)->body->accelerate : accelerate_block)(s, block);
}

static void start_block(const myr_steer_pass *s, myr_steer_block *block) {
  memset(block, 0, sizeof *block);
  myr_steering_init(&block->steering, sizeof block->steering);
  block->flies = s->p->def.flies;
  block->storey = !block->flies && myr_ground_has_heights(s->p->world->ground)
                      ? myr_ground_storey(s->p->world->ground)
                      : 0;
  block->steering.terrain = block->flies ? NULL : s->p->world->terrain;
  block->steering.low = block->flies ? s->p->def.flight_low : block->steering.low;
  block->steering.high = block->flies ? s->p->def.flight_high : block->steering.high;
  block->steering.seconds = myr_world_seconds(s->p->world);
  block->neighbours = s->neighbours;
  block->ids = s->p->ids;
}

/* Places are among the neighbours, or are rows if there are none. */
static void steer_places(const myr_steer_pass *s, const myr_bound_node *node,
                         const uint32_t *places, uint32_t count, myr_steer_block *block) {
  const uint32_t *order = s->neighbours ? s->neighbours->rows : NULL;
  for (uint32_t done = 0, most = take_types(node, block); done < count;) {
    uint32_t size = block->count = myr_min_u32(count - done, most);
    for (uint32_t i = 0; i < size; i++, done++) {
      block->sorted[i] = places[done];
      block->rows[i] = order ? order[places[done]] : places[done];
    }
    if (block->flies && order)
      myr_steerers_of(s->p)->body->hint(s->p, order, places + done,
                                        myr_min_u32(count - done, MYR_STEER_BLOCK));
    steer_block(s, node, block);
  }
}

static void steer_range(void *data, uint32_t begin, uint32_t end) {
  const myr_steer_pass *s = data;
  const myr_binding *b = s->p->binding;
  const uint32_t *order = s->neighbours ? s->neighbours->rows : NULL;
  const uint16_t *movers = myr_steerers_of(s->p)->movers;
  uint16_t nodes[STEER_CHUNK];
  uint32_t places[STEER_CHUNK];
  /* By mover, since a branch on its kind cannot be foreseen. */
  bool is_settled[MOST_SETTLED] = {true};
  myr_steer_block block;
  start_block(s, &block);
  for (uint32_t i = begin; i < end; i++)
    nodes[i - begin] = movers && order ? movers[order[i]] : mover_of(s->p, order ? order[i] : i);
  for (uint32_t first = begin; first < end; first++) {
    uint16_t started = nodes[first - begin];
    if (started < MOST_SETTLED && is_settled[started])
      continue;
    if (started < MOST_SETTLED)
      is_settled[started] = true;
    const myr_bound_node *node = &b->program->nodes[started - 1];
    if (!is_steer_node(s->p, node))
      continue;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
      bool belongs = nodes[i - begin] == started;
      places[count] = i;
      count += belongs;
      nodes[i - begin] = belongs ? 0 : nodes[i - begin];
    }
    steer_places(s, node, places, count, &block);
  }
}

/* Of the running members, since a range may be an expression; negative if none heeds its
 * neighbours. */
static float longest_range(const myr_population *p) {
  float longest = -1;
  uint16_t *movers = myr_steerers_of(p)->movers;
  bool is_settled[MOST_SETTLED] = {true}; /* by mover: it has no range that could be longer */
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint16_t mover = mover_of(p, row);
    MYR_HINT(myr_mind_at(p->binding->program, &p->binding->minds,
                         myr_min_u32(row + MINDS_AHEAD, myr_live(p) - 1)));
    if (movers) /* flyers are never near cell order, so their minds are read here, in sequence */
      movers[row] = mover;
    if (mover < MOST_SETTLED && is_settled[mover])
      continue;
    const myr_bound_node *node = steer_node_of(p, row);
    bool is_shared = true;
    for (uint32_t k = 0; node && k < node->arguments->item_count; k++) {
      const myr_bound_item *item = &node->arguments->items[k];
      float range;
      if (!myr_heeds_neighbours((myr_behaviour_type)item->kind))
        continue;
      numbers_of(p, &item->arguments[MYR_ITEM_RANGE], &row, 1, 0, MYR_MAX_COORDINATE, &range);
      longest = myr_max(longest, range);
      is_shared &= myr_is_shared(p->binding->program, &p->binding->minds,
                                 item->arguments[MYR_ITEM_RANGE].code[0]);
    }
    if (mover < MOST_SETTLED)
      is_settled[mover] = is_shared;
  }
  return longest;
}

/* Every member of the population is a neighbour, whatever it is doing. */
static myr_steer_pass begin_steering(myr_population *p) {
  myr_steer_pass s = {p, NULL, myr_steered_of(p), myr_seconds(p->world->dt)};
  float reach = myr_steering_brain_of(p)->heeds_neighbours ? longest_range(p) : -1;
  myr_area bounds;
  if (reach < 0)
    return s;
  myr_find_bounds(p->world->def.simd, p->x, myr_live(p), &bounds.x0, &bounds.x1);
  myr_find_bounds(p->world->def.simd, p->z, myr_live(p), &bounds.z0, &bounds.z1);
  myr_agents all = {.count = myr_live(p), .x = p->x, .z = p->z, .vx = p->vx, .vz = p->vz};
  all.y = p->def.flies ? p->y : NULL;
  all.vy = p->vy;
  all.heights = myr_ground_has_heights(p->world->ground) ? p->y : NULL;
  myr_sort_agents(myr_neighbourhood_of(p->world)->steerer, &all, reach, bounds);
  s.neighbours = myr_neighbourhood_of(p->world)->steerer;
  return s;
}

bool myr_block_of_member(myr_population *p, uint32_t row, myr_steer_block *block,
                         const myr_bound_node **node) {
  *node = myr_steering_brain_of(p) ? steer_node_of(p, row) : NULL;
  if (!*node)
    return false;
  myr_steer_pass s = begin_steering(p);
  start_block(&s, block);
  take_types(*node, block);
  block->count = 1;
  block->rows[0] = row;
  while (s.neighbours && s.neighbours->rows[block->sorted[0]] != row)
    block->sorted[0]++;
  fill_block(&s, *node, block);
  for (uint32_t k = 0; k < block->behaviour_count;
       k++) /* the walker's own wish has been overwritten since */
    if (block->behaviours[k].type == MYR_STEER_MATCH) {
      myr_vec2 way = myr_walk_direction(myr_walkers_of(p), row);
      block->behaviours[k].velocity[0] =
          (myr_vec3){way.x * block->speed[0], 0, way.z * block->speed[0]};
    }
  return true;
}

void myr_steer_members(myr_population *p) {
  myr_steerers_of(p)->neighbours = NULL;
  if (p->state.paused || !myr_steering_brain_of(p))
    return;
  myr_steer_pass s = begin_steering(p);

  myr_parallel_for(&p->world->def.jobs, myr_live(p), STEER_CHUNK, steer_range, &s);
  myr_steerers_of(p)->neighbours = s.neighbours;
}
