/* Joining triangles across their edges. Where more than two meet at one, as where a box stands on
 * the lines of a tiled floor, those that have only solid between them are joined: Weiler's radial
 * ordering (1986). */
#include "base/hash.h"
#include "level/bake.h"

enum { MOST_AT_AN_EDGE = 32 }; /* with more triangles than this, none is joined there */
#define FULL_TURN 4.0F
#define COINCIDENT 1e-3F /* radians */

/* A side of a triangle is known by the place in `indices` of the corner where it starts. */
typedef struct edge_joiner {
  const myr_bake_def *def;
  const uint32_t *names;
  uint32_t *parents;
  uint32_t *next; /* of each side: another on the same edge, counting from 1; or 0 */
} edge_joiner;

static uint32_t start_of_side(const edge_joiner *j, uint32_t side) {
  return j->names[j->def->indices[side]];
}

static uint32_t end_of_side(const edge_joiner *j, uint32_t side) {
  return start_of_side(j, side % 3 == 2 ? side - 2 : side + 1);
}

static uint64_t edge_of_side(const edge_joiner *j, uint32_t side) {
  uint32_t a = start_of_side(j, side), b = end_of_side(j, side);
  return (uint64_t)myr_min_u32(a, b) << 32 | myr_max_u32(a, b);
}

static myr_vec3 unit_or_zero(myr_vec3 v) {
  return myr_unit3(v, (myr_vec3){0});
}

/* Grows with the angle from the back of one triangle round the edge to the back of another. Two
 * that coincide are face to face, and so a full turn apart. */
static float turn_between(const edge_joiner *j, uint32_t side, uint32_t opposite) {
  myr_vec3 a = unit_or_zero(myr_mesh_normal(j->def, side / 3)),
           b = unit_or_zero(myr_mesh_normal(j->def, opposite / 3)),
           along = unit_or_zero(myr_sub3(myr_mesh_corner(j->def, opposite / 3, opposite % 3),
                                         myr_mesh_corner(j->def, side / 3, side % 3)));
  float sine = myr_dot3(myr_cross3(a, b), along), cosine = -myr_dot3(a, b);
  return sine > COINCIDENT ? 1 - cosine : myr_min(3 + cosine, FULL_TURN);
}

/* Two that run opposite ways are joined if neither has a nearer one. */
static void join_nearest_sides(const edge_joiner *j, const uint32_t *sides, uint32_t count) {
  float nearest[MOST_AT_AN_EDGE];
  for (uint32_t i = 0; i < count; i++)
    nearest[i] = FULL_TURN;
  for (uint32_t pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < count; i++)
      for (uint32_t k = 0; k < count; k++) {
        if (start_of_side(j, sides[i]) >= start_of_side(j, sides[k]))
          continue;
        float turn = turn_between(j, sides[i], sides[k]);
        nearest[i] = myr_min(nearest[i], turn);
        nearest[k] = myr_min(nearest[k], turn);
        if (pass && turn == nearest[i] && turn == nearest[k])
          myr_join_sets(j->parents, sides[i] / 3, sides[k] / 3);
      }
}

static void join_at_edge(const edge_joiner *j, uint32_t link) {
  uint32_t sides[MOST_AT_AN_EDGE], count = 0;
  for (; link && count < MOST_AT_AN_EDGE; link = j->next[link - 1])
    sides[count++] = link - 1;
  if (count == 2 && start_of_side(j, sides[0]) != start_of_side(j, sides[1]))
    myr_join_sets(j->parents, sides[0] / 3, sides[1] / 3);
  else if (count > 2 && !link)
    join_nearest_sides(j, sides, count);
}

static void file_side(const edge_joiner *j, uint32_t side, uint32_t *table, uint32_t mask) {
  uint64_t edge = edge_of_side(j, side);
  uint32_t slot = (uint32_t)myr_mix(0, edge) & mask;
  while (table[slot] && edge_of_side(j, table[slot] - 1) != edge)
    slot = (slot + 1) & mask;
  j->next[side] = table[slot];
  table[slot] = side + 1;
}

static bool has_three_corners(const edge_joiner *j, uint32_t triangle) {
  uint32_t a = start_of_side(j, triangle * 3), b = start_of_side(j, triangle * 3 + 1),
           c = start_of_side(j, triangle * 3 + 2);
  return a != b && b != c && c != a;
}

bool myr_join_across_edges(const myr_baker *baker, const uint32_t *names, uint32_t *sets) {
  const myr_bake_def *def = &baker->def;
  myr_arena arena = myr_arena_make(&def->allocator);
  uint32_t open = 0;
  for (uint32_t i = 0; i < def->triangle_count; i++) {
    sets[i] = i;
    open += baker->shells[i] == MYR_SHELL_OPEN;
  }
  uint32_t slots = myr_power_of_two(open * 4 + 1);
  uint32_t *table = MYR_TAKE(&arena, uint32_t, slots);
  edge_joiner j = {def, names, sets, MYR_TAKE(&arena, uint32_t, (size_t)def->triangle_count * 3)};
  bool has_room = !arena.failed;
  for (uint32_t i = 0; has_room && i < def->triangle_count; i++)
    if (baker->shells[i] == MYR_SHELL_OPEN && has_three_corners(&j, i))
      for (uint32_t k = 0; k < 3; k++)
        file_side(&j, i * 3 + k, table, slots - 1);
  for (uint32_t slot = 0; has_room && slot < slots; slot++)
    join_at_edge(&j, table[slot]);
  for (uint32_t i = 0; i < def->triangle_count; i++) /* a parent comes before its children */
    sets[i] = sets[sets[i]];
  myr_arena_free(&arena);
  return has_room;
}
