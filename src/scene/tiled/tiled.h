/* Maps from the Tiled editor, as docs/tiled.md describes them. XML is first turned into
 * the tree that Tiled's JSON would give, so that everything after that is written once. */
#ifndef MYR_SCENE_TILED_TILED_H
#define MYR_SCENE_TILED_TILED_H

#include "base/buffer.h"
#include "base/reader.h"
#include "myriad/scene.h"

enum {
  MYR_TILED_MAX_FILES = 1024,
  MYR_TILED_MAX_SIZE = 128 << 20, /* bytes, of a map with its tilesets and templates */
  MYR_TILED_MAX_LAYERS = 4096,
  MYR_TILED_MAX_GROUP_DEPTH = 64,
  MYR_TILED_MAX_TILES = 1 << 28, /* in all layers, empty ones too */
  MYR_TILED_MAX_OBJECTS = 100000,
  MYR_TILED_MAX_POINTS = 1 << 24, /* of polygons, counting a template's at each use */
  MYR_TILED_MAX_REACH = 1 << 18,  /* tiles from tile (0, 0) */
  MYR_TILED_MAX_WARNINGS = 32,
  MYR_TILED_ID_BITS = 0x0fffffff, /* of a gid; the others flip and turn the tile */
  MYR_TILED_FLIP_SHIFT = 29       /* leaves the bits for the diagonal, y and x, lowest first */
};

/* Screen space is the map as Tiled draws it, in pixels from the top corner of tile (0, 0). */
typedef struct myr_tiled_point {
  double x, y;
} myr_tiled_point;

/* Where it puts the unit steps along x and y, and zero. */
typedef struct myr_tiled_transform {
  myr_tiled_point x, y, origin;
} myr_tiled_transform;

/* A thing's own properties, and then those that it inherits. Any may be NULL. */
typedef struct myr_tiled_properties {
  const myr_json *own, *of_template, *of_tile, *of_class;
} myr_tiled_properties;

/* What properties say about the ground. */
typedef struct myr_tiled_surface {
  myr_material material; /* or MYR_NONE */
  bool is_solid;         /* they say so */
  bool is_not_solid;     /* they say so, which turns collision shapes off */
  bool is_by_class;      /* the material comes from a default */
  bool is_guessed;       /* the material is taken for ground, since there is no table of them */
} myr_tiled_surface;

typedef struct myr_tiled_tile {
  uint32_t id;
  const myr_json *json, *properties;
  /* Once it has been painted: */
  bool has_surface;
  myr_tiled_surface surface;
  struct myr_tiled_collider *collider;
} myr_tiled_tile;

typedef struct myr_tileset {
  const myr_json *json;
  const char *failure;   /* why its file could not be read; it then has no tiles */
  myr_tiled_tile *tiles; /* those that the file describes, by id */
  uint32_t tile_count, id_count;
  myr_tiled_point tile_size, offset; /* pixels */
  myr_tiled_point anchor;            /* of a tile object, as a share of its size */
  myr_tiled_point grid;              /* the size of its isometric grid, or zeros */
  bool fits_grid, keeps_aspect;
  bool lacks_a_used_tile;
} myr_tileset;

/* A gid, looked up. */
typedef struct myr_tiled_picture {
  myr_tileset *tileset; /* a blank one if the gid is before them all */
  myr_tiled_tile *tile; /* NULL for one that has no description */
  myr_tiled_point size; /* of its image */
  uint32_t flips;
  bool is_known; /* its tileset has it */
} myr_tiled_picture;

typedef struct myr_tileset_use {
  uint32_t first_gid;
  myr_tileset *tileset;
} myr_tileset_use;

typedef struct myr_tiled_file {
  myr_source source;
  const myr_json *root;
  const char *failure;         /* why it could not be read */
  myr_tileset *tileset;        /* once it has been read as one */
  myr_tileset_use of_template; /* once an object has needed it */
  struct myr_tiled_file *next;
} myr_tiled_file;

typedef enum myr_tiled_layer_type {
  MYR_TILED_TILE_LAYER,
  MYR_TILED_GROUP,
  MYR_TILED_OBJECT_LAYER,
  MYR_TILED_IMAGE_LAYER
} myr_tiled_layer_type;

/* Its offset, and all that follows that, include what it inherits from its groups. */
typedef struct myr_tiled_layer {
  const myr_json *json;
  myr_tiled_layer_type type;
  const char *name;
  size_t name_length;
  const struct myr_tiled_layer *group;
  bool is_named;             /* in the scene's `solid` */
  bool has_walls;            /* some of its objects have been painted */
  myr_tiled_point offset;    /* in screen space */
  bool is_solid;             /* it is named, or a group that it is in */
  myr_tiled_surface surface; /* once painting has begun */
  struct myr_tiled_layer *next;
} myr_tiled_layer;

/* A rectangle of tiles, still encoded: a piece of an infinite layer, or all of a finite one. */
typedef struct myr_tiled_chunk {
  const myr_tiled_layer *layer;
  const myr_json *data;
  int32_t x, y; /* in tiles, with the layer's offset */
  uint32_t width, height;
} myr_tiled_chunk;

typedef enum myr_tiled_role {
  MYR_TILED_PLACE,
  MYR_TILED_ACTOR,
  MYR_TILED_SPAWN,
  MYR_TILED_GOAL
} myr_tiled_role;

typedef struct myr_tiled_object {
  const myr_json *json;
  const char *name;
  myr_tiled_role role;
  double left, top, right, bottom;    /* in tiles */
  const myr_json *brain, *population; /* properties, or NULL */
} myr_tiled_object;

/* An object with what it inherits from. */
typedef struct myr_tiled_lineage {
  const myr_json *own, *from_template;
  const char *failure;       /* why its template could not be read */
  myr_tiled_picture picture; /* with no tileset, unless it is a tile object */
  const char *class_name;    /* or "" */
  myr_tiled_properties properties;
} myr_tiled_lineage;

typedef enum myr_tiled_shape_type {
  MYR_TILED_RECTANGLE,
  MYR_TILED_ELLIPSE,
  MYR_TILED_CAPSULE,
  MYR_TILED_POLYGON,
  MYR_TILED_POLYLINE,
  MYR_TILED_POINT,
  MYR_TILED_TEXT,
  MYR_TILED_PICTURE
} myr_tiled_shape_type;

typedef struct myr_tiled_shape {
  myr_tiled_shape_type type;
  myr_tiled_point size;
  const myr_json *points;        /* of a polygon or a polyline */
  myr_tiled_transform to_screen; /* from its own pixels, which for a tile object are its image's */
} myr_tiled_shape;

typedef enum myr_tiled_class_use {
  MYR_TILED_FOR_TILE,
  MYR_TILED_FOR_LAYER,
  MYR_TILED_FOR_OBJECT,
  MYR_TILED_CLASS_USES
} myr_tiled_class_use;

/* Bits for each cell. An implied wall is one that the cell's own tile does not show: it comes from
 * a shape, an overhang, a class's default or the lack of a tile.
 */
enum { MYR_TILED_DRAWN = 1, MYR_TILED_IMPLIED = 2 };

/* Everything in it lives in `arena`. */
typedef struct myr_tiled_map {
  myr_arena *arena;
  const myr_scene_def *scene; /* which may supply its files, or NULL */
  myr_reader in;              /* over all the files, whose sources are chained */
  myr_tiled_file *files, *last_file;
  uint32_t file_count, offset_count;
  myr_tiled_point tile_size; /* pixels */
  bool is_infinite, is_isometric, has_sought_project;
  int32_t left, top; /* the terrain's first cell, in tiles */
  uint32_t width, height;
  myr_tileset_use *tilesets; /* by first gid */
  uint32_t tileset_count;
  myr_tileset blank;
  myr_tiled_layer *layers, *last_layer; /* bottom first, and a group before what is in it */
  uint32_t layer_count, warning_count;
  myr_tiled_chunk *chunks; /* in the order of their layers */
  uint32_t chunk_count, chunk_capacity;
  myr_tiled_object *objects; /* those with a name or a role */
  uint32_t object_count, object_capacity;
  uint64_t tile_total, point_total;
  myr_json property_names; /* all that its files use, each with the place of one use */
  myr_json classes[MYR_TILED_CLASS_USES]; /* by name, each with its defaults as its only child */

  /* From the scene: */
  const char *solid_property; /* in lower case */
  bool names_solid_layers;
  const char *undrawn; /* the material of cells that have no tile, or NULL */
  myr_json places;     /* the objects that it uses; `number` is 1 for a door */

  uint8_t *cell_flags;                              /* once it has been painted */
  myr_json warned;                                  /* the subjects of the warnings */
  const char *warnings[MYR_TILED_MAX_WARNINGS + 1]; /* the last is kept for the lack of walls */
} myr_tiled_map;

#define myr_tiled_no_memory(map) myr_fail_memory((map)->in.error, "a map")

/* xml.c */
myr_status myr_tiled_parse_xml(myr_arena *arena, const myr_source *source, myr_json **root,
                               myr_error *error);

/* files.c. `type` is what the file must hold: "map", "tileset", "template" or "project". */
myr_status myr_tiled_add_file(myr_tiled_map *map, const myr_source *source, const char *type);
/* Each file is read once. One that is missing or wrong has a `failure`, since it may not be needed.
 * The second takes a path that is written in one of the map's files. */
myr_status myr_tiled_open_path(myr_tiled_map *map, const char *path, const myr_json *blamed,
                               const char *type, myr_tiled_file **file);
myr_status myr_tiled_open_file(myr_tiled_map *map, const myr_json *path, const char *type,
                               myr_tiled_file **file);
/* Turns the error that `status` stands for into a `failure`, unless memory ran out. */
myr_status myr_tiled_note_failure(myr_tiled_map *map, myr_status status, const myr_error *cause,
                                  const char **failure);
/* NULL if it is missing or is empty text, which is how Tiled writes one that is not filled in. */
const myr_json *myr_tiled_value(const myr_json *object, const char *key);
/* NULL unless the value is text that is short enough to be a name. */
const char *myr_tiled_word(const myr_json *value);
myr_status myr_tiled_read_pixels(const myr_tiled_map *map, const myr_json *value, double *pixels);
/* Adds a copy of `entry` to an object, unless that has its key. NULL when out of memory. */
myr_json *myr_tiled_add_once(myr_tiled_map *map, myr_json *object, myr_json entry);

/* properties.c */
const char *myr_tiled_lower_case(myr_arena *arena, const char *text);
/* Makes a list of names and values into an object whose keys are in lower case. */
bool myr_tiled_key_properties(myr_tiled_map *map, myr_json *list);
const myr_json *myr_tiled_property(const myr_tiled_properties *properties, const char *name);
/* False if the value says neither yes nor no. */
bool myr_tiled_read_truth(const myr_json *value, bool *truth);
/* "" for none. */
const char *myr_tiled_class_of(const myr_json *json);

/* project.c */
myr_status myr_tiled_read_project(myr_tiled_map *map, const char *path);
myr_status myr_tiled_class_defaults(myr_tiled_map *map, const char *name, myr_tiled_class_use use,
                                    const myr_json **defaults);

/* tilesets.c */
myr_status myr_tiled_read_tileset(myr_tiled_map *map, const myr_json *json, myr_tileset_use *use);
myr_status myr_tiled_read_tilesets(myr_tiled_map *map, const myr_json *list);
myr_status myr_tiled_find_picture(myr_tiled_map *map, const myr_tileset_use *uses, uint32_t count,
                                  uint32_t gid, myr_tiled_picture *picture);

/* geometry.c */
myr_tiled_point myr_tiled_apply(const myr_tiled_transform *transform, myr_tiled_point point);
/* Does `first`, and then `second`. */
myr_tiled_transform myr_tiled_then(myr_tiled_transform first, myr_tiled_transform second);
myr_tiled_transform myr_tiled_shift(double x, double y);
myr_tiled_transform myr_tiled_turn(double degrees);
/* From objects' coordinates to screen space, for an isometric grid of that size or for zeros. */
myr_tiled_transform myr_tiled_projection(myr_tiled_point grid);
/* From a tile's image to a box of `size` whose top left is at zero, as Tiled draws it there. */
myr_tiled_transform myr_tiled_fit(const myr_tiled_picture *picture, myr_tiled_point size);
myr_tiled_point myr_tiled_to_tiles(const myr_tiled_map *map, myr_tiled_point on_screen);

/* shapes.c */
myr_status myr_tiled_trace_lineage(myr_tiled_map *map, const myr_json *json,
                                   myr_tiled_lineage *lineage);
const myr_json *myr_tiled_inherited(const myr_tiled_lineage *lineage, const char *key);
/* `grid` is as for myr_tiled_projection, and `offset` moves it on the screen. */
myr_status myr_tiled_read_shape(myr_tiled_map *map, const myr_tiled_lineage *lineage,
                                myr_tiled_point grid, myr_tiled_point offset,
                                myr_tiled_shape *shape);
/* Leaves its corners in `points`, as myr_tiled_point in screen space. */
myr_status myr_tiled_outline(myr_tiled_map *map, const myr_tiled_shape *shape, myr_buffer *points);

static inline myr_tiled_point myr_tiled_grid(const myr_tiled_map *map) {
  return map->is_isometric ? map->tile_size : (myr_tiled_point){0, 0};
}

/* objects.c */
myr_tiled_role myr_tiled_role_of(const myr_tiled_lineage *lineage);
myr_status myr_tiled_read_objects(myr_tiled_map *map, const myr_tiled_layer *layer);

/* map.c. Reads all but the layers' data. With no `project`, one is sought near the map. */
myr_status myr_tiled_read(const myr_scene_def *scene, myr_arena *arena, const myr_source *source,
                          const char *project, myr_tiled_map **map, myr_error *error);

/* data.c. Leaves the chunk's gids in `gids`, as uint32_t, row by row. */
myr_status myr_tiled_decode(const myr_tiled_map *map, const myr_tiled_chunk *chunk,
                            myr_buffer *gids);

/* solid.c. Takes what the document that `scene` reads has to say about the map's walls. */
myr_status myr_tiled_read_settings(myr_tiled_map *map, const myr_reader *scene,
                                   const myr_json *document);
void myr_tiled_add_layer_path(myr_text *text, const myr_tiled_layer *layer);

/* advice.c. There is one warning for each `subject`; NULL is for the lack of walls. */
void myr_tiled_warn(myr_tiled_map *map, const char *subject, const myr_json *where,
                    const char *format, ...) MYR_PRINTF(4, 5);
bool myr_tiled_sounds_like_wall(const char *name);
bool myr_tiled_sounds_like_trigger(const char *name);
/* Whether it is an object layer that looks like walls, and is not taken for them. */
bool myr_tiled_is_unused_wall_layer(const myr_tiled_layer *layer);
void myr_tiled_advise(myr_tiled_map *map, bool has_walls);

/* terrain.c. With no materials in `def`, any name of one is accepted. */
myr_status myr_tiled_make_terrain(myr_tiled_map *map, myr_terrain_def def, myr_terrain **terrain);

#endif
