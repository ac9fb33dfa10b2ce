/* A member that has been shoved knocks on those in its way, so a blast opens a packed crowd. */
#include "systems/yield/yield.h"

#define LEAST_SHOVE 0.5F /* m/s; a fainter one is not passed on */
#define PASSED_ON 0.95F  /* to one of the same mass who is dead ahead */

enum {
  MOST_WAITING = 1024,
  KNOCKS_A_TICK = 16384,
  FAINT_KNOCKS_A_TICK = 256,
  SHOVE_ROWS_A_JOB = 2048,
  TRIALS_A_JOB = 512
};

/* In `touches`, between the two passes. */
enum { SHOVE_PRESSES = 16, SHOVE_SPREADS = 32 };

/* Those who have a shove to pass on, as a ring of the crowd's ids. */
typedef struct knock_queue {
  uint32_t done, added, ids[MOST_WAITING];
} knock_queue;

typedef struct knocking {
  myr_world *world;
  knock_queue *queue; /* NULL for a trial, which changes nothing */
  myr_body body;
  myr_vec2 shove;
  bool is_pressing; /* on one who may yet give way */
} knocking;

static myr_walkers *walkers_with(const knocking *k, const myr_body *body) {
  return myr_walkers_of(k->world->populations[body->group_number]);
}

/* A trial stops at the first whose shove would change. */
static bool knock(void *context, const myr_body *other) {
  knocking *k = context;
  myr_vec2 apart = myr_sub2(other->at, k->body.at);
  if (myr_dot2(k->shove, apart) < 0)
    return true;
  const myr_walkers *w = walkers_with(k, other);
  myr_vec2 away = myr_unit2(apart), had = {w->shove_x[other->row], w->shove_z[other->row]};
  float share = other->group->frozen ? 0 : myr_min(myr_share_of_way(other, &k->body) * 2, 1);
  float more = myr_dot2(k->shove, away) * share * PASSED_ON - myr_max(myr_dot2(had, away), 0);
  k->is_pressing |= myr_dot2(k->shove, away) * share > LEAST_SHOVE;
  knock_queue *q = k->queue;
  if (more < LEAST_SHOVE / 2 || !q)
    return more < LEAST_SHOVE / 2;
  myr_vec2 now = myr_along2(had, away, more);
  float most = myr_max(myr_length2(had), myr_length2(k->shove) * PASSED_ON);
  now = myr_scale2(now, myr_min(most / myr_max(myr_length2(now), 1e-9F), 1));
  w->shove_x[other->row] = myr_clamp(now.x, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  w->shove_z[other->row] = myr_clamp(now.z, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  if (q->added - q->done < MOST_WAITING && myr_length2(now) > myr_length2(had) + LEAST_SHOVE / 4)
    q->ids[q->added++ % MOST_WAITING] = other->group_number << MYR_BODY_ROW_BITS | other->row;
  return true;
}

static void take_shove(knocking *k, uint32_t id) {
  k->body = myr_body_in(&myr_crowding_of(k->world)->crowd->last_pass, id >> MYR_BODY_ROW_BITS,
                        myr_row_of_body(id));
  const myr_walkers *w = walkers_with(k, &k->body);
  k->shove = (myr_vec2){w->shove_x[k->body.row], w->shove_z[k->body.row]};
  k->is_pressing = false;
}

/* False if it is a trial, and was stopped. */
static bool knock_neighbours(knocking *k, uint32_t id) {
  take_shove(k, id);
  return myr_visit_bodies(&myr_crowding_of(k->world)->crowd->last_pass, &k->body,
                          myr_raised(k->body.at, myr_height_of(&k->body)), k->body.radius * 1.5F,
                          knock, k);
}

/* A packed crowd is slow to move, so what it has held back of a shove fades more slowly. */
static void keep_unspent(const knocking *k) {
  const myr_bodies *b = k->body.group;
  const myr_walkers *w = walkers_with(k, &k->body);
  uint32_t row = k->body.row;
  float dt = myr_seconds(k->world->dt);
  float spent =
      myr_dot2((myr_vec2){b->vx[row], b->vz[row]}, k->shove) / myr_dot2(k->shove, k->shove);
  float regained = 1 + (1 - myr_clamp(spent, 0, 1)) * dt / MYR_PUSH_SECONDS * 0.8F;
  w->shove_x[row] = myr_clamp(k->shove.x * regained, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  w->shove_z[row] = myr_clamp(k->shove.z * regained, -MYR_MAX_SPEED, MYR_MAX_SPEED);
}

static void knock_on(knocking *k, uint32_t id) {
  knock_queue *q = k->queue;
  q->added++;
  q->done++;
  knock_neighbours(k, id);
  if (k->is_pressing)
    keep_unspent(k);
  while (q->done < q->added && q->done < KNOCKS_A_TICK)
    knock_neighbours(k, q->ids[q->done++ % MOST_WAITING]);
}

static bool has_shoves(const myr_walkers *w, uint32_t first, uint32_t end) {
  uint32_t any = 0;
  for (size_t row = first; row < end; row++)
    any |= fabsf(w->shove_x[row]) + fabsf(w->shove_z[row]) >= LEAST_SHOVE;
  return any;
}

typedef struct shoved_group {
  myr_world *world;
  uint32_t number;
} shoved_group;

/* Most shoves were passed on in an earlier tick, and any thread can find that out. */
static void try_shoves(void *data, uint32_t begin, uint32_t end) {
  enum { BLOCK = 32 };
  const shoved_group *g = data;
  const myr_population *p = g->world->populations[g->number];
  const myr_walkers *w = myr_walkers_of(p);
  knocking k = {.world = g->world};
  for (uint32_t first = begin, trials = 0; first < end; first += BLOCK) {
    uint32_t stop = myr_min_u32(first + BLOCK, end);
    for (uint32_t row = has_shoves(w, first, stop) ? first : stop; row < stop; row++) {
      if (!has_shoves(w, row, row + 1))
        continue;
      bool spreads =
          trials++ >= TRIALS_A_JOB || !knock_neighbours(&k, g->number << MYR_BODY_ROW_BITS | row);
      myr_contacts_of(p)->touches[row] |=
          (uint8_t)(spreads ? SHOVE_SPREADS : k.is_pressing * SHOVE_PRESSES);
    }
  }
}

/* No harder than a stalled walker steps back. A vast jam has thousands of those on every tick. */
static bool is_own_effort(const knocking *k) {
  return myr_length2(k->shove) <= walkers_with(k, &k->body)->speed[k->body.row] * 2;
}

/* One's own effort is passed on until the tick has had `faint_limit` knocks. */
static void pass_on_shove(knocking *k, uint32_t id, uint8_t *touches, uint32_t faint_limit) {
  uint8_t found = *touches;
  *touches &= (uint8_t) ~(SHOVE_SPREADS | SHOVE_PRESSES);
  take_shove(k, id);
  if (fabsf(k->shove.x) + fabsf(k->shove.z) < LEAST_SHOVE) /* another has turned it since */
    return;
  if (found & SHOVE_PRESSES)
    keep_unspent(k);
  else if (k->queue->done < (is_own_effort(k) ? faint_limit : KNOCKS_A_TICK))
    knock_on(k, id);
}

void myr_pass_on_shoves(myr_world *world) {
  const uint64_t marks = (SHOVE_SPREADS | SHOVE_PRESSES) * 0x0101010101010101ULL;
  knock_queue queue;
  knocking k = {.world = world, .queue = &queue};
  queue.done = queue.added = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint8_t *touches = myr_contacts_of(p)->touches;
    uint32_t live = myr_can_yield(p) && myr_has_contacts(p) && !p->def.host_moves ? myr_live(p) : 0;
    myr_parallel_for(&world->def.jobs, live, SHOVE_ROWS_A_JOB, try_shoves,
                     &(shoved_group){world, i});
    /* A large crowd's efforts are rationed, from a random row on so that all have their turns. */
    bool is_large = live > SHOVE_ROWS_A_JOB;
    uint32_t words = (live + 7) / 8,
             start = is_large ? myr_pick(myr_draw(world, i, MYR_DRAW_TURN), words) : 0,
             limit = myr_min_u32(is_large ? queue.done + FAINT_KNOCKS_A_TICK : UINT32_MAX,
                                 KNOCKS_A_TICK);
    for (uint32_t word = start; word < start + words; word++) {
      uint32_t first = (word < words ? word : word - words) * 8;
      uint64_t eight; /* the column is padded */
      memcpy(&eight, touches + first, sizeof eight);
      for (eight &= marks; eight; eight &= eight - 1) {
        uint32_t row = first + myr_lowest_bit(eight) / 8;
        pass_on_shove(&k, i << MYR_BODY_ROW_BITS | row, touches + row, limit);
      }
    }
  }
}
