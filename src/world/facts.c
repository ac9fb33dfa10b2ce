/* The built-in facts. Each is worked out from a member's columns when a brain asks for it. */
#include "brain/evaluate.h"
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
  HAS_LEADER,
  BUMPED,
  WALL_AHEAD,
  SURPRISE_AHEAD,
  DANGER_AHEAD,
  TIER,
  PERCHED,
  PERCH_FAILURE,
  ALARM,
  DISTANCE, /* these four take points */
  SEES,
  KNOWN,
  SAME,
  GOAL,
  HOME,
  NOISE,
  TARGET,
  BEST_TARGET,
  LEADER,
  PERCH,
  ALARM_SOURCE,
  OBSTACLE
};

#define NUMBER(name)                                                                               \
  { name, MYR_FACT_NUMBER, 0 }

const myr_fact_spec myr_builtin_facts[] = {
    NUMBER("target_seen"),
    NUMBER("target_distance"),
    NUMBER("target_age"),
    NUMBER("noise_heard"),
    NUMBER("has_goal"),
    NUMBER("goal_distance"),
    NUMBER("home_distance"),
    NUMBER("danger"),
    NUMBER("trapped"),
    NUMBER("collision_ahead"),
    NUMBER("has_leader"),
    NUMBER("bumped"),
    NUMBER("wall_ahead"),
    NUMBER("surprise_ahead"),
    NUMBER("danger_ahead"),
    NUMBER("tier"),
    NUMBER("perched"),
    NUMBER("perch_failure"),
    NUMBER("alarm"),
    {"distance", MYR_FACT_NUMBER, 1},
    {"sees", MYR_FACT_NUMBER, 1},
    {"known", MYR_FACT_NUMBER, 1},
    {"same", MYR_FACT_NUMBER, 2},
    {"goal", MYR_FACT_POINT, 0},
    {"home", MYR_FACT_POINT, 0},
    {"noise", MYR_FACT_POINT, 0},
    {"target", MYR_FACT_SUBJECT, 0},
    {"best_target", MYR_FACT_POINT, 0},
    {"leader", MYR_FACT_SUBJECT, 0},
    {"perch", MYR_FACT_POINT, 0},
    {"alarm_source", MYR_FACT_POINT, 0},
    {"obstacle", MYR_FACT_POINT, 0},
};
const uint32_t myr_first_hideable_point = BEST_TARGET;
const uint32_t myr_builtin_fact_count = MYR_COUNT_OF(myr_builtin_facts);

float myr_bodiless_value(const char *fact) {
  static const uint32_t far_off[] = {TARGET_DISTANCE, TARGET_AGE, GOAL_DISTANCE};
  if (strncmp(fact, "distance(", strlen("distance(")) == 0)
    return MYR_VERY_LARGE;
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

static float felt(const myr_population *p, uint32_t builtin, uint32_t row) {
  myr_feeling ahead = myr_feel_ahead(&p->host, row);
  return builtin == DANGER_AHEAD
             ? ahead.danger
             : myr_truth(ahead.wall && (builtin == WALL_AHEAD || ahead.wall->unforeseen));
}

static MYR_FORCE_INLINE float number_of(const myr_population *p, uint32_t builtin, uint32_t row) {
  const myr_sighting *target = builtin <= TARGET_AGE ? target_of(p, row) : NULL;
  const myr_perchers *perchers = &p->host.perchers;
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
  case TRAPPED:
    return myr_truth(terrain && !p->def.flies &&
                     !myr_is_open(terrain, myr_flat(myr_position(p, row))));
  case COLLISION_AHEAD: return myr_truth(steering_found(p, row, MYR_COLLISION_AHEAD));
  case HAS_LEADER: return myr_truth(myr_leader_row(p, row) != MYR_NONE);
  case BUMPED: return myr_truth(p->touched[row] & MYR_TOUCHES_WALL);
  case WALL_AHEAD:
  case SURPRISE_AHEAD:
  case DANGER_AHEAD: return felt(p, builtin, row);
  case TIER: return p->tiers[row];
  case PERCHED: return myr_truth(perchers->phases && perchers->phases[row] == MYR_PERCH_RESTING);
  case PERCH_FAILURE: return perchers->own ? (float)perchers->own[row].failure : 0;
  case ALARM: return perchers->alarms ? myr_alarm_level(&perchers->alarms[row]) : 0;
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

static myr_place place_of_obstacle(const myr_population *p, uint32_t row) {
  myr_feeling ahead = myr_feel_ahead(&p->host, row);
  return ahead.wall
             ? (myr_place){.position = {ahead.middle.x, p->y[row], ahead.middle.z}, .known = true}
             : (myr_place){0};
}

static myr_place place_of_percher(const myr_perchers *all, uint32_t builtin, uint32_t row) {
  const myr_perch *perch =
      builtin == PERCH && all->held ? myr_perches_get(all->perches, all->held[row]) : NULL;
  if (builtin == ALARM_SOURCE && all->alarms && all->alarms[row].strength > 0)
    return (myr_place){.position = all->alarms[row].source, .known = true};
  return perch ? (myr_place){.position = perch->position, .known = true} : (myr_place){0};
}

static myr_place place_of(const myr_fact_binding *fact, uint32_t row) {
  const myr_population *p = fact->population;
  if (fact->column)
    return place_of_subject(p->world, ((const myr_subject *)(void *)fact->column->data)[row]);
  if (fact->builtin == MYR_NONE)
    return fact->named
               ? place_of_subject(p->world, myr_members_subject(&fact->named->host.members, 0))
               : (myr_place){0};
  if (fact->builtin == PERCH || fact->builtin == ALARM_SOURCE)
    return place_of_percher(&p->host.perchers, fact->builtin, row);
  if (fact->builtin == OBSTACLE)
    return place_of_obstacle(p, row);
  uint32_t leader = fact->builtin == LEADER ? myr_leader_row(p, row) : MYR_NONE;
  if (leader != MYR_NONE)
    return (myr_place){myr_position(p, leader), true,
                       myr_subject_of(p->world, p->host.ids[leader])};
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

static bool is_in_sight(const myr_population *p, uint32_t row, myr_subject subject) {
  uint64_t id = subject.generation ? myr_id_of(subject) : 0;
  for (uint32_t i = 0; p->sight && id && i < p->def.memory_capacity; i++) {
    const myr_sighting *seen = &p->observers.memory[(size_t)row * p->def.memory_capacity + i];
    if (seen->id == id)
      return seen->time == p->observers.looked[row];
  }
  return false;
}

static bool are_same(const myr_place *a, const myr_place *b) {
  return a->known && b->known && myr_subject_equal(a->subject, b->subject) &&
         (a->subject.generation || myr_distance3_squared(a->position, b->position) == 0);
}

static void read_calls(const myr_fact_binding *fact, const uint32_t *points, const uint32_t *rows,
                       uint32_t count, float *out) {
  enum { FACT_RUN = 32 };
  const myr_binding *b = fact->binding;
  myr_place places[2][FACT_RUN];
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t k = 0; i % FACT_RUN == 0 && k <= (fact->builtin == SAME); k++)
      myr_read_places(b->program, &b->minds, points[k], rows + i, myr_min_u32(count - i, FACT_RUN),
                      places[k]);
    const myr_place *place = &places[0][i % FACT_RUN];
    switch (fact->builtin) {
    case DISTANCE:
      out[i] = place->known ? ground_distance(fact->population, rows[i], place->position)
                            : MYR_VERY_LARGE;
      break;
    case SEES: out[i] = myr_truth(is_in_sight(fact->population, rows[i], place->subject)); break;
    case KNOWN: out[i] = myr_truth(place->known); break;
    default: out[i] = myr_truth(are_same(place, &places[1][i % FACT_RUN]));
    }
  }
}

void myr_read_fact(void *context, uint32_t fact, const uint32_t *rows, uint32_t count, void *out) {
  const myr_fact_binding *binding = context;
  uint32_t builtin = binding->builtin;
  if (builtin == GOAL_DISTANCE) /* steering may ask for this on every tick */
    for (uint32_t i = 0; i < count; i++)
      ((float *)out)[i] = number_of(binding->population, GOAL_DISTANCE, rows[i]);
  else if (builtin < DISTANCE)
    for (uint32_t i = 0; i < count; i++)
      ((float *)out)[i] = number_of(binding->population, builtin, rows[i]);
  else if (builtin < GOAL)
    read_calls(binding, binding->binding->program->facts[fact].points, rows, count, out);
  else if (builtin < TARGET)
    read_points(binding, rows, count, out);
  else
    for (uint32_t i = 0; i < count; i++)
      ((myr_place *)out)[i] = place_of(binding, rows[i]);
}
