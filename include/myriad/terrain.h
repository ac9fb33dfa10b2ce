/* Terrain: a grid of cells on the XZ plane, each of one material. Outside the grid is wall. It is
 * either flat, or has the floors of a baked level.
 *
 * Cell (column c, row r) covers x from c to c + 1 and z from r to r + 1, times `cell_size`, plus
 * the origin. A flat terrain ignores heights. On a level, a position means the floor that is
 * nearest to its height, a column and a row mean the top floor there, and an area means every
 * floor. */
#ifndef MYRIAD_TERRAIN_H
#define MYRIAD_TERRAIN_H

#include "myriad/level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_terrain myr_terrain;

/* An index into a terrain's materials. These two always exist. */
typedef uint32_t myr_material;
enum { MYR_GROUND, MYR_WALL };

enum {
  MYR_MAX_MATERIALS = 255,
  MYR_MAX_COST = 100,
  MYR_MAX_COST_ZONES = 4096,
  MYR_MAX_TERRAIN_SIDE = 16384,
  MYR_MAX_TERRAIN_CELLS = 1 << 26,
  MYR_MAX_BODY_CELLS = 64 /* the widest body, in cells */
};

typedef struct myr_material_def {
  uint32_t size;
  bool solid;  /* it blocks bodies and sight */
  char letter; /* stands for it in a map file; 0 for none */
  const char *name;
  /* What a metre of it counts as in a route; from 1, the default, to MYR_MAX_COST. For a solid that
   * can be broken, the cost of digging through. */
  float cost;
  float speed;      /* multiplies the speed of those who walk on it; default 1; from 0.05 to 10 */
  float danger;     /* from 0, the default, to 1: for steering to shun, and for brains to read */
  float hit_points; /* of each cell; 0, the default, cannot be broken */
  myr_material breaks_into; /* default MYR_GROUND */
  /* Such as what a player builds. A population with `ignores_unforeseen` takes it for what it
   * breaks into. Any such material doubles the terrain's memory. */
  bool unforeseen;
} myr_material_def;

MYR_API void myr_material_def_init(myr_material_def *def, size_t size);

enum { MYR_MAX_LINKS = 4096, MYR_MAX_DOORS = 4096 };

#define MYR_AT_OWN_SPEED (-1.0F)

/* A way between two places that is not a walk: a ladder, a jump, a drop, a lift or a teleporter. An
 * end serves a body while there is room for that body to stand near it. */
typedef struct myr_link_def {
  uint32_t size;
  bool two_way;     /* default true */
  bool teleports;   /* a member stays at the start until it appears at the end */
  const char *kind; /* for the game to animate by; default "link" */
  myr_vec3 from, to;
  float seconds;     /* to cross it; from 0 to 3,600, or the default, MYR_AT_OWN_SPEED */
  uint32_t capacity; /* members on it at once; default MYR_UNLIMITED */
  uint32_t keys;     /* bits, of which a member must hold one; the default, 0, needs none */
} myr_link_def;

MYR_API void myr_link_def_init(myr_link_def *def, size_t size);

/* While it is shut, the cells in its box are a wall to all who hold none of its keys. */
typedef struct myr_door_def {
  uint32_t size;
  bool open;          /* at first; default false */
  const char *name;   /* unique among the doors */
  myr_vec3 low, high; /* by default its heights take in every floor */
  uint32_t keys;      /* the default, 0, lets nobody through */
} myr_door_def;

MYR_API void myr_door_def_init(myr_door_def *def, size_t size);

typedef struct myr_terrain_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t width, depth; /* in cells */
  float cell_size;       /* default 1 m; from 0.01 to 1,000 */
  float origin_x, origin_z;
  const uint8_t *cells; /* a myr_material for each cell, row by row; NULL is all ground */
  /* Copied. NULL gives plain ground and wall. Otherwise the first two must be called "ground",
   * which is open, and "wall", which is solid. */
  const myr_material_def *materials;
  uint32_t material_count;
  /* Copied. If given, it supplies the size, the origin and the cells. Where it has no floor, a cell
   * is wall, and no edit changes that. */
  const myr_level *level;
  /* Both are copied. Each is known by its place in its list. */
  const myr_link_def *links;
  const myr_door_def *doors;
  uint32_t link_count, door_count;
} myr_terrain_def;

MYR_API void myr_terrain_def_init(myr_terrain_def *def, size_t size);
MYR_API myr_status myr_terrain_create(const myr_terrain_def *def, myr_terrain **terrain,
                                      myr_error *error);
MYR_API void myr_terrain_destroy(myr_terrain *terrain);

MYR_API uint32_t myr_terrain_width(const myr_terrain *terrain);
MYR_API uint32_t myr_terrain_depth(const myr_terrain *terrain);
MYR_API float myr_terrain_cell_size(const myr_terrain *terrain);
MYR_API myr_area myr_terrain_bounds(const myr_terrain *terrain);

/* NULL past the last. */
MYR_API const myr_material_def *myr_terrain_material(const myr_terrain *terrain,
                                                     myr_material material);
/* MYR_NONE if there is none. */
MYR_API myr_material myr_terrain_find_material(const myr_terrain *terrain, const char *name);

MYR_API myr_material myr_terrain_cell(const myr_terrain *terrain, int32_t column, int32_t row);
MYR_API myr_material myr_terrain_at(const myr_terrain *terrain, myr_vec3 position);

/* The height of the floor above or below a position that is nearest to it; 0 on a flat terrain.
 * False if there is none. */
MYR_API bool myr_terrain_height(const myr_terrain *terrain, myr_vec3 position, float *height);
/* Its own copy, or NULL if it is flat. */
MYR_API const myr_level *myr_terrain_level(const myr_terrain *terrain);

/* What a cell has left, to a 65,535th of its material's; 0 if it cannot be broken. */
MYR_API float myr_terrain_hit_points(const myr_terrain *terrain, int32_t column, int32_t row);

/* Takes hit points from every cell that `area` overlaps. A cell with none left becomes what its
 * material breaks into, undamaged. `broken` gets how many did, and may be NULL. */
MYR_API myr_status myr_terrain_damage(myr_terrain *terrain, myr_area area, float amount,
                                      uint32_t *broken, myr_error *error);

/* Sets every cell that `area` overlaps, undamaged. The part outside the grid stays wall. No edit
 * allocates. */
MYR_API myr_status myr_terrain_fill(myr_terrain *terrain, myr_area area, myr_material material,
                                    myr_error *error);

/* NULL past the last. */
MYR_API const myr_link_def *myr_terrain_link(const myr_terrain *terrain, uint32_t link);
MYR_API const myr_door_def *myr_terrain_door(const myr_terrain *terrain, uint32_t door);
/* MYR_NONE if there is none. */
MYR_API uint32_t myr_terrain_find_door(const myr_terrain *terrain, const char *name);
/* Links start open. One that is not serves nobody. */
MYR_API bool myr_terrain_is_link_open(const myr_terrain *terrain, uint32_t link);
MYR_API bool myr_terrain_is_door_open(const myr_terrain *terrain, uint32_t door);
MYR_API myr_status myr_terrain_open_link(myr_terrain *terrain, uint32_t link, bool open,
                                         myr_error *error);
MYR_API myr_status myr_terrain_open_door(myr_terrain *terrain, uint32_t door, bool open,
                                         myr_error *error);

/* Makes routes possible for bodies of `radius`. Bodies up to one cell wide need no call, and a
 * world makes the call for its populations. Each new width in cells takes about 2 bytes a cell. */
MYR_API myr_status myr_terrain_add_body(myr_terrain *terrain, float radius, myr_error *error);

/* Whether a circle of `radius` can slide from one point to the other and touch no wall. A radius
 * of 0 is a sight line, which on a level runs between the eyes of bodies that stand there. */
MYR_API bool myr_terrain_is_clear(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to,
                                  float radius);

/* Finds the nearest middle of a square of open cells that holds a body of `radius`, within
 * `reach` metres. Gives MYR_UNREACHABLE if there is none. */
MYR_API myr_status myr_terrain_nearest_open(const myr_terrain *terrain, myr_vec3 position,
                                            float radius, float reach, myr_vec3 *found,
                                            myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
