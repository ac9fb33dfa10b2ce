/* Keeping a mind's times right as the clock wraps: see moment.h. */
#include "brain/nodes/node.h"

static void move_back(myr_moment *moment, int32_t laps) {
  int32_t lap = moment->top >> MYR_TAG_BITS;
  if (lap < MYR_OLDEST_LAP || lap == MYR_LAP_OF_NEVER)
    return;
  lap = myr_max_i32(myr_min_i32(lap - laps, MYR_LAP_OF_NEVER), MYR_OLDEST_LAP);
  myr_set_moment(moment, myr_instant_in((uint32_t)lap, myr_time_of(moment)), myr_tag_of(moment));
}

/* Only the running nodes' bytes are theirs. */
static void move_running_nodes(const myr_program *program, myr_mind *mind, int32_t laps) {
  for (uint32_t i = MYR_ROOT_NODE; i < program->node_count;) {
    const myr_bound_node *node = &program->nodes[i];
    bool runs = myr_is_run_by_parent(program, mind, i);
    if (runs && myr_def_of(node)->keeps_moment)
      move_back(myr_mind_bytes(mind, node->offset), laps);
    i = runs ? i + 1 : node->info.end;
  }
}

static void pass_laps(const myr_program *program, myr_mind *mind, int32_t laps, myr_time now) {
  myr_set_tag(&mind->record_time, myr_phase_of_clock(now));
  if (!laps || !myr_has_decided(mind))
    return;
  myr_stored_record *older = myr_mind_bytes(mind, program->mind.history_offset);
  move_back(&mind->record_time, laps);
  for (uint32_t i = 0; i < program->mind.older_records; i++)
    move_back(&older[i].time, laps);
  for (uint32_t i = 0; i < program->timed_count; i++)
    move_back(myr_mind_bytes(mind, program->nodes[program->timed[i]].timer), laps);
  if (program->mind.clock_offset)
    move_back(myr_mind_bytes(mind, program->mind.clock_offset), laps);
  move_running_nodes(program, mind, laps);
}

void myr_follow_clock(const myr_program *program, myr_mind *mind, myr_time now) {
  pass_laps(program, mind, (int32_t)(myr_mind_now(mind, now) >> 32) - MYR_THIS_LAP, now);
}

void myr_mind_catch_up(const myr_program *program, void *state, myr_time now, double seconds) {
  const double lap = 4294967296.0;
  myr_mind *mind = state;
  if (!(seconds > 0))
    seconds = 0;
  double then = (myr_tag_of(&mind->record_time) + 0.5) * (1U << MYR_CLOCK_PHASE_SHIFT);
  double laps = floor((then + seconds * MYR_TIME_UNITS_PER_SECOND - now) / lap + 0.5);
  pass_laps(program, mind, laps < MYR_LAP_OF_NEVER ? (int32_t)laps : MYR_LAP_OF_NEVER, now);
}
