/* Sight lines and swept circles. Each row of cells is tested a word at a time, and only the walls
 * that this finds are measured exactly. All in grid units. */
#include "ground/terrain.h"

typedef struct sweep {
  myr_vec2 from, along;
  float radius;
} sweep;

static float squared_to_segment(const sweep *s, float x, float z) {
  float dx = x - s->from.x, dz = z - s->from.z;
  float squared = s->along.x * s->along.x + s->along.z * s->along.z;
  float t = squared > 0 ? myr_clamp((dx * s->along.x + dz * s->along.z) / squared, 0, 1) : 0;
  dx -= s->along.x * t;
  dz -= s->along.z * t;
  return dx * dx + dz * dz;
}

static bool clip(float from, float along, float low, float high, float *enter, float *leave) {
  if (along == 0)
    return from > low && from < high;
  float a = (low - from) / along, b = (high - from) / along;
  *enter = myr_max(*enter, myr_min(a, b));
  *leave = myr_min(*leave, myr_max(a, b));
  return *enter <= *leave;
}

static bool crosses_box(const sweep *s, float x0, float z0, float x1, float z1) {
  float enter = 0, leave = 1;
  return clip(s->from.x, s->along.x, x0, x1, &enter, &leave) &&
         clip(s->from.z, s->along.z, z0, z1, &enter, &leave);
}

/* A cell grown by the radius is two crossed boxes and four discs. */
static bool touches_cell(const sweep *s, float x, float z) {
  float r = s->radius;
  if (crosses_box(s, x - r, z, x + 1 + r, z + 1) || crosses_box(s, x, z - r, x + 1, z + 1 + r))
    return true;
  for (int corner = 0; corner < 4; corner++)
    if (squared_to_segment(s, x + (float)(corner & 1), z + (float)(corner >> 1)) < r * r)
      return true;
  return false;
}

static bool row_is_clear(const myr_terrain *terrain, const sweep *s, int32_t z, float xa,
                         float xb) {
  int32_t x0 = myr_max_i32((int32_t)(myr_min(xa, xb) - s->radius), 0);
  int32_t x1 = myr_min_i32((int32_t)(myr_max(xa, xb) + s->radius), terrain->width + 1);
  const uint64_t *line = myr_bits_line(terrain->open, z);
  for (int32_t word = x0 >> 6; word <= x1 >> 6; word++)
    for (uint64_t walls = ~line[word] & myr_bits_between(word, x0, x1); walls; walls &= walls - 1)
      if (s->radius == 0 ||
          touches_cell(s, (float)(word * 64 + (int32_t)myr_lowest_bit(walls)), (float)z))
        return false;
  return true;
}

bool myr_line_is_clear(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to, float radius) {
  if (!myr_is_open(terrain, from) || !myr_is_open(terrain, to))
    return false;
  myr_vec2 a = myr_to_grid(terrain, from), b = myr_to_grid(terrain, to);
  sweep s = {a, {b.x - a.x, b.z - a.z}, myr_min(radius * terrain->cells_per_metre, 1e6F)};
  float z_low = myr_min(a.z, b.z), z_high = myr_max(a.z, b.z);
  float x_low = myr_min(a.x, b.x), x_high = myr_max(a.x, b.x);
  int32_t first = myr_max_i32((int32_t)(z_low - s.radius), 0);
  int32_t last = myr_min_i32((int32_t)(z_high + s.radius), terrain->depth + 1);
  bool level = z_high - z_low < 1e-4F;
  float slope = level ? 0 : s.along.x / s.along.z;
  for (int32_t i = 0; i <= last - first; i++) {
    int32_t z = a.z <= b.z ? first + i : last - i; /* from the start, where a wall is likeliest */
    float enter = myr_clamp((float)z - s.radius, z_low, z_high);
    float leave = myr_clamp((float)z + 1 + s.radius, z_low, z_high);
    float xa = level ? a.x : myr_clamp(a.x + (enter - a.z) * slope, x_low, x_high);
    float xb = level ? b.x : myr_clamp(a.x + (leave - a.z) * slope, x_low, x_high);
    if (!row_is_clear(terrain, &s, z, xa, xb))
      return false;
  }
  return true;
}

bool myr_terrain_is_clear(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to, float radius) {
  return radius >= 0 && myr_line_is_clear(terrain, myr_flat(from), myr_flat(to), radius);
}

/* The cells are met in order, after Amanatides and Woo, "A Fast Voxel Traversal Algorithm" (1987).
 */
float myr_line_cost(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to) {
  if (!myr_is_open(terrain, from) || !myr_is_open(terrain, to))
    return FLT_MAX;
  myr_vec2 a = myr_to_grid(terrain, from), b = myr_to_grid(terrain, to);
  myr_cell cell = myr_cell_at(terrain, from), end = myr_cell_at(terrain, to);
  float across = 1 / myr_max(fabsf(b.x - a.x), 1e-9F), down = 1 / myr_max(fabsf(b.z - a.z), 1e-9F);
  float done = 0, total = 0; /* shares of the line */
  while (cell.x != end.x || cell.z != end.z) {
    float next_x =
        cell.x == end.x ? FLT_MAX : fabsf((float)(cell.x + (end.x > cell.x)) - a.x) * across;
    float next_z =
        cell.z == end.z ? FLT_MAX : fabsf((float)(cell.z + (end.z > cell.z)) - a.z) * down;
    float next = myr_clamp(myr_min(next_x, next_z), done, 1);
    total += (next - done) * myr_material_of(terrain, cell.x, cell.z)->cost;
    done = next;
    if (next_x < next_z)
      cell.x += end.x > cell.x ? 1 : -1;
    else
      cell.z += end.z > cell.z ? 1 : -1;
  }
  return (total + (1 - done) * myr_material_of(terrain, end.x, end.z)->cost) *
         myr_distance(from, to);
}
