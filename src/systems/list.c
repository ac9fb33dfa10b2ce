#include "systems/list.h"

_Static_assert((int)MYR_SYSTEM_COUNT <= (int)MYR_MAX_SYSTEMS, "raise MYR_MAX_SYSTEMS");

#define POINT_TO(name) &myr_##name##_system,
const myr_system *const myr_systems[MYR_SYSTEM_COUNT + 1] = {MYR_SYSTEMS(POINT_TO)};
