/* The built-in facts. Each is worked out from a member's columns when a brain asks for it. */
#include "world/world.h"

#include <string.h>

enum {
  TARGET_SEEN,
  TARGET_DISTANCE,
  TARGET_AGE,
  NOISE_HEARD,
  HAS_GOAL,
  GOAL_DISTANCE,
  HOME_DISTANCE,
  DANGER,
  TRAPPED,
  COLLISION_AHEAD,
  GOAL,
  HOME,
  NOISE,
  TARGET,
  BEST_TARGET
};

const myr_fact_def myr_builtin_facts[] = {
    {"target_seen", MYR_FACT_NUMBER},   {"target_distance", MYR_FACT_NUMBER},
    {"target_age", MYR_FACT_NUMBER},    {"noise_heard", MYR_FACT_NUMBER},
    {"has_goal", MYR_FACT_NUMBER},      {"goal_distance", MYR_FACT_NUMBER},
    {"home_distance", MYR_FACT_NUMBER}, {"danger", MYR_FACT_NUMBER},
    {"trapped", MYR_FACT_NUMBER},       {"collision_ahead", MYR_FACT_NUMBER},
    {"goal", MYR_FACT_POINT},           {"home", MYR_FACT_POINT},
    {"noise", MYR_FACT_POINT},          {"target", MYR_FACT_SUBJECT},
    {"best_target", MYR_FACT_POINT},
};
const uint32_t myr_builtin_fact_count = MYR_COUNT_OF(myr_builtin_facts);

float myr_bodiless_value(const char *fact) {
  static const uint32_t far_off[] = {TARGET_DISTANCE, TARGET_AGE, GOAL_DISTANCE};
  for (uint32_t i = 0; i < MYR_COUNT_OF(far_off); i++)
    if (strcmp(myr_builtin_facts[far_off[i]].name, fact) == 0)
      return MYR_VERY_LARGE;
  return 0;
}

/* The one that the brain has picked, or else the first. */
static const myr_sighting *target_of(const myr_population *p, uint32_t row) {
  if (!p->sight)
    return NULL;
  const myr_sighting *memory = &p->observers.memory[(size_t)row * p->def.memory_capacity];
  const myr_binding *b = p->binding;
  uint64_t picked = b && b->program->mind.target_offset
                        ? myr_mind_target(b->program, myr_mind_at(b->program, &b->minds, row))
                        : 0;
  for (uint32_t i = 0; i < p->def.memory_capacity && memory[i].id; i++)
    if (!picked || memory[i].id == picked)
      return &memory[i];
  return NULL;
}

uint32_t myr_list_targets(void *host, uint32_t row, uint64_t *targets) {
  const myr_members *members = &((const myr_task_host *)host)->members;
  const myr_population *p = members->world->slots[members->population.index].population;
  uint32_t count = 0;
  for (; p->sight && count < p->def.memory_capacity; count++)
    if (!(targets[count] = p->observers.memory[(size_t)row * p->def.memory_capacity + count].id))
      break;
  return count;
}

static bool steering_found(const myr_population *p, uint32_t row, uint32_t flag) {
  return p->binding && p->binding->steered && p->binding->steered[row].flags & flag;
}

static float ground_distance(const myr_population *p, uint32_t row, myr_vec3 to) {
  return isnan(to.x) ? MYR_VERY_LARGE : myr_length(to.x - p->x[row], to.z - p->z[row]);
}

static MYR_FORCE_INLINE float number_of(const myr_population *p, uint32_t builtin, uint32_t row) {
  const myr_sighting *target = builtin <= TARGET_AGE ? target_of(p, row) : NULL;
  const myr_terrain *terrain = p->world->terrain;
  switch (builtin) {
  case TARGET_SEEN: return myr_truth(target && target->time == p->observers.looked[row]);
  case TARGET_DISTANCE:
    return target ? sqrtf(myr_distance3_squared(myr_position(p, row), target->position))
                  : MYR_VERY_LARGE;
  case TARGET_AGE: return target ? myr_seconds(p->state.now - target->time) : MYR_VERY_LARGE;
  case NOISE_HEARD: return myr_truth((p->host.flags[row] & MYR_HEARD_NOISE) != 0);
  case DANGER:
    return terrain ? myr_material_under(terrain, myr_flat(myr_position(p, row)))->danger : 0;
  case TRAPPED: return myr_truth(terrain && !myr_is_open(terrain, myr_flat(myr_position(p, row))));
  case COLLISION_AHEAD: return myr_truth(steering_found(p, row, MYR_COLLISION_AHEAD));
  case HAS_GOAL: return myr_truth(!isnan(p->goal[row].x));
  case GOAL_DISTANCE: return ground_distance(p, row, p->goal[row]);
  default: return ground_distance(p, row, p->home[row]);
  }
}

static myr_place place_of_subject(const myr_world *world, myr_subject subject) {
  uint32_t row = myr_row_of_subject(world, subject);
  if (row >= MYR_SLOT_PENDING)
    return (myr_place){0};
  return (myr_place){myr_position(world->slots[subject.population].population, row), true, subject};
}

static myr_place place_of(const myr_fact_binding *fact, uint32_t row) {
  const myr_population *p = fact->population;
  if (fact->column)
    return place_of_subject(p->world, ((const myr_subject *)(void *)fact->column->data)[row]);
  if (fact->builtin == MYR_NONE)
    return fact->named
               ? place_of_subject(p->world, myr_members_subject(&fact->named->host.members, 0))
               : (myr_place){0};
  if (fact->builtin == BEST_TARGET && steering_found(p, row, MYR_HAS_BEST_TARGET)) {
    myr_vec2 at = p->binding->steered[row].best_target;
    return (myr_place){.position = {at.x, p->y[row], at.z}, .known = true};
  }
  const myr_sighting *target = fact->builtin == TARGET
                                   ? target_of(p, row)
                                   : NULL; /* where it was last seen, not where it is */
  return target ? (myr_place){target->position, true, myr_subject_of(p->world, target->id)}
                : (myr_place){0};
}

/* The places come zeroed. */
static void read_points(const myr_fact_binding *fact, const uint32_t *rows, uint32_t count,
                        myr_place *places) {
  const myr_population *p = fact->population;
  const myr_vec3 *points = fact->builtin == GOAL   ? p->goal
                           : fact->builtin == HOME ? p->home
                                                   : p->noise;
  for (uint32_t i = 0; i < count; i++) {
    places[i].position = points[rows[i]];
    places[i].known = !isnan(points[rows[i]].x);
  }
}

void myr_read_fact(void *context, uint32_t fact, const uint32_t *rows, uint32_t count, void *out) {
  (void)fact;
  const myr_fact_binding *binding = context;
  uint32_t builtin = binding->builtin;
  if (builtin < GOAL)
    for (uint32_t i = 0; i < count; i++)
      ((float *)out)[i] = number_of(binding->population, builtin, rows[i]);
  else if (builtin < TARGET)
    read_points(binding, rows, count, out);
  else
    for (uint32_t i = 0; i < count; i++)
      ((myr_place *)out)[i] = place_of(binding, rows[i]);
}
