#include "baking.h"

#include "files.h"
#include "script.h"
#include "wrong_mode.h"

#include <stdlib.h>

enum { PRISMS = 60, PRISM_CORNERS = 8, PRISM_INDICES = 36 };

static float vertices[PRISMS * PRISM_CORNERS * 3];
static uint32_t indices[PRISMS * PRISM_INDICES];

/* From 0 up to `most`. Corners are in whole millimetres, so that the mesh has no rounding of its
 * own but one division. */
static int32_t draw(uint32_t prism, uint32_t purpose, uint32_t most) {
  return (int32_t)((fold(fold(1, prism), purpose) >> 32) % most);
}

/* The first is the ground. The others are turned and tilted, and some have no bottom. */
static void make_prism(uint32_t n, int32_t offset) {
  static const uint8_t faces[PRISM_INDICES] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 6, 5, 7,
                                               0, 1, 4, 4, 1, 5, 2, 6, 3, 3, 6, 7,
                                               0, 4, 2, 2, 4, 6, 1, 3, 5, 5, 3, 7};
  int32_t turn = draw(n, 0, 3000);
  const int32_t ground[4][3] = {{0, -500, 0}, {30000, 0, 0}, {0, 500, 0}, {0, 0, 30000}},
                other[4][3] = {{draw(n, 1, 26000), draw(n, 2, 5000) - 1000, draw(n, 3, 26000)},
                               {1000 + draw(n, 4, 3000), draw(n, 5, 2500), turn},
                               {0, 100 + draw(n, 6, 2000), 0},
                               {-turn, 0, 1000 + draw(n, 7, 3000)}};
  const int32_t(*sides)[3] = n ? other : ground;
  for (uint32_t corner = 0; corner < PRISM_CORNERS; corner++)
    for (uint32_t axis = 0; axis < 3; axis++) {
      int32_t sum = sides[0][axis] + (axis == 1 ? 0 : offset);
      for (uint32_t side = 0; side < 3; side++)
        sum += corner >> side & 1 ? sides[side + 1][axis] : 0;
      vertices[(n * PRISM_CORNERS + corner) * 3 + axis] = (float)sum / 1000;
    }
  for (uint32_t i = 0; i < PRISM_INDICES; i++)
    indices[n * PRISM_INDICES + i] = n * PRISM_CORNERS + (n % 3 == 1 && i / 6 == 2 ? 0U : faces[i]);
}

static uint64_t fold_level(uint64_t hash, const myr_bake_def *def) {
  myr_level *level;
  myr_error error;
  enter_wrong_mode();
  myr_status status = myr_level_bake(def, &level, &error);
  leave_wrong_mode();
  require_ok(status, &error);
  size_t size = myr_level_save(level, NULL, 0);
  unsigned char *bytes = malloc(size);
  if (!bytes)
    give_up("baking", "there is no memory for the level's file");
  myr_level_save(level, bytes, size);
  for (size_t i = 0; i < size; i++)
    hash = fold(hash, bytes[i]);
  free(bytes);
  myr_level_destroy(level);
  return hash;
}

uint64_t hash_of_baking(void) {
  static const float cell_sizes[] = {0.25F, 0.2F, 0.3F};
  uint64_t hash = 0;
  for (uint32_t i = 0; i < 3; i++) {
    for (uint32_t n = 0; n < PRISMS; n++)
      make_prism(n, i == 1 ? 5000000 : -15000);
    myr_bake_def def;
    myr_bake_def_init(&def, sizeof def);
    def.vertices = vertices;
    def.indices = indices;
    def.vertex_count = PRISMS * PRISM_CORNERS;
    def.triangle_count = PRISMS * PRISM_INDICES / 3;
    def.cell_size = cell_sizes[i];
    def.is_navmesh = i == 2;
    hash = fold_level(hash, &def);
  }
  return hash;
}
