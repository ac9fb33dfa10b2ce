#include "damage.h"

#include "save/save.h"

void reseal(saved_game saved) {
  myr_save_header header;
  memcpy(&header, saved.bytes, sizeof header);
  header.size = saved.size - sizeof header;
  header.checksum = myr_crc32(saved.bytes + sizeof header, header.size);
  memcpy(saved.bytes, &header, sizeof header);
}

void damage_save(saved_game saved, uint64_t *seed) {
  myr_saved reader;
  assert_ok(myr_saved_open(&reader, saved.bytes, saved.size, NULL, NULL));
  const myr_entry *entry = &reader.entries[next_random(seed) % reader.count];
  if (entry->head.size) {
    char *value = (char *)entry->values + next_random(seed) % entry->head.size;
    uint32_t how = next_random(seed) % 8;
    *value = (char)(how < 2    ? *value + 1
                    : how < 4  ? *value - 1
                    : how == 4 ? 0
                    : how == 5 ? 0x7f
                               : (char)next_random(seed));
  }
  myr_arena_free(&reader.arena);
  reseal(saved);
}
