#include "systems/obstacle/origins.h"

myr_status myr_reserve_origins(myr_world *world, myr_origins *origins, uint32_t count,
                               myr_error *error) {
  *origins = (myr_origins){myr_world_take(world, count, 1), count};
  return origins->of ? MYR_OK : myr_fail_memory(error, "a world");
}

void myr_visit_origins(const myr_origins *origins, const char *name, myr_visitor *visitor) {
  static const myr_field fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_SET_BY_SCENE}, {0}};
  MYR_VISIT_ARRAY(visitor, name, MYR_PART_TERRAIN, fields, origins->of, origins->count,
                  origins->count);
}

bool myr_take_patched_origin(myr_origins *origins, const myr_origins *saved,
                             const myr_origins *patched, uint32_t number) {
  if (patched == origins || patched->of[number] != MYR_SET_BY_SCENE ||
      (number < saved->count && saved->of[number] != MYR_SET_BY_SCENE))
    return false;
  origins->of[number] = MYR_SET_BY_SCENE;
  return true;
}
