#include "report/report.h"

#include "myriad/flight.h"
#include "view/population.h"
#include "view/world.h"

#include <stdio.h>

static void put_work(myr_json_writer *json, const myr_stats *stats, bool peak) {
  myr_put_object(json, peak ? "peak" : "total");
  for (myr_work work = 0; myr_work_name(work); work++)
    myr_put_whole(json, myr_work_name(work),
                  peak ? stats->peak_work[work] : stats->total_work[work]);
  myr_end_object(json);
}

static void put_budgets(myr_json_writer *json, const myr_world *world) {
  myr_put_object(json, "budgets");
  for (myr_work work = 0; myr_work_name(work); work++)
    if (myr_view_world(world).def->budgets[work] < MYR_AUTOMATIC)
      myr_put_whole(json, myr_work_name(work), myr_view_world(world).def->budgets[work]);
  myr_end_object(json);
}

static void put_rounded(myr_json_writer *json, const char *key, double value) {
  myr_put_number(json, key, (double)(int64_t)(value * 1e6 + 0.5) / 1e6);
}

static void put_times(myr_json_writer *json, const myr_stats *stats, const myr_timings *ticks) {
  myr_put_object(json, "tick_ms");
  put_rounded(json, "mean", myr_mean_timing(ticks) * 1e3);
  put_rounded(json, "p95", myr_timing_percentile(ticks, 95) * 1e3);
  put_rounded(json, "p99", myr_timing_percentile(ticks, 99) * 1e3);
  put_rounded(json, "max", ticks->longest * 1e3);
  myr_end_object(json);
  myr_put_object(json, "stage_cpu_ms");
  for (myr_stage stage = 0; myr_stage_name(stage); stage++)
    put_rounded(json, myr_stage_name(stage),
                stats->ticks ? stats->stage_seconds[stage] * 1e3 / (double)stats->ticks : 0);
  myr_end_object(json);
  put_rounded(json, "worst_decision_lateness", stats->worst_decision_lateness);
  put_rounded(json, "worst_observation_age", stats->worst_observation_age);
  put_rounded(json, "worst_noise_delay", stats->worst_noise_delay);
}

static void put_states(myr_json_writer *json, const myr_population_view *p) {
  myr_arena scratch = myr_arena_make(&json->out->allocator);
  uint32_t labels = p->program ? p->program->label_count : 0,
           *counts = MYR_TAKE(&scratch, uint32_t, labels);
  json->out->failed |= !counts;
  for (uint32_t row = 0; p->program && counts && row < p->live; row++)
    counts[myr_view_label(p, row)]++;
  myr_put_object(json, "states");
  for (uint32_t label = 0; counts && label < labels; label++)
    if (counts[label])
      myr_put_whole(json, myr_program_label(p->program, label), counts[label]);
  myr_end_object(json);
  myr_arena_free(&scratch);
}

static void put_population(myr_json_writer *json, const myr_population_view *p) {
  uint32_t walks[MYR_WALK_HELD_UP + 1] = {0};
  for (uint32_t row = 0; row < p->live; row++)
    walks[myr_view_walk_status(p, row)]++;
  myr_put_whole(json, "capacity", p->def->capacity);
  put_states(json, p);
  myr_put_object(json, "walks");
  for (myr_walk_status status = 0; status < MYR_COUNT_OF(walks); status++)
    myr_put_whole(json, myr_walk_status_name(status), walks[status]);
  myr_end_object(json);
  myr_put_whole(json, "brain_bytes_per_member", p->program ? p->program->mind.state_size : 0);
  myr_put_whole(json, "reserved_bytes", p->reserved_bytes);
}

static void put_groups(myr_json_writer *json, const myr_world *world, bool actors) {
  myr_put_list(json, actors ? "actors" : "populations");
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    if (p.is_actor != actors)
      continue;
    myr_put_object(json, NULL);
    myr_put_text(json, "name", p.def->name);
    myr_put_whole(json, "live", p.live);
    if (!actors) {
      put_population(json, &p);
    } else if (p.live) {
      myr_put_point(json, "position", myr_view_position(&p, 0));
      myr_put_text(json, "state",
                   p.program ? myr_program_label(p.program, myr_view_label(&p, 0)) : "");
    }
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_counts(myr_json_writer *json, const myr_stats *stats) {
  myr_put_whole(json, "allocations_while_stepping", stats->allocations_while_stepping);
  myr_put_whole(json, "reserved_bytes", stats->reserved_bytes);
  myr_put_whole(json, "noises_heard", stats->noises_heard);
  myr_put_whole(json, "inbox_overwrites", stats->inbox_overwrites);
  myr_put_whole(json, "route_pool_waits", stats->route_pool_waits);
  myr_put_whole(json, "field_pool_waits", stats->field_pool_waits);
  myr_put_whole(json, "plan_waits", stats->plan_waits);
  myr_put_whole(json, "plan_misses", stats->plan_misses);
  myr_put_whole(json, "crowded_bodies", stats->crowded_bodies);
  myr_put_whole(json, "crowded_looks", stats->crowded_looks);
  myr_put_whole(json, "blocked_spawns", stats->blocked_spawns);
  myr_put_whole(json, "held_flyers", stats->held_flyers);
}

static void put_perches(myr_json_writer *json, const myr_stats *stats) {
  myr_put_object(json, "perches");
  myr_put_whole(json, "landings", stats->landings);
  myr_put_whole(json, "perched", stats->perched);
  myr_put_whole(json, "peak_perched", stats->peak_perched);
  put_rounded(json, "mean_wait",
              stats->perch_claims ? stats->perch_wait_seconds / (double)stats->perch_claims : 0);
  put_rounded(json, "worst_wait", stats->worst_perch_wait);
  myr_put_object(json, "failures");
  for (myr_perch_failure why = MYR_PERCH_NONE_FREE; myr_perch_failure_name(why); why++)
    myr_put_whole(json, myr_perch_failure_name(why), stats->perch_failures[why]);
  myr_end_object(json);
  myr_end_object(json);
}

void myr_write_report(myr_buffer *out, myr_world *world, const myr_timings *ticks,
                      uint32_t threads) {
  myr_json_writer *json = &(myr_json_writer){.out = out};
  const myr_stats *stats = myr_world_stats(world);
  char hash[17];
  snprintf(hash, sizeof hash, "%016llx", (unsigned long long)myr_world_hash(world));
  myr_put_object(json, NULL);
  myr_put_whole(json, "ticks", myr_world_tick_count(world));
  myr_put_whole(json, "ticks_run", stats->ticks);
  myr_put_text(json, "hash", hash);
  myr_put_text(json, "simd", myr_simd_name(stats->simd));
  myr_put_whole(json, "threads", threads);
  put_times(json, stats, ticks);
  put_counts(json, stats);
  if (myr_world_perches(world))
    put_perches(json, stats);
  put_budgets(json, world);
  put_work(json, stats, true);
  put_work(json, stats, false);
  put_groups(json, world, false);
  put_groups(json, world, true);
  myr_put_figures(json, "game", world);
  myr_end_object(json);
}
