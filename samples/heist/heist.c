#include "samples/heist/heist.h"

#include "myriad/myriad.h"

#include <math.h>
#include <stdio.h>

enum { MOST_WOUNDS = 10, SIGHTINGS = 8, RELOAD_SECONDS = 3, THROW_METRES = 12 };

/* The first member of that name, which is nobody once it has retired. */
static myr_subject actor(myr_world *world, const char *name) {
  return myr_population_subject(world, myr_world_find_population(world, name), 0);
}

static myr_vec3 place_of(myr_world *world, const char *name) {
  myr_member_info info = {0};
  myr_member_inspect(world, actor(world, name), &info, sizeof info);
  return info.position;
}

static float metres_between(myr_vec3 a, myr_vec3 b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static bool player_is_at(myr_world *world, const char *name) {
  return metres_between(place_of(world, "player"), place_of(world, name)) < 1.5F;
}

static myr_status start_heist(myr_world *world, myr_error *error) {
  static const char *const names[] = {"player", "van", "keys", "gold"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (!actor(world, names[i]).generation) {
      snprintf(error->message, sizeof error->message, "a heist needs an actor called '%s'",
               names[i]);
      return MYR_INVALID;
    }
  return MYR_OK;
}

/* A guard's task. Its brain has made sure that the player is in sight. */
static void shoot_at_player(const myr_task_batch *batch) {
  heist_state *state = myr_world_game_state(myr_task_members(batch)->world);
  state->wounds += batch->count;
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = MYR_SUCCEEDED;
}

/* The shot is heard, and guards' routes keep away from where it came from. */
static void shoot_at_guard(myr_world *world, myr_vec3 aim) {
  myr_vec3 from = place_of(world, "player");
  myr_memory seen[SIGHTINGS];
  uint32_t count = myr_member_memory(world, actor(world, "player"), seen, SIGHTINGS), hit = 0;
  while (hit < count && !(seen[hit].visible && metres_between(seen[hit].position, aim) < 2))
    hit++;
  if (hit < count)
    myr_member_retire(world, seen[hit].subject);
  myr_world_post_noise(world, (myr_noise){from, 2.5F, MYR_ALL_CATEGORIES});
  myr_world_add_influence(world, myr_world_find_influence(world, "gunfire"), &from, NULL, 1);
}

static void use_control(myr_world *world, uint32_t index, myr_vec3 point) {
  heist_state *state = myr_world_game_state(world);
  if (index == HEIST_MOVE) {
    myr_member_set_goal(world, actor(world, "player"), &point);
  } else if (index == HEIST_SHOOT && state->seconds_to_reload <= 0) {
    state->seconds_to_reload = RELOAD_SECONDS;
    shoot_at_guard(world, point);
  } else if (index == HEIST_THROW &&
             metres_between(place_of(world, "player"), point) <= THROW_METRES) {
    myr_world_post_noise(world, (myr_noise){point, 1, MYR_ALL_CATEGORIES});
  }
}

/* After an escape or an arrest, the player starts again from the van. */
static void tick_heist(myr_world *world, float dt) {
  heist_state *state = myr_world_game_state(world);
  myr_subject player = actor(world, "player");
  state->seconds_to_reload -= state->seconds_to_reload > 0 ? dt : 0;
  if (!state->has_keys && player_is_at(world, "keys"))
    state->has_keys = myr_member_set_keys(world, player, UINT32_MAX) == MYR_OK;
  state->has_gold |= player_is_at(world, "gold");
  bool has_escaped = state->has_gold && player_is_at(world, "van");
  if (!has_escaped && state->wounds < MOST_WOUNDS)
    return;
  *state = (heist_state){.escapes = state->escapes + has_escaped,
                         .arrests = state->arrests + !has_escaped};
  myr_member_teleport(world, player, place_of(world, "van"));
  myr_member_set_goal(world, player, NULL);
  myr_member_set_keys(world, player, 0);
}

static void list_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const heist_state *state = myr_world_game_state(world);
  const myr_figure figures[] = {{NULL, "health", MOST_WOUNDS - (double)state->wounds},
                                {NULL, "keys", state->has_keys},
                                {NULL, "gold", state->has_gold},
                                {NULL, "escapes", state->escapes},
                                {NULL, "arrests", state->arrests}};
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
    emit(sink, &figures[i]);
}

static const myr_task_def heist_tasks[] = {
    {.size = sizeof(myr_task_def), .name = "shoot", .step = shoot_at_player}};

static const myr_control heist_controls[] = {
    {"Move", "Sends the thief there. Fetch the keys, then the gold, and return to the van.", true},
    {"Shoot", "Fells a guard there who is in sight, and makes a great noise.", true},
    {"Throw a coin", "Makes a small noise there, up to 12 m away.", true}};

const myr_game heist_game = {.size = sizeof heist_game,
                             .name = "heist",
                             .tasks = heist_tasks,
                             .task_count = 1,
                             .state_size = sizeof(heist_state),
                             .start = start_heist,
                             .tick = tick_heist,
                             .figures = list_figures,
                             .controls = heist_controls,
                             .control_count = sizeof heist_controls / sizeof *heist_controls,
                             .control = use_control};
