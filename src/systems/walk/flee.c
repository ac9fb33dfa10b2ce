/* Runs from a point, along the clear line that leads most nearly away from it. That needs no route,
 * so a panic costs the route budget nothing until somebody is cornered. Where only the host knows
 * the walls, it asks for one.
 */
#include "base/vec2.h"
#include "systems/body/body.h"
#include "systems/walk/walk.h"

enum { FROM, SAFE_DISTANCE };

#define RUN_SECONDS 1.5F /* how far ahead the way must be clear */

/* Every choice leads further from the threat. In a corner there is none, and it gives where it is.
 */
static myr_vec2 way_out(const myr_walkers *w, uint32_t row, myr_vec2 away, float length) {
  /* Cosine and sine of 0, 30, 60 and 90 degrees. */
  static const myr_vec2 turns[] = {{1, 0}, {0.866F, 0.5F}, {0.5F, 0.866F}, {0, 1}};
  myr_vec2 at = myr_walker_at(w, row),
           best = myr_ground_has_walls(w->ground) ? at : myr_along2(at, away, length);
  /* The side that it already faces comes first, so that it does not dither at a wall. */
  float side = away.x * w->facing_z[row] - away.z * w->facing_x[row] < 0 ? -1.0F : 1.0F;
  float best_gain = -1;
  for (uint32_t halvings = 0; myr_ground_has_walls(w->ground) && halvings < 3; halvings++)
    for (uint32_t i = 1; i < MYR_COUNT_OF(turns) * 2; i++) {
      float cosine = turns[i / 2].x, sine = turns[i / 2].z * (i % 2 ? -side : side);
      float reach = length / (float)(1U << halvings);
      myr_vec2 to = {at.x + (away.x * cosine - away.z * sine) * reach,
                     at.z + (away.x * sine + away.z * cosine) * reach};
      /* One that is running does not double back at a wide angle, or it would shuttle. */
      bool doubles_back =
          i >= 4 && w->status[row] == MYR_WALK_MOVING &&
          (to.x - at.x) * w->facing_x[row] + (to.z - at.z) * w->facing_z[row] < reach * -0.3F;
      if (cosine * reach > best_gain && !doubles_back &&
          myr_ground_can_walk(myr_walker_ground(w, row), at, to, w->radius[row])) {
        best_gain = cosine * reach;
        best = to;
      }
    }
  return best;
}

/* How good a refuge is: by how widely the way there passes the threat, where that way is straight.
 * Negative if it is no refuge. */
static float worth_of_refuge(const myr_walkers *w, uint32_t row, myr_vec3 to, myr_vec2 threat) {
  myr_journey journey = {myr_walker_position(w, row), to, w->radius[row], w->radius[row],
                         myr_keys_of(w, row)};
  if (!myr_ground_is_open(myr_ground_at(w->foreseen, to.y), myr_flat(to)))
    return -1;
  myr_way way = myr_ground_way(w->foreseen, &journey);
  float berth =
      myr_distance(myr_nearest_on_line2(threat, myr_flat(journey.from), myr_flat(to)), threat);
  return way == MYR_WAY_STRAIGHT ? berth + w->radius[row]
         : way == MYR_WAY_ROUTED ? w->radius[row]
                                 : -1;
}

/* Tries a ring of points that are well further from the threat than it is. Each try is turned and
 * sized at random, so a way that one misses is found by another. */
static bool find_refuge(const myr_population *p, uint32_t row, myr_vec2 threat, float safe,
                        myr_vec3 *best) {
  const myr_walkers *w = myr_walkers_of(p);
  uint64_t random = myr_draw(p->world, p->ids[row], MYR_DRAW_TURN);
  float distance = myr_distance(myr_walker_at(w, row), threat), most = -1;
  float ring =
      myr_min(distance * 1.5F + w->speed[row] * RUN_SECONDS, safe) * (1 + myr_second_unit(random)) +
      w->radius[row];
  myr_vec2 first = myr_direction(myr_unit(random) * MYR_PI / 8);
  for (int32_t turn = 0; turn < 16; turn++) {
    myr_vec3 to = myr_raised(myr_along2(threat, myr_turned(first, turn), ring), w->y[row]);
    to.y = myr_is_position(to) ? myr_ground_nearest_height(w->foreseen, to) : to.y;
    float worth = myr_is_position(to) ? worth_of_refuge(w, row, to, threat) : -1;
    *best = worth > most ? to : *best;
    most = myr_max(most, worth);
  }
  return most >= 0;
}

/* A threat that has a body may fill the way out. */
static bool has_room_past(const myr_population *p, uint32_t row, const myr_place *threat,
                          myr_vec2 away) {
  uint32_t its_row =
      threat->subject.generation ? myr_row_of_subject(p->world, threat->subject) : MYR_NONE;
  if (its_row >= MYR_SLOT_PENDING)
    return true;
  const myr_population *its = p->world->slots[threat->subject.population].population;
  if (its->def.avoidance == MYR_AVOID_NONE ||
      !(MYR_OWN(its, its_row, layers) & MYR_OWN(p, row, layers)))
    return true;
  myr_ground ground = myr_ground_at(myr_walkers_of(p)->ground, threat->position.y);
  myr_vec2 at = myr_flat(threat->position),
           aside = myr_scale2(myr_right_of(away), its->radius[its_row] + p->radius[row] * 2);
  return myr_ground_can_walk(ground, at, myr_along2(at, aside, 1), 0) ||
         myr_ground_can_walk(ground, at, myr_along2(at, aside, -1), 0);
}

static void flee_by_walls(const myr_task_batch *batch, uint32_t i, myr_vec2 threat, myr_vec2 away,
                          float length) {
  const myr_walkers *w = myr_walkers_of(batch->host);
  uint32_t row = batch->rows[i];
  myr_vec2 at = myr_walker_at(w, row);
  float safe = batch->arguments[SAFE_DISTANCE].numbers[i], distance = myr_distance(at, threat);
  if (!(w->trips[row].flags & MYR_WALK_FLAG_DIRECT) &&
      myr_task_walk(batch, i, NULL) == MYR_RUNNING &&
      myr_distance(w->trips[row].destination, threat) > distance)
    return; /* it is making a break for it */
  myr_vec3 to = myr_ground_end_of_line(w->foreseen, myr_walker_position(w, row),
                                       way_out(w, row, away, length));
  /* With no distance to reach, a corner will do until the threat comes near. */
  bool breaks_out = myr_distance(myr_flat(to), threat) < distance + 1e-3F &&
                    myr_ground_has_walls(w->ground) &&
                    (safe < MYR_VERY_LARGE || distance < length * 3) &&
                    has_room_past(batch->host, row, &batch->arguments[FROM].places[i], away) &&
                    find_refuge(batch->host, row, threat, safe, &to);
  myr_task_walk(
      batch, i,
      &(myr_walk){to, breaks_out ? w->radius[row] : 0, breaks_out ? 0 : MYR_WALK_FLAG_DIRECT, 0});
}

/* It finishes each leg unless that has come to lead towards the threat. Where the host finds no
 * way, the next leg turns further aside. */
static void flee_by_host(const myr_task_batch *batch, uint32_t i, myr_vec2 away, float length) {
  static const myr_vec2 turns[] = {{0.707F, 0.707F}, {0.707F, -0.707F}, {0, 1}, {0, -1}, {1, 0}};
  const myr_walkers *w = myr_walkers_of(batch->host);
  uint32_t row = batch->rows[i];
  myr_vec2 at = myr_walker_at(w, row), end = w->trips[row].destination;
  bool has_failed = w->status[row] == MYR_WALK_UNREACHABLE || w->status[row] == MYR_WALK_STUCK;
  if (myr_task_walk(batch, i, NULL) == MYR_RUNNING && myr_distance(at, end) > length / 4 &&
      (end.x - at.x) * away.x + (end.z - at.z) * away.z > length * -0.25F)
    return;
  myr_vec2 turn = has_failed ? turns[w->trips[row].order % MYR_COUNT_OF(turns)] : (myr_vec2){1, 0};
  myr_vec3 to = {at.x + (away.x * turn.x - away.z * turn.z) * length, w->y[row],
                 at.z + (away.x * turn.z + away.z * turn.x) * length};
  myr_task_walk(batch, i, &(myr_walk){to, w->radius[row], MYR_WALK_FLAG_CASUAL, 0});
}

static myr_result flee(const myr_task_batch *batch, uint32_t i) {
  const myr_walkers *w = myr_walkers_of(batch->host);
  const myr_place *threat = &batch->arguments[FROM].places[i];
  uint32_t row = batch->rows[i];
  if (!threat->known)
    return myr_fail_for_no_point(batch, i);
  myr_vec2 away = {w->x[row] - threat->position.x, w->z[row] - threat->position.z};
  float distance = myr_length(away.x, away.z);
  if (myr_distance_to(batch->host, row, threat) >= batch->arguments[SAFE_DISTANCE].numbers[i])
    return MYR_SUCCEEDED;
  away = distance > 1e-4F ? (myr_vec2){away.x / distance, away.z / distance}
                          : (myr_vec2){w->facing_x[row], w->facing_z[row]};
  float length = w->speed[row] * myr_max(RUN_SECONDS, batch->dt[i] * 2) + w->radius[row];
  if (w->ground.has_host_routes)
    flee_by_host(batch, i, away, length * 2);
  else
    flee_by_walls(batch, i, myr_flat(threat->position), away, length);
  return MYR_RUNNING;
}

static void step_flee(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = myr_may_move(batch, i) ? flee(batch, i) : MYR_RUNNING;
}

static myr_status bind_flee(myr_population *p, myr_binding *b, const myr_bound_node *node,
                            myr_error *error) {
  MYR_TRY(myr_bind_for_short_walks(p, b, node, error));
  return myr_reserve_spare_routes(p, b, error);
}

static const myr_argument_spec flee_arguments[] = {
    {.name = "from", .type = MYR_ARGUMENT_POINT, .text = "target"},
    {.name = "distance", .type = MYR_ARGUMENT_AMOUNT, .number = MYR_VERY_LARGE}};

const myr_builtin_task myr_flee_task = {
    .def = {.name = "flee",
            .step = step_flee,
            .arguments = flee_arguments,
            .argument_count = MYR_COUNT_OF(flee_arguments),
            .thread_safe = true},
    .help = {"Runs from a point, and succeeds once it is far enough.",
             {{.text = "What to run from."}, {.text = "How far is enough, in metres."}}},
    .bind = bind_flee};
