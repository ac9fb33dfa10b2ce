/* Taking a perch, leaving it, and raising the alarm. Leases are shared, so these only leave orders
 * and read how those went: see world/perching.c. */
#include "tasks/tasks.h"

#define WALKERS_CLIMB 1.5F /* metres */

enum { TAGS, RANGE, NEARNESS, APPROACH, COMPANY, SAFETY, THREAT, THREAT_RANGE };

static const myr_perchers *perchers_of(const myr_task_batch *batch) {
  return &((const myr_task_host *)batch->host)->perchers;
}

static myr_perch_wish wish_of(const myr_task_batch *batch, uint32_t i) {
  const myr_argument *a = batch->arguments;
  const myr_place *threat = &a[THREAT].places[i];
  float weights[SAFETY + 1];
  for (uint32_t k = NEARNESS; k <= SAFETY; k++)
    weights[k] = myr_clamp(a[k].numbers[i], -MYR_MAX_PERCH_WEIGHT, MYR_MAX_PERCH_WEIGHT);
  return (myr_perch_wish){sizeof(myr_perch_wish),
                          (uint32_t)myr_floor(a[TAGS].numbers[i]),
                          myr_task_members(batch)->radius[batch->rows[i]],
                          myr_min(a[RANGE].numbers[i], MYR_MAX_COORDINATE),
                          weights[NEARNESS],
                          weights[APPROACH],
                          weights[COMPANY],
                          weights[SAFETY],
                          threat->known ? threat->position : (myr_vec3){0},
                          threat->known ? myr_min(a[THREAT_RANGE].numbers[i], MYR_MAX_COORDINATE)
                                        : 0,
                          myr_can_fly(perchers_of(batch)) ? 0 : WALKERS_CLIMB,
                          0};
}

static myr_result follow_landing(const myr_task_batch *batch, uint32_t i) {
  const myr_perchers *all = perchers_of(batch);
  uint32_t row = batch->rows[i], phase = all->phases[row];
  myr_percher *own = &all->own[row];
  uint8_t *has_asked = batch->memory[i];
  const myr_perch *held = myr_perches_get(all->perches, all->held[row]);
  if (!*has_asked)
    all->wishes[row] = wish_of(batch, i);
  if (phase == MYR_PERCH_RESTING && !(own->orders & MYR_ORDER_LEAVE)) {
    if (*has_asked || (held && myr_has_wanted_tag(&all->wishes[row], held)))
      return MYR_SUCCEEDED;
    own->orders |= MYR_ORDER_LEAVE;
  }
  own->orders |= *has_asked ? 0 : MYR_ORDER_SEEK;
  *has_asked = true;
  if (own->orders & (MYR_ORDER_SEEK | MYR_ORDER_TRY_NEXT))
    return MYR_RUNNING;
  if (!myr_is_seeking(phase))
    return MYR_FAILED;
  if (held && !myr_can_fly(all) &&
      myr_task_walk(batch, i,
                    &(myr_walk){.to = held->position, .within = all->wishes[row].radius / 2}) ==
          MYR_FAILED)
    own->orders |= MYR_ORDER_TRY_NEXT;
  return MYR_RUNNING;
}

static myr_result follow_leaving(const myr_task_batch *batch, uint32_t i) {
  const myr_perchers *all = perchers_of(batch);
  uint32_t row = batch->rows[i], phase = all->phases[row];
  all->own[row].orders |= MYR_ORDER_LEAVE;
  return myr_can_fly(all) && phase >= MYR_PERCH_RESTING ? MYR_RUNNING : MYR_SUCCEEDED;
}

/* A flyer with no task slows down, so the next decision is brought forward. */
static void step_with(const myr_task_batch *batch,
                      myr_result (*follow)(const myr_task_batch *batch, uint32_t i)) {
  for (uint32_t i = 0; i < batch->count; i++) {
    batch->results[i] = myr_may_move(batch, i) ? follow(batch, i) : MYR_RUNNING;
    if (batch->results[i] != MYR_RUNNING && myr_can_fly(perchers_of(batch)))
      perchers_of(batch)->own[batch->rows[i]].orders |= MYR_ORDER_DECIDE;
  }
}

static void step_perch(const myr_task_batch *batch) {
  step_with(batch, follow_landing);
}

static void step_leave(const myr_task_batch *batch) {
  step_with(batch, follow_leaving);
}

static void cancel_perch(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    uint8_t *orders = &perchers_of(batch)->own[batch->rows[i]].orders;
    if (*(const uint8_t *)batch->memory[i])
      *orders = (uint8_t)((*orders & ~MYR_ORDER_SEEK) | MYR_ORDER_STOP);
  }
}

static void raise_alarm(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *from = &batch->arguments[0].places[i];
    batch->results[i] = from->known ? MYR_SUCCEEDED : MYR_FAILED;
    if (!from->known)
      continue;
    perchers_of(batch)->alarms[batch->rows[i]] = myr_fresh_alarm(from->position, 1);
    perchers_of(batch)->own[batch->rows[i]].orders |= MYR_ORDER_DECIDE;
  }
}

uint32_t myr_perch_needs(const myr_bound_node *node, bool flies) {
  return node->task.step == step_perch && !flies ? MYR_NEEDS_ROUTES : 0;
}

myr_task_def myr_perch_task(void) {
  static const myr_argument_spec arguments[] = {
      {.name = "tags", .type = MYR_ARGUMENT_AMOUNT},
      {.name = "range", .type = MYR_ARGUMENT_AMOUNT, .number = 50},
      {.name = "nearness", .type = MYR_ARGUMENT_NUMBER, .number = 1},
      {.name = "approach", .type = MYR_ARGUMENT_NUMBER, .number = 1},
      {.name = "company", .type = MYR_ARGUMENT_NUMBER, .number = 0.5F},
      {.name = "safety", .type = MYR_ARGUMENT_NUMBER, .number = 2},
      {.name = "threat", .type = MYR_ARGUMENT_POINT, .text = "alarm_source"},
      {.name = "threat_range", .type = MYR_ARGUMENT_AMOUNT, .number = 30}};
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "perch",
                        .step = step_perch,
                        .cancel = cancel_perch,
                        .arguments = arguments,
                        .argument_count = MYR_COUNT_OF(arguments),
                        .memory_size = 1,
                        .needs = MYR_CAPABILITY_PERCHES,
                        .thread_safe = true};
}

myr_task_def myr_leave_perch_task(void) {
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "leave_perch",
                        .step = step_leave,
                        .needs = MYR_CAPABILITY_PERCHES,
                        .thread_safe = true};
}

myr_task_def myr_raise_alarm_task(void) {
  static const myr_argument_spec from = {
      .name = "from", .type = MYR_ARGUMENT_POINT, .text = "target"};
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "raise_alarm",
                        .start = raise_alarm,
                        .arguments = &from,
                        .argument_count = 1,
                        .needs = MYR_CAPABILITY_FLIGHT,
                        .thread_safe = true};
}

const char *myr_perch_failure_name(myr_perch_failure failure) {
  static const char *const names[] = {"none", "none_free", "blocked", "lost", "lapsed", "far"};
  return (uint32_t)failure < MYR_COUNT_OF(names) ? names[failure] : NULL;
}
