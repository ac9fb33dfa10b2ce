
#include "save/snapshot.h"

#include <string.h>

typedef struct packer {
  myr_visitor visitor;
  char *at;
  size_t size;
} packer;

static void measure_array(myr_visitor *visitor, const myr_state_array *array) {
  ((packer *)visitor)->size += (size_t)array->count * array->stride;
}

static void measure_full(myr_visitor *visitor, const myr_state_array *array) {
  ((packer *)visitor)->size += (size_t)array->capacity * array->stride;
}

size_t myr_packed_size(const myr_world *world, bool when_full) {
  packer p = {
      .visitor = {.visit = when_full ? measure_full : measure_array, .includes_idle = when_full}};
  myr_visit_world(world, &p.visitor);
  return p.size;
}

static void pack(myr_visitor *visitor, const myr_state_array *array) {
  packer *p = (packer *)visitor;
  size_t head = myr_array_head_size(array), tail = myr_array_tail_size(array);
  memcpy(p->at, myr_array_item(array, 0), head);
  memcpy(p->at + head, array->data, tail);
  p->at += head + tail;
}

static void unpack(myr_visitor *visitor, const myr_state_array *array) {
  packer *p = (packer *)visitor;
  size_t head = myr_array_head_size(array), tail = myr_array_tail_size(array);
  memcpy(myr_array_item(array, 0), p->at, head);
  memcpy(array->data, p->at + head, tail);
  p->at += head + tail;
}

void myr_pack(const myr_world *world, char *bytes) {
  myr_visit_world(world, &(&(packer){.visitor.visit = pack, .at = bytes})->visitor);
}

void myr_unpack(myr_world *world, const char *bytes) {
  myr_visit_world(world, &(&(packer){.visitor.visit = unpack, .at = (char *)bytes})->visitor);
  myr_settle_world(world);
}
