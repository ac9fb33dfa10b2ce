/* The figures that the page plots over time. */
#include "base/hash.h"
#include "inspect/inspector.h"

#include <string.h>

enum { TICKS_A_SAMPLE = 6 };

/* Goes through the series in order, to fill a sample or to name them. */
typedef struct series {
  float *values;
  myr_json_writer *json;
  uint32_t count;
} series;

static void add(series *s, const char *group, const char *name, double value) {
  if (s->count == MYR_MAX_SERIES)
    return;
  s->values[s->count++] = (float)value;
  if (!s->json)
    return;
  myr_put_list(s->json, NULL);
  myr_put_text(s->json, NULL, group);
  myr_put_text(s->json, NULL, name);
  myr_end_list(s->json);
}

static void add_states(series *s, const myr_population_view *p) {
  enum { MOST_LABELS = 24 };
  uint32_t counts[MOST_LABELS + 1] = {0};
  char group[MYR_MAX_NAME + 8] = "states:";
  const myr_program *program = p->program;
  strncat(group, p->def->name, MYR_MAX_NAME);
  for (uint32_t row = 0; row < p->live; row++)
    counts[myr_min_u32(myr_view_label(p, row), MOST_LABELS)]++;
  for (uint32_t label = 0; label < myr_min_u32(program->label_count, MOST_LABELS); label++)
    add(s, group, myr_program_label(program, label), counts[label]);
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

void myr_sample_tick(myr_samples *samples, const myr_world *world, double seconds) {
  if (!samples->tick_count++)
    samples->total_seconds = samples->longest_seconds = 0;
  samples->total_seconds += seconds;
  samples->longest_seconds = fmax(samples->longest_seconds, seconds);
  for (uint32_t work = 0; work < MYR_WORK_SLOTS; work++)
    samples->peak_work[work] = myr_max_u32(samples->tick_count > 1 ? samples->peak_work[work] : 0,
                                           myr_world_stats(world)->work[work]);
  if (samples->tick_count < TICKS_A_SAMPLE)
    return;
  uint64_t labels = hash_labels(world);
  while (samples->count &&
         (labels != samples->labels ||
          samples->ticks[place_of(samples, samples->count - 1)] >= myr_world_tick_count(world)))
    samples->count--;
  if (samples->count == MYR_SAMPLES)
    samples->first = place_of(samples, 1);
  else
    samples->count++;
  uint32_t place = place_of(samples, samples->count - 1);
  add_all(&(series){.values = samples->values[place]}, samples, world);
  samples->ticks[place] = myr_world_tick_count(world);
  samples->labels = labels;
  samples->at_start = *myr_world_stats(world);
  samples->tick_count = 0;
}

/* Then one array of floats for each series. */
void myr_answer_samples(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_samples *samples = &inspector->samples;
  myr_json_writer json = myr_begin_binary(exchange);
  float unused[MYR_MAX_SERIES];
  series names = {unused, &json, 0};
  uint32_t count = samples->labels == hash_labels(inspector->world) ? samples->count : 0;
  myr_put_object(&json, NULL);
  myr_put_whole(&json, "count", count);
  myr_put_list(&json, "series");
  add_all(&names, samples, inspector->world);
  myr_end_list(&json);
  myr_end_object(&json);
  myr_end_binary_head(exchange);
  for (uint32_t i = 0; i < names.count; i++)
    for (uint32_t nth = 0; nth < count; nth++)
      myr_buffer_add(&exchange->answer, &samples->values[place_of(samples, nth)][i], sizeof(float));
}
