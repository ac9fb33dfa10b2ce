/* Facts that drift at a rate, such as hunger. */
#include "systems/fact/fact.h"

#define SIMD_KERNEL_FILE "systems/fact/drift_kernel.h"
#include "base/simd_each.h"

enum { DRIFT_RUN = 256 };

/* The binding's state is a column of leftovers for each drift. */
static myr_status bind_drifts(myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  if (!program->drift_count)
    return MYR_OK;
  float **leftovers = MYR_TAKE(&b->arena, float *, program->drift_count);
  for (uint32_t i = 0; !b->arena.failed && i < program->drift_count; i++) {
    myr_column column = {.name = myr_column_name_for(&b->arena, "drift",
                                                     program->facts[program->drifts[i].fact].name),
                         .type = MYR_COLUMN_BYTES,
                         .stride = sizeof(float),
                         .part = MYR_PART_SENSES,
                         .fields = myr_any_bytes};
    leftovers[i] = myr_add_column(&b->arena, &b->table, column, p->def.capacity);
  }
  b->system_states[MYR_SYSTEM_fact] = (void *)leftovers;
  return b->arena.failed ? myr_fail_memory(error, "a population's facts") : MYR_OK;
}

static void drift_fact(const myr_population *p, const myr_drift *drift, float *leftovers) {
  const myr_binding *b = p->binding;
  const myr_bound_argument rate = {.type = MYR_ARGUMENT_NUMBER, .code = {drift->per_second}};
  float *values = (float *)(void *)b->facts[drift->fact].column->data, rates[DRIFT_RUN] = {0};
  bool is_shared = myr_is_shared(b->program, &b->minds, drift->per_second);
  for (uint32_t first = 0; first < myr_live(p); first += DRIFT_RUN) {
    uint32_t count = myr_min_u32(myr_live(p) - first, DRIFT_RUN), rows[DRIFT_RUN];
    if (!first || !is_shared) {
      for (uint32_t i = 0; i < count; i++)
        rows[i] = first + i;
      myr_evaluate_numbers(b->program, &b->minds, &rate, rows, count, p->state.now, rates);
    }
    SIMD_CHOOSE(p->world->def.simd, drift_run)
    (drift, rates, myr_seconds(p->world->dt), count, values + first, leftovers + first);
  }
}

static void drift_facts(myr_population *p) {
  const myr_binding *b = p->binding;
  float *const *leftovers = b && !p->state.paused ? b->system_states[MYR_SYSTEM_fact] : NULL;
  for (uint32_t i = 0; leftovers && i < b->program->drift_count; i++)
    drift_fact(p, &b->program->drifts[i], leftovers[i]);
}

const myr_system myr_fact_system = {.tasks = {&myr_set_task},
                                    .stages = {[MYR_STAGE_INDEX] = {.each = drift_facts}},
                                    .bind = bind_drifts};
