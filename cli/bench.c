#include "bench/bench.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const benchmark *const benchmarks[] = {
    &decide_benchmark,   &plan_benchmark,       &path_benchmark,       &field_benchmark,
    &flock_benchmark,    &avoid_benchmark,      &rimea_benchmark,      &flow_benchmark,
    &horde_benchmark,    &march_benchmark,      &million_benchmark,    &citizens_benchmark,
    &armies_benchmark,   &travellers_benchmark, &spikes_benchmark,     &siege_benchmark,
    &birds_benchmark,    &together_benchmark,   &population_benchmark, &level_benchmark,
    &rollback_benchmark, &trace_benchmark};

static int bench(int argc, char **argv) {
  enum { JSON = 256, DATA };
  static const struct option options[] = {{"json", 0, NULL, JSON}, {"data", 1, NULL, DATA}, {0}};
  bench_run run = {.data = getenv("MYRIAD_TEST_DATA")};
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;) {
    if (option == BAD_OPTION)
      return EXIT_BAD_INPUT;
    run.json |= option == JSON;
    run.data = option == DATA ? optarg : run.data;
  }
  const char *name = optind < argc ? only_argument(argc, argv, "one benchmark's name") : "";
  if (!name)
    return EXIT_BAD_INPUT;
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
    myr_suggestion_offer(&suggestion, benchmarks[i]->name);
    if (!*name || strcmp(name, benchmarks[i]->name) == 0)
      run_benchmark(&run, benchmarks[i]);
  }
  if (!run.benchmarks)
    return complain("there is no benchmark '%s'%s", name, myr_suggestion_hint(&suggestion));
  finish_benchmarks(&run);
  return run.status;
}

const command bench_command = {
    "bench", "Measure speed, each figure beside its baseline",
    "Usage: myriad bench [NAME] [--json] [--data DIR]\n\n"
    "Runs one benchmark, or all of them, which takes about ten minutes:\n\n"
    "  decide      a machine, a tree and a utility, beside an if-chain written by hand\n"
    "  plan        a plan of four steps by GOAP and by HTN, beside Y\n"
    "  path        shortest paths on AR0011SR, beside libtcod's A* if that is installed\n"
    "  field       building and repairing a flow field, beside libtcod's Dijkstra\n"
    "  flock       flocking, beside Y: the plainest fast loop for the same work\n"
    "  avoid       anticipating avoidance, beside Y and DetourCrowd; a ring crossing\n"
    "  rimea       three checks of how crowds walk, from the RiMEA guideline\n"
    "  flow        how long crowds take through streets and doors, one way and two\n"
    "  horde       whole ticks of 100,000 on a field, on one thread and two\n"
    "  march       the same on a city's map that is being edited\n"
    "  million     that march with a million\n"
    "  citizens    whole ticks of 100,000 with an everyday brain, who avoid one another\n"
    "  armies      whole ticks of two armies of 20,000 that see each other\n"
    "  travellers  whole ticks of 10,000 who all ask for long routes at once\n"
    "  spikes      the tick of a wave, a burial, a noise or a keyframe, beside the mean; area "
    "queries\n"
    "  siege       whole ticks of the siege, with 70,200 enemies of three kinds\n"
    "  birds       whole ticks of 300 and 30,000 birds, and their wait for a perch\n"
    "  together    whole ticks of 20,000 in 200 groups, and of 100,000 who use 10,000 places\n"
    "  population  whole ticks of 100 to 100,000 members\n"
    "  level       baking 3D levels, beside Recast if that is installed\n"
    "  rollback    restoring and rerunning 8 ticks, beside plain ticks; saving and loading\n"
    "  trace       ticks with one member traced, beside ticks with none\n\n"
    "  --json      print the figures as one JSON object\n"
    "  --data DIR  the folder that holds movingai/, with AR0011SR and Berlin_0_1024, and levels/\n"
    "              (default: $MYRIAD_TEST_DATA, or else ../shared/data)\n\n"
    "The status is 1 if a result is wrong or a budget is broken. Timings never change it.\n\n"
    "Example:\n"
    "  myriad bench population\n",
    bench};
