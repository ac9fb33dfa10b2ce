/* Where a formation's slots are. They fill from the front, so a loss empties only the last. Large
 * members stand together in the middle, as its core, at a spacing of their own. */
#include "systems/group/group.h"

#define EQUILATERAL 0.8660254F /* the height of such a triangle, for its side */

typedef struct core {
  uint32_t across;
  float half_width, depth;           /* between its members' centres */
  uint32_t flank_files, flank_ranks; /* of the others, on each side of it */
} core;

/* Large members leave at least the gaps that the others do. */
static float large_pitch(const myr_group *g) {
  return myr_max(g->pitch + (g->radius - g->usual_radius) * 2, g->radius * MYR_BODY_SPACING);
}

/* From a large member's centre to its neighbour's. */
static float core_margin(const myr_group *g) {
  return (large_pitch(g) + g->pitch) / 2;
}

static uint32_t large_slots(const myr_group *g) {
  return g->slot_count - myr_first_large_slot(g);
}

static uint32_t whole_part(float value) {
  return (uint32_t)myr_clamp(value, 0, MYR_MAX_WORLD_CAPACITY);
}

/* Of all its members, so that it keeps its width while some are away. */
static uint32_t own_width(const myr_group *g) {
  float large = (float)large_slots(g), files = large > 0 ? large_pitch(g) / g->pitch : 1;
  if (g->width)
    return g->width;
  if (g->formation == MYR_FORMATION_COLUMN)
    return 2;
  return g->formation == MYR_FORMATION_BLOCK
             ? whole_part((float)myr_ceil(sqrtf((float)g->count + large * (files * files - 1))))
             : g->count + whole_part((float)myr_ceil(large * (files - 1))) + (large > 0 ? 2 : 0);
}

static core core_of(const myr_group *g, uint32_t across) {
  across = myr_max_u32(myr_min_u32(across, large_slots(g)), 1);
  uint32_t last_rank = (large_slots(g) - 1) / across;
  return (core){across, .half_width = (float)(across - 1) / 2 * large_pitch(g),
                .depth = (float)last_rank * large_pitch(g)};
}

/* In place of a rank of so many files. It may be wider than that by `bulge` files on each side. */
static core core_in_rank(const myr_group *g, uint32_t files, float bulge) {
  float width = (float)files * g->pitch;
  core c = core_of(g, whole_part((width - g->pitch * 2) / large_pitch(g)));
  c.flank_files =
      whole_part((width - large_pitch(g)) / 2 / g->pitch - c.half_width / g->pitch + bulge);
  c.flank_ranks = whole_part(c.depth / g->pitch) + 1;
  return c;
}

static void set_slot(myr_roster_entry *entry, float right, float back) {
  entry->right = right;
  entry->back = back;
}

static void lay_out_rank(myr_roster_entry *first, uint32_t size, float pitch, float back) {
  for (uint32_t file = 0; file < size; file++)
    set_slot(first + file, ((float)file - (float)(size - 1) / 2) * pitch, back);
}

static void lay_out_core(const myr_group *g, myr_roster_entry *roster, core c, float back) {
  for (uint32_t slot = myr_first_large_slot(g), rank = 0; slot < g->slot_count; slot += c.across)
    lay_out_rank(roster + slot, myr_min_u32(c.across, g->slot_count - slot), large_pitch(g),
                 back + (float)rank++ * large_pitch(g));
}

static void lay_out_flanks(const myr_group *g, myr_roster_entry *first, uint32_t count, core c,
                           float back) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t rank = i / 2 % c.flank_ranks, file = i / 2 / c.flank_ranks;
    float right = c.half_width + core_margin(g) + (float)file * g->pitch;
    set_slot(first + i, i % 2 ? right : -right, back + (float)rank * g->pitch);
  }
}

/* Each rank has one more than the last, from `first` up to `most`. */
typedef struct ranks {
  uint32_t first, most;
  float apart, bulge;
} ranks;

/* Returns their depth, which is all that it does without a roster. The core comes when about as
 * many are ahead of it as will be behind. */
static float lay_out_ranks(const myr_group *g, myr_roster_entry *roster, ranks r) {
  uint32_t usual = myr_first_large_slot(g);
  bool needs_core = large_slots(g) > 0;
  float depth = 0, start = 0; /* of the first rank, and then of the first behind the core */
  for (uint32_t slot = 0, rank = 0, nth = 0; slot < usual || needs_core; rank++) {
    uint32_t files = myr_min_u32(r.first + rank, r.most), left = usual - slot;
    core c = needs_core ? core_in_rank(g, files, r.bulge) : (core){0};
    uint32_t beside =
        whole_part(myr_min((float)c.flank_files * (float)c.flank_ranks * 2, (float)left));
    uint32_t size = myr_min_u32(files, needs_core ? (left - beside + 1) / 2 : left);
    if (needs_core && (!size || (slot && slot + size > left - beside))) {
      float back = slot ? depth + core_margin(g) : 0;
      if (roster) {
        lay_out_core(g, roster, c, back);
        lay_out_flanks(g, roster + slot, beside, c, back);
      }
      depth = back + c.depth;
      start = depth + core_margin(g);
      slot += beside;
      nth = 0;
      needs_core = false;
      continue;
    }
    depth = start + (float)nth++ * r.apart;
    if (roster)
      lay_out_rank(roster + slot, size, g->pitch, depth);
    slot += size;
  }
  return depth;
}

static ranks ranks_in_files(const myr_group *g, uint32_t files) {
  return (ranks){files, files, g->pitch, 0};
}

static ranks own_ranks(const myr_group *g) {
  bool is_wedge = g->formation == MYR_FORMATION_WEDGE;
  return (ranks){is_wedge ? 1 : own_width(g), own_width(g),
                 g->pitch * (is_wedge && !g->width ? EQUILATERAL : 1), 0.5F};
}

static float lay_out_ring(const myr_group_parts *g) {
  const myr_group *s = g->state;
  uint32_t count = myr_first_large_slot(s);
  float radius = count > 1 ? s->pitch / 2 / myr_direction(MYR_PI / (float)count).z : 0;
  if (large_slots(s)) {
    core c = core_of(s, whole_part((float)myr_ceil(sqrtf((float)large_slots(s)))));
    radius = count ? myr_max(radius, myr_length(c.half_width, c.depth / 2) + core_margin(s))
                   : c.depth / 2;
    lay_out_core(s, g->roster, c, radius - c.depth / 2);
  }
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_vec2 way = myr_direction(2 * MYR_PI * (float)slot / (float)count);
    set_slot(&g->roster[slot], way.z * radius, (1 - way.x) * radius);
  }
  return radius;
}

/* The game has chosen these slots, so large members only take those nearest the group's position.
 */
static void give_middle_to_large(const myr_group_parts *g, float middle) {
  const myr_group *s = g->state;
  for (uint32_t slot = s->slot_count; slot-- > myr_first_large_slot(s);)
    for (uint32_t i = 0; i < myr_min_u32(slot, s->offset_count); i++) {
      myr_roster_entry own = g->roster[slot], other = g->roster[i];
      if (myr_length(other.right, other.back - middle) < myr_length(own.right, own.back - middle)) {
        set_slot(&g->roster[slot], other.right, other.back);
        set_slot(&g->roster[i], own.right, own.back);
      }
    }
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
  give_middle_to_large(g, foremost);
  return foremost;
}

myr_extent myr_lay_out_slots(const myr_group_parts *g, uint32_t files) {
  const myr_group *s = g->state;
  uint32_t formation = files ? MYR_FORMATION_BLOCK : s->formation;
  myr_extent extent = {0};
  if (formation == MYR_FORMATION_RING)
    extent.middle = lay_out_ring(g);
  else if (formation == MYR_FORMATION_OFFSETS && s->offset_count)
    extent.middle = lay_out_offsets(g);
  else
    lay_out_ranks(s, g->roster, files ? ranks_in_files(s, files) : own_ranks(s));
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    /* A lane's room is measured for the usual member. */
    float excess = slot < myr_first_large_slot(s) ? 0 : s->radius - s->usual_radius;
    extent.half_width = myr_max(extent.half_width, fabsf(g->roster[slot].right) + excess);
    extent.depth = myr_max(extent.depth, g->roster[slot].back);
  }
  extent.middle = formation < MYR_FORMATION_RING ? extent.depth / 2 : extent.middle;
  return extent;
}

float myr_depth_in_files(const myr_group *g, uint32_t files) {
  if (large_slots(g))
    return lay_out_ranks(g, NULL, ranks_in_files(g, files));
  uint32_t last_rank = (myr_max_u32(g->slot_count, 1) - 1) / files;
  return (float)last_rank * g->pitch;
}
