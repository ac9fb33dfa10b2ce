/* How tasks move a body, and which of several that run at once may do so. */
#include "systems/walk/walk.h"

myr_result myr_task_walk(const myr_task_batch *batch, uint32_t index, const myr_walk *walk) {
  const myr_population *p = batch->host;
  const uint32_t known_flags = MYR_WALK_FLAG_NO_DIGGING * 2 - 1;
  if (index >= batch->count || p->def.flies || (walk && walk->flags > known_flags))
    return MYR_FAILED;
  if (p->is_in_game_task)
    myr_notify(p->world, (myr_input){MYR_INPUT_WALK, index, 0, walk, walk ? sizeof *walk : 0});
  if (!myr_may_move(batch, index))
    return MYR_RUNNING;
  myr_walk allowed = walk ? *walk : (myr_walk){0};
  if (!myr_walking_of(p)->may_use_flows) {
    allowed.flags &= ~(uint32_t)MYR_WALK_FLAG_FIELD;
    allowed.material = MYR_NONE;
  }
  return myr_walk_step(myr_walkers_of(p), batch->rows[index], walk ? &allowed : NULL,
                       batch->dt[index]);
}

const char *myr_walk_status_name(myr_walk_status status) {
  static const char *const names[] = {"none",        "moving", "waiting",        "arrived",
                                      "unreachable", "stuck",  "no_destination", "held_up"};
  return (uint32_t)status < MYR_COUNT_OF(names) ? names[status] : NULL;
}

myr_result myr_fail_for_no_point(const myr_task_batch *batch, uint32_t index) {
  return myr_task_walk(batch, index, &(myr_walk){.to = {NAN, 0, 0}});
}

bool myr_claim_body(const myr_population *p, uint32_t row, uint32_t track) {
  uint32_t mover = myr_mover_track(p, row);
  if (track < mover) {
    if (mover < MYR_MAX_TRACKS - 1) /* the last track also stands for nobody */
      myr_walk_stop(myr_walkers_of(p), row);
    myr_set_mover_track(p, row, track);
  }
  return track <= mover;
}

void myr_stop_walkers(void *host, uint32_t track, const uint32_t *rows, uint32_t count) {
  const myr_population *p = host;
  bool has_tracks = p->binding->has_tracks;
  for (uint32_t i = 0; i < count; i++) {
    if (has_tracks && myr_mover_track(p, rows[i]) != track)
      continue;
    if (has_tracks)
      myr_set_mover_track(p, rows[i], MYR_MAX_TRACKS - 1);
    myr_walk_stop(myr_walkers_of(p), rows[i]);
  }
}

/* The task that moves a member may be gone, or on another track. */
static void migrate_mover(const myr_population *p, const myr_layout *from, const char *old,
                          const myr_program *program, uint32_t row) {
  uint32_t track = from->mind.track_count > 1 ? myr_mover_track(p, row) : 0;
  uint32_t now = MYR_MAX_TRACKS - 1;
  if (myr_lost_tracks(from, old, program) >> track & 1)
    myr_walk_stop(myr_walkers_of(p), row);
  else if (program->mind.track_count > 1)
    now = myr_min_u32(myr_migrate_track(from, old, program, track), now);
  myr_set_mover_track(p, row, now);
}

void myr_migrate_movers(const myr_population *p, const myr_layout *from, const char *minds,
                        const myr_program *program) {
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (program)
      migrate_mover(p, from, minds + (size_t)row * from->mind.state_size, program, row);
    else
      myr_walk_stop(myr_walkers_of(p), row);
}

myr_status myr_require_walkers(const myr_population *p, const char *task, myr_error *error) {
  if (!p->def.flies)
    return MYR_OK;
  return myr_fail(
      error, MYR_INVALID,
      "'%s' flies, and '%s' is for walkers: use 'steer', with 'seek', 'arrive' or 'flee'",
      p->def.name, task);
}

myr_status myr_bind_for_walkers(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                myr_error *error) {
  (void)b;
  return myr_require_walkers(p, myr_task_in(p->world->systems, node->host_task)->def.name, error);
}

myr_status myr_bind_for_short_walks(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                    myr_error *error) {
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  return p->world->ground.has_host_routes ? myr_reserve_routes(p, b, error) : MYR_OK;
}
