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

/* A surface is closed if each edge is run as often one way as the other. Then these cancel. */
static uint64_t edge_balance(uint32_t from, uint32_t to) {
  uint64_t low = myr_min_u32(from, to), hash = myr_mix(0, low << 32 | myr_max_u32(from, to));
  return from == to ? 0 : from < to ? hash : 0 - hash;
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
    myr_join_sets(f->parents, a, b);
    myr_join_sets(f->parents, a, c);
    f->balances[a] += edge_balance(a, b) + edge_balance(b, c) + edge_balance(c, a);
  }
  for (uint32_t v = 0; v < f->def->vertex_count; v++)
    if (f->parents[v] != v)
      f->balances[myr_set_of(f->parents, v)] += f->balances[v];
  for (uint32_t i = 0; i < f->def->triangle_count; i++)
    is_closed[i] = is_closed[i] || !f->balances[myr_set_of(f->parents, name_of_corner(f, i, 0))];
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
    uint32_t slot = (uint32_t)myr_mix(myr_mix(bits[0], (uint64_t)bits[1] << 32), bits[2]) & mask;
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
  uint32_t slots = myr_power_of_two(def->vertex_count * 2);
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
