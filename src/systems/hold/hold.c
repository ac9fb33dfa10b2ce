#include "systems/hold/hold.h"

#include "systems/motion/motion.h"
#include "systems/think/think.h"

static const myr_field held_fields[] = {
    {"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_HELD_BY_TASK | MYR_HELD_BY_BODY}, {0}};

myr_status myr_bind_for_holding(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                myr_error *error) {
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  void **held = &b->system_states[MYR_SYSTEM_hold];
  if (myr_holders_of(p)->held || *held)
    return MYR_OK;
  myr_column column = {.name = "held",
                       .type = MYR_COLUMN_BYTES,
                       .stride = 1,
                       .part = MYR_PART_BODIES,
                       .fields = held_fields};
  *held = myr_add_column(&b->arena, &b->table, column, p->def.capacity);
  return *held ? MYR_OK : myr_fail_memory(error, "a brain that holds");
}

static myr_status add_holders(myr_population *p, myr_error *error) {
  (void)error;
  if (p->def.changes_bodies)
    MYR_ADD_COLUMN(p, myr_holders_of(p)->held, "held", BODIES, held_fields);
  return MYR_OK;
}

static void step_hold(const myr_task_batch *batch) {
  uint8_t *held = myr_held_column(batch->host);
  for (uint32_t i = 0; i < batch->count; i++)
    if (myr_may_move(batch, i))
      held[batch->rows[i]] |= MYR_HELD_BY_TASK;
}

static const myr_builtin_task hold_task = {
    .def = {.name = "hold", .step = step_hold, .thread_safe = true},
    .help = {"Stands, and gives no way to anybody. It never ends.", {{0}}},
    .bind = myr_bind_for_holding};

/* So a hold ends with its task, however that ends. A body's ends with the last brain that could set
 * it. */
static void let_holds_lapse(myr_world *world) {
  for (uint32_t nth = 0; nth < world->population_count; nth++) {
    const myr_thinkers *thinkers = myr_thinkers_of(world->populations[nth]);
    uint8_t *held = myr_held_column(world->populations[nth]);
    uint8_t lasting = world->populations[nth]->own.layers ? MYR_HELD_BY_BODY : 0;
    for (uint32_t i = 0; held && i < thinkers->admitted_count; i++)
      held[thinkers->admitted[i]] &= lasting;
  }
}

static void end_holds_with_brain(const myr_population *p, const myr_layout *from, const char *minds,
                                 const myr_program *program) {
  uint8_t *held = program ? NULL : myr_holders_of(p)->held;
  (void)from, (void)minds;
  for (uint32_t row = 0; held && row < myr_live(p); row++)
    held[row] &= (uint8_t)~MYR_HELD_BY_TASK;
}

static void stand_still(const myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  w->want_x[row] = w->want_z[row] = w->shove_x[row] = w->shove_z[row] = 0;
  if (myr_has_limits(&p->def))
    myr_motion_of(p)->drive[row] = (myr_vec2){0, 0};
}

/* The last word on their wishes. One who is on a link finishes crossing it. */
static void still_holders(myr_world *world) {
  for (uint32_t nth = 0; nth < world->population_count; nth++) {
    const myr_population *p = world->populations[nth];
    const uint8_t *held = myr_held_column(p);
    myr_holders_of(p)->has_any = false;
    for (uint32_t row = 0, live = held ? myr_live(p) : 0; row < live; row++)
      if (held[row] && !myr_is_crossing(myr_walkers_of(p), row)) {
        stand_still(p, row);
        myr_holders_of(p)->has_any = true;
      }
  }
}

static bool explain_holding(const myr_population *p, uint32_t row, myr_text *text) {
  if (!myr_holds_ground(p, row))
    return false;
  myr_text_add(text, myr_held_column(p)[row] & MYR_HELD_BY_BODY
                         ? "its body is set to hold its ground"
                         : "it is holding its ground");
  return true;
}

const myr_system myr_hold_system = {
    .tasks = {&hold_task},
    .stages =
        {[MYR_STAGE_ACT] = {.begin = let_holds_lapse}, [MYR_STAGE_STEER] = {.end = still_holders}},
    .population_size = sizeof(myr_holders),
    .add = add_holders,
    .migrate = end_holds_with_brain,
    .explain_stillness = explain_holding};
