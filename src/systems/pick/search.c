/* Searching for the best point. The candidates are the centre and a lattice round it, which is
 * fixed to the ground and about as fine as the body's radius. The dearer tests are made only for a
 * point that would be the best so far. */
#include "base/vec2.h"
#include "systems/pick/pick.h"
#include "systems/walk/walk.h"

enum { RIM_POINTS = 16, MOST_STEPS_ON_THE_PLANE = 256 };

#define ROUND_THE_RIM 1.02F /* by which a polygon of that many corners holds its circle */
#define LAST_RESORT 1e-6F   /* the share of its score that a point keeps if its walk scores 0 */
#define CLOSE_BY 1.5F       /* metres */

myr_point_search myr_begin_point_search(const myr_population *p, uint32_t row, myr_vec3 around,
                                        float radius, float climb) {
  myr_ground ground = p->world->ground;
  around.y = myr_ground_has_heights(ground) ? myr_ground_nearest_height(ground, around) : p->y[row];
  return (myr_point_search){around, myr_min(radius, MYR_MAX_COORDINATE),
                            myr_min(climb, MYR_MAX_COORDINATE), .phase = MYR_POINT_CENTRE,
                            .from = myr_start_of_walk(p, row)};
}

/* Both ends are included. */
typedef struct lattice_run {
  int32_t first, last;
} lattice_run;

static lattice_run run_between(float low, float high, float origin, float spacing) {
  return (lattice_run){myr_ceil((low - origin) / spacing), myr_floor((high - origin) / spacing)};
}

static void end_lattice(myr_point_search *s) {
  s->phase = s->score > 0 ? MYR_POINT_DONE : s->phase + 1;
  s->line = s->place = 0;
}

/* No map bounds a search on the open plane, and nothing small can lie between its points. */
static myr_lattice lattice_for(const myr_point_search *s, myr_ground ground, float radius) {
  myr_lattice lattice = myr_ground_lattice(ground, radius);
  while (!myr_ground_has_walls(ground) && lattice.spacing * MOST_STEPS_ON_THE_PLANE < s->radius)
    lattice.spacing *= 2;
  return lattice;
}

/* False if it has only come to the end of a line. */
static bool next_column(myr_point_search *s, myr_lattice lattice, myr_vec2 *at) {
  float spacing = s->phase == MYR_POINT_FINE ? lattice.spacing / 2 : lattice.spacing;
  lattice_run lines =
      run_between(myr_max(s->around.z - s->radius, lattice.bounds.z0),
                  myr_min(s->around.z + s->radius, lattice.bounds.z1), lattice.origin.z, spacing);
  if ((int64_t)lines.first + s->line > lines.last) {
    end_lattice(s);
    return false;
  }
  at->z = lattice.origin.z + (float)((int64_t)lines.first + s->line) * spacing;
  float aside = at->z - s->around.z;
  float half = sqrtf(myr_max(s->radius * s->radius - aside * aside, 0));
  lattice_run places =
      run_between(myr_max(s->around.x - half, lattice.bounds.x0),
                  myr_min(s->around.x + half, lattice.bounds.x1), lattice.origin.x, spacing);
  if ((int64_t)places.first + s->place > places.last) {
    s->line++;
    s->place = 0;
    return false;
  }
  at->x = lattice.origin.x + (float)((int64_t)places.first + s->place++) * spacing;
  return true;
}

static bool is_safe_ground(myr_ground ground, myr_vec3 point) {
  ground = myr_ground_at(ground, point.y);
  return myr_ground_is_open(ground, myr_flat(point)) &&
         !(myr_ground_has_danger(ground) &&
           myr_ground_material(ground, myr_flat(point))->danger > 0);
}

uint32_t myr_next_points(myr_point_search *s, const myr_population *p, uint32_t row,
                         myr_vec3 points[MYR_MOST_FLOORS_TRIED]) {
  myr_ground ground = myr_ground_at(myr_walkers_of(p)->foreseen, s->around.y);
  myr_vec2 at = myr_flat(s->around);
  if (s->phase == MYR_POINT_CENTRE || s->phase == MYR_POINT_CENTRE_AGAIN)
    s->phase++;
  else if (!next_column(s, lattice_for(s, ground, p->radius[row]), &at))
    return 0;
  float heights[MYR_MOST_FLOORS_TRIED];
  uint32_t floors = myr_ground_floors_at(ground, at, heights, MYR_MOST_FLOORS_TRIED), count = 0;
  for (uint32_t i = 0; i < floors; i++) {
    myr_vec3 point = points[count] = myr_raised(at, heights[i]);
    count += fabsf(point.y - s->around.y) <= s->climb &&
             myr_distance3(point, s->around) <= s->radius + 1e-3F && myr_is_position(point) &&
             is_safe_ground(ground, point);
  }
  return count;
}

static bool is_round_the_member(const myr_point_search *s) {
  return s->from.x == s->around.x && s->from.z == s->around.z;
}

static float remoteness_of(const myr_point_search *s, myr_vec3 point, float detour) {
  return myr_distance3(point, s->around) + (is_round_the_member(s) ? detour : 0);
}

static bool would_be_best(const myr_point_search *s, myr_vec3 point, float score, float detour) {
  return score > s->score ||
         (score > 0 && score == s->score && remoteness_of(s, point, detour) < s->remoteness);
}

static bool can_be_had(const myr_point_search *s, const myr_population *p, uint32_t row,
                       myr_vec3 point) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_journey journey = {myr_start_of_walk(p, row), point, p->radius[row], 0, myr_keys_of(w, row)};
  return myr_ground_can_walk(myr_ground_at(w->foreseen, point.y), myr_flat(point), myr_flat(point),
                             p->radius[row]) &&
         myr_is_point_free(p, row, point, s->phase <= MYR_POINT_COARSE) &&
         myr_ground_connection(w->foreseen, &journey) == MYR_WAY_ROUTED;
}

/* The least that it scores with its sight lines taken from anywhere round the body's edge. Beside a
 * wall, the body cannot be off centre towards that. */
static float score_at_rim(const myr_point_search *s, myr_point_judge *judge, float score) {
  const myr_population *p = judge->population;
  myr_vec3 point = judge->candidate;
  myr_ground ground = myr_ground_at(p->world->ground, point.y);
  float radius = p->radius[judge->row];
  for (int32_t i = 0; i < RIM_POINTS && would_be_best(s, point, score, 0); i++) {
    myr_vec2 way = myr_turned((myr_vec2){1, 0}, i * 7); /* from side to side, to fail early */
    myr_vec2 eye = myr_along2(myr_flat(point), way, (radius + MYR_PICK_ARRIVAL) * ROUND_THE_RIM);
    if (!myr_ground_is_open(ground, eye))
      eye = myr_along2(myr_flat(point), way, radius * 0.9F);
    if (!myr_ground_is_open(ground, eye))
      continue;
    judge->eye = myr_raised(eye, myr_ground_height(ground, eye));
    float own = judge->score(judge, s->score);
    if (!judge->lacks_line) /* or else it goes on, so that all the lines are listed together */
      score = own > 0 ? myr_min(own, score) : 0;
  }
  return score;
}

/* `score` is by the straight line. A long walk can lower it, but not to 0. */
static float score_on_foot(const myr_point_search *s, myr_point_judge *judge, float score,
                           float detour) {
  if (!judge->has_measured || detour == 0)
    return score;
  judge->detour = detour;
  float own = judge->score(judge, s->score);
  judge->detour = 0;
  return myr_max(own > 0 ? myr_min(own, score) : 0, score * LAST_RESORT / (1 + detour));
}

/* It may give less than the truth, if that is enough for the point to lose. */
static float detour_to(myr_point_search *s, myr_point_judge *judge, float score) {
  if (!judge->has_measured && !is_round_the_member(s))
    return 0;
  float least = myr_least_detour(s, judge);
  bool is_enough =
      least > 0 &&
      ((judge->is_rough && myr_distance3(judge->candidate, s->measured) < CLOSE_BY) ||
       !would_be_best(s, judge->candidate, score_on_foot(s, judge, score, least), least));
  return is_enough ? least : myr_measure_detour(s, judge);
}

void myr_try_point(myr_point_search *s, myr_point_judge *judge, myr_vec3 point) {
  judge->candidate = judge->eye = point;
  judge->has_looked = judge->has_measured = judge->lacks_line = false;
  float score = judge->score(judge, s->score);
  if (judge->lacks_line || !would_be_best(s, point, score, 0) ||
      !can_be_had(s, judge->population, judge->row, point))
    return;
  float detour = detour_to(s, judge, score);
  score = score_on_foot(s, judge, score, detour);
  if (judge->has_looked && would_be_best(s, point, score, detour))
    score = score_at_rim(s, judge, score);
  if (judge->lacks_line || !would_be_best(s, point, score, detour))
    return;
  s->best = point;
  s->remoteness = remoteness_of(s, point, detour);
  s->score = myr_min(score, FLT_MAX);
  s->is_exact = judge->has_looked;
}

/* False if it lacks a line, and has stayed at that candidate. */
static bool try_column(myr_point_search *s, myr_point_judge *judge) {
  myr_vec3 points[MYR_MOST_FLOORS_TRIED];
  uint32_t phase = s->phase, place = s->place;
  uint32_t count = myr_next_points(s, judge->population, judge->row, points);
  for (; s->floor < count; s->floor++) {
    myr_try_point(s, judge, points[s->floor]);
    if (judge->lacks_line && !judge->lists_lines) {
      s->phase = phase;
      s->place = place;
      return false;
    }
  }
  s->floor = 0;
  return true;
}

uint32_t myr_search_points(myr_point_search *s, myr_point_judge *judge, uint32_t allowance) {
  uint32_t done = 0;
  while (done < allowance && !myr_is_search_over(s)) {
    uint32_t paid = myr_min_u32(s->owed, allowance - done);
    s->owed -= paid;
    done += paid ? paid : 1;
    if (!paid && !try_column(s, judge))
      break;
  }
  return done;
}
