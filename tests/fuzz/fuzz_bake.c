/* A small mesh and its settings. Baking a part of it again, unchanged, must change nothing. */
#include "levels.h"
#include "mutate.h"

static small_mesh mesh_of(const uint8_t *bytes, size_t size) {
  small_mesh mesh = {0};
  memcpy(&mesh, bytes, size < sizeof mesh ? size : sizeof mesh);
  return mesh;
}

static void run(const uint8_t *bytes, size_t size) {
  small_mesh mesh = mesh_of(bytes, size);
  myr_bake_def def = def_of_mesh(&mesh);
  myr_level *level, *again;
  myr_error error = {0};
  if (!accepted(myr_level_bake(&def, &level, &error), &error))
    return;
  require_sound_level(level);
  myr_status status = myr_level_rebake(level, mesh.area, &def, &again, &error);
  if (accepted(status, &error))
    REQUIRE(again->digest == level->digest);
  else if (status != MYR_OUT_OF_MEMORY && myr_is_area(mesh.area))
    require_ok(status, &error);
  myr_level_destroy(again);
  myr_level_destroy(level);
}

/* Most are on the lines between cells or a hair from them, where rounding matters. */
static float choose_coordinate(void) {
  static const float hairs[] = {0, 0, 0, 1e-6F, -1e-6F, 1e-3F, -1e-3F, 0.1F};
  return (float)choose(41) / 4 - 1 + ONE_OF(hairs);
}

static void move_whole(small_mesh *mesh) {
  static const float scales[] = {1, 1, -1, 0.1F, 10}, shifts[] = {0, -4, 5000, -999980};
  size_t axis = choose(3);
  float scale = ONE_OF(scales), shift = ONE_OF(shifts);
  for (myr_vec3 *p = mesh->corners; p < mesh->corners + MOST_CORNERS; p++) {
    float *value = axis == 0 ? &p->x : axis == 1 ? &p->y : &p->z;
    *value = *value * scale + shift;
  }
}

static void mutate(draft *input) {
  static const float sizes[] = {0, 0.01F, 0.1F, 0.2F, 0.25F, 0.7F, 1.31F, 1.8F, 3, 1000};
  small_mesh mesh = mesh_of(input->bytes, input->size);
  float *settings[] = {&mesh.cell_size, &mesh.body_height, &mesh.step_height, &mesh.max_slope};
  myr_vec3 point = {choose_coordinate(), choose_coordinate() / 2, choose_coordinate()};
  uint8_t *face = mesh.faces[choose(MOST_FACES)];
  switch (choose(8)) {
  case 0: *ONE_OF(settings) = ONE_OF(sizes); break;
  case 1: mutate_item((uint8_t *)&mesh, sizeof mesh, sizeof(float)); break;
  case 2: move_whole(&mesh); break;
  case 3: mesh.area = (myr_area){point.x - 8, point.z - 8, point.x, point.z}; break;
  case 4:
  case 5: mesh.corners[choose(MOST_CORNERS)] = point; break;
  default:
    for (int k = 0; k < 3; k++)
      face[k] = (uint8_t)choose(MOST_CORNERS);
  }
  replace(input, (byte_span){0, input->size}, &mesh, sizeof mesh);
}

static void make_seeds(void) {
  for (uint32_t i = 0; i < 4; i++) {
    small_mesh mesh = yard_mesh;
    mesh.is_navmesh = i & 1;
    mesh.cell_size = i & 2 ? 0.1F : 0.5F;
    add_seed(&mesh, sizeof mesh);
  }
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate};
