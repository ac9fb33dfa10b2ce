/* Walks between random reachable points round a centre, and never finishes. */
#include "systems/walk/walk.h"

enum { RADIUS, AROUND };

/* It tries nearer where little of the ground is open: four times at each of three radii, and then
 * at half the radius each time, so that it also finds a small yard that it is shut in. */
enum { WIDE_ATTEMPTS = 12, PATROL_ATTEMPTS = 32 };

#define LEAST_STROLL 4.0F /* body radii */

static void set_off(const myr_task_batch *batch, uint32_t i) {
  const myr_walkers *w = myr_walkers_of(batch->host);
  uint32_t row = batch->rows[i];
  myr_vec3 centre = batch->arguments[AROUND].places[i].position;
  float radius = batch->arguments[RADIUS].numbers[i];
  /* One that has strayed takes any route back. Otherwise a point behind a long wall is no use. */
  centre.y = myr_ground_nearest_height(w->ground, centre);
  bool has_strayed =
      myr_distance(myr_walker_at(w, row), myr_flat(centre)) > radius ||
      fabsf(w->y[row] - centre.y) >
          myr_ground_storey(w->ground) + myr_distance(myr_walker_at(w, row), myr_flat(centre)) / 2;
  for (uint32_t attempt = 0; attempt < PATROL_ATTEMPTS; attempt++) {
    myr_vec2 offset = myr_in_disc(myr_task_bits(batch, i, attempt));
    float scale = radius / (float)(1U << (attempt < WIDE_ATTEMPTS ? attempt / 4
                                                                  : attempt - WIDE_ATTEMPTS + 3));
    if (attempt >= WIDE_ATTEMPTS && scale < w->radius[row] * LEAST_STROLL)
      return; /* it stands until its next decision */
    myr_vec3 to = {centre.x + offset.x * scale, centre.y, centre.z + offset.z * scale};
    to.y = myr_ground_has_floors(w->ground)
               ? myr_ground_floor_near(w->foreseen, centre, myr_flat(to))
               : to.y;
    if (!myr_ground_can_walk_to(w->foreseen, to, to, w->radius[row]))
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

static myr_status bind_patrol(myr_population *p, myr_binding *b, const myr_bound_node *node,
                              myr_error *error) {
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  return myr_reserve_routes(p, b, error);
}

static bool explain_patrol(const myr_population *p, uint32_t row, const char *name,
                           myr_text *text) {
  if (myr_walkers_of(p)->status[row] >= MYR_WALK_ARRIVED)
    return false;
  myr_text_add(text, "its task '%s' has found no open ground within its `radius` of `around`",
               name);
  return true;
}

static const myr_argument_spec patrol_arguments[] = {
    {.name = "radius", .type = MYR_ARGUMENT_AMOUNT, .number = 10},
    {.name = "around", .type = MYR_ARGUMENT_POINT, .text = "home"}};

const myr_builtin_task myr_patrol_task = {
    .def = {.name = "patrol",
            .step = step_patrol,
            .arguments = patrol_arguments,
            .argument_count = MYR_COUNT_OF(patrol_arguments),
            .thread_safe = true},
    .help = {"Walks between random points that it can reach, and never finishes.",
             {{.text = "How far from the centre, in metres."}, {.text = "The centre."}}},
    .bind = bind_patrol,
    .explain_stillness = explain_patrol};
