/* The spatial hash, sight, hearing and scheduling, and the calls of base.h. */
#include "misuse.h"

enum { MOST = 12 };

static myr_spatial_hash *any_hash(void) {
  myr_spatial_hash_def def;
  myr_spatial_hash *hash;
  CALL(myr_spatial_hash_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(MOST - 2, MOST + 9);
  def.cells_per_shape = any_whole(1, 9);
  def.cell_size = any_float(0.5F, 6);
  TRY(myr_spatial_hash_create, OR_NULL(&def), &hash);
  return hash;
}

static void use_hash(myr_spatial_hash *hash) {
  myr_shape shapes[MOST];
  for (uint32_t i = 0; i < MOST; i++)
    shapes[i] = (myr_shape){at(good_float(0, EXTENT), i), .category = 1U << i % 3, .id = i + 1};
  float half = any_float(0, 3);
  PICK(shapes) = (myr_shape){any_position(), {half, 0, half}, any_float(0, 2), any_whole(1, 2), 5};
  if (one_in(2))
    TRY(myr_spatial_hash_build, hash, shapes, below(MOST + 1));
  uint32_t found[MOST], capacity = below(MOST + 1), categories = any_whole(1, 7);
  myr_neighbour nearest[MOST];
  myr_pair pairs[MOST];
  EXPECT(CALL(myr_spatial_hash_within, hash, any_position(), any_float(0, 9), categories, found,
              capacity) <= MOST);
  uint32_t count = CALL(myr_spatial_hash_nearest, hash, any_position(), any_float(0, 30),
                        categories, nearest, capacity);
  EXPECT(count <= capacity);
  for (uint32_t i = 0; i < count; i++)
    EXPECT(nearest[i].index < MOST && nearest[i].distance >= (i ? nearest[i - 1].distance : 0));
  EXPECT(CALL(myr_spatial_hash_pairs, hash, any_float(0, 9), categories, pairs, capacity) <=
         MOST * (MOST - 1) / 2);
}

static myr_sight *any_sight(void) {
  myr_sight_def def;
  myr_sight *sight;
  CALL(myr_sight_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.categories = any_whole(1, 7);
  def.field_of_view = any_float(1, 6.28F);
  def.candidates = any_whole(4, 8);
  def.memory_capacity = any_whole(1, 4);
  def.memory_seconds = any_float(0, 2);
  def.interval = any_float(0, 0.2F);
  def.ray_capacity = any_whole(8, 40);
  def.ray_timeout = any_float(0.1F, 1);
  TRY(myr_sight_create, OR_NULL(&def), &sight);
  return sight;
}

typedef struct watchers {
  uint64_t ids[MOST];
  float x[MOST], y[MOST], z[MOST], facing[MOST], range[MOST];
  myr_time due[MOST], looked[MOST];
  myr_sighting memory[MOST * MYR_MAX_MEMORY];
} watchers;

static uint32_t find_any_row(void *context, uint64_t id) {
  return any_whole(0, MOST - 1);
}

static myr_observers any_observers(watchers *w) {
  myr_observers observers;
  for (uint32_t i = 0; i < MOST; i++)
    w->ids[i] = one_in(9) ? any_whole(1, MOST) : i + 1;
  fill_column(w->x, MOST, 0, EXTENT);
  fill_column(w->y, MOST, 0, 2);
  fill_column(w->z, MOST, 0, EXTENT);
  fill_column(w->facing, MOST, -1, 1);
  fill_column(w->range, MOST, 0, EXTENT);
  CALL(myr_observers_init, &observers, sizeof observers);
  return (myr_observers){.size = any_size(sizeof observers),
                         .count = below(MOST + 1),
                         .ids = OR_NULL(w->ids),
                         .x = w->x,
                         .y = OR_NULL(w->y),
                         .z = w->z,
                         .facing_x = one_in(2) ? w->facing : NULL,
                         .facing_z = OR_NULL(w->facing),
                         .range = OR_NULL(w->range),
                         .due = OR_NULL(w->due),
                         .looked = OR_NULL(w->looked),
                         .memory = OR_NULL(w->memory),
                         .find_row = one_in(2) ? find_any_row : NULL};
}

static void use_sight(myr_sight *sight, watchers *w, const myr_spatial_hash *targets,
                      const myr_terrain *terrain) {
  myr_observers observers = any_observers(w);
  myr_sight_ray rays[MOST];
  if (!is_bad_turn())
    CALL(myr_sight_begin, sight, any_time(), any_dt());
  uint32_t steps = any_whole(0, MOST), capacity = below(MOST);
  EXPECT(CALL(myr_sight_look, sight, &observers, targets, steps, any_whole(0, 40)) <= steps);
  uint32_t count = CALL(myr_sight_take_rays, sight, rays, capacity);
  EXPECT(count <= capacity);
  for (uint32_t i = 0; i < count; i++) {
    EXPECT(is_finite3(rays[i].from) && is_finite3(rays[i].to));
    STATUS(myr_sight_answer, sight, rays[i].ticket + any_whole(0, 0), one_in(2));
  }
  STATUS(myr_sight_answer, sight, any_whole(0, 99), true);
  EXPECT(CALL(myr_sight_cast, sight, OR_NULL(terrain), steps) <= steps);
  if (one_in(4))
    observers = any_observers(w);
  CALL(myr_sight_remember, sight, &observers);
  EXPECT(CALL(myr_sight_crowded_looks, sight) == 0);
  EXPECT(is_finite3(w->memory[below(MOST)].position));
}

myr_noise any_noise(void) {
  return (myr_noise){any_position(), any_float(0, 2), any_whole(1, 3)};
}

static myr_inbox *any_inbox(void) {
  myr_inbox_def def;
  myr_inbox *inbox;
  CALL(myr_inbox_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(1, 5);
  def.lifetime = any_float(0.1F, 2);
  TRY(myr_inbox_create, OR_NULL(&def), &inbox);
  return inbox;
}

static void deliver_inbox(myr_inbox *inbox) {
  enum { ROWS = MOST * 2 };
  float x[ROWS], y[ROWS], z[ROWS], range[ROWS];
  uint32_t cursors[ROWS];
  myr_heard loudest[ROWS] = {0};
  myr_hearers hearers;
  fill_column(x, ROWS, 0, EXTENT);
  fill_column(y, ROWS, 0, 2);
  fill_column(z, ROWS, 0, EXTENT);
  fill_column(range, ROWS, 0, EXTENT);
  for (uint32_t i = 0; i < ROWS; i++)
    cursors[i] = myr_inbox_sequence(inbox) - any_whole(0, 4);
  CALL(myr_hearers_init, &hearers, sizeof hearers);
  hearers = (myr_hearers){
      any_size(sizeof hearers), below(ROWS + 1), x, OR_NULL(y), z, OR_NULL(range), OR_NULL(cursors),
      OR_NULL(loudest),         any_whole(1, 3)};
  CALL(myr_inbox_deliver, inbox, &hearers);
  EXPECT(is_finite3(PICK(loudest).noise.position));
}

static void use_inbox(myr_inbox *inbox) {
  deliver_inbox(inbox);
  uint32_t cursor = CALL(myr_inbox_sequence, inbox) - any_whole(0, 4);
  TRY(myr_inbox_post, inbox, any_noise(), any_time());
  CALL(myr_inbox_expire, inbox, any_time());
  const myr_heard *heard =
      CALL(myr_inbox_listen, inbox, &cursor, any_position(), any_float(0, 30), any_whole(1, 3));
  EXPECT(!heard || (is_finite3(heard->noise.position) && isfinite(heard->noise.loudness)));
  EXPECT(CALL(myr_inbox_overwrites, inbox) <= myr_inbox_sequence(inbox));
}

static void use_schedule(myr_admission *admission, watchers *w) {
  uint32_t rows[MOST], count = below(MOST + 1), limit = any_whole(0, MOST);
  if (one_in(2))
    CALL(myr_admission_begin, admission, any_time(), any_dt());
  uint32_t admitted = CALL(myr_admission_take, admission, w->due, count, limit, rows);
  EXPECT(admitted <= limit && admitted <= count);
  for (uint32_t i = 0; i < admitted; i++)
    EXPECT(rows[i] < count);
  myr_time interval = any_whole(0, 99999);
  myr_time jittered = CALL(myr_time_jitter, interval, any_whole(0, UINT32_MAX - 1));
  EXPECT(fabs((double)(int32_t)(jittered - interval)) <= interval * 0.2 + 2);
  myr_vec3 foci[] = {any_position(), any_position()};
  myr_tier_limits limits = {any_float(0, 5), any_float(5, 9), any_float(0, 2)};
  uint8_t tiers[MOST] = {(uint8_t)any_whole(0, MYR_TIER_FAR)};
  CALL(myr_tiers_update, limits, foci, below(3), w->x, OR_NULL(w->y), w->z, MOST, tiers);
  EXPECT(PICK(tiers) <= MYR_TIER_FAR);
}

static void use_base(void) {
  uint32_t n = any_whole(0, 9);
  EXPECT(*CALL(myr_version, ) && *CALL(myr_status_name, (myr_status)(n - 5)));
  EXPECT(CALL(myr_time_to_seconds, CALL(myr_time_from_seconds, any_dt() * 1e5)) < 10.4F * 3600);
  EXPECT(CALL(myr_simd_name, (myr_simd)n) || !CALL(myr_simd_available, (myr_simd)n));
  EXPECT(!CALL(myr_work_name, (myr_work)n) == (n > MYR_WORK_POINTS));
  EXPECT(!CALL(myr_stage_name, (myr_stage)n) == (n > MYR_STAGE_PUBLISH));
  EXPECT(!CALL(myr_walk_status_name, (myr_walk_status)n) == (n > MYR_WALK_HELD_UP));
  EXPECT(!CALL(myr_perch_failure_name, (myr_perch_failure)n) == (n > MYR_PERCH_TOO_FAR));
}

static void mark(void *data, uint32_t index) {
  ((uint8_t *)data)[index]++;
}

static void use_pool(void) {
  const uint32_t threads[] = {0, 1, 2, 257, UINT32_MAX};
  myr_allocator allocator = small_allocator();
  myr_pool *pool;
  uint8_t marks[3] = {0};
  TRY(myr_pool_create, PICK(threads), OR_NULL(&allocator), &pool);
  myr_jobs jobs = CALL(myr_pool_jobs, pool);
  if (jobs.run) {
    jobs.run(jobs.context, mark, marks, 0);
    jobs.run(jobs.context, mark, marks, 2);
    EXPECT(marks[0] == 1 && marks[1] == 1 && marks[2] == 0);
  }
  CALL(myr_pool_destroy, pool);
}

void misuse_senses(void) {
  static watchers w;
  myr_admission admission = {0};
  myr_terrain *terrain = any_terrain();
  myr_spatial_hash *hash = any_hash();
  myr_sight *sight = any_sight();
  myr_inbox *inbox = any_inbox();
  w = (watchers){0};
  for (uint32_t round = 0; round < 60; round++) {
    if (hash)
      use_hash(hash);
    if (hash && sight)
      use_sight(sight, &w, hash, terrain);
    if (inbox)
      use_inbox(inbox);
    use_schedule(&admission, &w);
    use_base();
  }
  use_pool();
  CALL(myr_inbox_destroy, inbox);
  CALL(myr_sight_destroy, sight);
  CALL(myr_spatial_hash_destroy, hash);
  myr_terrain_destroy(terrain);
}
