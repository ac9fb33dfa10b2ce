/* Keeps rows near cell order, so that sorting bodies reads memory nearly in sequence. It takes
 * whichever order the contacts or the flock have just worked out. */
#include "systems/sort/sort.h"

#include "systems/crowd/crowd.h"
#include "systems/steer/steer.h"

/* A population that fits in cache gains nothing by it. */
enum { WORTH_SORTING = 4096, TICKS_BETWEEN_SORTS = 256 };

/* Moving rows could carry a member past a round-robin cursor time after time. So, short of a wave
 * of spawns, every cursor gets a whole undisturbed lap between two sorts. */
static bool is_due_for_sorting(myr_population *p) {
  myr_disorder *state = myr_disorder_of(p);
  uint32_t live = myr_live(p);
  bool lapped = (!p->binding || state->think_scanned >= live) &&
                (!p->def.sees || state->look_scanned >= live) && state->route_scanned >= live;
  state->ticks_unsorted += state->ticks_unsorted < TICKS_BETWEEN_SORTS;
  return live >= WORTH_SORTING && (state->spawns_unsorted > live / 4 ||
                                   (lapped && state->ticks_unsorted == TICKS_BETWEEN_SORTS));
}

static void sort_rows(myr_population *p, const uint32_t *order, void *scratch,
                      uint32_t scratch_stride) {
  myr_put_rows_in_order(p, order, scratch, scratch_stride);
  *myr_disorder_of(p) = (myr_disorder){0};
}

/* The crowd knows nothing of those who touch nobody. */
static void sort_by_flock(myr_population *p) {
  const myr_steerer *flock = myr_steerers_of(p)->neighbours;
  if (flock && p->def.avoidance == MYR_AVOID_NONE && myr_heeds_walls(&p->def) &&
      is_due_for_sorting(p))
    sort_rows(p, flock->rows, flock->position[MYR_X], sizeof(float));
}

/* Taking its order from the crowd spoils that, so only one population a tick can. */
static void sort_by_contacts(myr_world *world) {
  const myr_crowding *all = myr_crowding_of(world);
  for (uint32_t i = 0; all->has_stepped && i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (all->groups[i].frozen || all->groups[i].ghosts || !is_due_for_sorting(p))
      continue;
    myr_cell_order order = myr_crowd_cell_order(all->crowd, i, myr_live(p));
    sort_rows(p, order.rows, order.scratch, MYR_CROWD_SCRATCH);
    return;
  }
}

static void count_unsorted(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)row, (void)placement;
  myr_disorder_of(p)->spawns_unsorted++;
}

static void visit_disorder(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {
      MYR_BYTES(myr_disorder, ticks_unsorted), MYR_BYTES(myr_disorder, spawns_unsorted),
      MYR_BYTES(myr_disorder, think_scanned),  MYR_BYTES(myr_disorder, look_scanned),
      MYR_BYTES(myr_disorder, route_scanned),  {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, fields, myr_disorder_of(p));
}

const myr_system myr_sort_system = {.stages = {[MYR_STAGE_STEER] = {.each = sort_by_flock},
                                               [MYR_STAGE_COLLIDE] = {.end = sort_by_contacts}},
                                    .population_size = sizeof(myr_disorder),
                                    .spawned = count_unsorted,
                                    .visit = visit_disorder};
