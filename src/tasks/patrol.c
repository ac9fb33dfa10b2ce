/* Walks between random reachable points round a centre, and never finishes. */
#include "tasks/tasks.h"

enum { RADIUS, AROUND };
enum { PATROL_ATTEMPTS = 12 }; /* after which it stands until its next decision */

static void set_off(const myr_task_batch *batch, uint32_t i) {
  const myr_walkers *w = &((const myr_task_host *)batch->host)->walkers;
  uint32_t row = batch->rows[i];
  myr_vec3 centre = batch->arguments[AROUND].places[i].position;
  float radius = batch->arguments[RADIUS].numbers[i];
  /* One that has strayed takes any route back. Otherwise a point behind a long wall is no use. */
  bool has_strayed = myr_distance(myr_walker_at(w, row), myr_flat(centre)) > radius;
  for (uint32_t attempt = 0; attempt < PATROL_ATTEMPTS; attempt++) {
    myr_vec2 offset = myr_in_disc(myr_task_bits(batch, i, attempt));
    float scale = radius / (float)(1U << attempt / 4); /* nearer, where little of it is open */
    myr_vec3 to = {centre.x + offset.x * scale, centre.y, centre.z + offset.z * scale};
    if (!myr_ground_can_walk(w->foreseen, myr_flat(to), myr_flat(to), w->radius[row]))
      continue;
    myr_walk walk = {to, w->radius[row], has_strayed ? 0U : MYR_WALK_FLAG_CASUAL, 0};
    if (myr_walk_step(w, row, &walk, 0) == MYR_RUNNING)
      return;
  }
}

static void step_patrol(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    if (!batch->arguments[AROUND].places[i].known)
      batch->results[i] = myr_fail_for_no_point(batch, i);
    else if (myr_task_walk(batch, i, NULL) != MYR_RUNNING)
      set_off(batch, i);
  }
}

uint32_t myr_patrol_needs(const myr_bound_node *node) {
  return node->task.step == step_patrol ? MYR_NEEDS_ROUTES : 0;
}

myr_task_def myr_patrol_task(void) {
  static const myr_argument_spec arguments[] = {
      {.name = "radius", .type = MYR_ARGUMENT_AMOUNT, .number = 10},
      {.name = "around", .type = MYR_ARGUMENT_POINT, .text = "home"},
  };
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "patrol",
                        .step = step_patrol,
                        .arguments = arguments,
                        .argument_count = MYR_COUNT_OF(arguments),
                        .thread_safe = true};
}
