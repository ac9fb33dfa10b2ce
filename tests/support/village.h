/* The game of fixtures/v1/village.scene.json, a small world with a little of everything. The
 * fixtures were made with these columns, this state and this task, so those must not change. */
#ifndef TESTS_VILLAGE_H
#define TESTS_VILLAGE_H

#include "support.h"

#define FIXTURES SAMPLES "/../tests/fixtures/v1"

typedef struct village_state {
  uint32_t ticks, shifts_worked, cells_broken;
  char motto[12];
} village_state;

enum { VILLAGE_GOLD, VILLAGE_SHIFTS, VILLAGE_FRIEND, VILLAGE_SPOT, VILLAGE_BADGE };

/* A shift takes a second, and is paid at its end. */
static inline void village_work(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    float *worked = batch->memory[i];
    *worked += batch->dt[i];
    if (*worked < 1)
      continue;
    ((float *)batch->columns[VILLAGE_GOLD])[batch->rows[i]] += batch->arguments[0].numbers[i];
    ((int32_t *)batch->columns[VILLAGE_SHIFTS])[batch->rows[i]]++;
    ((village_state *)myr_world_game_state(myr_task_members(batch)->world))->shifts_worked++;
    batch->results[i] = MYR_SUCCEEDED;
  }
}

static inline myr_status village_start(myr_world *world, myr_error *error) {
  village_state *state = myr_world_game_state(world);
  snprintf(state->motto, sizeof state->motto, "dig in");
  return MYR_OK;
}

static inline void village_tick(myr_world *world, float dt) {
  village_state *state = myr_world_game_state(world);
  state->ticks++;
  state->cells_broken += count_events(world, MYR_EVENT_CELL_BROKEN);
}

static inline const myr_game *village_game(void) {
  static const myr_argument_spec pay = {"pay", MYR_ARGUMENT_NUMBER, .number = 1};
  static const myr_task_def work = {.size = sizeof work,
                                    .name = "work",
                                    .step = village_work,
                                    .arguments = &pay,
                                    .argument_count = 1,
                                    .memory_size = sizeof(float)};
  static const myr_column_spec columns[] = {{"gold", MYR_COLUMN_FLOAT},
                                            {"shifts", MYR_COLUMN_INT32},
                                            {"friend", MYR_COLUMN_SUBJECT},
                                            {"spot", MYR_COLUMN_POINT},
                                            {"badge", MYR_COLUMN_BYTES, 3, "new"}};
  static const myr_game game = {.size = sizeof game,
                                .name = "village",
                                .tasks = &work,
                                .task_count = 1,
                                .columns = columns,
                                .column_count = COUNT_OF(columns),
                                .state_size = sizeof(village_state),
                                .start = village_start,
                                .tick = village_tick};
  return &game;
}

/* A myr_complete_fn. */
static inline void give_village_tasks(void *context, myr_population_def *def) {
  def->tasks = village_game()->tasks;
  def->task_count = village_game()->task_count;
}

/* Its queues are short, so that it is quick to make. `allocator` may be NULL. */
static inline myr_world_def village_def(const myr_allocator *allocator) {
  myr_world_def def = world_def();
  def.allocator = allocator ? *allocator : def.allocator;
  def.tag = 7;
  def.command_capacity = 64;
  def.event_capacity = 256;
  return def;
}

static inline myr_status open_village_as(const myr_game *game, myr_world_def world,
                                         myr_scene **scene, myr_error *error) {
  myr_scene_def def = {.size = sizeof def,
                       .path = FIXTURES "/village.scene.json",
                       .world = &world,
                       .games = (const myr_game *[]){game, NULL}};
  return myr_scene_open(&def, scene, error);
}

static inline myr_scene *open_village(const myr_allocator *allocator) {
  myr_scene *scene;
  myr_error error;
  if (open_village_as(village_game(), village_def(allocator), &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static inline myr_brain *load_fixture_brain(const char *name) {
  char path[sizeof FIXTURES + 64];
  myr_brain *brain;
  myr_error error;
  snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
  if (myr_brain_load_file(path, NULL, &brain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return brain;
}

#endif
