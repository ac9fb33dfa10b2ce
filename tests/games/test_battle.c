/* The battle sample, played by its generals and by a player. */
#include "samples/battle/battle.h"
#include "samples/games.h"
#include "support.h"

enum { RATE = 30, POPULATIONS = 6, MOST = 1400 };

static myr_scene *open_battle(void) {
  myr_scene *scene;
  myr_scene_def def = {
      .size = sizeof def, .path = SAMPLES "/battle/battle.scene.json", .games = sample_games};
  assert_ok(myr_scene_open(&def, &scene, NULL));
  return scene;
}

static const myr_members *members_at(myr_world *world, uint32_t nth) {
  return myr_population_members(world, myr_world_population(world, nth));
}

static const battle_unit *units_in(const myr_members *m) {
  return myr_population_column(m->world, m->population, "unit", MYR_COLUMN_BYTES);
}

/* Each side has infantry, archers and giants, in that order. */
static bool shoots(uint32_t nth) {
  return nth % 3 == 1;
}

/* The most who have struck one small unit by hand within the last two seconds. */
static uint32_t most_attackers(myr_world *world) {
  uint8_t counts[POPULATIONS][MOST] = {0};
  uint32_t most = 0;
  for (uint32_t nth = 0; nth < POPULATIONS; nth++) {
    const myr_members *m = members_at(world, nth);
    const myr_subject *victims =
        myr_population_column(world, m->population, "victim", MYR_COLUMN_SUBJECT);
    const battle_unit *units = units_in(m);
    for (uint32_t row = 0; !shoots(nth) && row < m->count; row++) {
      myr_subject victim = victims[row];
      if (victim.generation && victim.population % 3 != 2 &&
          myr_world_seconds(world) - units[row].struck_at <= 2)
        most += ++counts[victim.population][victim.slot] > most;
    }
  }
  return most;
}

static float distance_to_enemy(myr_world *world, myr_subject subject) {
  myr_vec3 position = inspect(world, subject).position;
  float least = INFINITY;
  for (uint32_t nth = subject.population < 3 ? 3 : 0, end = nth + 3; nth < end; nth++) {
    const myr_members *m = members_at(world, nth);
    const float *health = myr_population_column(world, m->population, "health", MYR_COLUMN_FLOAT);
    for (uint32_t row = 0; row < m->count; row++)
      least = health[row] > 0 ? fminf(least, ground_distance(position, at(m->x[row], m->z[row])))
                              : least;
  }
  return least;
}

typedef struct casualties {
  myr_subject subjects[MOST];
  uint32_t count;
} casualties;

/* Infantry who are falling back, and are still within reach of the enemy. */
static void note_wounded(myr_world *world, casualties *all) {
  for (uint32_t nth = 0; nth < POPULATIONS; nth += 3)
    for (uint32_t row = 0; row < members_at(world, nth)->count; row++) {
      myr_subject subject = myr_members_subject(members_at(world, nth), row);
      bool is_new = strcmp(inspect(world, subject).state, "fall_back") == 0;
      for (uint32_t i = 0; is_new && i < all->count; i++)
        is_new = !myr_subject_equal(all->subjects[i], subject);
      if (is_new && all->count < MOST && distance_to_enemy(world, subject) < 2)
        all->subjects[all->count++] = subject;
    }
}

TEST(attacks_are_spread_and_the_wounded_get_out) {
  myr_scene *scene = open_battle();
  myr_world *world = myr_scene_world(scene);
  static casualties wounded;
  uint32_t most = 0, clear = 0, alive = 0, seconds = IS_SANITIZED ? 33 : 38;
  for (uint32_t tick = 0; tick < seconds * RATE; tick += 3) {
    run_scene(scene, 3);
    most = (uint32_t)fmax(most, most_attackers(world));
    if (tick < (seconds - 15) * RATE) /* one in the thick of it creeps out at 0.3 m/s */
      note_wounded(world, &wounded);
  }
  for (uint32_t i = 0; i < wounded.count; i++)
    if (myr_member_row(world, wounded.subjects[i]) != MYR_NONE &&
        strcmp(inspect(world, wounded.subjects[i]).state, "dead") != 0) {
      alive++;
      clear += distance_to_enemy(world, wounded.subjects[i]) > 5;
    }
  print_message("at most %u attackers; of %u wounded, %u live and %u are clear\n", most,
                wounded.count, alive, clear);
  assert_in_range(most, 2, 8);
  assert_in_range(wounded.count, 10, MOST);
  assert_between((double)alive / wounded.count, 0.5, 1);
  assert_between((double)clear / alive, 0.9, 1);
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
  myr_scene_destroy(scene);
}

TEST(a_selection_of_every_kind_takes_an_order) {
  myr_scene *scene = open_battle();
  myr_world *world = myr_scene_world(scene);
  myr_subject selected[MOST];
  uint32_t count = 0, kinds = 0;
  run_scene(scene, RATE);
  battle_game.select(world, at(0, 0), at(200, 40));
  for (uint32_t nth = 0; nth < POPULATIONS; nth++)
    for (uint32_t row = 0; row < members_at(world, nth)->count; row++)
      if (units_in(members_at(world, nth))[row].is_selected) {
        selected[count++] = myr_members_subject(members_at(world, nth), row);
        kinds |= 1U << nth;
      }
  assert_int_equal(kinds, 7);
  battle_game.control(world, BATTLE_MARCH, at(40, 22));
  run_scene(scene, RATE * 4);
  myr_group_info info;
  assert_true(myr_group_get(world, myr_member_group(world, selected[0]), &info, sizeof info));
  assert_int_equal(info.slot_count, count);
  assert_int_equal(info.status, MYR_GROUP_MARCHING);
  assert_between(ground_distance(info.goal, at(40, 22)), 0, 0);
  assert_between(info.forward.x, -1, -0.8);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(attacks_are_spread_and_the_wounded_get_out),
          T(a_selection_of_every_kind_takes_an_order))
