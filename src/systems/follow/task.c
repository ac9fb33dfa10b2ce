/* Walks straight after the swarm-mate ahead, which needs no route, and may take over one of its
 * facts. That reads another member's row, so the task is not thread-safe. */
#include "systems/follow/follow.h"

#include <string.h>

enum { WHOM, COPY };

#define LEAD_SECONDS 0.5F /* it aims where its leader will be, or it would arrive and stop */

static myr_result follow(const myr_task_batch *batch, uint32_t i) {
  const myr_population *p = batch->host;
  const myr_members *m = &p->members;
  const myr_place *leader = &batch->arguments[WHOM].places[i];
  uint32_t row = batch->rows[i], copied = batch->arguments[COPY].choice;
  uint32_t mate = leader->subject.population == m->population.index
                      ? myr_member_row(m->world, leader->subject)
                      : MYR_NONE;
  if (mate == MYR_NONE)
    return myr_fail_for_no_point(batch, i);
  if (copied != MYR_NONE) {
    const myr_column *fact = p->binding->facts[copied].column;
    memmove(fact->data + (size_t)row * fact->stride, fact->data + (size_t)mate * fact->stride,
            fact->stride);
  }
  myr_vec3 to = {m->x[mate] + m->want_x[mate] * LEAD_SECONDS, m->y[mate],
                 m->z[mate] + m->want_z[mate] * LEAD_SECONDS};
  myr_walk walk = {to, m->radius[row] + m->radius[mate], myr_short_walk_flags(myr_walkers_of(p)),
                   0};
  return myr_task_walk(batch, i, &walk) == MYR_FAILED ? MYR_FAILED : MYR_RUNNING;
}

static void step_follow_leader(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = follow(batch, i);
}

static const myr_argument_spec follow_arguments[] = {
    {.name = "leader", .type = MYR_ARGUMENT_POINT, .text = "leader"},
    {.name = "copy", .type = MYR_ARGUMENT_TEXT, .choices = myr_fact_marker}};

const myr_builtin_task myr_follow_leader_task = {
    .def = {.name = "follow_leader",
            .step = step_follow_leader,
            .arguments = follow_arguments,
            .argument_count = MYR_COUNT_OF(follow_arguments)},
    .help = {"Walks straight after a mate, and fails once it has none.",
             {{.text = "Whom to follow."},
              {.text = "A declared fact to take over from that one."}}},
    .bind = myr_bind_for_short_walks,
    .is_for_all = true /* the brain may name the leader itself */};
