/* A pathfinder's nodes, with the queue and the table that find them. */
#include "route/pathfinder.h"

enum { STEPS_TO_LOOK_UP = 2, STEPS_TO_QUEUE = 8 };

void myr_pathfinder_def_init(myr_pathfinder_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_pathfinder_def){.node_capacity = 65536}, sizeof *def);
}

void myr_path_query_init(myr_path_query *query, size_t size) {
  myr_sized_write(query, size, &(myr_path_query){.max_length = FLT_MAX}, sizeof *query);
}

myr_status myr_pathfinder_create(const myr_pathfinder_def *def, myr_pathfinder **finder,
                                 myr_error *error) {
  *finder = NULL;
  myr_pathfinder_def full;
  myr_pathfinder_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_pathfinder_def", error));
  uint32_t capacity = full.node_capacity;
  MYR_TRY(myr_check_range(capacity, 1, MYR_NODE_MASK, "node_capacity", error));
  myr_pathfinder *made = MYR_NEW(&full.allocator, myr_pathfinder);
  if (made) {
    made->node_capacity = capacity;
    made->search.status = MYR_UNREACHABLE;
    made->nodes = MYR_TAKE(&made->arena, myr_jump_point, capacity);
    made->heap = MYR_TAKE(&made->arena, uint64_t, (size_t)capacity * MYR_HEAP_PER_NODE + 1);
    made->table = MYR_TAKE(&made->arena, uint32_t,
                           myr_max_u32(myr_power_of_two(capacity * 2), MYR_FIRST_TABLE_SIZE));
  }
  if (!made || made->arena.failed) {
    myr_pathfinder_destroy(made);
    return myr_fail_memory(error, "a pathfinder");
  }
  *finder = made;
  return MYR_OK;
}

void myr_pathfinder_destroy(myr_pathfinder *finder) {
  if (finder)
    myr_arena_free(&finder->arena);
}

uint32_t myr_divide_pathfinder(const myr_pathfinder *whole, myr_pathfinder *parts, uint32_t most) {
  size_t size =
      myr_max_u32(myr_power_of_two(whole->node_capacity / most + 1), MYR_FIRST_TABLE_SIZE) / 2;
  uint32_t count = myr_min_u32(whole->node_capacity / (uint32_t)size, most);
  for (uint32_t i = 0; i < count; i++)
    parts[i] = (myr_pathfinder){.node_capacity = (uint32_t)size - 1, /* the heap has one to spare */
                                .nodes = whole->nodes + size * i,
                                .heap = whole->heap + size * MYR_HEAP_PER_NODE * i,
                                .table = whole->table + size * 2 * i,
                                .is_part = true};
  return count;
}

static void heap_rise(uint64_t *heap, uint32_t at, uint64_t entry) {
  for (; at && heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

/* The hole sinks to the bottom with no unpredictable branch, and the last entry rises from there.
 */
static uint64_t heap_pop(myr_pathfinder *finder) {
  uint64_t *heap = finder->heap, top = heap[0];
  uint32_t count = --finder->search.heap_count, at = 0;
  uint64_t last = heap[count];
  heap[count] = UINT64_MAX;
  for (uint32_t child = 1; child < count; at = child, child = child * 2 + 1) {
    child += heap[child + 1] < heap[child];
    heap[at] = heap[child];
  }
  heap_rise(heap, at, last);
  return top;
}

static uint32_t *table_entry(const myr_pathfinder *finder, int32_t x, int32_t z) {
  uint32_t at =
      (uint32_t)((uint64_t)((uint32_t)z << 16 | (uint32_t)x) * 0x9e3779b97f4a7c15ULL >> 38);
  for (;; at++) {
    uint32_t *entry = &finder->table[at & finder->search.table_mask];
    if (!*entry || (finder->nodes[*entry - 1].x == x && finder->nodes[*entry - 1].z == z))
      return entry;
  }
}

static MYR_NEVER_INLINE void resize_table(myr_pathfinder *finder, uint32_t size) {
  finder->search.table_mask = size - 1;
  memset(finder->table, 0, size * sizeof *finder->table);
  for (uint32_t i = 0; i < finder->search.node_count; i++)
    *table_entry(finder, finder->nodes[i].x, finder->nodes[i].z) = i + 1;
}

void myr_clear_nodes(myr_pathfinder *finder) {
  myr_search *search = &finder->search;
  search->node_count = search->heap_count = search->end = search->out_of_room = 0;
  resize_table(finder, MYR_FIRST_TABLE_SIZE);
}

void myr_offer_node(myr_pathfinder *finder, myr_cell at, myr_cell way, uint32_t parent,
                    uint64_t cost, uint64_t estimate) {
  myr_search *search = &finder->search;
  uint32_t *entry = table_entry(finder, at.x, at.z);
  finder->steps += STEPS_TO_LOOK_UP;
  if (*entry && (finder->nodes[*entry - 1].cost <= cost || finder->nodes[*entry - 1].closed))
    return;
  if ((!*entry && search->node_count == finder->node_capacity) ||
      search->heap_count == finder->node_capacity * MYR_HEAP_PER_NODE) {
    search->out_of_room = true;
    return;
  }
  if (!*entry)
    *entry = ++search->node_count;
  finder->nodes[*entry - 1] = (myr_jump_point){
      cost, (int16_t)at.x, (int16_t)at.z, parent, (int16_t)way.x, (int16_t)way.z, 0};
  finder->steps += STEPS_TO_QUEUE;
  /* Of equal estimates the newest goes first, as it is likely to be further along. */
  heap_rise(finder->heap, search->heap_count++,
            estimate << MYR_NODE_BITS | (MYR_NODE_MASK - (*entry - 1)));
  if (search->node_count * 2 > search->table_mask + 1)
    resize_table(finder, myr_min_u32((search->table_mask + 1) * 4,
                                     myr_power_of_two(finder->node_capacity * 2)));
}

uint32_t myr_take_node(myr_pathfinder *finder) {
  while (finder->search.heap_count) {
    uint32_t node = MYR_NODE_MASK - (uint32_t)(heap_pop(finder) & MYR_NODE_MASK);
    if (!finder->nodes[node].closed) {
      finder->nodes[node].closed = true;
      return node;
    }
  }
  return MYR_NONE;
}

void myr_pathfinder_reindex(myr_pathfinder *finder) {
  resize_table(finder, finder->search.table_mask + 1);
}
