/* A tick's hashes: 32 bits for each part of each section, and then the whole world's 64. */
#include "base/text.h"
#include "replay/journal.h"
#include "view/population.h"
#include "view/world.h"

#include <string.h>

static void write_parts(void *context, uint32_t section, const uint64_t hashes[MYR_PART_COUNT]) {
  (void)section;
  for (uint32_t part = 0; part < MYR_PART_COUNT; part++)
    myr_buffer_add(context, &(uint32_t){(uint32_t)hashes[part]}, sizeof(uint32_t));
}

uint64_t myr_write_hashes(const myr_world *world, myr_buffer *out) {
  uint64_t whole = myr_view_hash_parts(world, write_parts, out);
  myr_buffer_add(out, &whole, sizeof whole);
  return whole;
}

typedef struct comparison {
  const myr_world *world;
  const char *recorded;
  myr_text text;
} comparison;

static void compare_parts(void *context, uint32_t section, const uint64_t hashes[MYR_PART_COUNT]) {
  static const char *const names[2][MYR_PART_COUNT] = {
      {"the clock, seed and budgets", "the queued commands", "the noises", "the terrain",
       "the route search", "the game state"},
      {"the slots and schedule", "the senses", "the minds", "the facts and game columns",
       "the walks and routes", "the positions and velocities"}};
  comparison *c = context;
  myr_population_view p;
  bool is_population = section && myr_view_population_at(c->world, section - 1, &p);
  for (uint32_t part = 0; part < MYR_PART_COUNT; part++) {
    uint32_t recorded;
    memcpy(&recorded, c->recorded + ((size_t)section * MYR_PART_COUNT + part) * sizeof recorded,
           sizeof recorded);
    if (recorded == (uint32_t)hashes[part])
      continue;
    myr_text_add(&c->text, "%s%s", c->text.length ? ", and " : "", names[section != 0][part]);
    if (is_population)
      myr_text_add(&c->text, " of '%s'", p.def->name);
  }
}

myr_status myr_check_hashes(const myr_world *world, const char *hashes, size_t size,
                            const char *fault, myr_error *error) {
  char parts[1024];
  comparison c = {world, hashes, myr_text_make(parts, sizeof parts)};
  uint64_t whole;
  bool differs = size != 0;
  if (hashes &&
      size == (myr_view_world(world).index_count + 1) * sizeof(uint32_t) * MYR_PART_COUNT +
                  sizeof whole) {
    memcpy(&whole, hashes + size - sizeof whole, sizeof whole);
    differs = myr_view_hash_parts(world, compare_parts, &c) != whole;
  }
  if (!differs && !fault)
    return MYR_OK;
  return myr_fail(error, MYR_DIVERGED, "the replay diverges at tick %llu%s%s%s%s",
                  (unsigned long long)myr_world_tick_count(world), *parts ? ", in " : "", parts,
                  fault ? ": " : "", fault ? fault : "");
}
