/* Reading a tick's events. */
#include "world/world.h"

static void describe_event(const myr_world *world, const myr_stored_event *stored,
                           myr_event *event) {
  MYR_EACH_HOOK (system, world, events)
    for (const myr_event_kind *kind = system->events; kind->type; kind++)
      if (kind->type == event->type) {
        kind->describe(world, stored, event);
        return;
      }
}

bool myr_world_event(const myr_world *world, uint32_t index, myr_event *event, size_t size) {
  myr_stored_event stored;
  if (!myr_read_event(world, index, &stored))
    return false;
  myr_event full = {.type = (myr_event_type)stored.type,
                    .subject = myr_subject_of(world, stored.id),
                    .name = "",
                    .transition = MYR_NONE,
                    .link = MYR_NONE,
                    .door = MYR_NONE,
                    .place = MYR_NONE,
                    .result = (myr_result)stored.result};
  if (stored.detail != MYR_NONE)
    describe_event(world, &stored, &full);
  myr_sized_write(event, size, &full, sizeof full);
  return true;
}

uint32_t myr_world_event_count(const myr_world *world) {
  const myr_event_list *list = &world->events;
  myr_event_run last = list->run_count ? list->runs[list->run_count - 1] : (myr_event_run){0};
  return list->count + last.first + last.count - last.listed_before;
}

uint32_t myr_world_events(const myr_world *world, uint32_t first, myr_event *events,
                          uint32_t capacity, size_t size) {
  uint32_t count = 0;
  while (count < capacity &&
         myr_world_event(world, first + count, (myr_event *)(void *)((char *)events + count * size),
                         size))
    count++;
  return count;
}
