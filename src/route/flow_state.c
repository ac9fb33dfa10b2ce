/* A field, finished or not, for hashes, snapshots and saves. */
#include "route/flow.h"

#include <stdio.h>

#define STATE(member) MYR_BYTES(myr_flow_state, member)
#define UP_TO(member, most) MYR_WHOLE(myr_flow_state, member, most)

static void visit(myr_visitor *visitor, uint32_t number, myr_state_array array) {
  char name[32];
  snprintf(name, sizeof name, "flow%u_%s", number, array.name);
  array.name = name;
  visitor->visit(visitor, &array);
}

#define VISIT(name, fields, items, count, capacity)                                                \
  visit(visitor, number,                                                                           \
        (myr_state_array){name, MYR_PART_SEARCH, fields, (void *)(items), sizeof *(items), count,  \
                          capacity, 0})

void myr_flow_visit(const myr_flow *flow, uint32_t number, myr_visitor *visitor) {
  static const myr_field state[] = {STATE(layout),
                                    STATE(span),
                                    UP_TO(digs, 1),
                                    STATE(material),
                                    STATE(goal_count),
                                    UP_TO(has_new_goals, 1),
                                    UP_TO(is_restarting, 1),
                                    UP_TO(phase, MYR_FLOW_LOWER),

                                    STATE(passes),
                                    STATE(cursor),
                                    STATE(listed),
                                    STATE(last_listed),
                                    STATE(level),
                                    STATE(far),
                                    STATE(far_level),
                                    STATE(ring),
                                    {0}};
  static const myr_field goal[] = {
      MYR_PLACE(myr_flow_goal, area), MYR_PLACE(myr_flow_goal, within), {0}};
  VISIT("state", state, &flow->state, 1, 1);
  VISIT("goals", goal, flow->goals, flow->state.goal_count, flow->goal_capacity);
  VISIT("tiles", myr_any_bytes, flow->tiles, flow->terrain->tile_count, flow->terrain->tile_count);
  VISIT("distance", myr_any_bytes, flow->distance, flow->cell_count, flow->cell_count);
  VISIT("next", myr_any_bytes, flow->next, flow->cell_count, flow->cell_count);
  VISIT("kind", myr_any_bytes, flow->kind, flow->cell_count, flow->cell_count);
}

static bool is_inner(const myr_flow *flow, uint32_t cell) {
  return cell < flow->cell_count &&
         myr_is_inside(flow->terrain, (int32_t)(cell % flow->pitch), (int32_t)(cell / flow->pitch));
}

/* Takes its length from `*linked`. Lists that shared cells would share their last one, which `ends`
 * would show. */
static bool list_is_sound(const myr_flow *flow, uint32_t cell, uint32_t *linked, uint32_t *ends,
                          uint32_t count) {
  for (ends[count] = 0; cell != MYR_FLOW_END; cell = flow->next[cell]) {
    if (!is_inner(flow, cell) || !(*linked)--)
      return false;
    ends[count] = cell;
  }
  for (uint32_t i = 0; ends[count] && i < count; i++)
    if (ends[i] == ends[count])
      return false;
  return true;
}

static bool lists_are_sound(const myr_flow *flow, uint32_t linked) {
  const myr_flow_state *state = &flow->state;
  uint32_t ends[MYR_FLOW_RING + 2], cell = state->listed;
  if (!list_is_sound(flow, state->listed, &linked, ends, 0) ||
      (ends[0] && (state->phase == MYR_FLOW_IDLE || state->phase == MYR_FLOW_LOWER ||
                   (state->phase != MYR_FLOW_SEED && ends[0] != state->last_listed))))
    return false;
  while (state->phase == MYR_FLOW_RAISE && cell != state->cursor && cell != MYR_FLOW_END)
    cell = flow->next[cell];
  bool sound = (state->phase != MYR_FLOW_RAISE || cell == state->cursor) &&
               list_is_sound(flow, state->far, &linked, ends, 1);
  for (uint32_t i = 0; sound && i < MYR_FLOW_RING; i++)
    sound = list_is_sound(flow, state->ring[i], &linked, ends, i + 2);
  return sound && !linked;
}

bool myr_flow_is_sound(const myr_flow *flow) {
  const myr_flow_state *state = &flow->state;
  uint32_t linked = 0;
  for (uint32_t cell = 0; cell < flow->cell_count; cell++) {
    linked += flow->next[cell] != 0;
    if ((flow->kind[cell] != MYR_FLOW_BLOCKED || flow->distance[cell] != MYR_FLOW_WALL) &&
        !is_inner(flow, cell))
      return false;
  }
  return myr_clearance_of_span(flow->terrain, state->span) &&
         (state->material == MYR_NONE || state->material < flow->terrain->material_count) &&
         lists_are_sound(flow, linked);
}
