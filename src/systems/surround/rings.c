/* Where the others wait. Those who have waited longest choose first, and take the innermost place
 * that is on their side of the quarry. The rings are loose, so that they can pass one another. */
#include "systems/surround/surround.h"

#include "systems/think/think.h"
#include "systems/walk/walk.h"

/* In radii of the usual attacker: */
#define RING_PITCH 3.2F
#define PLACE_PITCH 1.9F /* along a ring; a waiter also keeps the place on either side empty */
#define FRINGE 8.0F      /* beyond the last ring in use, from where a wait counts */
#define STRAYED 32.0F    /* likewise, and there it is forfeited */

enum { RINGS = 12, MOST_PLACES = 192, MOST_PLACED = 1024, HEAD = 2 };

typedef struct rings {
  myr_quarry_round *round;
  uint32_t used; /* the outermost in which anybody waits */
  bool is_barred[RINGS][MOST_PLACES];
} rings;

/* Those who are larger, or reach further, stand further out. */
static float ring_radius(const myr_quarry_round *r, const myr_attacker *a, uint32_t ring) {
  return myr_first_ring_of(a, &r->quarry) + (float)ring * r->usual_radius * RING_PITCH;
}

static bool try_ring(rings *all, const myr_attacker *a, uint32_t ring, myr_vec2 bearing,
                     myr_vec2 *offset) {
  myr_quarry_round *r = all->round;
  float usual = r->first_ring + (float)ring * r->usual_radius * RING_PITCH;
  uint32_t count =
      (uint32_t)myr_clamp(2 * MYR_PI * usual / (r->usual_radius * PLACE_PITCH), 8, MOST_PLACES);
  uint32_t nearest = myr_nearest_direction(bearing, count);
  bool *is_barred = all->is_barred[ring];
  for (uint32_t i = 0; i <= count / 4; i++) {
    uint32_t nth = (nearest + (i % 2 ? i / 2 + 1 : count - i / 2)) % count;
    if (is_barred[nth])
      continue;
    *offset = myr_scale2(myr_nth_direction(nth, count), ring_radius(r, a, ring));
    is_barred[nth] = true;
    r->work++;
    if (myr_has_room_beside(&r->quarry, *offset, a->radius)) {
      for (uint32_t k = 1; k <= (ring ? 1 : 2); k++) /* holders leave through the first ring */
        is_barred[(nth + k) % count] = is_barred[(nth + count - k) % count] = true;
      return true;
    }
  }
  return false;
}

/* Walls may leave the rings few places, so the head of the queue closes in whatever they offer. In
 * single file all do, as nobody could get by to a place. */
static void place_waiter(rings *all, const myr_attacker *a, uint32_t rank) {
  myr_quarry_round *r = all->round;
  bool queues = myr_is_single_file(r, a);
  myr_vec2 bearing = myr_bearing_of(a, &r->quarry);
  uint32_t tried = queues ? 0 : rank < HEAD ? 1 : rank < MOST_PLACED ? RINGS : 0;
  for (uint32_t ring = 0; ring < tried; ring++)
    if (try_ring(all, a, ring, bearing, &a->own->place)) {
      a->own->stance = MYR_STANCE_IN_RING;
      all->used = myr_max_u32(all->used, ring);
      return;
    }
  a->own->stance = MYR_STANCE_LOOSE;
  a->own->place =
      queues || rank < HEAD
          ? (myr_vec2){0, ring_radius(r, a, 0)}
          : (myr_vec2){ring_radius(r, a, all->used + 1),
                       ring_radius(r, a, all->used + 1) + r->usual_radius * STRAYED / 2};
}

/* One who cannot see the quarry for the crowd in a doorway has come too. */
static bool has_come(const myr_attacker *a, const myr_quarry_round *r, float fringe) {
  return myr_range_of(a, &r->quarry) <= fringe &&
         (myr_has_line_to(a, &r->quarry) ||
          myr_reported_walk(myr_walkers_of(a->population), a->row) == MYR_WALK_HELD_UP);
}

void myr_arrange_rings(myr_quarry_round *r) {
  rings all = {.round = r};
  for (uint32_t i = 0, rank = 0; i < r->length; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    if (myr_spot_state(&a) != MYR_LEASE_FREE || a.own->stance == MYR_STANCE_NEXT)
      continue;
    bool is_new = a.own->stance == MYR_STANCE_COMING;
    if (is_new ? !has_come(&a, r, ring_radius(r, &a, all.used) + r->usual_radius * FRINGE)
               : myr_range_of(&a, &r->quarry) >
                     ring_radius(r, &a, all.used + 1) + r->usual_radius * STRAYED) {
      a.own->stance = MYR_STANCE_COMING;
      continue;
    }
    if (is_new) {
      a.own->since = r->world->state.now;
      myr_decide_soon(a.population, a.row, 0);
    }
    place_waiter(&all, &a, rank++);
  }
}
