/* Loading a save. It always goes into a fresh world first. Only once that has passed every check is
 * its state copied into the game's own, by steps that cannot fail. */
#include "brain/compiler.h"
#include "save/save.h"

#include <string.h>

myr_status myr_load_brain_copy(const myr_brain_copy *copy, const myr_allocator *allocator,
                               myr_brain **brain, myr_error *error) {
  return copy->text
             ? myr_brain_load(copy->text, strlen(copy->text), copy->name, allocator, brain, error)
             : myr_brain_load(copy->cooked, copy->cooked_size, copy->name, allocator, brain, error);
}

static myr_status open_save(myr_saved *saved, const void *bytes, size_t size,
                            const myr_allocator *allocator, myr_saved_world *head,
                            myr_error *error) {
  *head = (myr_saved_world){0};
  MYR_TRY(myr_saved_open(saved, bytes, size, allocator, error));
  MYR_VISIT(&saved->visitor, "head", MYR_PART_CLOCK, myr_saved_world_fields, head);
  if (!head->tag)
    myr_saved_damaged(saved, "it describes no world");
  return saved->status;
}

/* Its map is all ground until it is filled, so that no spawn point is in a wall. */
static myr_status create_blank(myr_world_def def, myr_terrain_def *map, myr_world **world,
                               myr_error *error) {
  myr_terrain *terrain = NULL;
  if (map) {
    map->allocator = def.allocator;
    MYR_TRY(myr_terrain_create(map, &terrain, error));
  }
  def.terrain = terrain;
  myr_status status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  if (status == MYR_OK)
    (*world)->mutes_game = true;
  return status;
}

static myr_status add_blank(myr_world *world, myr_population_def def, bool is_actor, uint32_t index,
                            myr_error *error) {
  def.count = 0;
  myr_status status = myr_add_population_at(world, &def, is_actor, index);
  return status == MYR_OK ? MYR_OK : myr_fail(error, status, "%s", world->error.message);
}

/* ---- Into a world that exists ---- */

static myr_status make_twin(const myr_world *world, myr_world **twin, myr_error *error) {
  myr_world_def def = world->def;
  myr_terrain_def map = world->terrain ? myr_describe_map(world->terrain) : (myr_terrain_def){0};
  def.allocator = world->host_allocator;
  def.tag = world->tag;
  MYR_TRY(create_blank(def, world->terrain ? &map : NULL, twin, error));
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    MYR_TRY(add_blank(*twin, p->def, p->is_actor, p->host.members.population.index, error));
  }
  return MYR_OK;
}

/* The population's own binding serves if it has that brain, which keeps the game's pointers to its
 * facts good. */
static myr_status bind_like(myr_population *p, const myr_binding *model, myr_binding *own,
                            myr_binding **binding) {
  if (!model)
    return MYR_OK;
  const myr_brain_copy *wanted = &model->brain;
  if (own && own->brain.cooked_size == wanted->cooked_size &&
      memcmp(own->brain.cooked, wanted->cooked, wanted->cooked_size) == 0) {
    *binding = myr_binding_hold(own);
    return MYR_OK;
  }
  myr_brain *brain;
  MYR_TRY(myr_load_brain_copy(wanted, &p->world->host_allocator, &brain, &p->world->error));
  myr_status status = myr_binding_create(p, brain, true, binding, &p->world->error);
  myr_brain_destroy(brain);
  return status;
}

/* `bindings` gets two for each population. */
static myr_status prepare(myr_world *world, const myr_world *twin, myr_binding **bindings) {
  for (uint32_t i = 0; i < world->population_count; i++, bindings += 2) {
    myr_population *p = world->populations[i];
    MYR_TRY(bind_like(p, twin->populations[i]->binding, p->binding, &bindings[0]));
    MYR_TRY(bind_like(p, twin->populations[i]->next_binding, NULL, &bindings[1]));
  }
  MYR_TRY(myr_reserve_slots(world, twin->slot_count));
  for (const myr_clearance *c = twin->terrain ? twin->terrain->clearances : NULL; c; c = c->wider)
    MYR_TRY(myr_terrain_add_span(world->terrain, c->span, &world->error));
  return MYR_OK;
}

static void exchange(myr_binding **a, myr_binding **b) {
  myr_binding *held = *a;
  *a = *b;
  *b = held;
}

static void commit(myr_world *world, const myr_world *twin, myr_binding **bindings, char *packed) {
  bool is_recast = world->slot_count != twin->slot_count;
  for (uint32_t i = 0; i < world->slot_count; i++) {
    is_recast = is_recast || world->slots[i].generation != twin->slots[i].generation;
    if (i >= twin->slot_count)
      world->slots[i] = (myr_population_slot){0};
  }
  for (uint32_t i = 0; i < world->population_count; i++, bindings += 2) {
    exchange(&world->populations[i]->binding, &bindings[0]);
    exchange(&world->populations[i]->next_binding, &bindings[1]);
  }
  world->slot_count = twin->slot_count;
  world->castings += is_recast;
  if (world->terrain)
    myr_terrain_replace(world->terrain, twin->terrain->cells);
  myr_pack(twin, packed);
  myr_unpack(world, packed);
  myr_tell(world, (myr_input){.type = MYR_INPUT_JUMPED, .index = is_recast});
}

static myr_status copy_state(myr_world *world, const myr_world *twin, myr_arena *scratch) {
  uint32_t count = world->population_count * 2;
  myr_binding **bindings = MYR_TAKE(scratch, myr_binding *, count);
  char *packed = myr_arena_take(scratch, myr_packed_size(twin, false), 1);
  if (!packed)
    return myr_fail_memory(&world->error, "room to read a save");
  myr_status status = prepare(world, twin, bindings);
  if (status == MYR_OK)
    commit(world, twin, bindings, packed);
  for (uint32_t i = 0; i < count; i++)
    myr_binding_release(bindings[i]);
  return status;
}

myr_status myr_world_load(myr_world *world, const void *bytes, size_t size, myr_load_mode mode) {
  MYR_TRY(myr_refuse_mid_tick(world, "a save cannot be loaded"));
  MYR_TRY(myr_check_range(mode, MYR_LOAD_EXACT, MYR_LOAD_UPDATED, "the load mode", &world->error));
  myr_saved saved;
  myr_saved_world head;
  myr_world *twin = NULL;
  myr_status status = open_save(&saved, bytes, size, &world->host_allocator, &head, &world->error);
  if (status == MYR_OK)
    status = myr_check_match(&saved, &head, world, mode);
  if (status == MYR_OK && world->population_count &&
      world->populations[world->population_count - 1]->host.members.population.index >=
          head.slot_count)
    status =
        myr_fail(&world->error, MYR_INVALID, "this save is damaged: it miscounts its populations");
  if (status == MYR_OK)
    status = make_twin(world, &twin, &world->error);
  if (status == MYR_OK)
    status = myr_fill_world(&saved, &head, twin, mode == MYR_LOAD_UPDATED ? world : NULL);
  if (status == MYR_OK)
    status = copy_state(world, twin, &saved.arena);
  myr_world_destroy(twin);
  myr_arena_free(&saved.arena);
  return status;
}

/* ---- As a world of its own ---- */

static void ignore_rays(void *context, myr_world *world, const myr_ray_request *rays,
                        uint32_t count) {
  (void)context, (void)world, (void)rays, (void)count;
}

static void ignore_routes(void *context, myr_world *world, const myr_route_request *routes,
                          uint32_t count) {
  (void)context, (void)world, (void)routes, (void)count;
}

/* What the game brings to a saved world. With `is_mute`, nothing. */
typedef struct game {
  bool is_mute;
  myr_world_def def;
  const myr_task_def *tasks;
  uint32_t task_count;
} game;

static myr_status create_saved(myr_saved *saved, const myr_saved_world *head, const game *g,
                               myr_world **world) {
  myr_world_def def = g->def;
  myr_terrain_def map = {.size = sizeof map};
  MYR_VISIT(&saved->visitor, "def", MYR_PART_CLOCK, myr_world_shape_fields, &def);
  MYR_VISIT(&saved->visitor, "def", MYR_PART_CLOCK, myr_world_habit_fields, &def);
  MYR_VISIT(&saved->visitor, "map", MYR_PART_CLOCK, myr_map_fields, &map);
  const myr_entry *cells = myr_saved_find(saved, "cells"),
                  *state = myr_saved_find(saved, "game_state");
  if ((cells ? cells->head.size : 0) != (uint64_t)map.width * map.depth ||
      (state ? state->head.size : 0) != def.game_state_size)
    myr_saved_damaged(saved, "its definition is impossible");
  if (!g->is_mute &&
      (head->host_rays != !!def.request_rays || head->host_routes != !!def.request_routes))
    myr_saved_fail(
        saved,
        "the saved world had %srequest_rays and %srequest_routes, and the definition must too",
        head->host_rays ? "" : "no ", head->host_routes ? "" : "no ");
  if (g->is_mute) {
    def.request_rays = head->host_rays ? ignore_rays : NULL;
    def.request_routes = head->host_routes ? ignore_routes : NULL;
  }
  def.tag = head->tag;
  MYR_TRY(saved->status);
  MYR_TRY(create_blank(def, head->has_terrain ? &map : NULL, world, saved->error));
  (*world)->def.tag = head->has_own_tag ? head->tag : 0;
  return MYR_OK;
}

static myr_status use_game_tasks(myr_saved *saved, const game *g, const myr_population_def *def) {
  for (uint32_t i = 0; !g->is_mute && i < def->task_count; i++) {
    const char *name = def->tasks[i].name ? def->tasks[i].name : "";
    uint32_t found = 0;
    while (found < g->task_count && strcmp(myr_task_at(g->tasks, found).name, name) != 0)
      found++;
    if (found == g->task_count)
      return myr_fail(saved->error, MYR_INVALID,
                      "this save needs the game's task '%.255s', which is not in the table", name);
    myr_task_def *task = (myr_task_def *)&def->tasks[i]; /* the reader's own array */
    *task = myr_task_at(g->tasks, found);
    task->size = sizeof *task;
  }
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
    MYR_TRY(use_game_tasks(saved, g, &def));
    MYR_TRY(add_blank(*world, def, is_actor, i, saved->error));
  }
  return myr_fill_world(saved, head, *world, NULL);
}

static myr_status open_world(game g, const myr_world_def *def, const void *bytes, size_t size,
                             myr_world **world, myr_error *error) {
  myr_saved saved;
  myr_saved_world head;
  myr_world *made = *world = NULL;
  myr_world_def_init(&g.def, sizeof g.def);
  MYR_TRY(myr_sized_read(&g.def, sizeof g.def, def, "myr_world_def", error));
  MYR_TRY(myr_check_task_table(g.tasks, g.task_count, error));
  myr_status status = open_save(&saved, bytes, size, &g.def.allocator, &head, error);
  if (status == MYR_OK)
    status = make_saved(&saved, &head, &g, &made);
  myr_arena_free(&saved.arena);
  if (status != MYR_OK || !made) {
    myr_world_destroy(made);
    return status;
  }
  made->mutes_game = g.is_mute;
  *world = made;
  return MYR_OK;
}

myr_status myr_open_mute_world(const myr_world_def *def, const void *bytes, size_t size,
                               myr_world **world, myr_error *error) {
  return open_world((game){.is_mute = true}, def, bytes, size, world, error);
}

myr_status myr_world_create_from_save(const myr_world_def *def, const myr_task_def *tasks,
                                      uint32_t task_count, const void *bytes, size_t size,
                                      myr_world **world, myr_error *error) {
  return open_world((game){.tasks = tasks, .task_count = task_count}, def, bytes, size, world,
                    error);
}
