/* Writing a saved game. */
#include "save/save.h"

#include <string.h>

/* As in PNG, the odd bytes show a file that was copied as text. */
const unsigned char myr_save_magic[8] = {0x89, 'M', 'Y', 'R', 'S', '\r', '\n', 0x1a};

typedef struct writer {
  myr_visitor visitor;
  char *bytes;        /* NULL while measuring */
  size_t size, entry; /* the second is where the latest one starts */
} writer;

static size_t add_to_name(myr_entry_name *name, size_t length, const char *part) {
  while (*part && length + 1 < sizeof name->text)
    name->text[length++] = *part++;
  name->text[length] = 0;
  return length;
}

/* Not formatted, since a world of many populations has a great many of these. */
myr_entry_name myr_name_entry(const char *first, const char *second) {
  myr_entry_name name;
  size_t length = add_to_name(&name, 0, first);
  if (*second)
    add_to_name(&name, add_to_name(&name, length, "."), second);
  return name;
}

myr_entry_name myr_name_field(uint32_t section, const myr_state_array *array,
                              const myr_field *field) {
  return section && array->part == MYR_PART_COLUMNS ? myr_name_entry("column", array->name)
                                                    : myr_name_entry(array->name, field->name);
}

static void put(writer *out, const void *bytes, size_t size) {
  if (out->bytes && size)
    memcpy(out->bytes + out->size, bytes, size);
  out->size += size;
}

static void put_values(writer *out, const myr_state_array *array, const myr_field *field) {
  uint32_t size = myr_field_size(array, field);
  if (field->kind == MYR_FIELD_TEXT) {
    for (uint32_t i = 0; i < array->count; i++) {
      const char *text = *(const char *const *)(void *)(myr_array_item(array, i) + field->offset);
      put(out, &(uint8_t){text != NULL}, 1);
      put(out, text, text ? strlen(text) + 1 : 0);
    }
  } else if (!out->bytes || !array->count) {
    out->size += (size_t)array->count * size;
  } else if (size == array->stride) {
    put(out, myr_array_item(array, 0), myr_array_head_size(array));
    put(out, array->data, myr_array_tail_size(array));
  } else {
    for (uint32_t i = 0; i < array->count; i++)
      put(out, myr_array_item(array, i) + field->offset, size);
  }
}

/* Returns where its values start. */
static size_t begin_entry(writer *out, const char *name) {
  out->entry = out->size;
  out->size += sizeof(myr_entry_header);
  put(out, name, strlen(name) + 1);
  return out->size;
}

static void end_entry(const writer *out, size_t values, uint32_t count) {
  myr_entry_header head = {out->visitor.section, count, out->size - values};
  if (out->bytes)
    memcpy(out->bytes + out->entry, &head, sizeof head);
}

static void write_array(myr_visitor *visitor, const myr_state_array *array) {
  writer *out = (writer *)visitor;
  for (const myr_field *field = array->fields; field->name; field++) {
    myr_entry_name name = myr_name_field(visitor->section, array, field);
    size_t values = begin_entry(out, name.text);
    put_values(out, array, field);
    end_entry(out, values, array->count);
  }
}

/* These two are in no array, and are written straight into the save. */
static void write_level(writer *out, const myr_terrain *terrain, bool holds_level) {
  out->visitor.section = 0;
  size_t values = begin_entry(out, "floor_edits");
  out->size += myr_ground_write_floor_edits(terrain, out->bytes ? out->bytes + values : NULL);
  end_entry(out, values, out->size > values);
  if (!holds_level)
    return;
  values = begin_entry(out, "level");
  out->size +=
      myr_level_save(myr_terrain_level(terrain), out->bytes ? out->bytes + values : NULL, SIZE_MAX);
  end_entry(out, values, 1);
}

static size_t write_entries(const myr_world *world, bool holds_level, void *bytes) {
  writer out = {.visitor.visit = write_array, .bytes = bytes, .size = sizeof(myr_save_header)};
  myr_visit_definitions(world, &out.visitor);
  myr_visit_world(world, &out.visitor);
  if (myr_ground_has_floors(world->ground))
    write_level(&out, world->terrain, holds_level);
  return out.size;
}

static uint32_t version_needed(const myr_world *world) {
  myr_terrain_def map = world->terrain ? myr_describe_map(world->terrain) : (myr_terrain_def){0};
  return map.level || map.link_count || map.door_count || world->def.obstacles_block_walkers ? 2
                                                                                             : 1;
}

myr_status myr_write_save(myr_world *world, bool holds_level, void *bytes, size_t capacity,
                          size_t *size) {
  *size = 0;
  MYR_TRY(myr_refuse_mid_tick(world, "a world cannot be saved"));
  *size = write_entries(world, holds_level, NULL);
  if (!bytes || capacity < *size)
    return myr_fail(&world->error, MYR_FULL, "this save needs %zu bytes, and there is room for %zu",
                    *size, bytes ? capacity : 0);
  write_entries(world, holds_level, bytes);
  myr_save_header header = {.version = version_needed(world), .size = *size - sizeof header};
  memcpy(header.magic, myr_save_magic, sizeof header.magic);
  header.checksum = myr_crc32((char *)bytes + sizeof header, *size - sizeof header);
  memcpy(bytes, &header, sizeof header);
  return MYR_OK;
}

myr_status myr_world_save(myr_world *world, void *bytes, size_t capacity, size_t *size) {
  return myr_write_save(world, true, bytes, capacity, size);
}
