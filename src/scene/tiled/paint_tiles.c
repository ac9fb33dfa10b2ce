/* Painting a tile layer. */
#include "scene/tiled/painter.h"

#include <math.h>
#include <string.h>

/* What one gid does in one layer. */
typedef struct brush {
  myr_tiled_picture picture;
  myr_material material;        /* of the cells under its picture, or MYR_NONE */
  myr_material shape_material;  /* under its shapes */
  myr_tiled_collider *collider; /* or NULL */
  bool is_by_class;
  bool is_one_cell; /* its picture is its own cell */
} brush;

static myr_tiled_point drawn_size(const myr_tiled_map *map, const myr_tiled_picture *picture) {
  return picture->tileset->fits_grid ? map->tile_size : picture->size;
}

/* On an isometric map, a picture's height and offset are those of an upright thing. */
static bool is_one_cell(const myr_tiled_map *map, const myr_tiled_picture *picture) {
  myr_tiled_point size = drawn_size(map, picture), offset = picture->tileset->offset;
  return map->is_isometric || (size.x == map->tile_size.x && size.y == map->tile_size.y &&
                               offset.x == 0 && offset.y == 0);
}

static myr_status find_surface(myr_tiled_painter *p, myr_tiled_tile *tile,
                               myr_tiled_surface *surface) {
  if (!tile->has_surface) {
    myr_tiled_properties properties = {.own = tile->properties};
    MYR_TRY(myr_tiled_class_defaults(p->map, myr_tiled_class_of(tile->json), MYR_TILED_FOR_TILE,
                                     &properties.of_class));
    tile->surface = myr_tiled_read_surface(p, &properties);
    tile->has_surface = true;
  }
  *surface = tile->surface;
  return MYR_OK;
}

static myr_status choose_brush(myr_tiled_painter *p, const myr_tiled_layer *layer, uint32_t gid,
                               brush *b) {
  myr_tiled_map *map = p->map;
  myr_tiled_surface own = {.material = MYR_NONE};
  *b = (brush){.material = layer->surface.material};
  MYR_TRY(myr_tiled_find_picture(map, map->tilesets, map->tileset_count, gid, &b->picture));
  if (!b->picture.is_known)
    myr_tiled_note_unknown(p, &b->picture);
  if (b->picture.tile)
    MYR_TRY(find_surface(p, b->picture.tile, &own));
  if (own.material != MYR_NONE && !(own.is_guessed && layer->surface.is_solid))
    b->material = own.material;
  if (layer->is_solid && !myr_tiled_blocks(p, b->material))
    b->material = MYR_WALL;
  b->is_by_class =
      !layer->is_solid && (own.material != MYR_NONE ? own : layer->surface).is_by_class;
  b->is_one_cell = is_one_cell(map, &b->picture);
  bool blocks = myr_tiled_blocks(p, b->material);
  b->shape_material = blocks ? b->material : MYR_WALL;
  if (blocks ? !b->is_one_cell : !own.is_not_solid && !layer->surface.is_not_solid)
    MYR_TRY(myr_tiled_find_collider(p, &b->picture, &b->collider));
  if (blocks && b->collider) /* a tree blocks by its trunk, and not by its crown */
    b->material = MYR_NONE;
  return MYR_OK;
}

/* What is left of a layer's offset, once its chunks have been moved by whole cells. In pixels. */
static myr_tiled_point shift_within_cell(const myr_tiled_map *map, const myr_tiled_layer *layer) {
  myr_tiled_point tiles = myr_tiled_to_tiles(map, layer->offset), size = map->tile_size;
  double x = tiles.x - floor(tiles.x + 0.5), y = tiles.y - floor(tiles.y + 0.5);
  return map->is_isometric ? (myr_tiled_point){(x - y) * size.x / 2, (x + y) * size.y / 2}
                           : (myr_tiled_point){x * size.x, y * size.y};
}

/* From the image to the screen, for a tile in cell (0, 0). It stands on the cell's bottom left. */
static myr_tiled_transform stand_picture(const myr_tiled_map *map, const myr_tiled_picture *picture,
                                         myr_tiled_point shift) {
  myr_tiled_point size = drawn_size(map, picture);
  return myr_tiled_then(myr_tiled_fit(picture, size),
                        myr_tiled_shift(shift.x - (map->is_isometric ? map->tile_size.x / 2 : 0),
                                        shift.y + map->tile_size.y - size.y));
}

static myr_status make_stamp(myr_tiled_painter *p, const brush *b, myr_tiled_point shift,
                             myr_tiled_stamp *stamp) {
  p->marks.size = 0;
  MYR_TRY(myr_tiled_mark_collider(p, b->collider, stand_picture(p->map, &b->picture, shift), true));
  void *marks = myr_arena_take(p->map->arena, p->marks.size + 1, 1);
  if (!marks)
    return myr_tiled_no_memory(p->map);
  if (p->marks.size)
    memcpy(marks, p->marks.bytes, p->marks.size);
  *stamp = (myr_tiled_stamp){marks, p->marks.size / sizeof *stamp->marks, shift, true};
  return MYR_OK;
}

static myr_status paint_beyond_cell(myr_tiled_painter *p, const brush *b, myr_tiled_point shift,
                                    int32_t x, int32_t y) {
  if (b->material != MYR_NONE && !b->is_one_cell) {
    myr_tiled_transform t = stand_picture(p->map, &b->picture, shift);
    p->marks.size = 0;
    MYR_TRY(myr_tiled_mark_box(p, myr_tiled_to_tiles(p->map, t.origin),
                               myr_tiled_to_tiles(p->map, myr_tiled_apply(&t, b->picture.size))));
    MYR_TRY(myr_tiled_paint_marks(p, (void *)p->marks.bytes, p->marks.size / sizeof(myr_tiled_mark),
                                  x, y, b->material));
  }
  if (!b->collider)
    return MYR_OK;
  myr_tiled_stamp *stamp = &b->collider->stamps[b->picture.flips];
  if (!stamp->is_made || stamp->shift.x != shift.x || stamp->shift.y != shift.y)
    MYR_TRY(make_stamp(p, b, shift, stamp));
  return myr_tiled_paint_marks(p, stamp->marks, stamp->count, x, y, b->shape_material);
}

/* An offset may push tiles off a finite map. Negative places wrap round, and so fail too. */
static void paint_cell(myr_tiled_painter *p, const brush *b, uint32_t column, uint32_t row) {
  if (column >= p->map->width || row >= p->map->height)
    return;
  size_t at = (size_t)row * p->map->width + column;
  p->map->cell_flags[at] |= MYR_TILED_DRAWN;
  if (b->material == MYR_NONE || !b->is_one_cell)
    return;
  p->cells[at] = (uint8_t)b->material;
  p->map->cell_flags[at] = MYR_TILED_DRAWN | (b->is_by_class ? MYR_TILED_IMPLIED : 0);
  if (p->seams)
    p->seams[at].sides = 0;
}

static myr_status paint_chunk(myr_tiled_painter *p, const myr_tiled_chunk *chunk, bool is_beyond,
                              bool *reaches_beyond) {
  const myr_tiled_map *map = p->map;
  myr_tiled_point shift = shift_within_cell(map, chunk->layer);
  brush b = {0};
  p->current = chunk->data->parent;
  MYR_TRY(myr_tiled_decode(map, chunk, &p->gids));
  for (uint32_t i = 0, previous = 0; i < chunk->width * chunk->height; i++) {
    uint32_t gid;
    memcpy(&gid, p->gids.bytes + i * sizeof gid, sizeof gid);
    if (!(gid & MYR_TILED_ID_BITS))
      continue;
    if (gid != previous)
      MYR_TRY(choose_brush(p, chunk->layer, gid, &b));
    previous = gid;
    int32_t x = chunk->x - map->left + (int32_t)(i % chunk->width);
    int32_t y = chunk->y - map->top + (int32_t)(i / chunk->width);
    *reaches_beyond |= b.collider || (b.material != MYR_NONE && !b.is_one_cell);
    if (is_beyond)
      MYR_TRY(paint_beyond_cell(p, &b, shift, x, y));
    else
      paint_cell(p, &b, (uint32_t)x, (uint32_t)y);
  }
  return MYR_OK;
}

/* Shapes and overhangs come second, so that the layer's own floor does not paint over them. */
myr_status myr_tiled_paint_tiles(myr_tiled_painter *p, const myr_tiled_chunk *chunks,
                                 uint32_t count) {
  bool reaches_beyond = false;
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(paint_chunk(p, &chunks[i], false, &reaches_beyond));
  for (uint32_t i = 0; reaches_beyond && i < count; i++)
    MYR_TRY(paint_chunk(p, &chunks[i], true, &reaches_beyond));
  return MYR_OK;
}
