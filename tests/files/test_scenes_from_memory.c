/* Scenes whose files the game supplies, and games that are written in another language. */
#include "support.h"

static const char *const files[][2] = {
    {"pak/a.scene.json", "{`map`: {`file`: `maps/a.map`}, `populations`: [{`name`: `p`, `count`: "
                         "3, `brain`: `a.brain.json`}]}"},
    {"pak/maps/a.map", "type octile\nheight 2\nwidth 4\nmap\n...@\n....\n"},
    {"pak/a.brain.json", "{`root`: {`type`: `subtree`, `file`: `parts/b.brain.json`}}"},
    {"pak/parts/b.brain.json", "{`root`: {`type`: `idle`}}"},
    {"pak/tiled.scene.json", "{`map`: {`file`: `t.tmx`, `solid`: [`walls`]}}"},
    {"pak/t.tmx",
     "<map orientation=`orthogonal` width=`2` height=`1` tilewidth=`8` tileheight=`8`><tileset "
     "firstgid=`1` source=`t.tsx`/>"
     "<layer name=`walls` width=`2` height=`1`><data encoding=`csv`>0,1</data></layer></map>"},
    {"pak/t.tsx", "<tileset name=`t` tilewidth=`8` tileheight=`8` tilecount=`1`/>"},
    {"pak/classes.scene.json", "{`map`: {`file`: `c.tmx`, `project`: `game.tiled-project`}}"},
    {"pak/c.tmx",
     "<map orientation=`orthogonal` width=`2` height=`1` tilewidth=`8` tileheight=`8`>"
     "<objectgroup><object type=`Rock` x=`8` width=`8` height=`8`/></objectgroup></map>"},
    {"pak/game.tiled-project",
     "{`propertyTypes`: [{`name`: `Rock`, `members`: [{`name`: `solid`, `value`: true}]}]}"},
    {"pak/level.scene.json", "{`map`: {`file`: `gone.level`}}"},
    {"game.scene.json",
     "{`map`: {`size`: [9, 9]}, `game`: `g`, `populations`: [{`name`: `p`, `count`: 3}],"
     "`events`: [{`at`: 0, `type`: `control`, `control`: `poke`, `position`: [4, 5]}]}"}};

/* Every file comes in the same buffer. */
static myr_status read_file(void *reads, const char *path, const void **bytes, size_t *size,
                            myr_error *error) {
  ++*(int *)reads;
  for (size_t i = 0; i < COUNT_OF(files); i++)
    if (strcmp(files[i][0], path) == 0) {
      *size = strlen(*bytes = json(files[i][1]));
      return MYR_OK;
    }
  strcpy(error->message, "it is not in the pack");
  return MYR_INVALID;
}

static int reads;
static myr_error error;

static myr_scene *open_packed(const char *path, const myr_game *game) {
  myr_scene_def def = {sizeof def, path, .games = (const myr_game *[]){game, NULL},
                       .read_file = read_file, .read_context = &reads};
  myr_scene *scene;
  reads = 0;
  myr_scene_open(&def, &scene, &error);
  return scene;
}

TEST(every_file_comes_from_the_game) {
  const char *const paths[] = {"pak/a.scene.json", "pak/tiled.scene.json",
                               "pak/classes.scene.json"};
  for (int i = 0; i < 3; i++) {
    myr_scene *scene = open_packed(paths[i], NULL);
    assert_string_equal(error.message, "");
    assert_int_equal(reads, i ? 3 : 4);
    assert_true(is_solid_at(myr_world_terrain(myr_scene_world(scene)), at(i ? 1.5F : 3.5F, 0.5F)));
    run_scene(scene, 2);
    myr_scene_destroy(scene);
  }
}

TEST(a_file_that_the_game_lacks_is_not_sought_on_disk) {
  assert_null(open_packed(SAMPLES "/horde/horde.scene.json", NULL));
  assert_int_equal(error.status, MYR_SYSTEM_ERROR);
  assert_null(open_packed("pak/level.scene.json", NULL));
  assert_contains(error.message, "pak/level.scene.json:1:");
  assert_contains(error.message, "pak/gone.level: cannot read this file: it is not in the pack");
}

typedef struct foreign_game {
  int adjusted, ticks;
  myr_vec3 poked;
} foreign_game;

static void adjust(void *context, myr_population_def *def) {
  ((foreign_game *)context)->adjusted++;
}

static void poke(myr_world *world, uint32_t index, const myr_vec3 *point) {
  ((foreign_game *)myr_world_game(world)->context)->poked = *point;
}

static void tick(myr_world *world, float dt) {
  if (++((foreign_game *)myr_world_game(world)->context)->ticks == 2)
    myr_world_fail(world, "thrown");
}

TEST(a_game_has_a_context_and_may_fail_a_step) {
  foreign_game own = {0};
  myr_game game = {sizeof game,
                   "g",
                   .tick = tick,
                   .controls = &(myr_control){"poke", NULL, true},
                   .control_count = 1,
                   .context = &own,
                   .adjust_with_context = adjust,
                   .control_by_pointer = poke};
  myr_scene *scene = open_packed("game.scene.json", &game);
  assert_non_null(scene);
  for (int i = 1; i <= 3; i++)
    assert_int_equal(myr_scene_step(scene, &error), i == 2 ? MYR_GAME_FAILED : MYR_OK);
  assert_string_equal(error.message, "thrown");
  assert_true(own.adjusted == 1 && own.ticks == 3 && own.poked.x == 4 && own.poked.z == 5);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(every_file_comes_from_the_game), T(a_file_that_the_game_lacks_is_not_sought_on_disk),
          T(a_game_has_a_context_and_may_fail_a_step))
