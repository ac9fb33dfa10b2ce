/* Paths between points in metres, which may be on different floors. */
#ifndef MYRIAD_CLI_PATH_POINTS_H
#define MYRIAD_CLI_PATH_POINTS_H

#include "cli/cli.h"

typedef struct point_request {
  const char *map;       /* a map, a .level file or a scene */
  const char *from, *to; /* as they were typed; or else: */
  const char *pairs;     /* the name of a table */
  char *keys;            /* names with commas between, or NULL */
  float radius;
} point_request;

/* Prints the paths, and returns the command's status. */
int find_point_paths(const point_request *request);

#endif
