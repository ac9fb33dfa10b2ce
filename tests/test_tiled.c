/* Tiled maps. */
#include "support.h"

#include "scene/files.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

static void write_bytes(const char *name, const char *bytes, size_t size) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fwrite(bytes, 1, size, file);
  fclose(file);
}

static void write_file(const char *name, const char *text) {
  write_bytes(name, json(text), strlen(text));
}

/* Lasts until the next call but three. */
MYR_PRINTF(1, 2) static const char *format(const char *pattern, ...) {
  static char buffers[4][8192];
  static uint32_t next;
  char *buffer = buffers[next++ % COUNT_OF(buffers)];
  va_list arguments;
  va_start(arguments, pattern);
  assert_in_range(vsnprintf(buffer, sizeof *buffers, pattern, arguments), 0, sizeof *buffers - 1);
  va_end(arguments);
  return buffer;
}

static void write_repeated(const char *name, const char *start, const char *middle, uint32_t times,
                           const char *end) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(start), file);
  for (middle = json(middle); times; times--)
    fputs(middle, file);
  fputs(json(end), file);
  fclose(file);
}

static myr_status open_scene(myr_scene_def def, myr_scene **scene, myr_error *error) {
  def.size = sizeof def;
  def.path = "s.json";
  return myr_scene_open(&def, scene, error);
}

static void write_scene(const char *map_keys, const char *other_keys) {
  write_file("s.json", format("{`map`: {`file`: `m`, %s},\n"
                              "`materials`: {`mud`: {}, `rock`: {`solid`: true}}, %s}",
                              *map_keys ? map_keys : "`cell_size`: 1", other_keys));
}

static myr_scene *scene_with(myr_scene_def def) {
  myr_scene *scene;
  myr_error error;
  if (open_scene(def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static void assert_refused(const char *message) {
  myr_scene *scene;
  myr_error error;
  if (open_scene((myr_scene_def){0}, &scene, &error) != MYR_INVALID)
    fail_msg("not refused with: %s", message);
  assert_contains(error.message, message);
}

/* Rows end with '/'. Ground, wall, mud and rock are . @ m r. */
static void assert_cells(const myr_terrain *terrain, const char *wanted) {
  char cells[256] = "", *at = cells;
  assert_true((myr_terrain_width(terrain) + 1) * myr_terrain_depth(terrain) < sizeof cells);
  for (uint32_t row = 0; row < myr_terrain_depth(terrain); row++, *at++ = '/')
    for (uint32_t column = 0; column < myr_terrain_width(terrain); column++)
      *at++ = ".@mr"[myr_terrain_cell(terrain, column, row)];
  assert_string_equal(cells, wanted);
}

static void assert_grid(const char *map, const char *map_keys, const char *wanted) {
  write_file("m", map);
  write_scene(map_keys, "");
  myr_scene *scene = scene_with((myr_scene_def){0});
  assert_cells(myr_world_terrain(myr_scene_world(scene)), wanted);
  myr_scene_destroy(scene);
}

static const char *base64(const unsigned char *bytes, size_t size) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  static char text[4096];
  size_t length = 0;
  assert_true(size < 3000);
  for (size_t bit = 0; bit < size * 8; bit += 6) {
    uint32_t pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < size ? bytes[bit / 8 + 1] : 0);
    text[length++] = digits[pair >> (10 - bit % 8) & 63];
  }
  while (length % 4)
    text[length++] = '=';
  text[length] = 0;
  return text;
}

static const char *const compressions[] = {"", "zlib", "gzip", "zstd"};

/* Leaves off the last `cut` bytes of what is packed. */
static const char *pack(const char *compression, const void *bytes, size_t size, size_t cut) {
  unsigned char packed[3000];
  if (!*compression)
    return base64(bytes, size - cut);
  if (strcmp(compression, "zstd") == 0)
    return base64(packed, ZSTD_compress(packed, sizeof packed, bytes, size, 1) - cut);
  z_stream stream = {
      .next_in = (Bytef *)bytes, .avail_in = size, .next_out = packed, .avail_out = sizeof packed};
  assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, 0), Z_OK);
  assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
  deflateEnd(&stream);
  return base64(packed, stream.total_out - cut);
}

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
static const unsigned char gids[] = {3, 0, 0, 0x80, 0, 0, 0, 0,    2, 0, 0, 0x40,
                                     1, 0, 0, 0,    3, 0, 0, 0x20, 2, 0, 0, 0x10};
#define GRID "@.m/.@m/"

static const char *packed_map(const char *compression, const void *bytes, size_t size, size_t cut) {
  return format(MAP(TILESET DATA("encoding=`base64` compression=`%s`", "\n  %s\n ")), compression,
                pack(compression, bytes, size, cut));
}

TEST(every_encoding_gives_the_same_grid) {
  assert_grid(MAP(TILESET LAYER("a", "", "\n" CSV "\n")), "", GRID);
  assert_grid(MAP(TILESET DATA("", "<tile gid=`2147483651`/> <tile/><tile gid=`2`/>\n"
                                   "<tile gid=`1`/><tile gid=`3`/><tile gid=`2`/>")),
              "", GRID);
  assert_grid(JSON_DATA("`data`: [" CSV "]"), "", GRID);
  assert_grid(JSON_DATA("`data`: [/* walls */" CSV ",]"), "", GRID);
  for (size_t i = 0; i < COUNT_OF(compressions); i++) {
    assert_grid(packed_map(compressions[i], gids, sizeof gids, 0), "", GRID);
    assert_grid(format(JSON_DATA("`encoding`: `base64`, `compression`: `%s`, `data`: `%s`"),
                       compressions[i], pack(compressions[i], gids, sizeof gids, 0)),
                "", GRID);
  }
}

TEST(tilesets_may_be_files_of_either_format_and_any_age) {
  write_file("sub/t.tsx", "<?xml version=`1.0`?><tileset name=`t`>" TILES "</tileset>");
  write_file("sub/t.tsj", "{`type`: `tileset`, " JSON_TILES "}");
  write_file("old.json", "{`tiles`: {`1`: {`type`: `x`}},"
                         "`tileproperties`: {`1`: {`material`: `mud`}, `2`: {`solid`: true}}}");
  const char *const paths[] = {"sub/t.tsx", "sub/t.tsj", "old.json"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    assert_grid(format(MAP("<tileset firstgid=`1` source=`%s`/>" LAYER("a", "", CSV)), paths[i]),
                "", GRID);
    assert_grid(format(JSON_MAP("`tilesets`: [{`firstgid`: 1, `tilecount`: 9}, {`firstgid`: 11, "
                                "`source`: `%s`}], " JSON_LAYER("`data`: [2, 3, 11, 12, 13, 0]")),
                       paths[i]),
                "", ".../m@./");
  }
}

TEST(a_tile_beats_its_layer_and_an_upper_layer_a_lower) {
  assert_grid(MAP(TILESET LAYER("a", SET("Material", "rock"), "1,2,3,4,0,1")), "", "rm@/..r/");
  assert_grid(MAP(TILESET LAYER("low", SET("solid", "true"), "1,1,1,1,1,1")
                      LAYER("high", "", "1,2,4,0,0,0")
                          LAYER("bridge", SET("material", "ground"), "0,0,0,1,0,0")),
              "", "@m./.@@/");
  assert_grid(MAP(TILESET "<group>" SET("material", "mud") "<group>" LAYER("a", "", "1,0,0,0,0,0")
                      LAYER("b", SET("solid", "true"),
                            "0,1,0,0,0,0") "</group></group>" LAYER("c", "", "0,0,1,0,0,0")),
              "", "m@./.../");
}

#define NESTED                                                                                     \
  MAP(TILESET "<group name=`g`>" LAYER("a", "", "1,0,0,0,0,0") "<group name=`h`>" LAYER(           \
      "b", "", "0,1,0,0,0,0") "</group></group>" LAYER("a", "", "0,0,1,0,0,0")                     \
          LAYER("x/y", "", "0,0,0,2,5,0") OBJECTS("") "<imagelayer name=`sky`><image "             \
                                                      "source=`no.png`/></imagelayer>")

TEST(solid_names_layers_groups_and_paths) {
  assert_grid(NESTED, "`solid`: []", ".../mr./");
  assert_grid(NESTED, "`solid`: [`a`]", "@.@/mr./");
  assert_grid(NESTED, "`solid`: [`g`]", "@@./mr./");
  assert_grid(NESTED, "`solid`: [`g/a`]", "@../mr./");
  assert_grid(NESTED, "`solid`: [`g/h/b`, `x/y`]", ".@./@r./");
  assert_grid(MAP(TILESET LAYER("a", "", "1,99,0,0,0,0") LAYER("b", "", "4,2,2,0,0,0")),
              "`solid`: [`a`]", "@@m/.../");
  write_file("m", NESTED);
  write_scene("`solid`: [`g/b`]", "");
  assert_refused("s.json:1:33: the map has no layer 'g/b'; its tile layers and groups are: "
                 "'g', 'g/a', 'g/h', 'g/h/b', 'a', 'x/y'");
  write_scene("`solid`: [`things`]", "");
  assert_refused("'things', which holds objects or an image");
  write_scene("`solid`: `a`", "");
  assert_refused("'solid' must be a list");
  write_file("m", "type octile\nheight 1\nwidth 1\nmap\n.");
  assert_refused("only a Tiled map has");
}

TEST(offsets_add_up_and_move_tiles_by_whole_cells) {
  assert_grid(MAP(TILESET "<group offsetx=`-6` offsety=`3`><group offsetx=`-6`>" LAYER(
                  "a", "", "3,2,5,3,0,0") "</group></group>"),
              "", "mr./.../");
}

TEST(an_infinite_map_keeps_tile_zero_at_the_origin) {
  const char *const maps[] = {
      INFINITE(TILESET "<layer name=`empty`><data encoding=`csv`/></layer>" DATA(
          "encoding=`csv`", CHUNK("0", "0", "2,0") "\n" CHUNK("-2", "-1", "3,0"))),
      JSON_MAP("`infinite`: true, `tilesets`: [{`firstgid`: 1, " JSON_TILES "}], " JSON_LAYER(
          "`chunks`: [{`x`: -2, `y`: -1, `width`: 2, `height`: 1, `data`: [3, 0]},"
          "{`x`: 0, `y`: 0, `width`: 2, `height`: 1, `data`: [2, 0]}]"))};
  for (size_t i = 0; i < COUNT_OF(maps); i++) {
    assert_grid(maps[i], "`cell_size`: 2, `origin`: [10, 20]", "@.../..m./");
    myr_scene *scene = scene_with((myr_scene_def){0});
    myr_area bounds = myr_terrain_bounds(myr_world_terrain(myr_scene_world(scene)));
    assert_memory_equal(&bounds, (&(myr_area){6, 18, 14, 22}), sizeof bounds);
    myr_scene_destroy(scene);
  }
  assert_grid(INFINITE(DATA("encoding=`csv`", "")), "", ".../.../");
}

TEST(a_map_alone_may_name_any_material) {
  myr_terrain *terrain;
  myr_file_kind kind;
  write_file("m", MAP(TILESET LAYER("a", SET("material", "wall"), "1,2,3,4,5,0")));
  assert_ok(myr_terrain_load_file("m", NULL, &terrain, NULL));
  assert_cells(terrain, "@.@/.../");
  myr_terrain_destroy(terrain);
  write_file("m.json", JSON_DATA("`data`: [" CSV "]"));
  const char *const paths[] = {"m", "m.json", "missing.TMX", "missing.tmj"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    assert_ok(myr_file_kind_of(paths[i], &kind, NULL));
    assert_int_equal(kind, MYR_FILE_MAP);
  }
}

static void assert_bounds(const char *map_text, const double wanted[4]) {
  myr_arena arena = myr_arena_make(NULL);
  myr_map_file file;
  myr_error error;
  write_file("m", map_text);
  if (myr_map_file_open(&arena, "m", &file, &error) != MYR_OK)
    fail_msg("%s", error.message);
  assert_int_equal(file.tiled->object_count, 1);
  const myr_tiled_object *o = file.tiled->objects;
  assert_string_equal(o->name, "o");
  const double found[] = {o->left, o->top, o->right, o->bottom};
  for (int i = 0; i < 4; i++)
    assert_near(found[i], wanted[i], wanted[i] == (int)wanted[i] ? 0 : 1e-3);
  myr_arena_free(&arena);
}

/* Each stands at tile (2, 4) once the offsets are added. Tiles are 16 by 8 pixels. */
TEST(every_shape_has_its_bounds) {
  static const struct {
    const char *attributes, *inside;
    double bounds[4];
  } cases[] = {{"", "<point/>", {2, 4, 2, 4}},
               {"width=`32` height=`16`", "<text>Hello</text>", {2, 4, 4, 6}},
               {"width=`32` height=`16` rotation=`90`", "", {1, 4, 2, 8}},
               {"width=`32` height=`16` rotation=`-90`", "", {2, 0, 3, 4}},
               {"width=`16` height=`16` rotation=`45`", "", {1.2929, 4, 2.7071, 6.8284}},
               {"width=`16` height=`16` rotation=`45`", "<ellipse/>", {1.5, 4.4142, 2.5, 6.4142}},
               {"", "<polygon points=`0,0 -16,8 32,-4`/>", {1, 3.5, 4, 5}},
               {"rotation=`180`", "<polyline points=`16,8 32,8`/>", {0, 3, 1, 3}},
               {"gid=`2147483649` width=`32` height=`16`", "", {2, 2, 4, 4}},
               {"gid=`1` width=`32` height=`16` rotation=`90`", "", {2, 4, 3, 8}},
               {"gid=`6`", "", {1, 3, 3, 5}},
               {"template=`sub/o.tx`", "", {0, 4, 2, 5}},
               {"template=`sub/o.tx` height=`16`", "", {0, 4, 2, 6}},
               {"template=`sub/o.tx` gid=`1`", "", {2, 3, 4, 4}},
               {"template=`sub\\o.tj`", "", {2, 4, 3, 6}}};
  write_file("sub/o.tsx", "<tileset objectalignment=`topright` tilecount=`1`/>");
  write_file("sub/o.tx", "<template><tileset firstgid=`1` source=`o.tsx`/>"
                         "<object name=`other` gid=`1` width=`32` height=`8`/></template>");
  write_file("sub/o.tj",
             "{`type`: `template`, `object`: {`polygon`: [{`x`: 0, `y`: 0}, {`x`: 16, `y`: 16}]}}");
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_bounds(format(MAP(TILESET "<tileset firstgid=`6` objectalignment=`center` "
                                     "tilewidth=`32` tileheight=`16`/><group offsetx=`10`>"
                                     "<objectgroup offsetx=`2` offsety=`-8`><object gid=`1`/>"
                                     "<object name=`o` x=`20` y=`40` %s>%s</object>"
                                     "</objectgroup></group>"),
                         cases[i].attributes, cases[i].inside),
                  cases[i].bounds);
}

static myr_member_info first_of(myr_scene *scene, const char *name) {
  myr_world *world = myr_scene_world(scene);
  return inspect(world, member(world, myr_world_find_population(world, name), 0));
}

static void assert_at(myr_scene *scene, const char *name, float x, float z, float margin) {
  assert_near(first_of(scene, name).position.x, x, margin);
  assert_near(first_of(scene, name).position.z, z, margin);
}

#define SCALED "`cell_size`: 2, `origin`: [10, 20]"
#define IN_CELL_0_0 "x=`0` y=`0` width=`16` height=`8`"
#define IN_CELL_2_0 "x=`32` y=`0` width=`16` height=`8`"
#define IN_CELL_0_1 "x=`0` y=`8` width=`16` height=`8`"

TEST(a_name_stands_for_a_point_or_an_area) {
  write_file("m",
             MAP(OBJECTS("<object name=`east` " IN_CELL_2_0 "/><object name=`south` " IN_CELL_0_1
                         "/><object name=`dot` x=`20` y=`10`><point/></object>")));
  write_file("go.json", go_to_goal);
  write_scene(SCALED, "`actors`: [{`name`: `a`, `position`: `dot`}, {`name`: `b`, `position`: "
                      "`anywhere`}], `populations`: [{`name`: `p`, `count`: 1, `spawn`: `east`},"
                      "{`name`: `q`, `brain`: `go.json`, `members`: [{`position`: `south`, `goal`: "
                      "[11, 21]}]}], `events`: [{`at`: 0, `type`: `move`, `actor`: `b`, "
                      "`position`: `east`}, {`at`: 0, `type`: `terrain`, `area`: `dot`, "
                      "`material`: `mud`}]");
  myr_scene *scene = scene_with((myr_scene_def){0});
  run_scene(scene, 1);
  assert_at(scene, "a", 12.5F, 22.5F, 0);
  assert_at(scene, "b", 15, 21, 0);
  assert_at(scene, "p", 15, 21, 1);
  assert_at(scene, "q", 11, 23, 0.1F);
  assert_cells(myr_world_terrain(myr_scene_world(scene)), ".../.m./");
  myr_scene_destroy(scene);
}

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

static void write_cast(void) {
  write_file("m", CAST);
  write_file("sub/guard.tx", "<template><object name=`guard` type=`actor`>" SET(
                                 "brain", "guard.json") "</object></template>");
  write_file("sub/guard.json", "{`root`: {`type`: `move_to`, `point`: [13, 23], `within`: 0.1}}");
  write_file("go.json", go_to_goal);
  write_scene(SCALED, "`actors`: [{`name`: `listed`}, {`name`: `fixed`, `position`: [1, 2]}],"
                      "`populations`: [{`name`: `p`, `count`: 1, `brain`: `go.json`},"
                      "{`name`: `q`, `count`: 1, `spawn`: [14, 22, 16, 24], `goal`: `tile`}]");
}

TEST(classes_supply_what_the_scene_leaves_out) {
  write_cast();
  myr_scene *scene = scene_with((myr_scene_def){0});
  run_scene(scene, 1);
  assert_at(scene, "listed", 11, 21, 0);
  assert_at(scene, "fixed", 1, 2, 0);
  assert_at(scene, "tile", 11, 21, 0);
  assert_at(scene, "guard", 11, 23, 0.1F);
  assert_at(scene, "p", 11, 21, 1);
  assert_at(scene, "q", 15, 23, 1);
  run_scene(scene, 400);
  assert_at(scene, "guard", 13, 23, 0.2F);
  assert_at(scene, "p", 15, 21, 0.7F);
  myr_scene_destroy(scene);
}

TEST(another_map_borrows_the_objects_that_it_lacks) {
  write_cast();
  write_file("other", MAP(TILESET LAYER("a", "", "0,0,0,0,0,2")
                              OBJECTS("<object name=`listed` class=`actor` " IN_CELL_2_0 "/>")));
  myr_scene *scene = scene_with((myr_scene_def){.map_path = "other"});
  assert_cells(myr_world_terrain(myr_scene_world(scene)), ".../..m/");
  assert_at(scene, "listed", 15, 21, 0);
  assert_at(scene, "guard", 11, 23, 0);
  myr_scene_destroy(scene);
  write_file("other", "type octile\nheight 2\nwidth 3\nmap\n...\n..@");
  scene = scene_with((myr_scene_def){.map_path = "other"});
  assert_at(scene, "listed", 11, 21, 0);
  myr_scene_destroy(scene);
}

TEST(wrong_objects_are_told_where_and_why) {
  const char *const cases[][3] = {
      {"<object name=`gate`/>", "`goal`: `gaet`",
       "s.json:2:93: the map has no object 'gaet'; did you mean 'gate'?"},
      {"<object name=`x`/><object name=`x`/>", "`spawn`: `x`", "more than one object called 'x'"},
      {"<object class=`actor`/>", "", "m:3:1: an object of class 'actor' needs a name"},
      {"<object name=`ants` class=`actor`/>", "", "the name 'ants' is already taken"},
      {"<object name=`ants` class=`spawn`/>\n<object name=`ants` class=`spawn`/>", "",
       "m:4:1: another object already gives 'ants' its spawn"},
      {"<object name=`ants` class=`spawn` x=`900`/>", "", "m:3:1: the spawn area has no open"},
      {"<object class=`goal`>" SET("population", "antz") "</object>", "",
       "m:3:68: the scene has no population 'antz'; did you mean 'ants'?"},
      {"<object name=`a` class=`actor` x=`8` y=`4`>" SET("brain", "none.json") "</object>", "",
       "m:3:85: none.json: cannot read this file"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("m", format(MAP(OBJECTS("\n%s")), cases[i][0]));
    write_scene("", format("`populations`: [{`name`: `ants`, %s}]", cases[i][1]));
    assert_refused(cases[i][2]);
  }
}

static const char *const bad_maps[][2] = {
    {"<map orientation=`isometric`/>", "m:1:18: the orientation 'isometric' is not supported"},
    {"{`orientation`: `hexagonal`}", "m:1:17: the orientation 'hexagonal' is not supported"},
    {"{`root`: {}}", "m:1:1: this is not a Tiled map"},
    {"", "m:1:1: the file is empty"},
    {JSON_MAP("`layers`: [{`type`: `TileLayer`}]"), "did you mean 'tilelayer'?"},
    {"<html/>", "m:1:1: this is not a Tiled file"},
    {"<tileset/>", "this is a tileset, and a map is needed here"},
    {MAP("<layer>"), "m:2:10: this is not valid XML: mismatched tag"},
    {MAP("<layer width=`three` height=`2`><data/></layer>"), "m:2:14: 'width' must be a number"},
    {MAP("<layer width=`3` height=`2`/>"), "m:2:1: these tiles have no 'data'"},
    {MAP("<tileset firstgid=`1` source=`no.tsx`/>"),
     "m:2:30: cannot load the tileset: no.tsx: cannot read this file"},
    {MAP("<tileset firstgid=`1` source=`m`/>"), "this is a map, and a tileset is needed here"},
    {MAP("<tileset firstgid=`1` source=`bad.tsx`/>"), "bad.tsx:2:10: 'id' must be a whole"},
    {MAP("<tileset firstgid=`2`/><tileset firstgid=`1`/>"), "in the order of their 'firstgid'"},
    {MAP(OBJECTS("<object template=`no.tx`/>")), "m:2:45: cannot load the template: no.tx"},
    {MAP(OBJECTS("<object name=`o` gid=`7`/>")), "this object's tile is in none of the tilesets"},
    {MAP(OBJECTS("<object><polygon points=`1,2 3`/></object>")), "'points' must be pairs"},
    {MAP(LAYER("a", "", "1,1,1,1,1")),
     "m:2:1: the data of layer 'a' has the wrong length: 5 tiles, where 3 by 2 needs 6"},
    {JSON_DATA("`data`: [1, 1, 1, 1, 1, 1, 1]"), "wrong length: 7 tiles"},
    {MAP(LAYER("a", "", "\n1,1,1,\n1,-1,1")), "m:4:3: a tile must be a whole number"},
    {MAP(LAYER("a", "", "\n1,1,1,1,1,4294967296")), "m:3:11: a tile must be a whole number"},
    {MAP(LAYER("a", "", "\n1,1,1\n1,1,1")), "m:4:1: expected ',' after a tile"},
    {JSON_DATA("`data`: [\n1, 1,, 1]"), "m:3:6: a tile must be a whole number"},
    {JSON_DATA("`data`: [\n1, 1.5]"), "m:3:4: each entry of 'data' must be a whole number"},
    {JSON_DATA("`data`: 1"), "'data' must be a list of tiles, or base64 text"},
    {MAP(DATA("", "<tile gid=`1,1`/>")), "'gid' must be a whole number"},
    {MAP(DATA("encoding=`base64`", "\n AA*A")), "m:3:4: this character is not base64"},
    {MAP(DATA("encoding=`base64`", "AAAAA")), "ends in the middle of a byte"},
    {MAP(DATA("encoding=`base64`", "AA==AA")), "goes on after its closing '='"},
    {MAP(DATA("encoding=`base64`", "AAAAAAA=")), "1 tiles and part of one"},
    {MAP(DATA("encoding=`hex`", "")), "'encoding' cannot be 'hex'"},
    {MAP(DATA("encoding=`base64` compression=`lzma`", "")), "'compression' cannot be 'lzma'"},
    {MAP(DATA("encoding=`base64` compression=`zlib`", "AAAA")), "this is not valid zlib data"},
    {MAP(DATA("encoding=`csv`", CHUNK("0", "0", "1,1"))), "the map is not 'infinite'"},
    {MAP(LAYER("a", "\n" SET("material", "mudd"), "1,1,1,1,1,1")),
     "m:3:45: the scene has no material 'mudd'; did you mean 'mud'?"},
    {MAP(LAYER("a", SET("solid", "yes"), "1,1,1,1,1,1")), "'solid' cannot be 'yes'"},
    {MAP(TILESET LAYER("a", "", "1,1,1,1,1,6")),
     "m:3:1: layer 'a' has gid 6 at column 2, row 1, which is in none of the tilesets"},
    {"<!DOCTYPE map [<!ENTITY a `aa`><!ENTITY b `&a;&a;`>]>" MAP("&b;"), "may not declare"},
    {"<!DOCTYPE map [<!ENTITY a SYSTEM `bad.tsx`>]>" MAP("&a;"), "may not declare entities"},
    {INFINITE(DATA("", CHUNK("0", "0", "") CHUNK("-16383", "0", ""))), "spans 16385 by 1 tiles"},
    {INFINITE(DATA("", CHUNK("0", "0", "") CHUNK("9000", "9000", ""))), "spans 9002 by 9001"},
    {INFINITE(DATA("", CHUNK("2147483647", "0", ""))), "'x' must be from -262144 to 262144"},
    {MAP("<group offsetx=`1e9`>" DATA("", "") "</group>"), "offset past the limit"},
    {MAP("<layer width=`16384` height=`16384`><data/></layer>"), "more than the limit of 6710"}};

TEST(bad_maps_are_told_where_and_why) {
  write_file("bad.tsx", "<tileset>\n<tile id=`-1`/></tileset>");
  write_scene("", "");
  for (size_t i = 0; i < COUNT_OF(bad_maps); i++) {
    write_file("m", bad_maps[i][0]);
    assert_refused(bad_maps[i][1]);
  }
  for (size_t i = 1; i < COUNT_OF(compressions); i++) {
    write_file("m", packed_map(compressions[i], gids, sizeof gids - 4, 0));
    assert_refused("wrong length: 5 tiles");
    write_file("m", packed_map(compressions[i], gids, sizeof gids, 1));
    assert_refused(format("this is not valid %s data", compressions[i]));
  }
}

TEST(what_does_not_matter_is_not_checked) {
  write_file("bad.dtd", "<!ENTITY broken");
  assert_grid("<!DOCTYPE map SYSTEM `bad.dtd`>" MAP(LAYER("a", "", "1,2,3,4,5,99")), "",
              ".../.../");
  assert_grid(
      MAP("<tileset firstgid=`1`><tile id=`8`>" SET(
          "material",
          "unused") "<objectgroup>"
                    "<object template=`no.tx`/></objectgroup></tile></tileset><future><layer/>"
                    "</future>" LAYER("a", SET("material", ""), "1,1,1,1,1,1")),
      "", ".../.../");
}

TEST(bombs_are_refused) {
  static const char zeros[2 << 20];
  write_scene("", "");
  for (size_t i = 1; i < COUNT_OF(compressions); i++) {
    write_file("m", packed_map(compressions[i], zeros, sizeof zeros, 0));
    assert_refused("wrong length: more than 6 tiles");
  }
  const char *start = "<map orientation=`orthogonal` " SIZES ">";
  write_repeated("m", start, "<x>", 100000, "");
  assert_refused("nested deeper than the limit of 256");
  write_repeated("m", start, "<group/>", 4097, "</map>");
  assert_refused("more layers than the limit of 4096");
  write_repeated("m", start, "<layer width=`8192` height=`8192`><data/></layer>", 5, "</map>");
  assert_refused("the layers together pass the limit");
  const char *nest = "";
  for (int depth = 0; depth < 65; depth++)
    nest = format("<group>%s</group>", nest);
  write_file("m", format(MAP("%s"), nest));
  assert_refused("groups are nested deeper than the limit of 64");
  write_repeated("m", format("%s<objectgroup>", start), "<object name=`o`/>", 100001,
                 "</objectgroup></map>");
  assert_refused("more named objects than the limit");
  write_repeated("big.tsx", "<tileset>", "                                ", 1 << 20, "</tileset>");
  write_file("m", MAP("<tileset firstgid=`1` source=`big.tsx`/>"
                      "<tileset firstgid=`1` source=`./big.tsx`/>"
                      "<tileset firstgid=`1` source=`././big.tsx`/>"
                      "<tileset firstgid=`1` source=`./././big.tsx`/>"));
  assert_refused("the map's files together pass the limit of 128 MiB");
}

TEST(a_json_layer_may_pass_the_limit_on_values) {
  myr_terrain *terrain;
  write_repeated("m",
                 "{`orientation`: `orthogonal`, `width`: 2048, `height`: 1024, `tilewidth`: 1,"
                 "`tileheight`: 1, `layers`: [{`type`: `tilelayer`, `width`: 2048, `height`: 1024,"
                 "`properties`: [{`name`: `solid`, `value`: true}], `data`: [",
                 "0,", 2048 * 1024 - 1, "1]}]}");
  assert_ok(myr_terrain_load_file("m", NULL, &terrain, NULL));
  assert_int_equal(myr_terrain_cell(terrain, 2046, 1023), MYR_GROUND);
  assert_int_equal(myr_terrain_cell(terrain, 2047, 1023), MYR_WALL);
  myr_terrain_destroy(terrain);
}

enum { SPECIMENS = 7 };

/* Between them they reach every reader. */
static const char *specimen(uint32_t number) {
  if (number < COUNT_OF(compressions))
    return packed_map(compressions[number], gids, sizeof gids, 0);
  if (number == 4)
    return CAST;
  if (number == 5)
    return INFINITE(TILESET "<group offsetx=`16`>" DATA(
        "",
        CHUNK(
            "-2", "0",
            "<tile/><tile gid=`2`/>")) "</group>" OBJECTS("<object name=`o` rotation=`30`><polygon "
                                                          "points=`0,0 9,9`/>"
                                                          "</object>"));
  return JSON_MAP("`tilesets`: [{`firstgid`: 1, " JSON_TILES "}], `layers`: [{`type`: `tilelayer`,"
                  "`width`: 3, `height`: 2, `data`: [" CSV "]}, {`type`: `objectgroup`, `objects`:"
                  "[{`name`: `p`, `type`: `goal`, `x`: 8, `y`: 4, `polyline`: [{`x`: 1}]}]}]");
}

static myr_status open_counted(counter *count) {
  myr_world_def world = world_def();
  myr_scene *scene;
  myr_error error = {0};
  world.allocator = counting_allocator(count);
  world.event_capacity = world.command_capacity = 16;
  myr_status status = open_scene((myr_scene_def){.world = &world}, &scene, &error);
  myr_scene_destroy(scene);
  assert_int_equal(count->live_bytes, 0);
  assert_int_equal(error.status, status);
  assert_true(status != MYR_INVALID || error.line);
  return status;
}

TEST(running_out_of_memory_leaks_nothing) {
  write_cast();
  write_scene("", "`populations`: [{`name`: `p`}]");
  for (uint32_t i = 0; i < SPECIMENS; i++) {
    counter whole = {0};
    write_file("m", specimen(i));
    assert_ok(open_counted(&whole));
    for (size_t call = 1; call <= whole.calls; call++)
      assert_int_equal(open_counted(&(counter){.fail_at = call}), MYR_OUT_OF_MEMORY);
  }
}

TEST(damaged_maps_load_or_are_told_where) {
  static const char swaps[] = "0123456789-.,eA=/<>{}[]\"' \n&\xff";
  uint64_t seed = 1;
  uint32_t loaded = 0;
  write_cast();
  write_scene("", "`populations`: [{`name`: `p`}]");
  for (uint32_t round = 0; round < 3500; round++) {
    char text[4096];
    size_t size = snprintf(text, sizeof text, "%s", json(specimen(round % SPECIMENS)));
    bool is_cut = round % 5 == 0;
    if (is_cut)
      size = next_random(&seed) % size;
    for (uint32_t edits = is_cut ? 0 : 1 + round % 2; edits; edits--) {
      size_t at = next_random(&seed) % size;
      while (round % 3 && at + 1 < size && !myr_is_digit(text[at]))
        at++;
      text[at] = swaps[next_random(&seed) % sizeof swaps];
    }
    write_bytes("m", text, size);
    myr_status status = open_counted(&(counter){0});
    assert_true(status == MYR_INVALID || (status == MYR_OK && !is_cut));
    loaded += status == MYR_OK;
  }
  assert_in_range(loaded, 100, 2000);
}

/* Writes a row of layers.tsv from its fourth column on, and returns how many tiles there are. */
static uint32_t describe_layer(const char *path, const char *name, char *row, size_t capacity) {
  myr_arena arena = myr_arena_make(NULL);
  myr_buffer buffer = myr_buffer_make(NULL);
  myr_map_file file;
  uint32_t chunks = 0, cells = 0, tiles = 0, flipped = 0, crc = 0;
  assert_ok(myr_map_file_open(&arena, path, &file, NULL));
  for (uint32_t c = 0; c < file.tiled->chunk_count; c++) {
    if (strcmp(file.tiled->chunks[c].layer->name, name) != 0)
      continue;
    assert_ok(myr_tiled_decode(file.tiled, &file.tiled->chunks[c], &buffer));
    chunks += file.tiled->is_infinite;
    for (size_t at = 0; at < buffer.size; at += 4, cells++) {
      uint32_t gid;
      memcpy(&gid, buffer.bytes + at, sizeof gid);
      tiles += gid != 0;
      flipped += gid > MYR_TILED_ID_BITS;
      crc = crc32(crc, (const Bytef[]){gid, gid >> 8, gid >> 16, gid >> 24}, 4);
    }
  }
  snprintf(row, capacity, "%u\t%u\t%u\t%u\t%08x", chunks, cells, tiles, flipped, crc);
  myr_buffer_free(&buffer);
  myr_arena_free(&arena);
  return tiles;
}

static uint32_t count_walls(const char *path, const char *layer) {
  uint32_t walls = 0;
  write_file("s.json", format("{`map`: {`file`: `%s`, `solid`: [`%s`]}}", path, layer));
  myr_scene *scene = scene_with((myr_scene_def){0});
  const myr_terrain *terrain = myr_world_terrain(myr_scene_world(scene));
  for (uint32_t row = 0; row < myr_terrain_depth(terrain); row++)
    for (uint32_t column = 0; column < myr_terrain_width(terrain); column++)
      walls += myr_terrain_cell(terrain, column, row) == MYR_WALL;
  myr_scene_destroy(scene);
  return walls;
}

static char data_folder[2048]; /* absolute, since the tests run in a folder of their own */

TEST(public_maps_match_their_checksums) {
  if (!*data_folder)
    skip();
  FILE *table = fopen(format("%s/tiled/layers.tsv", data_folder), "r");
  char file[256], layer[256], wanted[256], found[256], path[4096];
  uint32_t rows = 0;
  assert_non_null(table);
  assert_non_null(fgets(wanted, sizeof wanted, table));
  for (; fscanf(table, " %255[^\t]\t%255[^\t]\t%*s %255[^\r\n]", file, layer, wanted) == 3;
       rows++) {
    snprintf(path, sizeof path, "%s/tiled/%s", data_folder, file);
    uint32_t tiles = describe_layer(path, layer, found, sizeof found);
    assert_string_equal(found, wanted);
    assert_int_equal(count_walls(path, layer), tiles);
  }
  assert_true(feof(table) && rows);
  fclose(table);
}

static char folder[] = "/tmp/myriad-tiled-XXXXXX";

static int enter_folder(void **state) {
  const char *data = getenv("MYRIAD_TEST_DATA");
  if (data && *data && (chdir(data) != 0 || !getcwd(data_folder, sizeof data_folder)))
    return 1;
  return !mkdtemp(folder) || chdir(folder) != 0 || mkdir("sub", 0700) != 0;
}

static int remove_folder(void **state) {
  static const char *const files[] = {
      "m",         "m.json",    "s.json",    "other",          "old.json", "go.json",
      "bad.tsx",   "bad.dtd",   "big.tsx",   "sub/o.tx",       "sub/o.tj", "sub/guard.tx",
      "sub/t.tsx", "sub/t.tsj", "sub/o.tsx", "sub/guard.json", "sub"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    remove(files[i]);
  return chdir("/") != 0 || rmdir(folder) != 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {T(every_encoding_gives_the_same_grid),
                                     T(tilesets_may_be_files_of_either_format_and_any_age),
                                     T(a_tile_beats_its_layer_and_an_upper_layer_a_lower),
                                     T(solid_names_layers_groups_and_paths),
                                     T(offsets_add_up_and_move_tiles_by_whole_cells),
                                     T(an_infinite_map_keeps_tile_zero_at_the_origin),
                                     T(a_map_alone_may_name_any_material),
                                     T(every_shape_has_its_bounds),
                                     T(a_name_stands_for_a_point_or_an_area),
                                     T(classes_supply_what_the_scene_leaves_out),
                                     T(another_map_borrows_the_objects_that_it_lacks),
                                     T(wrong_objects_are_told_where_and_why),
                                     T(bad_maps_are_told_where_and_why),
                                     T(what_does_not_matter_is_not_checked),
                                     T(bombs_are_refused),
                                     T(a_json_layer_may_pass_the_limit_on_values),
                                     T(running_out_of_memory_leaks_nothing),
                                     T(damaged_maps_load_or_are_told_where),
                                     T(public_maps_match_their_checksums)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
