#include "systems/steer/steer.h"

static myr_status reserve_steerer(myr_world *world, uint32_t capacity, bool flies,
                                  myr_error *error) {
  myr_neighbourhood *shared = myr_neighbourhood_of(world);
  if (shared->steerer) {
    if (shared->steerer->def.capacity >= capacity && shared->steerer->def.flies >= flies)
      return MYR_OK;
    capacity = myr_max_u32(capacity, shared->steerer->def.capacity);
    flies |= shared->steerer->def.flies;
  }
  myr_steerer_def def = {sizeof def, world->def.allocator, capacity,
                         flies,      world->def.simd,      world->def.jobs};
  myr_steerer *larger;

  MYR_TRY(myr_steerer_create(&def, &larger, error));
  myr_steerer_destroy(shared->steerer);
  shared->steerer = larger;
  return MYR_OK;
}

static void destroy_steerer(myr_world *world) {
  myr_steerer_destroy(myr_neighbourhood_of(world)->steerer);
}

myr_status myr_reserve_steering(myr_population *p, myr_binding *b, uint32_t task,
                                bool heeds_neighbours, myr_error *error) {
  static const myr_field fields[] = {MYR_PLACE(myr_steered, velocity),
                                     MYR_PLACE(myr_steered, best_target),
                                     MYR_PLACE(myr_steered, spacing),
                                     MYR_BYTES(myr_steered, flags),
                                     {0}};
  myr_steering_brain *brain = b->system_states[MYR_SYSTEM_steer];
  if (!brain) {
    myr_column column = {
        "steered", MYR_COLUMN_BYTES, sizeof(myr_steered), NULL, NULL, MYR_PART_WALKS, fields, 0,
        NULL};
    myr_steered *steered = myr_add_column(&b->arena, &b->table, column, p->def.capacity);
    brain = b->system_states[MYR_SYSTEM_steer] = MYR_TAKE(&b->arena, myr_steering_brain, 1);
    if (!steered || !brain)
      return myr_fail_memory(error, "a population's steering");
    *brain = (myr_steering_brain){steered, task, false};
  }
  brain->heeds_neighbours |= heeds_neighbours;
  return heeds_neighbours
             ? reserve_steerer(p->world, p->def.capacity,
                               p->def.flies || myr_ground_has_heights(p->world->ground), error)
             : MYR_OK;
}

static bool steering_found(const myr_population *p, uint32_t row, uint32_t flag) {
  return myr_steered_of(p) && myr_steered_of(p)[row].flags & flag;
}

static float read_collision_ahead(const myr_population *p, uint32_t row) {
  return myr_truth(steering_found(p, row, MYR_COLLISION_AHEAD));
}

static myr_place read_best_target(const myr_population *p, uint32_t row) {
  if (!steering_found(p, row, MYR_HAS_BEST_TARGET))
    return (myr_place){0};
  myr_vec2 at = myr_steered_of(p)[row].best_target;
  return (myr_place){.position = {at.x, p->y[row], at.z}, .known = true};
}

static const myr_builtin_fact steer_facts[] = {
    {{"collision_ahead", MYR_FACT_NUMBER, 0}, .number = read_collision_ahead},
    {{"best_target", MYR_FACT_POINT, 0}, .place = read_best_target},
    {.spec = {0}}};

const myr_system myr_steer_system = {.tasks = {&myr_steer_task},
                                     .facts = steer_facts,
                                     .stages = {[MYR_STAGE_STEER] = {.each = myr_steer_members}},
                                     .world_size = sizeof(myr_neighbourhood),
                                     .destroy = destroy_steerer,
                                     .population_size = sizeof(myr_steerers)};
