/* Reading where a population spawns. */
#include "scene/scene.h"
#include "view/ground.h"

#include <math.h>

bool myr_leaves_implied_wall(const myr_scene_reader *r, const myr_json *where, myr_vec3 position) {
  const myr_scene_map *map = r->maps;
  if (!r->map_count || !map->tiled->cell_flags)
    return false;
  const myr_terrain *terrain = myr_world_terrain(r->scene->world);
  double x = floor((double)(position.x - map->origin.x) / map->cell_size) - map->tiled->left;
  double y = floor((double)(position.z - map->origin.z) / map->cell_size) - map->tiled->top;
  if (x < 0 || y < 0 || x >= map->tiled->width || y >= map->tiled->height ||
      !(map->tiled->cell_flags[(size_t)y * map->tiled->width + (size_t)x] & MYR_TILED_IMPLIED) ||
      !myr_terrain_material(terrain, myr_terrain_cell(terrain, (int32_t)x, (int32_t)y))->solid)
    return false;
  myr_scene_warn(r, where, "this is in a wall, so the nearest open ground is used");
  return true;
}

static myr_status reject_closed(const myr_scene_reader *r, const myr_json *value, myr_box box) {
  const myr_terrain *terrain = myr_world_terrain(r->scene->world);
  if (myr_terrain_level(terrain))
    MYR_TRY(myr_check_box_has_floor(r, terrain, value, box, "the spawn area"));
  return myr_reject(&r->json, value, "the spawn area has no open ground");
}

/* Gives the cell nearest to an area that is closed, if an implied wall is what closes it. */
static bool move_to_ground(const myr_scene_reader *r, const myr_json *value, myr_box *box) {
  myr_vec3 middle = myr_mix3(box->low, box->high, 0.5F);
  if (!myr_leaves_implied_wall(r, value, middle))
    return false;
  myr_vec3 at = myr_scene_on_ground(r->scene, middle, 0);
  float half = r->maps->cell_size / 2;
  *box = myr_box_over((myr_area){at.x - half, at.z - half, at.x + half, at.z + half});
  return myr_view_has_open_ground(myr_world_terrain(r->scene->world), *box);
}

/* An area that is closed now is kept, since it may be dug out. One must be open, unless another map
 * stands in for the scene's own. */
myr_status myr_read_spawn(myr_scene_reader *r, const myr_json *value, myr_population_def *def) {
  if (!value)
    return MYR_OK;
  const myr_json *first = myr_is_area_list(value) ? value->first : value, *item = first;
  uint32_t count = first == value ? 1 : value->count, open = 0;
  if (count > MYR_MAX_SPAWN_AREAS)
    return myr_reject(&r->json, value, "more spawn areas than the limit of %d",
                      MYR_MAX_SPAWN_AREAS);
  myr_spawn_area *areas = MYR_TAKE(&r->scratch, myr_spawn_area, count);
  if (!areas)
    return myr_fail_memory(r->json.error, "a scene");
  myr_box box = {0};
  for (uint32_t i = 0; i < count; i++, item = item->next) {
    box = myr_box_over(def->spawn);
    MYR_TRY(myr_read_box(&r->json, item, &box));
    bool is_open = myr_view_has_open_ground(myr_world_terrain(r->scene->world), box) ||
                   (count == 1 && !r->def->map_path && move_to_ground(r, item, &box));
    if (!is_open && count > 1)
      myr_scene_warn(r, item, "this spawn area has no open ground");
    open += is_open;
    areas[i] = (myr_spawn_area){myr_box_area(box), box.low.y, box.high.y};
  }
  if (!open)
    return r->def->map_path ? MYR_OK : reject_closed(r, value, box);
  def->spawn = areas->area;
  def->spawn_low = areas->low;
  def->spawn_high = areas->high;
  def->spawn_areas = count > 1 ? areas : NULL;
  def->spawn_area_count = count > 1 ? count : 0;
  return MYR_OK;
}
