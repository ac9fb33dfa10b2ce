#include "cli/cli.h"
#include "cli/path/points.h"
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

static int find_scenario_paths(const char *map, const char *scenarios) {
  myr_error error;
  path_problems problems;
  int status = open_path_problems(map, scenarios, &problems, &error) == MYR_OK
                   ? solve_all(&problems)
                   : report_error(&error);
  close_path_problems(&problems);
  return status;
}

static int path(int argc, char **argv) {
  enum { SCENARIOS = 256, FROM, TO, PAIRS, RADIUS, KEYS };
  static const struct option options[] = {{"scenarios", 1, NULL, SCENARIOS},
                                          {"from", 1, NULL, FROM},
                                          {"to", 1, NULL, TO},
                                          {"pairs", 1, NULL, PAIRS},
                                          {"radius", 1, NULL, RADIUS},
                                          {"keys", 1, NULL, KEYS},
                                          {0}};
  const char *scenarios = NULL, *radius = NULL;
  point_request request = {.radius = 0.3F};
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;)
    switch (option) {
    case SCENARIOS: scenarios = optarg; break;
    case FROM: request.from = optarg; break;
    case TO: request.to = optarg; break;
    case PAIRS: request.pairs = optarg; break;
    case RADIUS: radius = optarg; break;
    case KEYS: request.keys = optarg; break;
    default: return EXIT_BAD_INPUT;
    }
  const char *map = only_argument(argc, argv, "a map file");
  if (!map || (radius && !parse_amount("--radius", radius, 0, 1000, &request.radius)))
    return EXIT_BAD_INPUT;
  if (!request.from != !request.to || !!scenarios + !!request.from + !!request.pairs != 1)
    return complain("'path' needs --scenarios FILE, or --pairs FILE, or both --from and --to");
  if (scenarios)
    return radius || request.keys ? complain("--scenarios takes no --radius or --keys")
                                  : find_scenario_paths(map, scenarios);
  request.map = find_scene(map);
  return request.map ? find_point_paths(&request) : EXIT_BAD_INPUT;
}

const command path_command = {
    "path", "Find shortest paths on a map or a level",
    "Usage: myriad path MAP --from X,Y,Z --to X,Y,Z [OPTIONS]\n"
    "       myriad path MAP --pairs FILE.csv [OPTIONS]\n"
    "       myriad path MAP --scenarios FILE\n\n"
    "MAP is a Moving AI or Tiled map. With points, it may also be a .level file or a scene.\n"
    "Points are in metres, and on a level they mean the floor nearest to their height.\n\n"
    "  --from P --to P   print the path's length over x and z, or 'unreachable'; then its corners\n"
    "  --pairs FILE.csv  print that length for each row of a table with the columns from_x,\n"
    "                    from_y, from_z, to_x, to_y and to_z\n"
    "  --radius M        of the body (default 0.3)\n"
    "  --keys A,B        the keys that it holds, for a scene's links and doors\n"
    "  --scenarios FILE  for each Moving AI scenario, print the length of the shortest 8-way path\n"
    "                    that cuts no corner, or 'unreachable'\n\n"
    "Examples:\n"
    "  myriad path castle.level --from 100,0,150 --to 100,12,30\n"
    "  myriad path arena.map --scenarios arena.map.scen\n",
    path};
