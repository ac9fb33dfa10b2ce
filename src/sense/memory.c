#include "sense/sense.h"

#include <string.h>

static bool is_among(uint64_t id, const myr_sighting *sightings, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (sightings[i].id == id)
      return true;
  return false;
}

void myr_memory_update(myr_sighting *memory, uint32_t capacity, const myr_sighting *visible,
                       uint32_t visible_count, myr_time time, myr_time lifetime) {
  if (!visible_count && !memory[0].id)
    return;
  myr_sighting merged[MYR_MAX_MEMORY];
  uint32_t count = 0;
  for (; count < visible_count && count < capacity; count++)
    merged[count] = visible[count];
  for (uint32_t i = 0; i < capacity && count < capacity && memory[i].id; i++)
    if (time - memory[i].time <= lifetime && !is_among(memory[i].id, visible, visible_count))
      merged[count++] = memory[i];
  memcpy(memory, merged, count * sizeof *memory);
  memset(memory + count, 0, (capacity - count) * sizeof *memory);
}
