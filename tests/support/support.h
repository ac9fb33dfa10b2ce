/* What the test suites share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "myriad/scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) static void name(void **state)
#define RUN_TESTS(...)                                                                             \
  int main(void) {                                                                                 \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;                                         \
  }
#define T cmocka_unit_test

#define assert_ok(call) assert_int_equal(call, MYR_OK)
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, wanted, margin)                                                         \
  assert_between(value, (wanted) - (margin), (wanted) + (margin))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Sanitized builds are about five times as slow, so they take fewer. */
#define SEEDS(count) (IS_SANITIZED ? ((count) + 3) / 4 : (count))

/* A seeded generator. */
uint32_t next_random(uint64_t *seed);
float random_between(uint64_t *seed, float low, float high);

/* Turns backticks into double quotes, so that JSON is legible in C. Lasts until the next call. */
const char *json(const char *text);
myr_brain *load_brain(const char *text);

/* Counts what it hands out, and fails the allocation numbered `fail_at`, from 1. */
typedef struct counter {
  size_t calls, fail_at, live_bytes, live_blocks;
  bool keeps_failing; /* every later one fails too */
  uint64_t digest;    /* of each live block's address and size */
} counter;
myr_allocator counting_allocator(counter *count);
/* For failing `calls` allocations in turn. A spread suits a slow call whose code another covers,
 * and is all that sanitized builds try. With MYRIAD_THOROUGH set, every one fails. */
typedef enum coverage { EVERY_ONE, A_SPREAD } coverage;
size_t failure_stride(size_t calls, coverage wanted);
/* Every block was given back, with the size that it was asked for. */
void assert_all_released(const counter *count);

#define DT (1.0 / 60)

myr_vec3 at(float x, float z);
float ground_distance(myr_vec3 a, myr_vec3 b);
myr_terrain *open_ground(uint32_t width, uint32_t depth, float cell_size);
/* All ground, with these materials too. Mud costs 4 and halves speed; fire has danger 1; dirt is
 * solid, costs 6 and has 10 hit points; rock is solid, has 50 and breaks into dirt. */
enum { MUD = 2, FIRE, EXIT, DIRT, ROCK, MATERIALS };
myr_terrain *varied_ground(uint32_t width, uint32_t depth, float cell_size);
void paint(myr_terrain *terrain, myr_material material, float x0, float z0, float x1, float z1);
bool is_solid_at(const myr_terrain *terrain, myr_vec3 position);
void add_wall(myr_terrain *terrain, float x0, float z0, float x1, float z1);

myr_world_def world_def(void);
/* Destroys `terrain`, which may be NULL, since the world copies it. */
myr_world *make_world(myr_world_def def, myr_terrain *terrain);
myr_population_def swarm_def(uint32_t count);
myr_population_id add_swarm(myr_world *world, myr_population_def def, const char *brain);
/* An actor with no brain, which only the test moves. */
myr_subject add_marker(myr_world *world, const char *name, myr_vec3 position);
void run_ticks(myr_world *world, uint32_t ticks);

myr_subject member(myr_world *world, myr_population_id population, uint32_t slot);
myr_member_info inspect(myr_world *world, myr_subject subject);
uint32_t live(myr_world *world, myr_population_id population);
uint32_t count_in_state(myr_world *world, myr_population_id population, const char *state);
uint32_t count_events(const myr_world *world, myr_event_type type);

typedef struct saved_game {
  char *bytes;
  size_t size;
} saved_game;

/* The caller frees the bytes. */
saved_game save_game(myr_world *world);
myr_scene *open_crowd(const myr_world_def *world);
void run_scene(myr_scene *scene, uint32_t ticks);

/* Walks to its goal, and ends in "arrived" or "failed". */
extern const char *const go_to_goal;
extern const char *const go_by_field; /* likewise */
extern const char *const go_to_exit;  /* likewise, to that material */
extern const char *const stand_idle;

#endif
