/* Keeping the events of one tick. */
#include "members/world.h"

#include <string.h>

enum { SPARE_EVENTS = 128 }; /* so that a large list is not made again for every actor */

myr_status myr_fit_events(myr_world *world, uint32_t lifecycle_budget, myr_error *error) {
  myr_event_list *list = &world->events;
  uint32_t possible = 0, widest = myr_max_u32(list->widest_budget, lifecycle_budget);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population_def *def = &world->populations[i]->def;
    possible +=
        def->capacity * myr_count_bits(def->events & (MYR_EVENT_SPAWNED | MYR_EVENT_RETIRED));
  }
  uint32_t needed = world->def.event_capacity + myr_min_u32(possible, widest);
  needed = needed > list->count ? needed : list->count;
  if (needed <= list->capacity && list->capacity <= needed + SPARE_EVENTS) {
    list->widest_budget = widest;
    return MYR_OK;
  }
  myr_arena arena = myr_arena_make(&world->def.allocator);
  uint32_t capacity = needed + SPARE_EVENTS;
  myr_stored_event *items = MYR_TAKE(&arena, myr_stored_event, capacity);
  if (!items)
    return myr_fail_memory(error, "room for events");
  if (list->count)
    memcpy(items, list->items, list->count * sizeof *items);
  myr_arena_free(&list->arena);
  *list = (myr_event_list){arena, items, list->count, capacity, list->lifecycle_count, widest};
  return MYR_OK;
}

void myr_store_event(myr_world *world, myr_stored_event event) {
  myr_event_list *list = &world->events;
  bool is_lifecycle = event.type == MYR_EVENT_SPAWNED || event.type == MYR_EVENT_RETIRED;
  if (list->count == list->capacity ||
      (!is_lifecycle && list->count - list->lifecycle_count == world->def.event_capacity)) {
    world->stats.events_dropped++;
    return;
  }
  list->lifecycle_count += is_lifecycle;
  list->items[list->count++] = event;
}

void myr_add_event(myr_population *p, myr_event_type type, uint32_t row, uint32_t detail,
                   myr_result result) {
  if (p->def.events & (uint32_t)type)
    myr_store_event(p->world,
                    (myr_stored_event){p->ids[row], detail, (uint16_t)type, (uint16_t)result});
}

void myr_forget_program(myr_population *p) {
  myr_world *world = p->world;
  for (uint32_t i = 0; i < world->events.count; i++) {
    myr_stored_event *stored = &world->events.items[i];
    if (myr_population_of(world, stored->id) == p &&
        (stored->type & (MYR_EVENT_STATE_CHANGED | MYR_EVENT_TASK_FINISHED)))
      stored->detail = MYR_NONE;
  }
  if (world->watch.subject.population == p->members.population.index)
    world->watch.trace = world->watch.last_change = (myr_trace){0};
}
