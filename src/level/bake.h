/* The steps of baking, which follow the first ones of Recast (Mononen, 2009).
 *
 * What a column comes to depends only on the triangles within MYR_BAKE_REACH columns of it, and not
 * on their order or on where the grid starts. That is what lets a part be baked again. */
#ifndef MYR_LEVEL_BAKE_H
#define MYR_LEVEL_BAKE_H

#include "base/buffer.h"
#include "base/vec3.h"
#include "level/storage.h"

enum { MYR_BAKE_REACH = MYR_REBAKE_MARGIN / 2 - 1 };

typedef enum myr_top_kind {
  MYR_TOP_NONE,
  MYR_TOP_STEEP, /* it has headroom, but is too steep */
  MYR_TOP_STEP,  /* steep, but low and between two floors */
  MYR_TOP_FLOOR
} myr_top_kind;

/* The top of one solid span. */
typedef struct myr_top {
  myr_surface surface;
  uint8_t material, kind;
  bool has_break; /* or else it is one slope, however it curves within the column */
} myr_top;

/* What a triangle is part of. A surface with no hole is a solid if it faces out, and a room if in.
 */
typedef enum myr_shell { MYR_SHELL_OPEN, MYR_SHELL_SOLID, MYR_SHELL_ROOM } myr_shell;

typedef struct myr_baker {
  myr_arena arena;
  myr_bake_def def;
  myr_level patch;         /* the columns being baked; its arrays are the baker's */
  uint32_t step, headroom; /* in height units */
  uint8_t *shells;         /* a myr_shell for each triangle */
  myr_buffer solids, tops; /* one of each for a span */
} myr_baker;

static inline myr_vec3 myr_mesh_corner(const myr_bake_def *def, uint32_t triangle,
                                       uint32_t corner) {
  const float *v = def->vertices + (size_t)def->indices[(size_t)triangle * 3 + corner] * 3;
  return (myr_vec3){v[0], v[1], v[2]};
}

/* Its length is twice the triangle's area. */
static inline myr_vec3 myr_mesh_normal(const myr_bake_def *def, uint32_t triangle) {
  myr_vec3 a = myr_mesh_corner(def, triangle, 0);
  return myr_cross3(myr_sub3(myr_mesh_corner(def, triangle, 1), a),
                    myr_sub3(myr_mesh_corner(def, triangle, 2), a));
}

static inline myr_box myr_mesh_box(const myr_bake_def *def, uint32_t triangle) {
  myr_vec3 a = myr_mesh_corner(def, triangle, 0), b = myr_mesh_corner(def, triangle, 1),
           c = myr_mesh_corner(def, triangle, 2);
  return (myr_box){myr_least3(a, myr_least3(b, c)), myr_most3(a, myr_most3(b, c))};
}

/* Rounds down, for values within 2^32 of zero. One within 1e-6 below a whole number may round up.
 */
static inline int64_t myr_whole_below(double value) {
  return (int64_t)(value + 4294967296.0) - 4294967296;
}

/* The columns that triangles inside `box` may reach. */
static inline myr_columns myr_columns_round(myr_box box, float cell_size) {
  double per_metre = 1.0 / cell_size, slack = 1.0 / 64;
  return (myr_columns){(int32_t)myr_whole_below(box.low.x * per_metre - slack),
                       (int32_t)myr_whole_below(box.low.z * per_metre - slack),
                       (int32_t)myr_whole_below(box.high.x * per_metre + slack) + 1,
                       (int32_t)myr_whole_below(box.high.z * per_metre + slack) + 1};
}

/* diagnose.c. The first makes the mesh safe to read. The others name mistakes in making it. */
myr_status myr_check_mesh(const myr_bake_def *def, myr_box *bounds, myr_error *error);
myr_status myr_diagnose_mesh(const myr_baker *baker, myr_box bounds, myr_error *error);
myr_status myr_explain_no_floor(const myr_bake_def *def, myr_box bounds, myr_error *error);

/* Each of these gives false if memory runs out. */
/* edges.c. Gives each open triangle the lowest of those that make one surface with it. Vertices
 * with one name count as the same. */
bool myr_join_across_edges(const myr_baker *baker, const uint32_t *names, uint32_t *sets);
/* closed.c. Fills `shells`. */
bool myr_find_closed_surfaces(myr_baker *baker);
/* rasterise.c. Fills the patch's solids, and `tops`. */
bool myr_rasterise(myr_baker *baker);
/* floors.c. Fills the patch's floors. */
bool myr_find_floors(myr_baker *baker);

/* assemble.c. Makes a level just large enough for the columns of `patch` inside `part` and those of
 * `old` outside it. `old` may be NULL. Gives MYR_UNREACHABLE, and no message, if none has a floor.
 */
myr_status myr_assemble_level(const myr_level *patch, myr_columns part, const myr_level *old,
                              const myr_allocator *allocator, myr_level **level, myr_error *error);

/* The root of `item` in a forest of disjoint sets, halving the path to it. */
static inline uint32_t myr_set_of(uint32_t *parents, uint32_t item) {
  while (parents[item] != item)
    item = parents[item] = parents[parents[item]];
  return item;
}

/* A set's root is its lowest item. */
static inline void myr_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
  a = myr_set_of(parents, a);
  b = myr_set_of(parents, b);
  parents[myr_max_u32(a, b)] = myr_min_u32(a, b);
}

#endif
