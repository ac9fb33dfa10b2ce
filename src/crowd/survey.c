/* Checking the bodies of a step, and sorting them into cells. */
#include "base/jobs.h"
#include "crowd/crowd.h"

enum {
  MAX_RADIUS_RATIO = 32,
  MOST_FLOORS_IN_A_CELL = 32,
  USUAL_CANDIDATES = 30 /* of a group of lanes, in cells that suit it */
};

static const myr_bodies *group_at(const myr_crowd_pass *pass, uint32_t index) {
  return myr_group_of(pass, index << MYR_BODY_ROW_BITS);
}

static myr_status survey_heights(myr_crowd_pass *pass, const myr_bodies *b, myr_error *error) {
  float low, high;
  if (!myr_heights_of(b))
    return myr_ground_has_floors(pass->ground)
               ? myr_fail(error, MYR_INVALID, "on a level, a group of bodies needs its y")
               : MYR_OK;
  if (!myr_find_bounds(pass->crowd->def.simd, b->y, b->count, &low, &high) ||
      myr_max(-low, high) > MYR_MAX_COORDINATE)
    return myr_fail(error, MYR_INVALID, "every body's y must be a number within %g of zero",
                    (double)MYR_MAX_COORDINATE);
  pass->lowest = myr_min(pass->lowest, low);
  pass->highest = myr_max(pass->highest, high);
  return MYR_OK;
}

static myr_status survey_masses(const myr_crowd_pass *pass, const myr_bodies *b, myr_error *error) {
  float low, high;
  if (myr_bodies_vary(b) && b->own_mass &&
      (!myr_find_bounds(pass->crowd->def.simd, b->own_mass, b->count, &low, &high) || low < 0 ||
       high > MYR_MAX_MASS))
    return myr_fail(error, MYR_INVALID, "every body's own_mass must be a number from 0 to %g",
                    (double)MYR_MAX_MASS);
  return myr_check_range(b->mass, 0, 1e12, "a group's mass", error);
}

static myr_status survey_group(myr_crowd_pass *pass, uint32_t index, myr_error *error) {
  const myr_bodies *b = group_at(pass, index);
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
  MYR_TRY(survey_masses(pass, b, error));
  MYR_TRY(survey_heights(pass, b, error));
  float low[5], high[5];
  const float *columns[5] = {b->x, b->z, b->want_x, b->want_z, b->radius};
  for (uint32_t i = 0; i < MYR_COUNT_OF(columns); i++) {
    static const char *const names[] = {"x", "z", "want_x", "want_z", "radius"};
    bool is_radius = i == 4;
    float limit = is_radius ? 1000 : MYR_MAX_COORDINATE; /* metres, or metres a second */
    float least = is_radius ? 0.001F : -limit;
    if (!myr_find_bounds(pass->crowd->def.simd, columns[i], b->count, &low[i], &high[i]) ||
        low[i] < least || high[i] > limit)
      return myr_fail(error, MYR_INVALID, "every body's %s must be a number from %g to %g",
                      names[i], (double)least, (double)limit);
  }
  if (b->ghosts)
    return MYR_OK;
  pass->index.count += myr_min_u32(b->count, (1U << 30) - pass->index.count);
  pass->extent =
      myr_max(pass->extent, myr_max(myr_max(-low[0], high[0]), myr_max(-low[1], high[1])));
  pass->bounds = (myr_area){myr_min(pass->bounds.x0, low[0]), myr_min(pass->bounds.z0, low[1]),
                            myr_max(pass->bounds.x1, high[0]), myr_max(pass->bounds.z1, high[1])};
  pass->fastest =
      myr_max(pass->fastest, myr_max(myr_max(-low[2], high[2]), myr_max(-low[3], high[3])));
  pass->smallest_radius = myr_min(pass->smallest_radius, low[4]);
  pass->largest_radius = myr_max(pass->largest_radius, high[4]);
  pass->crowd->largest[index] = high[4];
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
      giants += largest > limit ? group_at(pass, i)->count : 0;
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

myr_status myr_survey_bodies(myr_crowd_pass *pass, myr_error *error) {
  const myr_bodies *commonest = NULL;
  float its_radius = 0;
  pass->smallest_radius = pass->lowest = FLT_MAX;
  pass->highest = -FLT_MAX;
  pass->bounds = (myr_area){FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
  pass->cell_radius = 0.001F;
  for (uint32_t i = 0; i < pass->group_count; i++) {
    MYR_TRY(survey_group(pass, i, error));
    const myr_bodies *b = group_at(pass, i);
    if (pass->crowd->largest[i] == 0)
      continue;
    pass->varies |= myr_bodies_vary(b);
    pass->is_mixed |=
        pass->varies || b->frozen || b->mass > 0 || !b->layers ||
        (commonest && (b->layers != commonest->layers || b->priority != commonest->priority));
    if (!commonest || b->count > commonest->count) {
      commonest = b;
      its_radius = pass->crowd->largest[i];
    }
  }
  if (pass->index.count > pass->crowd->def.capacity)
    return myr_fail(error, MYR_FULL, "%u bodies are more than the capacity of %u",
                    pass->index.count, pass->crowd->def.capacity);
  choose_cell_radius(pass, its_radius);
  float storey = myr_ground_given_storey(pass->ground);
  pass->storey = pass->highest > pass->lowest + storey ? storey : 0;
  return MYR_OK;
}

typedef struct body_sorting {
  const myr_crowd_pass *pass;
  const myr_bodies *bodies;
  uint32_t *buckets;
} body_sorting;

static void find_body_buckets(void *data, uint32_t begin, uint32_t end) {
  const body_sorting *s = data;
  myr_cell_grid grid = s->pass->index.grid;
  const float *restrict x = s->bodies->x, *restrict z = s->bodies->z;
  uint32_t *restrict buckets = s->buckets;
  for (size_t i = begin; i < end; i++)
    buckets[i] = myr_bucket_of(grid, x[i], z[i]);
}

/* Nearly always each is of the same group as the last, whose columns are then at hand. */
static void gather_bodies(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  const uint32_t *ids = pass->crowd->ids;
  float *restrict x = pass->crowd->x, *restrict z = pass->crowd->z,
                  *restrict radius = pass->crowd->radius;
  float *restrict y = pass->storey > 0 ? pass->crowd->y : NULL;
  for (size_t i = begin; i < end;) {
    const myr_bodies *b = myr_group_of(pass, ids[i]);
    const float *xs = b->x, *zs = b->z, *radii = b->radius, *pack = b->pack ? b->pack : radii,
                *ys = myr_heights_of(b);
    for (uint32_t first = myr_first_of_group(ids[i]), row;
         i < end && (row = ids[i] - first) < MYR_MAX_GROUP_BODIES; i++) {
      x[i] = xs[row];
      z[i] = zs[row];
      radius[i] = pack[row] < 0 ? -radii[row] : radii[row];
      if (y)
        y[i] = ys ? ys[row] : 0;
    }
  }
}

static float velocity_at(const float *column, uint32_t row) {
  return column && fabsf(column[row]) <= MYR_MAX_COORDINATE ? column[row] : 0;
}

static void gather_with_velocities(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  myr_crowd *crowd = pass->crowd;
  gather_bodies(data, begin, end);
  for (uint32_t i = begin; i < end; i++) {
    const myr_bodies *b = myr_group_of(pass, crowd->ids[i]);
    uint32_t row = myr_row_of_body(crowd->ids[i]);
    crowd->vx[i] = velocity_at(b->vx, row);
    crowd->vz[i] = velocity_at(b->vz, row);
    crowd->want_x[i] = b->want_x[row];
    crowd->want_z[i] = b->want_z[row];
    crowd->pack[i] = b->pack ? b->pack[row] : 0;
  }
}

static uint32_t count_in_cells(const myr_crowd_pass *pass, uint32_t group) {
  float largest = pass->crowd->largest[group];
  return largest > 0 && largest <= pass->cell_radius ? group_at(pass, group)->count : 0;
}

uint32_t myr_sort_bodies(myr_crowd_pass *pass, float reach, float growth, uint32_t cap,
                         bool with_velocities) {
  myr_crowd *crowd = pass->crowd;
  myr_sorted_points *index = &pass->index;
  uint32_t *buckets =
      (uint32_t *)(void *)crowd->x; /* which is not needed until they are done with */
  index->grid = myr_cell_grid_make(index->in_cells, reach, pass->extent);
  float beyond = (pass->largest_radius - pass->cell_radius) * growth * 1.03F;
  index->giant_cells = (uint32_t)myr_ceil(myr_min(beyond * index->grid.cells_per_metre, 1e6F)) + 1;
  index->start = crowd->start;
  index->x = crowd->x;
  index->z = crowd->z;
  for (uint32_t i = 0, done = 0; i < pass->group_count; done += count_in_cells(pass, i++))
    myr_parallel_for(&crowd->def.jobs, count_in_cells(pass, i), MYR_CROWD_CHUNK * 16,
                     find_body_buckets, &(body_sorting){pass, group_at(pass, i), buckets + done});
  myr_cell_sort_clear(index->grid, crowd->start);
  uint32_t most = myr_cell_sort_count(index->grid, buckets, index->in_cells, crowd->start);
  for (uint32_t i = 0, done = 0, giants = index->in_cells; i < pass->group_count;
       done += count_in_cells(pass, i++)) {
    myr_cell_sort_place(buckets + done, count_in_cells(pass, i), i << MYR_BODY_ROW_BITS,
                        crowd->start, crowd->ids);
    for (uint32_t row = 0; crowd->largest[i] > pass->cell_radius && row < group_at(pass, i)->count;
         row++)
      crowd->ids[giants++] = i << MYR_BODY_ROW_BITS | row;
  }
  myr_parallel_for(&crowd->def.jobs, index->count, MYR_CROWD_CHUNK * 4,
                   with_velocities ? gather_with_velocities : gather_bodies, pass);
  cap = (uint32_t)((float)cap *
                   myr_clamp(pass->cell_radius / pass->smallest_radius, 1, MAX_RADIUS_RATIO));
  if (pass->storey > 0) /* each floor may be as full as flat ground */
    cap *= (uint32_t)myr_ceil(
        myr_min((pass->highest - pass->lowest) / pass->storey, MOST_FLOORS_IN_A_CELL));
  index->cap = most > cap ? cap : MYR_UNLIMITED;
  return most > cap ? myr_cell_sort_excess(index->grid, crowd->start, cap) : 0;
}
