/* Tiled maps that are wrong, huge or damaged. */
#include "tiled_maps.h"

#include "scene/files.h"

static const char *const bad_maps[][2] = {
    {"<map orientation=`staggered`/>", "m:1:18: the orientation 'staggered' is not supported"},
    {"{`orientation`: `hexagonal`}", "m:1:17: the orientation 'hexagonal' is not supported"},
    {"{`root`: {}}", "m:1:1: this is not a Tiled map"},
    {"", "m:1:1: the file is empty"},
    {JSON_MAP("`layers`: [{`type`: `TileLayer`}]"), "did you mean 'tilelayer'?"},
    {"<html/>", "m:1:1: this is not a Tiled file"},
    {"<tileset/>", "this is a tileset, and a map is needed here"},
    {MAP("<layer>"), "m:2:10: this is not valid XML: mismatched tag"},
    {MAP("<layer width=`three` height=`2`><data/></layer>"), "m:2:14: 'width' must be a number"},
    {MAP("<layer width=`3` height=`2`/>"), "m:2:1: these tiles have no 'data'"},
    {MAP("<tileset firstgid=`1` source=`no.tsx`/>" LAYER("a", "", CSV)),
     "m:2:30: cannot load the tileset: no.tsx: cannot read this file"},
    {MAP("<tileset firstgid=`1` source=`m`/>"), "this is a map, and a tileset is needed here"},
    {MAP("<tileset firstgid=`1` source=`bad.tsx`/>" LAYER("a", "", CSV)),
     "bad.tsx:2:10: 'id' must be a whole"},
    {MAP("<tileset firstgid=`2`/><tileset firstgid=`1`/>"), "in the order of their 'firstgid'"},
    {MAP(OBJECTS(SET("solid", "true") "\n<object template=`no.tx`/>")),
     "m:3:1: cannot load the template of this wall: no.tx"},
    {MAP("<tileset firstgid=`1`><tile id=`0`><objectgroup><object template=`no.tx`/></objectgroup>"
         "</tile></tileset>" LAYER("a", "", "1,0,0,0,0,0")),
     "cannot load the template of this collision shape: no.tx"},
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

TEST(too_much_painting_is_refused) {
  const char *start = "<map orientation=`orthogonal` width=`1024` height=`1024` tilewidth=`1` "
                      "tileheight=`1`>";
  const char *walls = format("%s<objectgroup>" SET("solid", "true"), start);
  write_scene("", "");
  write_repeated("m", walls, "<object x=`-1e9` y=`-1e9` width=`1e9` height=`1e9`/>", 1000,
                 "</objectgroup></map>");
  assert_warned("this map has no walls");
  write_repeated("m", walls, "<object width=`1e9` height=`1e9`/>", 1000, "</objectgroup></map>");
  assert_refused("shapes and oversized tiles are too many or too large");
  write_repeated("m",
                 format("%s<tileset firstgid=`1` tilewidth=`999` tileheight=`999`/><layer "
                        "y=`999` width=`1000` height=`1`>" SET("solid", "true") "<data>",
                        start),
                 "1,", 1000, "</data></layer></map>");
  assert_refused("shapes and oversized tiles are too many or too large");
  write_repeated("big.tsx", "<tileset><tile id=`0`><objectgroup>", "<object width=`1` height=`1`/>",
                 1000, "</objectgroup></tile></tileset>");
  write_repeated("m",
                 format("%s<tileset firstgid=`1` source=`big.tsx`/><layer y=`2000` width=`1000` "
                        "height=`100`><data>",
                        start),
                 "1,", 100000, "</data></layer></map>");
  assert_refused("shapes and oversized tiles are too many or too large");
}

enum { SPECIMENS = 8 };

/* Between them they reach every reader. */
static const char *specimen(uint32_t number) {
  if (number < COUNT_OF(compressions))
    return packed_map(compressions[number], gids, sizeof gids, 0);
  if (number == 4)
    return CAST;
  if (number == 7)
    return MAP(
        "<tileset firstgid=`1`><tile id=`0` type=`Rock`><objectgroup><object y=`7` width=`9` "
        "height=`1`/></objectgroup></tile></tileset>" LAYER("a", "", "1,0,0,0,0,0")
            OBJECTS(SET("solid", "1") "<object x=`20` width=`9` height=`9`><ellipse/></object>"));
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

int main(void) {
  const struct CMUnitTest tests[] = {T(bad_maps_are_told_where_and_why),
                                     T(what_does_not_matter_is_not_checked),
                                     T(bombs_are_refused),
                                     T(too_much_painting_is_refused),
                                     T(running_out_of_memory_leaks_nothing),
                                     T(damaged_maps_load_or_are_told_where)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
