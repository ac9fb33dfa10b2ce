/* Taking a perch and leaving it. These only leave orders, and read how those went. */
#include "systems/perch/perch.h"
#include "systems/walk/walk.h"

#define WALKERS_CLIMB 1.5F /* metres */

enum { TAGS, RANGE, NEARNESS, APPROACH, COMPANY, SAFETY, THREAT, THREAT_RANGE };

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
                          myr_perchers_of(batch->host)->flight ? 0 : WALKERS_CLIMB,
                          0};
}

static myr_result follow_landing(const myr_task_batch *batch, uint32_t i) {
  const myr_perchers *all = myr_perchers_of(batch->host);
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
  if (held && !all->flight &&
      myr_task_walk(batch, i,
                    &(myr_walk){.to = held->position, .within = all->wishes[row].radius / 2}) ==
          MYR_FAILED)
    own->orders |= MYR_ORDER_TRY_NEXT;
  return MYR_RUNNING;
}

static myr_result follow_leaving(const myr_task_batch *batch, uint32_t i) {
  const myr_perchers *all = myr_perchers_of(batch->host);
  uint32_t row = batch->rows[i], phase = all->phases[row];
  all->own[row].orders |= MYR_ORDER_LEAVE;
  return all->flight && phase >= MYR_PERCH_RESTING ? MYR_RUNNING : MYR_SUCCEEDED;
}

/* A flyer with no task slows down, so the next decision is brought forward. */
static void step_with(const myr_task_batch *batch,
                      myr_result (*follow)(const myr_task_batch *batch, uint32_t i)) {
  for (uint32_t i = 0; i < batch->count; i++) {
    batch->results[i] = myr_may_move(batch, i) ? follow(batch, i) : MYR_RUNNING;
    if (batch->results[i] != MYR_RUNNING && myr_perchers_of(batch->host)->flight)
      myr_perchers_of(batch->host)->own[batch->rows[i]].orders |= MYR_ORDER_DECIDE;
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
    uint8_t *orders = &myr_perchers_of(batch->host)->own[batch->rows[i]].orders;
    if (*(const uint8_t *)batch->memory[i])
      *orders = (uint8_t)((*orders & ~MYR_ORDER_SEEK) | MYR_ORDER_STOP);
  }
}

const char *myr_perch_failure_name(myr_perch_failure failure) {
  static const char *const names[] = {"none", "none_free", "blocked", "lost", "lapsed", "far"};
  return (uint32_t)failure < MYR_COUNT_OF(names) ? names[failure] : NULL;
}

static myr_status bind_perch(myr_population *p, myr_binding *b, const myr_bound_node *node,
                             myr_error *error) {
  (void)b, (void)node;
  return p->def.flies ? MYR_OK : myr_reserve_routes(p, b, error);
}

static const myr_argument_spec perch_arguments[] = {
    {.name = "tags", .type = MYR_ARGUMENT_AMOUNT},
    {.name = "range", .type = MYR_ARGUMENT_AMOUNT, .number = 50},
    {.name = "nearness", .type = MYR_ARGUMENT_NUMBER, .number = 1},
    {.name = "approach", .type = MYR_ARGUMENT_NUMBER, .number = 1},
    {.name = "company", .type = MYR_ARGUMENT_NUMBER, .number = 0.5F},
    {.name = "safety", .type = MYR_ARGUMENT_NUMBER, .number = 2},
    {.name = "threat", .type = MYR_ARGUMENT_POINT, .text = "alarm_source"},
    {.name = "threat_range", .type = MYR_ARGUMENT_AMOUNT, .number = 30}};

const myr_builtin_task myr_perch_task = {
    .def = {.name = "perch",
            .step = step_perch,
            .cancel = cancel_perch,
            .arguments = perch_arguments,
            .argument_count = MYR_COUNT_OF(perch_arguments),
            .memory_size = 1,
            .needs = MYR_CAPABILITY_PERCHES,
            .thread_safe = true},
    .help = {"Reserves the best free perch or seat, goes there, and succeeds once it is at rest.",
             {{.text = "Bits, of which the perch must have one; 0 takes any."},
              {.text = "How far it will go, in metres."},
              {.text = "The weight of being near."},
              {.text = "The weight of lying the way that it is going."},
              {.text = "The weight of having others beside it."},
              {.text = "The weight of being far from the threat."},
              {.text = "What to keep away from."},
              {.text = "The metres from the threat beyond which a perch is safe."}}},
    .bind = bind_perch};

const myr_builtin_task myr_leave_perch_task = {
    .def = {.name = "leave_perch",
            .step = step_leave,
            .needs = MYR_CAPABILITY_PERCHES,
            .thread_safe = true},
    .help = {.text = "Gives up its perch or seat, and succeeds once it is clear of it."}};
