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

uint32_t myr_muster(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t keepers = put_keepers_first(g);
  float slowest = MYR_MAX_SPEED, widest = 0;
  s->keys = UINT32_MAX;
  s->categories = s->sees = 0;
  for (uint32_t slot = 0; slot < s->count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    float speed = m.population->speed[m.row];
    widest = m.population->def.flies ? widest : myr_max(widest, m.population->radius[m.row]);
    s->categories |= myr_walker_category(myr_walkers_of(m.population), m.row);
    s->sees |= m.population->def.sees;
    if (slot >= keepers)
      continue;
    slowest = speed >= MYR_STILL_SPEED ? myr_min(slowest, speed) : slowest;
    s->keys &= myr_keys_of(myr_walkers_of(m.population), m.row);
  }
  s->radius = widest;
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

void myr_set_pace(const myr_group_parts *g, float seconds) {
  myr_group *s = g->state;
  float worst = 0, behind = 0, total = 0, count = (float)s->slot_count;
  s->stragglers = 0;
  for (uint32_t slot = 0; slot < s->slot_count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    float distance = myr_ground_distance(g->world->ground, myr_position(m.population, m.row),
                                         myr_slot_position(s, m.own));
    float own = how_far_behind(s, m, distance, seconds);
    worst = myr_max(worst, own);
    behind += own;
    total += myr_min(distance, MYR_MAX_PLACE);
    s->stragglers += m.own->late >= STRAGGLING;
  }
  s->disorder = total / count;
  float share =
      myr_clamp(1 - behind / (count * MANY), CRAWL, 1 - myr_min(worst * 2, 1) * (1 - EASY));
  float pace = s->pace * share, reach = myr_length(s->extent.half_width, s->extent.depth / 2);
  bool wheels = s->wheel.z != 0;
  s->wheel_rate = wheels ? pace * WHEELING / myr_max(reach, s->pitch) : 0;
  s->speed = s->status != MYR_GROUP_MARCHING
                 ? 0
                 : pace * (wheels ? 1 - WHEELING : 1) / myr_lane_stretch(g);
}
