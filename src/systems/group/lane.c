/* A group's lane: points along the part of its route that it is on or coming to, each with the room
 * on either side. A route hugs corners, and the room tells the formation to pass wide of them. */
#include "systems/group/group.h"

#include <string.h>

#define WIDEST_TURN 16.0F /* metres before and after a corner over which the heading changes */
#define MOST_STRETCH 4.0F

static myr_vec2 leg_direction(const myr_group *g, uint32_t leg) {
  myr_vec2 way = leg + 1 < g->corner_count
                     ? myr_sub2(myr_flat(g->corners[leg + 1]), myr_flat(g->corners[leg]))
                     : (myr_vec2){0, 0};
  return myr_length2(way) > 1e-4F ? myr_unit2(way) : g->heading;
}

/* The route goes straight on beyond both its ends. `*corner` gets where the next one is. */
static myr_vec2 route_at(const myr_group *g, float along, float *corner) {
  float start = 0;
  for (uint32_t leg = 0;; leg++) {
    bool has_end = leg + 1 < g->corner_count;
    float end =
        start +
        (has_end ? myr_distance(myr_flat(g->corners[leg]), myr_flat(g->corners[leg + 1])) : 0);
    if (along < end || leg + 2 >= g->corner_count) {
      *corner = along < 0 ? 0 : along < end ? end : FLT_MAX;
      return myr_along2(myr_flat(g->corners[leg]), leg_direction(g, leg), along - start);
    }
    start = end;
  }
}

static myr_vec2 heading_at(const myr_group *g, float along) {
  float reach = myr_max(myr_min(g->full_extent.half_width * 1.5F, WIDEST_TURN), g->pitch), corner;
  myr_vec2 way = myr_sub2(route_at(g, along + reach, &corner), route_at(g, along - reach, &corner));
  return myr_length2(way) > 1e-4F ? myr_unit2(way) : g->heading;
}

/* The whole formation, and what it looks ahead to, must fit in the lane's points. */
static float lane_step(const myr_group *g) {
  float needed = g->full_extent.depth * 2 + myr_group_foresight(g) * 2;
  return myr_max(g->pitch, myr_max(needed, g->extent.depth) / (MYR_LANE_POINTS * 0.6F));
}

/* A cost zone is as a wall to it, unless the route itself runs through that. */
static bool is_dearer_aside(const myr_group_parts *g, myr_vec3 from, myr_vec2 aside) {
  float radius = g->state->usual_radius, length = myr_length2(aside);
  float toll = myr_group_toll(g, from, myr_along2(myr_flat(from), aside, 1 + radius / length));
  if (toll <= MYR_SLIGHT_TOLL)
    return false;
  float share = radius / 4 / length;
  float own = myr_group_toll(g, from, myr_along2(myr_flat(from), aside, -share));
  return toll - MYR_SLIGHT_TOLL > own * 4 * (length + radius) / radius;
}

/* It looks along the lane too, or a thin wall could lie between two points. */
static bool has_room(const myr_group_parts *g, const myr_lane_point *point, myr_vec2 aside,
                     myr_vec2 back) {
  myr_ground ground = myr_ground_at(g->world->ground, point->position.y);
  myr_vec2 from = myr_flat(point->position), to = myr_along2(from, aside, 1);
  return myr_ground_can_walk(ground, from, to, g->state->usual_radius) &&
         !is_dearer_aside(g, point->position, aside) &&
         myr_ground_can_walk(
             myr_ground_at(ground, myr_ground_end_of_line(ground, point->position, to).y), to,
             myr_along2(to, back, 1), g->state->usual_radius);
}

static void measure_point(const myr_group_parts *g, uint32_t index) {
  myr_lane_point *point = &g->lane[index];
  myr_vec2 back =
      myr_sub2(myr_flat(g->lane[index - (index > 0)].position), myr_flat(point->position));
  float most = g->state->full_extent.half_width * 3 + g->state->pitch * 2;
  for (uint32_t side = 0; side < 2; side++) {
    myr_vec2 way = myr_scale2(myr_right_of(point->heading), side ? 1.0F : -1.0F);
    float low = has_room(g, point, myr_scale2(way, most), back) ? most : 0, high = most;
    for (uint32_t i = 0; i < 16 && high - low > g->state->pitch * 0.05F; i++) {
      float middle = (low + high) / 2;
      *(has_room(g, point, myr_scale2(way, middle), back) ? &low : &high) = middle;
    }
    point->room[side] = low;
  }
}

static void close_in(myr_lane_point *point, const myr_lane_point *beside) {
  float slack = fabsf(point->along - beside->along) * MYR_LANE_TAPER;
  for (uint32_t side = 0; side < 2; side++)
    point->tapered[side] = myr_min(point->tapered[side], beside->tapered[side] + slack);
}

/* A gate that the group is not going through must not narrow it. */
void myr_taper_lane(const myr_group_parts *g) {
  myr_lane_point *lane = g->lane;
  uint32_t count = g->state->point_count;
  for (uint32_t i = 0; i < count; i++)
    memcpy(lane[i].tapered, lane[i].room, sizeof lane[i].room);
  if (g->state->status == MYR_GROUP_STANDING)
    return;
  for (uint32_t i = 1; i < count; i++)
    close_in(&lane[i], &lane[i - 1]);
  for (uint32_t i = count; i-- > 1;)
    if (lane[i].along <= g->state->stop)
      close_in(&lane[i - 1], &lane[i]);
}

void myr_measure_lane(const myr_group_parts *g) {
  for (uint32_t i = 0; i < g->state->point_count; i++)
    measure_point(g, i);
  myr_taper_lane(g);
}

void myr_narrow_lane_for_zones(const myr_group_parts *g) {
  bool has_narrowed = false;
  for (uint32_t i = 0; i < g->state->point_count * 2; i++) {
    const myr_lane_point *point = &g->lane[i / 2];
    float right = i % 2 ? point->room[1] : -point->room[0];
    if (point->along < g->state->front || right == 0 ||
        !is_dearer_aside(g, point->position, myr_scale2(myr_right_of(point->heading), right)))
      continue;
    measure_point(g, i / 2);
    has_narrowed = true;
  }
  if (has_narrowed)
    myr_taper_lane(g);
}

/* False if that is off the route, and a wall is in the way. */
static bool step_along(const myr_group_parts *g, const myr_lane_point *from, float along,
                       myr_lane_point *next) {
  const myr_group *s = g->state;
  myr_ground ground = myr_ground_at(g->world->ground, from->position.y);
  float corner;
  myr_vec2 to = route_at(s, along, &corner);
  if (!myr_is_position(myr_raised(to, 0)) ||
      ((along < 0 || along > s->length) &&
       !myr_ground_can_walk(ground, myr_flat(from->position), to, s->radius)))
    return false;
  *next = (myr_lane_point){myr_raised(to, myr_ground_floor_near(ground, from->position, to)),
                           heading_at(s, along), .along = along};
  return true;
}

static void drop_points(const myr_group_parts *g, uint32_t count) {
  uint32_t kept = g->state->point_count -= count;
  memmove(g->lane, g->lane + count, kept * sizeof *g->lane);
  memset(g->lane + kept, 0, count * sizeof *g->lane);
}

void myr_cut_lane(const myr_group_parts *g, float along) {
  myr_group *s = g->state;
  while (s->point_count > 1 && g->lane[s->point_count - 1].along > along)
    g->lane[--s->point_count] = (myr_lane_point){0};
  s->is_laid = false;
}

void myr_begin_lane(const myr_group_parts *g, float behind) {
  myr_group *s = g->state;
  uint32_t first = MYR_LANE_POINTS - 1;
  myr_lane_point *lane = g->lane;
  lane[first] = (myr_lane_point){s->corners[0], heading_at(s, 0), .along = 0};
  while (first > MYR_LANE_POINTS / 2 && lane[first].along > -behind &&
         step_along(g, &lane[first], lane[first].along - lane_step(s), &lane[first - 1]))
    first--;
  s->point_count = MYR_LANE_POINTS;
  s->is_laid = false;
  drop_points(g, first);
  myr_measure_lane(g);
}

/* A long column loses its tail's points before its head goes short of any. */
static bool make_room_for_point(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float tail = s->front - myr_max(s->extent.depth, s->full_extent.depth) - myr_group_foresight(s);
  uint32_t passed = 0;
  while (passed + 1 < s->point_count && g->lane[passed + 1].along < tail)
    passed++;
  passed += !passed && s->point_count == MYR_LANE_POINTS && g->lane[1].along < s->front;
  drop_points(g, passed);
  return s->point_count < MYR_LANE_POINTS;
}

void myr_extend_lane(const myr_group_parts *g) {
  myr_group *s = g->state;
  float wanted = s->front + myr_group_foresight(s) * 2 + s->full_extent.depth + s->pace, corner;
  bool has_grown = false;
  for (uint32_t left = MYR_LANE_POINTS;
       left && !s->is_laid && g->lane[s->point_count - 1].along < wanted && make_room_for_point(g);
       left--) {
    myr_lane_point *last = &g->lane[s->point_count - 1];
    route_at(s, last->along, &corner);
    float along = myr_min(last->along + lane_step(s), corner);
    s->is_laid = !(along > last->along) || !step_along(g, last, along, last + 1);
    if (s->is_laid)
      break;
    measure_point(g, s->point_count++);
    has_grown = true;
  }
  if (has_grown)
    myr_taper_lane(g);
}

static float least_width(const myr_group_parts *g, float from, float to, bool is_tapered) {
  float least = FLT_MAX;
  for (uint32_t i = 0, count = g->state->point_count; i < count; i++)
    if ((i + 1 == count || g->lane[i + 1].along > from) && (!i || g->lane[i - 1].along < to))
      least = myr_min(least, is_tapered ? g->lane[i].tapered[0] + g->lane[i].tapered[1]
                                        : g->lane[i].room[0] + g->lane[i].room[1]);
  return least;
}

float myr_width_to_march(const myr_group_parts *g, float from, float to) {
  return least_width(g, from, to, true);
}

float myr_width_to_stand(const myr_group_parts *g, float from, float to) {
  return least_width(g, from, to, false);
}

static float part_way(float from, float to, float share) {
  return from + (to - from) * share;
}

myr_lane_point myr_lane_at(const myr_group_parts *g, float along, uint32_t *cursor) {
  uint32_t last = g->state->point_count - 1, at = myr_min_u32(*cursor, last);
  while (at < last && g->lane[at + 1].along <= along)
    at++;
  while (at && g->lane[at].along > along)
    at--;
  *cursor = at;
  const myr_lane_point *a = &g->lane[at], *b = a + (at < last);
  float share = myr_clamp((along - a->along) / myr_max(b->along - a->along, 1e-6F), 0, 1);
  myr_vec2 heading = myr_along2(a->heading, myr_sub2(b->heading, a->heading), share);
  return (myr_lane_point){myr_mix3(a->position, b->position, share),
                          myr_dot2(heading, heading) > 1e-4F ? myr_unit2(heading)
                                                             : a->heading, /* a hairpin has none */
                          part_way(a->along, b->along, share),
                          .tapered = {part_way(a->tapered[0], b->tapered[0], share),
                                      part_way(a->tapered[1], b->tapered[1], share)}};
}

static myr_rank rank_on(const myr_group *g, const myr_lane_point *point) {
  float half = g->extent.half_width, left = point->tapered[0], right = point->tapered[1];
  bool fits = left + right >= half * 2;
  float shift = fits ? myr_clamp(g->aside, half - left, right - half) : (right - left) / 2;
  myr_vec2 middle = myr_along2(myr_flat(point->position), myr_right_of(point->heading), shift);
  return (myr_rank){myr_raised(middle, point->position.y), point->heading,
                    fits ? 1 : (left + right) / (half * 2), 0};
}

myr_rank myr_rank_at(const myr_group_parts *g, float along, uint32_t *cursor) {
  myr_lane_point point = myr_lane_at(g, along, cursor);
  myr_rank rank = rank_on(g->state, &point);
  rank.overhang = fabsf(along - point.along);
  return rank;
}

static myr_vec2 end_of_rank(const myr_rank *rank, float right) {
  return myr_along2(myr_flat(rank->middle), myr_right_of(rank->heading), right * rank->squeeze);
}

float myr_lane_stretch(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float most = 1, half = s->extent.half_width;
  for (uint32_t i = 1; i < s->point_count && g->lane[i - 1].along <= s->front; i++) {
    const myr_lane_point *from = &g->lane[i - 1], *to = from + 1;
    if (to->along < s->front - s->extent.depth)
      continue;
    myr_rank a = rank_on(s, from), b = rank_on(s, to);
    float walked = myr_max(myr_distance(end_of_rank(&a, half), end_of_rank(&b, half)),
                           myr_distance(end_of_rank(&a, -half), end_of_rank(&b, -half)));
    most = myr_max(most, walked / myr_max(to->along - from->along, s->pitch));
  }
  return myr_min(most, MOST_STRETCH);
}

static const myr_lane_point *nearest_lane_point(const myr_group_parts *g, myr_vec3 position) {
  const myr_lane_point *nearest = g->lane;
  float least = FLT_MAX;
  for (uint32_t i = 0; i < g->state->point_count; i++) {
    float squared = myr_distance3_squared(g->lane[i].position, position);
    nearest = squared < least ? &g->lane[i] : nearest;
    least = myr_min(least, squared);
  }
  return nearest;
}

bool myr_is_ahead_on_lane(const myr_group_parts *g, myr_vec3 position, myr_vec3 slot) {
  const myr_lane_point *own = nearest_lane_point(g, position);
  return own->along > nearest_lane_point(g, slot)->along + g->state->pitch * 2 &&
         myr_distance3(own->position, position) <= myr_group_foresight(g->state) * 2 &&
         myr_ground_can_walk_to(g->world->ground, position, own->position, 0);
}

myr_vec2 myr_place_in_formation(const myr_group_parts *g, myr_vec3 position) {
  const myr_group *s = g->state;
  myr_vec2 at = myr_along2(myr_flat(s->position),
                           myr_rotated(myr_sub2(myr_flat(position), myr_flat(s->position)),
                                       (myr_vec2){s->wheel.x, -s->wheel.z}),
                           1);
  const myr_lane_point *nearest = nearest_lane_point(g, myr_raised(at, position.y));
  myr_vec2 off = myr_sub2(at, myr_flat(nearest->position));
  return (myr_vec2){myr_dot2(off, myr_right_of(nearest->heading)),
                    s->front - nearest->along - myr_dot2(off, nearest->heading)};
}
