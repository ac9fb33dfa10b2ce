/* Making a terrain from a Tiled map's layers. */
#include "base/maths.h"
#include "scene/tiled/painter.h"

#include <string.h>

/* Painting may take this much work, and this much more for each cell. */
enum { WORK_LIMIT = 1 << 28, WORK_LIMIT_A_CELL = 32 };

/* The table is the caller's, and has not been checked yet. */
static myr_status list_materials(myr_tiled_painter *p, const myr_terrain_def *def) {
  for (uint32_t i = 0; def->materials && i < myr_min_u32(def->material_count, MYR_MAX_MATERIALS);
       i++) {
    myr_material_def material = {0};
    MYR_TRY(myr_sized_read(&material, sizeof material,
                           (const char *)def->materials + (size_t)i * def->materials->size,
                           "myr_material_def", p->map->in.error));
    p->names[i] = material.name ? material.name : "";
    p->is_solid[i] = material.solid;
  }
  return MYR_OK;
}

static myr_status read_layer_surfaces(myr_tiled_painter *p) {
  for (myr_tiled_layer *layer = p->map->layers; layer; layer = layer->next) {
    const myr_json *name = myr_json_get(layer->json, "class");
    myr_tiled_properties properties = {.own = myr_json_get(layer->json, "properties")};
    MYR_TRY(myr_tiled_class_defaults(p->map, name && name->text ? name->text : "",
                                     MYR_TILED_FOR_LAYER, &properties.of_class));
    layer->surface = myr_tiled_read_surface(p, &properties);
    bool is_silent = layer->surface.material == MYR_NONE && !layer->surface.is_not_solid;
    if (layer->group &&
        (is_silent || (layer->surface.is_guessed && layer->group->surface.is_solid)))
      layer->surface = layer->group->surface;
    p->has_own_walls |= myr_tiled_blocks(p, layer->surface.material);
  }
  return MYR_OK;
}

static myr_status paint_layers(myr_tiled_painter *p, bool are_solid) {
  const myr_tiled_map *map = p->map;
  uint32_t end = 0;
  for (myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    uint32_t first = end;
    while (end < map->chunk_count && map->chunks[end].layer == layer)
      end++;
    if (layer->is_solid == are_solid && layer->type == MYR_TILED_OBJECT_LAYER)
      MYR_TRY(myr_tiled_paint_objects(p, layer));
    else if (layer->is_solid == are_solid && end > first)
      MYR_TRY(myr_tiled_paint_tiles(p, map->chunks + first, end - first));
  }
  return MYR_OK;
}

/* Only its tiles could say where the walls are, unless something else does. */
static myr_status check_tilesets(const myr_tiled_painter *p) {
  const myr_tiled_map *map = p->map;
  bool is_needless = map->names_solid_layers || p->has_own_walls;
  for (const myr_tiled_layer *layer = map->layers; p->missing && layer; layer = layer->next)
    is_needless |= myr_tiled_is_unused_wall_layer(layer);
  if (!p->missing || (is_needless && strcmp(map->solid_property, "solid") == 0))
    return MYR_OK;
  if (is_needless && myr_json_get(&map->property_names, map->solid_property))
    return MYR_OK;
  return myr_reject(&map->in, p->missing->json,
                    "cannot load the tileset: %s. Its tiles may be walls; if layers alone give the "
                    "walls, list those in a scene's \"solid\"",
                    p->missing->failure);
}

/* In cells, without its right and bottom ends. */
typedef struct cell_box {
  int32_t left, top, right, bottom;
} cell_box;

static cell_box both_boxes(cell_box a, cell_box b) {
  return (cell_box){myr_min_i32(a.left, b.left), myr_min_i32(a.top, b.top),
                    myr_max_i32(a.right, b.right), myr_max_i32(a.bottom, b.bottom)};
}

/* Where an infinite map has ground without tiles. That is nowhere, unless it draws nothing but
 * walls. It is then the box round those and round the map's stated size, if the terrain holds that.
 */
static cell_box bare_ground(const myr_tiled_painter *p) {
  const myr_tiled_map *map = p->map;
  const myr_json *width = myr_json_get(map->files->root, "width");
  const myr_json *height = myr_json_get(map->files->root, "height");
  const cell_box none = {INT32_MAX, INT32_MAX, 0, 0};
  cell_box box = none;
  size_t at = 0;
  for (int32_t y = 0; y < (int32_t)map->height; y++)
    for (int32_t x = 0; x < (int32_t)map->width; x++, at++)
      if (map->cell_flags[at] & MYR_TILED_DRAWN) {
        if (!p->is_solid[p->cells[at]])
          return none;
        box = both_boxes(box, (cell_box){x, y, x + 1, y + 1});
      }
  if (!box.right)
    return (cell_box){0, 0, (int32_t)map->width, (int32_t)map->height};
  if (!width || !height || map->left > 0 || map->top > 0 || width->number < 1 ||
      height->number < 1 || width->number - map->left > map->width ||
      height->number - map->top > map->height)
    return box;
  return both_boxes(box, (cell_box){-map->left, -map->top, (int32_t)width->number - map->left,
                                    (int32_t)height->number - map->top});
}

static void paint_undrawn(myr_tiled_painter *p) {
  const myr_tiled_map *map = p->map;
  if (!map->undrawn && !(map->is_infinite && map->chunk_count))
    return;
  myr_material material = map->undrawn ? myr_tiled_find_material(p, map->undrawn) : MYR_WALL;
  cell_box spared = map->undrawn ? (cell_box){0} : bare_ground(p);
  size_t at = 0;
  for (int32_t y = 0; y < (int32_t)map->height; y++)
    for (int32_t x = 0; x < (int32_t)map->width; x++, at++)
      if (!(map->cell_flags[at] & MYR_TILED_DRAWN) &&
          (x < spared.left || x >= spared.right || y < spared.top || y >= spared.bottom)) {
        p->cells[at] = (uint8_t)material;
        map->cell_flags[at] = MYR_TILED_IMPLIED;
      }
}

static bool has_walls(const myr_tiled_painter *p) {
  for (size_t at = 0; at < (size_t)p->map->width * p->map->height; at++)
    if (p->is_solid[p->cells[at]])
      return true;
  return false;
}

/* Solid layers come last, so that they block whatever lies over them. */
static myr_status paint_map(myr_tiled_painter *p) {
  MYR_TRY(read_layer_surfaces(p));
  MYR_TRY(paint_layers(p, false));
  MYR_TRY(paint_layers(p, true));
  MYR_TRY(check_tilesets(p));
  bool has_drawn_walls = has_walls(p);
  paint_undrawn(p);
  has_drawn_walls |= myr_tiled_close_seams(p);
  myr_tiled_advise(p->map, has_drawn_walls);
  return p->map->arena->failed ? myr_tiled_no_memory(p->map) : MYR_OK;
}

myr_status myr_tiled_make_terrain(myr_tiled_map *map, myr_terrain_def def, myr_terrain **terrain) {
  myr_tiled_painter p = {.map = map,
                         .names = {"ground", "wall"},
                         .is_solid = {[MYR_WALL] = true},
                         .takes_any_name = !def.materials,
                         .cells = myr_arena_take(map->arena, map->width, map->height),
                         .work_limit =
                             WORK_LIMIT + (uint64_t)WORK_LIMIT_A_CELL * map->width * map->height};
  map->cell_flags = myr_arena_take(map->arena, map->width, map->height);
  if (!p.cells || !map->cell_flags)
    return myr_tiled_no_memory(map);
  MYR_TRY(list_materials(&p, &def));
  myr_buffer *buffers[] = {&p.gids, &p.points, &p.crossings, &p.marks};
  for (uint32_t i = 0; i < MYR_COUNT_OF(buffers); i++)
    *buffers[i] = myr_buffer_make(&map->arena->allocator);
  myr_status status = paint_map(&p);
  for (uint32_t i = 0; i < MYR_COUNT_OF(buffers); i++)
    myr_buffer_free(buffers[i]);
  def.cells = p.cells;
  def.width = map->width;
  def.depth = map->height;
  def.origin_x += (float)map->left * def.cell_size;
  def.origin_z += (float)map->top * def.cell_size;
  return status == MYR_OK ? myr_terrain_create(&def, terrain, map->in.error) : status;
}
