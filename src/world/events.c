/* The events of one tick. */
#include "brain/program.h"
#include "world/world.h"

#include <string.h>

enum { SPARE_EVENTS = 128 }; /* so that a large list is not made again for every actor */

myr_status myr_fit_events(myr_world *world, uint32_t lifecycle_budget) {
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
    return myr_fail_memory(&world->error, "room for events");
  if (list->count)
    memcpy(items, list->items, list->count * sizeof *items);
  myr_arena_free(&list->arena);
  *list = (myr_event_list){arena, items, list->count, capacity, list->lifecycle_count, widest};
  return MYR_OK;
}

static void add_event(myr_world *world, myr_stored_event event) {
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
    add_event(p->world,
              (myr_stored_event){p->host.ids[row], detail, (uint16_t)type, (uint16_t)result});
}

void myr_add_cell_event(myr_world *world, uint64_t digger, myr_cell cell, myr_material material) {
  add_event(world,
            (myr_stored_event){digger, (uint32_t)myr_cell_index(world->terrain, cell.x, cell.z),
                               MYR_EVENT_CELL_BROKEN, (uint16_t)material});
}

void myr_report_events(myr_population *p, const myr_report *reports, uint32_t count) {
  for (const myr_report *report = reports; report < reports + count; report++) {
    if (report->finished != MYR_NONE)
      myr_add_event(p, MYR_EVENT_TASK_FINISHED, report->row, report->finished, report->result);
    if (report->transition != MYR_NONE)
      myr_add_event(p, MYR_EVENT_STATE_CHANGED, report->row, report->transition, MYR_RUNNING);
  }
}

static void add_details(const myr_world *world, const myr_stored_event *stored, myr_event *event) {
  if (event->type == MYR_EVENT_CELL_BROKEN) {
    uint32_t width = (uint32_t)world->terrain->width, line = stored->detail / width;
    myr_vec2 middle = myr_from_grid(
        world->terrain, (myr_vec2){(float)(stored->detail % width) + 1.5F, (float)line + 1.5F});
    event->position = (myr_vec3){middle.x, 0, middle.z};
    event->material = stored->result;
    event->result = MYR_RUNNING;
    return;
  }
  if (event->type == MYR_EVENT_BUMPED_BODY) { /* nobody retires between a bump and the next tick */
    const myr_population *other = myr_population_of(world, stored->detail);
    if (other)
      event->other = myr_population_subject(world, other->host.members.population,
                                            myr_slot_of(stored->detail));
    return;
  }
  const myr_program *program = myr_population_of(world, stored->id)->binding->program;
  if (event->type == MYR_EVENT_TASK_FINISHED) {
    event->name = program->nodes[stored->detail].info.name;
    return;
  }
  event->name = program->states[program->transitions[stored->detail].info.to].info.path;
  event->transition = stored->detail;
}

bool myr_world_event(const myr_world *world, uint32_t index, myr_event *event, size_t size) {
  if (index >= world->events.count)
    return false;
  const myr_stored_event *stored = &world->events.items[index];
  myr_event full = {.type = (myr_event_type)stored->type,
                    .subject = myr_subject_of(world, stored->id),
                    .name = "",
                    .transition = MYR_NONE,
                    .result = (myr_result)stored->result};
  if (stored->detail != MYR_NONE)
    add_details(world, stored, &full);
  myr_sized_write(event, size, &full, sizeof full);
  return true;
}

void myr_forget_program(myr_population *p) {
  myr_world *world = p->world;
  for (uint32_t i = 0; i < world->events.count; i++) {
    myr_stored_event *stored = &world->events.items[i];
    if (myr_population_of(world, stored->id) == p &&
        (stored->type & (MYR_EVENT_STATE_CHANGED | MYR_EVENT_TASK_FINISHED)))
      stored->detail = MYR_NONE;
  }
  if (world->watched.population == p->host.members.population.index)
    world->trace = world->last_change = (myr_trace){0};
}
