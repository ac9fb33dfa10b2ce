/* A bounded allocator, and guards that let ASan see overruns inside an arena's shared blocks. */
#include "harness.h"

enum { MOST_IN_USE = 16 << 20, GUARD_SIZE = 16 };

static size_t in_use;

static void *allocate(void *context, size_t size, size_t alignment) {
  void *memory = NULL;
  (void)context;
  if (size > MOST_IN_USE - in_use ||
      posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) != 0)
    return NULL;
  in_use += size;
  return memory;
}

static void release(void *context, void *memory, size_t size) {
  (void)context;
  in_use -= size;
  free(memory);
}

const myr_allocator bounded = {allocate, release, NULL};

size_t bytes_in_use(void) {
  return in_use;
}

/* The linker's --wrap sends the library's calls to the last three. */
void poison(const volatile void *memory, size_t size) __asm__("__asan_poison_memory_region");
void *real_take(myr_arena *arena, size_t count, size_t size) __asm__("__real_myr_arena_take");
void *guarded_take(myr_arena *arena, size_t count, size_t size) __asm__("__wrap_myr_arena_take");
char *guarded_text(myr_arena *arena, const char *text, size_t n) __asm__("__wrap_myr_arena_text");
char *guarded_string(myr_arena *arena, const char *text) __asm__("__wrap_myr_arena_string");

void *guarded_take(myr_arena *arena, size_t count, size_t size) {
  if (size && count > SIZE_MAX / 2 / size)
    return real_take(arena, count, size);
  char *memory = real_take(arena, count * size + GUARD_SIZE, 1);
  if (memory)
    poison(memory + count * size, GUARD_SIZE);
  return memory;
}

char *guarded_text(myr_arena *arena, const char *text, size_t n) {
  char *copy = guarded_take(arena, n + 1, 1);
  return copy && n ? memcpy(copy, text, n) : copy;
}

char *guarded_string(myr_arena *arena, const char *text) {
  return guarded_text(arena, text, strlen(text));
}
