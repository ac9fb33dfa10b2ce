/* What becomes floor, at what height, and which meshes are refused. */
#include "base/vec3.h"
#include "level/level.h"
#include "mesh_builder.h"

static built_mesh m;

static built_mesh *fresh(void) {
  m.count = m.material = 0;
  return &m;
}

static uint32_t column_at(const myr_level *level, float x, float z) {
  return (uint32_t)myr_floor((z - level->origin.z) / level->cell_size) * level->width +
         (uint32_t)myr_floor((x - level->origin.x) / level->cell_size);
}

static float metres(const myr_level *level, uint16_t height) {
  return level->lowest + (float)height * level->height_unit;
}

/* The floor within 2 cm of a point, or MYR_NONE. */
static uint32_t floor_at(const myr_level *level, float x, float y, float z) {
  uint32_t column = column_at(level, x, z);
  for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++)
    if (fabsf(metres(level, level->surfaces[i].height) - y) < 0.02F)
      return i;
  return MYR_NONE;
}
#define assert_floor(level, x, y, z) assert_int_not_equal(floor_at(level, x, y, z), MYR_NONE)
#define assert_no_floor(level, x, y, z) assert_int_equal(floor_at(level, x, y, z), MYR_NONE)

static myr_level_info figures(myr_bake_def def) {
  myr_level *level = bake_level(def);
  myr_level_info info;
  assert_ok(myr_level_inspect(level, &info, sizeof info, NULL));
  myr_level_destroy(level);
  return info;
}

TEST(a_box_on_the_grid_takes_just_its_own_cells) {
  add_floor(fresh(), -5, 0, 5, 10, 1);
  add_box(&m, 0, 1, 4, 2, 4, 6);
  myr_level_info info = figures(bake_def_of(&m));
  assert_int_equal(info.width, 40);
  assert_int_equal(info.depth, 40);
  assert_true(info.low.x == -5 && info.high.z == 10 && info.high.y == 4);
  assert_true(info.largest_island == 9.5F * 9.5F - 4); /* less its rim, and the box's inside */
  assert_true(info.walkable_area == info.largest_island + 1.5F * 1.5F);
  assert_int_equal(info.islands, 2);
  assert_int_equal(info.most_floors, 1);
}

TEST(a_floor_has_the_height_and_slope_of_its_surface) {
  for (uint64_t seed = 1; seed <= 20; seed++) {
    uint64_t s = seed;
    float far = seed % 2 ? 5000 : -3, dx = random_between(&s, -0.7F, 0.7F),
          dz = random_between(&s, -0.7F, 0.7F), piece = seed % 4 < 2 ? 8 : 0.5F;
    fresh();
    for (uint32_t i = 0, side = 8 / piece; i < side * side; i++) {
      float x = (float)(i % side) * piece, z = (float)(uint32_t)(i / side) * piece;
      add_sheet(&m, (myr_vec3){far + x, x * dx + z * dz, far + z}, (myr_vec3){0, piece * dz, piece},
                (myr_vec3){piece, piece * dx, 0});
    }
    myr_bake_def def = bake_def_of(&m);
    def.cell_size = seed % 3 ? 0.2F : 1;
    def.step_height = 0.1F;
    myr_level *level = bake_level(def);
    assert_int_equal(level->first_surface[myr_level_column_count(level)],
                     (level->width - 2) * (level->depth - 2));
    for (uint32_t z = 1; z + 1 < level->depth; z++)
      for (uint32_t x = 1; x + 1 < level->width; x++) {
        myr_surface f = level->surfaces[level->first_surface[z * level->width + x]];
        assert_near(metres(level, f.height), ((x + 0.5) * dx + (z + 0.5) * dz) * def.cell_size,
                    0.008);
        assert_near(f.slope_x, dx * MYR_SLOPE_UNITS, 0.6);
        assert_near(f.slope_z, dz * MYR_SLOPE_UNITS, 0.6);
        assert_true(x == 1 ||
                    myr_level_joined(level, z * level->width + x - 1, f.height) != MYR_NONE);
      }
    myr_level_destroy(level);
  }
}

/* From one cell to the next, these rise by more than a body's height. */
TEST(a_slope_is_floor_in_cells_of_any_size) {
  for (uint64_t seed = 1; seed <= SEEDS(100); seed++) {
    uint64_t s = seed;
    float cell = (float)(1 + seed % 20), limit = seed % 3 ? 45 : 75, side = 8 * cell;
    float slope = tanf(random_between(&s, limit / 2, limit - 1) / 180 * MYR_PI);
    myr_vec2 way = myr_direction(seed % 2 ? (float)(seed - 1) * MYR_PI / 4 : (float)seed);
    add_sheet(fresh(), at(0, 0), (myr_vec3){0, side * slope * way.z, side},
              (myr_vec3){side, side * slope * way.x, 0});
    myr_bake_def def = bake_def_of(&m);
    def.cell_size = cell;
    def.max_slope = limit / 180 * MYR_PI;
    def.step_height = seed % 5 ? 0.4F : 0;
    assert_near(figures(def).largest_island, 36 * cell * cell, 0.1);
  }
}

static myr_vec3 on_hill(float x, float z) {
  return (myr_vec3){x, 40 * expf(-(x * x + z * z) / 1800), z};
}

TEST(a_curved_hill_has_no_holes_in_large_cells) {
  static const float cells[] = {2, 3, 4, 6, 7.5F, 10, 12, 15, 20};
  fresh();
  for (int z = -60; z < 60; z += 5)
    for (int x = -60; x < 60; x += 5, m.count += 2) {
      myr_vec3 p = on_hill(x, z + 5), q = on_hill(x + 5, z);
      const myr_vec3 corners[] = {on_hill(x, z), p, q, q, p, on_hill(x + 5, z + 5)};
      memcpy(m.corners + m.count * 3, corners, sizeof corners);
    }
  for (size_t i = 0; i < COUNT_OF(cells); i++) {
    myr_bake_def def = bake_def_of(&m);
    def.cell_size = cells[i];
    assert_near(figures(def).largest_island, (120 - 2 * cells[i]) * (120 - 2 * cells[i]), 0.1);
    myr_level *level = bake_level(def);
    for (uint32_t k = 1; k + 1 < level->width; k++) {
      myr_vec3 p = on_hill((k + 0.5F) * cells[i] - 60, cells[i] / 2);
      myr_surface floor = level->surfaces[level->first_surface[column_at(level, p.x, p.z)]];
      assert_near(metres(level, floor.height), p.y, 0.3); /* the triangles are that far off */
    }
    myr_level_destroy(level);
  }
}

TEST(a_cliff_is_not_taken_for_a_slope_in_large_cells) {
  for (int kind = 0; kind < 8; kind++) {
    float edge = 40 + (float)(kind - kind % 2);
    add_floor(fresh(), 0, 0, 96, 48, 0);
    if (kind % 2)
      add_box(&m, edge, -1, 0, 96, 1.5F, 48);
    else
      add_floor(&m, edge, 0, 96, 48, 1.5F);
    myr_bake_def def = bake_def_of(&m);
    def.cell_size = 8;
    assert_int_equal(figures(def).islands, 2);
  }
}

static uint32_t islands_with_rise(float rise, float run, float cell_size) {
  add_floor(fresh(), 0, 0, 4.1F, 4, 0);
  add_sheet(&m, at(4.1F, 0), at(0, 4), (myr_vec3){run, rise, 0});
  add_floor(&m, 4.1F + run, 0, 12, 4, rise);
  myr_bake_def def = bake_def_of(&m);
  def.cell_size = cell_size;
  return figures(def).islands;
}

TEST(low_steps_and_gentle_slopes_are_walked) {
  static const float cells[] = {0.1F, 0.25F, 0.5F};
  for (size_t i = 0; i < COUNT_OF(cells); i++) {
    assert_int_equal(islands_with_rise(0.4F, 0, cells[i]), 1);
    assert_int_equal(islands_with_rise(0.45F, 0, cells[i]), 2);
    assert_int_equal(islands_with_rise(0.38F, 0.3F, cells[i]), 1); /* a kerb with a steep face */
    assert_int_equal(islands_with_rise(3, 3, cells[i]), 1);
    assert_int_equal(islands_with_rise(3, 2.7F, cells[i]), 2);
  }
}

TEST(each_stair_is_as_high_as_the_tread_at_its_middle) {
  add_floor(fresh(), -2, 0, 6, 3, 0);
  for (int i = 0; i < 10; i++)
    add_box(&m, 0.3F * i + 0.01F, 0, 0, 6, 0.2F * (i + 1), 3);
  myr_level *level = bake_level(bake_def_of(&m));
  for (int i = 0; i < 12; i++) {
    float x = 0.25F * i + 0.125F;
    assert_floor(level, x, 0.2F * (floorf((x - 0.01F) / 0.3F) + 1), 1.5F);
  }
  myr_level_destroy(level);
  assert_int_equal(figures(bake_def_of(&m)).islands, 1);
}

TEST(floors_need_headroom_of_their_own_and_with_their_neighbours) {
  add_floor(fresh(), 0, 0, 20, 6, 0);
  add_box(&m, 1, 1.8F, 1, 4, 2, 5);
  add_box(&m, 6, 1.7F, 1, 9, 2, 5);
  add_box(&m, 12, 1.9F, 1, 15, 2.1F, 5);
  add_box(&m, 15, 0, 1, 18, 0.3F, 5);
  myr_level *level = bake_level(bake_def_of(&m));
  assert_floor(level, 2, 0, 3);
  assert_floor(level, 2, 2, 3);
  assert_no_floor(level, 7, 0, 3);
  assert_floor(level, 14.6F, 0, 3);
  assert_no_floor(level, 14.9F, 0, 3);
  assert_floor(level, 15.1F, 0.3F, 3);
  myr_level_destroy(level);
}

TEST(only_a_closed_surface_has_an_inside) {
  add_floor(fresh(), 0, 0, 20, 8, 0);
  add_box(&m, 1, -1, 1, 5, 4, 7); /* sunk into the ground */
  add_floor(&m, 7, 1, 11, 7, 4);  /* an upper storey */
  add_prism(&m, (myr_vec3){13, 1, 1}, at(0, 6), (myr_vec3){0, 3, 0}, at(4, 0)); /* a room */
  add_box(&m, 18, 0, 2, 18.75F, 1, 2.75F); /* a post, whose top is a speck */
  myr_level *level = bake_level(bake_def_of(&m));
  assert_no_floor(level, 3, 0, 4);
  assert_false(myr_level_line_is_clear(level, (myr_vec3){3, 1, 4}, (myr_vec3){3, 2, 4}));
  assert_floor(level, 3, 4, 4);
  assert_floor(level, 9, 0, 4);
  assert_floor(level, 15, 1, 4);
  assert_no_floor(level, 18.4F, 1, 2.4F);
  myr_level_destroy(level);
}

/* Gives corners at one place one index, as a modeller's "merge by distance" does. */
static myr_bake_def welded(myr_bake_def def) {
  static uint32_t indices[MOST_BUILT_TRIANGLES * 3];
  for (uint32_t i = 0; i < def.vertex_count; i++)
    for (indices[i] = 0; myr_length3(myr_sub3(m.corners[indices[i]], m.corners[i])) > 0;)
      indices[i]++;
  def.indices = indices;
  return def;
}

enum { TILES = 5, TILE = 4 };

/* On a tiled floor, each tile has a box, a deck at the height of their tops, or nothing. */
TEST(a_box_is_solid_whatever_corners_and_edges_it_shares) {
  enum { BOX, DECK, BARE, KINDS };
  for (uint64_t seed = 1; seed <= SEEDS(40); seed++) {
    uint64_t s = seed;
    uint32_t kinds[TILES * TILES];
    fresh();
    if (seed % 4 == 0)
      add_floor(&m, 0, 0, TILES * TILE, TILES * TILE, 0);
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
      float x = (float)(i % TILES * TILE), z = (float)(uint32_t)(i / TILES * TILE);
      kinds[i] = next_random(&s) % KINDS;
      if (seed % 4 == 1) /* cut along the other diagonal */
        add_sheet(&m, at(x + TILE, z), at(-TILE, 0), at(0, TILE));
      else if (seed % 4)
        add_floor(&m, x, z, x + TILE, z + TILE, 0);
      if (kinds[i] == BOX)
        add_box(&m, x, 0, z, x + TILE, 3, z + TILE);
      if (kinds[i] == DECK)
        add_floor(&m, x, z, x + TILE, z + TILE, 3);
    }
    myr_level *level = bake_level(seed % 3 ? bake_def_of(&m) : welded(bake_def_of(&m)));
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
      float x = (float)(i % TILES * TILE + 2), z = (float)(uint32_t)(i / TILES * TILE + 2);
      assert_int_equal(floor_at(level, x, 0, z) == MYR_NONE, kinds[i] == BOX);
      assert_int_equal(floor_at(level, x, 3, z) == MYR_NONE, kinds[i] == BARE);
    }
    myr_level_destroy(level);
  }
}

TEST(a_box_is_solid_in_a_room_and_a_room_is_hollow_in_a_box) {
  for (int kind = 0; kind < 4; kind++) {
    add_prism(fresh(), at(0, 0), at(0, 20), (myr_vec3){0, 6, 0}, at(20, 0));
    add_box(&m, 2, 0, 2, 6, 3, 6);
    add_box(&m, 16, 0, 16, 20, 3, 20); /* in its corner */
    add_floor(&m, 8, 8, 12, 12, 3);
    if (kind & 1) /* the rock that it is cut out of, which is paper thin below */
      add_box(&m, -1, -0.001F, -1, 21, 7, 21);
    if (kind & 2) /* a sky */
      add_prism(&m, (myr_vec3){-5, -5, -5}, at(0, 30), (myr_vec3){0, 30, 0}, at(30, 0));
    myr_level *level = bake_level(bake_def_of(&m));
    assert_no_floor(level, 4, 0, 4);
    assert_floor(level, 4, 3, 4);
    assert_no_floor(level, 18, 0, 18);
    assert_floor(level, 10, 0, 10);
    assert_floor(level, 10, 3, 10);
    assert_floor(level, 4, 0, 16);
    myr_level_destroy(level);
  }
}

TEST(a_floor_has_the_material_at_its_middle) {
  add_floor(fresh(), 0, 0, 8, 8, 0);
  m.material = MUD;
  add_floor(&m, 2.1F, 2, 4.1F, 4, 0);
  myr_level *level = bake_level(bake_def_of(&m));
  assert_int_equal(level->materials[floor_at(level, 2.1F, 0, 3)], MUD);
  assert_int_equal(level->materials[floor_at(level, 4.1F, 0, 3)], MYR_GROUND);
  myr_level_destroy(level);
}

TEST(all_of_a_navmesh_is_floor) {
  add_floor(fresh(), 0, 0, 4.001F, 4.05F, 0);
  add_sheet(&m, (myr_vec3){1, 1, 1}, at(2, 0), at(0, 2)); /* low, and facing down */
  myr_bake_def def = bake_def_of(&m);
  def.is_navmesh = true;
  myr_level_info info = figures(def);
  assert_true(info.walkable_area == 4 * 4.25F + 4);
  assert_int_equal(info.most_floors, 2);
  myr_level *level = bake_level(def);
  assert_true(myr_level_line_is_clear(level, (myr_vec3){-9, 0.5F, 2}, (myr_vec3){9, 0.5F, 2}));
  assert_false(myr_level_line_is_clear(level, (myr_vec3){2, 0.5F, 2}, (myr_vec3){2, 1.5F, 2}));
  myr_level_destroy(level);
}

static void assert_refused(myr_bake_def def, const char *cause) {
  myr_level *level;
  myr_error error;
  if (myr_level_bake(&def, &level, &error) != MYR_INVALID)
    fail_msg("not refused for: %s", cause);
  assert_null(level);
  assert_contains(error.message, cause);
}

/* With the ground as a sheet, and as a slab. */
static void build_room(float side, bool is_closed) {
  if (is_closed)
    add_box(fresh(), 0, -0.3F, 0, side, 0, side);
  else
    add_floor(fresh(), 0, 0, side, side, 0);
  add_box(&m, 0, 0, 0, side, 2.5F, 0.2F);
  add_box(&m, 0, 0, 0, 0.2F, 2.5F, side);
  add_box(&m, 3, 0, 3, 4, 0.8F, 5);
}

TEST(a_badly_exported_mesh_is_refused_with_the_cause) {
  for (int kind = 0; kind < 4; kind++) {
    float side = kind < 2 ? 9 : 60;
    build_room(side, kind % 2);
    assert_true(figures(bake_def_of(&m)).largest_island > side * side / 2);
    for (uint32_t i = 0; i < m.count * 3; i++)
      m.corners[i] = myr_scale3(m.corners[i], 100);
    assert_refused(bake_def_of(&m), "in centimetres");
    build_room(side, kind % 2);
    for (uint32_t i = 0; i < m.count * 3; i++)
      m.corners[i] = (myr_vec3){m.corners[i].x, -m.corners[i].z, m.corners[i].y};
    assert_refused(bake_def_of(&m), "seems to be Z-up");
    build_room(side, kind % 2);
    for (uint32_t i = 0; i < m.count * 3; i++)
      m.corners[i].x *= -1;
    assert_refused(bake_def_of(&m), "seems to be wound the wrong way");
    build_room(side, kind % 2);
    for (uint32_t i = 0; i < m.count * 3; i++)
      m.corners[i] = myr_scale3(m.corners[i], 0.01F);
    assert_refused(bake_def_of(&m), "Is it in metres?");
  }
}

TEST(a_mesh_with_no_floor_is_told_why) {
  add_sheet(fresh(), at(0, 0), at(0, 20), (myr_vec3){20, 24, 0});
  assert_refused(bake_def_of(&m), "steeper than the limit of 45 degrees");
  add_sheet(fresh(), at(0, 0), at(0, 20), (myr_vec3){0, 3, 0});
  add_sheet(&m, at(20, 0), at(0, 20), (myr_vec3){0, 3, 0});
  assert_refused(bake_def_of(&m), "nothing faces up");
  add_floor(fresh(), 0, 0, 20, 20, 0);
  myr_bake_def def = bake_def_of(&m);
  def.cell_size = 15;
  assert_refused(def, "lower cell_size");
  add_floor(fresh(), 0, 0, 40, 1, 0); /* two catwalks */
  add_floor(&m, 0, 39, 40, 40, 0);
  def = bake_def_of(&m);
  def.cell_size = 1;
  assert_refused(def, "3 cells wide, which is 3 m");
}

TEST(broken_arrays_and_settings_are_refused) {
  assert_refused(bake_def_of(fresh()), "empty");
  add_floor(&m, 1, 1, 1, 1, 0);
  assert_refused(bake_def_of(&m), "none of its triangles has any area");
  build_room(9, false);
  myr_bake_def good = bake_def_of(&m), def = good;
  def.vertex_count--;
  assert_refused(def, "count from 1");
  def = good;
  def.indices = NULL;
  assert_refused(def, "NULL");
  def = good;
  def.max_slope = 45;
  assert_refused(def, "radians");
  def = good;
  def.body_height = 0.3F;
  assert_refused(def, "step_height is 0.4 m, and must be from 0 to body_height, which is 0.3 m");
  def = good;
  def.cell_size = NAN;
  assert_refused(def, "cell_size");
  m.materials[3] = MYR_MAX_MATERIALS;
  assert_refused(good, "triangle 3 has material");
  m.materials[3] = 0;
  m.corners[7].y = NAN;
  assert_refused(good, "vertex 7 is NaN");
  m.corners[7] = (myr_vec3){0, -9000, 0};
  assert_refused(good, "m tall");
  m.corners[7] = (myr_vec3){9000, 0, 0};
  assert_refused(good, "stray object");
}

static void assert_has_floor(float least_area) {
  assert_true(figures(bake_def_of(&m)).walkable_area >= least_area);
}

TEST(unusual_levels_are_not_taken_for_mistakes) {
  add_floor(fresh(), 0, 0, 100, 3, 0); /* a corridor between high walls */
  add_box(&m, 0, 0, -1, 100, 10, 0);
  add_box(&m, 0, 0, 3, 100, 10, 4);
  assert_has_floor(200);
  add_sheet(fresh(), at(0, 0), at(100, 0), (myr_vec3){0, 30, 0}); /* platforms and a backdrop */
  for (int i = 0; i < 10; i++)
    add_box(&m, 10.0F * i, 2.0F * i, 0, 10.0F * i + 9, 2.0F * i + 0.5F, 4);
  assert_has_floor(250);
  add_box(fresh(), 0, -5, 0, 20, 0, 20); /* a thick slab under a wide sky */
  add_sheet(&m, (myr_vec3){-30, 40, -30}, at(80, 0), at(0, 80));
  assert_has_floor(350);
  add_box(fresh(), 0, -10, 0, 20, 0, 20); /* and under a low ceiling */
  add_sheet(&m, (myr_vec3){0, 2.5F, 0}, at(20, 0), at(0, 20));
  assert_has_floor(350);
  add_prism(fresh(), at(0, 0), at(0, 20), (myr_vec3){0, 2, 0}, at(20, 0)); /* a closed room */
  assert_has_floor(350);
  add_box(fresh(), 0, 0, 0, 10, 50, 5); /* a tower */
  assert_has_floor(40);
  add_floor(fresh(), 0, 0, 10, 10, 0); /* both sides of a sheet */
  add_sheet(&m, at(0, 0), at(10, 0), at(0, 10));
  assert_has_floor(90);
  add_sheet(fresh(), at(0, 0), at(0, 4), (myr_vec3){1500, 1200, 0}); /* a mountain road */
  assert_has_floor(5000);
}

RUN_TESTS(T(a_box_on_the_grid_takes_just_its_own_cells),
          T(a_floor_has_the_height_and_slope_of_its_surface),
          T(a_slope_is_floor_in_cells_of_any_size), T(a_curved_hill_has_no_holes_in_large_cells),
          T(a_cliff_is_not_taken_for_a_slope_in_large_cells),
          T(a_box_is_solid_whatever_corners_and_edges_it_shares),
          T(a_box_is_solid_in_a_room_and_a_room_is_hollow_in_a_box),
          T(a_mesh_with_no_floor_is_told_why), T(low_steps_and_gentle_slopes_are_walked),
          T(each_stair_is_as_high_as_the_tread_at_its_middle),
          T(floors_need_headroom_of_their_own_and_with_their_neighbours),
          T(only_a_closed_surface_has_an_inside), T(a_floor_has_the_material_at_its_middle),
          T(all_of_a_navmesh_is_floor), T(a_badly_exported_mesh_is_refused_with_the_cause),
          T(broken_arrays_and_settings_are_refused), T(unusual_levels_are_not_taken_for_mistakes))
