/* Seeded random calls on the whole of the core, with bad values among the good ones.
 *
 * C leaves the order of a call's arguments open, so a seed repeats only with the same compiler. */
#ifndef TESTS_MISUSE_H
#define TESTS_MISUSE_H

#include "village.h"

/* ---- values.c. Each `any` is a good value, or as often as the seed says a bad one. ---- */

enum { EXTENT = 24 }; /* metres: good positions are from 0 to this */

void begin_seed(uint64_t seed);
/* Fails unless all that `small_allocator` gave out has come back. */
void end_seed(void);
unsigned long long current_seed(void);

uint32_t below(uint32_t limit);
bool one_in(uint32_t odds);
bool is_bad_turn(void);
#define PICK(array) ((array)[below(COUNT_OF(array))])
#define OR_NULL(pointer) (is_bad_turn() ? NULL : (pointer))

float any_float(float low, float high);
/* For the values of a long column, where one bad value is enough. */
float good_float(float low, float high);
void fill_column(float *column, uint32_t count, float low, float high);
double any_dt(void);
uint32_t any_whole(uint32_t low, uint32_t high);
myr_time any_time(void);
myr_vec3 any_position(void);
myr_vec3 any_vector(float longest);
myr_area any_area(void);
const char *any_name(const char *good);
/* For a `size` field. A shorter struct is as an older caller's, but cannot be part of an array. */
uint32_t any_size(size_t size);
uint32_t any_item_size(size_t size);
myr_simd any_simd(void);
myr_jobs any_jobs(void);
/* It refuses large blocks, so a huge capacity is an error and not a long wait. */
myr_allocator small_allocator(void);
bool is_finite3(myr_vec3 v);

/* ---- calls.c. Every call goes through one of these, which count it. ---- */

#define CALL(function, ...) (note_call(#function), function(__VA_ARGS__))
/* For those that give a status and have nowhere to say more. */
#define STATUS(function, ...) note_status(#function, function(__VA_ARGS__))
/* Adds the `myr_error *`, in which a failure must name its cause. */
#define TRY(function, ...) close_error(#function, function(__VA_ARGS__, open_error()))
#define EXPECT(condition) ((condition) ? (void)0 : report_fault(#condition, __FILE__, __LINE__))

void note_call(const char *function);
myr_status note_status(const char *function, myr_status status);
myr_error *open_error(void);
myr_status close_error(const char *function, myr_status status);
bool is_failure(myr_status status);
void report_fault(const char *what, const char *file, int line);

typedef struct call_count {
  const char *function;
  uint64_t calls, successes, failures;
} call_count;

call_count count_calls(const char *function);

/* ---- A file each. They play the current seed. ---- */

void misuse_levels(void);
void misuse_ground(void);
void misuse_bodies(void);
void misuse_senses(void);
void misuse_air(void);
void misuse_brains(void);
void misuse_world(void);
void misuse_failing(void);

/* Values that several of those need. */
myr_terrain *any_terrain(void); /* never NULL */
myr_level *any_level(void);     /* likewise */
myr_obstacle any_obstacle(void);
myr_perch any_perch(void);
myr_sweep any_sweep(void);
myr_noise any_noise(void);
void read_mind(const myr_program *program, const void *mind);

/* ---- links.c ---- */

enum { MOST_WAYS = 4 }; /* links, and as many doors */

uint32_t any_keys(void);
myr_vec3 any_far_corner(myr_vec3 low); /* of a box */
const char *any_door_name(uint32_t door);
/* The links and doors last until the next call. */
void add_any_ways(myr_terrain_def *def);
void use_ways(myr_terrain *terrain);

#endif
