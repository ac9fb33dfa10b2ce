/* Finding the surfaces that have no hole, since only those have an inside. A floor under a single
 * sheet, such as an upper storey, must not be taken for one inside a solid. */
#include "base/hash.h"
#include "level/bake.h"

#include <string.h>

typedef struct surface_finder {
  const myr_bake_def *def;
  uint32_t *names, *parents; /* of each vertex; those with one name count as the same */
  uint32_t *sets; /* of each triangle: a vertex or a triangle that stands for its surface */
  uint64_t *sums; /* of each set */
  uint8_t *shells;
} surface_finder;

static uint32_t name_of_corner(const surface_finder *f, uint32_t triangle, uint32_t corner) {
  return f->names[f->def->indices[(size_t)triangle * 3 + corner]];
}

/* A surface is closed if each edge is run as often one way as the other. Then its triangles' signed
 * areas cancel, wherever on a plane their corners are put; and otherwise, at random places, they
 * all but never do. */
static uint64_t random_area(uint32_t a, uint32_t b, uint32_t c) {
  uint64_t p = myr_mix(0, a), q = myr_mix(0, b), r = myr_mix(0, c);
  return (q - p) * ((r >> 32) - (p >> 32)) - (r - p) * ((q >> 32) - (p >> 32));
}

/* Most corners are at most two steps from their roots, and those are taken without a branch. */
static void join_corners(uint32_t *parents, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t p = myr_set_of(parents, parents[parents[a]]),
           q = myr_set_of(parents, parents[parents[b]]),
           r = myr_set_of(parents, parents[parents[c]]), root = myr_min_u32(p, myr_min_u32(q, r));
  parents[a] = parents[b] = parents[c] = root;
  parents[p] = parents[q] = parents[r] = root;
}

static void join_at_corners(surface_finder *f) {
  for (uint32_t v = 0; v < f->def->vertex_count; v++)
    f->parents[v] = v;
  for (uint32_t i = 0; i < f->def->triangle_count; i++)
    if (f->shells[i] == MYR_SHELL_OPEN)
      join_corners(f->parents, name_of_corner(f, i, 0), name_of_corner(f, i, 1),
                   name_of_corner(f, i, 2));
  for (uint32_t v = 0; v < f->def->vertex_count; v++) /* a parent comes before its children */
    f->parents[v] = f->parents[f->parents[v]];
  for (uint32_t i = 0; i < f->def->triangle_count; i++)
    f->sets[i] = f->parents[name_of_corner(f, i, 0)];
}

/* Six times the volume between a triangle and a height of 0, in litres. It is a whole number so
 * that a sum does not depend on the order. */
static uint64_t volume_under(const myr_bake_def *def, uint32_t triangle) {
  myr_vec3 a = myr_mesh_corner(def, triangle, 0), b = myr_mesh_corner(def, triangle, 1),
           c = myr_mesh_corner(def, triangle, 2);
  double area =
             ((double)b.z - a.z) * ((double)c.x - a.x) - ((double)b.x - a.x) * ((double)c.z - a.z),
         litres = area * ((double)a.y + b.y + c.y) * 1000;
  return fabs(litres) < 0x1p62 ? (uint64_t)(int64_t)litres : 0;
}

static void mark_closed(surface_finder *f) {
  uint32_t count = f->def->triangle_count;
  memset(f->sums, 0, myr_max_u32(f->def->vertex_count, count) * sizeof *f->sums);
  for (uint32_t i = 0; i < count; i++)
    if (f->shells[i] == MYR_SHELL_OPEN)
      f->sums[f->sets[i]] +=
          random_area(name_of_corner(f, i, 0), name_of_corner(f, i, 1), name_of_corner(f, i, 2));
  for (uint32_t i = 0; i < count; i++)
    if (f->shells[i] != MYR_SHELL_OPEN || f->sums[f->sets[i]])
      f->sets[i] = MYR_NONE;
  for (uint32_t i = 0; i < count; i++) /* the sums of closed surfaces are now free */
    if (f->sets[i] != MYR_NONE)
      f->sums[f->sets[i]] += volume_under(f->def, i);
  for (uint32_t i = 0; i < count; i++)
    if (f->sets[i] != MYR_NONE)
      f->shells[i] = f->sums[f->sets[i]] >> 63 ? MYR_SHELL_ROOM : MYR_SHELL_SOLID;
}

/* Names each vertex after the first at its place. */
static void weld_vertices(surface_finder *f, uint32_t *table, uint32_t mask) {
  for (uint32_t v = 0; v < f->def->vertex_count; v++) {
    const float *p = f->def->vertices + (size_t)v * 3;
    const float place[3] = {p[0] + 0.0F, p[1] + 0.0F, p[2] + 0.0F}; /* with no negative zero */
    uint32_t bits[3];
    memcpy(bits, place, sizeof bits);
    if (!myr_is_position((myr_vec3){p[0], p[1], p[2]}))
      continue;
    uint32_t slot = (uint32_t)myr_mix(bits[0], (uint64_t)bits[1] << 32 | bits[2]) & mask;
    for (; table[slot]; slot = (slot + 1) & mask) {
      const float *q = f->def->vertices + (size_t)(table[slot] - 1) * 3;
      if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2])
        break;
    }
    if (!table[slot])
      table[slot] = v + 1;
    f->names[v] = table[slot] - 1;
  }
}

/* First by index, which keeps apart objects that only touch. Then what is left by place, since a
 * mesh for drawing repeats a vertex for each of its normals: across edges, which parts a solid from
 * the sheets that it touches, and last at corners, for solids that overlap at their edges. */
static bool mark_all_closed(myr_baker *baker, surface_finder *f, uint32_t *table, uint32_t mask) {
  for (uint32_t v = 0; v < f->def->vertex_count; v++)
    f->names[v] = v;
  join_at_corners(f);
  mark_closed(f);
  weld_vertices(f, table, mask);
  if (!myr_join_across_edges(baker, f->names, f->sets))
    return false;
  mark_closed(f);
  join_at_corners(f);
  mark_closed(f);
  return true;
}

bool myr_find_closed_surfaces(myr_baker *baker) {
  const myr_bake_def *def = &baker->def;
  baker->shells = MYR_TAKE(&baker->arena, uint8_t, def->triangle_count);
  if (!baker->shells || baker->patch.is_navmesh)
    return baker->shells != NULL;
  myr_arena arena = myr_arena_make(&def->allocator);
  uint32_t slots = myr_power_of_two(def->vertex_count * 3);
  uint32_t *table = MYR_TAKE(&arena, uint32_t, slots);
  surface_finder f = {.def = def, .shells = baker->shells};
  f.names = MYR_TAKE(&arena, uint32_t, def->vertex_count);
  f.parents = MYR_TAKE(&arena, uint32_t, def->vertex_count);
  f.sets = MYR_TAKE(&arena, uint32_t, def->triangle_count);
  f.sums = MYR_TAKE(&arena, uint64_t, myr_max_u32(def->vertex_count, def->triangle_count));
  bool has_room = !arena.failed && mark_all_closed(baker, &f, table, slots - 1);
  myr_arena_free(&arena);
  return has_room;
}
