/* Changes one entry of a save. They are picked almost evenly, so the small ones get their share. */
#include "mutate.h"

#include "base/hash.h"
#include "save/save.h"

void unseal_save(void *save, size_t size) {
  if (size >= sizeof(myr_save_header))
    memset((char *)save + offsetof(myr_save_header, checksum), 0, sizeof(uint32_t));
}

void seal_save(void *save, size_t size) {
  myr_save_header header;
  if (size < sizeof header)
    return;
  memcpy(&header, save, sizeof header);
  if (header.checksum)
    return;
  header.size = size - sizeof header;
  header.checksum = myr_crc32((char *)save + sizeof header, size - sizeof header);
  memcpy(save, &header, sizeof header);
}

typedef struct entry {
  myr_entry_header head;
  size_t start;
  byte_span values;
} entry;

/* Minds pack many values into one entry. */
static size_t weight_of(const char *name, size_t size) {
  return !size ? 0 : strcmp(name, "mind") == 0 ? 60 : size > 16 ? 3 : 1;
}

static bool choose_entry(const draft *input, byte_span save, entry *chosen) {
  size_t at = save.start + sizeof(myr_save_header), end = save.start + save.size, count = 0;
  for (entry e; at + sizeof e.head < end; at = e.values.start + e.values.size) {
    const uint8_t *name = input->bytes + at + sizeof e.head;
    const uint8_t *name_end = memchr(name, 0, end - at - sizeof e.head);
    memcpy(&e.head, input->bytes + at, sizeof e.head);
    e.start = at;
    e.values = (byte_span){name_end ? (size_t)(name_end + 1 - input->bytes) : end, e.head.size};
    if (!name_end || e.values.size > end - e.values.start)
      break;
    size_t weight = weight_of((const char *)name, e.values.size);
    count += weight;
    if (weight && choose(count) < weight)
      *chosen = e;
  }
  return count > 0;
}

/* Drops the last item or repeats it. */
static void resize_entry(draft *input, entry *e, size_t stride) {
  byte_span last = {e->values.start + e->values.size - stride, stride};
  if (one_in(2) && replace(input, (byte_span){last.start, 0}, input->bytes + last.start, stride)) {
    e->head.count++;
    e->head.size += stride;
  } else if (replace(input, last, "", 0)) {
    e->head.count--;
    e->head.size -= stride;
  }
}

size_t mutate_save(draft *input, byte_span part) {
  size_t rest = input->size - part.size;
  entry e = {0};
  if (!choose_entry(input, part, &e))
    return mutate_span(input, part);
  size_t stride = e.head.count ? e.values.size / e.head.count : e.values.size;
  switch (choose(20)) {
  case 0:
    replace(input, (byte_span){e.start, e.values.start + e.values.size - e.start}, "", 0);
    return input->size - rest;
  case 1: resize_entry(input, &e, stride); break;
  case 2: e.head.size = mutate_span(input, e.values); break;
  default: mutate_item(input->bytes + e.values.start, e.values.size, stride);
  }
  memcpy(input->bytes + e.start, &e.head, sizeof e.head);
  return input->size - rest;
}
