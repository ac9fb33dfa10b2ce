/* All the memory of one object. Running out is remembered, so a constructor asks for everything,
 * checks once, and frees whatever it got with one call. */
#ifndef MYR_BASE_ARENA_H
#define MYR_BASE_ARENA_H

#include "myriad/base.h"

typedef struct myr_arena {
  myr_allocator allocator;
  struct myr_block *blocks;
  char *spare; /* the unused end of the newest shared block */
  size_t spare_size;
  size_t reserved; /* bytes taken from the allocator */
  bool failed;
} myr_arena;

/* `allocator` itself, or the C library's where it is NULL or empty. */
myr_allocator myr_allocator_or_default(const myr_allocator *allocator);

myr_arena myr_arena_make(const myr_allocator *allocator);

/* Zeroed room for `count` items, or NULL. Large arrays start on a cache line. */
void *myr_arena_take(myr_arena *arena, size_t count, size_t item_size);
#define MYR_TAKE(arena, type, count) ((type *)myr_arena_take(arena, count, sizeof(type)))

/* Makes a zeroed object whose first field is the arena that owns it. */
void *myr_arena_new_owner(const myr_allocator *allocator, size_t size);
#define MYR_NEW(allocator, type) ((type *)myr_arena_new_owner(allocator, sizeof(type)))

/* Returns `items` with room for item number `count`, moved if it had to grow; or NULL. */
void *myr_arena_grow(myr_arena *arena, void *items, uint32_t count, uint32_t *capacity,
                     size_t item_size);

char *myr_arena_text(myr_arena *arena, const char *text, size_t length);
char *myr_arena_string(myr_arena *arena, const char *text);

/* The arena may lie inside one of its own blocks. */
void myr_arena_free(myr_arena *arena);

#endif
