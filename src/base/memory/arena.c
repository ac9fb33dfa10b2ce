#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
  LINE = 64,
  SMALL_ALIGNMENT = 16,
  SMALL_LIMIT = 512,
  SHARED_MIN = 2048,
  SHARED_MAX = 1 << 20
};

/* The header takes a whole line, so that what follows it is aligned. */
typedef struct myr_block {
  struct myr_block *next;
  size_t size;
  size_t shared; /* bytes of this and the earlier blocks that small things share */
} myr_block;

/* aligned_alloc is missing on Windows, so the distance back to malloc's pointer is kept in the
 * byte before the memory. */
static void *system_allocate(void *context, size_t size, size_t alignment) {
  (void)context;
  unsigned char *raw = malloc(size + alignment);
  if (!raw)
    return NULL;
  size_t shift = alignment - (uintptr_t)raw % alignment;
  raw[shift - 1] = (unsigned char)shift;
  return raw + shift;
}

static void system_release(void *context, void *memory, size_t size) {
  (void)context;
  (void)size;
  unsigned char *aligned = memory;
  free(aligned - aligned[-1]);
}

myr_allocator myr_allocator_or_default(const myr_allocator *allocator) {
  if (allocator && allocator->allocate)
    return *allocator;
  return (myr_allocator){system_allocate, system_release, NULL};
}

myr_arena myr_arena_make(const myr_allocator *allocator) {
  return (myr_arena){.allocator = myr_allocator_or_default(allocator)};
}

static char *add_block(myr_arena *arena, size_t size) {
  myr_block *block = arena->allocator.allocate(arena->allocator.context, size + LINE, LINE);
  if (!block) {
    arena->failed = true;
    return NULL;
  }
  memset(block, 0, size + LINE);
  *block = (myr_block){arena->blocks, size + LINE, arena->blocks ? arena->blocks->shared : 0};
  arena->blocks = block;
  arena->reserved += block->size;
  return (char *)block + LINE;
}

void *myr_arena_take(myr_arena *arena, size_t count, size_t item_size) {
  if (item_size && count > SIZE_MAX / 2 / item_size)
    arena->failed = true;
  if (arena->failed)
    return NULL;
  size_t size = count * item_size;
  if (size > SMALL_LIMIT)
    return add_block(arena, size);
  size = size ? (size + SMALL_ALIGNMENT - 1) / SMALL_ALIGNMENT * SMALL_ALIGNMENT : SMALL_ALIGNMENT;
  if (size > arena->spare_size) {
    size_t shared = arena->blocks ? arena->blocks->shared / 4 : 0;
    shared = shared < SHARED_MIN ? SHARED_MIN : shared > SHARED_MAX ? SHARED_MAX : shared;
    arena->spare = add_block(arena, shared);
    arena->spare_size = arena->spare ? shared : 0;
    if (!arena->spare)
      return NULL;
    arena->blocks->shared += shared;
  }
  char *memory = arena->spare;
  arena->spare += size;
  arena->spare_size -= size;
  return memory;
}

void *myr_arena_new_owner(const myr_allocator *allocator, size_t size) {
  myr_arena arena = myr_arena_make(allocator);
  myr_arena *owner = myr_arena_take(&arena, 1, size);
  if (owner)
    *owner = arena;
  return owner;
}

void *myr_arena_grow(myr_arena *arena, void *items, uint32_t count, uint32_t *capacity,
                     size_t item_size) {
  if (count < *capacity)
    return items;
  uint32_t larger = count < 4 ? 8 : count * 2;
  void *moved = myr_arena_take(arena, larger, item_size);
  if (!moved)
    return NULL;
  if (count)
    memcpy(moved, items, count * item_size);
  *capacity = larger;
  return moved;
}

char *myr_arena_text(myr_arena *arena, const char *text, size_t length) {
  char *copy = myr_arena_take(arena, length + 1, 1);
  if (copy && length)
    memcpy(copy, text, length);
  return copy;
}

char *myr_arena_string(myr_arena *arena, const char *text) {
  return myr_arena_text(arena, text, strlen(text));
}

void myr_arena_free(myr_arena *arena) {
  myr_allocator allocator = arena->allocator;
  myr_block *block = arena->blocks;
  *arena = (myr_arena){.allocator = allocator};
  while (block) {
    myr_block *next = block->next;
    if (allocator.release)
      allocator.release(allocator.context, block, block->size);
    block = next;
  }
}
