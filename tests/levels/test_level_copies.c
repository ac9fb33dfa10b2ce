/* Other ways to the same level: its file, another order of triangles, and baking a part again. */
#include "base/vec3.h"
#include "level/level.h"
#include "mesh_builder.h"

static built_mesh m, other;

static myr_vec3 middle_for(uint64_t seed) {
  return seed % 3 ? (myr_vec3){0} : (myr_vec3){5000, -40, -5000};
}

static myr_bake_def varied(const built_mesh *mesh, uint64_t seed) {
  static const float cells[] = {0.25F, 0.2F, 0.125F, 0.25F, 1.5F}, steps[] = {0.4F, 0.9F, 1.5F, 0};
  myr_bake_def def = bake_def_of(mesh);
  def.cell_size = cells[seed % COUNT_OF(cells)];
  def.step_height = steps[seed % COUNT_OF(steps)];
  def.is_navmesh = seed % 7 == 0;
  return def;
}

static myr_level *bake_yard(uint64_t seed) {
  uint64_t random = seed;
  m.count = 0;
  add_yard(&m, &random, middle_for(seed));
  return bake_level(varied(&m, seed));
}

static saved_game file_of(const myr_level *level) {
  size_t size = myr_level_save(level, NULL, 0);
  saved_game file = {malloc(size), size};
  assert_int_equal(myr_level_save(level, file.bytes, size), size);
  return file;
}

/* Destroys the second. */
static void assert_same_level(const myr_level *wanted, myr_level *level) {
  saved_game a = file_of(wanted), b = file_of(level);
  assert_int_equal(a.size, b.size);
  assert_true(memcmp(a.bytes, b.bytes, a.size) == 0);
  assert_int_equal(wanted->digest, level->digest);
  assert_true(memcmp(wanted->blocks, level->blocks,
                     myr_blocks_along(level->width) * myr_blocks_along(level->depth) *
                         sizeof *level->blocks) == 0);
  free(a.bytes);
  free(b.bytes);
  myr_level_destroy(level);
}

/* Loading also checks every rule of a level. */
TEST(files_copies_and_shuffled_triangles_give_the_same_level) {
  for (uint64_t seed = 1; seed <= SEEDS(60); seed++) {
    myr_level *level = bake_yard(seed), *again;
    saved_game file = file_of(level);
    assert_ok(myr_level_load(file.bytes, file.size, NULL, &again, NULL));
    assert_same_level(level, again);
    assert_ok(myr_level_copy(level, NULL, &again, NULL));
    assert_same_level(level, again);
    other.count = m.count;
    for (uint32_t i = 0; i < m.count; i++) {
      uint32_t from = (uint32_t)(i * 7919ULL % m.count);
      memcpy(other.corners + i * 3, m.corners + from * 3, 3 * sizeof(myr_vec3));
      other.materials[i] = m.materials[from];
    }
    assert_same_level(level, bake_level(varied(&other, seed)));
    free(file.bytes);
    myr_level_destroy(level);
  }
}

/* The change may lie past the level's edge, and above or below all of it. */
TEST(baking_a_part_again_equals_baking_the_whole) {
  for (uint64_t seed = 1; seed <= SEEDS(100); seed++) {
    uint64_t random = seed * 977;
    myr_level *before = bake_yard(seed), *again;
    myr_vec3 at = middle_for(seed);
    at.x += random_between(&random, -16, 16);
    at.y += seed % 4 ? 0 : random_between(&random, -9, 9);
    at.z += random_between(&random, -16, 16);
    other = m;
    add_clutter(&other, &random, at, 1 + seed % 5);
    myr_box box = {other.corners[m.count * 3], other.corners[m.count * 3]};
    for (uint32_t i = m.count * 3; i < other.count * 3; i++)
      box = myr_box_union(box, (myr_box){other.corners[i], other.corners[i]});
    myr_area area = {box.low.x, box.low.z, box.high.x, box.high.z};
    myr_level *after = bake_level(varied(&other, seed));
    myr_bake_def with = bake_def_of(&other), without = bake_def_of(&m);
    assert_ok(myr_level_rebake(before, area, &with, &again, NULL));
    assert_same_level(after, again);
    assert_ok(myr_level_rebake(after, area, &without, &again, NULL));
    assert_same_level(before, again);
    myr_level_destroy(before);
    myr_level_destroy(after);
  }
}

TEST(baking_a_part_needs_only_the_triangles_near_it) {
  m.count = other.count = 0;
  for (int i = 0; i < 20; i++) {
    add_floor(&m, 4.0F * i, 0, 4.0F * i + 4, 8, 0);
    if (i >= 8 && i < 13) /* within 32 cells of the change */
      add_floor(&other, 4.0F * i, 0, 4.0F * i + 4, 8, 0);
  }
  myr_level *before = bake_level(bake_def_of(&m)), *again;
  add_box(&m, 40, 0, 2, 44, 3, 6);
  add_box(&other, 40, 0, 2, 44, 3, 6);
  myr_level *after = bake_level(bake_def_of(&m));
  myr_bake_def near = bake_def_of(&other);
  assert_ok(myr_level_rebake(before, (myr_area){40, 2, 44, 6}, &near, &again, NULL));
  assert_same_level(after, again);
  myr_error error;
  near.triangle_count = 0;
  assert_int_equal(myr_level_rebake(before, (myr_area){0, 0, 80, 8}, &near, &again, &error),
                   MYR_INVALID);
  assert_contains(error.message, "leaves no floor");
  assert_int_equal(myr_level_rebake(before, (myr_area){NAN, 0, 1, 1}, &near, &again, NULL),
                   MYR_INVALID);
  myr_level_destroy(before);
  myr_level_destroy(after);
}

TEST(a_part_that_does_not_fit_the_rest_is_refused) {
  m.count = other.count = 0;
  add_floor(&m, 0, 0, 20, 20, 0);
  add_floor(&m, 0, 0, 20, 20, 2);
  add_floor(&other, 0, 0, 20, 20, 1); /* a step from both */
  myr_bake_def def = bake_def_of(&m);
  def.step_height = 1.2F;
  myr_level *level = bake_level(def), *changed;
  myr_error error;
  def = bake_def_of(&other);
  const myr_area halves[] = {{0, 0, 9, 20}, {9, 0, 20, 20}, {0, 0, 20, 9}, {0, 9, 20, 20}};
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    assert_int_equal(myr_level_rebake(level, halves[i], &def, &changed, &error), MYR_INVALID);
    assert_null(changed);
    assert_contains(error.message, "must cover all that has changed");
  }
  myr_level_destroy(level);
}

static void assert_file_refused(saved_game file, myr_status status, const char *cause) {
  myr_level *level;
  myr_error error;
  assert_int_equal(myr_level_load(file.bytes, file.size, NULL, &level, &error), status);
  assert_null(level);
  assert_contains(error.message, cause);
}

TEST(a_damaged_file_is_refused) {
  myr_level *level = bake_yard(4);
  saved_game file = file_of(level);
  for (size_t i = 0; i < file.size; i += i < 100 ? 1 : 37) {
    myr_level *loaded;
    file.bytes[i] ^= 4;
    assert_true(myr_level_load(file.bytes, file.size, NULL, &loaded, NULL) < 0);
    file.bytes[i] ^= 4;
    assert_file_refused((saved_game){file.bytes, i}, MYR_INVALID, i < 5 ? "not a" : "cut short");
  }
  file.bytes[8] = 2;
  assert_file_refused(file, MYR_TOO_NEW, "format 2");
  free(file.bytes);
  myr_level_destroy(level);
}

/* Destroys the copy, which has been changed. */
static void assert_flaw_found(myr_level *copy, const char *cause) {
  saved_game file = file_of(copy);
  assert_file_refused(file, MYR_INVALID, cause);
  free(file.bytes);
  myr_level_destroy(copy);
}

TEST(a_file_that_breaks_a_rule_is_refused) {
  m.count = 0;
  add_floor(&m, 0, 0, 4, 4, 0);
  add_floor(&m, 0, 0, 4, 4, 2);
  myr_bake_def def = bake_def_of(&m);
  def.step_height = 1.2F;
  myr_level *level = bake_level(def);
  level->surfaces[1].height = level->surfaces[0].height + level->climb;
  assert_flaw_found(level, "too close");
  level = bake_level(def);
  level->surfaces[0].height += 128;
  level->surfaces[1].height += 128;
  level->solids[level->first_solid[level->width + 1] + 1].high += 128;
  assert_flaw_found(level, "joined to two");
  level = bake_level(def);
  level->surfaces[1].height = MYR_NO_SURFACE - 1;
  assert_flaw_found(level, "above or below all");
  level = bake_level(def);
  level->solids[1].high = MYR_NO_SURFACE;
  assert_flaw_found(level, "solids that are");
  level = bake_level(def);
  level->materials[5] = MYR_MAX_MATERIALS;
  assert_flaw_found(level, "material");
  level = bake_level(def);
  level->height_unit = NAN;
  assert_flaw_found(level, "height_unit");
}

static myr_status make_in_every_way(const myr_level *old, saved_game file, counter *count) {
  myr_bake_def def = varied(&m, 4);
  def.allocator = counting_allocator(count);
  myr_level *made[4] = {0};
  myr_level_info info;
  myr_status status = myr_level_bake(&def, &made[0], NULL);
  status = status ? status : myr_level_inspect(made[0], &info, sizeof info, NULL);
  status = status ? status : myr_level_rebake(old, (myr_area){0, 0, 1, 1}, &def, &made[1], NULL);
  status = status ? status : myr_level_copy(old, &def.allocator, &made[2], NULL);
  status = status ? status : myr_level_load(file.bytes, file.size, &def.allocator, &made[3], NULL);
  for (size_t i = 0; i < COUNT_OF(made); i++)
    myr_level_destroy(made[i]);
  assert_all_released(count);
  return status;
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
  myr_level *level = bake_yard(4);
  saved_game file = file_of(level);
  counter all = {0};
  assert_ok(make_in_every_way(level, file, &all));
  for (size_t i = 1; i <= all.calls; i++)
    assert_int_equal(make_in_every_way(level, file, &(counter){.fail_at = i}), MYR_OUT_OF_MEMORY);
  free(file.bytes);
  myr_level_destroy(level);
}

RUN_TESTS(T(files_copies_and_shuffled_triangles_give_the_same_level),
          T(baking_a_part_again_equals_baking_the_whole),
          T(baking_a_part_needs_only_the_triangles_near_it),
          T(a_part_that_does_not_fit_the_rest_is_refused), T(a_damaged_file_is_refused),
          T(a_file_that_breaks_a_rule_is_refused),
          T(running_out_of_memory_is_an_error_and_leaks_nothing))
