/* Checking the bodies of a step, and finding their bounds. */
#include "base/jobs.h"
#include "crowd/crowd.h"

enum {
  USUAL_CANDIDATES = 30 /* of a group of lanes, in cells that suit it */
};

enum {
  BOUND_X,
  BOUND_Z,
  BOUND_WANT_X,
  BOUND_WANT_Z,
  BOUND_RADIUS,
  BOUND_Y,
  BOUND_MASS,
  BOUND_COLUMNS
};

typedef struct body_bounds {
  float low[BOUND_COLUMNS], high[BOUND_COLUMNS]; /* -INFINITY is the low of one that holds a NaN */
} body_bounds;

typedef struct body_survey {
  myr_simd simd;
  uint32_t part_size;
  const float *columns[BOUND_COLUMNS]; /* the last two may be NULL */
  body_bounds parts[MYR_CROWD_PARTS];
} body_survey;

static void survey_part(void *data, uint32_t begin, uint32_t end) {
  body_survey *s = data;
  body_bounds bounds = {{0}, {0}};
  for (uint32_t i = 0; i < BOUND_COLUMNS; i++)
    if (s->columns[i] && !myr_find_bounds(s->simd, s->columns[i] + begin, end - begin,
                                          &bounds.low[i], &bounds.high[i]))
      bounds.low[i] = -INFINITY;
  s->parts[begin / s->part_size] = bounds;
}

static myr_status survey_columns(const myr_crowd *crowd, const myr_bodies *b, body_bounds *all,
                                 myr_error *error) {
  static const struct {
    const char *name;
    float least, most;
  } limits[BOUND_COLUMNS] = {{"x", -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
                             {"z", -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
                             {"want_x", -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
                             {"want_z", -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
                             {"radius", 0.001F, 1000},
                             {"y", -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
                             {"own_mass", 0, MYR_MAX_MASS}};
  body_survey s = {crowd->def.simd, myr_part_size(b->count),
                   .columns = {b->x, b->z, b->want_x, b->want_z, b->radius, myr_heights_of(b),
                               myr_bodies_vary(b) ? b->own_mass : NULL}};
  myr_parallel_for(&crowd->def.jobs, b->count, s.part_size, survey_part, &s);
  *all = s.parts[0];
  for (uint32_t i = 0; i < BOUND_COLUMNS; i++) {
    for (uint32_t part = 1; part * s.part_size < b->count; part++) {
      all->low[i] = myr_min(all->low[i], s.parts[part].low[i]);
      all->high[i] = myr_max(all->high[i], s.parts[part].high[i]);
    }
    if (all->low[i] < limits[i].least || all->high[i] > limits[i].most)
      return myr_fail(error, MYR_INVALID, "every body's %s must be a number from %g to %g",
                      limits[i].name, (double)limits[i].least, (double)limits[i].most);
  }
  return MYR_OK;
}

static myr_status survey_group(myr_crowd_pass *pass, uint32_t index, myr_error *error) {
  const myr_bodies *b = myr_group_at(pass, index);
  pass->crowd->largest[index] = 0;
  if (b->size != pass->groups->size ||
      (b->size != sizeof *b && b->size != offsetof(myr_bodies, y)) ||
      b->count > MYR_MAX_GROUP_BODIES)
    return myr_fail(error, MYR_INVALID, "a group needs myr_bodies_init, and at most %d bodies",
                    MYR_MAX_GROUP_BODIES);
  if (!b->count)
    return MYR_OK;
  if (!b->x || !b->z || !b->radius || !b->want_x || !b->want_z ||
      (!b->frozen && (!b->vx || !b->vz || !b->touches)))
    return myr_fail(error, MYR_INVALID, "a group of bodies lacks a column");
  if (!myr_heights_of(b) && myr_ground_has_floors(pass->ground))
    return myr_fail(error, MYR_INVALID, "on a level, a group of bodies needs its y");
  body_bounds bounds;
  const float *low = bounds.low, *high = bounds.high;
  MYR_TRY(myr_check_range(b->mass, 0, 1e12, "a group's mass", error));
  MYR_TRY(survey_columns(pass->crowd, b, &bounds, error));
  if (myr_heights_of(b)) {
    pass->lowest = myr_min(pass->lowest, low[BOUND_Y]);
    pass->highest = myr_max(pass->highest, high[BOUND_Y]);
  }
  if (b->ghosts)
    return MYR_OK;
  pass->index.count += myr_min_u32(b->count, (1U << 30) - pass->index.count);
  pass->extent = myr_max(pass->extent, myr_max(myr_max(-low[BOUND_X], high[BOUND_X]),
                                               myr_max(-low[BOUND_Z], high[BOUND_Z])));
  pass->bounds =
      (myr_area){myr_min(pass->bounds.x0, low[BOUND_X]), myr_min(pass->bounds.z0, low[BOUND_Z]),
                 myr_max(pass->bounds.x1, high[BOUND_X]), myr_max(pass->bounds.z1, high[BOUND_Z])};
  pass->fastest = myr_max(pass->fastest, myr_max(myr_max(-low[BOUND_WANT_X], high[BOUND_WANT_X]),
                                                 myr_max(-low[BOUND_WANT_Z], high[BOUND_WANT_Z])));
  pass->smallest_radius = myr_min(pass->smallest_radius, low[BOUND_RADIUS]);
  pass->largest_radius = myr_max(pass->largest_radius, high[BOUND_RADIUS]);
  pass->crowd->largest[index] = high[BOUND_RADIUS];
  return MYR_OK;
}

/* Wider cells cost everybody candidates by their area, and each giant costs everybody one. How
 * crowded it is round a body is guessed to be midway between packed and evenly spread. */
static void choose_cell_radius(myr_crowd_pass *pass, float commonest) {
  myr_area all = pass->bounds;
  float packed = (float)pass->index.count * commonest * commonest * 4;
  float candidates =
            USUAL_CANDIDATES *
            sqrtf(packed / myr_max((all.x1 - all.x0) * (all.z1 - all.z0), myr_max(packed, 1e-9F))),
        least_cost = FLT_MAX;
  for (float limit = commonest, covered = 0; covered < pass->largest_radius; limit *= 1.5F) {
    uint32_t giants = 0;
    for (uint32_t i = 0; i < pass->group_count; i++) {
      float largest = pass->crowd->largest[i];
      giants += largest > limit ? myr_group_at(pass, i)->count : 0;
      covered = largest > limit ? covered : myr_max(covered, largest);
    }
    float cost = (float)giants + candidates * (covered / commonest) * (covered / commonest);
    if (cost < least_cost) {
      least_cost = cost;
      pass->cell_radius = covered;
      pass->index.in_cells = pass->index.count - giants;
    }
  }
}

static void find_odd_groups(myr_crowd_pass *pass, const myr_bodies *commonest) {
  myr_crowd *crowd = pass->crowd;
  for (uint32_t i = 0; commonest && i < pass->group_count; i++) {
    const myr_bodies *b = myr_group_at(pass, i);
    crowd->is_odd[i] = crowd->largest[i] > 0 &&
                       (myr_bodies_vary(b) || b->frozen || b->mass > 0 || !b->layers ||
                        b->layers != commonest->layers || b->priority != commonest->priority);
    pass->is_mixed |= crowd->is_odd[i];
    pass->has_odd_cells |= crowd->is_odd[i] && crowd->largest[i] <= pass->cell_radius;
  }
}

myr_status myr_survey_bodies(myr_crowd_pass *pass, myr_error *error) {
  const myr_bodies *commonest = NULL;
  float its_radius = 0;
  pass->smallest_radius = pass->lowest = FLT_MAX;
  pass->highest = -FLT_MAX;
  pass->bounds = (myr_area){FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
  pass->cell_radius = 0.001F;
  for (uint32_t i = 0; i < pass->group_count; i++) {
    MYR_TRY(survey_group(pass, i, error));
    const myr_bodies *b = myr_group_at(pass, i);
    if (pass->crowd->largest[i] == 0)
      continue;
    pass->anticipates |= b->anticipates;
    pass->varies |= myr_bodies_vary(b);
    if (!commonest || b->count > commonest->count) {
      commonest = b;
      its_radius = pass->crowd->largest[i];
    }
  }
  if (pass->index.count > pass->crowd->def.capacity)
    return myr_fail(error, MYR_FULL, "%u bodies are more than the capacity of %u",
                    pass->index.count, pass->crowd->def.capacity);
  choose_cell_radius(pass, its_radius);
  find_odd_groups(pass, commonest);
  float storey = myr_ground_given_storey(pass->ground);
  pass->storey = pass->highest > pass->lowest + storey ? storey : 0;
  return MYR_OK;
}
