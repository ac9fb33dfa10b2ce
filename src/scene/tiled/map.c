/* The outline of a Tiled map: its header, its tree of layers, and where their tiles lie. */
#include "base/maths.h"
#include "scene/tiled/tiled.h"

#include <math.h>
#include <string.h>

#define MAX_PIXELS 1e9

static myr_status read_size(const myr_tiled_map *map, const myr_json *json, uint32_t *width,
                            uint32_t *height) {
  const myr_json *value;
  MYR_TRY(myr_require(&map->in, json, "width", &value));
  MYR_TRY(myr_read_count(&map->in, value, 1, MYR_MAX_TERRAIN_SIDE, width));
  MYR_TRY(myr_require(&map->in, json, "height", &value));
  MYR_TRY(myr_read_count(&map->in, value, 1, MYR_MAX_TERRAIN_SIDE, height));
  if ((uint64_t)*width * *height > MYR_MAX_TERRAIN_CELLS)
    return myr_reject(&map->in, json, "%u by %u tiles are more than the limit of %d", *width,
                      *height, MYR_MAX_TERRAIN_CELLS);
  return MYR_OK;
}

/* Where a chunk starts along one axis, moved by `offset` to the nearest whole tile. */
static myr_status read_start(const myr_tiled_map *map, const myr_json *json, const char *axis,
                             double offset, int32_t *start) {
  const myr_json *value = myr_json_get(json, axis);
  double tiles = 0;
  MYR_TRY(myr_read_double(&map->in, value, -MYR_TILED_MAX_REACH, MYR_TILED_MAX_REACH, &tiles));
  if (value && tiles != floor(tiles))
    return myr_reject(&map->in, value, "'%s' must be a whole number", axis);
  tiles += floor(offset + 0.5);
  if (fabs(tiles) > MYR_TILED_MAX_REACH)
    return myr_reject(&map->in, json, "these tiles are offset past the limit of %d tiles from zero",
                      MYR_TILED_MAX_REACH);
  *start = (int32_t)tiles;
  return MYR_OK;
}

static myr_status grow_to_hold(myr_tiled_map *map, const myr_tiled_chunk *chunk) {
  if (!map->chunk_count) {
    map->left = chunk->x;
    map->top = chunk->y;
  }
  int32_t right = myr_max_i32(map->left + (int32_t)map->width, chunk->x + (int32_t)chunk->width);
  int32_t bottom = myr_max_i32(map->top + (int32_t)map->height, chunk->y + (int32_t)chunk->height);
  map->left = myr_min_i32(map->left, chunk->x);
  map->top = myr_min_i32(map->top, chunk->y);
  map->width = (uint32_t)(right - map->left);
  map->height = (uint32_t)(bottom - map->top);
  if (myr_max_u32(map->width, map->height) > MYR_MAX_TERRAIN_SIDE ||
      map->width * map->height > MYR_MAX_TERRAIN_CELLS)
    return myr_reject(&map->in, chunk->data->parent,
                      "with this chunk the map spans %u by %u tiles, past the limit of %d a side "
                      "and %d in all",
                      map->width, map->height, MYR_MAX_TERRAIN_SIDE, MYR_MAX_TERRAIN_CELLS);
  return MYR_OK;
}

static myr_status read_chunk(myr_tiled_map *map, const myr_tiled_layer *layer,
                             const myr_json *json) {
  myr_tiled_chunk chunk = {.layer = layer, .data = myr_json_get(json, "data")};
  if (!chunk.data)
    return myr_reject(&map->in, json, "these tiles have no 'data'");
  MYR_TRY(read_size(map, json, &chunk.width, &chunk.height));
  myr_tiled_point offset = myr_tiled_to_tiles(map, layer->offset);
  MYR_TRY(read_start(map, json, "x", offset.x, &chunk.x));
  MYR_TRY(read_start(map, json, "y", offset.y, &chunk.y));
  map->tile_total += (uint64_t)chunk.width * chunk.height;
  if (map->tile_total > MYR_TILED_MAX_TILES)
    return myr_reject(&map->in, json, "the layers together pass the limit of %d tiles",
                      MYR_TILED_MAX_TILES);
  if (map->is_infinite)
    MYR_TRY(grow_to_hold(map, &chunk));
  map->chunks =
      myr_arena_grow(map->arena, map->chunks, map->chunk_count, &map->chunk_capacity, sizeof chunk);
  if (!map->chunks)
    return myr_tiled_no_memory(map);
  map->chunks[map->chunk_count++] = chunk;
  return MYR_OK;
}

static myr_status read_tile_layer(myr_tiled_map *map, const myr_tiled_layer *layer) {
  const myr_json *chunks = myr_json_get(layer->json, "chunks");
  const myr_json *data = myr_json_get(layer->json, "data");
  MYR_TRY(myr_expect(&map->in, chunks, MYR_JSON_ARRAY));
  if (chunks && !map->is_infinite)
    return myr_reject(&map->in, chunks, "this layer has chunks, and the map is not 'infinite'");
  MYR_JSON_EACH(chunk, chunks) {
    MYR_TRY(read_chunk(map, layer, chunk));
  }
  bool is_blank = !data || (data->text && !data->text[strspn(data->text, " \t\n")]);
  return chunks || (map->is_infinite && is_blank) ? MYR_OK : read_chunk(map, layer, layer->json);
}

static myr_status read_layer(const myr_tiled_map *map, const myr_json *json,
                             const myr_tiled_layer *group, myr_tiled_layer *layer) {
  static const char *const types[] = {"tilelayer", "group", "objectgroup", "imagelayer", NULL};
  const myr_json *type, *name = myr_json_get(json, "name");
  uint32_t kind = 0;
  MYR_TRY(myr_require(&map->in, json, "type", &type));
  MYR_TRY(myr_read_choice(&map->in, type, types, &kind));
  MYR_TRY(myr_expect(&map->in, name, MYR_JSON_STRING));
  *layer = (myr_tiled_layer){.json = json,
                             .type = (myr_tiled_layer_type)kind,
                             .name = name ? name->text : "",
                             .name_length = name ? strlen(name->text) : 0,
                             .group = group};
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(json, "offsetx"), &layer->offset.x));
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(json, "offsety"), &layer->offset.y));
  layer->offset.x += group ? group->offset.x : 0;
  layer->offset.y += group ? group->offset.y : 0;
  return MYR_OK;
}

static myr_status read_layers(myr_tiled_map *map, const myr_json *holder,
                              const myr_tiled_layer *group, uint32_t depth) {
  const myr_json *list = myr_json_get(holder, "layers");
  MYR_TRY(myr_expect(&map->in, list, MYR_JSON_ARRAY));
  if (depth > MYR_TILED_MAX_GROUP_DEPTH)
    return myr_reject(&map->in, holder, "groups are nested deeper than the limit of %d",
                      MYR_TILED_MAX_GROUP_DEPTH);
  MYR_JSON_EACH(json, list) {
    if (++map->layer_count > MYR_TILED_MAX_LAYERS)
      return myr_reject(&map->in, json, "more layers than the limit of %d", MYR_TILED_MAX_LAYERS);
    myr_tiled_layer *layer = MYR_TAKE(map->arena, myr_tiled_layer, 1);
    if (!layer)
      return myr_tiled_no_memory(map);
    MYR_TRY(read_layer(map, json, group, layer));
    *(map->last_layer ? &map->last_layer->next : &map->layers) = layer;
    map->last_layer = layer;
    if (layer->type == MYR_TILED_TILE_LAYER)
      MYR_TRY(read_tile_layer(map, layer));
    else if (layer->type == MYR_TILED_GROUP)
      MYR_TRY(read_layers(map, json, layer, depth + 1));
    else if (layer->type == MYR_TILED_OBJECT_LAYER)
      MYR_TRY(myr_tiled_read_objects(map, layer));
  }
  return MYR_OK;
}

static myr_status read_header(myr_tiled_map *map, const myr_json *root) {
  const myr_json *value = myr_json_get(root, "orientation");
  if (!value)
    return myr_reject(&map->in, root, "this is not a Tiled map: it has no 'orientation'");
  MYR_TRY(myr_expect(&map->in, value, MYR_JSON_STRING));
  map->is_isometric = strcmp(value->text, "isometric") == 0;
  if (!map->is_isometric && strcmp(value->text, "orthogonal") != 0)
    return myr_reject(
        &map->in, value,
        "the orientation '%.200s' is not supported; the map must be 'orthogonal' or 'isometric'",
        value->text);
  MYR_TRY(myr_require(&map->in, root, "tilewidth", &value));
  MYR_TRY(myr_read_double(&map->in, value, 1, MAX_PIXELS, &map->tile_size.x));
  MYR_TRY(myr_require(&map->in, root, "tileheight", &value));
  MYR_TRY(myr_read_double(&map->in, value, 1, MAX_PIXELS, &map->tile_size.y));
  value = myr_json_get(root, "infinite");
  if (value && value->type != MYR_JSON_NUMBER)
    MYR_TRY(myr_expect(&map->in, value, MYR_JSON_BOOLEAN));
  map->is_infinite = value && value->number != 0;
  return MYR_OK;
}

myr_status myr_tiled_read(const myr_scene_def *scene, myr_arena *arena, const myr_source *source,
                          const char *project, myr_tiled_map **read, myr_error *error) {
  myr_tiled_map *map = *read = MYR_TAKE(arena, myr_tiled_map, 1);
  if (!map)
    return myr_fail_memory(error, "a map");
  *map =
      (myr_tiled_map){.arena = arena, .scene = scene, .in.error = error, .solid_property = "solid"};
  MYR_TRY(myr_tiled_add_file(map, source, "map"));
  const myr_json *root = map->files->root;
  MYR_TRY(read_header(map, root));
  if (project)
    MYR_TRY(myr_tiled_read_project(map, project));
  MYR_TRY(myr_tiled_read_tilesets(map, myr_json_get(root, "tilesets")));
  MYR_TRY(read_layers(map, root, NULL, 0));
  return map->is_infinite && map->chunk_count ? MYR_OK
                                              : read_size(map, root, &map->width, &map->height);
}
