/* A Moving AI or Tiled map, alone and then under a scene. "part" may be a tileset or a template. */
#include "mutate.h"
#include "worlds.h"

static void find_a_path(const myr_terrain *terrain) {
  myr_area bounds = myr_terrain_bounds(terrain);
  myr_pathfinder_def def = {.size = sizeof def, .node_capacity = 64};
  myr_pathfinder *finder;
  myr_path_query query;
  myr_vec3 points[4];
  myr_error error = {0};
  uint32_t budget = 100, count;
  myr_path_query_init(&query, sizeof query);
  query.from = (myr_vec3){bounds.x0 + 0.5F, 0, bounds.z0 + 0.5F};
  query.to = (myr_vec3){bounds.x1 - 0.5F, 0, bounds.z1 - 0.5F};
  require_ok(myr_pathfinder_create(&def, &finder, &error), &error);
  if (myr_pathfinder_begin(finder, terrain, &query, &error) == MYR_PENDING)
    myr_pathfinder_advance(finder, terrain, &budget);
  myr_pathfinder_points(finder, terrain, points, MYR_COUNT_OF(points), &count);
  myr_pathfinder_destroy(finder);
}

static void run(const uint8_t *bytes, size_t size) {
  myr_terrain_def def;
  myr_terrain *terrain;
  myr_error error = {0};
  myr_terrain_def_init(&def, sizeof def);
  def.allocator = bounded;
  file_path path = write_with_part("input", bytes, size);
  if (!accepted(myr_terrain_load_file(path.text, &def, &terrain, &error), &error))
    return;
  find_a_path(terrain);
  myr_terrain_destroy(terrain);
  myr_scene *scene = open_scene(in_folder("scene").text, small_world_def(), &error);
  if (scene)
    run_scene(scene, 2);
  myr_scene_destroy(scene);
}

static void prepare(void) {
  static const char scene[] =
      "{\"map\": {\"file\": \"input\", \"solid\": [\"Keep/Walls\"], \"cell_size\": 0.5},"
      "\"materials\": {\"mud\": {\"speed\": 0.5}, \"dirt\": {\"solid\": true}},"
      "\"populations\": [{\"name\": \"ants\", \"count\": 2, \"radius\": 0.1, \"goal\": \"gate\","
      "\"brain\": \"watch.brain.json\"}],"
      "\"events\": [{\"at\": 0, \"type\": \"terrain\", \"area\": \"gate\", \"material\": "
      "\"mud\"}]}";
  write_path(in_folder("scene").text, scene, strlen(scene));
}

/* The map and then the file that it names, so that both are changed. */
static void add_seed_with_part(const char *name) {
  myr_buffer seed = read_path(in_folder("parted.tmx").text), part = read_path(in_folder(name).text);
  myr_buffer_add_text(&seed, "\f");
  myr_buffer_add(&seed, part.bytes, part.size);
  add_seed(seed.bytes, seed.size);
  myr_buffer_free(&seed);
  myr_buffer_free(&part);
}

static void make_seeds(void) {
  add_file_seeds("yard.map");
  add_text_seed("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@S\r\nOTW.\r\n");
  add_file_seeds("*.tm[xj]");
  add_seed_with_part("post.tx");
  add_seed_with_part("post.tj");
}

const fuzz_target target = {
    .prepare = prepare, .make_seeds = make_seeds, .run = run, .mutate = mutate_text};
