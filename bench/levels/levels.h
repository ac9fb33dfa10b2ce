/* The parts of the benchmark of 3D levels. */
#ifndef MYRIAD_BENCH_LEVELS_H
#define MYRIAD_BENCH_LEVELS_H

#include "bench/bench.h"
#include "cli/bake/mesh.h"

enum { DECKS = 3 };
#define BAY 8.0F    /* metres square */
#define STOREY 4.0F /* metres */

/* decks.c. A car park of `bays` each way, whose decks are joined by ramps, with a wall in each
 * other bay. */
mesh make_decks(uint32_t bays);
/* The same floors and walls on a flat map, side by side along x. */
myr_status unstack_decks(const myr_level *level, myr_terrain **flat, myr_error *error);

/* levels.c */
/* In cells of 0.2 m, for the body that the public pairs were computed for. */
myr_bake_def public_bake_def(void);
/* Its path, until the next call; or NULL, after reporting that it is skipped. */
const char *find_public_level(bench_run *run, const char *name, const char *ending);

void report_no_peer(bench_run *run, const char *peer);

void measure_baking(bench_run *run);
void measure_floors(bench_run *run);
void measure_vast_map(bench_run *run);
void measure_beside_detour(bench_run *run);

/* ticks.c. They walk by a field to `goal`. The caller destroys the world, even after a failure. */
myr_status make_horde(const myr_terrain *terrain, myr_population_def def, myr_world **world,
                      myr_error *error);
myr_population_def horde_def(uint32_t count, myr_vec3 goal);

#endif
