/* What a group makes of its members: who keeps its formation, and how fast it can go. */
#include "systems/group/group.h"
#include "systems/hold/hold.h"

#define RESERVE 0.95F /* of the slowest's speed, which leaves it enough to close up */
/* Spacings from its slot at which a member begins to count as behind, and counts in full. */
#define SLACK 0.1F
#define FAR 2.5F
/* Seconds of being behind, after which a member is a straggler, and is no longer waited for. */
#define STRAGGLING 8.0F
#define GIVING_UP 60.0F
#define MANY 0.35F /* the share of its members who, if they are behind, bring it to a crawl */
#define FEW 0.2F   /* the share of them that it may arrive without */
#define LARGE 1.5F /* times its members' typical radius */
/* Shares of its pace. */
#define CRAWL 0.15F
#define EASY 0.8F     /* while anybody is behind */
#define WHEELING 0.8F /* for its outermost member; the rest is for advancing meanwhile */

static bool keeps_formation(myr_group_member m) {
  return m.own->flags & MYR_KEEPS_FORMATION && !m.population->state.paused &&
         !m.population->def.flies && !myr_holds_ground(m.population, m.row);
}

static uint32_t put_keepers_first(const myr_group_parts *g) {
  uint32_t end = g->state->count;
  for (uint32_t slot = 0; slot < end;)
    if (keeps_formation(myr_member_in_slot(g, slot)))
      slot++;
    else if (--end > slot && keeps_formation(myr_member_in_slot(g, end)))
      myr_swap_slots(g, slot, end);
  for (uint32_t slot = end; slot < g->state->count; slot++) {
    myr_membership *own = myr_member_in_slot(g, slot).own;
    own->flags &= MYR_KEEPS_FORMATION | MYR_WALKS_TO_SLOT;
    own->late = own->stalled = 0;
  }
  return end;
}

static float ground_radius(myr_group_member m) {
  return m.population->def.flies ? 0 : m.population->radius[m.row];
}

/* The typical radius is the harmonic mean, which a few giants hardly raise. */
static float find_usual_radius(const myr_group_parts *g) {
  double sum = 0, count = 0;
  for (uint32_t slot = 0; slot < g->state->count; slot++) {
    float radius = ground_radius(myr_member_in_slot(g, slot));
    sum += radius > 0 ? 1 / (double)radius : 0;
    count += radius > 0;
  }
  float limit = sum > 0 ? (float)(count / sum) * LARGE : 0, usual = 0;
  for (uint32_t slot = 0; slot < g->state->count; slot++) {
    float radius = ground_radius(myr_member_in_slot(g, slot));
    usual = radius <= limit ? myr_max(usual, radius) : usual;
  }
  return usual;
}

static bool is_large(const myr_group_parts *g, uint32_t slot) {
  return ground_radius(myr_member_in_slot(g, slot)) > g->state->usual_radius;
}

/* Returns how many they are. */
static uint32_t put_large_last(const myr_group_parts *g, uint32_t keepers) {
  uint32_t end = keepers;
  for (uint32_t slot = 0; slot < end;)
    if (!is_large(g, slot))
      slot++;
    else if (--end > slot && !is_large(g, end))
      myr_swap_slots(g, slot, end);
  return keepers - end;
}

uint32_t myr_muster(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t keepers = put_keepers_first(g), away = 0;
  float slowest = MYR_MAX_SPEED, widest = 0, narrowest = FLT_MAX;
  s->keys = UINT32_MAX;
  s->categories = s->sees = 0;
  for (uint32_t slot = 0; slot < s->count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    float speed = m.population->speed[m.row];
    widest = myr_max(widest, ground_radius(m));
    narrowest = myr_min(narrowest, ground_radius(m));
    away += slot >= keepers && !m.population->def.flies && !m.population->state.paused;
    s->categories |= myr_walker_category(myr_walkers_of(m.population), m.row);
    s->sees |= m.population->def.sees;
    if (slot >= keepers)
      continue;
    slowest = speed >= MYR_STILL_SPEED ? myr_min(slowest, speed) : slowest;
    s->keys &= myr_keys_of(myr_walkers_of(m.population), m.row);
  }
  s->radius = widest;
  s->usual_radius = widest > narrowest * LARGE ? find_usual_radius(g) : widest;
  s->large_count = s->usual_radius < widest ? put_large_last(g, keepers) : 0;
  s->waits = away > keepers;
  s->pace = slowest < MYR_MAX_SPEED ? slowest * RESERVE : 0;
  return keepers;
}

/* From 0 to 1. */
static float how_far_behind(const myr_group *g, myr_group_member m, float distance, float seconds) {
  float spacings = m.own->flags & (MYR_AWAITS_SLOT | MYR_SLOT_IS_SHARED) ? 0 : distance / g->pitch;
  m.own->late = spacings < FAR / 2 ? 0 : myr_min(m.own->late + seconds, GIVING_UP);
  return m.own->late < GIVING_UP && m.population->speed[m.row] >= MYR_STILL_SPEED
             ? myr_clamp((spacings - SLACK) / (FAR - SLACK), 0, 1)
             : 0;
}

/* It turns as fast as each member can go round at its own distance from the middle, so a slow one
 * near the middle holds nobody up. Returns the speed that they all have left for advancing. */
static float set_wheel_rate(const myr_group_parts *g, float share) {
  myr_group *s = g->state;
  float rate = MYR_MAX_SPEED / s->pitch, left = s->pace;
  for (uint32_t pass = 0; pass < 2; pass++)
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
      myr_group_member m = myr_member_in_slot(g, slot);
      float speed = m.population->speed[m.row], reach = myr_length2(myr_flat(m.own->offset));
      if (speed >= MYR_STILL_SPEED && pass)
        left = myr_min(left, speed * RESERVE - rate * reach);
      else if (speed >= MYR_STILL_SPEED)
        rate = myr_min(rate, speed * RESERVE * WHEELING / myr_max(reach, s->pitch));
    }
  s->wheel_rate = s->pace > 0 ? rate * share : 0;
  return left;
}

void myr_set_pace(const myr_group_parts *g, float seconds) {
  myr_group *s = g->state;
  float worst = 0, worst_large = 0, behind = 0, total = 0, count = (float)s->slot_count;
  s->stragglers = 0;
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    float distance = myr_ground_distance(g->world->ground, myr_position(m.population, m.row),
                                         myr_slot_position(s, m.own));
    float own = how_far_behind(s, m, distance, seconds);
    worst = myr_max(worst, own);
    worst_large = slot >= myr_first_large_slot(s) ? myr_max(worst_large, own) : 0;
    behind += own;
    total += myr_min(distance, MYR_MAX_PLACE);
    s->stragglers += m.own->late >= STRAGGLING;
  }
  s->disorder = total / count;
  float lag = myr_max(behind / (count * MANY), worst_large);
  float share = myr_clamp(1 - lag, CRAWL, 1 - myr_min(worst * 2, 1) * (1 - EASY));
  s->wheel_rate = 0;
  float pace = s->wheel.z != 0 ? set_wheel_rate(g, share) : s->pace;
  s->speed = s->status != MYR_GROUP_MARCHING || s->waits ? 0 : pace * share / myr_lane_stretch(g);
}

/* Those who share the end of a lane stand round it, on as much ground as the formation needs. */
bool myr_have_members_arrived(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float spread = sqrtf((s->extent.depth + s->pitch) * (s->extent.half_width * 2 + s->pitch));
  uint32_t missing = 0;
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    bool is_shared = m.own->flags & MYR_SLOT_IS_SHARED;
    if (myr_ground_distance(g->world->ground, myr_position(m.population, m.row),
                            myr_slot_position(s, m.own)) <
        s->pitch * FAR / 2 + (is_shared ? spread : 0))
      continue;
    if (slot >= myr_first_large_slot(s) || (!is_shared && m.own->late < STRAGGLING))
      return false;
    missing++;
  }
  return s->wheel.z == 0 && (float)missing <= (float)s->slot_count * FEW;
}
