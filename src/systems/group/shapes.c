/* Where a formation's slots are. They fill from the front, so a loss empties only the last. */
#include "systems/group/group.h"

#define EQUILATERAL 0.8660254F /* the height of such a triangle, for its side */

/* Of all its members, so that it keeps its width while some are away. */
static uint32_t own_width(const myr_group *g) {
  if (g->width)
    return g->width;
  if (g->formation == MYR_FORMATION_COLUMN)
    return 2;
  return g->formation == MYR_FORMATION_BLOCK ? (uint32_t)myr_ceil(sqrtf((float)g->count))
                                             : g->count;
}

/* Each rank has one more than the last, from `first` up to `most`. */
static void lay_out_ranks(const myr_group_parts *g, uint32_t first, uint32_t most, float apart) {
  const myr_group *s = g->state;
  for (uint32_t slot = 0, rank = 0; slot < s->slot_count; rank++) {
    uint32_t size = myr_min_u32(myr_min_u32(first + rank, most), s->slot_count - slot);
    for (uint32_t file = 0; file < size; file++, slot++) {
      g->roster[slot].right = ((float)file - (float)(size - 1) / 2) * s->pitch;
      g->roster[slot].back = (float)rank * apart;
    }
  }
}

static float lay_out_ring(const myr_group_parts *g) {
  uint32_t count = g->state->slot_count;
  float radius = count > 1 ? g->state->pitch / 2 / myr_direction(MYR_PI / (float)count).z : 0;
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_vec2 way = myr_direction(2 * MYR_PI * (float)slot / (float)count);
    g->roster[slot].right = way.z * radius;
    g->roster[slot].back = (1 - way.x) * radius;
  }
  return radius;
}

static float lay_out_offsets(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float foremost = -FLT_MAX, hindmost = FLT_MAX;
  for (uint32_t i = 0; i < s->offset_count; i++) {
    foremost = myr_max(foremost, g->offsets[i].ahead);
    hindmost = myr_min(hindmost, g->offsets[i].ahead);
  }
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    myr_offset offset = g->offsets[slot % s->offset_count];
    uint32_t repeat = slot / s->offset_count;
    g->roster[slot].right = offset.right;
    g->roster[slot].back =
        foremost - offset.ahead + (float)repeat * (foremost - hindmost + s->pitch);
  }
  return foremost;
}

myr_extent myr_lay_out_slots(const myr_group_parts *g, uint32_t files) {
  const myr_group *s = g->state;
  uint32_t formation = files ? MYR_FORMATION_BLOCK : s->formation;
  uint32_t width = files ? files : own_width(s);
  myr_extent extent = {0};
  if (formation == MYR_FORMATION_RING)
    extent.middle = lay_out_ring(g);
  else if (formation == MYR_FORMATION_OFFSETS && s->offset_count)
    extent.middle = lay_out_offsets(g);
  else if (formation == MYR_FORMATION_WEDGE)
    lay_out_ranks(g, 1, width, s->pitch * (s->width ? 1 : EQUILATERAL));
  else
    lay_out_ranks(g, width, width, s->pitch);
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    extent.half_width = myr_max(extent.half_width, fabsf(g->roster[slot].right));
    extent.depth = myr_max(extent.depth, g->roster[slot].back);
  }
  extent.middle = formation < MYR_FORMATION_RING ? extent.depth / 2 : extent.middle;
  return extent;
}

float myr_depth_in_files(const myr_group *g, uint32_t files) {
  uint32_t last_rank = (myr_max_u32(g->slot_count, 1) - 1) / files;
  return (float)last_rank * g->pitch;
}
