#include "misuse.h"

#include <float.h>

static uint64_t seed, random_state;
static uint32_t odds_of_bad;
static counter memory;

void begin_seed(uint64_t new_seed) {
  const uint32_t odds[] = {8, 25, 80, 400};
  seed = new_seed;
  random_state = new_seed * 0x9e3779b97f4a7c15ULL;
  odds_of_bad = PICK(odds);
  memory = (counter){0};
}

void end_seed(void) {
  EXPECT(!memory.live_blocks && !memory.live_bytes && !memory.digest);
}

unsigned long long current_seed(void) {
  return seed;
}

uint32_t below(uint32_t limit) {
  return limit ? next_random(&random_state) % limit : 0;
}

bool one_in(uint32_t odds) {
  return below(odds) == 0;
}

bool is_bad_turn(void) {
  return one_in(odds_of_bad);
}

/* The round numbers are the library's limits, where a value is extreme and still allowed. */
static float bad_float(void) {
  const float values[] = {NAN,    INFINITY, FLT_MAX, 1e30F, 1e19F, 5e9F,   1e9F,
                          1e6F,   999999,   1000,    100,   1,     0.001F, 1e-10F,
                          1e-20F, 1e-30F,   FLT_MIN, 0,     0,     1e-42F, FLT_TRUE_MIN};
  float value = PICK(values);
  return one_in(3) ? -value : value;
}

/* Whole numbers are common, since they make points coincide and lie on the edges of cells. */
float good_float(float low, float high) {
  float value = random_between(&random_state, low, high);
  return one_in(4) && floorf(value) >= low ? floorf(value) : value;
}

float any_float(float low, float high) {
  return is_bad_turn() ? bad_float() : good_float(low, high);
}

void fill_column(float *column, uint32_t count, float low, float high) {
  for (uint32_t i = 0; i < count; i++)
    column[i] = good_float(low, high);
  while (count && is_bad_turn())
    column[below(count)] = bad_float();
}

double any_dt(void) {
  const double beyond_floats[] = {DBL_MAX, DBL_TRUE_MIN, 1e300};
  return is_bad_turn() && one_in(4) ? PICK(beyond_floats) : any_float(0.01F, 0.12F);
}

uint32_t any_whole(uint32_t low, uint32_t high) {
  const uint32_t values[] = {0,          high + 1,       255,       256,
                             65536,      1U << 22,       1U << 24,  0x7fffffff,
                             0x80000000, UINT32_MAX - 1, UINT32_MAX};
  return is_bad_turn() ? PICK(values) : low + below(high - low + 1);
}

myr_time any_time(void) {
  static myr_time now;
  now = is_bad_turn() ? any_whole(0, 1) - below(5000) : now + below(4000);
  return now;
}

myr_vec3 any_position(void) {
  myr_vec3 v = {good_float(0, EXTENT), good_float(0, 6), good_float(0, EXTENT)};
  while (is_bad_turn())
    *(one_in(3) ? &v.y : one_in(2) ? &v.x : &v.z) = bad_float();
  return v;
}

myr_vec3 any_vector(float longest) {
  float scale = any_float(0, longest);
  myr_vec3 v = {good_float(-1, 1), good_float(-1, 1), good_float(-1, 1)};
  return (myr_vec3){v.x * scale, v.y * scale, v.z * scale};
}

myr_area any_area(void) {
  myr_vec3 corner = any_position();
  float width = any_float(0, 4);
  return (myr_area){corner.x, corner.z, corner.x + width, corner.z + any_float(0, 4)};
}

const char *any_name(const char *good) {
  static char too_long[5000];
  memset(too_long, 'x', sizeof too_long - 1);
  const char *const names[] = {NULL, NULL, "", "%s%n", "\xff\xfe", "/", "run/", "x", too_long};
  return is_bad_turn() ? PICK(names) : good;
}

uint32_t any_item_size(size_t size) {
  const uint32_t sizes[] = {0, 1, 4, 8, size - 1, size - 4, size + 1, size + 8, UINT32_MAX};
  return is_bad_turn() && one_in(2) ? PICK(sizes) : size;
}

uint32_t any_size(size_t size) {
  enum { THROUGH_THE_ALLOCATOR = 32 };
  if (size > THROUGH_THE_ALLOCATOR && is_bad_turn() && one_in(2))
    return THROUGH_THE_ALLOCATOR + below(size - THROUGH_THE_ALLOCATOR) / 4 * 4;
  return any_item_size(size);
}

myr_simd any_simd(void) {
  return (myr_simd)(is_bad_turn() ? any_whole(2, 6) : below(2));
}

static void run_backwards(void *context, myr_job_fn *job, void *data, uint32_t count) {
  while (count--)
    job(data, count);
}

myr_jobs any_jobs(void) {
  return (myr_jobs){one_in(2) ? run_backwards : NULL, NULL};
}

static void *allocate_small(void *context, size_t size, size_t alignment) {
  return size > 1 << 20 ? NULL : counting_allocator(&memory).allocate(context, size, alignment);
}

myr_allocator small_allocator(void) {
  myr_allocator allocator = counting_allocator(&memory);
  allocator.allocate = allocate_small;
  return allocator;
}

bool is_finite3(myr_vec3 v) {
  return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
