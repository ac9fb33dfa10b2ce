/* Taking turns at a gap. One side goes in while the other stands clear of its mouth, and the gap is
 * left to empty before they change over. */
#include "systems/hold/hold.h"
#include "systems/surround/surround.h"
#include "systems/yield/yield.h"

/* Seconds: */
#define FULL_TURN 20.0F /* if both sides keep coming; a long gap adds twice the walk through it */
#define THIN_TURN 2.0F  /* for a trickle; the tail of a crowd passes in less */
#define KEPT_IDLE 10.0F
#define LONG_STALL 15.0F /* shows that the turns at a neighbouring gap are no help */
#define KNOT 3.0F        /* a stall that lanes have failed to undo */
#define SLACK 4.0F       /* beyond the walk through, for a gap to empty */

#define USUAL_PACE 4.0F /* radii a second, by which the walk through is judged */

enum { BINS = 128 };
#define BIN_WIDTH 4.0F /* metres */

/* For each strip of ground along either axis, a bit for each gap that reaches it. Strips wrap. */
typedef struct gap_bins {
  uint64_t x[BINS], z[BINS];
} gap_bins;

typedef struct tally {
  uint32_t coming[2], inside; /* the last are going the way whose turn it is */
  bool has_held;
} tally;

static uint32_t bin_of(float coordinate) {
  return (uint32_t)(int32_t)(coordinate * (1 / BIN_WIDTH) + MYR_MAX_PLACE);
}

/* How far from a mouth its queue may reach. */
static float queue_reach(const myr_turn *turn, uint32_t mouth) {
  return turn->gap.width + turn->gap.radius * (12 + 2.5F * sqrtf((float)turn->coming[mouth]));
}

static void mark_bins(uint64_t *bins, float low, float high, uint32_t gap) {
  for (uint32_t i = 0, count = myr_min_u32(bin_of(high) - bin_of(low) + 1, BINS); i < count; i++)
    bins[(bin_of(low) + i) % BINS] |= 1ULL << gap;
}

static void bin_gap(gap_bins *bins, const myr_turn *turn, uint32_t gap) {
  float reach = myr_max(queue_reach(turn, 0), queue_reach(turn, 1));
  myr_box box = myr_box_round(turn->gap.points[0], turn->gap.points[0], reach);
  for (uint32_t i = 1; i <= turn->gap.last; i++)
    box = myr_box_union(box, myr_box_round(turn->gap.points[i], turn->gap.points[i], reach));
  mark_bins(bins->x, box.low.x, box.high.x, gap);
  mark_bins(bins->z, box.low.z, box.high.z, gap);
}

static myr_vec2 wish_in(const myr_walkers *w, uint32_t row) {
  return (myr_vec2){w->want_x[row], w->want_z[row]};
}

static bool is_walking(const myr_walkers *w, uint32_t row) {
  return w->status[row] == MYR_WALK_MOVING && w->near[row] >= 0 &&
         !(w->trips[row].flags & MYR_WALK_FLAG_DIRECT);
}

static void send(const myr_walkers *w, uint32_t row, myr_vec2 way, float share_of_speed) {
  myr_vec2 wish = myr_scale2(myr_unit2(way), myr_top_speed(w, row) * share_of_speed);
  w->want_x[row] = wish.x + w->shove_x[row];
  w->want_z[row] = wish.z + w->shove_z[row];
  w->met[row] |= MYR_MET_TURN;
}

/* It leaves a lane for those who come out, on whichever side has room. One that is jostled gives
 * ground, so that the whole queue loosens and lets them through. */
static void stand_clear(const myr_population *p, uint32_t row, const myr_turn *turn,
                        uint32_t mouth) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_gap *gap = &turn->gap;
  float reach = queue_reach(turn, mouth);
  bool is_jostled = p->touched[row] & MYR_TOUCHES_BODY;
  const myr_mouth *m = &gap->mouths[mouth];
  myr_vec2 off = myr_sub2(myr_walker_at(w, row), myr_flat(myr_mouth_point(gap, mouth))),
           right = myr_right_of(m->outward);
  float r = p->radius[row], aside = myr_dot2(off, right);
  float lane = gap->width / 2 + r * 2.0F + myr_max(myr_dot2(off, m->outward), 0) * 0.2F;
  uint32_t side = aside > 0;
  if (m->room[side] < gap->width / 2 + r * 4) /* with as much on both sides, it keeps right */
    side = m->room[1] > m->room[0] + r * 2;
  myr_vec2 away = myr_scale2(right, side ? 1 : -1);
  if (myr_dot2(off, away) < myr_min(lane, m->room[side] - r / 2))
    send(w, row, myr_along2(away, m->outward, 0.5F), 1);
  else if (myr_length2(off) < gap->width / 2 + r * 4)
    send(w, row, myr_along2(m->outward, away, 0.5F), 1);
  else if (myr_length2(off) < reach * 0.7F)
    send(w, row, myr_along2(myr_unit2(off), away, 0.5F), is_jostled ? 0.5F : 0);
  else
    send(w, row, wish_in(w, row), is_jostled || myr_length2(off) < reach * 0.75F ? 0 : 0.5F);
}

/* It has no room for two lanes. */
static bool is_tight(const myr_gap *gap) {
  return gap->width < gap->radius * 6;
}

static bool is_in_use(const myr_turn *turn) {
  return turn->inside || turn->coming[turn->entry];
}

static void pass_through(const myr_walkers *w, uint32_t row, const myr_turn *turn,
                         myr_gap_place place, tally *t) {
  /* At a bend, this lies between the two legs. */
  myr_vec2 way = myr_unit2(myr_sub2(place.ways_out[!turn->entry], place.ways_out[turn->entry]));
  float alike = is_walking(w, row) ? myr_dot2(myr_walk_direction(w, row), way) : 0;
  bool is_opposed = alike < -0.5F && !myr_walk_leads_along(w, row, way);
  t->inside += alike > 0.5F;
  t->coming[!turn->entry] += is_opposed;
  if (is_in_use(turn) && (is_opposed || (myr_is_idle(w, row) && is_tight(&turn->gap)))) {
    t->has_held = true;
    send(w, row, place.ways_out[!turn->entry], 1);
  }
}

typedef struct nearest_mouth {
  uint32_t turn, mouth;
  float distance;
} nearest_mouth;

static void consider_mouths(const myr_walkers *w, uint32_t row, const myr_turn *turn,
                            uint32_t number, nearest_mouth *best) {
  myr_vec3 at = myr_walker_position(w, row);
  for (uint32_t mouth = 0; mouth < 2; mouth++) {
    myr_vec3 point = myr_mouth_point(&turn->gap, mouth);
    myr_vec2 outward = turn->gap.mouths[mouth].outward,
             off = myr_sub2(myr_flat(at), myr_flat(point));
    float distance = myr_length2(off);
    if (distance < myr_min(best->distance, queue_reach(turn, mouth)) &&
        distance <= myr_distance(myr_flat(at), myr_flat(myr_mouth_point(&turn->gap, !mouth))) &&
        fabsf(at.y - point.y) <= myr_ground_storey(w->ground) &&
        myr_walk_leads_into(w, row, point, myr_scale2(outward, -1), turn->gap.width))
      *best = (nearest_mouth){number, mouth, distance};
  }
}

/* It has come through, and those outside have not let it out. */
static bool is_stuck_in_mouth(const myr_walkers *w, uint32_t row, const myr_gap *gap,
                              myr_gap_place *place) {
  for (uint32_t mouth = 0; is_walking(w, row) && w->trips[row].stalled > 0.3F && mouth < 2;
       mouth++) {
    myr_vec2 outward = gap->mouths[mouth].outward;
    myr_vec2 along = myr_scale2(outward, mouth ? 1 : -1);
    *place = (myr_gap_place){{myr_scale2(along, -1), along}};
    if (myr_ground_distance(w->ground, myr_walker_position(w, row), myr_mouth_point(gap, mouth)) <
            gap->width / 2 + w->radius[row] * 3 &&
        myr_dot2(myr_walk_direction(w, row), outward) > 0.5F)
      return true;
  }
  return false;
}

static void heed_turns(const myr_population *p, uint32_t row, uint64_t near, tally *tallies,
                       bool is_firm) {
  const myr_turn *turns = myr_yielding_of(p->world)->turns;
  const myr_walkers *w = myr_walkers_of(p);
  nearest_mouth best = {MYR_NONE, 0, FLT_MAX};
  if (myr_is_crossing(w, row) || (!is_walking(w, row) && is_firm))
    return;
  for (; near; near &= near - 1) {
    uint32_t i = myr_lowest_bit(near);
    if (!(turns[i].layers & MYR_OWN(p, row, layers)))
      continue;
    myr_gap_place place;
    if (myr_is_in_gap(&turns[i].gap, myr_position(p, row), myr_ground_storey(w->ground), &place) ||
        is_stuck_in_mouth(w, row, &turns[i].gap, &place)) {
      pass_through(w, row, &turns[i], place, &tallies[i]);
      return;
    }
    if (is_walking(w, row))
      consider_mouths(w, row, &turns[i], i, &best);
  }
  if (best.turn == MYR_NONE)
    return;
  const myr_turn *turn = &turns[best.turn];
  tallies[best.turn].coming[best.mouth]++;
  if (best.mouth == turn->entry ? turn->is_clearing : is_in_use(turn)) {
    tallies[best.turn].has_held = true;
    stand_clear(p, row, turn, best.mouth);
  }
}

/* So few that they would pass in a moment. */
static bool is_trickle(const myr_gap *gap, uint32_t count) {
  return (float)count * gap->radius <= gap->width;
}

static bool is_turn_over(const myr_turn *turn, float walk) {
  return !turn->coming[turn->entry] || turn->seconds > FULL_TURN + walk * 2 ||
         turn->thin > THIN_TURN + walk * 2;
}

static void change_turn(myr_turn *turn, const tally *t, float dt) {
  float walk = turn->gap.length / (turn->gap.radius * USUAL_PACE);
  bool is_judged = turn->is_trial;
  turn->seconds += dt;
  turn->idle = t->has_held ? 0 : turn->idle + dt;
  bool is_thin = !turn->is_clearing && is_trickle(&turn->gap, t->coming[turn->entry]) &&
                 t->coming[!turn->entry] >= t->coming[turn->entry];
  turn->thin = is_thin ? turn->thin + dt : 0;
  turn->coming[0] = t->coming[0];
  turn->coming[1] = t->coming[1];
  turn->inside = t->inside;
  if (!turn->is_clearing && !t->coming[!turn->entry]) {
    turn->seconds = 0; /* a turn counts from when somebody waits */
  } else if (turn->is_clearing ? !t->inside || turn->seconds > walk * 2 + SLACK
                               : is_turn_over(turn, walk)) {
    turn->jams = !turn->is_clearing ? turn->jams : t->inside ? turn->jams + 1 : 0;
    is_judged |= turn->is_clearing;
    turn->entry ^= turn->is_clearing;
    turn->is_clearing = !turn->is_clearing;
    turn->seconds = 0;
  }
  /* Steady light traffic would keep them going for ever, where lanes would do. */
  if (is_judged && !is_tight(&turn->gap) &&
      is_trickle(&turn->gap, myr_max_u32(t->coming[0], t->coming[1])))
    turn->idle = KEPT_IDLE * 2;
  turn->is_trial = false;
}

void myr_take_turns(myr_world *world) {
  myr_yielding *all = myr_yielding_of(world);
  if (!all->turn_count)
    return;
  gap_bins bins = {0};
  tally tallies[MYR_MAX_TURNS] = {0};
  int32_t lowest = myr_lowest_priority(world);
  for (uint32_t i = 0; i < all->turn_count; i++)
    bin_gap(&bins, &all->turns[i], i);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0, live = myr_can_yield(p) ? myr_live(p) : 0; row < live; row++) {
      uint64_t near = bins.x[bin_of(p->x[row]) % BINS] & bins.z[bin_of(p->z[row]) % BINS];
      if (near && !myr_holds_ground(p, row) && !myr_is_at_spot(p, row))
        heed_turns(p, row, near, tallies, myr_stands_firm(p, MYR_OWN(p, row, priority), lowest));
    }
  }
  for (uint32_t i = all->turn_count; i--;) {
    change_turn(&all->turns[i], &tallies[i], myr_seconds(world->dt));
    /* Where turns keep failing, the gap is measured afresh by whoever next stalls. */
    if (all->turns[i].idle > KEPT_IDLE || all->turns[i].jams >= 2 ||
        (world->state.tick % MYR_MAX_TURNS == i &&
         myr_has_widened(world->ground, &all->turns[i].gap)))
      all->turns[i] = all->turns[--all->turn_count];
  }
}

/* Two gaps so near each other would send those who wait at one into the other. */
static uint32_t turn_near(const myr_yielding *all, myr_vec3 at, float storey) {
  for (uint32_t i = 0; i < all->turn_count; i++) {
    const myr_gap *gap = &all->turns[i].gap;
    for (uint32_t k = 0; k < gap->last; k++) {
      myr_vec3 nearest = myr_nearest_on_line(at, gap->points[k], gap->points[k + 1]);
      if (fabsf(nearest.y - at.y) <= storey &&
          myr_distance(myr_flat(nearest), myr_flat(at)) < gap->width + gap->radius * 8.0F)
        return i;
    }
  }
  return MYR_NONE;
}

/* Where there is room for lanes, or a way round, they are given time to sort themselves out. */
static float stall_needed(const myr_walkers *w, myr_waist waist, const myr_gap *gap) {
  if (myr_has_way_round(w->ground, waist, gap->radius))
    return 5.0F;
  return is_tight(gap)
             ? 0
             : 0.5F + myr_min(gap->length, gap->radius * 64) / (gap->radius * USUAL_PACE) / 4;
}

uint32_t myr_begin_turns(myr_population *p, uint32_t row, float other_radius,
                         myr_way_reader oncoming) {
  enum { WAIST_WORK = 9 };
  myr_yielding *all = myr_yielding_of(p->world);
  const myr_walkers *w = myr_walkers_of(p);
  float storey = myr_ground_storey(w->ground), radius = p->radius[row];
  if (!is_walking(w, row))
    return 0;
  myr_waist waist =
      myr_find_waist(w->ground, myr_position(p, row), myr_walk_direction(w, row), radius);
  /* A swarm of ants streams past an ogre in a street that two ogres would fill. */
  if (waist.width >
      myr_max(myr_widest_gap(w->ground, sqrtf(radius * other_radius)), (radius + other_radius) * 3))
    return WAIST_WORK;
  uint32_t slot = myr_min_u32(turn_near(all, waist.middle, storey), all->turn_count);
  if (slot < all->turn_count)
    all->turns[slot].layers |= MYR_OWN(p, row, layers);
  if (slot == MYR_MAX_TURNS ||
      (slot < all->turn_count && waist.width > all->turns[slot].gap.width - radius &&
       (w->trips[row].stalled < LONG_STALL ||
        myr_is_in_gap(&all->turns[slot].gap, waist.middle, storey, &(myr_gap_place){0}))))
    return WAIST_WORK;
  myr_turn turn = {.layers = MYR_OWN(p, row, layers),
                   .is_trial = slot == all->turn_count && w->trips[row].stalled < KNOT};
  const myr_gap_guide guides[] = {{oncoming.walkers ? myr_read_way : NULL, &oncoming},
                                  {myr_read_way, &(myr_way_reader){w, row, 0}}};
  uint32_t work = WAIST_WORK + myr_trace_gap(w->ground, waist, radius, guides, &turn.gap);
  if (w->trips[row].stalled >= stall_needed(w, waist, &turn.gap)) {
    all->turns[slot] = turn;
    all->turn_count += slot == all->turn_count;
  }
  return work;
}
