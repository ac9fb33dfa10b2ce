/* Finding a level's floor at a point, and going from cell to cell across its seams. */
#include "ground/terrain.h"

#include <stdlib.h>

myr_cell myr_floor_in(const myr_terrain *terrain, myr_cell column, float height, float tolerance) {
  myr_cell found = {0, 0};
  if (!myr_has_column(terrain, column))
    return found;
  myr_layer_list all = myr_layers_over(terrain, column);
  for (const myr_layer *layer = all.first; layer < all.end; layer++) {
    myr_cell cell = myr_shifted(column, layer->shift);
    if (layer->low - height > tolerance || height - layer->high > tolerance || !cell.x || !cell.z ||
        !myr_has_floor(terrain, cell))
      continue;
    float gap = fabsf(myr_cell_height(terrain, cell) - height);
    if (gap < terrain->storey * 0.25F) /* no other can be as near */
      return gap <= tolerance ? cell : found;
    found = gap <= tolerance ? cell : found;
    tolerance = myr_min(tolerance, gap);
  }
  return found;
}

myr_cell myr_top_floor_in(const myr_terrain *terrain, myr_cell column, float ceiling) {
  if (!myr_has_column(terrain, column))
    return (myr_cell){0, 0};
  if (!terrain->floors)
    return column;
  const myr_level *level = terrain->floors->level;
  const uint32_t *first =
      &level->first_surface[(size_t)(column.z - 1) * level->width + (size_t)(column.x - 1)];
  for (uint32_t i = first[1]; i-- > first[0];)
    if (myr_metres_up(terrain, level->surfaces[i].height) <= ceiling)
      return myr_floor_in(terrain, column, myr_metres_up(terrain, level->surfaces[i].height),
                          FLT_MAX);
  return (myr_cell){0, 0};
}

myr_cell myr_cross_seam(const myr_terrain *terrain, myr_cell from, myr_cell beside) {
  const myr_floors *floors = terrain->floors;
  myr_shift own = myr_shift_of(terrain, from);
  myr_cell column = {beside.x - own.x, beside.z - own.z};
  int32_t height = myr_surface_of(terrain, from).height;
  myr_layer_list all = myr_layers_over(terrain, column);
  for (const myr_layer *layer = all.first; layer < all.end; layer++) {
    myr_cell cell = myr_shifted(column, layer->shift);
    if (cell.x && cell.z && myr_has_floor(terrain, cell) &&
        (uint32_t)abs(myr_surface_of(terrain, cell).height - height) <= floors->level->climb)
      return cell;
  }
  return beside;
}

myr_cell myr_cell_across(const myr_terrain *terrain, myr_cell cell, int32_t dx, int32_t dz) {
  if (!terrain->floors)
    return myr_is_inside(terrain, cell.x + dx, cell.z + dz) ? (myr_cell){cell.x + dx, cell.z + dz}
                                                            : (myr_cell){0, 0};
  for (int32_t i = 0; i < abs(dz) + abs(dx); i++) {
    if (!myr_is_floor(terrain, cell))
      return (myr_cell){0, 0};
    cell = i < abs(dz) ? myr_next_cell(terrain, cell, 0, dz < 0 ? -1 : 1)
                       : myr_next_cell(terrain, cell, dx < 0 ? -1 : 1, 0);
  }
  return myr_is_floor(terrain, cell) ? cell : (myr_cell){0, 0};
}

int32_t myr_open_run(const myr_terrain *terrain, myr_bits open, myr_cell *cell, int32_t way,
                     int32_t most) {
  int32_t done = 0;
  while (done < most) {
    int32_t length = myr_ones_beyond(myr_bits_line(open, cell->z), cell->x, way, most - done);
    cell->x += way * length;
    if ((done += length) == most)
      break;
    myr_cell next = myr_next_cell(terrain, *cell, way, 0);
    if (!myr_bit(open, next.x, next.z))
      break;
    *cell = next;
    done++;
  }
  return done;
}

bool myr_has_seam_in(const myr_terrain *terrain, myr_cell_range range) {
  if (!terrain->floors || !terrain->floors->seam_count)
    return false;
  range = myr_common_range(range, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  for (int32_t z = range.z0; z <= range.z1; z++)
    for (int32_t word = range.x0 >> 6; word <= range.x1 >> 6; word++)
      if (myr_bits_line(terrain->floors->on_seam, z)[word] &
          myr_bits_between(word, range.x0, range.x1))
        return true;
  return false;
}

myr_cell_range myr_range_in_chart(const myr_terrain *terrain, uint32_t chart,
                                  myr_cell_range columns) {
  if (!terrain->floors)
    return myr_common_range(columns, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  myr_shift s = terrain->floors->charts[chart].shift;
  myr_cell_range r = myr_common_range(columns, terrain->floors->charts[chart].columns);
  return (myr_cell_range){r.x0 + s.x, r.z0 + s.z, r.x1 + s.x, r.z1 + s.z};
}

float myr_nearest_height(const myr_terrain *terrain, myr_vec3 point) {
  return myr_height_within(terrain, point, MYR_SNAP_REACH);
}

float myr_height_within(const myr_terrain *terrain, myr_vec3 point, float aside) {
  myr_vec2 at = myr_flat(point);
  myr_cell middle = myr_column_at(terrain, at),
           cell = myr_floor_in(terrain, middle, point.y, FLT_MAX);
  float height = cell.x ? myr_height_at(terrain, cell, at) : point.y;
  float least = cell.x ? fabsf(height - point.y) : FLT_MAX;
  if (least <= terrain->storey / 2)
    return height;
  int32_t reach = myr_min_i32(myr_ceil(myr_min(least, aside) * terrain->cells_per_metre), 16);
  for (int32_t dz = -reach; dz <= reach; dz++)
    for (int32_t dx = -reach; dx <= reach; dx++) {
      cell = myr_floor_in(terrain, (myr_cell){middle.x + dx, middle.z + dz}, point.y, least);
      if (!cell.x)
        continue;
      float distance = myr_length(myr_length((float)dx, (float)dz) * terrain->cell_size,
                                  myr_cell_height(terrain, cell) - point.y);
      height = distance < least ? myr_cell_height(terrain, cell) : height;
      least = myr_min(least, distance);
    }
  return height;
}
