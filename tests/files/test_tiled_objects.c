/* The objects of Tiled maps. */
#include "tiled_maps.h"

#include "scene/files.h"

static void assert_bounds(const char *map_text, const double wanted[4]) {
  myr_arena arena = myr_arena_make(NULL);
  myr_map_file file;
  myr_error error;
  write_file("m", map_text);
  if (myr_map_file_open(NULL, &arena, "m", NULL, &file, &error) != MYR_OK)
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
      {"<object name=`x`/><object name=`x`/>", "`goal`: `x`", "more than one object called 'x'"},
      {"<object name=`x`/>", "`spawn`: [`x`, `y`]", "the map has no object 'y'"},
      {"<object name=`ants` class=`spawn` x=`900`/>", "", "m:3:1: the spawn area has no open"},
      {"<object name=`a` class=`actor` x=`8` y=`4`>" SET("brain", "none.json") "</object>", "",
       "m:3:85: none.json: cannot read this file"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("m", format(MAP(OBJECTS("\n%s")), cases[i][0]));
    write_scene("", format("`populations`: [{`name`: `ants`, %s}]", cases[i][1]));
    assert_refused(cases[i][2]);
  }
}

TEST(objects_that_make_no_sense_are_left_out_with_a_warning) {
  const char *const cases[][2] = {
      {"<object class=`actor`/>", "m:3:1: warning: this object of class 'actor' is left out"},
      {"<object name=`ants` class=`actor`/>", "a population has its name"},
      {"<object name=`a` class=`actor`/>\n<object name=`a` class=`actor`/>",
       "m:4:1: warning: an earlier object gives 'a' its position"},
      {"<object name=`a` class=`actor`>" SET("brain", "angry") "</object>",
       "no brain file 'angry'"},
      {"<object class=`goal`>" SET("population", "antz") "</object>",
       "m:3:68: warning: the scene has no population 'antz'; did you mean 'ants'?"},
      {"<object name=`atns` class=`spawn`/>", "did you mean 'ants'?"},
      {"<object template=`no.tx`/>", "template gives is left out: no.tx"},
      {"<object name=`o` gid=`7`/><object name=`o`/><object name=`bees` class=`spawn`/>", NULL}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("m", format(MAP(OBJECTS("\n%s")), cases[i][0]));
    write_scene("`solid`: []", "`populations`: [{`name`: `ants`}]");
    assert_warned(cases[i][1]);
  }
}

/* Row 0 has 6 open cells in two areas that overlap, and row 2 has 2, of its 8. */
#define NESTS(attributes)                                                                          \
  "<map orientation=`orthogonal` width=`8` height=`3` tilewidth=`1` tileheight=`1`>" OBJECTS(      \
      "<object " attributes " width=`4` height=`1`/><object " attributes " x=`1` width=`5` "       \
      "height=`1`/><object " attributes " y=`2` width=`80` height=`1`/>"                           \
      "<object y=`2` width=`6` height=`1`>" SET("solid", "true") "</object>") "</map>"

static void assert_spread_evenly(myr_world *world) {
  uint32_t counts[3][8] = {0};
  for (uint32_t slot = 0; slot < 2000; slot++) {
    myr_vec3 at =
        inspect(world, member(world, myr_world_find_population(world, "p"), slot)).position;
    counts[(int)at.z][(int)at.x]++;
  }
  for (int i = 0; i < 24; i++) {
    uint32_t count = counts[i / 8][i % 8];
    assert_near(count, i < 6 || i >= 22 ? 250 : 0, i < 6 || i >= 22 ? 60 : 0);
  }
}

TEST(spawn_areas_fill_in_proportion_to_their_open_ground) {
  const char *const cases[][2] = {
      {NESTS("name=`p` class=`spawn`"), ""},
      {NESTS("name=`nest`"), "`spawn`: `nest`"},
      {NESTS("name=`nest`"), "`spawn`: [[0, 2, 1, 3], `nest`]"},
      {NESTS(""), "`spawn`: [[0, 0, 6, 1], [0, 2, 8, 3], [20, 20, 30, 30]]"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("m", cases[i][0]);
    write_scene("", format("`populations`: [{`name`: `p`, `count`: 2000, `radius`: 0.001, "
                           "`avoidance`: `none`, %s}]",
                           cases[i][1]));
    myr_scene *scene = scene_with((myr_scene_def){0});
    run_scene(scene, 20);
    assert_spread_evenly(myr_scene_world(scene));
    myr_scene_destroy(scene);
  }
}

#define TWO_AREAS(right)                                                                           \
  "`populations`: [{`name`: `p`, `count`: 2000, `radius`: 0.001, `avoidance`: "                    \
  "`none`, `spawn`: [[0, 0, 6, 1], [0, 2, " right ", 3]]}]"

TEST(spawn_areas_are_saved) {
  static char bytes[1 << 20];
  myr_error error;
  myr_world *world;
  write_file("m", NESTS(""));
  write_scene("", TWO_AREAS("8"));
  myr_scene *scene = scene_with((myr_scene_def){0});
  assert_ok(myr_world_save_file(myr_scene_world(scene), "other", NULL));
  assert_ok(myr_world_load_file(myr_scene_world(scene), "other", MYR_LOAD_EXACT, NULL));
  myr_scene_destroy(scene);
  write_scene("", TWO_AREAS("7"));
  scene = scene_with((myr_scene_def){0});
  myr_world_load_file(myr_scene_world(scene), "other", MYR_LOAD_EXACT, &error);
  assert_contains(error.message, "the spawn areas of 'p' differ");
  myr_scene_destroy(scene);
  FILE *file = fopen("other", "rb");
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  myr_world_def def = world_def();
  assert_ok(myr_world_create_from_save(&def, NULL, bytes, size, &world, NULL));
  for (int tick = 0; tick < 20; tick++)
    assert_ok(myr_world_step(world, 1.0F / 60));
  assert_spread_evenly(world);
  myr_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {T(every_shape_has_its_bounds),
                                     T(a_name_stands_for_a_point_or_an_area),
                                     T(classes_supply_what_the_scene_leaves_out),
                                     T(another_map_borrows_the_objects_that_it_lacks),
                                     T(wrong_objects_are_told_where_and_why),
                                     T(objects_that_make_no_sense_are_left_out_with_a_warning),
                                     T(spawn_areas_fill_in_proportion_to_their_open_ground),
                                     T(spawn_areas_are_saved)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
