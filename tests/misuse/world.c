/* One world's life: made from a definition or a scene, misused, saved and destroyed. */
#include "host.h"

#include "myriad/recording.h"

host game;

#define ANSWER_NOW_OR_LATER(requests, count, kept, answer)                                         \
  for (uint32_t i = 0; i < (count); i++) {                                                         \
    PICK(kept) = (requests)[i];                                                                    \
    if (!one_in(4))                                                                                \
      answer((requests)[i]);                                                                       \
    call_back();                                                                                   \
  }

static void request_rays(void *context, myr_world *world, const myr_ray_request *rays,
                         uint32_t count) {
  game.depth++;
  EXPECT(is_finite3(rays->from) && is_finite3(rays->to));
  ANSWER_NOW_OR_LATER(rays, count, game.rays, answer_ray)
  game.depth--;
}

static void request_routes(void *context, myr_world *world, const myr_route_request *routes,
                           uint32_t count) {
  game.depth++;
  EXPECT(is_finite3(routes->from) && is_finite3(routes->to) && isfinite(routes->within));
  ANSWER_NOW_OR_LATER(routes, count, game.routes, answer_route)
  game.depth--;
}

static void request_sweeps(void *context, myr_world *world, const myr_sweep_request *sweeps,
                           uint32_t count) {
  game.depth++;
  EXPECT(is_finite3(sweeps->sweep.from) && is_finite3(sweeps->sweep.to));
  ANSWER_NOW_OR_LATER(sweeps, count, game.sweeps, answer_sweep)
  game.depth--;
}

static double any_clock(void *context) {
  return any_dt();
}

static myr_world_def any_world_def(void) {
  myr_world_def def;
  CALL(myr_world_def_init, &def, sizeof def);
  def.allocator = small_allocator();
  def.jobs = any_jobs();
  def.simd = any_simd();
  def.seed = current_seed() + 1;
  def.tag = 7;
  def.context = &game;
  def.max_dt = any_float(0.05F, one_in(4) ? 10 : 0.2F);
  def.command_capacity = any_whole(8, 40);
  def.event_capacity = any_whole(0, 40);
  def.inbox_capacity = any_whole(1, 4);
  def.noise_lifetime = any_float(0.5F, 2);
  def.route_node_capacity = any_whole(4, 99);
  def.game_state_size = any_whole(sizeof(village_state), 40);
  def.field_capacity = any_whole(1, 2);
  def.look_ahead = any_float(1, 3);
  def.horizon = any_float(1, 3);
  def.obstacle_capacity = any_whole(4, 4);
  def.perch_capacity = any_whole(4, 4);
  def.cost_zone_capacity = any_whole(4, 4);
  add_any_influence(&def);
  def.group_capacity = any_whole(4, 4);
  def.place_capacity = one_in(9) ? 0 : any_whole(4, 6);
  def.perch_cell_size = any_float(1, 4);
  def.request_rays = one_in(3) ? request_rays : NULL;
  def.request_routes = one_in(3) ? request_routes : NULL;
  def.request_sweeps = one_in(3) ? request_sweeps : NULL;
  def.obstacles_block_walkers = one_in(3);
  def.clock = one_in(4) ? any_clock : NULL;
  return def;
}

static myr_terrain *ground_with_ways(void) {
  myr_terrain *model = varied_ground(1, 1, 1), *terrain = NULL;
  bool has_level = one_in(2);
  myr_material_def materials[MATERIALS];
  for (uint32_t i = 0; i < MATERIALS; i++)
    materials[i] = *myr_terrain_material(model, i);
  materials[ROCK].unforeseen = one_in(3);
  myr_terrain_def def = {.size = sizeof def,
                         .width = EXTENT,
                         .depth = EXTENT,
                         .cell_size = 1,
                         .materials = materials,
                         .material_count = MATERIALS};
  while (!terrain) {
    myr_level *level = has_level ? any_level() : NULL;
    def.level = level;
    add_any_ways(&def);
    TRY(myr_terrain_create, &def, &terrain);
    myr_level_destroy(level);
  }
  myr_terrain_destroy(model);
  return terrain;
}

/* Walls cut it into rooms, so that a walk through one shows. */
static myr_terrain *walled_ground(void) {
  myr_terrain *terrain = one_in(2) ? varied_ground(EXTENT, EXTENT, 1) : ground_with_ways();
  for (uint32_t edits = 0; edits < 8; edits++)
    myr_terrain_fill(terrain, any_area(), below(MATERIALS), NULL);
  add_wall(terrain, 12, 0, 13, EXTENT);
  paint(terrain, one_in(2) ? DIRT : MYR_WALL, 0, 12, EXTENT, 13);
  return terrain;
}

static void create_world(void) {
  myr_terrain *terrain = one_in(6) ? NULL : walled_ground();
  while (!game.world) {
    myr_world_def def = game.def = any_world_def();
    def.size = any_item_size(sizeof def);
    def.terrain = terrain;
    TRY(myr_world_create, OR_NULL(&def), &game.world);
  }
  myr_terrain_destroy(terrain);
  forget_positions();
  for (uint32_t tries = 0; tries < 12 && !myr_world_population(game.world, 2).generation; tries++)
    add_any_population();
}

static void drop_stale_snapshots(void) {
  for (size_t i = 0; i < COUNT_OF(game.snapshots); i++) {
    EXPECT(!game.snapshots[i] || myr_snapshot_restore(game.snapshots[i]) == MYR_STALE);
    myr_snapshot_destroy(game.snapshots[i]);
    game.snapshots[i] = NULL;
  }
}

static myr_scene *open_scene(const myr_game *rules) {
  myr_scene *scene = NULL;
  while (!scene) {
    drop_stale_snapshots(); /* taken by the game's start, of a scene that was then refused */
    game.def = any_world_def();
    TRY(open_village_as, rules, game.def, &scene);
  }
  return scene;
}

static void finish_tick(void) {
  for (; game.next_stage; game.next_stage = (game.next_stage + 1) % (MYR_STAGE_PUBLISH + 1))
    EXPECT(myr_world_run_stage(game.world, game.next_stage, game.dt) == MYR_OK);
  check_tick();
}

/* Whatever state the calls led to, its save passes every check of a load. */
static void check_save(void) {
  saved_game saved = save_game(game.world);
  myr_world *copy, *original = game.world;
  myr_error error;
  myr_world_def def = game.def;
  def.game_state_size = 0; /* so that it is the save's */
  myr_status status = STATUS(myr_world_create_from_save, &def, give_host_tasks, saved.bytes,
                             saved.size, &copy, &error);
  free(saved.bytes);
  if (status != MYR_OK)
    report_fault(error.message, __FILE__, __LINE__);
  EXPECT(myr_world_hash(copy) == myr_world_hash(original));
  myr_snapshot *snapshots[COUNT_OF(game.snapshots)];
  memcpy((void *)snapshots, (void *)game.snapshots, sizeof snapshots);
  memset((void *)game.snapshots, 0, sizeof snapshots);
  game.world = copy; /* for its cancels, which must leave the original alone */
  game.depth += 3;
  myr_world_destroy(copy);
  game.depth -= 3;
  memcpy((void *)game.snapshots, (void *)snapshots, sizeof snapshots);
  game.world = original;
}

static void check_replay(const char *path) {
  myr_replay *replay;
  myr_error error;
  myr_status status = myr_replay_open(path, NULL, &replay, &error);
  while (status == MYR_OK)
    status = myr_replay_step(replay, &error);
  if (status != MYR_ENDED)
    report_fault(error.message, __FILE__, __LINE__);
  myr_replay_destroy(replay);
}

static void play(myr_scene *scene) {
  myr_recorder_def def = {.size = sizeof def, .path = "misuse.rec", .keyframe_interval = 600};
  myr_recorder *recorder = NULL;
  finish_tick();
  if (one_in(4))
    myr_recorder_open(game.world, &def, &recorder, NULL);
  for (uint32_t calls = 1; calls <= 600; calls++) {
    if (scene && one_in(5) && game.next_stage == MYR_STAGE_COMMANDS)
      TRY(myr_scene_step, scene);
    else
      make_any_call();
    if (calls % 300 == 0) {
      finish_tick();
      check_save();
    }
  }
  if (recorder && myr_recorder_close(recorder, NULL) == MYR_OK)
    check_replay(def.path);
}

void misuse_world(void) {
  myr_game rules;
  CALL(myr_game_init, &rules, sizeof rules);
  rules = host_rules();
  myr_scene *scene = NULL;
  game = (host){0};
  load_host_brains();
  myr_world_def def = village_def(NULL);
  def.tag++;
  myr_world *foreign = make_world(def, NULL);
  game.foreigner = add_marker(foreign, "a", at(1, 1));
  game.foreign_population = myr_member_population(foreign, game.foreigner);
  EXPECT(!CALL(myr_subject_equal, game.foreigner, game.subjects[0]));
  if (one_in(4))
    scene = open_scene(&rules);
  else
    create_world();
  play(scene);
  game.depth++; /* its cancels still make calls */
  game.is_ending = true;
  if (scene)
    myr_scene_destroy(scene);
  else
    CALL(myr_world_destroy, game.world);
  drop_stale_snapshots();
  for (size_t i = 0; i < BRAINS; i++)
    myr_brain_destroy(game.brains[i]);
  myr_world_destroy(foreign);
  free(game.saved.bytes);
}
