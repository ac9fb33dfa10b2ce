/* Keeping the events of one tick. */
#include "members/world.h"

#include <string.h>

/* These name their digger, so they cannot be packed. Further blows wait for the next tick. */
enum { MOST_DUG_CELLS = 8192 };

static size_t usual_event_room(const myr_world *world) {
  return (size_t)world->def.event_capacity + world->def.command_capacity +
         (world->events.cells ? MOST_DUG_CELLS : 0);
}

myr_status myr_reserve_array_events(myr_world *world, uint32_t count, myr_error *error) {
  myr_event_list *list = &world->events;
  myr_arena arena = myr_arena_make(&world->def.allocator);
  myr_stored_event *items = MYR_TAKE(&arena, myr_stored_event, usual_event_room(world) + count);
  if (!items)
    return myr_fail_memory(error, "room for events");
  list->items = memcpy(items, list->items, list->count * sizeof *items);
  myr_arena_free(&list->enlarged);
  list->enlarged = arena;
  return MYR_OK;
}

myr_status myr_reserve_events(myr_world *world, myr_error *error) {
  myr_event_list *list = &world->events;
  list->items = myr_world_take(world, usual_event_room(world), sizeof *list->items);
  list->unpacked = myr_arena_make(&world->def.allocator);
  myr_clear_events(world);
  return list->items && myr_fit_events(world, NULL) == MYR_OK
             ? MYR_OK
             : myr_fail_memory(error, "room for events");
}

myr_status myr_fit_events(myr_world *world, myr_error *error) {
  myr_event_list *list = &world->events;
  uint32_t needed = world->slot_capacity * MYR_MOST_SHEETS + 1;
  if (needed <= list->run_capacity)
    return MYR_OK;
  myr_event_run *runs = myr_world_take(world, needed, sizeof *runs);
  if (!runs)
    return myr_fail_memory(error, "room for events");
  if (list->run_count)
    memcpy(runs, list->runs, list->run_count * sizeof *runs);
  list->runs = runs;
  list->run_capacity = needed;
  return MYR_OK;
}

void myr_expect_events(const myr_population *p, myr_arena *arena, myr_event_sheet **chain,
                       myr_event_shape shape) {
  if (p->def.events & (uint32_t)shape.type)
    myr_add_sheet(arena, chain, p, shape, p->def.capacity);
}

/* All in the commands stage, and in this order for any one slot. */
void myr_expect_own_events(myr_population *p) {
  static const myr_event_shape shapes[] = {
      {MYR_EVENT_TRAPPED, 0, 2}, {MYR_EVENT_RETIRED, 0, 0}, {MYR_EVENT_SPAWNED, 0, 0}};
  for (uint32_t i = 0; i < MYR_COUNT_OF(shapes); i++)
    myr_expect_events(p, &p->arena, &p->sheets, shapes[i]);
}

void myr_expect_broken_cells(myr_world *world, uint32_t cells, uint32_t materials) {
  myr_add_sheet(&world->ground_arena, &world->events.cells, NULL,
                (myr_event_shape){MYR_EVENT_CELL_BROKEN, 0, materials}, cells);
}

void myr_clear_events(myr_world *world) {
  myr_event_list *list = &world->events;
  list->count = list->dug_count = list->run_count = 0;
  list->limit = world->def.event_capacity;
  list->round++;
  list->has_open_sheets = false;
  myr_arena_free(&list->unpacked);
  myr_free_former_ground(&world->former_ground);
}

void myr_free_former_ground(myr_former_ground *former) {
  if (!former->is_held)
    return;
  myr_terrain_destroy(&former->terrain);
  myr_arena_free(&former->arena);
  former->is_held = false;
}

void myr_allow_one_event(myr_world *world) {
  world->events.limit = myr_max_u32(world->events.limit, world->events.count + 1);
}

/* These may come just before their member retires, so the lowest bit of its generation is packed as
 * their result. */
static bool may_precede_retiring(uint32_t type) {
  return type == MYR_EVENT_TRAPPED || type == MYR_EVENT_USE_ENDED;
}

static bool pack_event(myr_event_list *list, myr_event_sheet *chain, myr_stored_event event) {
  uint32_t slot = myr_slot_of(event.id);
  for (myr_event_sheet *sheet = chain; sheet; sheet = sheet->next) {
    if (sheet->shape.type != event.type || (sheet->round == list->round && sheet->is_closed) ||
        myr_sheet_has(sheet, list->round, slot))
      continue;
    myr_write_sheet(sheet, list->round, slot, event.detail,
                    may_precede_retiring(event.type) ? event.id >> 32 & 1 : event.result);
    return list->has_open_sheets = true;
  }
  return false;
}

void myr_add_event(myr_population *p, myr_event_type type, uint32_t row, uint32_t detail,
                   myr_result result) {
  myr_event_list *list = &p->world->events;
  if (!(p->def.events & (uint32_t)type))
    return;
  myr_stored_event event = {p->ids[row], detail, (uint16_t)type, (uint16_t)result};
  if (list->count < list->limit)
    list->items[list->count++] = event;
  else if (!pack_event(list, p->sheets, event) && p->binding)
    pack_event(list, p->binding->sheets, event);
}

bool myr_may_break_cell(const myr_world *world, uint64_t digger, uint32_t cell) {
  const myr_event_list *list = &world->events;
  return digger ? list->dug_count < MOST_DUG_CELLS
                : !list->cells || !myr_sheet_has(list->cells, list->round, cell);
}

void myr_add_broken_cell(myr_world *world, uint64_t digger, uint32_t cell, myr_material material) {
  myr_event_list *list = &world->events;
  list->dug_count += digger != 0;
  list->limit += digger != 0;
  if (list->count < list->limit) {
    list->items[list->count++] =
        (myr_stored_event){digger, cell, MYR_EVENT_CELL_BROKEN, (uint16_t)material};
    return;
  }
  myr_write_sheet(list->cells, list->round, cell, MYR_NONE, material);
  list->has_open_sheets = true;
}

static void close_sheets(myr_event_list *list, myr_event_sheet *chain) {
  for (myr_event_sheet *sheet = chain; sheet; sheet = sheet->next) {
    if (sheet->round != list->round || sheet->is_closed)
      continue;
    myr_event_run last = list->run_count ? list->runs[list->run_count - 1] : (myr_event_run){0};
    uint32_t packed = last.first + last.count - last.listed_before;
    myr_close_sheet(sheet);
    list->runs[list->run_count++] =
        (myr_event_run){list->count + packed, sheet->count, list->count, sheet, NULL};
  }
}

void myr_close_events(myr_world *world) {
  myr_event_list *list = &world->events;
  if (!list->has_open_sheets)
    return;
  list->has_open_sheets = false;
  close_sheets(list, list->cells);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    close_sheets(list, p->sheets);
    close_sheets(list, p->binding ? p->binding->sheets : NULL);
  }
}

/* A slot changes hands at most once in a tick after the commands, and not again until the next. */
static myr_stored_event unpack_event(const myr_event_sheet *sheet, uint32_t nth) {
  myr_stored_event event = myr_read_sheet(sheet, nth);
  const myr_population *p = sheet->population;
  uint32_t place = (uint32_t)event.id;
  if (!p)
    return (myr_stored_event){0, place, event.type, event.result};
  uint32_t generation = myr_generation_of(p, place);
  bool has_bit = may_precede_retiring(event.type);
  if (event.type == MYR_EVENT_RETIRED || (has_bit && (generation & 1) != event.result))
    generation = generation > 1 ? generation - 1 : UINT32_MAX;
  event.id = myr_make_id(p->members.population.index, place, generation);
  event.result = has_bit ? MYR_RUNNING : event.result;
  return event;
}

bool myr_read_event(const myr_world *world, uint32_t index, myr_stored_event *event) {
  const myr_event_list *list = &world->events;
  uint32_t begun = 0; /* runs that start at or before it */
  for (uint32_t end = list->run_count; begun < end;) {
    uint32_t middle = (begun + end) / 2;
    if (list->runs[middle].first <= index)
      begun = middle + 1;
    else
      end = middle;
  }
  if (begun) {
    const myr_event_run *run = &list->runs[begun - 1];
    uint32_t nth = index - run->first;
    if (nth < run->count) {
      *event = run->sheet ? unpack_event(run->sheet, nth) : run->unpacked[nth];
      return true;
    }
    index = run->listed_before + (nth - run->count);
  }
  if (index < list->count)
    *event = list->items[index];
  return index < list->count;
}

static void forget_name(myr_stored_event *event) {
  if (event->type & (MYR_EVENT_STATE_CHANGED | MYR_EVENT_TASK_FINISHED))
    event->detail = MYR_NONE;
}

static bool is_run_of(const myr_event_run *run, const myr_population *p) {
  return run->sheet && run->sheet->population == p;
}

myr_status myr_unpack_events(myr_population *p, myr_error *error) {
  myr_event_list *list = &p->world->events;
  size_t count = 0;
  for (uint32_t i = 0; i < list->run_count; i++)
    count += is_run_of(&list->runs[i], p) ? list->runs[i].count : 0;
  if (!count)
    return MYR_OK;
  myr_stored_event *event = MYR_TAKE(&list->unpacked, myr_stored_event, count);
  list->unpacked.failed = false;
  if (!event)
    return myr_fail_memory(error, "room for a population's last events");
  for (myr_event_run *run = list->runs; run < list->runs + list->run_count; run++) {
    if (!is_run_of(run, p))
      continue;
    run->unpacked = event;
    for (uint32_t nth = 0; nth < run->count; nth++, event++) {
      *event = unpack_event(run->sheet, nth);
      forget_name(event);
    }
    run->sheet = NULL;
  }
  return MYR_OK;
}

/* A brain is replaced before any of the tick's decisions, so its sheets are empty then. */
void myr_forget_program(myr_population *p) {
  myr_world *world = p->world;
  for (uint32_t i = 0; i < world->events.count; i++)
    if (myr_population_of(world, world->events.items[i].id) == p)
      forget_name(&world->events.items[i]);
  if (world->watch.subject.population == p->members.population.index)
    myr_clear_traces(&world->watch);
}
