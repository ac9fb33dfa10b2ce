#include "space/influence.h"

#include "base/vec2.h"

#include <string.h>

enum {
  SQUARE_BITS = 4, /* of the side of a square that `in_square` counts, in lattice steps */
  SQUARE_SLOTS = 4096,
  PLACES_ACROSS = 256, /* that a source can have in its node's square */
  MOST_STAMPED = (MYR_INFLUENCE_REACH * 2 + 1) * (MYR_INFLUENCE_REACH * 2 + 1),
  MOST_COARSENESS = 24,
  ROOM_TO_REFINE = 8,     /* twice what it takes, so that it is not coarsened again at once */
  FURTHEST_NODE = 1 << 23 /* floats count whole steps up to here, so a stamp is never wider */
};

#define LEVEL_ENOUGH 0.1F /* metres in height, within which two points are surely on one floor */

/* Nodes that are side by side along x get slots that are too. */
static uint32_t lattice_hash(int32_t x, int32_t z) {
  return (uint32_t)x + ((uint32_t)z * 0x9E3779B1U >> 8);
}

static uint32_t *chain_at(const myr_influence *layer, int32_t x, int32_t z) {
  return &layer->first[lattice_hash(x, z) & layer->mask];
}

static uint32_t *square_at(const myr_influence *layer, int32_t x, int32_t z) {
  return &layer->in_square[lattice_hash((int32_t)((uint32_t)x >> SQUARE_BITS),
                                        (int32_t)((uint32_t)z >> SQUARE_BITS)) %
                           SQUARE_SLOTS];
}

/* A node is counted in the squares of all the points that read it. */
static void count_in_squares(const myr_influence *layer, const myr_influence_node *node,
                             uint32_t change) {
  for (int32_t corner = 0; corner < 4; corner++)
    *square_at(layer, node->x - corner % 2, node->z - corner / 2) += change;
}

static void link_lattice_node(myr_influence *layer, uint32_t index) {
  uint32_t *chain = chain_at(layer, layer->nodes[index].x, layer->nodes[index].z);
  layer->next[index] = *chain;
  *chain = index + 1;
  count_in_squares(layer, &layer->nodes[index], 1);
}

static void unlink_lattice_node(myr_influence *layer, uint32_t index) {
  uint32_t *link = chain_at(layer, layer->nodes[index].x, layer->nodes[index].z);
  while (*link != index + 1)
    link = &layer->next[*link - 1];
  *link = layer->next[index];
  count_in_squares(layer, &layer->nodes[index], UINT32_MAX);
}

void myr_influence_reserve(myr_influence *layer, myr_arena *arena) {
  layer->mask = myr_power_of_two(layer->capacity) - 1;
  layer->nodes = MYR_TAKE(arena, myr_influence_node, layer->capacity);
  layer->next = MYR_TAKE(arena, uint32_t, layer->capacity);
  layer->first = MYR_TAKE(arena, uint32_t, layer->mask + 1);
  layer->in_square = MYR_TAKE(arena, uint32_t, SQUARE_SLOTS);
}

void myr_influence_reindex(myr_influence *layer) {
  memset(layer->first, 0, ((size_t)layer->mask + 1) * sizeof *layer->first);
  memset(layer->in_square, 0, SQUARE_SLOTS * sizeof *layer->in_square);
  for (uint32_t i = 0; i < layer->state.count; i++)
    link_lattice_node(layer, i);
}

/* The nearest in height that is within `tolerance`, or NULL. Ties go to the lower, so the order of
 * a chain does not matter. */
static myr_influence_node *node_near(const myr_influence *layer, int32_t x, int32_t z, float y,
                                     float tolerance) {
  myr_influence_node *best = NULL;
  for (uint32_t link = *chain_at(layer, x, z); link; link = layer->next[link - 1]) {
    myr_influence_node *node = &layer->nodes[link - 1];
    float apart = fabsf(node->y - y);
    if (node->x == x && node->z == z &&
        (apart < tolerance || (best && apart == tolerance && node->y < best->y))) {
      best = node;
      tolerance = apart;
    }
  }
  return best;
}

/* There must be room for one more. */
static MYR_NEVER_INLINE myr_influence_node *
find_or_add_node(myr_influence *layer, const myr_ground *ground, int32_t x, int32_t z, float y) {
  myr_influence_node *node = node_near(layer, x, z, y, myr_ground_storey(*ground) / 2);
  if (node)
    return node;
  node = &layer->nodes[layer->state.count];
  *node = (myr_influence_node){.x = x, .z = z, .y = myr_ground_has_heights(*ground) ? y : 0};
  link_lattice_node(layer, layer->state.count++);
  return node;
}

/* The same. It is usually the first of its chain, and at just that height. */
static MYR_FORCE_INLINE myr_influence_node *node_for(myr_influence *layer, const myr_ground *ground,
                                                     int32_t x, int32_t z, float y) {
  uint32_t link = *chain_at(layer, x, z);
  myr_influence_node *node = &layer->nodes[link ? link - 1 : 0];
  return link && node->x == x && node->z == z && node->y == y
             ? node
             : find_or_add_node(layer, ground, x, z, y);
}

/* Each node becomes four, which keep what was fading there. */
static void refine_lattice(myr_influence *layer) {
  for (uint32_t i = layer->state.count * 4; i--;) {
    myr_influence_node node = layer->nodes[i / 4];
    node.x = myr_max_i32(myr_min_i32(node.x * 2 + (int32_t)(i % 2), FURTHEST_NODE), -FURTHEST_NODE);
    node.z =
        myr_max_i32(myr_min_i32(node.z * 2 + (int32_t)(i / 2 % 2), FURTHEST_NODE), -FURTHEST_NODE);
    layer->nodes[i] = node;
  }
  layer->state.count *= 4;
  layer->state.coarseness--;
  layer->state.has_changed = true;
  myr_influence_reindex(layer);
}

void myr_influence_begin_pass(myr_influence *layer) {
  myr_influence_state *s = &layer->state;
  if (s->coarseness && s->count <= (layer->capacity - MOST_STAMPED) / ROOM_TO_REFINE)
    refine_lattice(layer);
  s->phase = MYR_INFLUENCE_GATHER;
  s->population = s->cursor = 0;
}

/* Every other node along each axis is kept, with its value. */
static void coarsen_lattice(myr_influence *layer) {
  myr_influence_state *s = &layer->state;
  uint32_t kept = 0;
  for (uint32_t i = 0; s->coarseness < MOST_COARSENESS && i < s->count; i++) {
    myr_influence_node n = layer->nodes[i];
    if (n.x % 2 == 0 && n.z % 2 == 0)
      layer->nodes[kept++] =
          (myr_influence_node){n.x / 2, n.z / 2, n.y, n.value, n.peak, n.since, .added = n.added};
  }
  s->count = kept;
  s->coarseness = myr_min_u32(s->coarseness + 1, MOST_COARSENESS);
  s->has_changed = true;
  s->phase = s->phase == MYR_INFLUENCE_IDLE ? MYR_INFLUENCE_IDLE : MYR_INFLUENCE_GATHER;
  s->population = s->cursor = 0;
  myr_influence_reindex(layer);
}

/* Returns whether it had room as it was. */
static bool make_lattice_room(myr_influence *layer) {
  bool had_room = true;
  for (; layer->state.count + MOST_STAMPED > layer->capacity; had_room = false)
    coarsen_lattice(layer);
  return had_room;
}

void myr_influence_gather(myr_influence *layer, myr_ground ground, myr_vec3 position) {
  if (!make_lattice_room(layer))
    return;
  float spacing = myr_influence_spacing(layer);
  myr_vec2 at = {position.x / spacing + 0.5F, position.z / spacing + 0.5F};
  int32_t x = myr_floor(at.x), z = myr_floor(at.z);
  myr_influence_node *node = node_for(layer, &ground, x, z, position.y);
  node->sources++;
  node->across += (uint32_t)((at.x - (float)x) * PLACES_ACROSS);
  node->down += (uint32_t)((at.z - (float)z) * PLACES_ACROSS);
}

static uint32_t add_up_to_full(uint32_t a, uint32_t b) {
  return a + myr_min_u32(b, UINT32_MAX - a);
}

/* The quartic kernel, (1 - d^2 / r^2)^2. A coarse lattice widens it, so that no source can fall
 * between the nodes. */
static uint32_t stamp_source(myr_influence *layer, myr_ground ground, myr_vec3 from, float strength,
                             bool is_games) {
  float spacing = myr_influence_spacing(layer);
  float reach = layer->state.coarseness ? MYR_INFLUENCE_REACH / 2 : MYR_INFLUENCE_REACH;
  myr_vec2 at = {from.x / spacing, from.z / spacing};
  int32_t x0 = myr_ceil(at.x - reach), x1 = myr_floor(at.x + reach), z1 = myr_floor(at.z + reach);
  float falloff = 1 / (reach * reach), most = myr_min(strength * MYR_INFLUENCE_UNIT, 4.2e9F);
  bool has_floors = myr_ground_has_floors(ground);
  uint32_t work = 0;
  for (int32_t z = myr_ceil(at.z - reach); z <= z1; z++)
    for (int32_t x = x0; x <= x1; x++) {
      myr_vec2 node = {(float)x, (float)z}, offset = myr_sub2(node, at);
      float share = 1 - myr_dot2(offset, offset) * falloff;
      uint32_t amount = share > 0 ? (uint32_t)(share * share * most + 0.5F) : 0;
      if (!amount)
        continue;
      float y =
          has_floors ? myr_ground_floor_near(ground, from, myr_scale2(node, spacing)) : from.y;
      myr_influence_node *own = node_for(layer, &ground, x, z, y);
      uint32_t *total = is_games ? &own->added : &own->sum;
      *total = add_up_to_full(*total, amount);
      work++;
    }
  return work;
}

uint32_t myr_influence_add(myr_influence *layer, myr_ground ground, myr_vec3 position,
                           float strength) {
  make_lattice_room(layer);
  return stamp_source(layer, ground, position, strength, true);
}

static uint32_t spread_node(myr_influence *layer, myr_ground ground) {
  if (layer->nodes[layer->state.cursor].sources && !make_lattice_room(layer))
    return 1;
  myr_influence_node *node = &layer->nodes[layer->state.cursor++];
  if (!node->sources)
    return 1;
  float sources = (float)node->sources, spacing = myr_influence_spacing(layer);
  myr_vec2 place = {myr_min((float)node->across / sources + 0.5F, PLACES_ACROSS),
                    myr_min((float)node->down / sources + 0.5F, PLACES_ACROSS)};
  myr_vec2 centre = myr_along2((myr_vec2){(float)node->x - 0.5F, (float)node->z - 0.5F}, place,
                               1.0F / PLACES_ACROSS);
  node->sources = node->across = node->down = 0;
  return 1 + stamp_source(layer, ground, myr_raised(myr_scale2(centre, spacing), node->y), sources,
                          false);
}

static void remove_lattice_node(myr_influence *layer, uint32_t index) {
  uint32_t last = --layer->state.count;
  unlink_lattice_node(layer, index);
  if (index == last)
    return;
  unlink_lattice_node(layer, last);
  layer->nodes[index] = layer->nodes[last];
  link_lattice_node(layer, index);
}

static void commit_node(myr_influence *layer, myr_time now) {
  myr_influence_node *node = &layer->nodes[layer->state.cursor];
  myr_time age = now - node->since;
  uint32_t faded =
      age < layer->fade ? (uint32_t)((uint64_t)node->peak * (layer->fade - age) / layer->fade) : 0;
  uint32_t value = add_up_to_full(myr_max_u32(faded, node->sum), node->added);
  if (node->sum >= faded || node->added) {
    node->peak = value;
    node->since = now;
  }
  layer->state.has_changed |= value != node->value;
  node->value = value;
  node->sum = node->added = 0;
  if (value)
    layer->state.cursor++;
  else
    remove_lattice_node(layer, layer->state.cursor);
}

uint32_t myr_influence_advance(myr_influence *layer, myr_ground ground, myr_time now) {
  myr_influence_state *s = &layer->state;
  if (s->cursor >= s->count) {
    s->phase = s->phase == MYR_INFLUENCE_SPREAD ? MYR_INFLUENCE_COMMIT : MYR_INFLUENCE_IDLE;
    s->cursor = 0;
    return 0;
  }
  if (s->phase == MYR_INFLUENCE_SPREAD)
    return spread_node(layer, ground);
  commit_node(layer, now);
  return 1;
}

bool myr_influence_may_reach(const myr_influence *layer, myr_vec2 at) {
  float spacing = myr_influence_spacing(layer);
  return *square_at(layer, myr_floor(at.x / spacing), myr_floor(at.z / spacing)) != 0;
}

/* The floor is followed to the node only where heights alone leave a doubt. */
static float value_at_node(const myr_influence *layer, myr_ground ground, myr_vec3 from, int32_t x,
                           int32_t z) {
  const myr_influence_node *node = node_near(layer, x, z, from.y, FLT_MAX);
  if (node && myr_ground_has_heights(ground) && fabsf(node->y - from.y) > LEVEL_ENOUGH) {
    myr_vec2 at = myr_scale2((myr_vec2){(float)x, (float)z}, myr_influence_spacing(layer));
    float y = myr_ground_has_floors(ground) ? myr_ground_floor_near(ground, from, at) : from.y;
    node = node_near(layer, x, z, y, myr_ground_storey(ground) / 2);
  }
  return node ? (float)node->value : 0;
}

float myr_influence_at(const myr_influence *layer, myr_ground ground, myr_vec3 position) {
  float spacing = myr_influence_spacing(layer), rows[2];
  myr_vec2 at = {position.x / spacing, position.z / spacing};
  int32_t x = myr_floor(at.x), z = myr_floor(at.z);
  if (!*square_at(layer, x, z))
    return 0;
  for (int32_t row = 0; row < 2; row++) {
    float first = value_at_node(layer, ground, position, x, z + row);
    rows[row] = first + (value_at_node(layer, ground, position, x + 1, z + row) - first) *
                            (at.x - (float)x);
  }
  return (rows[0] + (rows[1] - rows[0]) * (at.z - (float)z)) / MYR_INFLUENCE_UNIT;
}

static uint64_t digest_of_node(const myr_influence *layer, const myr_influence_node *node) {
  uint64_t place = (uint64_t)(uint32_t)node->x << 32 | (uint32_t)node->z;
  return node->value ? myr_mix(myr_mix(place, node->value),
                               (uint32_t)myr_floor(node->y) * 32U + layer->state.coarseness)
                     : 0;
}

static uint64_t digest_at_place(const myr_influence *layer, int32_t x, int32_t z) {
  uint64_t digest = 0;
  for (uint32_t link = *chain_at(layer, x, z); link; link = layer->next[link - 1]) {
    const myr_influence_node *node = &layer->nodes[link - 1];
    digest += node->x == x && node->z == z ? digest_of_node(layer, node) : 0;
  }
  return digest;
}

/* It is a sum, so it can go through the nodes or the area's places, whichever are fewer. */
uint64_t myr_influence_digest(const myr_influence *layer, myr_area area) {
  float spacing = myr_influence_spacing(layer);
  int32_t x0 = myr_floor(area.x0 / spacing), x1 = myr_floor(area.x1 / spacing) + 1;
  int32_t z0 = myr_floor(area.z0 / spacing), z1 = myr_floor(area.z1 / spacing) + 1;
  uint64_t digest = 0;
  if ((int64_t)(x1 - x0) * (z1 - z0) >> SQUARE_BITS > layer->state.count) {
    for (const myr_influence_node *n = layer->nodes; n < layer->nodes + layer->state.count; n++)
      digest += n->x >= x0 && n->x <= x1 && n->z >= z0 && n->z <= z1 ? digest_of_node(layer, n) : 0;
    return digest;
  }
  for (int32_t z = z0; z <= z1; z++)
    for (int32_t x = x0; x <= x1; x++)
      if (*square_at(layer, x, z))
        digest += digest_at_place(layer, x, z);
      else
        x |= (1 << SQUARE_BITS) - 1;
  return digest;
}

void myr_influence_visit(const myr_influence *layer, myr_influence_names names,
                         myr_visitor *visitor) {
  static const myr_field state[] = {MYR_BYTES(myr_influence_state, count),
                                    MYR_WHOLE(myr_influence_state, coarseness, MOST_COARSENESS),
                                    MYR_WHOLE(myr_influence_state, phase, MYR_INFLUENCE_COMMIT),
                                    MYR_BYTES(myr_influence_state, population),
                                    MYR_BYTES(myr_influence_state, cursor),
                                    MYR_WHOLE(myr_influence_state, has_changed, 1),
                                    MYR_BYTES(myr_influence_state, owed),
                                    MYR_BYTES(myr_influence_state, work),
                                    MYR_BYTES(myr_influence_state, last_work),
                                    MYR_BYTES(myr_influence_state, until_pass),
                                    {0}};
  static const myr_field node[] = {
      MYR_BYTES(myr_influence_node, x),       MYR_BYTES(myr_influence_node, z),
      MYR_PLACE(myr_influence_node, y),       MYR_BYTES(myr_influence_node, value),
      MYR_BYTES(myr_influence_node, peak),    MYR_BYTES(myr_influence_node, since),
      MYR_BYTES(myr_influence_node, sum),     MYR_BYTES(myr_influence_node, added),
      MYR_BYTES(myr_influence_node, sources), MYR_BYTES(myr_influence_node, across),
      MYR_BYTES(myr_influence_node, down),    {0}};
  MYR_VISIT(visitor, names.state, MYR_PART_TERRAIN, state, &layer->state);
  MYR_VISIT_ARRAY(visitor, names.nodes, MYR_PART_TERRAIN, node, layer->nodes, layer->state.count,
                  layer->capacity);
}

bool myr_influence_is_sound(const myr_influence *layer) {
  bool is_sound = layer->state.count <= layer->capacity;
  for (uint32_t i = 0; is_sound && i < layer->state.count; i++) {
    const myr_influence_node *node = &layer->nodes[i];
    is_sound = node->x >= -FURTHEST_NODE && node->x <= FURTHEST_NODE && node->z >= -FURTHEST_NODE &&
               node->z <= FURTHEST_NODE;
  }
  return is_sound;
}
