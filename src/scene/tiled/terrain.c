/* Painting the layers of a Tiled map into cells of materials. */
#include "base/maths.h"
#include "scene/tiled/tiled.h"

#include <string.h>

typedef struct painter {
  const myr_tiled_map *map;
  const char *names[MYR_MAX_MATERIALS + 1];
  bool is_solid[MYR_MAX_MATERIALS];
  bool takes_any_name;
  uint8_t *cells;
  myr_buffer gids;
} painter;

/* The table is the caller's, and has not been checked yet. */
static myr_status list_materials(painter *p, const myr_terrain_def *def) {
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

/* In XML every property is text. */
static myr_status read_solid(const painter *p, const myr_json *solid, myr_material *material) {
  static const char *const truths[] = {[MYR_GROUND] = "false", [MYR_WALL] = "true", NULL};
  if (solid->type == MYR_JSON_STRING)
    return myr_read_choice(&p->map->in, solid, truths, material);
  *material = solid->number != 0 ? MYR_WALL : MYR_GROUND;
  return myr_expect(&p->map->in, solid, MYR_JSON_BOOLEAN);
}

/* Leaves `material` alone if the surface says nothing. */
static myr_status read_surface(const painter *p, myr_tiled_surface surface,
                               myr_material *material) {
  const myr_json *name = surface.material;
  MYR_TRY(myr_expect(&p->map->in, name, MYR_JSON_STRING));
  for (uint32_t i = 0; name && p->names[i]; i++)
    if (strcmp(p->names[i], name->text) == 0) {
      *material = i;
      return MYR_OK;
    }
  if (name && !p->takes_any_name) {
    myr_suggestion suggestion = myr_suggestion_make(name->text);
    for (uint32_t i = 0; p->names[i]; i++)
      myr_suggestion_offer(&suggestion, p->names[i]);
    return myr_reject(&p->map->in, name, "the scene has no material '%.200s'%s", name->text,
                      myr_suggestion_hint(&suggestion));
  }
  *material = name ? MYR_GROUND : *material;
  return surface.solid ? read_solid(p, surface.solid, material) : MYR_OK;
}

/* Gives MYR_NONE for a tile that is only decoration. */
static myr_status choose_material(const painter *p, const myr_tiled_chunk *chunk, uint32_t index,
                                  uint32_t gid, myr_material *material) {
  const myr_tiled_map *map = p->map;
  myr_tiled_tile *tile = NULL;
  if (map->has_tile_surfaces &&
      !myr_tiled_find_tile(map->tilesets, map->tileset_count, gid, &tile) &&
      !chunk->layer->is_solid)
    return myr_reject(&map->in, chunk->data->parent,
                      "layer '%.200s' has gid %u at column %d, row %d, which is in none of the "
                      "tilesets",
                      chunk->layer->name, gid, chunk->x + (int32_t)(index % chunk->width),
                      chunk->y + (int32_t)(index / chunk->width));
  if (tile && tile->material == MYR_NONE)
    MYR_TRY(read_surface(p, tile->surface, &tile->material));
  if (tile && tile->material != MYR_NONE)
    *material = tile->material;
  if (chunk->layer->is_solid && (*material == MYR_NONE || !p->is_solid[*material]))
    *material = MYR_WALL;
  return MYR_OK;
}

static myr_status paint_chunk(painter *p, const myr_tiled_chunk *chunk) {
  const myr_tiled_map *map = p->map;
  myr_material of_layer = MYR_NONE, material = MYR_NONE;
  MYR_TRY(read_surface(p, chunk->layer->surface, &of_layer));
  MYR_TRY(myr_tiled_decode(map, chunk, &p->gids));
  for (uint32_t i = 0, previous = 0; i < chunk->width * chunk->height; i++) {
    uint32_t gid;
    memcpy(&gid, p->gids.bytes + i * sizeof gid, sizeof gid);
    gid &= MYR_TILED_ID_BITS;
    if (!gid)
      continue;
    if (gid != previous) {
      material = of_layer;
      MYR_TRY(choose_material(p, chunk, i, gid, &material));
      previous = gid;
    }
    /* An offset may push tiles off a finite map. Negative places wrap round, and so fail too. */
    uint32_t column = (uint32_t)(chunk->x - map->left) + i % chunk->width;
    uint32_t row = (uint32_t)(chunk->y - map->top) + i / chunk->width;
    if (material != MYR_NONE && column < map->width && row < map->height)
      p->cells[(size_t)row * map->width + column] = (uint8_t)material;
  }
  return MYR_OK;
}

/* Solid layers come last, so that they block whatever lies over them. */
static myr_status paint_layers(painter *p) {
  for (uint32_t pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < p->map->chunk_count; i++)
      if (p->map->chunks[i].layer->is_solid == (pass == 1))
        MYR_TRY(paint_chunk(p, &p->map->chunks[i]));
  return MYR_OK;
}

myr_status myr_tiled_make_terrain(const myr_tiled_map *map, myr_terrain_def def,
                                  myr_terrain **terrain) {
  painter p = {.map = map,
               .names = {"ground", "wall"},
               .is_solid = {[MYR_WALL] = true},
               .takes_any_name = !def.materials,
               .cells = myr_arena_take(map->arena, map->width, map->height),
               .gids = myr_buffer_make(&map->arena->allocator)};
  if (!p.cells)
    return myr_tiled_no_memory(map);
  MYR_TRY(list_materials(&p, &def));
  myr_status status = paint_layers(&p);
  myr_buffer_free(&p.gids);
  def.cells = p.cells;
  def.width = map->width;
  def.depth = map->height;
  def.origin_x += (float)map->left * def.cell_size;
  def.origin_z += (float)map->top * def.cell_size;
  return status == MYR_OK ? myr_terrain_create(&def, terrain, map->in.error) : status;
}
