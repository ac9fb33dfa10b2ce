/* What the targets for baking and for .level files share. */
#ifndef FUZZ_LEVELS_H
#define FUZZ_LEVELS_H

#include "harness.h"

#include "level/level.h"

enum { MOST_CORNERS = 32, MOST_FACES = 48 };

/* It has no padding, and any bytes make one. */
typedef struct small_mesh {
  float cell_size, body_height, step_height, max_slope;
  uint32_t is_navmesh;
  myr_area area; /* to bake again */
  myr_vec3 corners[MOST_CORNERS];
  uint8_t faces[MOST_FACES][4]; /* three corners and a material */
} small_mesh;

enum { YARD_RAMP = 14 }; /* the first of its two faces */

/* A yard with a closed box in it, and a ramp up to a deck. */
static const small_mesh yard_mesh = {.cell_size = 0.5F,
                                     .body_height = 1.8F,
                                     .step_height = 0.4F,
                                     .max_slope = 0.8F,
                                     .area = {1, 1, 3, 3},
                                     .corners = {{0, 0, 0},
                                                 {0, 0, 8},
                                                 {8, 0, 0},
                                                 {8, 0, 8},
                                                 {1, 0, 1},
                                                 {3, 0, 1},
                                                 {1, 1, 1},
                                                 {3, 1, 1},
                                                 {1, 0, 3},
                                                 {3, 0, 3},
                                                 {1, 1, 3},
                                                 {3, 1, 3},
                                                 {1, 0, 5},
                                                 {1, 0, 8},
                                                 {5, 2, 5},
                                                 {5, 2, 8},
                                                 {8, 2, 5},
                                                 {8, 2, 8}},
                                     .faces = {{0, 1, 2},
                                               {2, 1, 3},
                                               {4, 6, 5},
                                               {5, 6, 7},
                                               {8, 9, 10},
                                               {10, 9, 11},
                                               {4, 5, 8},
                                               {8, 5, 9},
                                               {6, 10, 7},
                                               {7, 10, 11},
                                               {4, 8, 6},
                                               {6, 8, 10},
                                               {5, 7, 9},
                                               {9, 7, 11},
                                               {12, 13, 14, 2},
                                               {14, 13, 15},
                                               {14, 15, 16},
                                               {16, 15, 17}}};

/* Good until the next call. Faces with the same first two corners are left out. */
static inline myr_bake_def def_of_mesh(const small_mesh *mesh) {
  static uint32_t indices[MOST_FACES * 3];
  static uint8_t materials[MOST_FACES];
  myr_bake_def def = {.size = sizeof def,
                      .allocator = bounded,
                      .vertices = &mesh->corners[0].x,
                      .indices = indices,
                      .materials = materials,
                      .vertex_count = MOST_CORNERS,
                      .cell_size = mesh->cell_size,
                      .body_height = mesh->body_height,
                      .step_height = mesh->step_height,
                      .max_slope = mesh->max_slope,
                      .is_navmesh = mesh->is_navmesh & 1};
  for (uint32_t i = 0; i < MOST_FACES; i++) {
    const uint8_t *face = mesh->faces[i];
    if (face[0] == face[1])
      continue;
    for (uint32_t k = 0; k < 3; k++)
      indices[def.triangle_count * 3 + k] = face[k] % (MOST_CORNERS + 1U);
    materials[def.triangle_count++] = face[3];
  }
  return def;
}

/* The caller frees the buffer. */
static inline myr_buffer file_of_level(const myr_level *level) {
  myr_buffer file = myr_buffer_make(NULL);
  size_t size = myr_level_save(level, NULL, 0);
  REQUIRE(myr_buffer_extend(&file, size));
  REQUIRE(myr_level_save(level, file.bytes, size) == size);
  return file;
}

/* The reader checks every rule of a level, so it must accept all that is made. */
static inline void require_sound_level(const myr_level *level) {
  myr_buffer file = file_of_level(level);
  myr_level *loaded;
  myr_error error = {0};
  require_ok(myr_level_load(file.bytes, file.size, NULL, &loaded, &error), &error);
  REQUIRE(loaded->digest == level->digest);
  myr_level_destroy(loaded);
  myr_buffer_free(&file);
}

#endif
