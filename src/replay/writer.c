/* Writing a journal. */
#include "base/text.h"
#include "replay/journal.h"
#include "view/world.h"

#include <string.h>

void myr_journal_writer_restart(myr_journal_writer *writer, myr_world *world) {
  const myr_allocator *allocator = myr_view_world(world).allocator;
  if (!writer->out.bytes || writer->out.failed) {
    myr_buffer_free(&writer->out);
    writer->out = myr_buffer_make(allocator);
  }
  writer->out.size = 0;
  myr_images_reset(&writer->images, allocator);
  myr_images_follow(&writer->images, world);
}

void myr_journal_writer_free(myr_journal_writer *writer) {
  myr_buffer_free(&writer->out);
  myr_images_reset(&writer->images, NULL);
}

/* Returns where it starts, for end_record. */
static size_t begin_record(myr_buffer *out, uint32_t type, uint32_t index, uint64_t id) {
  size_t start = out->size;
  myr_buffer_add(out, &(myr_record_header){type, index, id, 0}, sizeof(myr_record_header));
  return start;
}

static void end_record(const myr_buffer *out, size_t start) {
  uint64_t size = out->size - start - sizeof(myr_record_header);
  if (!out->failed)
    memcpy(out->bytes + start + offsetof(myr_record_header, size), &size, sizeof size);
}

static bool chunk_differs(const myr_column_image *m, size_t at, size_t end, size_t chunk) {
  return at < end && memcmp(m->data + at, m->copy + at, end - at < chunk ? end - at : chunk) != 0;
}

static void write_changes(void *context, uint32_t section, uint32_t nth, const myr_column_image *m,
                          size_t offset, size_t size) {
  enum { CHUNK = 32, STRIDE = 1024 };
  myr_buffer *out = context;
  for (size_t at = offset, end = offset + size; at < end;) {
    if ((at - offset) % STRIDE == 0 && !chunk_differs(m, at, end, STRIDE)) {
      at += STRIDE;
      continue;
    }
    size_t first = at;
    while (chunk_differs(m, at, end, CHUNK))
      at += CHUNK;
    size_t length = (at < end ? at : end) - first;
    if (!length) {
      at += CHUNK;
      continue;
    }
    size_t start = begin_record(out, MYR_RECORD_BYTES, section,
                                (uint64_t)nth << MYR_RECORD_OFFSET_BITS | first);
    myr_buffer_add(out, memcpy(m->copy + first, m->data + first, length), length);
    end_record(out, start);
  }
}

static void write_outcome(myr_buffer *out, const myr_handover *handover) {
  const myr_task_batch *batch = handover->batch;
  for (uint32_t i = 0; batch && i < batch->count; i++) {
    myr_result result = batch->results[i];
    myr_buffer_add(
        out,
        &(uint8_t){result == MYR_RUNNING || result == MYR_SUCCEEDED ? (uint8_t)result : MYR_FAILED},
        1);
    myr_buffer_add(out, batch->memory[i], handover->memory_size);
  }
}

static void write_brain(myr_buffer *out, const myr_brain_copy *brain) {
  const char *name = myr_without_folders(brain->name);
  myr_buffer_add(out, name, strlen(name) + 1);
  myr_buffer_add(out, brain->whole, brain->whole_size);
}

void myr_journal_write(myr_journal_writer *writer, myr_world *world, const myr_input *input) {
  myr_buffer *out = &writer->out;
  if (input->type == MYR_INPUT_RUN || input->type == MYR_INPUT_HANDOVER)
    myr_each_byte_range(&writer->images, world,
                        input->type == MYR_INPUT_RUN ? &(myr_handover){.everything = true}
                                                     : input->data,
                        write_changes, out);
  size_t start = begin_record(out, input->type, input->index, input->id);
  if (input->type == MYR_INPUT_HANDOVER)
    write_outcome(out, input->data);
  else if (input->type == MYR_INPUT_BRAIN)
    write_brain(out, input->data);
  else if (input->type == MYR_INPUT_TICKED && writer->writes_hashes)
    writer->latest_hash = myr_write_hashes(world, out);
  else
    myr_buffer_add(out, input->data, input->size);
  end_record(out, start);
  if (input->type == MYR_INPUT_TICKED)
    myr_images_follow(&writer->images, world);
}

void myr_journal_mark(myr_journal_writer *writer, myr_world *world) {
  myr_each_byte_range(&writer->images, world, &(myr_handover){.everything = true}, write_changes,
                      &writer->out);
  begin_record(&writer->out, MYR_RECORD_MARK, 0, 0);
}
