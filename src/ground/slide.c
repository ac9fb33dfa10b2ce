/* Sliding a body along walls. Everything here is in grid units. */
#include "ground/ground.h"

/* A longer move is cut short, which bounds the time that one body can take. */
enum { MAX_SUBSTEPS = 1024 };

enum { WINDOW_REACH = MYR_MAX_BODY_CELLS / 2 + 3, WINDOW_STRIDE = 3 };

/* A grid of open cells, in which column c is at c + shift. */
typedef struct walls {
  myr_bits open;
  int32_t width, depth;
  myr_cell shift;
} walls;

typedef struct overlap {
  myr_vec2 out; /* the shortest move that clears the wall */
  float depth;
} overlap;

/* Only the deepest wall pushes, so that the seam between two wall cells is never felt. */
static overlap deepest_overlap(const walls *w, myr_vec2 at, float radius) {
  int32_t x0 = myr_max_i32((int32_t)(at.x - radius) + w->shift.x, 0);
  int32_t x1 = myr_min_i32((int32_t)(at.x + radius) + w->shift.x, w->width + 1);
  int32_t z1 = myr_min_i32((int32_t)(at.z + radius), w->depth + 1 - w->shift.z);
  float nearest = radius * radius;
  myr_vec2 away = {0, 0};
  for (int32_t z = myr_max_i32((int32_t)(at.z - radius), -w->shift.z); z <= z1; z++)
    for (int32_t word = x0 >> 6; word <= x1 >> 6; word++) {
      uint64_t solid =
          ~myr_bits_line(w->open, z + w->shift.z)[word] & myr_bits_between(word, x0, x1);
      for (; solid; solid &= solid - 1) {
        float x = (float)(word * 64 + (int32_t)myr_lowest_bit(solid) - w->shift.x);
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
static bool can_step(const walls *w, myr_vec2 from, myr_vec2 to) {
  int32_t x0 = (int32_t)from.x + w->shift.x, z0 = (int32_t)from.z + w->shift.z;
  int32_t x1 = (int32_t)to.x + w->shift.x, z1 = (int32_t)to.z + w->shift.z;
  return x1 >= 1 && x1 <= w->width && z1 >= 1 && z1 <= w->depth && myr_bit(w->open, x1, z1) &&
         (myr_bit(w->open, x1, z0) || myr_bit(w->open, x0, z1));
}

/* The move is kept apart from its start, whose coordinates may be too coarse to show it. */
typedef struct slider {
  myr_vec2 start, moved;
} slider;

static myr_vec2 place_of_slider(slider s) {
  return (myr_vec2){s.start.x + s.moved.x, s.start.z + s.moved.z};
}

/* Leaves it where it is if a wall is in the way. */
static bool try_step(const walls *w, slider *s, myr_vec2 step) {
  slider next = {s->start, {s->moved.x + step.x, s->moved.z + step.z}};
  if (!can_step(w, place_of_slider(*s), place_of_slider(next)))
    return false;
  *s = next;
  return true;
}

/* Returns how deep the body still is in a wall. */
static float push_out(const walls *w, slider *s, float radius, bool *touched) {
  for (int pass = 0;; pass++) {
    overlap found = deepest_overlap(w, place_of_slider(*s), radius);
    if (found.depth <= radius * 0.001F || pass == 3)
      return found.depth;
    *touched = true;
    float scale = myr_min(0.9F / found.depth, 1);
    if (!try_step(w, s, (myr_vec2){found.out.x * scale, found.out.z * scale}))
      return found.depth;
  }
}

/* False if the body could not move. It may not wedge itself deeper into a gap that is too narrow.
 */
static bool substep(const walls *w, slider *s, myr_vec2 step, float radius, bool *touched) {
  slider next = *s;
  bool stepped = try_step(w, &next, step);
  *touched |= !stepped;
  float depth = push_out(w, &next, radius, touched);
  if (depth > radius * 0.03F && depth > deepest_overlap(w, place_of_slider(*s), radius).depth)
    return false;
  *s = next;
  return stepped;
}

/* The open cells round one, as if they were all in its chart. */
typedef struct window {
  uint64_t words[WINDOW_STRIDE * (WINDOW_REACH * 2 + 3)];
} window;

static void add_row(const myr_terrain *terrain, myr_cell cell, walls *w, int32_t line,
                    int32_t reach) {
  myr_cell west = cell, east = cell;
  int32_t first = reach + 1 - myr_open_run(terrain, terrain->open, &west, -1, reach);
  int32_t last = reach + 1 + myr_open_run(terrain, terrain->open, &east, 1, reach);
  for (int32_t word = first >> 6; word <= last >> 6; word++)
    myr_bits_line(w->open, line)[word] = myr_bits_between(word, first, last);
}

static walls walls_round(const myr_terrain *terrain, myr_cell cell, float radius, window *room) {
  int32_t reach = myr_min_i32(myr_ceil(radius) + 2, WINDOW_REACH);
  myr_shift shift = myr_shift_of(terrain, cell);
  if (!myr_has_seam_in(terrain, myr_range_round(cell, reach)))
    return (walls){terrain->open, terrain->width, terrain->depth, {shift.x, shift.z}};
  myr_cell column = myr_column_of(terrain, cell);
  walls w = {{room->words, WINDOW_STRIDE},
             reach * 2 + 1,
             reach * 2 + 1,
             {reach + 1 - column.x, reach + 1 - column.z}};
  memset(room->words, 0, (size_t)(reach * 2 + 3) * WINDOW_STRIDE * sizeof *room->words);
  add_row(terrain, cell, &w, reach + 1, reach);
  for (int32_t way = -1; way <= 1; way += 2) {
    myr_cell at = cell;
    for (int32_t i = 1; i <= reach; i++) {
      at = myr_next_cell(terrain, at, 0, way);
      if (!myr_bit(terrain->open, at.x, at.z))
        break;
      add_row(terrain, at, &w, reach + 1 + i * way, reach);
    }
  }
  return w;
}

/* The open cell under `at`, which is at most a few columns from `from`; or none. */
static myr_cell follow_body(const myr_terrain *terrain, myr_cell from, myr_vec2 at) {
  myr_cell column = myr_column_of(terrain, from);
  int32_t dx = myr_floor(at.x) - column.x, dz = myr_floor(at.z) - column.z;
  myr_cell cell = myr_cell_across(terrain, from, dx, dz);
  if (!cell.x && terrain->floors && (cell = myr_cell_across(terrain, from, dx, 0)).x)
    cell = myr_cell_across(terrain, cell, 0, dz);
  return myr_bit(terrain->open, cell.x, cell.z) ? cell : (myr_cell){0, 0};
}

/* Moves `*s` and `*cell` by up to `steps` of `step`, and returns whether it touched a wall. */
static bool take_steps(const myr_terrain *terrain, myr_cell *cell, slider *s, myr_vec2 step,
                       int32_t steps, float radius) {
  window room;
  bool touched = false, goes_on = true;
  for (int32_t i = 0; i < steps && goes_on; i++) {
    walls w = terrain->floors ? walls_round(terrain, *cell, radius, &room)
                              : (walls){terrain->open, terrain->width, terrain->depth, {0, 0}};
    slider next = *s;
    goes_on = substep(&w, &next, step, radius, &touched);
    myr_cell under = terrain->floors ? follow_body(terrain, *cell, place_of_slider(next)) : *cell;
    if (!under.x)
      return true;
    *cell = under;
    *s = next;
  }
  return touched;
}

bool myr_ground_slide(myr_ground *ground, myr_vec2 at, myr_vec2 *move, float radius) {
  const myr_terrain *terrain = ground->terrain;
  if (!terrain)
    return false;
  myr_cell cell = myr_cell_at(terrain, myr_raised(at, ground->height));
  if (!myr_bit(terrain->open, cell.x, cell.z)) {
    *move = (myr_vec2){0, 0};
    return true;
  }
  float scale = terrain->cells_per_metre, r = myr_felt_radius(terrain, radius) * scale;
  float length = myr_length(move->x, move->z) * scale, longest = myr_min(r * 0.8F, 0.5F);
  int32_t steps = myr_min_i32(myr_max_i32(myr_ceil(length / longest), 1), MAX_SUBSTEPS);
  float share = length > longest ? myr_min(1 / (float)steps, longest / length) : 1;
  myr_vec2 step = {move->x * scale * share, move->z * scale * share};
  slider s = {myr_to_grid(terrain, at), {0, 0}};
  bool touched = take_steps(terrain, &cell, &s, step, steps, r);
  *move = (myr_vec2){s.moved.x * terrain->cell_size, s.moved.z * terrain->cell_size};
  ground->height = terrain->floors ? myr_cell_height(terrain, cell) : ground->height;
  return touched;
}
