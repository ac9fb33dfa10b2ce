/* A way over the parts of chunks, for a search that has run out of nodes.
 *
 * It is found backwards from the goal, with no heuristic, so the parts are always met in the same
 * order. The fine search then keeps to the first few on that way. Wherever its path is cut short,
 * the walker is in one of those, and so is never led back to a part that it has left.
 *
 * A node's x and z name a part. Its dx and dz are the anchor by which the way leaves that part. */
#include "route/pathfinder.h"

enum { STEPS_AN_OFFER = 4 };

typedef struct coarse {
  myr_pathfinder *finder;
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  uint32_t parent;
  uint64_t cost; /* to the parent, whose anchor is `exit` */
  myr_cell exit;
} coarse;

static myr_cell chunk_corner(myr_cell anchor) {
  return (myr_cell){anchor.x & -MYR_CHUNK, anchor.z & -MYR_CHUNK};
}

static myr_cell_range cells_of_chunk(myr_cell anchor) {
  myr_cell corner = chunk_corner(anchor);
  return (myr_cell_range){corner.x, corner.z, corner.x + MYR_CHUNK - 1, corner.z + MYR_CHUNK - 1};
}

static myr_cell name_of_part(const myr_clearance *clearance, myr_cell anchor) {
  int32_t part = (int32_t)myr_part_of(clearance, anchor);
  return (myr_cell){chunk_corner(anchor).x + part % MYR_CHUNK,
                    chunk_corner(anchor).z + part / MYR_CHUNK};
}

static bool are_in_one_part(const myr_clearance *clearance, myr_cell a, myr_cell b) {
  return myr_chunk_of(clearance, a) == myr_chunk_of(clearance, b) &&
         myr_part_of(clearance, a) == myr_part_of(clearance, b);
}

static void offer_part(const coarse *c, myr_cell anchor) {
  myr_cell name = name_of_part(c->clearance, anchor);
  c->finder->steps += STEPS_AN_OFFER;
  uint64_t cost =
      c->cost + myr_octile(myr_column_of(c->terrain, c->exit), myr_column_of(c->terrain, anchor)) +
      1;
  myr_offer_node(c->finder, name, anchor, c->parent, cost, cost);
}

/* A chunk lists the links across its own west and north edges, so the others are its neighbours'.
 */
static void cross_edge(const coarse *c, int32_t side, bool is_own) {
  myr_cell corner = chunk_corner(c->exit);
  corner = is_own
               ? corner
               : (myr_cell){corner.x + (side ? 0 : MYR_CHUNK), corner.z + (side ? MYR_CHUNK : 0)};
  if (corner.x > c->terrain->width || corner.z > c->terrain->depth)
    return;
  const myr_chunk *chunk = myr_chunk_of(c->clearance, corner);
  uint32_t part = myr_part_of(c->clearance, c->exit);
  for (uint32_t i = 0; i < chunk->link_count[side]; i++) {
    int32_t along = chunk->link_places[side][i], back = is_own;
    if (chunk->links[side][i][!is_own] == part)
      offer_part(c, side ? (myr_cell){corner.x + along, corner.z - back}
                         : (myr_cell){corner.x - back, corner.z + along});
  }
}

/* Offers `from`, if a body can go from there to `to`, and that is in the parent. */
static void cross_to_parent(const coarse *c, myr_cell from, myr_cell to) {
  myr_bits open = c->clearance->open[0];
  if (myr_bit(open, from.x, from.z) && myr_bit(open, to.x, to.z) &&
      are_in_one_part(c->clearance, to, c->exit))
    offer_part(c, from);
}

static void expand_part(const coarse *c) {
  const myr_floors *floors = c->terrain->floors;
  myr_cell_range cells = cells_of_chunk(c->exit);
  for (int32_t edge = 0; edge < 4; edge++)
    cross_edge(c, edge % 2, edge < 2);
  uint32_t passages = myr_has_passage_near(c->terrain, cells) ? myr_passage_count(c->terrain) : 0;
  c->finder->steps += passages;
  for (uint32_t i = 0; i < passages; i++) {
    const myr_gangway *way =
        myr_gangway_for(c->terrain, c->clearance, i, c->finder->search.journey.keys);
    if (way)
      cross_to_parent(c, way->from, way->to);
  }
  if (!myr_has_seam_in(c->terrain, cells))
    return;
  c->finder->steps += floors->seam_count * 2;
  for (const myr_seam *seam = floors->seams; seam < floors->seams + floors->seam_count; seam++) {
    cross_to_parent(c, seam->from, seam->to);
    cross_to_parent(c, seam->to, seam->from);
  }
}

static void keep_guide(myr_pathfinder *finder, uint32_t first) {
  myr_search *search = &finder->search;
  uint32_t most = myr_min_u32(finder->node_capacity / MYR_NODES_A_GUIDE, MYR_LONGEST_GUIDE);
  for (uint32_t node = first; node != MYR_NONE; node = finder->nodes[node].link) {
    myr_cell exit = {finder->nodes[node].dx, finder->nodes[node].dz};
    search->stops_short = search->guide_count == most;
    if (!search->stops_short)
      search->guide[search->guide_count++] = exit;
    if (finder->listener.hear)
      finder->listener.hear(finder->listener.context, cells_of_chunk(exit));
  }
}

void myr_begin_guide(myr_pathfinder *finder, const myr_terrain *terrain,
                     const myr_clearance *clearance) {
  myr_clear_nodes(finder);
  offer_part(&(coarse){finder, terrain, clearance, MYR_NONE, 0, finder->search.goal},
             finder->search.goal);
}

/* An edit since the last call may have shut any anchor. */
bool myr_seek_guide(myr_pathfinder *finder, const myr_terrain *terrain,
                    const myr_clearance *clearance) {
  myr_cell start = finder->search.start;
  uint32_t parent = myr_take_node(finder);
  if (parent == MYR_NONE || !myr_bit(clearance->open[0], start.x, start.z))
    return false;
  const myr_jump_point *node = &finder->nodes[parent];
  coarse c = {finder, terrain, clearance, parent, node->cost, {node->dx, node->dz}};
  if (!myr_bit(clearance->open[0], c.exit.x, c.exit.z))
    return true;
  if (are_in_one_part(clearance, c.exit, start)) {
    keep_guide(finder, parent);
    return false;
  }
  expand_part(&c);
  return true;
}

/* The parts that are joined to one another are at most one more than their links. */
uint32_t myr_useful_node_capacity(const myr_terrain *terrain, uint32_t wanted) {
  uint32_t links = terrain->clearances->chunk_count * MYR_CHUNK +
                   (terrain->floors ? terrain->floors->seam_count : 0) + myr_passage_count(terrain);
  return myr_min_u32(myr_max_u32(myr_max_u32(wanted, links + 1), MYR_NODES_A_GUIDE * 2),
                     myr_max_u32((uint32_t)myr_cell_count(terrain), 1));
}
