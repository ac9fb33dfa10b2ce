/* The memory that a decision needs beyond a small stack.
 *
 * Nodes keep their larger locals in their "turn", at an offset that is fixed when the brain is
 * bound, so that a level of the tree costs the stack only some registers. Most brains' turns fit in
 * the room itself. The rest, and every planner's search, are in a workspace. A program reserves one
 * for each thread, and lends it for the rest of a call when it is first needed. */
#ifndef MYR_BRAIN_ROOM_H
#define MYR_BRAIN_ROOM_H

#include "brain/program.h"

typedef struct myr_room {
  const myr_program *program;
  char *turns;
  char *workspace; /* NULL until it is borrowed */
  uint64_t own_turns[256];
} myr_room;

/* Lays out the turns, and reserves the workspaces. Running out of memory is left in the arena. */
void myr_reserve_workspaces(myr_program *program, uint32_t thread_count);
void myr_free_workspaces(myr_program *program);

/* Waits, if other threads have them all. */
char *myr_borrow_workspace(myr_room *room);
void myr_return_workspace(myr_room *room);

static inline bool myr_turns_fit_in_room(const myr_program *program) {
  return program->turns_size <= sizeof((myr_room *)NULL)->own_turns;
}

static inline void myr_open_room(myr_room *room, const myr_program *program) {
  room->program = program;
  room->workspace = NULL;
  room->turns = myr_turns_fit_in_room(program) ? (char *)room->own_turns
                                               : myr_borrow_workspace(room) + program->search_size;
}

static inline void myr_close_room(myr_room *room) {
  if (room->workspace)
    myr_return_workspace(room);
}

/* The program's `search_size` bytes. A search runs no node, so there is only one at a time. */
static inline void *myr_search_room(myr_room *room) {
  return room->workspace ? room->workspace : myr_borrow_workspace(room);
}

#endif
