#include "bench/peers/libtcod.h"

#include "cli/cli.h"

#include <dlfcn.h>
#include <string.h>

static bool find_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

#define FIND(tcod, name) find_function((tcod)->library, "TCOD_" #name, (void *)&(tcod)->name)

static bool load_libtcod(libtcod *tcod) {
  static const char *const names[] = {"libtcod.so.1", "libtcod.so", "libtcod.dylib"};
  for (size_t i = 0; i < COUNT_OF(names) && !tcod->library; i++)
    tcod->library = dlopen(names[i], RTLD_NOW);
  return tcod->library && FIND(tcod, map_new) && FIND(tcod, map_set_properties) &&
         FIND(tcod, map_delete) && FIND(tcod, path_new_using_map) && FIND(tcod, path_compute) &&
         FIND(tcod, path_delete) && FIND(tcod, dijkstra_new) && FIND(tcod, dijkstra_compute) &&
         FIND(tcod, dijkstra_get_distance) && FIND(tcod, dijkstra_delete);
}

void *open_libtcod(libtcod *tcod, const myr_terrain *terrain) {
  if (!load_libtcod(tcod))
    return NULL;
  int width = (int)myr_terrain_width(terrain), depth = (int)myr_terrain_depth(terrain);
  void *map = tcod->map_new(width, depth);
  for (int y = 0; y < depth; y++)
    for (int x = 0; x < width; x++)
      tcod->map_set_properties(map, x, y, true, myr_terrain_cell(terrain, x, y) == MYR_GROUND);
  return map;
}
