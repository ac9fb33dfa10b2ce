/* Compiling a fact that is declared with a rate or with bounds. */
#include "brain/compiler.h"

static myr_status read_bound(myr_compiler *c, const myr_json *item, float *bound) {
  myr_json named = *item;
  named.key = "range";
  return myr_read_constant(c, &named, bound);
}

static myr_status read_bounds(myr_compiler *c, const myr_json *range, myr_drift *drift) {
  if (range->type != MYR_JSON_ARRAY || range->count != 2)
    return myr_reject(&c->reader, range, "'range' must be [the least value, the greatest]");
  MYR_TRY(read_bound(c, range->first, &drift->low));
  MYR_TRY(read_bound(c, range->last, &drift->high));
  if (drift->low > drift->high)
    return myr_reject(&c->reader, range, "'range' needs the lower number first");
  return MYR_OK;
}

myr_status myr_compile_drift(myr_compiler *c, const myr_json *entry, float *initial) {
  static const char *const keys[] = {"initial", "per_second", "range", NULL};
  myr_program *program = c->program;
  const myr_json *start = myr_json_get(entry, "initial"), *range = myr_json_get(entry, "range"),
                 *rate = myr_json_get(entry, "per_second");
  myr_drift drift = {entry->index, MYR_CODE_FALSE, -FLT_MAX, FLT_MAX};
  MYR_TRY(myr_expect_keys(&c->reader, entry, keys));
  if (range)
    MYR_TRY(read_bounds(c, range, &drift));
  if (rate)
    MYR_TRY(myr_compile_expression(c, rate, MYR_ROOT_CLOCK, &drift.per_second));
  *initial = myr_clamp(0, drift.low, drift.high);
  MYR_TRY(myr_read_constant(c, start, initial));
  if (*initial < drift.low || *initial > drift.high)
    return myr_reject(&c->reader, start, "'%s' starts at %g, outside its range of %g to %g",
                      entry->key, (double)*initial, (double)drift.low, (double)drift.high);
  if (!program->drifts)
    program->drifts = MYR_TAKE(&program->arena, myr_drift, c->facts->count);
  if (!program->drifts)
    return myr_compiler_out_of_memory(c);
  program->drifts[program->drift_count++] = drift;
  return MYR_OK;
}
