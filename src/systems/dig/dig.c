/* Members dig where their field leads through a wall, or by the `dig` task, which strikes the wall
 * that the feeler finds until the way ahead is clear. */
#include "systems/dig/dig.h"

#include "systems/crowd/crowd.h"
#include "systems/steer/steer.h"
#include "systems/think/think.h"

#include <string.h>

/* By row: hit points for the wall ahead, which are dealt and zeroed when acting is over. NULL if
 * the brain has no `dig` task. */
static float *blows_of(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_dig] : NULL;
}

/* None if it is off the map. */
static myr_cell cell_felt(const myr_population *p, myr_feeling ahead) {
  return ahead.wall ? myr_cell_at(p->world->terrain, ahead.middle) : (myr_cell){0, 0};
}

static void step_dig(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_feeling ahead = myr_feel_ahead(p, batch->rows[i]);
    if (!ahead.wall)
      batch->results[i] = MYR_SUCCEEDED;
    else if (ahead.wall->hit_points == 0 || p->def.dig_rate == 0 || !cell_felt(p, ahead).x)
      batch->results[i] = MYR_FAILED;
    else
      blows_of(p)[batch->rows[i]] += p->def.dig_rate * batch->dt[i];
  }
}

static myr_status bind_dig(myr_population *p, myr_binding *b, const myr_bound_node *node,
                           myr_error *error) {
  void **blows = &b->system_states[MYR_SYSTEM_dig];
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  *blows = *blows ? *blows : MYR_TAKE(&b->arena, float, p->def.capacity);
  return *blows ? MYR_OK : myr_fail_memory(error, "a population's minds");
}

static bool explain_dig(const myr_population *p, uint32_t row, const char *name, myr_text *text) {
  (void)p, (void)row, (void)name;
  myr_text_add(text, "it is digging through a wall");
  return true;
}

static const myr_builtin_task dig_task = {
    .def = {.name = "dig", .step = step_dig, .thread_safe = true},
    .help = {.text = "Strikes the wall ahead, and succeeds once the way is clear."},
    .bind = bind_dig,
    .explain_stillness = explain_dig};

static void mark_blows(const myr_population *p, const uint32_t *rows, uint32_t count, bool *marks) {
  const float *blows = blows_of(p);
  for (uint32_t i = 0; blows && i < count; i++)
    marks[i] |= blows[rows[i]] != 0;
}

static void deal_blows(myr_population *p) {
  float *blows = blows_of(p);
  for (uint32_t i = 0; blows && i < myr_thinkers_of(p)->admitted_count; i++) {
    uint32_t row = myr_thinkers_of(p)->admitted[i];
    if (blows[row] == 0)
      continue;
    myr_cell cell = cell_felt(p, myr_feel_ahead(p, row)); /* an earlier blow may have broken it */
    if (cell.x)
      myr_hit_cell(p->world, p->ids[row], cell, blows[row]);
    blows[row] = 0;
  }
}

static void dig_ahead(myr_population *p, uint32_t row, float seconds) {
  const myr_terrain *terrain = p->world->terrain;
  const myr_walkers *w = myr_walkers_of(p);
  const myr_flow *flow = w->status[row] == MYR_WALK_MOVING ? myr_flow_of(w, row) : NULL;
  if (!flow)
    return;
  myr_flow_reading reading = myr_flow_read(flow, myr_position(p, row), p->radius[row]);
  int32_t span = reading.verdict == MYR_FLOW_DIG ? (int32_t)flow->state.span : 0;
  for (int32_t i = 0; i < span * span; i++) {
    myr_cell cell =
        myr_cell_across(terrain, reading.anchor, i % span - span / 2, i / span - span / 2);
    if (!cell.x || myr_bit(terrain->open, cell.x, cell.z) ||
        myr_material_of(terrain, cell.x, cell.z)->hit_points == 0)
      continue;
    w->trips[row].flags |= MYR_TRIP_ADVANCED;
    myr_hit_cell(p->world, p->ids[row], cell, p->def.dig_rate * seconds);
  }
}

static void dig_along_fields(myr_population *p) {
  enum { TURNS = 4, ROWS_A_TURN = 8192 };
  if (!myr_walkers_of(p)->digs || !myr_has_contacts(p))
    return;
  float seconds = myr_seconds(p->world->dt);
  /* These may never touch the wall, so each is asked in turn whether it is beside one. */
  if (p->def.host_moves || myr_steered_of(p)) {
    for (uint32_t row = (uint32_t)(p->world->state.tick % TURNS); row < myr_live(p); row += TURNS)
      dig_ahead(p, row, seconds * TURNS);
    return;
  }
  /* Blows are dealt on one thread, so a large crowd takes turns, with harder ones. */
  uint32_t turns = myr_min_u32(myr_live(p) / ROWS_A_TURN + 1, TURNS),
           each = myr_live(p) / turns + 1, first = (uint32_t)(p->world->state.tick % turns) * each;
  const uint8_t *touches = myr_contacts_of(p)->touches;
  for (uint32_t row = first; row < myr_min_u32(first + each, myr_live(p)); row++) {
    uint64_t eight;
    memcpy(&eight, touches + row, sizeof eight); /* it is padded */
    if (!(eight & MYR_TOUCHES_WALL * 0x0101010101010101ULL))
      row += 7;
    else if (touches[row] & MYR_TOUCHES_WALL)
      dig_ahead(p, row, seconds * (float)turns);
  }
}

static myr_status check_diggers(const myr_population_def *def, myr_error *error) {
  return myr_check_range(def->dig_rate, 0, 1e9, "dig_rate", error);
}

const myr_system myr_dig_system = {
    .tasks = {&dig_task},
    .commands = myr_edit_commands,
    .events = myr_edit_events,
    .stages = {[MYR_STAGE_COMMANDS] = {.end = myr_finish_edits},
               [MYR_STAGE_ACT] = {.each = deal_blows,
                                  .mark_orders = mark_blows,
                                  .end = myr_finish_edits},
               [MYR_STAGE_COLLIDE] = {.each = dig_along_fields, .end = myr_finish_edits}},
    .world_size = sizeof(myr_edits),
    .create = myr_reserve_edits,
    .remake = myr_remake_edits,
    .check = check_diggers};
