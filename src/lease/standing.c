#include "lease/standing.h"

/* In radii of a body: */
#define WALL_MARGIN 1.6F
#define PASSING_WIDTH 6.0F /* of a corridor with room for a line, and a lane beside it */
#define DOOR_REACH 10.0F   /* of the rays that look for a door's posts */
#define WIDEST_DOOR 12.0F  /* between the points where those meet the wall */

enum { DOOR_RAYS = 16, LONGEST_LOOK = 8 };

static bool is_line_open(const myr_stand *s, myr_vec3 from, myr_vec2 to, float radius) {
  return myr_ground_can_walk(myr_ground_at(s->ground, from.y), myr_flat(from), to, radius);
}

static bool has_room_to_stand(const myr_stand *s, myr_vec3 at, float radius) {
  return myr_ground_is_clear(myr_ground_at(s->ground, at.y), myr_flat(at), myr_flat(at), radius);
}

/* ---- Doors ---- */

static myr_vec2 along_ray(myr_vec3 at, uint32_t ray, float metres) {
  return myr_along2(myr_flat(at), myr_turned((myr_vec2){1, 0}, (int32_t)ray), metres);
}

static myr_vec2 end_of_ray(const myr_stand *s, myr_vec3 at, uint32_t ray, float length) {
  float open = 0;
  for (int halvings = 0; halvings < 4; halvings++) {
    length /= 2;
    open += is_line_open(s, at, along_ray(at, ray, open + length), 0) ? length : 0;
  }
  return along_ray(at, ray, open + length);
}

/* Whether the open rays between two that are blocked go through a narrow gap. In the corner of a
 * room they would not lead on. */
static bool is_doorway(const myr_stand *s, myr_vec3 at, uint32_t left, uint32_t right) {
  float reach = s->radius * DOOR_REACH;
  bool leads_on = false;
  for (uint32_t ray = left + 1; ray < right && !leads_on; ray++)
    leads_on = is_line_open(s, at, along_ray(at, ray, reach * 1.6F), 0);
  return leads_on && myr_distance(end_of_ray(s, at, left, reach), end_of_ray(s, at, right, reach)) <
                         s->radius * WIDEST_DOOR;
}

/* A corridor is one long doorway. */
static bool is_near_door(const myr_stand *s, myr_vec3 at) {
  float reach = s->radius * DOOR_REACH;
  uint32_t blocked = 0;
  if (myr_ground_has_entrance_near(s->ground, at, reach * 0.6F))
    return true;
  if (has_room_to_stand(s, at, reach))
    return false;
  for (uint32_t ray = 0; ray < DOOR_RAYS; ray++)
    blocked |= (uint32_t)!is_line_open(s, at, along_ray(at, ray, reach), 0) << ray;
  for (uint32_t left = 0; left < DOOR_RAYS; left++) {
    if (!(blocked >> left & 1))
      continue;
    uint32_t right = left + 1 + myr_lowest_bit((blocked | blocked << DOOR_RAYS) >> (left + 1));
    if (right - left > 1 && right - left <= DOOR_RAYS / 2 && is_doorway(s, at, left, right))
      return true;
  }
  return false;
}

/* ---- Users ---- */

float myr_users_extent(float radius, uint32_t capacity) {
  uint32_t rings = 0;
  while (1 + 3 * rings * (rings + 1) < capacity)
    rings++;
  return (float)rings * myr_standing_pitch(radius);
}

/* Rings of 6, 12, 18 and so on round the centre, less the spots that walls cut off. If there are
 * too few, the last users share the centre. */
myr_vec3 myr_user_spot(const myr_stand *s, uint32_t nth) {
  float pitch = myr_standing_pitch(s->radius), limit = myr_users_extent(s->radius, s->capacity) * 3;
  myr_vec2 side = myr_length2(s->facing) > 0 ? myr_right_of(s->facing) : (myr_vec2){1, 0};
  for (uint32_t ring = 1; nth && (float)ring * pitch <= limit; ring++)
    for (uint32_t i = 0; i < ring * 6; i++) {
      uint32_t step = i / 2 + i % 2 * ring * 3; /* opposite sides by turns, as on a bench */
      myr_vec2 turn = myr_direction((float)step * (MYR_PI / 3) / (float)ring);
      myr_vec2 way = myr_along2(myr_scale2(side, turn.x), myr_right_of(side), turn.z);
      myr_vec2 to = myr_along2(myr_flat(s->centre), way, (float)ring * pitch);
      myr_vec3 spot = myr_ground_end_of_line(s->ground, s->centre, to);
      if (is_line_open(s, s->centre, to, 0) && has_room_to_stand(s, spot, s->radius) && --nth == 0)
        return spot;
    }
  return s->centre;
}

/* ---- The line ---- */

static bool is_on_own_side(const myr_stand *s, myr_vec2 at) {
  myr_vec2 centre = myr_flat(s->centre);
  for (uint32_t i = 0; i < s->rival_count; i++) {
    myr_vec2 between = myr_sub2(myr_flat(s->rivals[i]), centre);
    float apart = myr_length2(between);
    if (apart > s->radius &&
        myr_dot2(myr_sub2(at, centre), between) > apart * myr_max(apart / 2 - s->radius, 0.01F))
      return false;
  }
  return true;
}

static bool try_line_spot(const myr_stand *s, myr_vec3 from, myr_vec2 way, float metres,
                          myr_vec3 *spot) {
  myr_vec2 to = myr_along2(myr_flat(from), way, metres), centre = myr_flat(s->centre);
  if (myr_distance(to, centre) < myr_distance(myr_flat(from), centre) + s->radius / 8 ||
      !is_on_own_side(s, to) || !is_line_open(s, from, to, 0))
    return false;
  *spot = myr_ground_end_of_line(s->ground, from, to);
  return !myr_ground_has_walls(s->ground) ||
         (has_room_to_stand(s, *spot, s->radius * WALL_MARGIN) && !is_near_door(s, *spot));
}

/* How many strides, up to eight, a line could go straight from the centre. */
static int32_t open_strides(const myr_stand *s, myr_vec2 way) {
  float stride = myr_standing_pitch(s->radius) * 2;
  int32_t strides = 0;
  for (myr_vec2 to; strides < LONGEST_LOOK; strides++) {
    to = myr_along2(myr_flat(s->centre), way, stride * (float)(strides + 1));
    if (!is_on_own_side(s, to) || !is_line_open(s, s->centre, to, 0))
      break;
  }
  return strides;
}

/* Behind its users, or else the way that is open for longest. */
static myr_vec2 first_way(const myr_stand *s) {
  myr_vec2 best = myr_scale2(s->facing, -1);
  int32_t longest = myr_length2(best) > 0 ? LONGEST_LOOK : -1;
  for (int32_t turn = 0; turn < 16 && longest < LONGEST_LOOK; turn += 2) {
    myr_vec2 way = myr_turned((myr_vec2){-1, 0}, turn);
    int32_t strides = open_strides(s, way);
    best = strides > longest ? way : best;
    longest = myr_max_i32(longest, strides);
  }
  return best;
}

/* Tries `tries` ways, turning ever further from `*way` to either side, and keeps the one taken. */
static bool step_on(const myr_stand *s, myr_vec3 from, myr_vec2 *way, float metres, int32_t tries,
                    myr_vec3 *spot) {
  for (int32_t turn = 0; tries--; turn = turn > 0 ? -turn : 1 - turn)
    if (try_line_spot(s, from, myr_turned(*way, turn), metres, spot)) {
      *way = myr_turned(*way, turn);
      return true;
    }
  return false;
}

/* Metres to the wall that way, or 0 if none is near. */
static float wall_distance(const myr_stand *s, myr_vec3 at, myr_vec2 way) {
  float open = 0, length = s->radius * WIDEST_DOOR;
  if (is_line_open(s, at, myr_along2(myr_flat(at), way, length), 0))
    return 0;
  for (int halvings = 0; halvings < 6; halvings++) {
    length /= 2;
    open += is_line_open(s, at, myr_along2(myr_flat(at), way, open + length), 0) ? length : 0;
  }
  return open + length;
}

/* Along the wall on the right of `way`. It ends where either wall breaks off, or where the line
 * would leave too little room to pass, and stops two spots short of that. */
static uint32_t line_along_wall(const myr_stand *s, myr_vec2 way, uint32_t most, myr_vec3 *spots) {
  enum { SHORT_BY = 2 };
  float pitch = myr_standing_pitch(s->radius),
        first = myr_users_extent(s->radius, s->capacity) + pitch;
  myr_vec2 right = myr_right_of(way);
  myr_vec3 last = s->centre;
  uint32_t count = 0;
  for (; count < most + SHORT_BY; count++) {
    myr_vec2 to = myr_along2(myr_flat(last), way, count ? pitch : first);
    if (!is_line_open(s, last, to, 0))
      break;
    myr_vec3 at = myr_ground_end_of_line(s->ground, last, to);
    float near = wall_distance(s, at, right), far = wall_distance(s, at, myr_scale2(right, -1));
    if (near == 0 || far == 0 || near + far < s->radius * PASSING_WIDTH)
      break;
    to = myr_along2(to, right, near - s->radius * 1.4F);
    last = myr_ground_end_of_line(s->ground, at, to);
    if (!has_room_to_stand(s, last, s->radius) || !is_on_own_side(s, to) ||
        myr_ground_has_entrance_near(s->ground, last, pitch))
      break;
    if (count < most)
      spots[count] = last;
  }
  return count - myr_min_u32(count, SHORT_BY);
}

/* A place in a corridor has no ground near it that is clear of doorways. With no line, it would
 * stand idle while each customer walked the whole way in. */
static uint32_t line_in_corridor(const myr_stand *s, uint32_t most, myr_vec3 *spots) {
  myr_vec2 best = {0};
  float most_apart = -FLT_MAX;
  for (int32_t turn = 0; turn < 16; turn += 2) {
    myr_vec2 way = myr_turned((myr_vec2){-1, 0}, turn);
    float apart = (float)open_strides(s, way) - myr_dot2(way, s->facing) * 0.5F;
    if (apart > most_apart && line_along_wall(s, way, 1, spots)) {
      best = way;
      most_apart = apart;
    }
  }
  return myr_length2(best) > 0 ? line_along_wall(s, best, most, spots) : 0;
}

/* The head stands to one side, so that a user can walk out while the next steps in. That is the
 * side of the nearer wall, which leaves the middle of a room open. */
uint32_t myr_lay_line(const myr_stand *s, uint32_t most, myr_vec3 *spots) {
  if (!most)
    return 0;
  float pitch = myr_standing_pitch(s->radius);
  float first = myr_users_extent(s->radius, s->capacity) + pitch;
  myr_vec2 way = first_way(s), centre = myr_flat(s->centre);
  int32_t side = 0;
  for (float metres = pitch * 2; !side && metres < pitch * 10; metres += pitch * 2)
    side = is_line_open(s, s->centre, myr_along2(centre, myr_right_of(way), -metres), 0) -
           is_line_open(s, s->centre, myr_along2(centre, myr_right_of(way), metres), 0);
  if (!try_line_spot(s, s->centre, myr_turned(way, side < 0 ? -3 : 3), first, spots) &&
      !step_on(s, s->centre, &way, first, 16, spots))
    return line_in_corridor(s, most, spots);
  uint32_t count = 1;
  while (count < most && step_on(s, spots[count - 1], &way, pitch, 11, &spots[count]))
    count++;
  return count;
}

/* ---- The rest ---- */

/* Whether a way leads straight on for some metres, between walls that stop those beside it. */
static bool faces_gap(const myr_stand *s, myr_vec3 at, myr_vec2 way, float metres) {
  myr_vec2 ahead = myr_along2(myr_flat(at), way, metres), right = myr_right_of(way);
  static const float offsets[] = {-9, 9, 0, -2, 2}; /* radii */
  for (uint32_t i = 0; i < MYR_COUNT_OF(offsets); i++) {
    float aside = offsets[i] * s->radius;
    myr_vec3 from = myr_raised(myr_along2(myr_flat(at), right, aside), at.y);
    if (is_line_open(s, from, myr_along2(ahead, right, aside), 0))
      return i >= 2;
  }
  return false;
}

/* A crowd that waits outside a door leaves an aisle for those who come out. */
static bool is_in_aisle(const myr_stand *s, myr_vec3 at) {
  for (int32_t turn = 0; turn < 32; turn += 2)
    if (faces_gap(s, at, myr_turned((myr_vec2){1, 0}, turn),
                  s->radius * (turn < 16 ? 20.0F : 40.0F)))
      return true;
  return false;
}

/* Seen from in line with a thin wall, a door's posts can slip between the rays. */
static bool is_by_door(const myr_stand *s, myr_vec3 at) {
  bool is_near = is_near_door(s, at);
  if (is_near || has_room_to_stand(s, at, s->radius * WIDEST_DOOR / 2))
    return is_near;
  for (uint32_t i = 0; !is_near && i < 4; i++) {
    myr_vec2 aside = along_ray(at, (i * 2 + 1) * DOOR_RAYS / 8, s->radius * 2);
    is_near = is_line_open(s, at, aside, 0) &&
              is_near_door(s, myr_ground_end_of_line(s->ground, at, aside));
  }
  return is_near;
}

/* In metres that it would be worth standing nearer to the place instead. */
static float harm_of_standing(const myr_stand *s, myr_vec3 at) {
  if (!has_room_to_stand(s, at, s->radius))
    return MYR_VERY_LARGE;
  return s->radius * (is_by_door(s, at) ? 1000.0F : is_in_aisle(s, at) ? 15.0F : 0);
}

myr_vec3 myr_waiting_spot(const myr_stand *s, myr_vec3 from, float away, uint64_t random) {
  enum { RINGS = 5, WAYS = 8 };
  myr_vec3 best = from;
  float least = FLT_MAX, stride = myr_standing_pitch(s->radius) * 1.5F;
  for (uint32_t i = WAYS - 1; i < (RINGS + 1) * WAYS && least > 0; i++) {
    uint32_t ring = i / WAYS;
    myr_vec2 to = along_ray(from, i * 2 + myr_pick(random, 16), stride * (float)ring);
    float lack = myr_max(away - myr_distance(to, myr_flat(s->centre)), 0);
    if (lack >= least || !is_line_open(s, from, to, 0))
      continue;
    myr_vec3 spot = myr_ground_end_of_line(s->ground, from, to);
    if (myr_ground_has_walls(s->ground))
      lack += harm_of_standing(s, spot);
    best = lack < least ? spot : best;
    least = myr_min(least, lack);
  }
  return best;
}
