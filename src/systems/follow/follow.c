/* Members look for leaders on any thread. They then take them one after another, and none takes one
 * whose chain comes back to itself, so no loop can form. */
#include "systems/follow/follow.h"

#include "base/simd.h"
#include "space/cell_sort.h"
#include "systems/think/think.h"

enum { LONGEST_CHAIN = 24 }; /* that a member will join */
#define CONE 0.5F            /* the cosine of the widest angle off its facing */
#define SLACK 2.0F           /* times the range, at which it loses the leader that it has */

/* A save may hold any id. */
uint32_t myr_leader_row(const myr_population *p, uint32_t row) {
  uint64_t id = myr_followers_of(p) ? myr_followers_of(p)->leaders[row] : 0;
  uint32_t slot = myr_slot_of(id),
           found = id && slot < p->def.capacity ? p->row_of[slot] : MYR_NONE;
  return found < MYR_SLOT_PENDING && p->ids[found] == id ? found : MYR_NONE;
}

static bool chain_ends_without(const myr_population *p, uint32_t link, uint32_t row) {
  for (uint32_t length = 0; length < LONGEST_CHAIN && link != row; length++)
    if ((link = myr_leader_row(p, link)) == MYR_NONE)
      return true;
  return false;
}

static bool has_clear_line(const myr_population *p, uint32_t row, uint32_t mate) {
  const myr_walkers *w = myr_walkers_of(p);
  return myr_is_on_floor_of(w, row, myr_position(p, mate)) &&
         myr_ground_can_walk_to(w->ground, myr_position(p, row), myr_position(p, mate), 0);
}

static bool keeps_leader(const myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t mate = myr_leader_row(p, row);
  if (mate == MYR_NONE)
    return false;
  myr_vec2 to = {p->x[mate] - p->x[row], p->z[mate] - p->z[row]};
  /* One that has drawn ahead of its leader would otherwise turn back into the stream. */
  return myr_length(to.x, to.z) <= p->def.leader_range * SLACK &&
         to.x * w->facing_x[mate] + to.z * w->facing_z[mate] > 0 && has_clear_line(p, row, mate);
}

static uint32_t nearest_ahead(const myr_population *p, myr_cell_grid grid, uint32_t row) {
  const myr_followers *all = myr_followers_of(p);
  const myr_walkers *w = myr_walkers_of(p);
  myr_vec2 at = myr_walker_at(w, row), facing = {w->facing_x[row], w->facing_z[row]};
  float least = p->def.leader_range * p->def.leader_range, storey = myr_ground_storey(w->ground);
  uint32_t nearest = MYR_NONE;
  for (uint32_t cell = 0; cell < 9; cell++) {
    uint32_t bucket = (all->buckets[row] + (cell / 3 - 1) * grid.pitch + cell % 3 - 1) & grid.mask;
    for (uint32_t i = all->bucket_starts[bucket], end = all->bucket_starts[bucket + 1]; i < end;
         i++) {
      uint32_t mate = all->by_bucket[i];
      myr_vec2 to = {p->x[mate] - at.x, p->z[mate] - at.z};
      float square = to.x * to.x + to.z * to.z, ahead = to.x * facing.x + to.z * facing.z;
      bool is_better = (square < least) & (fabsf(p->y[mate] - p->y[row]) <= storey) & (ahead > 0) &
                       (ahead * ahead >= square * (CONE * CONE)) &
                       (to.x * w->facing_x[mate] + to.z * w->facing_z[mate] > 0);
      nearest = is_better ? mate : nearest;
      least = is_better ? square : least;
    }
  }
  return nearest;
}

enum { BUCKETS_A_JOB = 8192, LOOKERS_A_JOB = 256 };
#define KEEPS_ITS_LEADER (MYR_NONE - 1)

typedef struct leader_search {
  const myr_population *population;
  myr_cell_grid grid;
} leader_search;

static void find_follower_buckets(void *data, uint32_t begin, uint32_t end) {
  const leader_search *search = data;
  const myr_population *p = search->population;
  uint32_t *buckets = myr_followers_of(p)->buckets;
  for (uint32_t row = begin; row < end; row++)
    buckets[row] = myr_bucket_of(search->grid, p->x[row], p->z[row]);
}

static float farthest_of(const myr_population *p, const float *coordinates) {
  float low = 0, high = 0;
  myr_find_bounds(p->world->def.simd, coordinates, myr_live(p), &low, &high);
  return myr_max(-low, high);
}

static void sort_into_cells(leader_search *search) {
  const myr_population *p = search->population;
  const myr_followers *all = myr_followers_of(p);
  uint32_t live = myr_live(p);
  search->grid = myr_cell_grid_make(live, p->def.leader_range,
                                    myr_max(farthest_of(p, p->x), farthest_of(p, p->z)));
  myr_parallel_for(&p->world->def.jobs, live, BUCKETS_A_JOB, find_follower_buckets, search);
  myr_cell_sort_together(&p->world->def.jobs,
                         (myr_cell_sorting){search->grid, live, all->buckets, NULL, all->spare,
                                            all->bucket_starts, all->by_bucket});
}

/* Only a member reads its own bucket, so what it finds takes that one's place. */
static void look_for_leaders(void *data, uint32_t begin, uint32_t end) {
  const leader_search *search = data;
  const myr_population *p = search->population;
  for (uint32_t i = begin; i < end; i++) {
    uint32_t row = myr_thinkers_of(p)->admitted[i], found = KEEPS_ITS_LEADER;
    if (!keeps_leader(p, row)) {
      found = nearest_ahead(p, search->grid, row);
      found = found != MYR_NONE && has_clear_line(p, row, found) ? found : MYR_NONE;
    }
    myr_followers_of(p)->buckets[row] = found;
  }
}

static void sense_leaders(myr_population *p) {
  const myr_followers *all = myr_followers_of(p);
  const myr_thinkers *thinkers = myr_thinkers_of(p);
  if (!all || !thinkers->admitted_count)
    return;
  leader_search search = {.population = p};
  sort_into_cells(&search);
  myr_parallel_for(&p->world->def.jobs, thinkers->admitted_count, LOOKERS_A_JOB, look_for_leaders,
                   &search);
  for (uint32_t i = 0; i < thinkers->admitted_count; i++) {
    uint32_t row = thinkers->admitted[i], mate = all->buckets[row];
    if (mate != KEEPS_ITS_LEADER)
      all->leaders[row] = mate != MYR_NONE && chain_ends_without(p, mate, row) ? p->ids[mate] : 0;
  }
}

/* Those who are about to decide. */
static void sense_all_leaders(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    sense_leaders(world->populations[i]);
}

static myr_status check_followers(const myr_population_def *def, myr_error *error) {
  return myr_check_range(def->leader_range, 0, 1000, "leader_range", error);
}

static bool has_leaders(const myr_population_def *def) {
  return def->leader_range > 0;
}

static myr_status add_followers(myr_population *p, myr_error *error) {
  myr_followers *all = myr_followers_of(p);
  (void)error;
  MYR_ADD_COLUMN(p, all->leaders, "leader", SENSES, myr_ids);
  all->buckets = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  all->spare = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  all->by_bucket = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  all->bucket_starts = MYR_TAKE(&p->arena, uint32_t, myr_bucket_count(p->def.capacity) + 2);
  return MYR_OK;
}

static float read_has_leader(const myr_population *p, uint32_t row) {
  return myr_truth(myr_leader_row(p, row) != MYR_NONE);
}

static myr_place read_leader(const myr_population *p, uint32_t row) {
  uint32_t leader = myr_leader_row(p, row);
  return leader == MYR_NONE
             ? (myr_place){0}
             : (myr_place){myr_position(p, leader), true, myr_subject_of(p->world, p->ids[leader])};
}

static const myr_builtin_fact follow_facts[] = {
    {{"has_leader", MYR_FACT_NUMBER, 0}, .number = read_has_leader},
    {{"leader", MYR_FACT_SUBJECT, 0}, .place = read_leader},
    {.spec = {0}}};

const myr_system myr_follow_system = {.tasks = {&myr_follow_leader_task},
                                      .facts = follow_facts,
                                      .stages = {[MYR_STAGE_SENSE] = {.end = sense_all_leaders},
                                                 [MYR_STAGE_ACT] = {.begin = myr_copy_leaders}},
                                      .check = check_followers,
                                      .serves = has_leaders,
                                      .population_size = sizeof(myr_followers),
                                      .add = add_followers};
