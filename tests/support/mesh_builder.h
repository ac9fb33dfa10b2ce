/* Meshes of sheets and boxes, for baking. */
#ifndef TESTS_MESH_BUILDER_H
#define TESTS_MESH_BUILDER_H

#include "support.h"

enum { MOST_BUILT_TRIANGLES = 2048 };

/* No vertex is shared, as in a mesh for drawing. */
typedef struct built_mesh {
  myr_vec3 corners[MOST_BUILT_TRIANGLES * 3];
  uint8_t materials[MOST_BUILT_TRIANGLES], material; /* the second is that of what is added next */
  uint32_t count;
} built_mesh;

/* From `corner` along two sides. It faces the way of a x b. */
void add_sheet(built_mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b);
void add_floor(built_mesh *m, float x0, float z0, float x1, float z1, float y);
/* Closed. It faces outwards if the sides are in the order of x, y and z. */
void add_prism(built_mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b, myr_vec3 c);
void add_box(built_mesh *m, float x0, float y0, float z0, float x1, float y1, float z1);
/* Boxes, ramps, walls and decks, all within 6 m of `middle` along x and z. */
void add_clutter(built_mesh *m, uint64_t *seed, myr_vec3 middle, uint32_t count);
/* Ground 24 m square about `middle`, with clutter. */
void add_yard(built_mesh *m, uint64_t *seed, myr_vec3 middle);

/* With the default settings. It borrows the mesh. */
myr_bake_def bake_def_of(const built_mesh *m);
myr_level *bake_level(myr_bake_def def);

#endif
