/* The definitions of steering, and the scratch space. */
#include "steer/steer.h"

void myr_behaviour_init(myr_behaviour *behaviour, size_t size, myr_behaviour_type type) {
  float range = type < MYR_STEER_ARRIVE      ? 0
                : type == MYR_STEER_SEPARATE ? MYR_USUAL_SEPARATION
                                             : MYR_USUAL_RANGE;
  myr_sized_write(behaviour, size, &(myr_behaviour){.type = type, .weight = 1, .range = range},
                  sizeof *behaviour);
}

void myr_steering_init(myr_steering *steering, size_t size) {
  myr_steering full = {.max_force = MYR_USUAL_MAX_FORCE,
                       .look_ahead = MYR_USUAL_RANGE,
                       .smoothing = MYR_USUAL_SMOOTHING,
                       .low = {-MYR_VERY_LARGE, -MYR_VERY_LARGE, -MYR_VERY_LARGE},
                       .high = {MYR_VERY_LARGE, MYR_VERY_LARGE, MYR_VERY_LARGE}};
  myr_sized_write(steering, size, &full, sizeof full);
}

void myr_agents_init(myr_agents *agents, size_t size) {
  myr_sized_write(agents, size, &(myr_agents){.speed = 1.4F, .radius = 0.3F}, sizeof *agents);
}

void myr_steerer_def_init(myr_steerer_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_steerer_def){.capacity = 1024}, sizeof *def);
}

myr_status myr_steerer_create(const myr_steerer_def *def, myr_steerer **steerer, myr_error *error) {
  *steerer = NULL;
  myr_steerer_def full;
  myr_steerer_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_steerer_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, 1 << 24, "capacity", error));
  MYR_TRY(myr_simd_resolve(&full.simd, error));
  myr_steerer *made = MYR_NEW(&full.allocator, myr_steerer);
  if (made) {
    made->def = full;
    made->start = MYR_TAKE(&made->arena, uint32_t, myr_bucket_count(full.capacity) + 2);
    made->rows = MYR_TAKE(&made->arena, uint32_t, full.capacity);
    for (uint32_t axis = 0; axis < MYR_AXES; axis += full.flies ? 1U : 2U) {
      made->position[axis] = MYR_TAKE(&made->arena, float, full.capacity);
      made->velocity[axis] = MYR_TAKE(&made->arena, float, full.capacity);
    }
  }
  if (!made || made->arena.failed) {
    myr_steerer_destroy(made);
    return myr_fail_memory(error, "a steerer");
  }
  *steerer = made;
  return MYR_OK;
}

void myr_steerer_destroy(myr_steerer *steerer) {
  if (steerer)
    myr_arena_free(&steerer->arena);
}

uint32_t myr_steerer_excess(const myr_steerer *steerer) {
  (void)steerer;
  return 0;
}
