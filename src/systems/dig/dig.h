/* Changing the terrain: the game's edits, members' digging, and those whom that buries. */
#ifndef MYR_SYSTEMS_DIG_DIG_H
#define MYR_SYSTEMS_DIG_DIG_H

#include "systems/list.h"

/* A round of edits, which ends with myr_finish_edits. */
typedef struct myr_edits {
  bool may_have_buried;  /* the next two hold only while this does */
  myr_bits open_before;  /* the terrain's, before this round */
  myr_cell_range walled; /* holds every column that may have become solid */
  uint64_t held_round;   /* of events, in which one of the game's edits had to wait, and so the rest
                            must */
} myr_edits;

static inline myr_edits *myr_edits_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_dig];
}

/* edits.c */
extern const myr_command_kind myr_edit_commands[];
extern const myr_event_kind myr_edit_events[];
myr_status myr_reserve_edits(myr_world *world, myr_error *error);
myr_status myr_remake_edits(myr_world *world, const void *former, myr_error *error);
/* Before anything in these columns becomes solid. */
void myr_prepare_to_bury(myr_world *world, myr_cell_range columns);
/* `digger` is an id, or 0. */
void myr_hit_cell(myr_world *world, uint64_t digger, myr_cell cell, float amount);
void myr_finish_edits(myr_world *world);

#endif
