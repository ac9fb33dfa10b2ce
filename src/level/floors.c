/* Deciding which tops of solids are floors. No pass depends on what it has itself changed, so the
 * order of the columns cannot matter. */
#include "level/bake.h"

#include <stdlib.h>

/* With a column for the joins, these add up to less than MYR_BAKE_REACH. */
enum { WIDEST_STEP = 3, LARGEST_SPECK = 10 };
enum { DOOMED = 0x80 }; /* added to a top's kind until its pass is over */

typedef struct floor_finder {
  const myr_level *patch;
  const uint32_t *first;
  myr_top *tops;
  int32_t step, climb, headroom;
  uint32_t speck; /* the most floors that are too few for anybody */
} floor_finder;

typedef struct floor_place {
  uint32_t x, z, top;
} floor_place;

/* Sides 0 and 1 are along x, and 2 and 3 along z. False at the patch's edge. */
static bool move_to_side(const floor_finder *f, floor_place *p, uint32_t side) {
  p->x += (uint32_t)(side == 1) - (side == 0);
  p->z += (uint32_t)(side == 3) - (side == 2);
  return p->x < f->patch->width && p->z < f->patch->depth;
}

static uint32_t column_of_place(const floor_finder *f, floor_place p) {
  return p.z * f->patch->width + p.x;
}

static int32_t height_of_top(const floor_finder *f, uint32_t top) {
  return f->tops[top].surface.height;
}

static int32_t ceiling_of_top(const floor_finder *f, uint32_t column, uint32_t top) {
  return top + 1 < f->first[column + 1] ? f->patch->solids[top + 1].low : INT32_MAX;
}

/* Moves to the lowest top on that side that is at least of `kind` and is near enough in height. */
static MYR_FORCE_INLINE bool move_to_top(const floor_finder *f, floor_place *p, uint32_t side,
                                         myr_top_kind kind, int32_t within) {
  int32_t height = height_of_top(f, p->top);
  if (!move_to_side(f, p, side))
    return false;
  uint32_t column = column_of_place(f, *p);
  for (p->top = f->first[column]; p->top < f->first[column + 1]; p->top++)
    if (f->tops[p->top].kind >= kind && abs(height_of_top(f, p->top) - height) <= within)
      return true;
  return false;
}

/* Marks the steep tops from `p` on, if they are a low step between two floors, such as a kerb with
 * a sloping face. `back` is the side of the first floor. */
static MYR_FORCE_INLINE void mark_step_across(floor_finder *f, floor_place p, uint32_t back) {
  floor_place before = p;
  if (!move_to_top(f, &before, back, MYR_TOP_FLOOR, f->step))
    return;
  uint32_t steep[WIDEST_STEP], count = 0;
  while (f->tops[p.top].kind != MYR_TOP_FLOOR) {
    if (count == WIDEST_STEP)
      return;
    steep[count++] = p.top;
    if (!move_to_top(f, &p, back + 1, MYR_TOP_STEEP, f->step))
      return;
  }
  int32_t a = height_of_top(f, before.top), b = height_of_top(f, p.top);
  for (uint32_t i = 0; i < count && abs(a - b) <= f->step; i++)
    if (f->patch->solids[steep[i]].high - myr_min_i32(a, b) <= f->step)
      f->tops[steep[i]].kind = MYR_TOP_STEP;
}

/* Whether the way down from one top to the one beside it is more than a step and their slope. */
static MYR_FORCE_INLINE bool is_drop(const floor_finder *f, uint32_t from, uint32_t to,
                                     uint32_t side) {
  myr_surface a = f->tops[from].surface, b = f->tops[to].surface;
  int32_t drop = a.height - b.height;
  if (drop <= f->step || drop > f->climb)
    return drop > f->climb;
  if (!f->tops[from].has_break && !f->tops[to].has_break &&
      f->patch->solids[from].low <= f->patch->solids[to].high)
    return false; /* one slope, which is steepest between their middles */
  int32_t slope = side < 2 ? myr_max_i32(abs(a.slope_x), abs(b.slope_x))
                           : myr_max_i32(abs(a.slope_z), abs(b.slope_z));
  return (float)(drop - f->step) * f->patch->height_unit >
         (float)(slope + 1) * f->patch->cell_size / MYR_SLOPE_UNITS;
}

/* Whether a body could walk off that side and fall. In large cells a slope may rise past its head
 * before it leaves the column. */
static MYR_FORCE_INLINE bool falls_to_side(const floor_finder *f, uint32_t top, uint32_t beside,
                                           uint32_t side) {
  uint32_t i = f->first[beside], end = f->first[beside + 1];
  int32_t head = myr_max_i32(height_of_top(f, top) + f->headroom, f->patch->solids[top].high + 1);
  while (i < end && f->patch->solids[i].low < head)
    i++;
  return i == f->first[beside] || is_drop(f, top, i - 1, side);
}

static bool is_ledge(const floor_finder *f, floor_place p) {
  uint32_t width = f->patch->width, column = column_of_place(f, p);
  return !p.x || !p.z || p.x + 1 == width || p.z + 1 == f->patch->depth ||
         falls_to_side(f, p.top, column - 1, 0) || falls_to_side(f, p.top, column + 1, 1) ||
         falls_to_side(f, p.top, column - width, 2) || falls_to_side(f, p.top, column + width, 3);
}

/* Whether a floor is joined to two of `beside`, or to a higher one that leaves too little headroom
 * under its own ceiling. */
static MYR_FORCE_INLINE bool meets_wrongly(const floor_finder *f, uint32_t beside, int32_t height,
                                           int32_t ceiling) {
  uint32_t i = f->first[beside], end = f->first[beside + 1], joins = 0;
  if (ceiling == INT32_MAX && end - i < 2)
    return false;
  for (; i < end; i++)
    if (abs(height_of_top(f, i) - height) <= f->climb && f->tops[i].kind >= MYR_TOP_STEP &&
        (joins++ || ceiling - height_of_top(f, i) < f->headroom))
      return true;
  return false;
}

static bool is_joined_wrongly(const floor_finder *f, floor_place p) {
  uint32_t column = column_of_place(f, p);
  int32_t height = height_of_top(f, p.top);
  int32_t ceiling = f->patch->is_navmesh ? INT32_MAX : ceiling_of_top(f, column, p.top);
  for (uint32_t i = p.top + 1; i < f->first[column + 1] && height_of_top(f, i) <= height + f->climb;
       i++)
    if (f->tops[i].kind >= MYR_TOP_STEP)
      return true;
  uint32_t width = f->patch->width;
  return (p.x && meets_wrongly(f, column - 1, height, ceiling)) ||
         (p.x + 1 < width && meets_wrongly(f, column + 1, height, ceiling)) ||
         (p.z && meets_wrongly(f, column - width, height, ceiling)) ||
         (p.z + 1 < f->patch->depth && meets_wrongly(f, column + width, height, ceiling));
}

/* Floors before `start` in the order of the columns are known to be in no speck. */
static void drop_if_speck(floor_finder *f, floor_place start) {
  floor_place found[LARGEST_SPECK];
  uint32_t count = 1;
  found[0] = start;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t side = 0; side < 4; side++) {
      floor_place p = found[i];
      if (!move_to_top(f, &p, side, MYR_TOP_STEP, f->climb))
        continue;
      uint32_t k = 0;
      while (k < count && found[k].top != p.top)
        k++;
      if (p.top < start.top || k == f->speck)
        return;
      if (k == count)
        found[count++] = p;
    }
  for (uint32_t i = 0; i < count; i++)
    f->tops[found[i].top].kind = MYR_TOP_NONE;
}

static void mark_low_step(floor_finder *f, floor_place p) {
  if (f->tops[p.top].kind != MYR_TOP_STEEP && f->tops[p.top].kind != MYR_TOP_STEP)
    return;
  mark_step_across(f, p, 0);
  mark_step_across(f, p, 2);
}

static void drop_ledge(floor_finder *f, floor_place p) {
  if (f->tops[p.top].kind >= MYR_TOP_STEP && is_ledge(f, p))
    f->tops[p.top].kind = MYR_TOP_NONE;
}

static void doom_wrong_join(floor_finder *f, floor_place p) {
  if (f->tops[p.top].kind >= MYR_TOP_STEP && is_joined_wrongly(f, p))
    f->tops[p.top].kind |= DOOMED;
}

static void drop_speck(floor_finder *f, floor_place p) {
  floor_place before = p;
  if (f->tops[p.top].kind >= MYR_TOP_STEP && !move_to_top(f, &before, 0, MYR_TOP_STEP, f->climb))
    drop_if_speck(f, p);
}

static MYR_FORCE_INLINE void visit_tops(floor_finder *f,
                                        void (*visit)(floor_finder *, floor_place)) {
  const uint32_t *first = f->first;
  for (uint32_t z = 0; z < f->patch->depth; z++)
    for (uint32_t x = 0; x < f->patch->width; x++, first++)
      for (uint32_t top = first[0]; top < first[1]; top++)
        visit(f, (floor_place){x, z, top});
}

static bool keep_floors(myr_baker *b, const myr_top *tops) {
  myr_level *patch = &b->patch;
  uint32_t columns = myr_level_column_count(patch), count = 0;
  patch->first_surface = MYR_TAKE(&b->arena, uint32_t, columns + 1);
  patch->surfaces = MYR_TAKE(&b->arena, myr_surface, patch->first_solid[columns]);
  patch->materials = MYR_TAKE(&b->arena, uint8_t, patch->first_solid[columns]);
  if (b->arena.failed)
    return false;
  for (uint32_t column = 0, i = 0; column < columns; column++) {
    for (uint32_t end = patch->first_solid[column + 1]; i < end; i++)
      if (tops[i].kind >= MYR_TOP_STEP) {
        patch->surfaces[count] = tops[i].surface;
        patch->materials[count++] = tops[i].material;
      }
    patch->first_surface[column + 1] = count;
  }
  return true;
}

bool myr_find_floors(myr_baker *baker) {
  const myr_level *patch = &baker->patch;
  float speck_side = patch->body_height / 4 / patch->cell_size;
  floor_finder f = {.patch = patch,
                    .first = patch->first_solid,
                    .tops = (myr_top *)(void *)baker->tops.bytes,
                    .step = (int32_t)baker->step,
                    .climb = (int32_t)patch->climb,
                    .headroom = (int32_t)baker->headroom,
                    .speck = (uint32_t)myr_min(speck_side * speck_side, LARGEST_SPECK)};
  if (!patch->is_navmesh) {
    visit_tops(&f, mark_low_step);
    visit_tops(&f, drop_ledge);
  }
  visit_tops(&f, doom_wrong_join);
  for (uint32_t i = 0, end = f.first[myr_level_column_count(patch)]; i < end; i++)
    if (f.tops[i].kind & DOOMED)
      f.tops[i].kind = MYR_TOP_NONE;
  if (!patch->is_navmesh && f.speck)
    visit_tops(&f, drop_speck);
  return keep_floors(baker, f.tops);
}
