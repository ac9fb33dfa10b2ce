/* Reading a saved game's entries into arrays, and checking each value on its own. */
#include "base/source.h"
#include "base/text.h"
#include "save/save.h"

#include <string.h>

void myr_saved_fail(myr_saved *saved, const char *format, ...) {
  if (saved->status != MYR_OK)
    return;
  char message[sizeof saved->error->message];
  myr_text text = myr_text_make(message, sizeof message);
  va_list arguments;
  va_start(arguments, format);
  myr_text_add_list(&text, format, arguments);
  va_end(arguments);
  saved->status = myr_fail(saved->error, MYR_INVALID, "%s", message);
}

static myr_status check_header(const char *bytes, size_t size, myr_error *error) {
  myr_save_header header;
  const char *kind = bytes ? myr_binary_kind(bytes, size) : NULL;
  if (!bytes || !size || memcmp(bytes, myr_save_magic, size < 5 ? size : 5) != 0)
    return myr_fail(error, MYR_INVALID, "this is %s%s%snot a Myriad save",
                    !size ? "empty, and " : "", kind ? kind : "", kind ? ", and " : "");
  if (size < sizeof header)
    return myr_fail(error, MYR_INVALID, "this save is cut short inside its header");
  memcpy(&header, bytes, sizeof header);
  size -= sizeof header;
  if (memcmp(header.magic, myr_save_magic, sizeof header.magic) != 0)
    return myr_fail(error, MYR_INVALID, "this save is damaged: was it copied as text?");
  if (!header.version || header.version > MYR_SAVE_VERSION)
    return myr_fail(error, header.version ? MYR_TOO_NEW : MYR_INVALID,
                    "this save has format %u, and this Myriad reads up to %d", header.version,
                    MYR_SAVE_VERSION);
  if (header.size != size)
    return myr_fail(error, MYR_INVALID, "this save is %s: it has %zu bytes, and should have %llu",
                    size < header.size ? "cut short" : "too long", size + sizeof header,
                    (unsigned long long)header.size + sizeof header);
  if (header.checksum != myr_crc32(bytes + sizeof header, size))
    return myr_fail(error, MYR_INVALID, "this save is damaged: its checksum is wrong");
  return MYR_OK;
}

/* Moves `*at` past the entry. */
static bool take_entry(const char **at, const char *end, myr_entry *entry) {
  if ((size_t)(end - *at) <= sizeof entry->head)
    return false;
  memcpy(&entry->head, *at, sizeof entry->head);
  entry->name = *at + sizeof entry->head;
  const char *name_end = memchr(entry->name, 0, (size_t)(end - entry->name));
  if (!name_end || entry->head.section > MYR_MAX_POPULATIONS ||
      entry->head.size > (size_t)(end - name_end - 1) || entry->head.count > entry->head.size)
    return false;
  entry->values = name_end + 1;
  *at = entry->values + entry->head.size;
  return true;
}

static void read_as_visitor(myr_visitor *visitor, const myr_state_array *array) {
  myr_saved_read((myr_saved *)visitor, array);
}

myr_status myr_saved_open(myr_saved *saved, const void *bytes, size_t size,
                          const myr_allocator *allocator, myr_error *error) {
  enum { MOST_IN_A_SECTION = 1 << 17 };
  *saved = (myr_saved){
      .visitor.visit = read_as_visitor, .arena = myr_arena_make(allocator), .error = error};
  MYR_TRY(check_header(bytes, size, error));
  const char *start = (const char *)bytes + sizeof(myr_save_header),
             *end = (const char *)bytes + size;
  uint32_t next[MYR_MAX_POPULATIONS + 1] = {0};
  myr_entry entry;
  for (const char *at = start; at < end; saved->count++)
    if (!take_entry(&at, end, &entry) || ++next[entry.head.section] > MOST_IN_A_SECTION)
      return myr_fail(error, MYR_INVALID, "this save is damaged at byte %zu",
                      size - (size_t)(end - at));
  for (uint32_t section = 0; section <= MYR_MAX_POPULATIONS; section++) {
    saved->first_of[section + 1] = saved->first_of[section] + next[section];
    next[section] = saved->first_of[section];
  }
  saved->entries = MYR_TAKE(&saved->arena, myr_entry, saved->count);
  if (!saved->entries)
    return myr_fail_memory(error, "room to read a save");
  for (const char *at = start; take_entry(&at, end, &entry);)
    saved->entries[next[entry.head.section]++] = entry;
  return MYR_OK;
}

/* Entries are mostly asked for in the order in which they were written. */
const myr_entry *myr_saved_find(myr_saved *saved, const char *name) {
  uint32_t first = saved->first_of[saved->visitor.section],
           count = saved->first_of[saved->visitor.section + 1] - first;
  for (uint32_t tried = 0; tried < count && saved->status == MYR_OK; tried++) {
    saved->cursor = (saved->cursor + 1) % count;
    if (strcmp(saved->entries[first + saved->cursor].name, name) == 0)
      return &saved->entries[first + saved->cursor];
  }
  return NULL;
}

static bool read_texts(const myr_entry *entry, const myr_state_array *array,
                       const myr_field *field) {
  const char *at = entry->values, *end = at + entry->head.size;
  for (uint32_t i = 0; i < array->count; i++) {
    if (at == end)
      return false;
    const char *text = *at++ ? at : NULL,
               *text_end = text ? memchr(text, 0, (size_t)(end - text)) : NULL;
    if (text && !text_end)
      return false;
    at = text ? text_end + 1 : at;
    memcpy(myr_array_item(array, i) + field->offset, &text, sizeof text);
  }
  return true;
}

static bool read_values(const myr_entry *entry, const myr_state_array *array,
                        const myr_field *field) {
  if (field->kind == MYR_FIELD_TEXT)
    return read_texts(entry, array, field);
  uint32_t size = myr_field_size(array, field);
  if (entry->head.size != (uint64_t)array->count * size)
    return false;
  for (size_t i = 0; field->kind != MYR_FIELD_BYTES && i < array->count; i++)
    if (!myr_field_accepts(field, entry->values + i * size, size))
      return false;
  if (size == array->stride && !array->first && array->count)
    memcpy(array->data, entry->values, (size_t)entry->head.size);
  else
    for (uint32_t i = 0; i < array->count; i++)
      memcpy(myr_array_item(array, i) + field->offset, entry->values + (size_t)i * size, size);
  return true;
}

void myr_saved_read(myr_saved *saved, const myr_state_array *array) {
  if (array->count > array->capacity)
    myr_saved_fail(saved, "this save has %u items of '%s', and this world has room for %u",
                   array->count, array->name, array->capacity);
  for (const myr_field *field = array->fields; field->name; field++) {
    myr_entry_name name = myr_name_field(saved->visitor.section, array, field);
    const myr_entry *entry = myr_saved_find(saved, name.text);
    if (entry && (entry->head.count != array->count || !read_values(entry, array, field)))
      myr_saved_fail(saved, "this save's '%s' has a size or a value that this world cannot hold",
                     name.text);
  }
}

void myr_saved_read_rows(myr_saved *saved, const myr_state_array *array, uint32_t rows) {
  const myr_entry *first =
      myr_saved_find(saved, myr_name_field(saved->visitor.section, array, array->fields).text);
  if (!first || first->head.count == array->count || !rows || array->count > array->capacity) {
    myr_saved_read(saved, array);
    return;
  }
  uint32_t then = first->head.count / rows, now = array->count / rows;
  for (const myr_field *field = array->fields; field->name; field++) {
    const myr_entry *entry =
        myr_saved_find(saved, myr_name_field(saved->visitor.section, array, field).text);
    size_t size = myr_field_size(array, field);
    if (!entry || entry->head.size != size * rows * then)
      continue;
    for (uint32_t row = 0; row < rows; row++)
      for (uint32_t i = 0; i < myr_min_u32(then, now); i++)
        memcpy(myr_array_item(array, row * now + i) + field->offset,
               entry->values + ((size_t)row * then + i) * size, size);
  }
}

void *myr_saved_array(myr_saved *saved, const char *name, const myr_field *fields, size_t stride,
                      uint32_t *count) {
  const myr_entry *entry = myr_saved_find(saved, myr_name_entry(name, fields->name).text);
  *count = entry ? entry->head.count : 0;
  void *items = myr_arena_take(&saved->arena, (size_t)*count + 1,
                               stride); /* so that a list ends with zeros */
  if (!items && saved->status == MYR_OK)
    saved->status = myr_fail_memory(saved->error, "room to read a save");
  if (items)
    myr_saved_read(saved, &(myr_state_array){name, MYR_PART_CLOCK, fields, items, (uint32_t)stride,
                                             *count, *count, 0});
  *count = saved->status == MYR_OK ? *count : 0;
  return saved->status == MYR_OK ? items : NULL;
}

const myr_field *myr_saved_difference(myr_saved *saved, const myr_state_array *array) {
  for (const myr_field *field = array->fields; field->name; field++) {
    const myr_entry *entry =
        myr_saved_find(saved, myr_name_field(saved->visitor.section, array, field).text);
    size_t size = myr_field_size(array, field);
    if (!entry || field->kind == MYR_FIELD_TEXT)
      continue;
    if (entry->head.size != array->count * size)
      return field;
    for (uint32_t i = 0; i < array->count; i++)
      if (memcmp(entry->values + i * size, myr_array_item(array, i) + field->offset, size) != 0)
        return field;
  }
  return NULL;
}
