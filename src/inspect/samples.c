/* The figures that the page plots over time. */
#include "base/hash.h"
#include "inspect/inspector.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS_A_SAMPLE = 6 };

/* Goes through the series in order, to fill a sample, to name them, or just to count them. */
typedef struct series {
  float *values;
  myr_json_writer *json;
  uint32_t count;
  uint32_t first_state; /* those between the time and this one measure work that was done */
} series;

static void add(series *s, const char *group, const char *name, double value) {
  if (s->values)
    s->values[s->count] = (float)value;
  s->count++;
  if (!s->json)
    return;
  myr_put_list(s->json, NULL);
  myr_put_text(s->json, NULL, group);
  myr_put_text(s->json, NULL, name);
  myr_end_list(s->json);
}

static void add_states(series *s, const myr_population_view *p) {
  char group[MYR_MAX_NAME + 8] = "states:";
  uint32_t first = s->count;
  strncat(group, p->def->name, MYR_MAX_NAME);
  for (uint32_t label = 0; label < p->program->label_count; label++)
    add(s, group, myr_program_label(p->program, label), 0);
  for (uint32_t row = 0; s->values && row < p->live; row++)
    s->values[first + myr_view_label(p, row)]++;
}

static void add_all(series *s, const myr_samples *samples, const myr_world *world) {
  const myr_stats *now = myr_world_stats(world), *before = &samples->at_start;
  double per_tick = 1e3 / myr_max_u32(samples->tick_count, 1);
  add(s, "time", "seconds", myr_world_seconds(world));
  add(s, "tick", "mean", samples->total_seconds * per_tick);
  add(s, "tick", "longest", samples->longest_seconds * 1e3);
  for (myr_stage stage = 0; myr_stage_name(stage); stage++)
    add(s, "stage", myr_stage_name(stage),
        fmax(now->stage_seconds[stage] - before->stage_seconds[stage], 0) * per_tick);
  for (myr_work work = 0; myr_work_name(work); work++)
    add(s, "work", myr_work_name(work), samples->peak_work[work]);
  add(s, "worst", "decision lateness", now->worst_decision_lateness);
  add(s, "worst", "observation age", now->worst_observation_age);
  add(s, "worst", "noise delay", now->worst_noise_delay);
  add(s, "count", "noises heard", (double)now->noises_heard);
  add(s, "count", "route pool waits", (double)now->route_pool_waits);
  add(s, "count", "field pool waits", (double)now->field_pool_waits);
  add(s, "count", "plan waits", (double)now->plan_waits);
  add(s, "count", "plan misses", (double)now->plan_misses);
  add(s, "count", "crowded bodies", (double)now->crowded_bodies);
  add(s, "count", "blocked spawns", (double)now->blocked_spawns);
  add(s, "memory", "reserved", (double)now->reserved_bytes / (1 << 20));
  s->first_state = s->count;
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if (!p.is_actor && p.program)
      add_states(s, &p);
}

static uint64_t hash_labels(const myr_world *world) {
  uint64_t hash = 0;
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    for (uint32_t label = 0; !p.is_actor && p.program && label < p.program->label_count; label++)
      hash = myr_hash_string(hash + i, myr_program_label(p.program, label));
  return hash;
}

static uint32_t place_of(const myr_samples *samples, uint32_t nth) {
  return (samples->first + nth) % MYR_SAMPLES;
}

static float *values_of(const myr_samples *samples, uint32_t nth) {
  return samples->values + (size_t)place_of(samples, nth) * samples->width;
}

static uint32_t count_series(const myr_samples *samples, const myr_world *world) {
  series all = {0};
  add_all(&all, samples, world);
  return all.count;
}

/* How many of the samples are from before that tick. */
static uint32_t count_before(const myr_samples *samples, uint64_t tick) {
  uint32_t count = samples->count;
  while (count && samples->ticks[place_of(samples, count - 1)] >= tick)
    count--;
  return count;
}

/* The plots start again when the states are others. False when out of memory. */
static bool fit_to_states(myr_samples *samples, const myr_world *world) {
  uint64_t labels = hash_labels(world);
  if (samples->values && labels == samples->labels)
    return true;
  free(samples->values);
  samples->labels = labels;
  samples->count = 0;
  samples->width = count_series(samples, world);
  samples->values = malloc(sizeof(float) * MYR_SAMPLES * samples->width);
  return samples->values != NULL;
}

void myr_sample_tick(myr_samples *samples, const myr_world *world, double seconds) {
  samples->latest_tick = myr_world_tick_count(world);
  if (!samples->tick_count++)
    samples->total_seconds = samples->longest_seconds = 0;
  samples->total_seconds += seconds;
  samples->longest_seconds = fmax(samples->longest_seconds, seconds);
  for (uint32_t work = 0; work < MYR_WORK_SLOTS; work++)
    samples->peak_work[work] = myr_max_u32(samples->tick_count > 1 ? samples->peak_work[work] : 0,
                                           myr_world_stats(world)->work[work]);
  if (samples->tick_count < TICKS_A_SAMPLE || !fit_to_states(samples, world))
    return;
  samples->count = count_before(samples, samples->latest_tick);
  if (samples->count == MYR_SAMPLES)
    samples->first = place_of(samples, 1);
  else
    samples->count++;
  add_all(&(series){.values = values_of(samples, samples->count - 1)}, samples, world);
  samples->ticks[place_of(samples, samples->count - 1)] = samples->latest_tick;
  samples->at_start = *myr_world_stats(world);
  samples->tick_count = 0;
}

/* Then one array of floats for each series. They end at the tick in view. Unless that is the one
 * being gathered, its measures of work are those of the latest sample up to it. */
void myr_answer_samples(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_samples *samples = &inspector->samples;
  const myr_world *world = inspector->world;
  uint64_t tick = myr_world_tick_count(world);
  bool fits = samples->labels == hash_labels(world);
  uint32_t earlier = fits ? count_before(samples, tick) : 0,
           so_far = fits ? count_before(samples, tick + 1) : 0;
  myr_json_writer json = myr_begin_binary(exchange);
  series now = {.values = calloc(count_series(samples, world), sizeof(float)), .json = &json};
  myr_put_object(&json, NULL);
  myr_put_whole(&json, "count", earlier + 1);
  myr_put_list(&json, "series");
  add_all(&now, samples, world);
  myr_end_list(&json);
  myr_end_object(&json);
  myr_end_binary_head(exchange);
  bool is_measured = samples->tick_count && samples->latest_tick == tick;
  for (uint32_t i = 0; now.values && i < now.count; i++) {
    if (i && i < now.first_state && !is_measured)
      now.values[i] = so_far ? values_of(samples, so_far - 1)[i] : 0;
    for (uint32_t nth = 0; nth < earlier; nth++)
      myr_buffer_add(&exchange->answer, &values_of(samples, nth)[i], sizeof(float));
    myr_buffer_add(&exchange->answer, &now.values[i], sizeof(float));
  }
  exchange->answer.failed |= !now.values;
  free(now.values);
}
