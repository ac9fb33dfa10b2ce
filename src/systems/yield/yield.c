#include "systems/yield/yield.h"

/* It reads the crowd's cell order, which `sort` then spoils. */
static void sort_out_contacts(myr_world *world) {
  myr_clear_hold_ups(world);
  myr_pass_on_shoves(world);
}

static bool explain_turn(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_walkers *w = myr_walkers_of(p);
  if (w->status[row] != MYR_WALK_MOVING || !(w->met[row] & MYR_MET_TURN))
    return false;
  myr_text_add(text, "it is waiting its turn at a narrow gap");
  return true;
}

static void visit_turns(const myr_world *world, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_PLACE(myr_turn, gap.points),
                                     MYR_PLACE(myr_turn, gap.waist),
                                     MYR_BYTES(myr_turn, layers),
                                     MYR_BYTES(myr_turn, jams),
                                     MYR_WHOLE(myr_turn, gap.last, MYR_GAP_POINTS - 1),
                                     MYR_FLOATS(myr_turn, gap.width, 0, MYR_MAX_COORDINATE),
                                     MYR_FLOATS(myr_turn, gap.length, 0, MYR_MAX_PLACE),
                                     MYR_FLOATS(myr_turn, gap.radius, 0.001F, 1000),
                                     MYR_PLACE(myr_turn, gap.mouths),
                                     MYR_WHOLE(myr_turn, entry, 1),
                                     MYR_WHOLE(myr_turn, is_clearing, 1),
                                     MYR_WHOLE(myr_turn, is_trial, 1),
                                     MYR_FINITE(myr_turn, seconds),
                                     MYR_FINITE(myr_turn, thin),
                                     MYR_FINITE(myr_turn, idle),
                                     MYR_BYTES(myr_turn, coming),
                                     MYR_BYTES(myr_turn, inside),
                                     {0}};
  static const myr_field count[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_MAX_TURNS}, {0}};
  const myr_yielding *all = myr_yielding_of(world);
  MYR_VISIT(visitor, "turn_count", MYR_PART_SEARCH, count, &all->turn_count);
  MYR_VISIT_ARRAY(visitor, "turns", MYR_PART_SEARCH, fields, all->turns, all->turn_count,
                  MYR_MAX_TURNS);
}

static void forget_turns(myr_patch *patch) {
  if (patch->ground_differs)
    myr_yielding_of(patch->old)->turn_count = 0;
}

const myr_system myr_yield_system = {.stages = {[MYR_STAGE_STEER] = {.end = myr_take_turns},
                                                [MYR_STAGE_COLLIDE] = {.end = sort_out_contacts}},
                                     .world_size = sizeof(myr_yielding),
                                     .explain_stillness = explain_turn,
                                     .visit_world = visit_turns,
                                     .patch_world = forget_turns};
