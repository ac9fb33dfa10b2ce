/* A half-finished search, for hashes, snapshots and saves. */
#include "route/pathfinder.h"

void myr_pathfinder_visit(const myr_pathfinder *finder, myr_visitor *visitor) {
  static const myr_field head[] = {MYR_BYTES(myr_search, max_cost),
                                   MYR_PLACE(myr_search, journey.from),
                                   MYR_PLACE(myr_search, journey.to),
                                   MYR_FLOATS(myr_search, journey.radius, 0, 1000),
                                   MYR_FLOATS(myr_search, journey.within, 0, MYR_MAX_COORDINATE),
                                   MYR_BYTES(myr_search, start),
                                   MYR_BYTES(myr_search, goal),

                                   MYR_FINITE(myr_search, cell_size),
                                   MYR_BYTES(myr_search, status),
                                   MYR_BYTES(myr_search, node_count),
                                   MYR_BYTES(myr_search, heap_count),
                                   MYR_BYTES(myr_search, table_mask),
                                   MYR_BYTES(myr_search, end),
                                   MYR_BYTES(myr_search, terrain_edits),
                                   MYR_BYTES(myr_search, out_of_room),
                                   MYR_WHOLE(myr_search, restarts, 2),
                                   MYR_BYTES(myr_search, span),
                                   MYR_WHOLE(myr_search, guide_count, MYR_LONGEST_GUIDE),
                                   MYR_WHOLE(myr_search, stops_short, 1),
                                   MYR_WHOLE(myr_search, seeks_guide, 1),
                                   MYR_BYTES(myr_search, guide),
                                   MYR_BYTES(myr_search, by_teleport),
                                   MYR_BYTES(myr_search, journey.keys),
                                   {0}};
  static const myr_field node[] = {
      MYR_BYTES(myr_jump_point, cost),   MYR_BYTES(myr_jump_point, x),
      MYR_BYTES(myr_jump_point, z),      MYR_BYTES(myr_jump_point, link),
      MYR_BYTES(myr_jump_point, dx),     MYR_BYTES(myr_jump_point, dz),
      MYR_BYTES(myr_jump_point, closed), {0}};
  const myr_search *search = &finder->search;
  MYR_VISIT(visitor, "path_search", MYR_PART_SEARCH, head, search);
  MYR_VISIT_ARRAY(visitor, "path_nodes", MYR_PART_SEARCH, node, finder->nodes, search->node_count,
                  finder->node_capacity);
  MYR_VISIT_ARRAY(visitor, "path_heap", MYR_PART_SEARCH, myr_any_bytes, finder->heap,
                  search->heap_count, finder->node_capacity * MYR_HEAP_PER_NODE);
}

/* A parent is closed and cheaper, so the links can form no loop, now or later. */
static bool node_is_sound(const myr_pathfinder *finder, const myr_terrain *terrain,
                          uint32_t index) {
  const myr_jump_point *node = &finder->nodes[index];
  bool is_placed = finder->search.seeks_guide
                       ? myr_is_floor(terrain, (myr_cell){node->dx, node->dz}) &&
                             node->cost < 1ULL << (64 - MYR_NODE_BITS)
                       : myr_is_floor(terrain, (myr_cell){node->x, node->z}) &&
                             abs(node->dx) <= 1 && abs(node->dz) <= 1 &&
                             node->cost <= finder->search.max_cost;
  if (!is_placed)
    return false;
  if (!index)
    return node->link == MYR_NONE && node->cost == finder->search.seeks_guide;
  return node->link < finder->search.node_count && finder->nodes[node->link].closed &&
         finder->nodes[node->link].cost < node->cost;
}

bool myr_search_is_sound(const myr_pathfinder *finder, const myr_terrain *terrain) {
  const myr_search *search = &finder->search;
  const myr_clearance *clearance = myr_clearance_for(terrain, search->journey.radius);
  uint32_t table_size = search->table_mask + 1;
  bool sound =
      search->status == MYR_PENDING && clearance && !(search->seeks_guide && search->guide_count) &&
      search->max_cost < 1ULL << (64 - MYR_NODE_BITS) && myr_is_floor(terrain, search->goal) &&
      myr_is_floor(terrain, search->start) &&
      (search->node_count ? search->end < search->node_count : !search->end) &&
      myr_count_bits(table_size) == 1 && table_size >= search->node_count * 2 &&
      table_size >= MYR_FIRST_TABLE_SIZE &&
      table_size <= myr_max_u32(myr_power_of_two(finder->node_capacity * 2), MYR_FIRST_TABLE_SIZE);
  while (clearance && clearance->span != search->span)
    clearance = clearance->wider;
  for (uint32_t i = 0; sound && i < search->guide_count; i++)
    sound = myr_is_floor(terrain, search->guide[i]);
  for (uint32_t i = 0; sound && i < search->node_count; i++)
    sound = node_is_sound(finder, terrain, i);
  for (uint32_t i = 0; sound && i < search->heap_count; i++)
    sound = MYR_NODE_MASK - (finder->heap[i] & MYR_NODE_MASK) < search->node_count;
  return sound && clearance;
}
