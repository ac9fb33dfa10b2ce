/* Walks straight after the swarm-mate ahead, which needs no route, and may take over one of its
 * facts. Tasks write those on any thread, so it reads copies from before any has run. */
#include "systems/follow/follow.h"

#include "systems/think/think.h"

#include <string.h>

enum { WHOM, COPY };

#define LEAD_SECONDS 0.5F /* it aims where its leader will be, or it would arrive and stop */

enum { COPIES_A_JOB = 16384 };

/* A binding's, with an item for each row. */
typedef struct leader_copies {
  float *want_x, *want_z;
  char **facts; /* by fact; NULL for those that nobody copies */
} leader_copies;

static leader_copies *leader_copies_of(const myr_binding *b) {
  return b ? b->system_states[MYR_SYSTEM_follow] : NULL;
}

static myr_status bind_follow_leader(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                     myr_error *error) {
  MYR_TRY(myr_bind_for_short_walks(p, b, node, error));
  leader_copies *copies = leader_copies_of(b);
  if (!copies && (copies = MYR_TAKE(&b->arena, leader_copies, 1))) {
    b->system_states[MYR_SYSTEM_follow] = copies;
    copies->want_x = MYR_TAKE(&b->arena, float, p->def.capacity);
    copies->want_z = MYR_TAKE(&b->arena, float, p->def.capacity);
    copies->facts = MYR_TAKE(&b->arena, char *, b->program->fact_count);
  }
  uint32_t copied = node->arguments[COPY].choice;
  if (copies && copies->facts && copied != MYR_NONE && !copies->facts[copied])
    copies->facts[copied] =
        myr_arena_take(&b->arena, p->def.capacity, b->facts[copied].column->stride);
  return b->arena.failed ? myr_fail_memory(error, "what followers read") : MYR_OK;
}

static void copy_leaders_range(void *data, uint32_t begin, uint32_t end) {
  const myr_population *p = data;
  const leader_copies *copies = leader_copies_of(p->binding);
  memcpy(copies->want_x + begin, p->members.want_x + begin, (end - begin) * sizeof(float));
  memcpy(copies->want_z + begin, p->members.want_z + begin, (end - begin) * sizeof(float));
  for (uint32_t i = 0; i < p->binding->program->fact_count; i++) {
    const myr_column *fact = p->binding->facts[i].column;
    if (copies->facts[i])
      memcpy(copies->facts[i] + (size_t)begin * fact->stride,
             fact->data + (size_t)begin * fact->stride, (size_t)(end - begin) * fact->stride);
  }
}

void myr_copy_leaders(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (leader_copies_of(p->binding) && myr_thinkers_of(p)->admitted_count)
      myr_parallel_for(&world->def.jobs, myr_live(p), COPIES_A_JOB, copy_leaders_range, p);
  }
}

static myr_result follow(const myr_task_batch *batch, uint32_t i) {
  const myr_population *p = batch->host;
  const myr_members *m = &p->members;
  const leader_copies *copies = leader_copies_of(p->binding);
  const myr_place *leader = &batch->arguments[WHOM].places[i];
  uint32_t row = batch->rows[i], copied = batch->arguments[COPY].choice;
  uint32_t mate = leader->subject.population == m->population.index
                      ? myr_member_row(m->world, leader->subject)
                      : MYR_NONE;
  if (mate == MYR_NONE)
    return myr_fail_for_no_point(batch, i);
  if (copied != MYR_NONE) {
    const myr_column *fact = p->binding->facts[copied].column;
    memcpy(fact->data + (size_t)row * fact->stride,
           copies->facts[copied] + (size_t)mate * fact->stride, fact->stride);
  }
  myr_vec3 to = {m->x[mate] + copies->want_x[mate] * LEAD_SECONDS, m->y[mate],
                 m->z[mate] + copies->want_z[mate] * LEAD_SECONDS};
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
            .argument_count = MYR_COUNT_OF(follow_arguments),
            .thread_safe = true},
    .help = {"Walks straight after a mate, and fails once it has none.",
             {{.text = "Whom to follow."},
              {.text = "A declared fact to take over from that one."}}},
    .bind = bind_follow_leader,
    .is_for_all = true /* the brain may name the leader itself */};
