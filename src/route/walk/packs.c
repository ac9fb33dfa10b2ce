/* Packs: the members who have come to rest round one destination. */
#include "base/vec2.h"
#include "route/walkers.h"

#define PACK_DENSITY 0.8F /* the share of the ground that a resting pack covers */

/* A whole number that a float holds exactly. Adding zero makes -0 and 0 the same point. */
float myr_pack_tag(const myr_walkers *w, myr_vec3 destination) {
  const float plain[] = {destination.x + 0.0F, destination.z + 0.0F, destination.y + 0.0F};
  size_t size = sizeof *plain * (myr_ground_has_floors(w->ground) ? 3 : 2);
  return (float)(uint32_t)((myr_hash_bytes(0, plain, size) >> 41) + 1);
}

void myr_count_packs(const myr_walkers *w, uint32_t count, uint32_t *sizes) {
  for (uint32_t row = 0; row < count; row++)
    if (w->pack[row] < 0 || (w->pack[row] > 0 && w->met[row] && !w->courses[row].field &&
                             !(w->trips[row].flags & MYR_TRIP_ROUTED)))
      sizes[(uint32_t)fabsf(w->pack[row]) % MYR_PACK_SIZES]++;
}

static bool has_any_resting(const float *packs, size_t count) {
  uint32_t any = 0;
  for (size_t i = 0; i < count; i++)
    any |= packs[i] < 0;
  return any;
}

void myr_return_to_rest(const myr_walkers *w, uint32_t begin, uint32_t end, const uint8_t *touching,
                        float slack, float dt) {
  enum { BLOCK = 64 };
  for (uint32_t row = begin; row < end; row++) {
    if (row % BLOCK == 0 && row + BLOCK <= end && !has_any_resting(w->pack + row, BLOCK)) {
      row += BLOCK - 1;
      continue;
    }
    if (w->pack[row] >= 0 || touching[row])
      continue;
    myr_vec2 rest = {w->way_x[row], w->way_z[row]};
    float distance = myr_distance(myr_walker_at(w, row), rest);
    if (distance <= w->radius[row] * slack ||
        myr_distance(rest, w->trips[row].destination) > w->trips[row].within ||
        w->want_x[row] != 0 || w->want_z[row] != 0 ||
        !myr_ground_can_walk(myr_walker_ground(w, row), myr_walker_at(w, row), rest,
                             w->radius[row]))
      continue;
    float share = myr_min(myr_top_speed(w, row) * 0.5F / distance, 1 / myr_max(dt, 0.25F));
    w->want_x[row] = (rest.x - w->x[row]) * share;
    w->want_z[row] = (rest.z - w->z[row]) * share;
  }
}

bool myr_way_round_pack(const myr_walkers *w, uint32_t row, myr_vec2 *point, bool *is_far) {
  /* A turn of 60 degrees, and far enough out that the way there clears the pack. */
  const float cosine = 0.5F * 1.1F, sine = 0.866F * 1.1F;
  const myr_trip *trip = &w->trips[row];
  myr_vec2 at = myr_walker_at(w, row), centre = trip->destination;
  myr_vec2 out = {at.x - centre.x, at.z - centre.z};
  float size = (float)w->pack_sizes[(uint32_t)fabsf(w->pack[row]) % MYR_PACK_SIZES];
  float fair = w->radius[row] * (sqrtf(size / PACK_DENSITY) + 1.0F);
  float distance = myr_length(out.x, out.z);
  *is_far = distance > fair * 1.1F + trip->within;
  if (distance <= fair + trip->within)
    return false;
  /* One far out along a queue steps aside by no more than the pack's own width. */
  float share = myr_min(fair * 1.5F / distance, 1);
  for (int side = -1; side <= 1; side += 2) {
    *point = (myr_vec2){at.x + (out.x * (cosine - 1) - out.z * sine * (float)side) * share,
                        at.z + (out.z * (cosine - 1) + out.x * sine * (float)side) * share};
    if (myr_ground_can_walk(myr_walker_ground(w, row), at, *point, w->radius[row]))
      return true;
  }
  return false;
}

static bool is_between_walls(const myr_walkers *w, uint32_t row, myr_vec2 at, myr_vec2 aside) {
  myr_ground ground = myr_walker_ground(w, row);
  return !myr_ground_can_walk(ground, at, myr_along2(at, aside, 1), 0) &&
         !myr_ground_can_walk(ground, at, myr_along2(at, aside, -1), 0);
}

bool myr_is_shut_out(const myr_walkers *w, uint32_t row) {
  enum { MOST_PLACES = 64 };
  myr_vec2 at = myr_walker_at(w, row), line = myr_sub2(w->trips[row].destination, at);
  if (w->guide[row] & MYR_GUIDE_TO_MATERIAL || !myr_ground_has_walls(w->ground))
    return false;
  bool is_shut = !myr_walk_nothing_parts(w, row, w->trips[row].destination);
  myr_vec2 aside = myr_scale2(myr_right_of(myr_unit2(line)), w->radius[row] * 6);
  uint32_t places = (uint32_t)myr_min(myr_length2(line) / w->radius[row], MOST_PLACES);
  for (uint32_t i = 0; !is_shut && i < places; i++)
    is_shut = is_between_walls(w, row, myr_along2(at, line, (float)i / (float)places), aside);
  return is_shut;
}

bool myr_is_held_at_pack(const myr_walkers *w, uint32_t row, float spacing) {
  const myr_trip *trip = &w->trips[row];
  if (w->pack[row] <= 0 || trip->stalled < 1 || !myr_is_on_floor_of(w, row, myr_trip_end(w, row)))
    return false;
  float size = (float)w->pack_sizes[(uint32_t)w->pack[row] % MYR_PACK_SIZES];
  return size > 1 && myr_distance(myr_walker_at(w, row), trip->destination) <=
                         trip->within + myr_max(spacing, w->radius[row] * 2) * (sqrtf(size) + 1);
}
