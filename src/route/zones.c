#include "route/zones.h"

#include "base/vec2.h"

/* Shares of the way along a line. */
typedef struct stretch {
  float begin, end;
} stretch;

static stretch clip_stretch(stretch s, float from, float to, float low, float high) {
  if (from == to)
    return from >= low && from < high ? s : (stretch){0, 0};
  float a = (low - from) / (to - from), b = (high - from) / (to - from);
  return (stretch){myr_max(s.begin, myr_min(a, b)), myr_min(s.end, myr_max(a, b))};
}

static stretch stretch_in(const myr_terrain *terrain, const myr_zone *zone, myr_vec2 from,
                          myr_vec2 to) {
  myr_cell_range cells = myr_columns_under(terrain, myr_box_area(zone->box));
  myr_vec2 a = myr_to_grid(terrain, from), b = myr_to_grid(terrain, to);
  stretch s = {0, myr_is_empty_range(cells) ? 0 : 1};
  s = clip_stretch(s, a.x, b.x, (float)cells.x0, (float)cells.x1 + 1);
  return clip_stretch(s, a.z, b.z, (float)cells.z0, (float)cells.z1 + 1);
}

/* The mean share of the zone's cost that is due along a stretch. Where the floor is at the zone's
 * heights, that is all of it, or else the value of its layer. */
static float share_due(myr_ground ground, const myr_zone *zone, const myr_influence *layer,
                       myr_vec3 from, myr_vec2 to, stretch s) {
  const myr_terrain *terrain = ground.terrain;
  if (!layer && !terrain->floors)
    return 1;
  myr_vec2 start = myr_flat(from), line = myr_sub2(to, start);
  float stride = layer ? myr_influence_spacing(layer) / 2 : 0, due = 0;
  float metres = myr_distance(start, to) * (s.end - s.begin);
  uint32_t count = (uint32_t)(metres / myr_max(stride, terrain->cell_size)) + 1;
  for (uint32_t i = 0; i < count; i++) {
    float along = s.begin + (s.end - s.begin) * ((float)i + 0.5F) / (float)count;
    myr_vec2 at = myr_along2(start, line, along);
    if (layer && !myr_influence_may_reach(layer, at))
      continue;
    from = myr_ground_end_of_line(ground, from, at);
    myr_cell cell = myr_cell_at(terrain, from);
    if (myr_is_floor(terrain, cell) &&
        myr_is_between(terrain, cell, zone->box.low.y, zone->box.high.y))
      due += layer ? myr_min(myr_influence_at(layer, ground, from), MYR_MAX_COST / zone->cost) : 1;
  }
  return due / (float)count;
}

float myr_zone_cost_along(const myr_zones *zones, myr_ground ground, uint32_t category,
                          myr_vec3 from, myr_vec2 to) {
  myr_area near = myr_box_area(myr_box_round(from, myr_raised(to, 0), ground.terrain->cell_size));
  float cost = 0;
  for (const myr_zone *zone = zones->of; zone < zones->of + zones->state.top; zone++) {
    if (!myr_zone_applies(zone, category) || !myr_boxes_meet(zone->box, myr_box_over(near)))
      continue;
    stretch s = stretch_in(ground.terrain, zone, myr_flat(from), to);
    if (s.end > s.begin)
      cost += zone->cost * (s.end - s.begin) *
              share_due(ground, zone, myr_zone_layer(zones, zone), from, to, s);
  }
  return cost * myr_distance(myr_flat(from), to);
}
