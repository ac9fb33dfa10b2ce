/* A member that the game has pushed knocks on those in its way, so a blast opens a packed crowd. */
#include "systems/yield/yield.h"

#define LEAST_SHOVE 0.5F /* m/s; a fainter one is not passed on */
#define PASSED_ON 0.95F  /* to one of the same mass who is dead ahead */

enum { MOST_WAITING = 1024, KNOCKS_A_TICK = 16384 };

/* Those who have a shove to pass on, as a ring of the crowd's ids. */
typedef struct knocking {
  myr_world *world;
  myr_body body;
  myr_vec2 shove;
  bool is_pressing; /* on one who may yet give way */
  uint32_t done, added, ids[MOST_WAITING];
} knocking;

static myr_walkers *walkers_with(const knocking *k, const myr_body *body) {
  return myr_walkers_of(k->world->populations[body->group_number]);
}

static bool knock(void *context, const myr_body *other) {
  knocking *k = context;
  const myr_walkers *w = walkers_with(k, other);
  myr_vec2 apart = myr_sub2(other->at, k->body.at);
  if (myr_dot2(k->shove, apart) < 0)
    return true;
  myr_vec2 away = myr_unit2(apart), had = {w->shove_x[other->row], w->shove_z[other->row]};
  float share = other->group->frozen ? 0 : myr_min(myr_share_of_way(other, &k->body) * 2, 1);
  float more = myr_dot2(k->shove, away) * share * PASSED_ON - myr_max(myr_dot2(had, away), 0);
  k->is_pressing |= myr_dot2(k->shove, away) * share > LEAST_SHOVE;
  if (more < LEAST_SHOVE / 2)
    return true;
  myr_vec2 now = myr_along2(had, away, more);
  float most = myr_max(myr_length2(had), myr_length2(k->shove) * PASSED_ON);
  now = myr_scale2(now, myr_min(most / myr_max(myr_length2(now), 1e-9F), 1));
  w->shove_x[other->row] = myr_clamp(now.x, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  w->shove_z[other->row] = myr_clamp(now.z, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  if (k->added - k->done < MOST_WAITING && myr_length2(now) > myr_length2(had) + LEAST_SHOVE / 4)
    k->ids[k->added++ % MOST_WAITING] = other->group_number << MYR_BODY_ROW_BITS | other->row;
  return true;
}

static void knock_neighbours(knocking *k, uint32_t id) {
  const myr_crowd_pass *pass = &myr_crowding_of(k->world)->crowd->last_pass;
  k->body = myr_body_in(pass, id >> MYR_BODY_ROW_BITS, myr_row_of_body(id));
  const myr_walkers *w = walkers_with(k, &k->body);
  k->shove = (myr_vec2){w->shove_x[k->body.row], w->shove_z[k->body.row]};
  k->is_pressing = false;
  myr_visit_bodies(pass, &k->body, myr_raised(k->body.at, myr_height_of(&k->body)),
                   k->body.radius * 1.5F, knock, k);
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
  k->added++;
  k->done++;
  knock_neighbours(k, id);
  if (k->is_pressing)
    keep_unspent(k);
  while (k->done < k->added && k->done < KNOCKS_A_TICK)
    knock_neighbours(k, k->ids[k->done++ % MOST_WAITING]);
}

static bool has_shoves(const myr_walkers *w, uint32_t first, uint32_t end) {
  uint32_t any = 0;
  for (size_t row = first; row < end; row++)
    any |= fabsf(w->shove_x[row]) + fabsf(w->shove_z[row]) >= LEAST_SHOVE;
  return any;
}

void myr_pass_on_shoves(myr_world *world) {
  enum { BLOCK = 128 };
  knocking k;
  k.world = world;
  k.done = k.added = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    const myr_walkers *w = myr_walkers_of(p);
    uint32_t live = myr_can_yield(p) && myr_has_contacts(p) && !p->def.host_moves ? myr_live(p) : 0;
    for (uint32_t first = 0; first < live; first += BLOCK) {
      uint32_t end = myr_min_u32(first + BLOCK, live);
      for (uint32_t row = has_shoves(w, first, end) ? first : end; row < end; row++)
        if (has_shoves(w, row, row + 1) && k.done < KNOCKS_A_TICK)
          knock_on(&k, i << MYR_BODY_ROW_BITS | row);
    }
  }
}
