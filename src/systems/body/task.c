/* The `set_body` task. Others read a body while they act, so it changes once all have acted. */
#include "systems/body/body.h"

#include "crowd/crowd.h"
#include "members/errands.h"
#include "systems/hold/hold.h"
#include "systems/sight/sight.h"

enum { BODY_BLOCKS, BODY_NOTICED, BODY_HOLDS, BODY_PRIORITY, BODY_MASS, BODY_RADIUS, BODY_KEYS };

/* The default of every key, which leaves that part of the body as it is. */
#define UNCHANGED MYR_VERY_LARGE

typedef struct body_errand {
  float values[BODY_KEYS];
} body_errand;

/* One for each track; NULL unless its brain sets bodies. */
static myr_errands *body_errands_of(const myr_binding *b) {
  return b ? b->system_states[MYR_SYSTEM_body] : NULL;
}

static const myr_instruction *code_of_key(const myr_binding *b, const myr_bound_node *node,
                                          uint32_t key) {
  return &b->program->code[node->arguments[key].code[0]];
}

static bool has_body_key(const myr_binding *b, const myr_bound_node *node, uint32_t key) {
  const myr_instruction *in = code_of_key(b, node, key);
  return in->op != MYR_OP_CONSTANT || in->constant != UNCHANGED;
}

static myr_status check_body_keys(const myr_population *p, const myr_binding *b,
                                  const myr_bound_node *node, myr_error *error) {
  const myr_instruction *radius = code_of_key(b, node, BODY_RADIUS);
  uint32_t key = 0;
  while (key < BODY_KEYS && !has_body_key(b, node, key))
    key++;
  if (key == BODY_KEYS)
    return myr_fail(
        error, MYR_INVALID,
        "'%s' needs one of 'blocks', 'noticed', 'holds', 'priority', 'mass' and 'radius'",
        node->info.name);
  if (has_body_key(b, node, BODY_RADIUS) && radius->op == MYR_OP_CONSTANT &&
      radius->constant > myr_radii_of(&p->def).most)
    return myr_fail(error, MYR_INVALID, "for a radius of %g m, raise the largest_radius of '%s'",
                    (double)radius->constant, p->def.name);
  return MYR_OK;
}

static myr_status bind_set_body(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                myr_error *error) {
  MYR_TRY(check_body_keys(p, b, node, error));
  if (has_body_key(b, node, BODY_HOLDS))
    MYR_TRY(myr_bind_for_holding(p, b, node, error));
  if (!body_errands_of(b)) {
    b->system_states[MYR_SYSTEM_body] = MYR_TAKE(&b->arena, myr_errands, MYR_MAX_TRACKS);
    if (!p->def.changes_bodies)
      b->own = myr_add_body_columns(&p->def, &b->arena, &b->table);
  }
  if (body_errands_of(b))
    myr_reserve_errands(p, b, &body_errands_of(b)[node->track], sizeof(body_errand));
  myr_targets_of(p->world)->sides_change = true;
  return b->arena.failed ? myr_fail_memory(error, "a brain that sets bodies") : MYR_OK;
}

static void step_set_body(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  for (uint32_t i = 0; i < batch->count; i++) {
    body_errand *errand =
        myr_leave_errand(p, &body_errands_of(p->binding)[batch->track], batch->rows[i]);
    for (uint32_t key = 0; key < BODY_KEYS; key++)
      errand->values[key] = batch->arguments[key].numbers[i];
    batch->results[i] = MYR_SUCCEEDED;
  }
}

/* One that is noticed already keeps the side that the game may have given it, and so for layers. */
static void apply_body_errand(myr_population *p, uint32_t row, const float *values) {
  static const uint32_t bits[BODY_KEYS] = {MYR_BODY_LAYERS,   MYR_BODY_CATEGORY, MYR_BODY_HOLDS,
                                           MYR_BODY_PRIORITY, MYR_BODY_MASS,     MYR_BODY_RADIUS};
  uint32_t fields = 0, layers = p->own.layers[row], category = p->own.category[row];
  for (uint32_t key = 0; key < BODY_KEYS; key++)
    fields |= values[key] != UNCHANGED ? bits[key] : 0;
  layers = layers ? layers : p->def.layers;
  category = category ? category : p->def.category;
  myr_member_body body = {.layers = values[BODY_BLOCKS] != 0 ? layers : 0,
                          .category = values[BODY_NOTICED] != 0 ? category : 0,
                          .holds = values[BODY_HOLDS] != 0,
                          .priority = (int32_t)myr_clamp(values[BODY_PRIORITY], -1e6F, 1e6F),
                          .mass = myr_min(values[BODY_MASS], MYR_MAX_MASS),
                          .radius =
                              myr_clamp(values[BODY_RADIUS], 0.001F, myr_radii_of(&p->def).most)};
  myr_change_body(p, row, fields, &body);
}

void myr_apply_body_errands(myr_world *world) {
  for (uint32_t nth = 0; nth < world->population_count; nth++) {
    myr_population *p = world->populations[nth];
    const myr_errands *tracks = body_errands_of(p->binding);
    const body_errand *errand;
    for (uint32_t track = 0; tracks && track < MYR_MAX_TRACKS; track++)
      for (uint32_t slot = 0; (errand = myr_next_errand(p, &tracks[track], &slot)); slot++) {
        apply_body_errand(p, p->row_of[slot], errand->values);
        tracks[track].is_due[slot] = false;
      }
  }
}

#define BODY_KEY(key, kind)                                                                        \
  { .name = (key), .type = MYR_ARGUMENT_##kind, .number = UNCHANGED }
static const myr_argument_spec set_body_arguments[] = {
    BODY_KEY("blocks", NUMBER),   BODY_KEY("noticed", NUMBER), BODY_KEY("holds", NUMBER),
    BODY_KEY("priority", NUMBER), BODY_KEY("mass", AMOUNT),    BODY_KEY("radius", AMOUNT)};

const myr_builtin_task myr_set_body_task = {
    .def = {.name = "set_body",
            .step = step_set_body,
            .arguments = set_body_arguments,
            .argument_count = MYR_COUNT_OF(set_body_arguments),
            .thread_safe = true},
    .help = {"Changes the member's own body, and succeeds. What is not given stays as it is.",
             {{.text = "Whether it meets other bodies."},
              {.text = "Whether others can see it, count it and tell it things."},
              {.text = "Whether it holds its ground, whatever its other tasks do."},
              {.text = "Those of lower priority give way to it."},
              {.text = "In kilograms; 0 is in proportion to its radius."},
              {.text = "In metres, up to its population's largest."}}},
    .bind = bind_set_body};
