/* The tile layers of Tiled maps. */
#include "tiled_maps.h"

#include "scene/files.h"

#include <zlib.h>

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
  assert_refused("s.json:1:33: the map has no layer 'g/b'; its layers and groups are: "
                 "'g', 'g/a', 'g/h', 'g/h/b', 'a', 'x/y', 'things'");
  write_scene("`solid`: [`sky`]", "");
  assert_refused("'sky', which is an image");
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
    assert_grid(maps[i], "`cell_size`: 2, `origin`: [10, 20]", "@@@@/@@m@/");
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
  write_file("m", MAP(TILESET LAYER("a", SET("solid", "true"), "1,2,3,4,5,0")));
  assert_ok(myr_terrain_load_file("m", NULL, &terrain, NULL));
  assert_cells(terrain, "@@@/.@./");
  myr_terrain_destroy(terrain);
  write_file("m.json", JSON_DATA("`data`: [" CSV "]"));
  const char *const paths[] = {"m", "m.json", "missing.TMX", "missing.tmj"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    assert_ok(myr_file_kind_of(paths[i], &kind, NULL));
    assert_int_equal(kind, MYR_FILE_MAP);
  }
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

/* Writes a row of layers.tsv from its fourth column on, and returns how many tiles there are. */
static uint32_t describe_layer(const char *path, const char *name, char *row, size_t capacity) {
  myr_arena arena = myr_arena_make(NULL);
  myr_buffer buffer = myr_buffer_make(NULL);
  myr_map_file file;
  uint32_t chunks = 0, cells = 0, tiles = 0, flipped = 0, crc = 0;
  assert_ok(myr_map_file_open(NULL, &arena, path, NULL, &file, NULL));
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
  write_file("s.json",
             format("{`map`: {`file`: `%s`, `solid`: [`%s`], `undrawn`: `ground`}}", path, layer));
  myr_scene *scene = scene_with((myr_scene_def){0});
  const myr_terrain *terrain = myr_world_terrain(myr_scene_world(scene));
  for (uint32_t row = 0; row < myr_terrain_depth(terrain); row++)
    for (uint32_t column = 0; column < myr_terrain_width(terrain); column++)
      walls += myr_terrain_cell(terrain, column, row) == MYR_WALL;
  myr_scene_destroy(scene);
  return walls;
}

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

int main(void) {
  const struct CMUnitTest tests[] = {T(every_encoding_gives_the_same_grid),
                                     T(tilesets_may_be_files_of_either_format_and_any_age),
                                     T(a_tile_beats_its_layer_and_an_upper_layer_a_lower),
                                     T(solid_names_layers_groups_and_paths),
                                     T(offsets_add_up_and_move_tiles_by_whole_cells),
                                     T(an_infinite_map_keeps_tile_zero_at_the_origin),
                                     T(a_map_alone_may_name_any_material),
                                     T(a_json_layer_may_pass_the_limit_on_values),
                                     T(public_maps_match_their_checksums)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
