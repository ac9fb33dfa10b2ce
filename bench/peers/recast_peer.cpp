#include "recast_peer.h"
#include "recast_steps.h"

#include <ctime>

extern "C" recast_peer_fn time_recast;

double time_recast(const myr_bake_def *def, double *area) {
  std::clock_t start = std::clock();
  rcCompactHeightfield *floors = rcAllocCompactHeightfield();
  bool is_built = floors && build_compact_heightfield(*def, *floors);
  double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  *area = is_built ? static_cast<double>(floors->spanCount) * def->cell_size * def->cell_size : 0;
  rcFreeCompactHeightfield(floors);
  return is_built ? seconds : -1;
}
