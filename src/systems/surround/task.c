/* The keeper of a `surround` node. It names the quarry, and walks to the place that it is given. */
#include "systems/surround/surround.h"

#include "brain/evaluate.h"
#include "systems/think/think.h"
#include "systems/walk/walk.h"

enum { SURROUND_SUBJECT, SURROUND_SLOTS, SURROUND_GAP, SURROUND_TURN };

#define MOST_GAP 1000.0F  /* metres */
#define WIDEST_SWING 0.7F /* the cosine of the angle that it goes round the quarry in one line */

static uint64_t quarry_at(const myr_population *p, uint32_t row, const myr_place *place) {
  bool is_alive = myr_row_of_subject(p->world, place->subject) < MYR_SLOT_PENDING;
  return is_alive && myr_id_of(place->subject) != p->ids[row] ? myr_id_of(place->subject) : 0;
}

/* A subject such as `target` can change between two steps, and `do` must not run on the new one. */
static bool has_same_subject(const myr_population *p, uint32_t row) {
  const myr_binding *b = p->binding;
  const myr_mind *mind = myr_mind_at(b->program, &b->minds, row);
  for (uint32_t i = 0; i < b->program->mind.track_count; i++) {
    uint32_t started = myr_track_at(b->program, mind, i)->started;
    const myr_bound_node *node =
        started && started <= b->program->node_count ? &b->program->nodes[started - 1] : NULL;
    if (!node || node->kind != MYR_NODE_TASK || node->host_task != myr_surrounders_of(p)->task)
      continue;
    myr_place place;
    myr_read_places(b->program, &b->minds, node->arguments[SURROUND_SUBJECT].fact, &row, 1, &place);
    return quarry_at(p, row, &place) == myr_surrounders_of(p)->own[row].quarry;
  }
  return false;
}

float myr_read_has_spot(const myr_population *p, uint32_t row) {
  return myr_truth(myr_is_at_spot(p, row) && has_same_subject(p, row));
}

static void leave_quarries(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_attacker a = myr_attacker_in(batch->host, batch->rows[i]);
    myr_leave_quarry(&a);
  }
}

/* It goes round the quarry, and not through it. */
static myr_walk walk_beside(const myr_attacker *a, const myr_quarry *q, myr_vec2 offset,
                            float within, float lead) {
  myr_vec2 bearing = myr_bearing_of(a, q), right = myr_right_of(bearing);
  float side = myr_dot2(right, offset) < 0 ? -WIDEST_SWING : WIDEST_SWING;
  myr_vec2 swung = myr_scale2(myr_along2(myr_scale2(bearing, WIDEST_SWING), right, side),
                              myr_length2(offset) + a->radius);
  myr_vec2 ahead = myr_along2(offset, q->velocity, lead);
  if (myr_dot2(bearing, myr_unit2(offset)) < WIDEST_SWING && myr_has_line_to(a, q) &&
      myr_has_room_beside(q, swung, a->radius))
    offset = swung;
  else if (myr_length2(q->velocity) > MYR_STILL_SPEED && myr_has_room_beside(q, ahead, a->radius))
    offset = ahead;
  return (myr_walk){.to = myr_point_beside(q, offset), .within = within};
}

static myr_walk walk_to_quarry(const myr_quarry *q, float within) {
  return (myr_walk){.to = myr_raised(myr_flat(q->at), q->ground.height), .within = within};
}

/* As far as the walls let it, since one that stayed by the quarry would be in the holders' way. */
static bool back_away(const myr_attacker *a, const myr_quarry *q, myr_walk *walk) {
  enum { MOST_STEPS = 8 };
  myr_vec2 bearing = myr_bearing_of(a, q);
  float range = myr_range_of(a, q);
  uint32_t steps = 0;
  while (steps < MOST_STEPS && range < a->own->place.x &&
         myr_has_room_beside(q, myr_scale2(bearing, range + a->radius * 2), a->radius)) {
    range += a->radius * 2;
    steps++;
  }
  *walk = (myr_walk){.to = myr_point_beside(q, myr_scale2(bearing, range)), .within = a->radius};
  return steps > 0;
}

/* False if it is to stand. */
static bool choose_walk(const myr_attacker *a, const myr_quarry *q, myr_walk *walk) {
  const myr_surrounder *own = a->own;
  float spot = myr_spot_range(a, q), range = myr_range_of(a, q);
  if (myr_spot_state(a) != MYR_LEASE_FREE) {
    float leeway = (myr_reach_of(a, q) + a->radius + q->radius - spot) * 0.6F;
    myr_vec2 way = myr_spot_state(a) == MYR_LEASE_OCCUPIED ? myr_bearing_of(a, q) : own->place;
    *walk = walk_beside(a, q, myr_scale2(way, spot), leeway,
                        myr_max(0.1F, myr_seconds(a->population->world->dt) * 1.5F));
  } else if (own->stance >= MYR_STANCE_IN_RING) {
    *walk = walk_beside(a, q, own->place, a->radius * 0.4F, 0.3F);
  } else if (own->stance == MYR_STANCE_COMING) {
    *walk = walk_to_quarry(q, spot + a->radius * 2);
  } else if (range > own->place.z || (own->place.x == 0 && !myr_has_line_to(a, q))) {
    *walk = walk_to_quarry(q, own->place.z);
  } else {
    return back_away(a, q, walk);
  }
  return true;
}

/* One that is stuck keeps its turn, and tries again. */
static myr_result walk_for_quarry(const myr_attacker *a, const myr_quarry *q, float dt) {
  const myr_walkers *w = myr_walkers_of(a->population);
  myr_walk walk;
  myr_result result = MYR_SUCCEEDED;
  if (choose_walk(a, q, &walk))
    result = myr_walk_step(w, a->row, &walk, dt);
  else
    myr_walk_stop(w, a->row);
  if (result == MYR_SUCCEEDED) {
    w->facing_x[a->row] = -myr_bearing_of(a, q).x;
    w->facing_z[a->row] = -myr_bearing_of(a, q).z;
  }
  if (result != MYR_FAILED || w->status[a->row] == MYR_WALK_STUCK ||
      myr_spot_state(a) != MYR_LEASE_FREE)
    return MYR_RUNNING;
  bool had_come = a->own->stance != MYR_STANCE_COMING;
  a->own->stance = MYR_STANCE_COMING;
  return had_come ? MYR_RUNNING : MYR_FAILED;
}

static myr_result keep_surrounding(const myr_task_batch *batch, uint32_t i) {
  const myr_population *p = batch->host;
  const myr_argument *args = batch->arguments;
  myr_attacker a = myr_attacker_in(p, batch->rows[i]);
  uint64_t id = quarry_at(p, a.row, &args[SURROUND_SUBJECT].places[i]);
  myr_quarry q;
  if (!myr_find_quarry(p->world, id, &q)) {
    myr_fail_for_no_point(batch, i);
    return MYR_FAILED;
  }
  if (id != a.own->quarry || myr_spot_state(&a) == MYR_LEASE_DEPARTING)
    myr_leave_quarry(&a);
  a.own->quarry = id;
  a.own->slots = (uint16_t)myr_clamp(args[SURROUND_SLOTS].numbers[i], 1, MYR_MAX_SPOTS);
  a.own->gap = myr_min(args[SURROUND_GAP].numbers[i], MOST_GAP);
  a.own->turn = args[SURROUND_TURN].numbers[i];
  return myr_may_move(batch, i) ? walk_for_quarry(&a, &q, batch->dt[i]) : MYR_RUNNING;
}

static void step_surround(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    batch->results[i] = keep_surrounding(batch, i);
    if (batch->results[i] == MYR_FAILED) {
      myr_attacker a = myr_attacker_in(batch->host, batch->rows[i]);
      myr_leave_quarry(&a);
    }
  }
}

/* An expression is held to the same range as it runs. */
static myr_status check_constant(const myr_program *program, const myr_bound_argument *argument,
                                 float least, float most, const char *what, myr_error *error) {
  const myr_instruction *code = &program->code[argument->code[0]];
  return code->op == MYR_OP_CONSTANT ? myr_check_range(code->constant, least, most, what, error)
                                     : MYR_OK;
}

static myr_status bind_keeper(myr_population *p, myr_binding *b, const myr_bound_node *node,
                              myr_error *error) {
  if (node->arguments[SURROUND_SUBJECT].fact == MYR_NONE)
    return myr_fail(error, MYR_INVALID,
                    "the subject of 'surround' must be a member or an actor, and not coordinates");
  MYR_TRY(check_constant(b->program, &node->arguments[SURROUND_SLOTS], 1, MYR_MAX_SPOTS,
                         "the 'slots' of a 'surround'", error));
  MYR_TRY(check_constant(b->program, &node->arguments[SURROUND_GAP], 0, MOST_GAP,
                         "the 'gap' of a 'surround'", error));
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  MYR_TRY(myr_reserve_paths(p, b, error));
  return myr_bind_surround(p, b, node, error);
}

static const myr_argument_spec surround_arguments[] = {
    {.name = "subject", .type = MYR_ARGUMENT_POINT, .text = "target"},
    {.name = "slots", .type = MYR_ARGUMENT_AMOUNT, .number = 8},
    {.name = "gap", .type = MYR_ARGUMENT_AMOUNT, .number = 0.3F},
    {.name = "turn", .type = MYR_ARGUMENT_AMOUNT, .number = 5}};

const myr_builtin_task myr_surround_task = {
    .def = {.name = "surround",
            .start = leave_quarries,
            .step = step_surround,
            .cancel = leave_quarries,
            .arguments = surround_arguments,
            .argument_count = MYR_COUNT_OF(surround_arguments),
            .thread_safe = true},
    .help = {"Takes a spot round a subject, and runs its child while it is there. Those who have "
             "none wait in rings.",
             {{.text = "The member or actor to surround."},
              {"The most who have a spot at once, of all populations.", 1, MYR_MAX_SPOTS},
              {.text = "Its reach: the most metres between its edge and the subject's."},
              {.text = "Seconds after which it gives up its spot, if another is waiting."}}},
    .bind = bind_keeper};
