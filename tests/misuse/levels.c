/* Baking, and what can be done with a level. */
#include "mesh_builder.h"
#include "misuse.h"

enum { LOOSE_CORNERS = 9, TRIANGLES = 8 };

/* Ground, with loose triangles over it. Good until the next call. */
static myr_bake_def any_mesh(void) {
  static myr_vec3 corners[4 + LOOSE_CORNERS] = {
      {0, 0, 0}, {0, 0, EXTENT}, {EXTENT, 0, 0}, {EXTENT, 0, EXTENT}};
  static uint32_t indices[TRIANGLES * 3] = {0, 1, 2, 2, 1, 3};
  static uint8_t materials[TRIANGLES];
  for (uint32_t i = 4; i < COUNT_OF(corners); i++)
    corners[i] = (myr_vec3){good_float(0, EXTENT), good_float(0, 5), good_float(0, EXTENT)};
  for (uint32_t i = 6; i < COUNT_OF(indices); i++)
    indices[i] = 4 + below(LOOSE_CORNERS);
  memset(materials, MYR_GROUND, sizeof materials);
  corners[4] = any_position();
  indices[6] = any_whole(0, COUNT_OF(corners) - 1);
  PICK(materials) = (uint8_t)any_whole(0, MATERIALS - 1);
  myr_bake_def def;
  CALL(myr_bake_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.vertices = OR_NULL(&corners[0].x);
  def.indices = OR_NULL(indices);
  def.materials = OR_NULL(materials);
  def.vertex_count = is_bad_turn() ? below(COUNT_OF(corners)) : COUNT_OF(corners);
  def.triangle_count = is_bad_turn() ? below(3) : TRIANGLES;
  def.cell_size = any_float(0.5F, 1.5F);
  def.body_height = any_float(1, 2);
  def.step_height = any_float(0, 1);
  def.max_slope = any_float(0, 1.3F);
  def.is_navmesh = one_in(4);
  return def;
}

/* The ground, and a deck over half of it with a ramp. */
static myr_level *bake_storeys(void) {
  static built_mesh m;
  m.count = 0;
  add_floor(&m, 0, 0, EXTENT, EXTENT, 0);
  add_box(&m, 12, 3.5F, 0, EXTENT, 4, EXTENT);
  add_sheet(&m, (myr_vec3){2, 0, 0}, (myr_vec3){0, 0, 4}, (myr_vec3){10, 4, 0});
  for (uint32_t boxes = below(5); boxes; boxes--) {
    myr_vec3 low = {good_float(0, EXTENT - 4), good_float(0, 5), good_float(0, EXTENT - 4)};
    add_box(&m, low.x, low.y, low.z, low.x + good_float(1, 4), low.y + good_float(0.2F, 3),
            low.z + good_float(1, 4));
  }
  myr_bake_def def = bake_def_of(&m);
  def.cell_size = one_in(2) ? 1 : good_float(0.6F, 1);
  def.step_height = 0.6F;
  return bake_level(def);
}

myr_level *any_level(void) {
  myr_level *level = one_in(2) ? bake_storeys() : NULL;
  while (!level) {
    myr_bake_def def = any_mesh();
    TRY(myr_level_bake, &def, &level);
  }
  return level;
}

static void save_and_load(const myr_level *level) {
  size_t size = CALL(myr_level_save, level, NULL, 0), room = is_bad_turn() ? below(size) : size;
  void *bytes = calloc(room + 1, 1);
  myr_level *loaded;
  EXPECT(myr_level_save(level, bytes, room) == size);
  EXPECT((TRY(myr_level_load, bytes, room, NULL, &loaded) == MYR_OK) == (room == size));
  myr_level_destroy(loaded);
  free(bytes);
}

void misuse_levels(void) {
  myr_bake_def def = any_mesh();
  myr_level *level, *changed;
  TRY(myr_level_bake, OR_NULL(&def), &level);
  for (uint32_t round = 0; level && round < 3; round++) {
    myr_level_info info;
    if (TRY(myr_level_inspect, level, &info, sizeof info) == MYR_OK)
      EXPECT(info.islands && info.largest_island <= info.walkable_area && is_finite3(info.high));
    save_and_load(level);
    def = any_mesh();
    if (TRY(myr_level_rebake, level, any_area(), OR_NULL(&def), &changed) != MYR_OK)
      continue;
    myr_level_destroy(level);
    level = changed;
  }
  CALL(myr_level_destroy, level);
}
