/* Writing a saved game. */
#include "save/save.h"

#include <string.h>

/* As in PNG, the odd bytes show a file that was copied as text. */
const unsigned char myr_save_magic[8] = {0x89, 'M', 'Y', 'R', 'S', '\r', '\n', 0x1a};

typedef struct writer {
  myr_visitor visitor;
  const myr_jobs *jobs;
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

static void put_texts(writer *out, const myr_state_array *array, const myr_field *field) {
  for (uint32_t i = 0; i < array->count; i++) {
    const char *text = *(const char *const *)(void *)(myr_array_item(array, i) + field->offset);
    put(out, &(uint8_t){text != NULL}, 1);
    put(out, text, text ? strlen(text) + 1 : 0);
  }
}

/* Some fields of an array, and where in the save the values of each go. */
typedef struct field_copies {
  const myr_state_array *array;
  uint32_t count;
  struct {
    const myr_field *field;
    char *values;
  } of[32];
} field_copies;

static MYR_FORCE_INLINE void copy_values(char *to, const char *from, size_t size, size_t stride,
                                         size_t count) {
  for (size_t i = 0; i < count; i++)
    memcpy(to + i * size, from + i * stride, size);
}

/* A call to memcpy for each value would cost far more than the copy. */
static void copy_field(char *to, const char *from, size_t size, size_t stride, size_t count) {
  if (size == stride)
    memcpy(to, from, size * count);
  else if (size == 1)
    copy_values(to, from, 1, stride, count);
  else if (size == 2)
    copy_values(to, from, 2, stride, count);
  else if (size == 4)
    copy_values(to, from, 4, stride, count);
  else if (size == 8)
    copy_values(to, from, 8, stride, count);
  else if (size == 12)
    copy_values(to, from, 12, stride, count);
  else
    copy_values(to, from, size, stride, count);
}

/* A few items at a time, so that each is fetched once for all its fields. */
static void copy_fields(void *data, uint32_t begin, uint32_t end) {
  const field_copies *c = data;
  const myr_state_array *array = c->array;
  uint32_t most = c->count > 1 ? 8192 / array->stride + 1 : end,
           wrap = array->capacity - array->first;
  for (uint32_t at = begin, count; at < end; at += count) {
    count = myr_min_u32((at < wrap ? myr_min_u32(wrap, end) : end) - at, most);
    for (uint32_t i = 0; i < c->count; i++) {
      size_t size = myr_field_size(array, c->of[i].field);
      copy_field(c->of[i].values + at * size, myr_array_item(array, at) + c->of[i].field->offset,
                 size, array->stride, count);
    }
  }
}

static void finish_copies(const writer *out, field_copies *copies) {
  enum { BYTES_A_JOB = 128 << 10 };
  if (copies->count && copies->array->stride)
    myr_parallel_for(out->jobs, copies->array->count, BYTES_A_JOB / copies->array->stride + 1,
                     copy_fields, copies);
  copies->count = 0;
}

static void put_values(writer *out, field_copies *copies, const myr_field *field) {
  if (copies->count == MYR_COUNT_OF(copies->of))
    finish_copies(out, copies);
  if (out->bytes) {
    copies->of[copies->count].field = field;
    copies->of[copies->count++].values = out->bytes + out->size;
  }
  out->size += (size_t)copies->array->count * myr_field_size(copies->array, field);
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
  field_copies copies = {.array = array};
  for (const myr_field *field = array->fields; field->name; field++) {
    myr_entry_name name = myr_name_field(visitor->section, array, field);
    size_t values = begin_entry(out, name.text);
    if (field->kind == MYR_FIELD_TEXT)
      put_texts(out, array, field);
    else
      put_values(out, &copies, field);
    end_entry(out, values, array->count);
  }
  finish_copies(out, &copies);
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

size_t myr_write_unsealed_save(const myr_world *world, bool holds_level, const myr_jobs *jobs,
                               void *bytes) {
  writer out = {
      {.visit = write_array}, jobs ? jobs : &(myr_jobs){0}, bytes, sizeof(myr_save_header), 0};
  myr_visit_definitions(world, &out.visitor);
  myr_visit_world(world, &out.visitor);
  if (myr_ground_has_floors(world->ground))
    write_level(&out, world->terrain, holds_level);
  myr_save_header header = {.version = MYR_SAVE_VERSION, .size = out.size - sizeof header};
  memcpy(header.magic, myr_save_magic, sizeof header.magic);
  if (bytes)
    memcpy(bytes, &header, sizeof header);
  return out.size;
}

void myr_seal_save(char *bytes, size_t size) {
  if (size < sizeof(myr_save_header))
    return;
  uint32_t checksum = myr_crc32(bytes + sizeof(myr_save_header), size - sizeof(myr_save_header));
  memcpy(bytes + offsetof(myr_save_header, checksum), &checksum, sizeof checksum);
}

myr_status myr_write_save(myr_world *world, bool holds_level, void *bytes, size_t capacity,
                          size_t *size) {
  *size = 0;
  MYR_TRY(myr_refuse_mid_tick(world, "a world cannot be saved"));
  *size = myr_write_unsealed_save(world, holds_level, NULL, NULL);
  if (!bytes || capacity < *size)
    return myr_fail(&world->error, MYR_FULL, "this save needs %zu bytes, and there is room for %zu",
                    *size, bytes ? capacity : 0);
  myr_seal_save(bytes, myr_write_unsealed_save(world, holds_level, NULL, bytes));
  return MYR_OK;
}

myr_status myr_world_save(myr_world *world, void *bytes, size_t capacity, size_t *size) {
  return myr_write_save(world, true, bytes, capacity, size);
}
