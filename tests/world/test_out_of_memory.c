/* Every allocation of every call that makes an object fails in turn. */
#include "floor_watch.h"
#include "village.h"

#include "myriad/recording.h"
#include "samples/games.h"

/* Makes its object and destroys it again. */
typedef myr_status attempt_fn(const myr_allocator *allocator, myr_error *error);

/* An out pointer starts as this, to show that a failure clears it. */
static max_align_t unwritten;
#define UNWRITTEN ((void *)&unwritten)

static myr_status made(myr_status status, const void *object) {
  assert_ptr_not_equal(object, UNWRITTEN);
  assert_int_equal(object != NULL, status == MYR_OK);
  return status;
}

static void fail_one(const char *name, attempt_fn *attempt, counter count) {
  myr_allocator allocator = counting_allocator(&count);
  myr_error error = {0};
  myr_status status = attempt(&allocator, &error);
  if (status != MYR_OUT_OF_MEMORY || error.status != status ||
      !strstr(error.message, "out of memory"))
    fail_msg("%s gave %d when allocation %zu failed: %s", name, status, count.fail_at,
             error.message);
  assert_all_released(&count);
}

static void fail_each(const char *name, attempt_fn *attempt, coverage wanted) {
  counter count = {0};
  myr_allocator allocator = counting_allocator(&count);
  myr_error error = {0};
  if (attempt(&allocator, &error) != MYR_OK)
    fail_msg("%s: %s", name, error.message);
  assert_all_released(&count);
  size_t calls = count.calls;
  assert_true(calls > 0);
  for (size_t failing = 1; failing <= calls; failing += failure_stride(calls, wanted)) {
    fail_one(name, attempt, (counter){.fail_at = failing});
    fail_one(name, attempt, (counter){.fail_at = failing, .keeps_failing = true});
  }
  assert_ok(attempt(&allocator, NULL));
  print_message("%s: %zu allocations\n", name, calls);
}

#define FAIL_EACH(attempt) fail_each(#attempt, attempt, EVERY_ONE)

/* For a type with a `_def_init`, a `_create` and a `_destroy`. `...` may change `def`. */
#define MAKER(type, ...)                                                                           \
  static myr_status create_##type(const myr_allocator *allocator, myr_error *error) {              \
    myr_##type##_def def;                                                                          \
    myr_##type *object = UNWRITTEN;                                                                \
    myr_##type##_def_init(&def, sizeof def);                                                       \
    def.allocator = *allocator;                                                                    \
    __VA_ARGS__;                                                                                   \
    myr_status status = myr_##type##_create(&def, &object, error);                                 \
    made(status, object);                                                                          \
    myr_##type##_destroy(object);                                                                  \
    return status;                                                                                 \
  }

static myr_terrain *ground;

static const myr_material_def materials[] = {
    {.size = sizeof *materials, .name = "ground", .cost = 1, .speed = 1},
    {.size = sizeof *materials, .name = "wall", .cost = 1, .speed = 1, .solid = true},
    {.size = sizeof *materials, .name = "fire", .cost = 3, .speed = 1, .danger = 1},
    {.size = sizeof *materials,
     .name = "fence",
     .cost = 3,
     .speed = 1,
     .solid = true,
     .hit_points = 9,
     .unforeseen = true}};

MAKER(terrain, def.width = def.depth = 70, def.materials = materials,
      def.material_count = COUNT_OF(materials))
MAKER(flow, def.terrain = ground)
MAKER(pathfinder, def.node_capacity = 500)
MAKER(crowd, def.anticipates = true)
MAKER(steerer, def.flies = true)
MAKER(spatial_hash, def.capacity = 500)
MAKER(sight, def.ray_capacity = 500)
MAKER(inbox, def.capacity = 500)
MAKER(obstacles, def.capacity = 500)
MAKER(perches, def.capacity = 500)
MAKER(world, def.terrain = ground, def.game_state_size = 1000,
      def.obstacle_capacity = def.perch_capacity = 500)

static myr_status create_pool(const myr_allocator *allocator, myr_error *error) {
  myr_pool *pool = UNWRITTEN;
  /* The list of threads needs a block of its own only when it is long. */
  myr_status status = myr_pool_create(70, allocator, &pool, error);
  made(status, pool);
  myr_pool_destroy(pool);
  return status;
}

TEST(creating_any_object) {
  ground = varied_ground(70, 70, 1);
  FAIL_EACH(create_terrain);
  FAIL_EACH(create_flow);
  FAIL_EACH(create_pathfinder);
  FAIL_EACH(create_crowd);
  FAIL_EACH(create_steerer);
  FAIL_EACH(create_spatial_hash);
  FAIL_EACH(create_sight);
  FAIL_EACH(create_inbox);
  FAIL_EACH(create_obstacles);
  FAIL_EACH(create_perches);
  FAIL_EACH(create_world);
  FAIL_EACH(create_pool);
  myr_terrain_destroy(ground);
}

static myr_level *house;
static const myr_link_def links[] = {
    {sizeof *links, true, false, "ladder", {19, 0, 12}, {21, 4, 12}, 2, 1, 0},
    {sizeof *links, false, true, "teleport", {2, 0, 12}, {35, 8, 12}, 0, MYR_UNLIMITED, 1}};
static const myr_door_def doors[] = {{sizeof *doors, false, "gate", {5, -1, 0}, {6, 1, 24}, 2},
                                     {sizeof *doors, true, "hatch", {30, 7, 0}, {31, 9, 24}, 0}};

static myr_status make_house(const myr_allocator *allocator, myr_terrain **terrain,
                             myr_error *error) {
  myr_terrain_def def = {.size = sizeof def,
                         .allocator = *allocator,
                         .materials = materials,
                         .material_count = COUNT_OF(materials),
                         .level = house,
                         .links = links,
                         .doors = doors,
                         .link_count = COUNT_OF(links),
                         .door_count = COUNT_OF(doors)};
  return myr_terrain_create(&def, terrain, error);
}

static myr_status create_house(const myr_allocator *allocator, myr_error *error) {
  myr_terrain *terrain = UNWRITTEN;
  myr_status status = make_house(allocator, &terrain, error);
  if (made(status, terrain) == MYR_OK)
    status = myr_terrain_add_body(terrain, 0.6F, error);
  myr_terrain_destroy(terrain);
  return status;
}

TEST(creating_objects_on_a_level_with_links_and_doors) {
  house = bake_house();
  FAIL_EACH(create_house);
  assert_ok(make_house(&(myr_allocator){0}, &ground, NULL));
  FAIL_EACH(create_flow);
  FAIL_EACH(create_world);
  myr_terrain_destroy(ground);
  myr_level_destroy(house);
}

/* A terrain that could not take a body still routes none of that width, and can be asked again. */
static myr_status add_a_body(const myr_allocator *allocator, myr_error *error) {
  myr_terrain_def def = {.size = sizeof def,
                         .allocator = *allocator,
                         .width = 70,
                         .depth = 70,
                         .cell_size = 1,
                         .materials = materials,
                         .material_count = COUNT_OF(materials)};
  myr_terrain *terrain;
  myr_flow *flow;
  myr_status status = myr_terrain_create(&def, &terrain, error);
  if (status != MYR_OK)
    return status;
  status = myr_terrain_add_body(terrain, 1.4F, error);
  myr_flow_def wide = {.size = sizeof wide, .terrain = terrain, .radius = 1.4F, .goal_capacity = 1};
  if (status != MYR_OK) {
    assert_int_equal(myr_flow_create(&wide, &flow, NULL), MYR_INVALID);
    ((counter *)allocator->context)->fail_at = 0;
    assert_ok(myr_terrain_add_body(terrain, 1.4F, NULL));
  }
  assert_ok(myr_flow_create(&wide, &flow, NULL));
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
  return status;
}

TEST(adding_a_body_to_a_terrain) {
  FAIL_EACH(add_a_body);
}

static const char *path;
static myr_brain *villager;

static myr_status drop_brain(myr_status status, myr_brain **brain) {
  made(status, *brain);
  myr_brain_destroy(*brain);
  return status;
}

static myr_status load_json(const myr_allocator *allocator, myr_error *error) {
  myr_brain_def def = {.size = sizeof def, .allocator = *allocator};
  myr_brain *brain = UNWRITTEN;
  return drop_brain(
      myr_brain_load(json(go_to_goal), strlen(go_to_goal), "test", &def, &brain, error), &brain);
}

static myr_status load_linked_files(const myr_allocator *allocator, myr_error *error) {
  myr_brain *brain = UNWRITTEN;
  return drop_brain(myr_brain_load_file(FIXTURES "/villager.brain.json", allocator, &brain, error),
                    &brain);
}

static myr_status load_cooked(const myr_allocator *allocator, myr_error *error) {
  static char bytes[1 << 15];
  myr_brain_def def = {.size = sizeof def, .allocator = *allocator};
  myr_brain *brain = UNWRITTEN;
  size_t size = myr_brain_cook(villager, bytes, sizeof bytes);
  return drop_brain(myr_brain_load(bytes, size, "cooked", &def, &brain, error), &brain);
}

/* Each round takes a little more room, so that the block runs out in every kind of call. */
static myr_status build(const myr_allocator *allocator, myr_error *error) {
  myr_builder *b = myr_builder_create(allocator);
  myr_node machine = myr_builder_node(b, "machine");
  for (int i = 0; i < 24; i++) {
    char name[64];
    snprintf(name, sizeof name, "p%0*d", i + 1, i);
    myr_builder_parameter(b, name, i);
    *name = 'f';
    myr_builder_point_fact(b, name, at(1, 2));
    *name = 'c';
    myr_builder_condition(b, name, "state_time > 2");
    myr_node list = myr_builder_node(b, "random"), wait = myr_builder_node(b, "wait");
    myr_builder_set_number(b, wait, "seconds", i);
    myr_builder_append(b, list, "children", wait);
    myr_builder_append_number(b, list, "weights", 2);
    myr_builder_state(b, machine, name, list);
    myr_builder_transition(b, machine, name, name, name, MYR_FAILED);
  }
  myr_brain *brain = UNWRITTEN;
  myr_status status = drop_brain(myr_builder_finish(b, machine, &brain, error), &brain);
  myr_builder_destroy(b);
  return status;
}

static myr_status check(const myr_allocator *allocator, myr_error *error) {
  myr_program *program = UNWRITTEN;
  myr_status status = myr_brain_check(villager, allocator, &program, error);
  made(status, program);
  myr_program_destroy(program);
  return status;
}

static myr_status bind(const myr_allocator *allocator, myr_error *error) {
  myr_brain *brain;
  assert_ok(myr_brain_load_file(SAMPLES "/failures/one_goal_cured.brain.json", NULL, &brain, NULL));
  myr_program *program = UNWRITTEN;
  myr_program_def def = {.size = sizeof def,
                         .allocator = *allocator,
                         .allow_missing_tasks = true,
                         .list_warnings = true};
  myr_status status = myr_program_bind(brain, &def, &program, error);
  made(status, program);
  myr_program_destroy(program);
  myr_brain_destroy(brain);
  return status;
}

TEST(loading_building_and_binding_a_brain) {
  villager = load_fixture_brain("villager.brain.json");
  FAIL_EACH(load_json);
  FAIL_EACH(load_linked_files);
  FAIL_EACH(load_cooked);
  FAIL_EACH(build);
  FAIL_EACH(check);
  FAIL_EACH(bind);
  myr_brain_destroy(villager);
}

static myr_status load_map(const myr_allocator *allocator, myr_error *error) {
  myr_terrain *terrain = UNWRITTEN;
  myr_terrain_def def = {.size = sizeof def, .allocator = *allocator, .cell_size = 1};
  myr_status status = myr_terrain_load_file(path, &def, &terrain, error);
  made(status, terrain);
  myr_terrain_destroy(terrain);
  return status;
}

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(text), file);
  fclose(file);
}

TEST(loading_a_map) {
  write_file("short_of_memory.tsx", "<tileset tilecount=`1`><tile id=`0`><properties><property "
                                    "name=`material` value=`wall`/></properties></tile></tileset>");
  write_file("short_of_memory.tmj",
             "{`width`: 2, `height`: 1, `tilewidth`: 8, `tileheight`: 8, `orientation`: "
             "`orthogonal`, `tilesets`: [{`firstgid`: 1, `source`: `short_of_memory.tsx`}], "
             "`layers`: [{`type`: `tilelayer`, `name`: `a`, `width`: 2, `height`: 1, `encoding`: "
             "`base64`, `compression`: `zlib`, `data`: `eJxjZIAAAAAQAAI=`}]}");
  const char *const paths[] = {SAMPLES "/arena/rings.map", SAMPLES "/siege/valley.tmx",
                               "short_of_memory.tmj"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    path = paths[i];
    fail_each(path, load_map, EVERY_ONE);
  }
}

static myr_status open_scene(const myr_allocator *allocator, myr_error *error) {
  myr_scene *scene = UNWRITTEN;
  myr_world_def world = village_def(allocator);
  world.command_capacity = 4096;
  myr_scene_def def = {.size = sizeof def,
                       .path = path,
                       .world = &world,
                       .has_count = !strstr(path, "arena"),
                       .count = 20,
                       .map_path = strstr(path, "horde") ? SAMPLES "/crowd/town.map" : NULL,
                       .games = sample_games};
  myr_status status = myr_scene_open(&def, &scene, error);
  made(status, scene);
  myr_scene_destroy(scene);
  return status;
}

static myr_status open_the_village(const myr_allocator *allocator, myr_error *error) {
  myr_scene *scene = UNWRITTEN;
  myr_status status = open_village_as(village_game(), village_def(allocator), &scene, error);
  made(status, scene);
  myr_scene_destroy(scene);
  return status;
}

TEST(opening_a_scene) {
  const char *const paths[] = {SAMPLES "/arena/arena.scene.json", SAMPLES "/birds/birds.scene.json",
                               SAMPLES "/crowd/crowd.scene.json", SAMPLES "/horde/horde.scene.json",
                               SAMPLES "/siege/siege.scene.json"};
  FAIL_EACH(open_the_village);
  path = SAMPLES "/../tests/fuzz/seeds/gates.scene.json";
  fail_each(path, open_scene, EVERY_ONE);
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    path = paths[i];
    fail_each(path, open_scene, A_SPREAD);
  }
}

static saved_game saved;

static myr_status create_from_save(const myr_allocator *allocator, myr_error *error) {
  myr_world *world = UNWRITTEN;
  myr_world_def def = village_def(allocator);
  myr_status status =
      myr_world_create_from_save(&def, give_village_tasks, saved.bytes, saved.size, &world, error);
  made(status, world);
  myr_world_destroy(world);
  return status;
}

static myr_status open_replay(const myr_allocator *allocator, myr_error *error) {
  myr_replay *replay = UNWRITTEN;
  myr_world_def def = village_def(allocator);
  myr_status status = myr_replay_open(path, &def, &replay, error);
  made(status, replay);
  myr_replay_destroy(replay);
  return status;
}

TEST(opening_a_save_or_a_recording) {
  myr_scene *scene = open_village(NULL);
  myr_recorder *recorder;
  run_scene(scene, 100);
  saved = save_game(myr_scene_world(scene));
  path = "short_of_memory.rec";
  myr_recorder_def def = {.size = sizeof def, .path = path, .keyframe_interval = 600};
  assert_ok(myr_recorder_open(myr_scene_world(scene), &def, &recorder, NULL));
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_scene_destroy(scene);
  FAIL_EACH(create_from_save);
  fail_each("open_replay", open_replay, A_SPREAD);
  free(saved.bytes);
}

RUN_TESTS(T(creating_any_object), T(creating_objects_on_a_level_with_links_and_doors),
          T(adding_a_body_to_a_terrain), T(loading_building_and_binding_a_brain), T(loading_a_map),
          T(opening_a_scene), T(opening_a_save_or_a_recording))
