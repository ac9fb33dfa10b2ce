/* What makes a wall in a Tiled map, and what is said when nothing does. */
#include "tiled_maps.h"

#define WHOLE_TILE "width=`16` height=`8`"
#define ONE_TILE(attributes, inside)                                                               \
  "<tileset firstgid=`1` tilecount=`2` " attributes "><tile id=`0`>" inside "</tile></tileset>"
#define SHAPED(attributes, inside)                                                                 \
  ONE_TILE("",                                                                                     \
           "<objectgroup><object " WHOLE_TILE " " attributes ">" inside "</object></objectgroup>")
#define FIRST_CELL LAYER("a", "", "1,0,0,0,0,0")
#define SOLID SET("solid", "true")
#define NOT_SOLID SET("solid", "false")

TEST(objects_block_by_their_layer_or_their_own_properties) {
  const char *const cases[][3] = {
      {"<object " IN_CELL_2_0 "/>", "`solid`: []", ".../.../"},
      {"<object " IN_CELL_2_0 "/>", "`solid`: [`things`]", "..@/.../"},
      {"<object " IN_CELL_2_0 " type=`tree`/>", "`solid`: [`g`]", "..@/.../"},
      {"<object " IN_CELL_2_0 ">" SOLID "</object>", "", "..@/.../"},
      {"<object " IN_CELL_2_0 ">" SET("material", "rock") "</object>", "", "..r/.../"},
      {"<object " IN_CELL_2_0 ">" SET("Hard", "1") "</object>", "`solid_property`: `HARD`",
       "..@/.../"},
      {"<object " IN_CELL_2_0 ">" NOT_SOLID "</object>", "`solid`: [`things`]", ".../.../"},
      {"<object " IN_CELL_2_0 " type=`DoorTrigger`/>", "`solid`: [`things`]", ".../.../"},
      {"<object " IN_CELL_2_0 " type=`spawn`/>", "`solid`: [`things`]", ".../.../"},
      {"<object " IN_CELL_2_0 "><text>a</text></object>", "`solid`: [`things`]", ".../.../"},
      {"<object x=`8` y=`4`><point/></object>", "`solid`: [`things`]", ".../.../"},
      {"<object x=`17` y=`9` width=`2` height=`2`/>", "`solid`: [`things`]", ".../.@./"},
      {"<object width=`48` height=`8`><capsule/></object>", "`solid`: [`things`]", "@@@/.../"},
      {"<object gid=`1` x=`16` y=`16` width=`32` height=`8`/>", "`solid`: [`things`]", ".../.@@/"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_grid(format(MAP("<group name=`g`>" OBJECTS("%s") "</group>"), cases[i][0]), cases[i][1],
                cases[i][2]);
}

#define UPRIGHT(x) "<object x=`" x "`><polyline points=`0,0 0,16`/></object>"

TEST(a_line_between_cells_takes_one_side_and_spares_a_passage) {
  assert_grid(MAP(OBJECTS(SOLID UPRIGHT("14"))), "", "@../@../");
  assert_grid(MAP(OBJECTS(SOLID UPRIGHT("16"))), "", ".@./.@./");
  assert_grid(MAP(OBJECTS(SOLID UPRIGHT("16") UPRIGHT("32"))), "", ".@./.@./");
  assert_grid(MAP(OBJECTS(SOLID UPRIGHT("16")) LAYER("a", SOLID, "1,0,0,0,0,0")), "", "@../.@./");
  assert_grid("<map orientation=`orthogonal` width=`5` height=`1` tilewidth=`16` "
              "tileheight=`16`>" OBJECTS(SOLID UPRIGHT("32") UPRIGHT("48")) "</map>",
              "", ".@.@./");
}

TEST(places_that_the_scene_uses_stay_open) {
  write_file("m", MAP("<group name=`g`>" OBJECTS("<object name=`nest` " IN_CELL_0_0 "/><object "
                                                 "name=`gate` " IN_CELL_2_0 "/>") "</group>"));
  const char *const cases[][3] = {
      {"`solid`: [`g`]", "`populations`: [{`name`: `p`, `spawn`: `nest`}]", "..@/.../"},
      {"`solid`: [`things`]", "`populations`: [{`name`: `p`, `goal`: `nest`}]", "@.@/.../"},
      {"`solid`: [`things`]", "`doors`: [{`name`: `d`, `area`: `gate`, `open`: true}]",
       "@../.../"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_scene(cases[i][0], cases[i][1]);
    myr_scene *scene = scene_with((myr_scene_def){0});
    assert_cells(myr_world_terrain(myr_scene_world(scene)), cases[i][2]);
    myr_scene_destroy(scene);
  }
}

TEST(whoever_starts_in_a_shape_is_moved_out) {
  write_file("m", MAP(SHAPED("", "") FIRST_CELL));
  write_scene("", "`populations`: [{`name`: `p`, `members`: [{`position`: [0.5, 0.5]}]},"
                  "{`name`: `q`, `count`: 1, `spawn`: [0, 0, 1, 1]}]");
  assert_warned("the nearest open ground is used");
  myr_scene *scene = scene_with((myr_scene_def){0});
  run_scene(scene, 1);
  myr_world *world = myr_scene_world(scene);
  for (uint32_t i = 0; i < 2; i++)
    assert_false(
        is_solid_at(myr_world_terrain(world),
                    inspect(world, member(world, myr_world_population(world, i), 0)).position));
  myr_scene_destroy(scene);
  write_file("m", MAP(LAYER("a", SOLID, "1,0,0,0,0,0")));
  assert_refused("is in a wall");
}

TEST(only_some_collision_shapes_are_walls) {
  assert_grid(MAP(SHAPED("", "") FIRST_CELL), "", "@../.../");
  assert_grid(MAP(SHAPED("type=`Collider`", "") FIRST_CELL), "", "@../.../");
  assert_grid(MAP(SHAPED("type=`water`", SOLID) FIRST_CELL), "", "@../.../");
  assert_grid(MAP(SHAPED("", NOT_SOLID) FIRST_CELL), "", ".../.../");
  assert_grid(MAP(SHAPED("", "") LAYER("a", NOT_SOLID, "1,0,0,0,0,0")), "", ".../.../");
  assert_grid(MAP(SHAPED("", "") FIRST_CELL LAYER("bridge", NOT_SOLID, "2,0,0,0,0,0")), "",
              ".../.../");
  assert_grid(MAP(SHAPED("", "") OBJECTS("<object gid=`1` name=`a` type=`actor` y=`8`/>")), "",
              ".../.../");
  assert_grid(MAP(SHAPED("x=`16`", "") LAYER("a", SET("material", "mud"), "1,2,0,0,0,0")), "",
              "m@./.../");
  assert_grid(MAP(SHAPED("type=`trigger`", "") FIRST_CELL), "`solid`: []", ".../.../");
  assert_warned(NULL);
  assert_grid(MAP(SHAPED("type=`water`", "") FIRST_CELL), "", ".../.../");
  assert_warned("collision shapes of the class 'water' make no walls");
  assert_grid(JSON_MAP("`tilesets`: [{`firstgid`: 1, `tiles`: [{`id`: 0, `imagewidth`: 32, "
                       "`imageheight`: 16, `objectgroup`: {`objects`: [{`x`: 16, `width`: 16, "
                       "`height`: 8}]}}]}], " JSON_LAYER("`data`: [0, 0, 0, 1, 0, 0]")),
              "", ".@./.../");
}

TEST(a_tile_covers_the_cells_that_it_is_drawn_over) {
  const char *const cases[][2] = {
      {ONE_TILE("tilewidth=`32` tileheight=`16`", ""), "@@./@@./"},
      {ONE_TILE("tilewidth=`24` tileheight=`12`", ""), ".../@../"},
      {ONE_TILE("tilewidth=`4` tileheight=`2`", ""), ".../@../"},
      {ONE_TILE("tilewidth=`32` tileheight=`16` tilerendersize=`grid`", ""), ".../@../"},
      {ONE_TILE("", "<image width=`48` height=`8`/>"), ".../@@@/"},
      {"<tileset firstgid=`1`><tileoffset x=`32` y=`-8`/></tileset>", "..@/.../"},
      {ONE_TILE("tilewidth=`32` tileheight=`16`",
                "<objectgroup><object x=`16` y=`8` " WHOLE_TILE "/></objectgroup>"),
       ".../.@./"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_grid(format(MAP("%s" LAYER("a", "", "0,0,0,1,0,0")), cases[i][0]), "`solid`: [`a`]",
                cases[i][1]);
  assert_grid(MAP(ONE_TILE("tilewidth=`8` tileheight=`8` fillmode=`preserve-aspect-fit`", SOLID)
                      OBJECTS("<object gid=`1` y=`8` width=`48` height=`8`/>")),
              "", ".@./.../");
}

#define ISOMETRIC(body) "<map orientation=`isometric` " SIZES ">" body "</map>"
#define TALL "<tileset firstgid=`1` tilewidth=`16` tileheight=`40`>"

TEST(an_isometric_picture_stands_on_its_foot) {
  assert_grid(ISOMETRIC(TALL "</tileset>" LAYER("a", SOLID, "0,0,0,0,0,1")), "", ".../..@/");
  assert_grid(ISOMETRIC(TALL "</tileset>" OBJECTS(SOLID "<object gid=`1` x=`24` y=`16`/>")), "",
              ".../..@/");
  assert_grid(ISOMETRIC(TALL "<grid orientation=`isometric` width=`16` height=`8`/><tile id=`0`>"
                             "<objectgroup><object x=`-8` width=`16` height=`8`/></objectgroup>"
                             "</tile></tileset>" LAYER("a", "", "0,0,0,0,0,1")),
              "", ".../.@@/");
  assert_grid(
      ISOMETRIC("<group offsetx=`8` offsety=`4`>" LAYER("a", SOLID, "1,0,0,0,0,0") "</group>"), "",
      ".@./.../");
}

TEST(classes_take_their_defaults_from_the_project) {
  const char *map = MAP(
      "<tileset firstgid=`1`><tile id=`0` type=`Wall`/><tile id=`1` "
      "type=`Wall`>" NOT_SOLID "</tile><tile id=`3` type=`Decor`/></tileset>" LAYER(
          "a", "",
          "1,2,0,0,0,0") "<group class=`Bog`>" LAYER("b", "",
                                                     "4,0,0,0,3,0") "</group>" OBJECTS("<object "
                                                                                       "type=`Wall`"
                                                                                       " " IN_CELL_2_0
                                                                                       "/><object "
                                                                                       "type=`Bog`"
                                                                                       " " IN_CELL_0_1
                                                                                       "/>"));
  write_file("p.tiled-project",
             "{`propertyTypes`: [{`name`: `Wall`, `members`: [{`name`: `Solid`, `value`: true}]},"
             "{`name`: `Decor`, `members`: [{`name`: `solid`, `value`: false}]}, {`name`: `Bog`, "
             "`useAs`: [`layer`], `members`: [{`name`: `material`, `value`: `rock`}]}]}");
  assert_grid(map, "", "r.@/.r./");
  assert_grid(MAP("<tileset firstgid=`1`><tile id=`0` type=`Decor`/></tileset>" LAYER(
                  "w", SOLID, "2,0,0,0,0,0") FIRST_CELL),
              "", "@../.../");
  write_file("m", map);
  write_scene("", "`populations`: [{`name`: `p`, `members`: [{`position`: [0.5, 0.5]}]}]");
  assert_warned("the nearest open ground is used");
  write_file("sub/m", map);
  myr_scene *scene = scene_with((myr_scene_def){.map_path = "sub/m"});
  assert_cells(myr_world_terrain(myr_scene_world(scene)), "r.@/.r./");
  myr_scene_destroy(scene);
  write_file("p.tiled-project", "{");
  assert_grid(map, "", ".../.../");
  assert_warned("classes get no defaults, as the project cannot be read");
  write_scene("`project`: `p.tiled-project`", "");
  assert_refused("cannot load the project: p.tiled-project:1:");
  remove("p.tiled-project");
}

TEST(an_infinite_map_is_what_was_drawn) {
  const char *floor = INFINITE(TILESET DATA("", CHUNK("0", "0", "1,0") CHUNK("2", "1", "3,1")));
  assert_grid(floor, "", ".@@@/@@@./");
  assert_grid(floor, "`undrawn`: `mud`", ".mmm/mm@./");
  assert_grid(INFINITE(TILESET DATA("", CHUNK("0", "0", "0,3") CHUNK("2", "2", "0,0"))), "",
              ".@.@/...@/@@@@/");
  assert_grid(MAP(FIRST_CELL), "`undrawn`: `wall`", ".@@/@@@/");
  write_scene("`undrawn`: `mudd`", "");
  assert_refused("did you mean 'mud'?");
}

TEST(a_games_own_properties_are_passed_over) {
  const char *const cases[][3] = {
      {SET("solid", "2"), "@../.../", NULL},
      {SET("solid", "Yes"), "@../.../", NULL},
      {SET("solid", "0"), ".../.../", NULL},
      {SET("material", "wood"), ".../.../", NULL},
      {SET("material", "wood") SOLID, "@../.../", NULL},
      {SET("sound", "1"), ".../.../", NULL},
      {SET("solid", "top"), ".../.../", "'solid' is neither true nor false here"},
      {SET("material", "mudd"), ".../.../",
       "the scene has no material 'mudd'; did you mean 'mud'?"},
      {SET("soild", "true"), ".../.../", "'soild' does nothing; did you mean 'solid'?"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_grid(format(MAP(ONE_TILE("", "%s") FIRST_CELL), cases[i][0]), "`solid`: []",
                cases[i][1]);
    assert_warned(cases[i][2]);
  }
  assert_grid(MAP(ONE_TILE("", SET("collides", "false"))
                      LAYER("w", SET("collides", "true"), "2,0,0,0,0,0") FIRST_CELL),
              "`solid_property`: `collides`", "@../.../");
}

#define MISSING "<tileset firstgid=`1` source=`no.tsx`/>"

TEST(a_missing_tileset_matters_only_if_it_could_give_the_walls) {
  assert_grid(MAP(MISSING LAYER("a", "", "0,0,0,0,0,0")), "`solid`: []", ".../.../");
  assert_warned(NULL);
  assert_grid(MAP(MISSING FIRST_CELL), "`solid`: [`a`]", "@../.../");
  assert_warned("in this tileset are left out: no.tsx");
  write_scene("", "");
  assert_refused("cannot load the tileset: no.tsx");
  write_scene("`solid`: [`a`], `solid_property`: `collides`", "");
  assert_refused("cannot load the tileset: no.tsx");
  assert_grid(MAP(MISSING LAYER("a", SOLID, "1,0,0,0,0,0")), "", "@../.../");
  assert_grid(MAP(TILESET LAYER("a", "", "3,0,0,0,0,6")), "", "@../.../");
  assert_warned("may be out of date");
}

TEST(what_looks_like_unused_walls_is_named) {
  assert_grid(
      MAP(ONE_TILE("", "<objectgroup><object width=`2` height=`8`/></objectgroup>") FIRST_CELL), "",
      ".../.../");
  assert_warned("this map has no walls");
  assert_grid(
      MAP(ONE_TILE("", SET("collides", "true")) "<group name=`g`>" LAYER(
          "Château&quot;Walls", "", "1,0,0,0,0,0") "</group>" LAYER("Swallows", "", "1,0,0,0,0,0")
              OBJECTS("<object type=`collision` " IN_CELL_2_0 "/>")),
      "", ".../.../");
  assert_warned(
      "this map has no walls. In a scene's \"map\", try \"solid\": [\"g/Château\\\"Walls\", "
      "\"things\"], or \"solid_property\": \"collides\"");
  write_scene("`solid_property`: `collides`", "");
  assert_warned("some objects look like walls, and are not. In a scene's \"map\", try \"solid\": "
                "[\"things\"]");
  write_scene("`solid_property`: `colides`", "");
  assert_warned("nothing in this map has the scene's 'solid_property', 'colides'");
  write_scene("`solid`: [`things`]", "");
  assert_warned(NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {T(objects_block_by_their_layer_or_their_own_properties),
                                     T(a_line_between_cells_takes_one_side_and_spares_a_passage),
                                     T(places_that_the_scene_uses_stay_open),
                                     T(whoever_starts_in_a_shape_is_moved_out),
                                     T(only_some_collision_shapes_are_walls),
                                     T(a_tile_covers_the_cells_that_it_is_drawn_over),
                                     T(an_isometric_picture_stands_on_its_foot),
                                     T(classes_take_their_defaults_from_the_project),
                                     T(an_infinite_map_is_what_was_drawn),
                                     T(a_games_own_properties_are_passed_over),
                                     T(a_missing_tileset_matters_only_if_it_could_give_the_walls),
                                     T(what_looks_like_unused_walls_is_named)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
