/* The course of a siege: setting it up, the player's controls, waves, and its end. */
#include "samples/siege/rules.h"

#include <stdio.h>
#include <string.h>

const enemy_kind siege_enemies[ENEMY_KINDS] = {
    {"basic", 14, 200}, {"ants", 1, 3000}, {"monsters", MONSTER_HEALTH, 4}};

static const weapon cannon = {.range = 25, .splash = 2.5F, .damage = 40, .blast = 12};

static void adjust(myr_population_def *def) {
  static const float core_health = CORE_HEALTH, player_health = PLAYER_HEALTH;
  static const myr_column_spec columns[][2] = {
      {{"health", MYR_COLUMN_FLOAT, 0, &siege_enemies[0].health}},
      {{"health", MYR_COLUMN_FLOAT, 0, &siege_enemies[1].health}},
      {{"health", MYR_COLUMN_FLOAT, 0, &siege_enemies[MONSTERS].health},
       {"flank", MYR_COLUMN_POINT, 0, NULL}},
      {{"health", MYR_COLUMN_FLOAT, 0, &core_health}},
      {{"health", MYR_COLUMN_FLOAT, 0, &player_health}}};
  uint32_t kind = 0;
  while (kind < ENEMY_KINDS && strcmp(def->name, siege_enemies[kind].name) != 0)
    kind++;
  def->columns = columns[kind + (kind == ENEMY_KINDS && strcmp(def->name, "core") != 0)];
  def->column_count = kind == MONSTERS ? 2 : 1;
  def->events = 0; /* the rules read only broken cells, which are always reported */
}

static myr_status start(myr_world *world, myr_error *error) {
  static const char *const materials[] = {"barricade", "gate", "open_gate", "turret", "napalm"};
  const char *missing = members_called(world, "core") ? NULL : "core";
  for (size_t i = 0; !missing && i < sizeof materials / sizeof *materials; i++)
    missing = material_called(world, materials[i]) == MYR_NONE ? materials[i] : NULL;
  if (missing) {
    snprintf(error->message, sizeof error->message, "a siege needs %s called '%s'",
             *missing == 'c' ? "an actor" : "a material", missing);
    return MYR_INVALID;
  }
  siege_find_turrets(world);
  return MYR_OK;
}

static void call_wave(myr_world *world) {
  uint64_t number = ++state_of(world)->waves;
  myr_wave wave;
  myr_wave_init(&wave, sizeof wave);
  wave.hidden_from = MYR_CATEGORY_ACTOR;
  for (const enemy_kind *kind = siege_enemies; kind < siege_enemies + ENEMY_KINDS; kind++) {
    uint64_t count = number * kind->each_wave;
    wave.count = count < MYR_MAX_CAPACITY ? (uint32_t)count : MYR_MAX_CAPACITY;
    myr_population_spawn_wave(world, myr_world_find_population(world, kind->name), &wave);
  }
}

static void shoot(const myr_members *player, myr_vec3 to) {
  myr_vec3 from = position_of(player, 0);
  float distance = distance_between(from, to);
  float share = distance > cannon.range ? cannon.range / distance : 1;
  siege_shell(player->world, from,
              (myr_vec3){from.x + (to.x - from.x) * share, 0, from.z + (to.z - from.z) * share},
              cannon);
}

static void control(myr_world *world, uint32_t index, myr_vec3 point) {
  const myr_members *player = members_called(world, "player");
  myr_area map = myr_terrain_bounds(myr_world_terrain(world));
  bool is_on_map = point.x >= map.x0 && point.x < map.x1 && point.z >= map.z0 && point.z < map.z1;
  if (state_of(world)->has_fallen || (index != SIEGE_WAVE && !is_on_map))
    return;
  if (index == SIEGE_WAVE)
    call_wave(world);
  else if (index > SIEGE_SHOOT)
    siege_build(world, (siege_control)index, point);
  else if (player && player->count && index == SIEGE_SHOOT)
    shoot(player, point);
  else if (player && player->count)
    myr_member_set_goal(world, myr_members_subject(player, 0), &point);
}

/* A player who is killed starts again from home. */
static void revive_player(myr_world *world) {
  const myr_members *player = members_called(world, "player");
  myr_member_info info;
  if (!player || !player->count || *health_of(player, 0) > 0)
    return;
  myr_subject subject = myr_members_subject(player, 0);
  myr_member_inspect(world, subject, &info, sizeof info);
  myr_terrain_nearest_open(myr_world_terrain(world), info.home, player->radius[0], 20, &info.home,
                           NULL);
  myr_member_teleport(world, subject, info.home);
  myr_member_set_goal(world, subject, NULL);
  *health_of(player, 0) = PLAYER_HEALTH;
  state_of(world)->deaths++;
}

static void count_broken_walls(myr_world *world) {
  myr_event event;
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    state_of(world)->walls_destroyed +=
        event.type == MYR_EVENT_CELL_BROKEN &&
        myr_terrain_material(myr_world_terrain(world), event.material)->unforeseen;
}

static void tick(myr_world *world, float dt) {
  siege_state *state = state_of(world);
  const myr_members *core = members_called(world, "core");
  for (siege_burst *burst = state->bursts; burst < state->bursts + SIEGE_BURSTS; burst++)
    burst->seconds_left = burst->seconds_left > dt ? burst->seconds_left - dt : 0;
  if (state->has_fallen)
    return;
  count_broken_walls(world);
  if (core && core->count && *health_of(core, 0) > 0) {
    revive_player(world);
    siege_burn(world, dt);
    siege_run_works(world, dt);
    return;
  }
  myr_population_id id;
  state->has_fallen = true;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++)
    state->has_fallen &= myr_population_pause(world, id, true) == MYR_OK;
}

static const myr_control controls[] = {
    {"Move", "Sends the player there. Gates open for the player alone.", true},
    {"Shoot", "Fires the player's cannon, up to 25 m.", true},
    {"Dig", "Clears dirt, or anything that you have built.", true},
    {"Wall", "Builds a barricade.", true},
    {"Gate", "Builds a gate, on open ground or in a barricade.", true},
    {"Turret", "Builds a turret, which fires over walls.", true},
    {"Napalm", "Sets the ground alight for 15 seconds.", true},
    {"Call a wave", "Brings the next wave now.", false}};

const myr_game siege_game = {.size = sizeof siege_game,
                             .name = "siege",
                             .tasks = siege_tasks,
                             .task_count = SIEGE_TASKS,
                             .state_size = sizeof(siege_state),
                             .adjust = adjust,
                             .start = start,
                             .tick = tick,
                             .draw = siege_draw,
                             .figures = siege_figures,
                             .controls = controls,
                             .control_count = sizeof controls / sizeof *controls,
                             .control = control};
