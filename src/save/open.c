/* Making a world from a save alone, and the blank one that every load starts with. */
#include "save/save.h"

static void read_level(myr_saved *saved, const myr_level *at_hand) {
  uint64_t digest = 0;
  if (!myr_saved_find(saved, "level_digest"))
    return;
  MYR_VISIT(&saved->visitor, "level_digest", MYR_PART_CLOCK, myr_any_bytes, &digest);
  if (at_hand && at_hand->digest == digest) {
    saved->level = at_hand;
    return;
  }
  myr_saved_bytes file = myr_read_bytes(saved, "level");
  myr_error cause;
  if (!file.data)
    myr_saved_damaged(saved, "it lacks its level");
  else if (myr_level_load(file.data, (size_t)file.size, &saved->arena.allocator, &saved->own_level,
                          &cause) != MYR_OK)
    saved->status =
        myr_fail(saved->error, cause.status, "this save's level cannot be used: %s", cause.message);
  saved->level = saved->own_level;
}

myr_status myr_open_save(myr_saved *saved, const void *bytes, size_t size, const myr_level *at_hand,
                         const myr_allocator *allocator, myr_saved_world *head, myr_error *error) {
  *head = (myr_saved_world){0};
  MYR_TRY(myr_saved_open(saved, bytes, size, allocator, error));
  MYR_VISIT(&saved->visitor, "head", MYR_PART_CLOCK, myr_saved_world_fields, head);
  if (!head->tag)
    myr_saved_damaged(saved, "it describes no world");
  if (head->has_terrain)
    read_level(saved, at_hand);
  return saved->status;
}

void myr_close_save(myr_saved *saved) {
  myr_level_destroy(saved->own_level);
  myr_arena_free(&saved->arena);
}

myr_status myr_create_blank(myr_world_def def, myr_terrain_def *map, myr_world **world,
                            myr_error *error) {
  def.terrain = NULL;
  MYR_TRY(myr_create_world_on(&def, map, world, error));
  (*world)->is_headless = true;
  return MYR_OK;
}

myr_status myr_add_blank(myr_world *world, myr_population_def def, bool is_actor, uint32_t index,
                         myr_error *error) {
  uint32_t count = def.count;
  def.count = 0;
  myr_status status = myr_add_population_at(world, &def, is_actor, index);
  if (status != MYR_OK)
    return myr_fail(error, status, "%s", world->error.message);
  world->slots[index].population->def.count = myr_min_u32(count, def.capacity);
  return MYR_OK;
}

static void ignore_rays(void *context, myr_world *world, const myr_ray_request *rays,
                        uint32_t count) {
  (void)context, (void)world, (void)rays, (void)count;
}

static void ignore_routes(void *context, myr_world *world, const myr_route_request *routes,
                          uint32_t count) {
  (void)context, (void)world, (void)routes, (void)count;
}

static void ignore_sweeps(void *context, myr_world *world, const myr_sweep_request *sweeps,
                          uint32_t count) {
  (void)context, (void)world, (void)sweeps, (void)count;
}

static uint64_t size_of_entry(myr_saved *saved, const char *name) {
  const myr_entry *entry = myr_saved_find(saved, name);
  return entry ? entry->head.size : 0;
}

/* What the game brings to a saved world. With `is_headless`, nothing. */
typedef struct game {
  bool is_headless;
  myr_world_def def;
  myr_complete_fn *complete;
  const myr_level *level; /* at hand, or NULL */
} game;

static myr_status create_saved(myr_saved *saved, const myr_saved_world *head, const game *g,
                               myr_world **world) {
  myr_world_def def = g->def;
  myr_terrain_def map = {.size = sizeof map, .level = saved->level};
  def.place_capacity = 0; /* for a save from before there were places */
  MYR_VISIT(&saved->visitor, "def", MYR_PART_CLOCK, myr_world_def_fields, &def);
  MYR_VISIT(&saved->visitor, "map", MYR_PART_CLOCK, myr_map_fields, &map);
  map.materials = myr_read_materials(saved, &map.material_count);
  myr_read_saved_links(saved, &map);
  myr_read_saved_influence(saved, &def);

  if ((!map.level && size_of_entry(saved, "cells") != (uint64_t)map.width * map.depth) ||
      size_of_entry(saved, "game_state") != def.game_state_size ||
      size_of_entry(saved, "perch_states") != def.perch_capacity ||
      size_of_entry(saved, "place_slots") != def.place_capacity ||
      size_of_entry(saved, "obstacles.is_present") != def.obstacle_capacity * 4ULL)
    myr_saved_damaged(saved, "its definition is impossible");
  if (!g->is_headless &&
      (head->host_rays != !!def.request_rays || head->host_routes != !!def.request_routes))
    myr_saved_fail(
        saved,
        "the saved world had %srequest_rays and %srequest_routes, and the definition must too",
        head->host_rays ? "" : "no ", head->host_routes ? "" : "no ");
  if (!g->is_headless && head->host_sweeps != !!def.request_sweeps)
    myr_saved_fail(saved, "the saved world had %srequest_sweeps, and the definition must too",
                   head->host_sweeps ? "" : "no ");
  if (g->is_headless) {
    def.request_sweeps = head->host_sweeps ? ignore_sweeps : NULL;
    def.request_rays = head->host_rays ? ignore_rays : NULL;
    def.request_routes = head->host_routes ? ignore_routes : NULL;
  }
  if (!g->is_headless)
    def.game_state_size = myr_max_u32(def.game_state_size, g->def.game_state_size);
  def.tag = head->tag;
  MYR_TRY(saved->status);
  MYR_TRY(myr_create_blank(def, head->has_terrain ? &map : NULL, world, saved->error));
  (*world)->def.tag = head->has_own_tag ? head->tag : 0;
  (*world)->first_map = myr_read_first_map(saved);
  return saved->status;
}

static myr_status complete_def(const game *g, myr_population_def *def, myr_error *error) {
  const myr_task_def *saved_tasks = def->tasks;
  if (g->is_headless || !def->name)
    return MYR_OK;
  if (g->complete)
    g->complete(g->def.context, def);
  if (def->task_count && def->tasks == saved_tasks)
    return myr_fail(error, MYR_INVALID,
                    "'%.255s' was saved with tasks of the game's, and has not been given them",
                    def->name);
  def->brain = NULL;
  return MYR_OK;
}

static myr_status make_saved(myr_saved *saved, const myr_saved_world *head, const game *g,
                             myr_world **world) {
  MYR_TRY(create_saved(saved, head, g, world));
  for (uint32_t i = 0; i < head->slot_count; i++) {
    myr_population_def def;
    bool is_actor;
    saved->visitor.section = i + 1;
    if (!myr_saved_find(saved, "def.name"))
      continue;
    myr_read_population_def(saved, &def, &is_actor);
    MYR_TRY(saved->status);
    MYR_TRY(complete_def(g, &def, saved->error));
    MYR_TRY(myr_add_blank(*world, def, is_actor, i, saved->error));
  }
  return myr_fill_world(saved, head, *world, NULL);
}

myr_status myr_remake_saved_world(myr_saved *saved, const myr_saved_world *head,
                                  const myr_world_def *def, myr_world **world) {
  saved->visitor.section = 0;
  return make_saved(saved, head, &(game){.is_headless = true, .def = *def}, world);
}

static myr_status open_world(game g, const myr_world_def *def, const void *bytes, size_t size,
                             myr_world **world, myr_error *error) {
  myr_saved saved;
  myr_saved_world head;
  myr_world *made = *world = NULL;
  myr_world_def_init(&g.def, sizeof g.def);
  MYR_TRY(myr_sized_read(&g.def, sizeof g.def, def, "myr_world_def", error));
  myr_status status = myr_open_save(&saved, bytes, size, g.level, &g.def.allocator, &head, error);
  if (status == MYR_OK)
    status = make_saved(&saved, &head, &g, &made);
  myr_close_save(&saved);
  if (status != MYR_OK || !made) {
    myr_world_destroy(made);
    return status;
  }
  made->is_headless = g.is_headless;
  *world = made;
  return MYR_OK;
}

myr_status myr_open_headless_world(const myr_world_def *def, const void *bytes, size_t size,
                                   const myr_level *at_hand, myr_world **world, myr_error *error) {
  return open_world((game){.is_headless = true, .level = at_hand}, def, bytes, size, world, error);
}

myr_status myr_world_create_from_save(const myr_world_def *def, myr_complete_fn *complete,
                                      const void *bytes, size_t size, myr_world **world,
                                      myr_error *error) {
  return open_world((game){.complete = complete}, def, bytes, size, world, error);
}
