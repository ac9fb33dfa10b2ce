/* Serving those who have asked for a point, in turn and within the budget. */
#include "brain/layout.h"
#include "systems/pick/pick.h"
#include "systems/think/think.h"

/* A `pick_point` that is running, and has no answer yet. */
typedef struct open_pick {
  const myr_bound_node *node; /* NULL for none */
  uint8_t *progress;
} open_pick;

static open_pick pick_on_track(const myr_population *p, uint32_t row, uint32_t track) {
  const myr_program *program = p->binding->program;
  const myr_mind *mind = myr_mind_at(program, &p->binding->minds, row);
  uint32_t started =
      track < program->mind.track_count ? myr_track_at(program, mind, track)->started : 0;
  if (!started || !myr_is_pick_node(&program->nodes[started - 1]))
    return (open_pick){0};
  uint8_t *progress = myr_mind_bytes(mind, myr_task_memory_offset(&program->mind, track));
  return *progress < MYR_PICK_FOUND ? (open_pick){&program->nodes[started - 1], progress}
                                    : (open_pick){0};
}

static bool begin_pick(const myr_population *p, uint32_t row) {
  myr_pick_turn *turn = myr_pick_turn_of(p);
  for (uint32_t track = 0; track < p->binding->program->mind.track_count; track++) {
    open_pick pick = pick_on_track(p, row, track);
    if (!pick.node)
      continue;
    *pick.progress = MYR_PICK_SEARCHING;
    myr_forget_lines(p);
    *turn = (myr_pick_turn){p->ids[row],     p->state.brain_serial,
                            (uint16_t)track, false,
                            row + 1,         .search = myr_search_for_node(p, row, pick.node)};
    return true;
  }
  myr_pickers_of(p)->leases[row].flags &= (uint8_t)~MYR_PICK_ASKS;
  return false;
}

static bool begin_next_pick(const myr_population *p) {
  const myr_point_lease *leases = myr_pickers_of(p)->leases;
  uint32_t live = myr_live(p), row = myr_pick_turn_of(p)->cursor;
  for (uint32_t i = 0; i < live; i++, row++) {
    row = row < live ? row : 0;
    if (leases[row].flags & MYR_PICK_ASKS && begin_pick(p, row))
      return true;
  }
  return false;
}

/* The task that the search under way is for. There is none if it has been left or begun again. */
static open_pick pick_under_way(const myr_population *p) {
  const myr_pick_turn *turn = myr_pick_turn_of(p);
  if (!turn->searcher || turn->serial != p->state.brain_serial ||
      myr_population_of(p->world, turn->searcher) != p)
    return (open_pick){0};
  uint32_t row = myr_row_of(p->world, turn->searcher);
  open_pick pick = row < MYR_SLOT_PENDING ? pick_on_track(p, row, turn->track) : (open_pick){0};
  return pick.progress && *pick.progress == MYR_PICK_SEARCHING ? pick : (open_pick){0};
}

/* Things move while a search waits for its budget, so its best is tried again. If that will no
 * longer do, the member waits for another turn. The walk rules nothing out, so it is not measured
 * again. */
static void end_pick(myr_point_judge *judge, open_pick pick) {
  const myr_population *p = judge->population;
  const myr_point_search *search = &myr_pick_turn_of(p)->search;
  myr_point_search now = {.around = search->around, .phase = MYR_POINT_DONE, .from = search->best};
  uint32_t row = judge->row;
  if (!myr_pick_turn_of(p)->is_checking)
    myr_forget_lines(p);
  myr_pick_turn_of(p)->is_checking = true;
  myr_begin_listing_lines(judge);
  if (search->score > 0)
    myr_try_point(&now, judge, search->best);
  if (judge->lacks_line) {
    myr_ask_for_listed_lines(p);
    return;
  }
  myr_pick_turn_of(p)->searcher = 0;
  if (search->score > 0 && now.score == 0)
    return;
  myr_hold_point(p, row, &now);
  myr_index_point(p, row, now.score > 0 ? now.best : myr_unset_point());
  if (now.score > 0) {
    myr_pickers_of(p)->leases[row].node = (uint16_t)(pick.node - p->binding->program->nodes + 1);
    myr_write_picked_fact(p, row, pick.node, now.best);
  }
  *pick.progress = now.score > 0 ? MYR_PICK_FOUND : MYR_PICK_FAILED;
  myr_decide_soon(p, row, 0);
}

/* Runs a copy of the search on for a while, to list the lines that it is about to need. */
static void look_ahead(myr_point_search *search, myr_point_judge *judge) {
  myr_point_search ahead = *search;
  ahead.owed = 0;
  myr_begin_listing_lines(judge);
  search->owed += myr_search_points(&ahead, judge, MYR_MOST_LINES / 2);
  search->owed += ahead.owed;
  myr_ask_for_listed_lines(judge->population);
}

static uint32_t serve_picks(void *context, uint32_t nth, uint32_t allowance) {
  const myr_population *p = ((myr_world *)context)->populations[nth];
  myr_pick_turn *turn = myr_pick_turn_of(p);
  uint32_t done = 0;
  while (myr_pickers_of(p) && !p->state.paused && done < allowance) {
    open_pick pick = pick_under_way(p);
    if (!pick.progress && begin_next_pick(p))
      pick = pick_under_way(p);
    if (!pick.progress || !myr_send_lines(p, myr_budget_left(p->world, MYR_WORK_RAYS)))
      break;
    myr_point_judge judge = myr_judge_for_node(p, myr_row_of(p->world, turn->searcher), pick.node);
    if (!myr_picking_of(p->world)->is_indexed)
      myr_index_points(p->world);
    myr_picking_of(p->world)->is_indexed = true;
    done += myr_search_points(&turn->search, &judge, allowance - done);
    if (judge.lacks_line)
      look_ahead(&turn->search, &judge);
    else if (myr_is_search_over(&turn->search))
      end_pick(&judge, pick);
  }
  return done;
}

/* They go before the looks, which might otherwise leave them no rays, and so take only half. */
void myr_send_waiting_lines(myr_world *world) {
  uint32_t share = myr_budget_left(world, MYR_WORK_RAYS);
  share -= share / 2;
  for (uint32_t i = 0; world->def.request_rays && i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (myr_pickers_of(p) && !p->state.paused && pick_under_way(p).progress)
      myr_send_lines(p, share - myr_min_u32(world->tick.spent[MYR_WORK_RAYS], share));
  }
}

void myr_serve_pickers(myr_world *world) {
  if (myr_picking_of(world)->is_wanted)
    myr_share_budget(world, MYR_WORK_POINTS, serve_picks);
  myr_picking_of(world)->is_wanted = myr_picking_of(world)->is_indexed = false;
}
