/* A gap is measured by sliding a body across it, so it needs nothing of the ground but lines. */
#include "crowd/gaps.h"

#define FLARE 1.5F /* times its waist, at which a gap ends. A square bend is 1.42. */

enum { MOST_TRACED = 400 };

typedef struct gauge {
  myr_ground ground;
  float radius;
} gauge;

/* How far a body can go that way, up to `most`. */
static float travel(gauge g, myr_vec3 at, myr_vec2 way, float most) {
  myr_ground ground = myr_ground_at(g.ground, at.y);
  myr_vec2 from = myr_flat(at);
  if (myr_ground_can_walk(ground, from, myr_along2(from, way, most), g.radius))
    return most;
  float open = 0, half = most / 2;
  while (half > g.radius / 8) {
    open +=
        myr_ground_can_walk(ground, from, myr_along2(from, way, open + half), g.radius) ? half : 0;
    half /= 2;
  }
  return open;
}

static myr_vec3 moved(gauge g, myr_vec3 at, myr_vec2 way, float metres) {
  return myr_ground_end_of_line(g.ground, at, myr_along2(myr_flat(at), way, metres));
}

static myr_waist measure_across(gauge g, myr_vec3 at, myr_vec2 along, float widest) {
  myr_vec2 across = myr_right_of(along);
  float most = widest - g.radius * 2, right = travel(g, at, across, most);
  float left = right < most ? travel(g, at, myr_scale2(across, -1), most) : most;
  return left + right < most ? (myr_waist){moved(g, at, across, (right - left) / 2), along,
                                           left + right + g.radius * 2}
                             : (myr_waist){at, along, FLT_MAX};
}

/* The shortest line from wall to wall through a point. */
static myr_waist waist_at(gauge g, myr_vec3 at, float widest) {
  myr_waist best = {at, {1, 0}, FLT_MAX};
  for (int32_t turn = 0; turn < 8; turn++) {
    myr_waist here = measure_across(g, at, myr_turned((myr_vec2){1, 0}, turn), widest);
    best = here.width < best.width ? here : best;
  }
  return best;
}

/* A line across the corner of a room is short too, but leads nowhere. */
static myr_waist measure_if_open(gauge g, myr_vec3 at) {
  myr_waist w = waist_at(g, at, myr_widest_gap(g.ground, g.radius));
  float needed = w.width * 0.75F;
  if (w.width < FLT_MAX && (travel(g, w.middle, w.along, needed) < needed ||
                            travel(g, w.middle, myr_scale2(w.along, -1), needed) < needed))
    w.width = FLT_MAX;
  return w;
}

myr_waist myr_find_waist(myr_ground ground, myr_vec3 at, myr_vec2 way, float radius) {
  enum { PLACES = 4 };
  gauge g = {ground, radius};
  myr_waist best = measure_if_open(g, at);
  for (int32_t side = -1; side <= 1; side += 2) {
    myr_vec2 on = myr_scale2(way, (float)side);
    float step = myr_widest_gap(ground, radius) / 8, reach = travel(g, at, on, step * PLACES);
    for (uint32_t i = 1; (float)i * step <= reach; i++) {
      myr_waist here = measure_if_open(g, moved(g, at, on, (float)i * step));
      best = here.width < best.width - radius ? here : best;
    }
  }
  best.along = myr_scale2(best.along, myr_dot2(best.along, way) < 0 ? -1 : 1);
  return best;
}

/* Straight on if that is open, or else the most open way up to a right angle aside. Zero at a dead
 * end. */
static myr_vec2 way_on(gauge g, myr_vec3 at, myr_vec2 way, float width, float step) {
  float best = travel(g, at, way, width * 2);
  myr_vec2 chosen = best >= step ? way : (myr_vec2){0, 0};
  bool must_turn = best < width * 0.75F + g.radius;
  for (int32_t i = 2; must_turn && i < 10 && best < width * 2; i++) {
    myr_vec2 turned = myr_turned(way, i % 2 ? -i / 2 : i / 2);
    float open = travel(g, at, turned, width * 2);
    if (open > myr_max(best + g.radius, width * 0.75F)) {
      best = open;
      chosen = turned;
    }
  }
  return chosen;
}

/* The open way that is most like the guide's, where that leaves the straight. Otherwise zero. */
static myr_vec2 guided_way(gauge g, myr_vec3 at, myr_vec2 way, myr_gap_guide guide, float width) {
  myr_vec2 wanted = guide.way_from ? guide.way_from(guide.context, at) : way, best = {0, 0};
  float likeness = myr_max(myr_dot2(wanted, way) + 0.2F, 0.7F);
  for (int32_t turn = -5; likeness < 1 && turn <= 5; turn++) {
    myr_vec2 turned = myr_turned(way, turn);
    if (myr_dot2(turned, wanted) > likeness && travel(g, at, turned, width) == width) {
      likeness = myr_dot2(turned, wanted);
      best = turned;
    }
  }
  /* A way that only turns aside beyond the mouth is no branch. */
  float widest = width * FLARE + g.radius;
  return myr_length2(best) > 0 &&
                 measure_across(g, moved(g, at, best, width), best, widest).width <= widest
             ? best
             : (myr_vec2){0, 0};
}

static myr_mouth mouth_at(gauge g, myr_vec3 at, myr_vec2 outward) {
  myr_vec3 outside = moved(g, at, outward, travel(g, at, outward, g.radius * 3));
  myr_vec2 right = myr_right_of(outward);
  return (myr_mouth){outward,
                     {travel(g, outside, myr_scale2(right, -1), myr_widest_gap(g.ground, g.radius)),
                      travel(g, outside, right, myr_widest_gap(g.ground, g.radius))}};
}

static bool has_bend_at(const myr_gap *gap, myr_vec3 at, float within) {
  for (uint32_t i = 0; i < gap->last; i++)
    if (myr_distance3(gap->points[i], at) < within)
      return true;
  return false;
}

/* Adds the bends from the last point to a mouth, and the mouth. */
static uint32_t trace_to_mouth(gauge g, myr_gap *gap, myr_vec2 way, uint32_t mouth,
                               myr_gap_guide guide) {
  uint32_t most = mouth ? MYR_GAP_POINTS - 1 : MYR_GAP_POINTS / 2;
  float widest = gap->width * FLARE + g.radius, step = myr_max(g.radius, gap->width / 4);
  myr_vec3 at = gap->points[gap->last];
  myr_vec2 leg = way;
  uint32_t steps = 0;
  for (bool is_narrow = true; is_narrow && steps < MOST_TRACED; steps++) {
    myr_vec2 on = guided_way(g, at, way, guide, gap->width);
    on = myr_length2(on) > 0 ? on : way_on(g, at, way, gap->width, step);
    bool bends = myr_dot2(on, leg) < 0.9F;
    if (myr_length2(on) == 0 || (bends && gap->last + 1 == most))
      break;
    /* In the corner of a landing it can go to and fro for ever. The mouth is at the last bend. */
    if (bends && has_bend_at(gap, at, step / 2)) {
      at = gap->points[gap->last--];
      on = guide.way_from ? guide.way_from(guide.context, at) : (myr_vec2){0, 0};
      way = myr_unit2(
          myr_length2(on) > 0 ? on : myr_sub2(myr_flat(at), myr_flat(gap->points[gap->last])));
      break;
    }
    if (bends) {
      gap->points[++gap->last] = at;
      leg = on;
    }
    way = on;
    at = measure_across(g, moved(g, at, way, step), way, widest).middle;
    gap->length += step;
    is_narrow = waist_at(g, at, widest).width <= widest;
  }
  gap->points[++gap->last] = at;
  gap->mouths[mouth] = mouth_at(g, at, way);
  return steps;
}

uint32_t myr_trace_gap(myr_ground ground, myr_waist waist, float radius,
                       const myr_gap_guide guides[2], myr_gap *gap) {
  gauge g = {ground, radius};
  *gap = (myr_gap){{waist.middle}, waist.middle, .width = waist.width, .radius = radius};
  uint32_t steps = trace_to_mouth(g, gap, myr_scale2(waist.along, -1), 0, guides[0]);
  for (uint32_t i = 0; i * 2 < gap->last; i++) {
    myr_vec3 swapped = gap->points[i];
    gap->points[i] = gap->points[gap->last - i];
    gap->points[gap->last - i] = swapped;
  }
  return steps + trace_to_mouth(g, gap, waist.along, 1, guides[1]);
}

/* Rolls a body along the wall on one side of it, and sees whether that soon leads back. */
static bool rolls_round(gauge g, myr_waist waist, int32_t side) {
  enum { LONGEST = 64 }; /* radii */
  myr_vec2 aside = myr_turned(waist.along, 4 * side), way = waist.along;
  myr_vec3 start = moved(g, waist.middle, aside, travel(g, waist.middle, aside, waist.width)),
           at = start;
  for (uint32_t step = 0; step < LONGEST; step++) {
    int32_t turn = 2;
    while (turn > -14 &&
           !myr_ground_can_walk(myr_ground_at(g.ground, at.y), myr_flat(at),
                                myr_along2(myr_flat(at), myr_turned(way, turn * side), g.radius),
                                g.radius))
      turn--;
    way = myr_turned(way, turn * side);
    at = moved(g, at, way, g.radius);
    if (step > 4 && myr_distance3(at, start) < g.radius * 1.5F && myr_dot2(way, waist.along) > 0)
      return true;
  }
  return false;
}

bool myr_has_way_round(myr_ground ground, myr_waist waist, float radius) {
  return rolls_round((gauge){ground, radius}, waist, 1) ||
         rolls_round((gauge){ground, radius}, waist, -1);
}

bool myr_has_widened(myr_ground ground, const myr_gap *gap) {
  return waist_at((gauge){ground, gap->radius}, gap->waist, gap->width * FLARE + gap->radius)
             .width == FLT_MAX;
}

/* A width further along its line, from a point on the leg that starts at `leg`. */
static myr_vec2 further_on(const myr_gap *gap, uint32_t leg, myr_vec2 at, uint32_t mouth) {
  float left = gap->width * 0.75F;
  for (uint32_t i = leg + mouth;; i = mouth ? i + 1 : i - 1) {
    myr_vec2 bend = myr_flat(gap->points[i]);
    float distance = myr_distance(at, bend);
    if (distance >= left)
      return myr_along2(at, myr_unit2(myr_sub2(bend, at)), left);
    if (i == (mouth ? gap->last : 0))
      return myr_along2(bend, gap->mouths[mouth].outward, left - distance);
    left -= distance;
    at = bend;
  }
}

bool myr_is_in_gap(const myr_gap *gap, myr_vec3 at, float storey, myr_gap_place *place) {
  float least = gap->width * (FLARE / 2);
  uint32_t found = MYR_NONE;
  myr_vec2 middle = {0, 0};
  for (uint32_t i = 0; i < gap->last; i++) {
    myr_vec3 from = gap->points[i], to = gap->points[i + 1];
    myr_vec2 leg = myr_sub2(myr_flat(to), myr_flat(from));
    float share =
        myr_dot2(myr_sub2(myr_flat(at), myr_flat(from)), leg) / myr_max(myr_dot2(leg, leg), 1e-12F);
    myr_vec3 nearest = myr_mix3(from, to, myr_clamp(share, 0, 1));
    float distance = myr_distance(myr_flat(nearest), myr_flat(at));
    if (distance >= least || fabsf(nearest.y - at.y) > storey || myr_length2(leg) == 0)
      continue;
    least = distance;
    found = (i || share >= 0) && (i + 1 < gap->last || share <= 1) ? i : MYR_NONE;
    middle = myr_flat(nearest);
  }
  for (uint32_t mouth = 0; found != MYR_NONE && mouth < 2; mouth++)
    place->ways_out[mouth] =
        myr_unit2(myr_sub2(further_on(gap, found, middle, mouth), myr_flat(at)));
  return found != MYR_NONE;
}
