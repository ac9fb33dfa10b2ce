/* Orthogonal maps from the Tiled editor, as docs/tiled.md describes them. XML is first turned into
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
  MYR_TILED_ID_BITS = 0x0fffffff  /* of a gid; the others flip and turn the tile */
};

/* The properties of a layer or a tile that choose a material. Either may be NULL. */
typedef struct myr_tiled_surface {
  const myr_json *material, *solid;
} myr_tiled_surface;

typedef struct myr_tiled_tile {
  uint32_t id;
  const myr_json *json, *properties;
  myr_tiled_surface surface;
  myr_material material; /* of the surface; MYR_NONE until a layer uses the tile */
} myr_tiled_tile;

typedef struct myr_tileset {
  const myr_json *json;
  myr_tiled_tile *tiles; /* those that the file describes, by id */
  uint32_t tile_count, id_count;
  bool has_surfaces;
} myr_tileset;

typedef struct myr_tileset_use {
  uint32_t first_gid;
  const myr_tileset *tileset;
} myr_tileset_use;

typedef struct myr_tiled_file {
  myr_source source;
  const myr_json *root;
  const myr_tileset *tileset;  /* once it has been read as one */
  myr_tileset_use of_template; /* once an object has needed it */
  struct myr_tiled_file *next;
} myr_tiled_file;

typedef enum myr_tiled_layer_type {
  MYR_TILED_TILE_LAYER,
  MYR_TILED_GROUP,
  MYR_TILED_OBJECT_LAYER,
  MYR_TILED_IMAGE_LAYER
} myr_tiled_layer_type;

/* Its offset and surface include what it inherits from its groups. */
typedef struct myr_tiled_layer {
  const myr_json *json;
  myr_tiled_layer_type type;
  const char *name;
  size_t name_length;
  const struct myr_tiled_layer *group;
  double offset_x, offset_y; /* pixels */
  myr_tiled_surface surface;
  bool is_solid; /* the scene's `solid` names it, or a group that it is in */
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

/* Everything in it lives in `arena`. */
typedef struct myr_tiled_map {
  myr_arena *arena;
  const myr_scene_def *scene; /* which may supply its files, or NULL */
  myr_reader in;              /* over all the files, whose sources are chained */
  myr_tiled_file *files, *last_file;
  uint32_t file_count, offset_count;
  double tile_width, tile_height; /* pixels */
  bool is_infinite, has_tile_surfaces;
  int32_t left, top; /* the terrain's first cell, in tiles */
  uint32_t width, height;
  myr_tileset_use *tilesets; /* by first gid */
  uint32_t tileset_count;
  myr_tiled_layer *layers, *last_layer; /* bottom first, and a group before what is in it */
  uint32_t layer_count;
  myr_tiled_chunk *chunks; /* in the order of their layers */
  uint32_t chunk_count, chunk_capacity;
  myr_tiled_object *objects; /* those with a name or a role */
  uint32_t object_count, object_capacity;
  uint64_t tile_total, point_total;
} myr_tiled_map;

#define myr_tiled_no_memory(map) myr_fail_memory((map)->in.error, "a map")

/* xml.c */
myr_status myr_tiled_parse_xml(myr_arena *arena, const myr_source *source, myr_json **root,
                               myr_error *error);

/* files.c. `type` is what the file must hold: "map", "tileset" or "template". */
myr_status myr_tiled_add_file(myr_tiled_map *map, const myr_source *source, const char *type);
/* Reads the file that the text `path` names, unless it has been read already. */
myr_status myr_tiled_open_file(myr_tiled_map *map, const myr_json *path, const char *type,
                               myr_tiled_file **file);
/* NULL if it is missing or is empty text, which is how Tiled writes one that is not filled in. */
const myr_json *myr_tiled_value(const myr_json *object, const char *key);
myr_tiled_surface myr_tiled_surface_of(const myr_json *properties);

/* tilesets.c */
myr_status myr_tiled_read_tileset(myr_tiled_map *map, const myr_json *json, myr_tileset_use *use);
myr_status myr_tiled_read_tilesets(myr_tiled_map *map, const myr_json *list);
/* NULL if the gid is in none of `uses`. `tile` gets NULL for one that has no description. */
const myr_tileset *myr_tiled_find_tile(const myr_tileset_use *uses, uint32_t count, uint32_t gid,
                                       myr_tiled_tile **tile);

/* objects.c */
myr_status myr_tiled_read_objects(myr_tiled_map *map, const myr_tiled_layer *layer);

/* map.c. Reads all but the layers' data. */
myr_status myr_tiled_read(const myr_scene_def *scene, myr_arena *arena, const myr_source *source,
                          myr_tiled_map **map, myr_error *error);

/* data.c. Leaves the chunk's gids in `gids`, as uint32_t, row by row. */
myr_status myr_tiled_decode(const myr_tiled_map *map, const myr_tiled_chunk *chunk,
                            myr_buffer *gids);

/* solid.c. `names` is a scene's `solid`, which `scene` reads. */
myr_status myr_tiled_mark_solid(myr_tiled_map *map, const myr_reader *scene, const myr_json *names);

/* terrain.c. With no materials in `def`, any name of one is accepted. */
myr_status myr_tiled_make_terrain(const myr_tiled_map *map, myr_terrain_def def,
                                  myr_terrain **terrain);

#endif
