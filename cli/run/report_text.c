/* The report of a run, for people. */
#include "cli/run/run.h"
#include "view/population.h"

#include <inttypes.h>

static double mebibytes(uint64_t bytes) {
  return (double)bytes / (1 << 20);
}

static void print_troubles(const group *g) {
  static const struct {
    myr_walk_status status;
    const char *text;
  } troubles[] = {{MYR_WALK_WAITING, "waiting for a route"},
                  {MYR_WALK_HELD_UP, "held up on their way"},
                  {MYR_WALK_UNREACHABLE, "could not reach their last destination"},
                  {MYR_WALK_STUCK, "got stuck on their last walk"},
                  {MYR_WALK_NO_DESTINATION, "were sent to a point that is not set"}};
  for (size_t i = 0; i < COUNT_OF(troubles); i++) {
    uint32_t count = count_walks(g, troubles[i].status);
    if (count)
      printf("  (%u %s)\n", count, troubles[i].text);
  }
  uint32_t watched = myr_view_watched_spawns(g->members->world, g->members->population.index);
  if (watched)
    printf("  (%u of a wave cannot spawn, as those in its 'hidden_from' see all its ground)\n",
           watched);
}

static void print_group(const group *g) {
  print_plain_text(stdout, g->info.name);
  if (g->info.is_actor && !g->info.live) {
    puts(": an actor, retired");
  } else if (g->info.is_actor) {
    printf(": an actor at (%.1f, %.1f)%s", g->members->x[0], g->members->z[0],
           g->info.program ? ", in state " : "");
    print_plain_text(stdout, label_name(g, label_of(g, 0)));
    putchar('\n');
  } else {
    printf(": %u of %u live, %u bytes of brain each, %.2f MiB reserved\n", g->info.live,
           g->info.capacity, g->info.program ? myr_program_state_size(g->info.program) : 0,
           mebibytes(g->info.reserved_bytes));
    const uint32_t *counts = count_labels(g);
    for (uint32_t label = 0; g->info.program && label_name(g, label); label++) {
      printf("  %8u  ", counts[label]);
      print_plain_text(stdout, label_name(g, label));
      putchar('\n');
    }
  }
  print_troubles(g);
}

static void print_figure(void *sink, const myr_figure *figure) {
  char name[128];
  snprintf(name, sizeof name, "%s%s%s", figure->group ? figure->group : "",
           figure->group ? " " : "", figure->name ? figure->name : "");
  fprintf(sink, "  %8.10g  ", figure->value);
  print_plain_text(sink, name);
  fputc('\n', sink);
}

static void print_game(myr_world *world) {
  const myr_game *game = myr_world_game(world);
  if (!game || !game->figures)
    return;
  printf("\nGame: %s\n", game->name);
  game->figures(world, print_figure, stdout);
}

static void print_work(const myr_world *world, const myr_stats *stats) {
  printf("\n%-13s %12s %12s %10s\n", "Work", "in all", "peak a tick", "budget");
  for (myr_work work = 0; myr_work_name(work); work++) {
    printf("  %-11s %12" PRIu64 " %12u ", myr_work_name(work), stats->total_work[work],
           stats->peak_work[work]);
    if (myr_world_budget(world, work) == MYR_UNLIMITED)
      printf("%10s\n", "none");
    else if (myr_world_budget(world, work) == MYR_AUTOMATIC)
      printf("%10s\n", "automatic");
    else
      printf("%10u\n", myr_world_budget(world, work));
  }
}

static void print_times(const myr_stats *stats, const myr_timings *ticks) {
  printf("\nTick: mean %.3f ms, p95 %.3f, p99 %.3f, max %.3f\n", myr_mean_timing(ticks) * 1e3,
         myr_timing_percentile(ticks, 95) * 1e3, myr_timing_percentile(ticks, 99) * 1e3,
         ticks->longest * 1e3);
  puts("CPU time a tick, by stage:");
  for (myr_stage stage = 0; myr_stage_name(stage); stage++)
    printf("  %-11s %9.4f ms\n", myr_stage_name(stage),
           stats->ticks ? stats->stage_seconds[stage] * 1e3 / (double)stats->ticks : 0);
}

static void print_if_any(const char *what, uint64_t count) {
  if (count)
    printf("%-28s %" PRIu64 "\n", what, count);
}

void print_text_report(myr_world *world, const myr_timings *ticks, uint32_t threads) {
  const myr_stats *stats = myr_world_stats(world);
  printf("Ran %" PRIu64 " ticks, to tick %" PRIu64
         " (%.1f s), with %s on %u thread%s. Hash %016" PRIx64 "\n\n",
         stats->ticks, myr_world_tick_count(world), myr_world_seconds(world),
         myr_simd_name(stats->simd), threads, threads == 1 ? "" : "s", myr_world_hash(world));
  group g;
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    print_group(&g);
  print_game(world);
  print_work(world, stats);
  print_times(stats, ticks);
  printf("\n%-28s %.3f s\n", "Worst decision lateness", stats->worst_decision_lateness);
  printf("%-28s %.3f s\n", "Worst observation age", stats->worst_observation_age);
  printf("%-28s %" PRIu64 ", at worst %.3f s after they sounded\n", "Noises heard",
         stats->noises_heard, stats->worst_noise_delay);
  print_if_any("Waits for a free route", stats->route_pool_waits);
  print_if_any("Waits for a free field", stats->field_pool_waits);
  print_if_any("Plans put off by the budget", stats->plan_waits);
  print_if_any("Searches that ran out of nodes", stats->plan_misses);
  print_if_any("Bodies over the density cap", stats->crowded_bodies);
  print_if_any("Spawns that found no place", stats->blocked_spawns);
  print_if_any("Landings", stats->landings);
  print_if_any("Most perched at once", stats->peak_perched);
  print_if_any("Perch sought, and none free", stats->perch_failures[MYR_PERCH_NONE_FREE]);
  print_if_any("Ways to a perch blocked", stats->perch_failures[MYR_PERCH_BLOCKED]);
  print_if_any("Perches lost", stats->perch_failures[MYR_PERCH_LOST]);
  print_if_any("Reservations lapsed", stats->perch_failures[MYR_PERCH_LAPSED]);
  print_if_any("Flyers held for a sweep", stats->held_flyers);
  printf("%-28s %" PRIu64 " bytes (%.2f MiB)\n", "Reserved", stats->reserved_bytes,
         mebibytes(stats->reserved_bytes));
  printf("%-28s %" PRIu64 "\n", "Allocations while stepping", stats->allocations_while_stepping);
}
