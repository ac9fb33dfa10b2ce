/* Editing a world's terrain, and looking after those whom that buries. */
#include "world/world.h"

#include <string.h>

void myr_move_member(myr_population *p, uint32_t row, myr_vec3 to) {
  p->x[row] = to.x;
  p->y[row] = to.y;
  p->z[row] = to.z;
  myr_walk_displace(&p->host.walkers, row, true);
}

static void prepare_to_bury(myr_world *world, myr_cell_range cells) {
  const myr_terrain *terrain = world->terrain;
  if (!world->may_have_buried)
    memcpy(world->open_before.words, terrain->open.words,
           (size_t)terrain->open.stride * (size_t)(terrain->depth + 2) * sizeof(uint64_t));
  myr_cell_range old = world->may_have_buried ? world->walled : cells;
  world->walled = (myr_cell_range){myr_min_i32(old.x0, cells.x0), myr_min_i32(old.z0, cells.z0),
                                   myr_max_i32(old.x1, cells.x1), myr_max_i32(old.z1, cells.z1)};
  world->may_have_buried = true;
}

void myr_hit_cell(myr_world *world, uint64_t digger, myr_cell cell, float amount) {
  myr_terrain *terrain = world->terrain;
  const myr_material_def *material = myr_material_of(terrain, cell.x, cell.z);
  if (!material->solid && terrain->materials[material->breaks_into].solid)
    prepare_to_bury(world, (myr_cell_range){cell.x, cell.z, cell.x, cell.z});
  if (myr_damage_cell(terrain, cell, amount))
    myr_add_cell_event(world, digger, cell, (myr_material)(material - terrain->materials));
}

void myr_apply_edit(myr_world *world, const myr_command *command) {
  if (command->type == MYR_COMMAND_FILL) {
    if (world->terrain->materials[command->index].solid)
      prepare_to_bury(world, myr_cells_under(world->terrain, myr_area_of(command)));
    myr_terrain_write(world->terrain, myr_area_of(command), command->index);
    return;
  }
  myr_cell_range range = myr_cells_under(world->terrain, myr_area_of(command));
  for (int32_t z = range.z0; z <= range.z1; z++)
    for (int32_t x = range.x0; x <= range.x1; x++)
      myr_hit_cell(world, 0, (myr_cell){x, z}, command->value);
}

static void dig_ahead(myr_population *p, uint32_t row, float seconds) {
  const myr_terrain *terrain = p->world->terrain;
  const myr_walkers *w = &p->host.walkers;
  const myr_flow *flow = w->status[row] == MYR_WALK_MOVING ? myr_flow_of(w, row) : NULL;
  if (!flow)
    return;
  myr_flow_reading reading = myr_flow_read(flow, myr_walker_at(w, row), p->radius[row]);
  int32_t span = reading.verdict == MYR_FLOW_DIG ? (int32_t)flow->state.span : 0;
  for (int32_t z = reading.anchor.z; z < reading.anchor.z + span; z++)
    for (int32_t x = reading.anchor.x; x < reading.anchor.x + span; x++) {
      if (!myr_is_inside(terrain, x, z) || myr_bit(terrain->open, x, z) ||
          myr_material_of(terrain, x, z)->hit_points == 0)
        continue;
      w->trips[row].flags |= MYR_TRIP_ADVANCED;
      myr_hit_cell(p->world, p->host.ids[row], (myr_cell){x, z}, p->def.dig_rate * seconds);
    }
}

void myr_dig(myr_population *p) {
  enum { TURNS = 4 };
  if (!p->host.walkers.digs)
    return;
  float seconds = myr_seconds(p->world->dt);
  /* These may never touch the wall, so each is asked in turn whether it is beside one. */
  if (p->def.host_moves || (p->binding && p->binding->steered)) {
    for (uint32_t row = (uint32_t)(p->world->state.tick % TURNS); row < myr_live(p); row += TURNS)
      dig_ahead(p, row, seconds * TURNS);
    return;
  }
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint64_t eight;
    memcpy(&eight, p->touches + row, sizeof eight); /* it is padded */
    if (!(eight & MYR_TOUCHES_WALL * 0x0101010101010101ULL))
      row += 7;
    else if (p->touches[row] & MYR_TOUCHES_WALL)
      dig_ahead(p, row, seconds);
  }
}

void myr_deal_blows(myr_population *p) {
  float *blows = p->binding->blows;
  for (uint32_t i = 0; blows && i < p->admitted_count; i++) {
    uint32_t row = p->admitted[i];
    if (blows[row] == 0)
      continue;
    myr_feeling ahead = myr_feel_ahead(&p->host, row); /* an earlier blow may have broken it */
    if (ahead.wall && myr_is_on_map(p->world->terrain, ahead.middle))
      myr_hit_cell(p->world, p->host.ids[row], myr_cell_at(p->world->terrain, ahead.middle),
                   blows[row]);
    blows[row] = 0;
  }
}

/* `before` is the terrain with the walls that it had. */
static void free_buried(myr_population *p, const myr_terrain *before) {
  const myr_terrain *terrain = p->world->terrain;
  enum { GROUND_RUN = 64 };
  myr_cell_range cells = p->world->walled;
  myr_vec2 low = myr_from_grid(terrain, (myr_vec2){(float)cells.x0 - 1, (float)cells.z0 - 1}),
           high = myr_from_grid(terrain, (myr_vec2){(float)cells.x1 + 2, (float)cells.z1 + 2});
  for (uint32_t row = 0; row < myr_live(p); row++) {
    myr_vec2 at = {p->x[row], p->z[row]}, out;
    if (row % GROUND_RUN == 0 &&
        !myr_has_any_within(p->x + row, p->z + row, myr_min_u32(myr_live(p) - row, GROUND_RUN), low,
                            high)) {
      row += GROUND_RUN - 1;
      continue;
    }
    if (myr_is_open(terrain, at) || !myr_is_open(before, at))
      continue;
    if (myr_nearest_in_sight(before, at, p->radius[row], MYR_DIG_OUT_CELLS, &out))
      myr_move_member(p, row, (myr_vec3){out.x, p->y[row], out.z});
    else
      myr_add_event(p, MYR_EVENT_TRAPPED, row, MYR_NONE, MYR_RUNNING);
  }
}

void myr_finish_edits(myr_world *world) {
  if (!world->terrain)
    return;
  myr_terrain_find_regions(world->terrain);
  myr_terrain before = *world->terrain;
  before.open = world->open_before;
  for (uint32_t i = 0; world->may_have_buried && i < world->population_count; i++)
    if (myr_heeds_walls(&world->populations[i]->def))
      free_buried(world->populations[i], &before);
  world->may_have_buried = false;
}
