/* Who takes which slot. The aim is the least sum of squared distances: no two members would then
 * gain by swapping, so neither has to get past the other. Halving members and slots together comes
 * close to that at once, and swaps do the rest as the group goes. */
#include "systems/group/group.h"

enum { SWAPS_A_REVIEW = 48 };

#define MISPLACED 0.6F  /* spacings from its slot, at which a member looks for a swap */
#define LEAST_GAIN 0.1F /* square spacings, so that two never swap to and fro */

typedef struct match_point {
  float at[2];
  uint32_t name; /* a member, or a slot */
} match_point;

typedef struct swap_candidate {
  myr_vec2 at, slot;
  float height; /* NaN for one who must keep its slot */
} swap_candidate;

size_t myr_matching_scratch_size(const myr_world *world) {
  _Static_assert(sizeof(swap_candidate) <= 2 * sizeof(match_point), "either fits");
  return (size_t)myr_grouping_of(world)->roster_capacity * 2 * sizeof(match_point);
}

static bool comes_before(const match_point *a, const match_point *b, uint32_t axis) {
  return a->at[axis] != b->at[axis] ? a->at[axis] < b->at[axis] : a->name < b->name;
}

static void sift_point(match_point *points, uint32_t at, uint32_t count, uint32_t axis) {
  match_point held = points[at];
  for (uint32_t child; (child = at * 2 + 1) < count; at = child) {
    child += child + 1 < count && comes_before(&points[child], &points[child + 1], axis);
    if (!comes_before(&held, &points[child], axis))
      break;
    points[at] = points[child];
  }
  points[at] = held;
}

static void sort_points(match_point *points, uint32_t count, uint32_t axis) {
  for (uint32_t i = count / 2; i-- > 0;)
    sift_point(points, i, count, axis);
  while (count-- > 1) {
    match_point last = points[count];
    points[count] = points[0];
    points[0] = last;
    sift_point(points, 0, count, axis);
  }
}

static float spread_along(const match_point *points, uint32_t count, uint32_t axis) {
  float low = FLT_MAX, high = -FLT_MAX;
  for (uint32_t i = 0; i < count; i++) {
    low = myr_min(low, points[i].at[axis]);
    high = myr_max(high, points[i].at[axis]);
  }
  return high - low;
}

/* Between two ranks or files, if any is near the middle. */
static uint32_t find_cut(const match_point *slots, uint32_t count, uint32_t axis) {
  for (uint32_t away = 0, half = count / 2; away <= count / 4; away++) {
    if (slots[half + away].at[axis] != slots[half + away - 1].at[axis])
      return half + away;
    if (away < half && slots[half - away].at[axis] != slots[half - away - 1].at[axis])
      return half - away;
  }
  return count / 2;
}

/* Leaves each member beside its slot. */
static void match_by_halves(match_point *members, match_point *slots, uint32_t total) {
  uint32_t ends[64] = {total}, depth = 1; /* a part has at most three quarters of the one before */
  for (uint32_t first = 0; depth;) {
    uint32_t count = ends[depth - 1] - first;
    if (count < 2) {
      first = ends[--depth];
      continue;
    }
    uint32_t axis = spread_along(slots + first, count, 1) >= spread_along(slots + first, count, 0);
    sort_points(members + first, count, axis);
    sort_points(slots + first, count, axis);
    ends[depth++] = first + find_cut(slots + first, count, axis);
  }
}

/* It rises with the angle from straight ahead round to the right, from 0 to 4. */
static float bearing_of(float right, float ahead) {
  float share = ahead / myr_max(fabsf(right) + fabsf(ahead), 1e-9F);
  return right >= 0 ? 1 - share : 3 + share;
}

/* Swaps cannot turn a ring, so its members keep their order round it, and take the best turn. */
static void match_round_ring(const myr_group_parts *g, match_point *members, match_point *order) {
  enum { TURNS = 64 };
  uint32_t count = myr_first_large_slot(g->state), best = 0;
  float middle = g->state->extent.middle, most = -FLT_MAX;
  for (uint32_t i = 0; i < count; i++)
    order[i] = (match_point){{bearing_of(members[i].at[0], middle - members[i].at[1])}, i};
  sort_points(order, count, 0);
  for (uint32_t turn = 0; turn < count; turn += count / TURNS + 1) {
    float fit = 0;
    for (uint32_t i = 0; i < count; i++) {
      const myr_roster_entry *slot = &g->roster[(i + turn) % count];
      fit += members[order[i].name].at[0] * slot->right + members[order[i].name].at[1] * slot->back;
    }
    best = fit > most ? turn : best;
    most = myr_max(most, fit);
  }
  for (uint32_t i = 0; i < count; i++)
    g->roster[(i + best) % count].member = members[order[i].name].name;
}

void myr_assign_slots(const myr_group_parts *g) {
  uint32_t count = g->state->slot_count, usual = myr_first_large_slot(g->state);
  match_point *members = g->world->scratch.bytes, *slots = members + count;
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    myr_vec2 at = myr_place_in_formation(g, myr_position(m.population, m.row));
    members[slot] = (match_point){{at.x, at.z}, g->roster[slot].member};
    slots[slot] = (match_point){{g->roster[slot].right, g->roster[slot].back}, slot};
  }
  bool is_ring = g->state->formation == MYR_FORMATION_RING && !g->state->files;
  if (is_ring)
    match_round_ring(g, members, slots);
  else
    match_by_halves(members, slots, usual);
  match_by_halves(members + usual, slots + usual, count - usual);
  for (uint32_t i = is_ring ? usual : 0; i < count; i++)
    g->roster[slots[i].name].member = members[i].name;
  for (uint32_t slot = 0; slot < count; slot++)
    myr_member_in_slot(g, slot).own->slot = slot;
}

static void list_candidates(const myr_group_parts *g, swap_candidate *all) {
  for (uint32_t slot = 0; slot < g->state->slot_count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    myr_vec3 at = myr_position(m.population, m.row);
    bool is_free = !myr_is_crossing(myr_walkers_of(m.population), m.row) &&
                   !(m.own->flags & MYR_SLOT_IS_SHARED) && m.population->speed[m.row] > 0;
    all[slot] = (swap_candidate){myr_flat(at), myr_flat(myr_slot_position(g->state, m.own)),
                                 is_free ? at.y : myr_unset()};
  }
}

static uint32_t best_partner(const myr_group_parts *g, const swap_candidate *all, uint32_t slot) {
  swap_candidate own = all[slot];
  float most = LEAST_GAIN * g->state->pitch * g->state->pitch;
  float storey = myr_ground_storey(g->world->ground);
  uint32_t best = MYR_NONE, usual = myr_first_large_slot(g->state);
  uint32_t end = slot < usual ? usual : g->state->slot_count;
  for (uint32_t i = slot < usual ? 0 : usual; i < end; i++) {
    float gain = myr_dot2(myr_sub2(own.at, all[i].at), myr_sub2(all[i].slot, own.slot));
    if (gain > most && fabsf(all[i].height - own.height) <= storey) {
      most = gain;
      best = i;
    }
  }
  return best;
}

/* Distances mean nothing where a wall is between the two. */
static bool try_swap(const myr_group_parts *g, uint32_t first, uint32_t second) {
  myr_group_member a = myr_member_in_slot(g, first), b = myr_member_in_slot(g, second);
  if (!myr_ground_can_walk_to(g->world->ground, myr_position(a.population, a.row),
                              myr_position(b.population, b.row), 0))
    return false;
  myr_vec3 offset = a.own->offset;
  a.own->offset = b.own->offset;
  b.own->offset = offset;
  myr_swap_slots(g, first, second);
  return true;
}

void myr_untangle_slots(const myr_group_parts *g) {
  myr_group *s = g->state;
  swap_candidate *all = g->world->scratch.bytes;
  list_candidates(g, all);
  for (uint32_t seen = 0, left = SWAPS_A_REVIEW; seen < s->slot_count && left; seen++) {
    uint32_t slot = s->swap_cursor = s->swap_cursor + 1 < s->slot_count ? s->swap_cursor + 1 : 0;
    if (myr_distance(all[slot].at, all[slot].slot) < s->pitch * MISPLACED)
      continue;
    left--;
    uint32_t other = best_partner(g, all, slot);
    if (other == MYR_NONE || !try_swap(g, slot, other))
      continue;
    swap_candidate a = all[slot], b = all[other];
    all[slot] = (swap_candidate){b.at, a.slot, b.height};
    all[other] = (swap_candidate){a.at, b.slot, a.height};
  }
}
