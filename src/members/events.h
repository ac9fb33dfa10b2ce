/* The events of one tick, of which none is ever lost.
 *
 * They go into a list for as long as it has room. After that they are packed into sheets, which
 * have a few bits for each slot or cell. Whatever can happen to a member N times in a tick has N
 * sheets, so they cannot overflow. When a stage ends, its sheets take their place after its part of
 * the list. */
#ifndef MYR_MEMBERS_EVENTS_H
#define MYR_MEMBERS_EVENTS_H

#include "base/arena.h"
#include "myriad/world.h"

struct myr_population;

/* An event as it is stored. Its names are looked up when the game reads it. */
typedef struct myr_stored_event {
  uint64_t id;
  uint32_t detail;       /* a transition, a node, a cell's index or the low half of the id bumped;
                            MYR_NONE if none */
  uint16_t type, result; /* for a cell, its material */
} myr_stored_event;

/* What a sheet can hold. Details and results are below these counts; 0 is for events with none. */
typedef struct myr_event_shape {
  myr_event_type type;
  uint32_t details, results;
} myr_event_shape;

typedef struct myr_event_sheet {
  struct myr_event_sheet *next;
  const struct myr_population *population; /* NULL for the cells' */
  myr_event_shape shape;
  uint32_t places, width; /* a code of `width` bits for each place, where 0 is no event */
  uint8_t *codes;
  uint32_t *counts; /* of each block of places; once it is closed, of all before that block */
  /* It is empty unless this is its list's `round`, so that a tick need clear none. */
  uint64_t round;
  uint32_t count;
  bool is_closed;
} myr_event_sheet;

/* Where a closed sheet comes among the tick's events. */
typedef struct myr_event_run {
  uint32_t first, count;
  uint32_t listed_before;
  const myr_event_sheet *sheet;
  const myr_stored_event *unpacked; /* in place of that, once its population has gone */
} myr_event_run;

/* No population has more sheets than this, with its brain's. */
enum { MYR_MOST_SHEETS = 32 };

typedef struct myr_event_list {
  myr_stored_event *items;
  uint32_t count, limit;
  uint64_t round; /* counts the times that it has been cleared */
  bool has_open_sheets;
  myr_event_sheet *cells; /* NULL if none can break */
  uint32_t dug_count;
  myr_event_run *runs;
  uint32_t run_count, run_capacity;
  myr_arena unpacked;
  myr_arena enlarged; /* holds `items`, once arrays of commands have needed more */
} myr_event_list;

/* event_sheets.c */

/* Appends one to a chain. Running out of memory is left in the arena. */
void myr_add_sheet(myr_arena *arena, myr_event_sheet **chain, const struct myr_population *p,
                   myr_event_shape shape, uint32_t places);
bool myr_sheet_has(const myr_event_sheet *sheet, uint64_t round, uint32_t place);
/* The place must be empty, and the sheet not closed in this round. */
void myr_write_sheet(myr_event_sheet *sheet, uint64_t round, uint32_t place, uint32_t detail,
                     uint32_t result);
void myr_close_sheet(myr_event_sheet *sheet);
/* The nth event of a closed sheet, with its place as its id. */
myr_stored_event myr_read_sheet(const myr_event_sheet *sheet, uint32_t nth);

/* events.c */

myr_status myr_reserve_events(myr_world *world, myr_error *error);
/* After a population has come. */
myr_status myr_fit_events(myr_world *world, myr_error *error);
/* Makes room for each member to have one more such event in a tick, if its population reports
 * them. The chain is the population's or its binding's, and its order is that of reading. */
void myr_expect_events(const struct myr_population *p, myr_arena *arena, myr_event_sheet **chain,
                       myr_event_shape shape);
/* Likewise for the events that every member has. */
void myr_expect_own_events(struct myr_population *p);
void myr_expect_broken_cells(myr_world *world, uint32_t cells, uint32_t materials);

void myr_clear_events(myr_world *world);
/* Before each command, since one event of its own needs no sheet. */
void myr_allow_one_event(myr_world *world);
/* Only if the population reports events of that type. */
void myr_add_event(struct myr_population *p, myr_event_type type, uint32_t row, uint32_t detail,
                   myr_result result);
/* Whether a break could be reported now. `digger` is an id, or 0 for the game. */
bool myr_may_break_cell(const myr_world *world, uint64_t digger, uint32_t cell);
void myr_add_broken_cell(myr_world *world, uint64_t digger, uint32_t cell, myr_material material);
/* When a stage ends. */
void myr_close_events(myr_world *world);

/* False past the last. */
bool myr_read_event(const myr_world *world, uint32_t index, myr_stored_event *event);
/* Before a population is freed: copies the events that are in its sheets. */
myr_status myr_unpack_events(struct myr_population *p, myr_error *error);
/* Before a program is freed: drops whatever points into it. */
void myr_forget_program(struct myr_population *p);

#endif
