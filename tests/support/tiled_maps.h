/* Writes Tiled maps and scenes into a folder of the suite's own, and opens them. */
#ifndef TESTS_TILED_MAPS_H
#define TESTS_TILED_MAPS_H

#include "support.h"

#include "base/compiler.h"

#define SIZES "width=`3` height=`2` tilewidth=`16` tileheight=`8`"
#define MAP(body) "<map orientation=`orthogonal` " SIZES ">\n" body "</map>"
#define INFINITE(body) "<map orientation=`orthogonal` infinite=`1` " SIZES ">\n" body "</map>"
#define SET(name, value) "<properties><property name=`" name "` value=`" value "`/></properties>"
/* Gid 1 has no properties, 2 is mud, 3 is solid, 4 is not solid and 5 is rock. */
#define MUD_TILE "<tile id=`1`>" SET("material", "mud") "</tile>"
#define SOLID_TILE "<tile id=`2`>" SET("solid", "true") "</tile>"
#define OPEN_TILE "<tile id=`3`>" SET("solid", "false") "</tile>"
#define ROCK_TILE "<tile id=`4`>" SET("material", "rock") "</tile>"
#define TILES ROCK_TILE MUD_TILE SOLID_TILE OPEN_TILE
#define TILESET "<tileset firstgid=`1` tilecount=`5`>" TILES "</tileset>\n"
#define DATA(attributes, text)                                                                     \
  "<layer name=`a` width=`3` height=`2`><data " attributes ">" text "</data></layer>"
#define LAYER(name, inside, csv)                                                                   \
  "<layer name=`" name "` width=`3` height=`2`>" inside "<data encoding=`csv`>" csv                \
  "</data></layer>"
#define CHUNK(x, y, csv) "<chunk x=`" x "` y=`" y "` width=`2` height=`1`>" csv "</chunk>"
#define OBJECTS(list) "<objectgroup name=`things`>" list "</objectgroup>"
#define JSON_MAP(keys)                                                                             \
  "{`orientation`: `orthogonal`, `width`: 3, `height`: 2, `tilewidth`: 16, `tileheight`: "         \
  "8,\n" keys "}"
#define JSON_TILES                                                                                 \
  "`tilecount`: 5, `tiles`: [{`id`: 1, `properties`: [{`name`: `material`, `value`: `mud`}]},"     \
  "{`id`: 2, `properties`: [{`name`: `solid`, `type`: `bool`, `value`: true}]}]"
#define JSON_LAYER(keys)                                                                           \
  "`layers`: [{`type`: `tilelayer`, `name`: `a`, `width`: 3, `height`: 2, " keys "}]"
#define JSON_DATA(keys) JSON_MAP("`tilesets`: [{`firstgid`: 1, " JSON_TILES "}], " JSON_LAYER(keys))

/* The same tiles three ways, with each of the four flip bits. */
#define CSV "2147483651,0,1073741826,\n1,536870915,268435458"
extern const unsigned char gids[24];
#define GRID "@.m/.@m/"

#define SCALED "`cell_size`: 2, `origin`: [10, 20]"
#define IN_CELL_0_0 "x=`0` y=`0` width=`16` height=`8`"
#define IN_CELL_2_0 "x=`32` y=`0` width=`16` height=`8`"
#define IN_CELL_0_1 "x=`0` y=`8` width=`16` height=`8`"

/* Objects of every class, which need the files of write_cast. */
#define CAST                                                                                       \
  MAP("<tileset firstgid=`1`><tile id=`0` type=`actor`/></tileset>" OBJECTS(                       \
      "<object name=`listed` class=`Actor` " IN_CELL_0_0 "/>"                                      \
      "<object name=`fixed` type=`actor` " IN_CELL_0_0 "/>"                                        \
      "<object name=`tile` gid=`1` " IN_CELL_0_1 "/>"                                              \
      "<object template=`sub/guard.tx` " IN_CELL_0_1 "/>"                                          \
      "<object name=`p` class=`spawn` " IN_CELL_0_0 "/>"                                           \
      "<object name=`q` class=`spawn` " IN_CELL_0_0 "/>"                                           \
      "<object name=`of another scene` class=`spawn`/>"                                            \
      "<object class=`goal` " IN_CELL_2_0 ">" SET("population", "p") "</object>"))

extern const char *const compressions[4];
/* MYRIAD_TEST_DATA as an absolute path, or empty. */
extern char data_folder[2048];

int enter_folder(void **state);
int remove_folder(void **state);

/* Lasts until the next call but three. */
MYR_PRINTF(1, 2) const char *format(const char *pattern, ...);
/* As base64, without the last `cut` bytes of what is packed. */
const char *pack(const char *compression, const void *bytes, size_t size, size_t cut);
const char *packed_map(const char *compression, const void *bytes, size_t size, size_t cut);

void write_bytes(const char *name, const char *bytes, size_t size);
void write_file(const char *name, const char *text);
void write_repeated(const char *name, const char *start, const char *middle, uint32_t times,
                    const char *end);
/* The scene is the file s.json, and its map the file m. */
void write_scene(const char *map_keys, const char *other_keys);
void write_cast(void);

myr_status open_scene(myr_scene_def def, myr_scene **scene, myr_error *error);
myr_scene *scene_with(myr_scene_def def);
void assert_refused(const char *message);
/* The scene must open, and one of its warnings have the message. With NULL it must have none. */
void assert_warned(const char *message);
/* Rows end with '/'. Ground, wall, mud and rock are . @ m r. */
void assert_cells(const myr_terrain *terrain, const char *wanted);
void assert_grid(const char *map, const char *map_keys, const char *wanted);

#endif
