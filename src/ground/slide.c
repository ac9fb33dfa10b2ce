/* Everything here is in grid units. */
#include "ground/ground.h"

/* A longer move is cut short, which bounds the time that one body can take. */
enum { MAX_SUBSTEPS = 1024 };

typedef struct overlap {
  myr_vec2 out; /* the shortest move that clears the wall */
  float depth;
} overlap;

/* Only the deepest wall pushes, so that the seam between two wall cells is never felt. */
static overlap deepest_overlap(const myr_terrain *terrain, myr_vec2 at, float radius) {
  int32_t x0 = myr_max_i32((int32_t)(at.x - radius), 0);
  int32_t x1 = myr_min_i32((int32_t)(at.x + radius), terrain->width + 1);
  int32_t z1 = myr_min_i32((int32_t)(at.z + radius), terrain->depth + 1);
  float nearest = radius * radius;
  myr_vec2 away = {0, 0};
  for (int32_t z = myr_max_i32((int32_t)(at.z - radius), 0); z <= z1; z++)
    for (int32_t word = x0 >> 6; word <= x1 >> 6; word++) {
      uint64_t walls = ~myr_bits_line(terrain->open, z)[word] & myr_bits_between(word, x0, x1);
      for (; walls; walls &= walls - 1) {
        float x = (float)(word * 64 + (int32_t)myr_lowest_bit(walls));
        float dx = at.x - myr_clamp(at.x, x, x + 1);
        float dz = at.z - myr_clamp(at.z, (float)z, (float)z + 1);
        if (dx * dx + dz * dz >= nearest)
          continue;
        nearest = dx * dx + dz * dz;
        /* Exactly on a wall's edge, the way out is towards the middle of its own cell. */
        away = nearest > 0 ? (myr_vec2){dx, dz}
                           : (myr_vec2){(float)(int32_t)at.x - x, (float)((int32_t)at.z - z)};
      }
    }
  float length = myr_length(away.x, away.z), depth = radius - sqrtf(nearest);
  if (length == 0)
    return (overlap){{0, 0}, 0};
  return (overlap){{away.x / length * depth, away.z / length * depth}, depth};
}

/* For points at most a cell apart: never into a wall, nor between two that meet at a corner. */
static bool can_step(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to) {
  int32_t x0 = (int32_t)from.x, z0 = (int32_t)from.z, x1 = (int32_t)to.x, z1 = (int32_t)to.z;
  return myr_is_open_cell(terrain, x1, z1) &&
         (myr_bit(terrain->open, x1, z0) || myr_bit(terrain->open, x0, z1));
}

/* The move is kept apart from its start, whose coordinates may be too coarse to show it. */
typedef struct slider {
  myr_vec2 start, moved;
} slider;

static myr_vec2 place_of_slider(slider s) {
  return (myr_vec2){s.start.x + s.moved.x, s.start.z + s.moved.z};
}

/* Leaves it where it is if a wall is in the way. */
static bool try_step(const myr_terrain *terrain, slider *s, myr_vec2 step) {
  slider next = {s->start, {s->moved.x + step.x, s->moved.z + step.z}};
  if (!can_step(terrain, place_of_slider(*s), place_of_slider(next)))
    return false;
  *s = next;
  return true;
}

/* Returns how deep the body still is in a wall. */
static float push_out(const myr_terrain *terrain, slider *s, float radius, bool *touched) {
  for (int pass = 0;; pass++) {
    overlap found = deepest_overlap(terrain, place_of_slider(*s), radius);
    if (found.depth <= radius * 0.001F || pass == 3)
      return found.depth;
    *touched = true;
    float scale = myr_min(0.9F / found.depth, 1);
    if (!try_step(terrain, s, (myr_vec2){found.out.x * scale, found.out.z * scale}))
      return found.depth;
  }
}

/* False if the body could not move. It may not wedge itself deeper into a gap that is too narrow.
 */
static bool substep(const myr_terrain *terrain, slider *s, myr_vec2 step, float radius,
                    bool *touched) {
  slider next = *s;
  bool stepped = try_step(terrain, &next, step);
  *touched |= !stepped;
  float depth = push_out(terrain, &next, radius, touched);
  if (depth > radius * 0.03F && depth > deepest_overlap(terrain, place_of_slider(*s), radius).depth)
    return false;
  *s = next;
  return stepped;
}

bool myr_ground_slide(myr_ground ground, myr_vec2 at, myr_vec2 *move, float radius) {
  const myr_terrain *terrain = ground.terrain;
  if (!terrain)
    return false;
  if (!myr_is_open(terrain, at)) {
    *move = (myr_vec2){0, 0};
    return true;
  }
  float scale = terrain->cells_per_metre, r = radius * scale;
  float length = myr_length(move->x, move->z) * scale, longest = myr_min(r * 0.8F, 0.5F);
  int32_t steps = myr_min_i32(myr_max_i32(myr_ceil(length / longest), 1), MAX_SUBSTEPS);
  float share = length > longest ? myr_min(1 / (float)steps, longest / length) : 1;
  myr_vec2 step = {move->x * scale * share, move->z * scale * share};
  slider s = {myr_to_grid(terrain, at), {0, 0}};
  bool touched = false;
  for (int32_t i = 0; i < steps && substep(terrain, &s, step, r, &touched);)
    i++;
  *move = (myr_vec2){s.moved.x * terrain->cell_size, s.moved.z * terrain->cell_size};
  return touched;
}
