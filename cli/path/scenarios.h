/* Moving AI scenario files: pairs of cells to find paths between. */
#ifndef MYRIAD_CLI_PATH_SCENARIOS_H
#define MYRIAD_CLI_PATH_SCENARIOS_H

#include "myriad/scene.h"

typedef struct scenario {
  int start_x, start_z, goal_x, goal_z;
  double length; /* as the file gives it */
} scenario;

/* A map with its scenarios, and a pathfinder that is large enough for any of them. */
typedef struct path_problems {
  myr_terrain *terrain;
  myr_pathfinder *finder;
  scenario *scenarios;
  size_t count;
} path_problems;

/* Close the result whatever the status. */
myr_status open_path_problems(const char *map, const char *scenarios, path_problems *problems,
                              myr_error *error);
void close_path_problems(path_problems *problems);

/* Searches to the end. The path is then in the finder. */
myr_status solve_scenario(const path_problems *problems, const scenario *s);

#endif
