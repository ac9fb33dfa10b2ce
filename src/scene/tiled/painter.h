/* Painting a Tiled map into cells of materials. */
#ifndef MYR_SCENE_TILED_PAINTER_H
#define MYR_SCENE_TILED_PAINTER_H

#include "scene/tiled/tiled.h"

/* A seam is where a shape passes between the middles of two cells, and covers neither. These are
 * the sides of a cell on which it may have one. */
enum { MYR_SEAM_LEFT = 1, MYR_SEAM_RIGHT = 2, MYR_SEAM_UP = 4, MYR_SEAM_DOWN = 8 };
/* Shifted by this, a side says that the shape does not touch the other cell. */
enum { MYR_SEAM_FIRM_SHIFT = 4 };

/* A row of cells that a shape covers, or one cell that has `seams`. */
typedef struct myr_tiled_mark {
  int32_t x, y;
  uint16_t length;
  uint8_t seams;
} myr_tiled_mark;

typedef struct myr_tiled_seams {
  uint8_t sides, material;
} myr_tiled_seams;

typedef struct myr_tiled_painter {
  myr_tiled_map *map;
  const char *names[MYR_MAX_MATERIALS + 1];
  bool is_solid[MYR_MAX_MATERIALS];
  bool takes_any_name;
  myr_json foreign_materials; /* by name */
  uint8_t *cells;
  myr_tiled_seams *seams; /* for each cell, once any has one */
  myr_buffer gids, points, crossings, marks;
  const myr_json *current; /* what is being painted, for an error to point at */
  uint64_t work, work_limit;
  bool has_own_walls;         /* from a layer or an object, and so from no tileset */
  const myr_tileset *missing; /* the first that is used, and could not be read */
} myr_tiled_painter;

static inline bool myr_tiled_blocks(const myr_tiled_painter *p, myr_material material) {
  return material != MYR_NONE && p->is_solid[material];
}

/* surfaces.c */
myr_tiled_surface myr_tiled_read_surface(myr_tiled_painter *p,
                                         const myr_tiled_properties *properties);
myr_material myr_tiled_find_material(const myr_tiled_painter *p, const char *name);
/* Notes a tile that is used, and that no tileset describes. */
void myr_tiled_note_unknown(myr_tiled_painter *p, const myr_tiled_picture *picture);

/* raster.c */
/* Counts work, in units of about one cell written, and refuses a map that needs too much. */
myr_status myr_tiled_charge(myr_tiled_painter *p, uint64_t work);
/* Adds to `marks` for the outline in `points`, which it uses up. A stamp is for placing at any
 * cell, and counts from that; other marks count from the terrain's first cell. */
myr_status myr_tiled_rasterise(myr_tiled_painter *p, bool is_line, bool is_stamp);
/* Moves the marks by (x, y). */
myr_status myr_tiled_paint_marks(myr_tiled_painter *p, const myr_tiled_mark *marks, size_t count,
                                 int32_t x, int32_t y, myr_material material);
/* Adds the cells whose middles are in an upright box, or else the cell that has its middle. The
 * corners are in tiles, and the marks are a stamp's. */
myr_status myr_tiled_mark_box(myr_tiled_painter *p, myr_tiled_point a, myr_tiled_point b);
/* Makes a wall on one side of each seam that has none, and tells whether it made any. */
bool myr_tiled_close_seams(myr_tiled_painter *p);

/* colliders.c. A tile's collision shapes that are walls. */
typedef struct myr_tiled_outline_list {
  const myr_tiled_point *points; /* in the pixels of the tile's image */
  size_t count;
  bool is_line;
  struct myr_tiled_outline_list *next;
} myr_tiled_outline_list;

/* The marks of a tile's shapes, for one way of flipping it and one shift within a cell. */
typedef struct myr_tiled_stamp {
  const myr_tiled_mark *marks;
  size_t count;
  myr_tiled_point shift;
  bool is_made;
} myr_tiled_stamp;

typedef struct myr_tiled_collider {
  myr_tiled_outline_list *outlines;
  myr_tiled_stamp stamps[8]; /* by flips */
} myr_tiled_collider;

/* Gives NULL for a tile that has no such shapes. */
myr_status myr_tiled_find_collider(myr_tiled_painter *p, const myr_tiled_picture *picture,
                                   myr_tiled_collider **collider);
myr_status myr_tiled_mark_collider(myr_tiled_painter *p, const myr_tiled_collider *collider,
                                   myr_tiled_transform to_screen, bool is_stamp);

/* paint_tiles.c. The chunks are all of one layer. */
myr_status myr_tiled_paint_tiles(myr_tiled_painter *p, const myr_tiled_chunk *chunks,
                                 uint32_t count);
/* paint_objects.c */
myr_status myr_tiled_paint_objects(myr_tiled_painter *p, myr_tiled_layer *layer);

#endif
