/* A generated level of several floors. */
#include "base/error.h"
#include "bench/levels/levels.h"

#include <math.h>
#include <stdlib.h>

/* A sheet from `corner` along two sides. It faces the way of a x b. */
static void add_sheet(mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b) {
  uint32_t first = (uint32_t)(m->vertices.size / sizeof corner);
  const uint32_t indices[] = {first, first + 1, first + 2, first + 2, first + 1, first + 3};
  for (uint32_t i = 0; i < 4; i++) {
    float u = (float)(i & 1), v = (float)(i >> 1);
    myr_vec3 p = {corner.x + a.x * u + b.x * v, corner.y + a.y * u + b.y * v,
                  corner.z + a.z * u + b.z * v};
    myr_buffer_add(&m->vertices, &p, sizeof p);
  }
  myr_buffer_add(&m->indices, indices, sizeof indices);
}

mesh make_decks(uint32_t bays) {
  mesh m = {myr_buffer_make(NULL), myr_buffer_make(NULL), myr_buffer_make(NULL)};
  for (uint32_t i = 0; i < DECKS * bays * bays; i++) {
    uint32_t x = i % bays, z = i / bays % bays, deck = i / (bays * bays);
    myr_vec3 corner = {(float)x * BAY, (float)deck * STOREY, (float)z * BAY};
    bool is_ramp = deck && x % 4 == deck && z % 4 == 1;
    float rise = is_ramp ? STOREY : 0;
    add_sheet(&m, (myr_vec3){corner.x, corner.y - rise, corner.z}, (myr_vec3){0, rise, BAY},
              (myr_vec3){BAY, 0, 0});
    if (!is_ramp)
      add_sheet(&m, (myr_vec3){corner.x + 2, corner.y, corner.z + 3}, (myr_vec3){4, 0, 1},
                (myr_vec3){0, 2.5F, 0});
  }
  return m;
}

myr_status unstack_decks(const myr_level *level, myr_terrain **flat, myr_error *error) {
  myr_terrain *stacked;
  MYR_TRY(myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .level = level}, &stacked,
                             error));
  uint32_t side = myr_terrain_width(stacked), depth = myr_terrain_depth(stacked);
  float cell = myr_terrain_cell_size(stacked);
  myr_area bounds = myr_terrain_bounds(stacked);
  uint8_t *cells = malloc((size_t)side * depth * DECKS);
  for (uint32_t i = 0; cells && i < side * depth * DECKS; i++) {
    uint32_t row = i / side / DECKS, deck = i / side % DECKS;
    myr_vec3 at = {bounds.x0 + ((float)(i % side) + 0.5F) * cell, (float)deck * STOREY,
                   bounds.z0 + ((float)row + 0.5F) * cell};
    float height;
    bool is_rim = i % side < 4 || i % side + 4 >= side; /* which joins one deck to the next */
    cells[i] =
        is_rim || (myr_terrain_height(stacked, at, &height) && fabsf(height - at.y) < STOREY / 2)
            ? MYR_GROUND
            : MYR_WALL;
  }
  myr_status status =
      cells ? myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .width = side * DECKS,
                                                    depth, cell, .cells = cells},
                                 flat, error)
            : myr_fail_memory(error, "a map");
  free(cells);
  myr_terrain_destroy(stacked);
  return status;
}
