/* Baking a whole mesh, or a part of one again. */
#include "level/bake.h"

#include "base/jobs.h"

#define FINEST_HEIGHT_UNIT (1.0F / 1024) /* metres */
enum { SPARE_HEIGHTS = 4 };              /* for rounding outwards, and for thickness */

void myr_bake_def_init(myr_bake_def *def, size_t size) {
  myr_bake_def defaults = {
      .cell_size = 0.25F, .body_height = 1.8F, .step_height = 0.4F, .max_slope = MYR_PI / 4};
  myr_sized_write(def, size, &defaults, sizeof defaults);
}

/* Of the triangles that reach `window`. False if there are none. */
static bool bound_triangles(const myr_baker *b, myr_columns window, myr_box *bounds) {
  bool has_any = false;
  for (uint32_t i = 0; i < b->def.triangle_count; i++) {
    myr_box box = myr_mesh_box(&b->def, i);
    if (myr_columns_are_empty(
            myr_columns_shared(myr_columns_round(box, b->patch.cell_size), window)))
      continue;
    *bounds = has_any ? myr_box_union(*bounds, box) : box;
    has_any = true;
  }
  return has_any;
}

static bool heights_fit(myr_box bounds, float unit) {
  return (bounds.high.y - bounds.low.y) / unit <= MYR_HIGHEST - SPARE_HEIGHTS;
}

/* A power of two, so that heights convert exactly: a centimetre or less for a person, and coarser
 * only where the mesh is too tall for that. */
static float choose_height_unit(float body_height, myr_box bounds) {
  float unit = FINEST_HEIGHT_UNIT;
  while (unit * 2 <= body_height / 128 ||
         (!heights_fit(bounds, unit) && unit * 2 <= body_height / 16))
    unit *= 2;
  return unit;
}

/* A step, or what the steepest floor rises from one column to the next if that is more. */
static uint32_t choose_climb(const myr_level *level) {
  myr_vec2 slope = myr_direction(level->max_slope);
  float metres = myr_max(level->step_height, level->cell_size * slope.z / slope.x);
  return (uint32_t)myr_min(metres / level->height_unit + 1, MYR_HIGHEST);
}

static myr_status bake_columns(myr_baker *b, myr_columns columns, myr_box bounds,
                               myr_error *error) {
  myr_level *patch = &b->patch;
  myr_place_level(patch, columns, (int32_t)myr_whole_below(bounds.low.y / patch->height_unit) - 2);
  /* Both allow for the rounding of two heights. */
  b->step = (uint32_t)(patch->step_height / patch->height_unit) + 1;
  b->headroom = (uint32_t)(patch->body_height / patch->height_unit) - 1;
  return myr_rasterise(b) && myr_find_floors(b) ? MYR_OK : myr_fail_memory(error, "a level");
}

static myr_status check_level_reach(const myr_level *patch, myr_box bounds, myr_error *error) {
  bounds = myr_box_round(bounds.low, bounds.high, 2 * (patch->cell_size + patch->body_height));
  if (myr_is_position(bounds.low) && myr_is_position(bounds.high))
    return MYR_OK;
  return myr_fail(error, MYR_INVALID, "the mesh reaches the limit of 1,000 km from the origin");
}

static myr_status bake_whole(myr_baker *b, myr_box bounds, myr_level **level, myr_error *error) {
  const myr_bake_def *def = &b->def;
  b->patch = (myr_level){.cell_size = def->cell_size,
                         .body_height = def->body_height,
                         .step_height = def->step_height,
                         .max_slope = def->max_slope,
                         .is_navmesh = def->is_navmesh};
  MYR_TRY(myr_check_level_settings(&b->patch, error));
  if (!def->triangle_count)
    return myr_fail(error, MYR_INVALID,
                    "the mesh is empty: it has no triangles. Were only points or lines exported?");
  MYR_TRY(check_level_reach(&b->patch, bounds, error));
  b->patch.height_unit = choose_height_unit(def->body_height, bounds);
  b->patch.climb = choose_climb(&b->patch);
  if (!heights_fit(bounds, b->patch.height_unit))
    return myr_fail(error, MYR_INVALID,
                    "the mesh is %.0f m tall, and the most for this body_height is %.0f m. Is it "
                    "in centimetres, or is there a stray object far above or below the rest?",
                    bounds.high.y - bounds.low.y, MYR_HIGHEST * b->patch.height_unit);
  if (!myr_find_closed_surfaces(b))
    return myr_fail_memory(error, "a level");
  MYR_TRY(myr_diagnose_mesh(b, bounds, error));
  myr_columns columns = myr_columns_round(bounds, def->cell_size);
  MYR_TRY(bake_columns(b, columns, bounds, error));
  myr_status status = myr_assemble_level(&b->patch, columns, NULL, &def->allocator, level, error);
  return status == MYR_UNREACHABLE ? myr_explain_no_floor(def, bounds, error) : status;
}

static myr_columns grow_columns(myr_columns c, int32_t by) {
  return (myr_columns){c.x0 - by, c.z0 - by, c.x1 + by, c.z1 + by};
}

static myr_status bake_part(myr_baker *b, const myr_level *old, myr_area area, myr_level **level,
                            myr_error *error) {
  if (!myr_is_area(area))
    return myr_fail(error, MYR_INVALID, "the area is not finite, too far out or inside out");
  myr_box box = {{area.x0, 0, area.z0}, {area.x1, 0, area.z1}}, bounds = {0};
  myr_columns part = grow_columns(myr_columns_round(box, old->cell_size), MYR_BAKE_REACH),
              window = grow_columns(part, MYR_BAKE_REACH);
  b->patch = *old;
  b->patch.columns = (myr_columns){0};
  if (bound_triangles(b, window, &bounds)) {
    window = myr_columns_shared(window, myr_columns_round(bounds, old->cell_size));
    MYR_TRY(check_level_reach(old, bounds, error));
    if (!heights_fit(bounds, old->height_unit) || !myr_columns_fit(window))
      return myr_fail(error, MYR_INVALID,
                      "the changed mesh is too large or too tall for this level: bake it whole");
    if (!myr_find_closed_surfaces(b))
      return myr_fail_memory(error, "a level");
    MYR_TRY(bake_columns(b, window, bounds, error));
  }
  myr_status status = myr_assemble_level(&b->patch, part, old, &b->def.allocator, level, error);
  return status == MYR_UNREACHABLE ? myr_fail(error, MYR_INVALID, "the change leaves no floor")
                                   : status;
}

static myr_status run_baker(const myr_level *old, myr_area area, const myr_bake_def *def,
                            myr_level **level, myr_error *error) {
  *level = NULL;
  myr_baker b = {0};
  myr_bake_def_init(&b.def, sizeof b.def);
  MYR_TRY(myr_sized_read(&b.def, sizeof b.def, def, "myr_bake_def", error));
  myr_box bounds;
  MYR_TRY(myr_check_mesh(&b.def, &bounds, error));
  b.arena = myr_arena_make(&b.def.allocator);
  b.solids = b.tops = myr_buffer_make(&b.def.allocator);
  uint64_t mode = myr_float_mode_enter();
  myr_status status =
      old ? bake_part(&b, old, area, level, error) : bake_whole(&b, bounds, level, error);
  myr_float_mode_leave(mode);
  myr_buffer_free(&b.solids);
  myr_buffer_free(&b.tops);
  myr_arena_free(&b.arena);
  return status;
}

myr_status myr_level_bake(const myr_bake_def *def, myr_level **level, myr_error *error) {
  return run_baker(NULL, (myr_area){0}, def, level, error);
}

myr_status myr_level_rebake(const myr_level *old, myr_area area, const myr_bake_def *def,
                            myr_level **level, myr_error *error) {
  return run_baker(old, area, def, level, error);
}
