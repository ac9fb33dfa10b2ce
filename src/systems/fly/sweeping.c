/* Flyers' sweeps: whose turn it is, asking the obstacles or the host, and taking the answers. A
 * flyer has one open at a time, for its corridor or for the next stretch of its approach. */
#include "space/spatial_hash.h"
#include "systems/fly/fly.h"

enum { BATCH = MYR_MOST_WARMED / 2 };

void myr_void_corridor(const myr_population *p, uint32_t row, uint32_t narrowness) {
  const myr_flyers *all = myr_flyers_of(p);
  all->corridors[row] = myr_no_corridor(myr_position(p, row), narrowness);
  all->sweep_needs[row] = myr_has_open_sky(p->world) ? MYR_NO_SWEEP : MYR_SWEEP_WANTED;
}

static bool meets_any(myr_box box, const myr_box *boxes, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (myr_boxes_meet(box, boxes[i]))
      return true;
  return false;
}

static void void_stretches_in(const myr_flyers *all, uint32_t row, const myr_box *boxes,
                              uint32_t count) {
  const myr_approach *approach = &all->approaches[row];
  if (!meets_any(myr_bounds_of_approach(approach), boxes, count))
    return;
  for (uint32_t i = myr_stretch_at(approach, approach->flown); i < MYR_APPROACH_STRETCHES; i++) {
    myr_sweep stretch = myr_approach_sweep(approach, i);
    if (meets_any(myr_box_round(stretch.from, stretch.to, stretch.radius), boxes, count)) {
      all->own[row].cleared = (uint8_t)myr_min_u32(all->own[row].cleared, i);
      all->sweep_needs[row] = MYR_SWEEP_WANTED;
      return;
    }
  }
}

static void void_sweeps_in(myr_population *p, const myr_box *boxes, uint32_t count) {
  const myr_flyers *all = myr_flyers_of(p);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    const myr_corridor *c = &all->corridors[row];
    if (all->phases[row] == MYR_PERCH_LANDING)
      void_stretches_in(all, row, boxes, count);
    if (all->phases[row] != MYR_PERCH_RESTING &&
        meets_any(myr_box_round(c->from, c->to, c->slack + p->radius[row]), boxes, count))
      myr_void_corridor(p, row, c->narrowness);
  }
}

void myr_void_blocked_sweeps(myr_population *p) {
  void_sweeps_in(p, myr_solids_of(p->world)->new_bounds, myr_solids_of(p->world)->new_count);
}

void myr_void_all_sweeps(myr_population *p) {
  void_sweeps_in(p, &(myr_box){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}, 1);
}

static myr_sweep next_sweep(const myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  if (all->phases[row] != MYR_PERCH_LANDING)
    return myr_corridor_sweep(&all->corridors[row], myr_position(p, row), all->velocities[row],
                              p->radius[row], p->speed[row]);
  const myr_approach *approach = &all->approaches[row];
  uint8_t *cleared = &all->own[row].cleared;
  *cleared = (uint8_t)myr_min_u32(myr_max_u32(*cleared, myr_stretch_at(approach, approach->flown)),
                                  MYR_APPROACH_STRETCHES - 1);
  return myr_approach_sweep(approach, *cleared);
}

static void take_answer(myr_population *p, uint32_t row, myr_sweep_hit hit) {
  const myr_flyers *all = myr_flyers_of(p);
  myr_percher *own = &all->own[row];
  bool is_done = false;
  if (all->phases[row] != MYR_PERCH_LANDING) {
    is_done = myr_corridor_accept(&all->corridors[row], all->open_sweeps[row].sweep, hit,
                                  myr_position(p, row), p->radius[row], &all->velocities[row]);
  } else if (hit.fraction < 1) {
    myr_note_blocked(p, row);
  } else {
    own->cleared = (uint8_t)myr_min_u32(own->cleared + 1U, MYR_APPROACH_STRETCHES);
    is_done = own->cleared == MYR_APPROACH_STRETCHES;
    own->flags |= is_done ? MYR_WAS_CLEAR : 0;
  }
  all->sweep_needs[row] = is_done ? MYR_NO_SWEEP : MYR_SWEEP_WANTED;
}

static void ask(myr_population *p, const uint32_t *rows, uint32_t count) {
  myr_world *world = p->world;
  const myr_open_sweep *open = myr_flyers_of(p)->open_sweeps;
  myr_sweep_request requests[BATCH];
  if (!world->def.request_sweeps) {
    myr_vec3 ends[MYR_MOST_WARMED] = {{0}};
    for (size_t i = 0; i < count; i++) {
      ends[i * 2] = open[rows[i]].sweep.from;
      ends[i * 2 + 1] = open[rows[i]].sweep.to;
    }
    if (myr_obstacles_of(world))
      myr_spatial_hash_warm(myr_obstacles_of(world)->index, 1, ends, count * 2);
    for (uint32_t i = 0; i < count; i++)
      take_answer(p, rows[i], myr_sweep_world(world, open[rows[i]].sweep));
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    requests[i] = (myr_sweep_request){open[rows[i]].sweep, myr_subject_of(world, p->ids[rows[i]]),
                                      open[rows[i]].ticket};
  if (!world->is_headless)
    world->def.request_sweeps(world->def.context, world, requests, count);
  myr_hand_over(world, (myr_handover){0});
}

/* One that needs another waits until the cursor has come round again. */
static uint32_t serve_sweeps(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  const myr_flyers *all = myr_flyers_of(p);
  if (!all)
    return 0;
  uint32_t done = 0, *cursor = &myr_perchers_of(p)->turns.sweep_cursor;
  while (!p->state.paused) {
    uint32_t rows[BATCH], count = 0;
    while (count < myr_min_u32(allowance - done, BATCH) &&
           myr_next_row_with(all->sweep_needs, MYR_SWEEP_WANTED, myr_live(p), cursor)) {
      uint32_t row = rows[count++] = (*cursor)++;
      all->sweep_needs[row] = MYR_SWEEP_ASKED;
      MYR_HINT(&all->open_sweeps[row]);
      MYR_HINT(&all->corridors[row].narrowness);
    }
    for (const uint32_t *row = rows; row < rows + count; row++)
      all->open_sweeps[*row] =
          (myr_open_sweep){next_sweep(p, *row), all->open_sweeps[*row].ticket + 1, p->state.now};
    if (!count)
      break;
    ask(p, rows, count);
    done += count;
  }
  return done;
}

void myr_serve_sweeps(myr_world *world) {
  if (myr_has_open_sky(world))
    return;
  if (myr_obstacles_of(world))
    myr_index_obstacles(myr_obstacles_of(world));
  myr_share_budget(world, MYR_WORK_SWEEPS, serve_sweeps);
}

myr_status myr_world_answer_sweep(myr_world *world, const myr_sweep_request *request,
                                  myr_sweep_hit hit) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_get_member(world, request->subject, &p, &row));
  MYR_TRY(myr_check_range(hit.fraction, 0, 1, "a sweep's fraction", &world->error));
  MYR_TRY(myr_check_position(hit.normal, "a sweep's normal", &world->error));
  const myr_flyers *all = myr_flyers_of(p);
  if (!all || row == MYR_SLOT_PENDING || all->sweep_needs[row] != MYR_SWEEP_ASKED ||
      all->open_sweeps[row].ticket != request->ticket)
    return myr_fail(&world->error, MYR_STALE, "the member no longer wants this sweep");
  uint64_t mode = myr_float_mode_enter();
  take_answer(p, row, hit);
  myr_float_mode_leave(mode);
  myr_notify(world, (myr_input){MYR_INPUT_SWEEP, request->ticket, p->ids[row], &hit,
                                MYR_SWEEP_INPUT_SIZE});
  return MYR_OK;
}
