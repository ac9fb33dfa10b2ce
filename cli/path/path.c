#include "cli/cli.h"
#include "cli/path/scenarios.h"

#include <unistd.h>

static int solve_all(const path_problems *problems) {
  progress bar = start_progress("paths", problems->count);
  bar.is_terminal &= !isatty(STDOUT_FILENO); /* or the results themselves show progress */
  myr_status status = MYR_OK;
  for (size_t i = 0; i < problems->count && status != MYR_PARTIAL; i++) {
    status = solve_scenario(problems, &problems->scenarios[i]);
    if (status == MYR_OK)
      printf("%.8f\n", myr_pathfinder_grid_length(problems->finder));
    else if (status != MYR_PARTIAL)
      puts("unreachable");
    show_progress(&bar, i + 1);
  }
  end_progress(&bar);
  return status == MYR_PARTIAL ? complain("a search passed the limit of 4,194,304 jump points")
                               : EXIT_DONE;
}

static int path(int argc, char **argv) {
  enum { SCENARIOS = 256 };
  static const struct option options[] = {{"scenarios", 1, NULL, SCENARIOS}, {0}};
  const char *scenarios = NULL;
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;
       scenarios = optarg)
    if (option != SCENARIOS)
      return EXIT_BAD_INPUT;
  const char *map = only_argument(argc, argv, "a map file");
  if (!map)
    return EXIT_BAD_INPUT;
  if (!scenarios)
    return complain("'path' needs --scenarios FILE, the paths to find");
  myr_error error;
  path_problems problems;
  int status = open_path_problems(map, scenarios, &problems, &error) == MYR_OK
                   ? solve_all(&problems)
                   : report_error(&error);
  close_path_problems(&problems);
  return status;
}

const command path_command = {
    "path", "Find shortest paths on a map",
    "Usage: myriad path MAP --scenarios FILE\n\n"
    "Reads a Moving AI or Tiled map and a Moving AI scenario file, and prints one line for each\n"
    "scenario: the length of the shortest 8-way path that cuts no corner, or 'unreachable'.\n\n"
    "Example:\n"
    "  myriad path arena.map --scenarios arena.map.scen\n",
    path};
