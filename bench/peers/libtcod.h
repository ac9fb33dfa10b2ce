/* libtcod, as a peer. It is loaded only here and only if it is installed, because linking it would
 * bring SDL into every run of the command. */
#ifndef MYRIAD_BENCH_LIBTCOD_H
#define MYRIAD_BENCH_LIBTCOD_H

#include "myriad/terrain.h"

#define NO_LIBTCOD "libtcod is not installed (Debian: libtcod-dev)"

typedef struct libtcod {
  void *library;
  void *(*map_new)(int width, int height);
  void (*map_set_properties)(void *map, int x, int y, bool transparent, bool walkable);
  void (*map_delete)(void *map);
  void *(*path_new_using_map)(void *map, float diagonal_cost);
  bool (*path_compute)(void *path, int from_x, int from_y, int to_x, int to_y);
  void (*path_delete)(void *path);
  void *(*dijkstra_new)(void *map, float diagonal_cost);
  void (*dijkstra_compute)(void *dijkstra, int x, int y);
  float (*dijkstra_get_distance)(void *dijkstra, int x, int y);
  void (*dijkstra_delete)(void *dijkstra);
} libtcod;

/* Gives its copy of the map, or NULL if it is not installed. */
void *open_libtcod(libtcod *tcod, const myr_terrain *terrain);

#endif
