/* The report of a run, for scripts. */
#include "cli/run.h"

#include <inttypes.h>

static void print_work(const myr_stats *stats, bool peak) {
  printf("  \"%s\": {", peak ? "peak" : "total");
  for (myr_work work = 0; myr_work_name(work); work++)
    printf("\"%s\": %" PRIu64 ", ", myr_work_name(work),
           peak ? stats->peak_work[work] : stats->total_work[work]);
  /* The format names these too, and nothing does such work yet. */
  puts("\"sweeps\": 0, \"slot_scans\": 0},");
}

static void print_times(const myr_stats *stats, const timings *ticks) {
  printf("  \"tick_ms\": {\"mean\": %.6f, \"p95\": %.6f, \"p99\": %.6f, \"max\": %.6f},\n",
         mean_timing(ticks) * 1e3, timing_percentile(ticks, 95) * 1e3,
         timing_percentile(ticks, 99) * 1e3, ticks->longest * 1e3);
  fputs("  \"stage_cpu_ms\": {", stdout);
  for (myr_stage stage = 0; myr_stage_name(stage); stage++)
    printf("%s\"%s\": %.6f", stage ? ", " : "", myr_stage_name(stage),
           stats->ticks ? stats->stage_seconds[stage] * 1e3 / (double)stats->ticks : 0);
  puts("},");
}

static void print_population(const group *g) {
  const uint32_t *counts = count_labels(g);
  printf(", \"live\": %u, \"capacity\": %u, \"states\": {", g->info.live, g->info.capacity);
  for (uint32_t label = 0, printed = 0; g->info.program && label_name(g, label); label++) {
    if (!counts[label])
      continue;
    fputs(printed++ ? ", " : "", stdout);
    print_json_text(stdout, label_name(g, label));
    printf(": %u", counts[label]);
  }
  fputs("}, \"walks\": {", stdout);
  for (myr_walk_status status = 0; myr_walk_status_name(status); status++)
    printf("%s\"%s\": %u", status ? ", " : "", myr_walk_status_name(status),
           count_walks(g, status));
  printf("}, \"brain_bytes_per_member\": %u, \"reserved_bytes\": %" PRIu64,
         g->info.program ? myr_program_state_size(g->info.program) : 0, g->info.reserved_bytes);
}

static void print_actor(const group *g) {
  printf(", \"live\": %u", g->info.live);
  if (!g->info.live)
    return;
  printf(", \"position\": [%.9g, %.9g, %.9g], \"state\": ", g->members->x[0], g->members->y[0],
         g->members->z[0]);
  print_json_text(stdout, label_name(g, label_of(g, 0)));
}

static void print_groups(myr_world *world, bool actors) {
  group g;
  printf("  \"%s\": [", actors ? "actors" : "populations");
  for (uint32_t i = 0, printed = 0; get_group(world, i, &g); i++) {
    if (g.info.is_actor != actors)
      continue;
    printf("%s\n    {\"name\": ", printed++ ? "," : "");
    print_json_text(stdout, g.info.name);
    (actors ? print_actor : print_population)(&g);
    putchar('}');
  }
  fputs("\n  ]", stdout);
}

void print_json_report(myr_world *world, const timings *ticks, uint32_t threads) {
  const myr_stats *stats = myr_world_stats(world);
  const struct {
    const char *key;
    uint64_t count;
  } counts[] = {{"allocations_while_stepping", stats->allocations_while_stepping},
                {"reserved_bytes", stats->reserved_bytes},
                {"noises_heard", stats->noises_heard},
                {"inbox_overwrites", stats->inbox_overwrites},
                {"route_pool_waits", stats->route_pool_waits},
                {"crowded_bodies", stats->crowded_bodies},
                {"crowded_looks", stats->crowded_looks},
                {"blocked_spawns", stats->blocked_spawns}};
  printf("{\n  \"ticks\": %" PRIu64 ",\n  \"hash\": \"%016" PRIx64 "\",\n", stats->ticks,
         myr_world_hash(world));
  printf("  \"simd\": \"%s\",\n  \"threads\": %u,\n", myr_simd_name(stats->simd), threads);
  print_times(stats, ticks);
  printf("  \"worst_decision_lateness\": %.6g,\n  \"worst_observation_age\": %.6g,\n"
         "  \"worst_noise_delay\": %.6g,\n",
         stats->worst_decision_lateness, stats->worst_observation_age, stats->worst_noise_delay);
  for (size_t i = 0; i < COUNT_OF(counts); i++)
    printf("  \"%s\": %" PRIu64 ",\n", counts[i].key, counts[i].count);
  print_work(stats, true);
  print_work(stats, false);
  print_groups(world, false);
  puts(",");
  print_groups(world, true);
  puts("\n}");
}
