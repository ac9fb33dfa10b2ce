/* Opening a scene file: its top level and its world. */
#include "scene/scene.h"

#include "base/hash.h"
#include "view/fields.h"
#include "view/ground.h"

#include <string.h>

void myr_scene_def_init(myr_scene_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_scene_def){0}, sizeof *def);
}

myr_status myr_scene_blame(const myr_scene_reader *r, const myr_json *where, myr_status status,
                           const myr_error *cause) {
  if (status == MYR_OK)
    return MYR_OK;
  if (where && !cause->line && status != MYR_OUT_OF_MEMORY)
    return myr_restate(myr_reject(&r->json, where, "%s", cause->message),
                       status == MYR_TOO_NEW ? status : MYR_INVALID, r->json.error);
  if (r->json.error)
    *r->json.error = *cause;
  return status;
}

myr_vec3 myr_scene_anywhere(const myr_scene *scene, uint64_t purpose, float radius) {
  return myr_view_random_place(myr_world_terrain(scene->world), radius,
                               myr_random(myr_world_seed(scene->world), 0, scene->tick, purpose));
}

myr_vec3 myr_scene_on_ground(const myr_scene *scene, myr_vec3 position, float radius) {
  return myr_view_nearest_place(myr_world_terrain(scene->world), radius, position);
}

myr_status myr_read_position(const myr_scene_reader *r, const myr_json *value, myr_vec3 *position,
                             bool *anywhere) {
  *anywhere = value->type == MYR_JSON_STRING && strcmp(value->text, "anywhere") == 0;
  return *anywhere ? MYR_OK : myr_read_point(&r->json, value, position);
}

static myr_status read_budgets(const myr_scene_reader *r, myr_world_def *def) {
  /* In the order of myr_work. */
  static const char *const keys[] = {"decisions",   "perception", "rays",        "routes",
                                     "route_nodes", "lifecycle",  "field_cells", "plan_nodes",
                                     "sweeps",      "slot_scans", "influence",   "points",
                                     NULL};
  const myr_json *budgets = myr_json_get(r->document, "budgets");
  MYR_TRY(myr_expect_keys(&r->json, budgets, keys));
  for (uint32_t i = 0; keys[i]; i++)
    MYR_TRY(myr_read_count(&r->json, myr_json_get(budgets, keys[i]), 0, MYR_UNLIMITED,
                           &def->budgets[i]));
  return MYR_OK;
}

/* By default the inspector shows a noise until the slowest thinker has had its turn. */
static myr_status read_inbox(const myr_scene_reader *r, myr_world_def *def) {
  static const char *const keys[] = {"capacity", "lifetime", NULL};
  static const char *const lists[] = {"actors", "populations"};
  for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
    MYR_JSON_EACH(entry, myr_json_get(r->document, lists[i])) {
      const myr_json *interval = myr_json_get(entry, "think_interval");
      def->noise_lifetime =
          myr_clamp(interval ? (float)interval->number * 1.5F : 0, def->noise_lifetime, 10000);
    }
  const myr_json *inbox = myr_json_get(r->document, "inbox");
  MYR_TRY(myr_expect_keys(&r->json, inbox, keys));
  MYR_TRY(
      myr_read_count(&r->json, myr_json_get(inbox, "capacity"), 1, 65536, &def->inbox_capacity));
  return myr_read_float(&r->json, myr_json_get(inbox, "lifetime"), 0, 10000, &def->noise_lifetime);
}

static myr_status read_anticipation(const myr_scene_reader *r, myr_world_def *def) {
  static const char *const keys[] = {"look_ahead", "horizon", NULL};
  const myr_json *json = myr_json_get(r->document, "anticipation");
  MYR_TRY(myr_expect_keys(&r->json, json, keys));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(json, "look_ahead"), 0, 1000, &def->look_ahead));
  return myr_read_float(&r->json, myr_json_get(json, "horizon"), 0, 100, &def->horizon);
}

static myr_status make_world(myr_scene_reader *r, myr_world_def def) {
  const myr_json *seed = myr_json_get(r->document, "seed");
  const myr_json *events = myr_json_get(r->document, "events");
  double number = 1;
  MYR_TRY(myr_read_double(&r->json, seed, 0, 9007199254740991.0, &number));
  if (seed && number != (double)(uint64_t)number)
    return myr_reject(&r->json, seed, "'seed' must be a whole number");
  def.seed = r->def->has_seed ? r->def->seed : (uint64_t)number;
  r->scene->tick_rate = 60;
  MYR_TRY(myr_read_double(&r->json, myr_json_get(r->document, "tick_rate"), 0.1, 1000,
                          &r->scene->tick_rate));
  def.max_dt = 10;
  def.game_state_size = r->game.name ? r->game.state_size : def.game_state_size;
  def.command_capacity += events ? events->count : 0; /* they may all fall on one tick */
  MYR_TRY(read_budgets(r, &def));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(r->document, "field_capacity"), 1,
                         MYR_MAX_FIELD_VIEWS, &def.field_capacity));
  MYR_TRY(read_inbox(r, &def));
  MYR_TRY(myr_count_scenery(r, &def));
  MYR_TRY(myr_count_costs(r, &def));
  MYR_TRY(myr_read_influence(r, &def));
  MYR_TRY(myr_count_groups(r, &def));
  MYR_TRY(myr_count_places(r, &def));
  MYR_TRY(read_anticipation(r, &def));
  const myr_json *blocks = myr_json_get(r->document, "obstacles_block_walkers");
  MYR_TRY(myr_expect(&r->json, blocks, MYR_JSON_BOOLEAN));
  def.obstacles_block_walkers = blocks ? blocks->number != 0 : def.obstacles_block_walkers;
  myr_terrain *terrain = NULL;
  MYR_TRY(myr_read_map(r, &terrain));
  def.terrain = terrain;
  myr_status status = myr_check_links(r, terrain);
  if (status == MYR_OK)
    status = myr_world_create(&def, &r->scene->world, r->json.error);
  myr_terrain_destroy(terrain);
  return status;
}

static myr_status read_scene(myr_scene_reader *r, const myr_world_def *world, myr_source *source) {
  static const char *const keys[] = {"version",
                                     "seed",
                                     "tick_rate",
                                     "map",
                                     "budgets",
                                     "inbox",
                                     "actors",
                                     "populations",
                                     "events",
                                     "game",
                                     "materials",
                                     "field_capacity",
                                     "anticipation",
                                     "obstacles",
                                     "perches",
                                     "places",
                                     "links",
                                     "doors",
                                     "costs",
                                     "groups",
                                     "group_capacity",
                                     "influence",
                                     "obstacles_block_walkers",
                                     NULL};
  myr_json *document;
  MYR_TRY(myr_fetch_text_file(r->def, &r->scratch, r->def->path, MYR_JSON_MAX_SIZE, source,
                              r->json.error));
  MYR_TRY(myr_json_parse(&r->scratch, source, &document, r->json.error));
  r->document = document;
  const myr_json *root = myr_json_get(document, "root");
  if (root)
    return myr_reject_key(&r->json, root, "this is a brain, and a scene is needed here");
  MYR_TRY(myr_expect_version(&r->json, document, MYR_SCENE_VERSION));
  MYR_TRY(myr_expect_keys(&r->json, document, keys));
  MYR_TRY(myr_find_game(r));
  MYR_TRY(make_world(r, *world));
  MYR_TRY(myr_read_scenery(r));
  MYR_TRY(myr_place_objects(r, source, document));
  MYR_TRY(myr_read_populations(r));
  myr_feed_influence(r);
  MYR_TRY(myr_read_costs(r));
  MYR_TRY(myr_read_groups(r));
  MYR_TRY(myr_read_events(r));
  MYR_TRY(myr_start_game(r));
  return r->def->allow_missing_tasks ? myr_list_scene_warnings(r) : MYR_OK;
}

myr_status myr_scene_open(const myr_scene_def *def, myr_scene **scene, myr_error *error) {
  *scene = NULL;
  myr_scene_def full = {0};
  myr_world_def world;
  myr_world_def_init(&world, sizeof world);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_scene_def", error));
  if (full.world)
    MYR_TRY(myr_sized_read(&world, sizeof world, full.world, "myr_world_def", error));
  myr_source source;
  myr_scene_reader r = {.json = {&source, error},
                        .scratch = myr_arena_make(&world.allocator),
                        .scene = MYR_NEW(&world.allocator, myr_scene),
                        .def = &full};
  myr_status status = r.scene ? read_scene(&r, &world, &source) : myr_fail_memory(error, "a scene");
  myr_arena_free(&r.scratch);
  if (status == MYR_OK)
    *scene = r.scene;
  else
    myr_scene_destroy(r.scene);
  return status;
}

void myr_scene_destroy(myr_scene *scene) {
  if (!scene)
    return;
  myr_world_destroy(scene->world);
  myr_arena_free(&scene->arena);
}

myr_world *myr_scene_world(myr_scene *scene) {
  return scene->world;
}

double myr_scene_tick_rate(const myr_scene *scene) {
  return scene->tick_rate;
}
