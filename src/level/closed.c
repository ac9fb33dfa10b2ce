/* Finding the surfaces that have no hole, since only those have an inside. A floor under a single
 * sheet, such as an upper storey, must not be taken for one inside a solid. */
#include "base/hash.h"
#include "level/bake.h"

#include <string.h>

typedef struct surface_finder {
  const myr_bake_def *def;
  uint32_t *names, *parents; /* of each vertex; those with one name count as the same */
  uint64_t *balances;        /* of each root */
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

/* Gives the root of the joined set. Most corners are at most two steps from theirs, and those are
 * taken without a branch. */
static uint32_t join_corners(uint32_t *parents, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t p = myr_set_of(parents, parents[parents[a]]),
           q = myr_set_of(parents, parents[parents[b]]),
           r = myr_set_of(parents, parents[parents[c]]), root = myr_min_u32(p, myr_min_u32(q, r));
  parents[a] = parents[b] = parents[c] = root;
  return parents[p] = parents[q] = parents[r] = root;
}

static void mark_closed(surface_finder *f, uint8_t *is_closed) {
  for (uint32_t v = 0; v < f->def->vertex_count; v++) {
    f->parents[v] = v;
    f->balances[v] = 0;
  }
  for (uint32_t i = 0; i < f->def->triangle_count; i++) {
    if (is_closed[i])
      continue;
    uint32_t a = name_of_corner(f, i, 0), b = name_of_corner(f, i, 1), c = name_of_corner(f, i, 2);
    f->balances[join_corners(f->parents, a, b, c)] += random_area(a, b, c);
  }
  for (uint32_t v = 0; v < f->def->vertex_count; v++) { /* a parent comes before its children */
    uint64_t balance = f->balances[v];
    f->parents[v] = f->parents[f->parents[v]];
    f->balances[v] = 0;
    f->balances[f->parents[v]] += balance;
  }
  for (uint32_t i = 0; i < f->def->triangle_count; i++)
    is_closed[i] |= !f->balances[f->parents[name_of_corner(f, i, 0)]];
}

/* Names each vertex after the first at its place. False if no two share one. */
static bool weld_vertices(surface_finder *f, uint32_t *table, uint32_t mask) {
  bool has_welded = false;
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
    has_welded |= f->names[v] != v;
  }
  return has_welded;
}

/* First by index, which keeps apart objects that only touch. Then what is left by place, since a
 * mesh for drawing repeats a vertex for each of its normals. */
bool myr_find_closed_surfaces(myr_baker *baker) {
  const myr_bake_def *def = &baker->def;
  baker->is_closed = MYR_TAKE(&baker->arena, uint8_t, def->triangle_count);
  if (!baker->is_closed || baker->patch.is_navmesh)
    return baker->is_closed != NULL;
  myr_arena arena = myr_arena_make(&def->allocator);
  uint32_t slots = myr_power_of_two(def->vertex_count * 3);
  uint32_t *table = MYR_TAKE(&arena, uint32_t, slots);
  surface_finder f = {.def = def};
  f.names = MYR_TAKE(&arena, uint32_t, def->vertex_count);
  f.parents = MYR_TAKE(&arena, uint32_t, def->vertex_count);
  f.balances = MYR_TAKE(&arena, uint64_t, def->vertex_count);
  bool has_room = !arena.failed;
  if (has_room) {
    for (uint32_t v = 0; v < def->vertex_count; v++)
      f.names[v] = v;
    mark_closed(&f, baker->is_closed);
    if (weld_vertices(&f, table, slots - 1))
      mark_closed(&f, baker->is_closed);
  }
  myr_arena_free(&arena);
  return has_room;
}
