#include "mesh_builder.h"

#include "base/vec3.h"

void add_sheet(built_mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b) {
  myr_vec3 p = myr_add3(corner, a), q = myr_add3(corner, b), far = myr_add3(p, b);
  assert_true(m->count + 2 <= MOST_BUILT_TRIANGLES);
  memcpy(m->corners + m->count * 3, (myr_vec3[]){corner, p, q, q, p, far}, 6 * sizeof corner);
  memset(m->materials + m->count, m->material, 2);
  m->count += 2;
}

void add_floor(built_mesh *m, float x0, float z0, float x1, float z1, float y) {
  add_sheet(m, (myr_vec3){x0, y, z0}, (myr_vec3){0, 0, z1 - z0}, (myr_vec3){x1 - x0, 0, 0});
}

void add_prism(built_mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b, myr_vec3 c) {
  static const uint8_t faces[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 6, 5, 7, 0, 1, 4, 4, 1, 5,
                                    2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 5, 3, 7};
  assert_true(m->count + 12 <= MOST_BUILT_TRIANGLES);
  for (uint32_t i = 0; i < 36; i++)
    m->corners[m->count * 3 + i] = myr_along3(
        myr_along3(myr_along3(corner, a, faces[i] & 1), b, faces[i] >> 1 & 1), c, faces[i] >> 2);
  memset(m->materials + m->count, m->material, 12);
  m->count += 12;
}

void add_box(built_mesh *m, float x0, float y0, float z0, float x1, float y1, float z1) {
  add_prism(m, (myr_vec3){x0, y0, z0}, (myr_vec3){x1 - x0, 0, 0}, (myr_vec3){0, y1 - y0, 0},
            (myr_vec3){0, 0, z1 - z0});
}

/* Half of them lie on the lines between cells, where rounding matters most. */
void add_clutter(built_mesh *m, uint64_t *seed, myr_vec3 middle, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    float n[8];
    bool is_aligned = next_random(seed) % 2;
    for (uint32_t k = 0; k < COUNT_OF(n); k++)
      n[k] = is_aligned ? (float)(next_random(seed) % 9) / 8 : random_between(seed, 0, 1);
    myr_vec2 way = is_aligned ? (myr_vec2){1, 0} : myr_direction(n[0] * 6);
    myr_vec3 corner = myr_add3(middle, (myr_vec3){n[1] * 2 - 1, n[2] * n[2] * 6 - 1, n[3] * 2 - 1}),
             a = myr_scale3((myr_vec3){way.x, 0, way.z}, 1 + 2 * n[4]),
             b = myr_scale3((myr_vec3){-way.z, 0, way.x}, 1 + 2 * n[5]),
             up = {0, 0.25F + 3 * n[6], 0};
    m->material = next_random(seed) % 4;
    switch (next_random(seed) % 4) {
    case 0: add_prism(m, corner, a, up, b); break;
    case 1: add_sheet(m, corner, b, myr_along3(a, up, n[7])); break;
    case 2: add_sheet(m, corner, up, myr_add3(a, b)); break;
    default: add_sheet(m, corner, b, a);
    }
  }
  m->material = 0;
}

void add_yard(built_mesh *m, uint64_t *seed, myr_vec3 middle) {
  add_floor(m, middle.x - 12, middle.z - 12, middle.x + 12, middle.z + 12, middle.y);
  for (uint32_t i = 0; i < 16; i++)
    add_clutter(m, seed, myr_add3(middle, at((float)(i & 3) * 4 - 6, (float)(i >> 2) * 4 - 6)), 3);
}

myr_bake_def bake_def_of(const built_mesh *m) {
  static uint32_t indices[MOST_BUILT_TRIANGLES * 3];
  for (uint32_t i = 0; i < m->count * 3; i++)
    indices[i] = i;
  myr_bake_def def;
  myr_bake_def_init(&def, sizeof def);
  def.vertices = &m->corners[0].x;
  def.indices = indices;
  def.materials = m->materials;
  def.vertex_count = m->count * 3;
  def.triangle_count = m->count;
  return def;
}

myr_level *bake_level(myr_bake_def def) {
  myr_level *level;
  myr_error error;
  if (myr_level_bake(&def, &level, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return level;
}
