/* Editing a world's terrain, and looking after those whom that buries. */
#include "systems/cross/cross.h"
#include "systems/dig/dig.h"

#include "base/dither.h"
#include "systems/walk/walk.h"

#include <string.h>

myr_status myr_reserve_edits(myr_world *world, myr_error *error) {
  if (!world->terrain)
    return MYR_OK;
  myr_bits *bits = &myr_edits_of(world)->open_before;
  *bits = myr_bits_make(&world->ground_arena, (uint32_t)world->terrain->width,
                        (uint32_t)world->terrain->depth);
  if (world->terrain->damage)
    myr_expect_broken_cells(world, (uint32_t)myr_cell_count(world->terrain),
                            world->terrain->material_count);
  return world->ground_arena.failed ? myr_fail_memory(error, "a world") : MYR_OK;
}

myr_status myr_remake_edits(myr_world *world, const void *former, myr_error *error) {
  (void)former;

  return myr_reserve_edits(world, error);
}

void myr_prepare_to_bury(myr_world *world, myr_cell_range columns) {
  myr_edits *edits = myr_edits_of(world);
  const myr_terrain *terrain = world->terrain;
  if (!edits->may_have_buried)
    memcpy(edits->open_before.words, terrain->open.words,
           (size_t)terrain->open.stride * (size_t)(terrain->depth + 2) * sizeof(uint64_t));
  myr_cell_range old = edits->may_have_buried ? edits->walled : columns;
  edits->walled =
      (myr_cell_range){myr_min_i32(old.x0, columns.x0), myr_min_i32(old.z0, columns.z0),
                       myr_max_i32(old.x1, columns.x1), myr_max_i32(old.z1, columns.z1)};
  edits->may_have_buried = true;
}

/* The terrain rounds damage up to a 65,535th of a cell, which would hurry a stream of light blows.
 * Returns one that it will round to the right amount on the whole. */
static float dither_blow(float amount, float hit_points, uint64_t turn) {
  const float light = 1024; /* 65,535ths */
  if (amount * UINT16_MAX >= hit_points * light)
    return amount;
  float whole = (float)myr_floor(amount / hit_points * UINT16_MAX + 0.5F + myr_dither(turn));
  return myr_max(whole - 0.5F, 0) / UINT16_MAX * hit_points;
}

void myr_hit_cell(myr_world *world, uint64_t digger, myr_cell cell, float amount) {
  myr_terrain *terrain = world->terrain;
  const myr_material_def *material = myr_material_of(terrain, cell.x, cell.z);
  uint32_t index = (uint32_t)myr_cell_index(terrain, cell.x, cell.z);
  if (!myr_may_break_cell(world, digger, index))
    return;
  if (!material->solid && terrain->materials[material->breaks_into].solid)
    myr_prepare_to_bury(world, myr_range_round(myr_column_of(terrain, cell), 0));
  if (myr_damage_cell(terrain, cell,
                      digger ? dither_blow(amount, material->hit_points, world->state.tick + digger)
                             : amount))
    myr_add_broken_cell(world, digger, index, (myr_material)(material - terrain->materials));
}

static void describe_broken_cell(const myr_world *world, const myr_stored_event *stored,
                                 myr_event *event) {
  event->position = myr_cell_middle(myr_terrain_of_events(world), stored->detail);
  event->material = stored->result;
  event->result = MYR_RUNNING;
}

const myr_event_kind myr_edit_events[] = {{MYR_EVENT_CELL_BROKEN, describe_broken_cell}, {0}};

static myr_status for_terrain(myr_world *world, myr_box box, myr_command command) {
  myr_area area = myr_box_area(box);
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!world->terrain)
    return myr_fail(&world->error, MYR_INVALID, "this world has no terrain to change");
  MYR_TRY(myr_check_fill(world->terrain, area, command.index, &world->error));
  MYR_TRY(myr_check_damage(area, command.value, &world->error));
  MYR_TRY(myr_check_range(box.low.y, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE, "the box's lowest y",
                          &world->error));
  MYR_TRY(myr_check_range(box.high.y, box.low.y, MYR_MAX_COORDINATE, "the box's highest y",
                          &world->error));
  command.point = box.low;
  command.second_point = box.high;
  return myr_enqueue(world, command);
}

myr_status myr_world_fill(myr_world *world, myr_area area, myr_material material) {
  return myr_world_fill_box(world, myr_box_over(area).low, myr_box_over(area).high, material);
}

myr_status myr_world_fill_box(myr_world *world, myr_vec3 low, myr_vec3 high,
                              myr_material material) {
  return for_terrain(world, (myr_box){low, high},
                     (myr_command){.type = MYR_COMMAND_FILL, .index = material});
}

myr_status myr_world_damage(myr_world *world, myr_area area, float amount) {
  return myr_world_damage_box(world, myr_box_over(area).low, myr_box_over(area).high, amount);
}

myr_status myr_world_damage_box(myr_world *world, myr_vec3 low, myr_vec3 high, float amount) {
  return for_terrain(world, (myr_box){low, high},
                     (myr_command){.type = MYR_COMMAND_DAMAGE, .value = amount});
}

static myr_box box_of(const myr_command *c) {
  return (myr_box){c->point, c->second_point};
}

static bool edits_are_held(const myr_world *world) {
  return myr_edits_of(world)->held_round == world->events.round;
}

static bool has_wall_in(const myr_terrain *terrain, myr_box box) {
  for (myr_cell_cursor cursor = {.box = box}; myr_next_cell_in(terrain, &cursor);)
    if (!myr_is_open_cell(terrain, cursor.cell.x, cursor.cell.z))
      return true;
  return false;
}

static myr_fate apply_fill(myr_order *o) {
  myr_terrain *terrain = o->world->terrain;
  if (edits_are_held(o->world))
    return MYR_WAITS;
  if (terrain->materials[o->command.index].solid)
    myr_prepare_to_bury(o->world, myr_columns_under(terrain, myr_area_of(&o->command)));
  else if (has_wall_in(terrain, box_of(&o->command)))
    myr_note_opening(o->world, box_of(&o->command), box_of(&o->command));
  myr_terrain_write(terrain, box_of(&o->command), o->command.index);
  return MYR_APPLIED;
}

/* A flood of breaks has room for one in each cell, so a second waits for the next tick. */
static bool may_damage(const myr_world *world, myr_box box) {
  const myr_terrain *terrain = world->terrain;
  for (myr_cell_cursor at = {.box = box}; myr_next_cell_in(terrain, &at);)
    if (myr_material_of(terrain, at.cell.x, at.cell.z)->hit_points > 0 &&
        !myr_may_break_cell(world, 0, (uint32_t)myr_cell_index(terrain, at.cell.x, at.cell.z)))
      return false;
  return true;
}

static myr_fate apply_damage(myr_order *o) {

  if (edits_are_held(o->world) || !may_damage(o->world, box_of(&o->command))) {
    myr_edits_of(o->world)->held_round = o->world->events.round;
    return MYR_WAITS;
  }
  for (myr_cell_cursor at = {.box = box_of(&o->command)}; myr_next_cell_in(o->world->terrain, &at);)
    myr_hit_cell(o->world, 0, at.cell, o->command.value);
  return MYR_APPLIED;
}

static bool has_edit(const myr_world *world, const myr_command *c) {
  return world->terrain && c->index < world->terrain->material_count &&
         myr_check_damage(myr_area_of(c), c->value, NULL) == MYR_OK;
}

const myr_command_kind myr_edit_commands[] = {
    {MYR_COMMAND_FILL, MYR_FOR_WORLD, apply_fill, .is_sound = has_edit, .names_material = true},
    {MYR_COMMAND_DAMAGE, MYR_FOR_WORLD, apply_damage, .is_sound = has_edit},
    {0}};

/* The context is the terrain with the walls that it had. */
static void free_if_buried(void *context, myr_population *p, uint32_t row) {
  const myr_terrain *before = context, *terrain = p->world->terrain;
  myr_vec3 at = myr_position(p, row);
  myr_cell out;
  if (myr_is_open(terrain, at) || !myr_is_open(before, at) ||
      myr_is_crossing(myr_walkers_of(p), row))
    return;
  const myr_clearance *clearance = myr_clearance_for(terrain, p->radius[row]);
  if (!myr_nearest_in_sight(before, clearance, at, MYR_DIG_OUT_CELLS, &out)) {
    myr_add_event(p, MYR_EVENT_TRAPPED, row, MYR_NONE, MYR_RUNNING);
    return;
  }
  myr_vec3 to = myr_anchor_centre(terrain, clearance, out);
  myr_move_member(p, row, myr_raised(myr_flat(to), terrain->floors ? to.y : at.y));
}

void myr_finish_edits(myr_world *world) {
  if (!world->terrain)
    return;
  myr_terrain_find_regions(world->terrain);
  myr_edits *edits = myr_edits_of(world);
  if (!edits->may_have_buried)
    return;
  myr_terrain before = myr_terrain_with_open(world->terrain, edits->open_before);
  myr_cell_range cells = edits->walled;
  myr_vec2 low = myr_from_grid(&before, (myr_vec2){(float)cells.x0 - 1, (float)cells.z0 - 1}),
           high = myr_from_grid(&before, (myr_vec2){(float)cells.x1 + 2, (float)cells.z1 + 2});
  for (uint32_t i = 0; i < world->population_count; i++)
    if (myr_heeds_walls(&world->populations[i]->def))
      myr_visit_all_in_area(world->populations[i], (myr_area){low.x, low.z, high.x, high.z},
                            free_if_buried, &before);
  edits->may_have_buried = false;
}
