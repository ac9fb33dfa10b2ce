#include "worlds.h"

#include "levels.h"

#include "myriad/flight.h"
#include "replay/journal.h"
#include "samples/games.h"
#include "save/save.h"
#include "scene/output.h"
#include "view/journal.h"

enum { MOST_MEMBER_TICKS = 1000 };

myr_world_def small_world_def(void) {
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.allocator = bounded;
  def.tag = 7;
  def.command_capacity = def.event_capacity = def.route_node_capacity = 64;
  def.field_capacity = 2;
  def.game_state_size = 16;
  return def;
}

static void answer_rays(void *context, myr_world *world, const myr_ray_request *rays,
                        uint32_t count) {
  (void)context;
  for (uint32_t i = 0; i < count; i += 2)
    myr_world_answer_ray(world, &rays[i], i % 4 == 0);
}

static void answer_routes(void *context, myr_world *world, const myr_route_request *routes,
                          uint32_t count) {
  (void)context;
  for (uint32_t i = 0; i < count; i += 2)
    myr_world_answer_route(world, &routes[i], (myr_vec3[]){{6, 0, 6}, routes[i].to}, 2);
}

static void answer_sweeps(void *context, myr_world *world, const myr_sweep_request *sweeps,
                          uint32_t count) {
  (void)context;
  for (uint32_t i = 0; i < count && i < 10; i++)
    myr_world_answer_sweep(world, &sweeps[i], (myr_sweep_hit){.fraction = 1});
}

myr_world_def hosted_world_def(void) {
  myr_world_def def = small_world_def();
  def.request_rays = answer_rays;
  def.request_routes = answer_routes;
  def.request_sweeps = answer_sweeps;
  return def;
}

static void step_errand(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    uint8_t *steps = batch->memory[i];
    myr_task_walk(batch, i, &(myr_walk){.to = {3, 0, 9}, .within = 1});
    if (++*steps > batch->rows[i] % 3)
      batch->results[i] = batch->rows[i] % 2 ? MYR_FAILED : MYR_SUCCEEDED;
  }
}

myr_task_def errand(const char *name) {
  return (myr_task_def){
      .size = sizeof(myr_task_def), .name = name, .step = step_errand, .memory_size = 1};
}

myr_scene *open_scene(const char *path, myr_world_def world, myr_error *error) {
  static const myr_column_spec columns[] = {{.name = "boldness", .type = MYR_COLUMN_FLOAT}};
  myr_task_def work = errand("work");
  myr_scene_def def;
  myr_scene *scene;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.world = &world;
  def.tasks = &work;
  def.task_count = 1;
  def.columns = columns;
  def.column_count = MYR_COUNT_OF(columns);
  def.allow_missing_tasks = true;
  def.games = sample_games;
  return accepted(myr_scene_open(&def, &scene, error), error) ? scene : NULL;
}

myr_scene *open_seed_scene(const char *name, myr_world_def world, uint32_t ticks) {
  myr_error error = {0};
  myr_scene *scene = open_scene(in_folder(name).text, world, &error);
  require_ok(scene ? MYR_OK : MYR_INVALID, &error);
  for (; ticks; ticks--)
    require_ok(myr_scene_step(scene, &error), &error);
  return scene;
}

static myr_level *bake_yard(bool has_ramp) {
  small_mesh mesh = yard_mesh;
  myr_level *level;
  myr_error error = {0};
  for (uint32_t i = 0; !has_ramp && i < 2; i++)
    memset(mesh.faces[YARD_RAMP + i], 0, sizeof *mesh.faces);
  myr_bake_def def = def_of_mesh(&mesh);
  def.allocator = (myr_allocator){0};
  require_ok(myr_level_bake(&def, &level, &error), &error);
  return level;
}

myr_scene *open_level_scene(myr_world_def world, uint32_t ticks) {
  static const char scene[] =
      "{\"tick_rate\": 10, \"map\": {\"file\": \"deck.level\"}, \"materials\": {\"mud\": "
      "{\"cost\": 2}, "
      "\"dirt\": {\"solid\": true, \"hit_points\": 2}, \"exit\": {}}, \"budgets\": "
      "{\"route_nodes\": 3, \"field_cells\": 60}, "
      "\"links\": [{\"from\": [6.5, 0, 4], \"to\": [6.5, 2, 5.8], \"seconds\": 1, \"capacity\": "
      "2}], "
      "\"doors\": [{\"name\": \"gate\", \"area\": [4, 0, 4.5, 5], \"key\": \"brass\"}], "
      "\"obstacles\": [{\"type\": \"box\", \"position\": [7, 0.5, 1], \"size\": [1, 1, 1]}], "
      "\"populations\": [{\"name\": \"diggers\", \"brain\": \"digger.brain.json\", \"count\": 5, "
      "\"radius\": 0.2, "
      "\"spawn\": [0, 3, 4, 5], \"goal\": [7, 2, 7], \"keys\": [\"brass\"], \"dig_rate\": 4}], "
      "\"events\": [{\"at\": 0.1, \"type\": \"terrain\", \"area\": [5, 1, 6, 3], \"material\": "
      "\"dirt\"}, "
      "{\"at\": 0.2, \"type\": \"damage\", \"area\": [5, 1, 6, 2], \"amount\": 1}]}";
  myr_level *level = bake_yard(true);
  myr_buffer file = file_of_level(level);
  write_path(in_folder("deck.level").text, file.bytes, file.size);
  write_path(in_folder("deck.json").text, scene, sizeof scene - 1);
  myr_buffer_free(&file);
  myr_level_destroy(level);
  return open_seed_scene("deck.json", world, ticks);
}

void change_level(myr_world *world) {
  if (!myr_world_terrain(world) || !myr_terrain_level(myr_world_terrain(world)))
    return;
  myr_level *level = bake_yard(false);
  uint64_t hash = myr_world_hash(world);
  if (!accepted(myr_world_set_level(world, level), myr_world_error(world)))
    REQUIRE(myr_world_hash(world) == hash);
  myr_level_destroy(level);
}

myr_subject somebody(myr_world *world) {
  uint32_t count = 0, turn = (uint32_t)(myr_world_tick_count(world) / 2);
  while (myr_world_population(world, count).generation)
    count++;
  for (uint32_t i = 0; i < count; i++) {
    const myr_members *members =
        myr_population_members(world, myr_world_population(world, (turn + i) % count));
    if (members && members->count)
      return myr_members_subject(members, turn % members->count);
  }
  return (myr_subject){0};
}

/* A command may be refused: the member may have no such fact, say. */
void give_commands(myr_world *world) {
  myr_subject subject = somebody(world);
  myr_population_id population = myr_member_population(world, subject);
  myr_vec3 point = {2.5F, 0, 2.5F};
  myr_member_push(world, subject, point);
  myr_member_set_fact(world, subject, "health", 0.25F);
  myr_member_set_parameter(world, subject, "boldness", 2);
  switch (myr_world_tick_count(world) % 6) {
  case 0: myr_population_spawn(world, population, &(myr_placement){.position = point}, NULL); break;
  case 1: myr_member_respawn(world, subject); break;
  case 2: myr_member_teleport(world, subject, point); break;
  case 3: myr_world_fill(world, (myr_area){4, 4, 6, 5}, MYR_WALL); break;
  case 4: myr_member_force_state(world, subject, "roam"); break;
  default: myr_world_post_noise(world, (myr_noise){point, 1, MYR_ALL_CATEGORIES});
  }
}

uint32_t look_at(myr_world *world) {
  char text[300];
  myr_event event;
  myr_member_info info;
  myr_memory memories[4];
  myr_subject subject = somebody(world);
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    REQUIRE(strlen(event.name) < 2048);
  myr_world_explain(world, text, sizeof text);
  myr_member_explain_stillness(world, subject, text, sizeof text);
  myr_member_memory(world, subject, memories, MYR_COUNT_OF(memories));
  if (myr_member_inspect(world, subject, &info, sizeof info) == MYR_OK)
    REQUIRE(isfinite(info.position.x) && isfinite(info.position.y) && isfinite(info.position.z));
  myr_world_watch(world, subject);
  uint32_t alive = 0;
  for (uint32_t i = 0; myr_world_population(world, i).generation; i++)
    alive += myr_population_members(world, myr_world_population(world, i))->count;
  return alive;
}

void run_world(myr_world *world, uint32_t ticks) {
  for (uint32_t work = look_at(world); ticks && work < MOST_MEMBER_TICKS; ticks--) {
    require_ok(myr_world_step(world, 0.1), myr_world_error(world));
    work += look_at(world);
    give_commands(world);
  }
}

void run_scene(myr_scene *scene, uint32_t ticks) {
  myr_error error = {0};
  for (uint32_t work = 0; ticks && work < MOST_MEMBER_TICKS; ticks--) {
    if (!accepted(myr_scene_step(scene, &error), &error))
      return;
    work += look_at(myr_scene_world(scene));
  }
}

void check_saving(myr_world *world) {
  myr_buffer save = myr_buffer_make(&bounded);
  myr_world_def def = small_world_def();
  myr_world *loaded = NULL;
  myr_error error = {0};
  myr_status status = myr_view_save(world, &save, &error);
  if (status == MYR_OK)
    status = myr_open_headless_world(&def, save.bytes, save.size, NULL, &loaded, &error);
  if (status != MYR_OUT_OF_MEMORY) {
    require_ok(status, &error);
    save.size = 0;
    myr_write_hashes(world, &save);
    require_ok(myr_check_hashes(loaded, save.bytes, save.size, NULL, &error), &error);
  }
  myr_world_destroy(loaded);
  myr_buffer_free(&save);
}
