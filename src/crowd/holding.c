/* Bodies that hold their ground. Contacts are soft, so enough pressure would work a body through a
 * line of them. Each step that would end too deep in one is therefore taken again, as if against a
 * wall. Held bodies do not move, so the order in which the others are dealt with cannot matter. */
#include "crowd/nearby.h"

#define GIVE 0.1F /* the share of its own radius by which a body may press into a held one */

enum { SLIDES = 2 };

typedef struct retaken_step {
  const myr_crowd_pass *pass;
  myr_body body; /* where the step began, as are those that are visited */
  myr_vec2 step;
  float share; /* of the step that it may take */
} retaken_step;

static myr_vec2 present_place(const myr_body *body) {
  return (myr_vec2){body->group->x[body->row], body->group->z[body->row]};
}

static float least_distance(const myr_body *body, const myr_body *held) {
  return held->radius + body->radius * (1 - GIVE);
}

static float share_short_of(const myr_body *body, myr_vec2 step, const myr_body *held) {
  return myr_share_until(myr_sub2(held->at, body->at), step, least_distance(body, held));
}

/* Takes out of the step as much of its approach as would pass the tangent, and a little more. */
static bool slide_round_held(void *context, const myr_body *other) {
  retaken_step *a = context;
  if (!myr_is_held_body(other->group, other->row) || share_short_of(&a->body, a->step, other) >= 1)
    return true;
  myr_vec2 apart = myr_sub2(other->at, a->body.at), towards = myr_unit2(apart);
  float room = myr_max(myr_length2(apart) - least_distance(&a->body, other), 0);
  a->step = myr_along2(a->step, towards,
                       room * 0.5F - myr_dot2(a->step, towards) - myr_length2(a->step) * 1e-4F);
  return true;
}

static bool stop_at_held(void *context, const myr_body *other) {
  retaken_step *a = context;
  if (myr_is_held_body(other->group, other->row))
    a->share = myr_min(a->share, share_short_of(&a->body, a->step, other));
  return true;
}

static void visit_along_step(retaken_step *a, myr_body_visitor *visit) {
  myr_visit_bodies(a->pass, &a->body, myr_raised(a->body.at, myr_height_of(&a->body)),
                   a->body.radius + myr_length2(a->step), visit, a);
}

float myr_share_before_held(const myr_crowd_pass *pass, myr_body body, myr_vec2 step) {
  retaken_step a = {pass, body, step, 1};
  if (pass->varies)
    visit_along_step(&a, stop_at_held);
  return a.share;
}

static void retake_step(retaken_step *a) {
  const myr_bodies *b = a->body.group;
  uint32_t row = a->body.row;
  myr_vec2 from = a->body.at;
  myr_ground ground = myr_ground_at(a->pass->ground, myr_height_of(&a->body));
  for (uint32_t i = 0; i < SLIDES; i++)
    visit_along_step(a, slide_round_held);
  myr_ground beyond = ground;
  myr_ground_slide(&beyond, from, &a->step, a->body.radius);
  myr_vec2 end = myr_along2(from, a->step, 1); /* which rounds, so the step is measured again */
  if (myr_share_before_held(a->pass, a->body, myr_sub2(end, from)) < 1 ||
      !myr_ground_is_clear(ground, from, end, 0))
    end = from;
  b->x[row] = end.x;
  b->z[row] = end.z;
  b->vx[row] = (end.x - from.x) / a->pass->dt;
  b->vz[row] = (end.z - from.z) / a->pass->dt;
  if (myr_ground_has_floors(ground))
    b->y[row] = myr_ground_height(ground, end);
}

typedef struct holder {
  const myr_crowd_pass *pass;
  myr_body body;
} holder;

static bool turn_back(void *context, const myr_body *other) {
  const holder *h = context;
  myr_vec2 step = myr_sub2(present_place(other), other->at);
  if (!other->group->frozen && !myr_is_held_body(other->group, other->row) &&
      share_short_of(other, step, &h->body) < 1)
    retake_step(&(retaken_step){h->pass, *other, step, 1});
  return true;
}

static float longest_step(const myr_crowd_pass *pass) {
  float fastest = 0, low, high;
  for (uint32_t i = 0; i < pass->group_count * 2; i++) {
    const myr_bodies *b = myr_group_at(pass, i / 2);
    if (b->count && !b->frozen && !b->ghosts &&
        myr_find_bounds(pass->crowd->def.simd, i % 2 ? b->vz : b->vx, b->count, &low, &high))
      fastest = myr_max(fastest, myr_max(-low, high));
  }
  return fastest * 1.42F * pass->dt;
}

static bool has_held_bodies(const myr_crowd_pass *pass) {
  for (uint32_t i = 0; pass->varies && i < pass->group_count; i++)
    if (myr_held_of(myr_group_at(pass, i)))
      return true;
  return false;
}

void myr_keep_out_of_held_bodies(const myr_crowd_pass *pass) {
  if (!has_held_bodies(pass))
    return;
  myr_crowd_pass whole = *pass;
  whole.index.cap = MYR_UNLIMITED; /* those beyond a cell's cap must be stopped too */
  float step = longest_step(pass);
  for (uint32_t i = 0; i < pass->index.count; i++) {
    uint32_t id = pass->crowd->ids[i];
    if (!myr_is_held_body(myr_group_of(pass, id), myr_row_of_body(id)))
      continue;
    holder h = {&whole, myr_body_in(pass, id >> MYR_BODY_ROW_BITS, myr_row_of_body(id))};
    h.body.at = (myr_vec2){pass->crowd->x[i], pass->crowd->z[i]};
    myr_visit_bodies(&whole, &h.body, myr_raised(h.body.at, myr_height_of(&h.body)),
                     h.body.radius + step, turn_back, &h);
  }
}

void myr_stop_held_bodies(const myr_crowd_pass *pass) {
  for (uint32_t i = 0; i < pass->group_count; i++) {
    const myr_bodies *b = myr_group_at(pass, i);
    for (uint32_t row = 0, count = myr_held_of(b) && !b->frozen ? b->count : 0; row < count; row++)
      if (b->held[row]) {
        b->vx[row] = b->vz[row] = 0;
        b->touches[row] |= MYR_VELOCITY_SET;
      }
  }
}
