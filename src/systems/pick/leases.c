/* The points that members hold: when those are freed, and which are in the way of another. */
#include "systems/pick/pick.h"
#include "systems/walk/walk.h"

#include <string.h>

/* Metres: */
#define POINT_LEFT_AT 1.0F               /* beyond its radius, that a holder may draw away */
#define POINT_GAP (MYR_PICK_ARRIVAL * 2) /* between the bodies on two points */

void myr_hold_point(const myr_population *p, uint32_t row, const myr_point_search *search) {
  myr_point_lease *lease = &myr_pickers_of(p)->leases[row];
  uint8_t asks = lease->flags & MYR_PICK_ASKS;
  *lease = (myr_point_lease){.flags = asks};
  if (search->score > 0)
    *lease = (myr_point_lease){
        search->best, myr_ground_distance(p->world->ground, myr_position(p, row), search->best),
        .is_held = true, .flags = (uint8_t)(asks | (search->is_exact ? MYR_PICK_IS_EXACT : 0))};
}

static bool is_heading_for(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  return (w->status[row] == MYR_WALK_MOVING || w->status[row] == MYR_WALK_WAITING) &&
         myr_distance(w->trips[row].destination, myr_flat(point)) <= POINT_LEFT_AT;
}

/* A way there may lead far round, so only one who is not on that way can leave. */
void myr_tend_points(myr_population *p) {
  const myr_pickers *all = myr_pickers_of(p);
  for (uint32_t row = 0, live = all ? myr_live(p) : 0; row < live; row++) {
    myr_point_lease *lease = &all->leases[row];
    myr_picking_of(p->world)->is_wanted |= lease->flags & MYR_PICK_ASKS;
    if (!lease->is_held)
      continue;
    float distance = myr_ground_distance(p->world->ground, myr_position(p, row), lease->point);
    if (distance < lease->closest || is_heading_for(myr_walkers_of(p), row, lease->point))
      lease->closest = distance;
    else if (distance > lease->closest + p->radius[row] + POINT_LEFT_AT)
      myr_hold_point(p, row, &(myr_point_search){0});
  }
}

static int32_t index_line(const myr_pickers *all, float coordinate) {
  return myr_floor(coordinate / (all->widest * 4 + POINT_LEFT_AT));
}

static uint32_t *index_chain(const myr_pickers *all, int32_t x, int32_t z) {
  return &all->first[((uint32_t)x + ((uint32_t)z * 0x9E3779B1U >> 8)) & all->mask];
}

static uint32_t *chain_of_point(const myr_pickers *all, myr_vec3 point) {
  return index_chain(all, index_line(all, point.x), index_line(all, point.z));
}

void myr_index_point(const myr_population *p, uint32_t row, myr_vec3 point) {
  const myr_pickers *all = myr_pickers_of(p);
  if (!isnan(all->indexed[row].x)) {
    uint32_t *link = chain_of_point(all, all->indexed[row]);
    while (*link != row + 1)
      link = &all->next[*link - 1];
    *link = all->next[row];
  }
  all->indexed[row] = point;
  if (isnan(point.x))
    return;
  all->next[row] = *chain_of_point(all, point);
  *chain_of_point(all, point) = row + 1;
}

static void index_population(const myr_population *p, myr_pickers *all) {
  myr_vec3 none = myr_unset_point();
  all->mask = myr_power_of_two(myr_live(p)) - 1;
  memset(all->first, 0, ((size_t)all->mask + 1) * sizeof *all->first);
  all->widest = 0;
  for (uint32_t row = 0; row < myr_live(p); row++)
    all->widest = myr_max(all->widest, p->radius[row]);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    all->indexed[row] = none;
    if (all->leases[row].is_held)
      myr_index_point(p, row, all->leases[row].point);
  }
}

void myr_index_points(const myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    if (myr_pickers_of(world->populations[i]))
      index_population(world->populations[i], myr_pickers_of(world->populations[i]));
}

static float spacing_of_points(float radius, float other, bool leaves_lanes) {
  return radius + other + POINT_GAP + (leaves_lanes ? myr_max(radius, other) * 2 : 0);
}

static bool is_free_of(const myr_population *p, uint64_t asker, myr_vec3 point, float radius,
                       bool leaves_lanes) {
  const myr_pickers *all = myr_pickers_of(p);
  float reach = spacing_of_points(radius, all->widest, leaves_lanes),
        storey = myr_ground_storey(p->world->ground);
  for (int32_t z = index_line(all, point.z - reach); z <= index_line(all, point.z + reach); z++)
    for (int32_t x = index_line(all, point.x - reach); x <= index_line(all, point.x + reach); x++)
      for (uint32_t link = *index_chain(all, x, z); link; link = all->next[link - 1]) {
        myr_vec3 held = all->indexed[link - 1];
        if (p->ids[link - 1] != asker && fabsf(held.y - point.y) <= storey &&
            myr_distance(myr_flat(held), myr_flat(point)) <
                spacing_of_points(radius, p->radius[link - 1], leaves_lanes))
          return false;
      }
  return true;
}

bool myr_is_point_free(const myr_population *p, uint32_t row, myr_vec3 point, bool leaves_lanes) {
  for (uint32_t i = 0; i < p->world->population_count; i++) {
    const myr_population *other = p->world->populations[i];
    if (myr_pickers_of(other) &&
        !is_free_of(other, p->ids[row], point, p->radius[row], leaves_lanes))
      return false;
  }
  return true;
}
