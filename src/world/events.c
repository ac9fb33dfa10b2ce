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
