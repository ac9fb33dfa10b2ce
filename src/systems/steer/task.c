/* The steer task, and the behaviours that it may list. */
#include "systems/perch/perch.h"
#include "systems/steer/steer.h"

#define WEIGHT                                                                                     \
  { .name = "weight", .type = MYR_ARGUMENT_AMOUNT, .number = 1 }
#define RANGE(key, usual)                                                                          \
  { .name = (key), .type = MYR_ARGUMENT_AMOUNT, .number = (usual) }
#define POINT(key, usual)                                                                          \
  { .name = (key), .type = MYR_ARGUMENT_POINT, .text = (usual) }
#define BIT(index) (1U << (index))

enum {
  WALK_KEYS = BIT(MYR_STEER_DESTINATION) | BIT(MYR_STEER_WITHIN) | BIT(MYR_STEER_PACK),
  FINISHING_KINDS = MYR_WALKING_KINDS | BIT(MYR_STEER_ARRIVE)
};

static const myr_item_def kinds[MYR_STEER_TYPES] = {
    {"seek",
     {WEIGHT, RANGE("range", 0), POINT("point", "goal")},
     0,
     0,
     "Heads for a point at full speed."},
    {"flee",
     {WEIGHT, RANGE("range", 0), POINT("from", "target")},
     0,
     0,
     "Heads away from a point."},
    {"pursue",
     {WEIGHT, RANGE("range", 0), POINT("point", "target")},
     0,
     0,
     "Heads for where a subject is going to be."},
    {"evade",
     {WEIGHT, RANGE("range", 0), POINT("from", "target")},
     0,
     0,
     "Heads away from where a subject is going to be."},
    {"arrive",
     {WEIGHT, RANGE("range", MYR_USUAL_RANGE), POINT("point", "goal")},
     WALK_KEYS,
     FINISHING_KINDS,
     "Heads for a point, slows down near it, and succeeds there."},
    {"wander", {WEIGHT}, 0, BIT(MYR_STEER_WANDER), "Turns at random, smoothly."},
    {"separate",
     {WEIGHT, RANGE("range", MYR_USUAL_SEPARATION)},
     0,
     BIT(MYR_STEER_SEPARATE),
     "Keeps away from its neighbours."},
    {"align",
     {WEIGHT, RANGE("range", MYR_USUAL_RANGE)},
     0,
     BIT(MYR_STEER_ALIGN),
     "Matches its neighbours' velocity."},
    {"cohere",
     {WEIGHT, RANGE("range", MYR_USUAL_RANGE)},
     0,
     BIT(MYR_STEER_COHERE),
     "Heads for the middle of its neighbours."},
    {"follow_path",
     {WEIGHT},
     WALK_KEYS,
     FINISHING_KINDS,
     "Follows a path to a point, and succeeds there."},
    {"follow_field",
     {WEIGHT},
     WALK_KEYS | BIT(MYR_STEER_MATERIAL) | BIT(MYR_STEER_DIG),
     FINISHING_KINDS,
     "Follows a shared field to a point or a material, and succeeds there."},
    {"avoid",
     {WEIGHT, RANGE("radius", 1), {.name = "point", .type = MYR_ARGUMENT_POINT, .required = true}},
     0,
     0,
     "Keeps out of a circle round a point."},
    {"avoid_walls", {WEIGHT}, 0, BIT(MYR_STEER_AVOID_WALLS), "Turns away from walls and bounds."},
    {"avoid_hazards",
     {WEIGHT},
     0,
     BIT(MYR_STEER_AVOID_HAZARDS),
     "Turns away from dangerous ground."}};

const char *myr_behaviour_name(uint32_t kind) {
  return kinds[kind].type;
}

static const char *complain(const myr_program *program, const myr_bound_argument *arguments,
                            const char **key) {
  const myr_instruction *code = &program->code[arguments[MYR_STEER_HEADINGS].code[0]];
  *key = "headings";
  bool is_fair = code->op == MYR_OP_CONSTANT && code->constant >= MYR_MIN_HEADINGS &&
                 code->constant <= MYR_MAX_HEADINGS &&
                 code->constant == (float)myr_floor(code->constant);
  return is_fair ? NULL : "'headings' must be a whole number from 8 to 32";
}

/* From rest it starts off the way that it faces, which gives a flock something to align with. */
static void take_over(const myr_population *p, uint32_t row) {
  const myr_members *m = &p->members;
  myr_steered *own = &myr_steered_of(p)[row];
  bool is_still = myr_length(m->vx[row], m->vz[row]) < 0.001F;
  myr_vec3 velocity = is_still ? (myr_vec3){m->facing_x[row] * 0.001F, 0, m->facing_z[row] * 0.001F}
                               : (myr_vec3){m->vx[row], 0, m->vz[row]};
  own->velocity = myr_flat(myr_capped3(velocity, m->speed[row]));
  own->flags &= ~(uint32_t)MYR_HAS_ARRIVED;
  myr_walk_displace(myr_walkers_of(p), row, false);
  if (myr_perchers_of(p))
    myr_perchers_of(p)->own[row].orders |= MYR_ORDER_LEAVE;
}

static void start_steer(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    if (myr_may_move(batch, i))
      take_over(batch->host, batch->rows[i]);
}

/* Those who separate hold each other up without touching, so the walker would take a queue for a
 * wall, and never meet its pack. */
static void mind_spacing(const myr_walkers *w, uint32_t row, float spacing) {
  if (w->status[row] != MYR_WALK_MOVING)
    return;
  w->met[row] |= MYR_MET_BODY;
  if (myr_is_held_at_pack(w, row, spacing))
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
}

/* With `arrive` the walker only keeps watch: the behaviour does the moving. */
static void step_steer(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_steered *steered = myr_steered_of(p);
  const myr_argument *a = batch->arguments;
  uint32_t listed = a[MYR_STEER_LIST].choice;
  for (uint32_t i = 0; p->binding->has_tracks && i < batch->count; i++)
    if (batch->track < myr_mover_track(p, batch->rows[i]) && myr_may_move(batch, i))
      take_over(p, batch->rows[i]);
  if (!(listed & FINISHING_KINDS))
    return;
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    if (!myr_may_move(batch, i))
      continue;
    if (steered[row].flags & MYR_HAS_ARRIVED)
      myr_walk_end(myr_walkers_of(p), row, MYR_WALK_ARRIVED);
    else if (listed & BIT(MYR_STEER_SEPARATE))
      mind_spacing(myr_walkers_of(p), row, steered[row].spacing);
  }
  uint32_t flags = listed & BIT(MYR_STEER_ARRIVE)  ? MYR_WALK_FLAG_DIRECT
                   : listed & BIT(MYR_STEER_MATCH) ? MYR_WALK_FLAG_FIELD
                                                   : 0U;
  if (!p->def.flies) /* a walk would arrive at any height */
    myr_step_walks(batch, (myr_walk_arguments){flags, &a[MYR_STEER_DESTINATION],
                                               &a[MYR_STEER_WITHIN], &a[MYR_STEER_PACK],
                                               &a[MYR_STEER_MATERIAL], &a[MYR_STEER_DIG]});
  for (uint32_t i = 0; i < batch->count; i++) /* a point that moves has been given afresh */
    if (steered[batch->rows[i]].flags & MYR_HAS_ARRIVED && myr_may_move(batch, i))
      batch->results[i] = MYR_SUCCEEDED;
}

static myr_status bind_steer(myr_population *p, myr_binding *b, const myr_bound_node *node,
                             myr_error *error) {
  uint32_t listed = node->arguments[MYR_STEER_LIST].choice;
  if (listed & MYR_WALKING_KINDS)
    MYR_TRY(myr_require_walkers(p, "follow_path' or 'follow_field", error));
  if (listed & BIT(MYR_STEER_FOLLOW_PATH))
    MYR_TRY(myr_reserve_routes(p, b, error));
  if (listed & BIT(MYR_STEER_MATCH))
    MYR_TRY(myr_reserve_flows(p, b, error));
  return myr_reserve_steering(
      p, b, node->host_task,
      listed & (BIT(MYR_STEER_SEPARATE) | BIT(MYR_STEER_ALIGN) | BIT(MYR_STEER_COHERE)), error);
}

static bool explain_steer(const myr_population *p, uint32_t row, const char *name, myr_text *text) {
  const myr_steered_body *body = myr_steerers_of(p)->body;
  myr_vec2 velocity = body ? myr_flat(body->velocity(p, row)) : myr_steered_of(p)[row].velocity;
  (void)name;
  myr_text_add(text, "%s",
               myr_length(velocity.x, velocity.z) < MYR_STILL_SPEED
                   ? "its steering behaviours cancel out, or ask for nothing"
               : p->def.host_moves ? "it wants to walk, and the game has not moved it"
                                   : "it is steering into a wall, or into others");
  return true;
}

static const myr_list_def behaviour_list = {kinds, MYR_STEER_TYPES, MYR_MAX_BEHAVIOURS, complain};
static const char *const steer_modes[] = {"forces", "context", NULL};
static const myr_argument_spec steer_arguments[] = {
    {.name = "behaviours", .type = MYR_ARGUMENT_TEXT, .choices = myr_list_marker},
    {.name = "mode", .type = MYR_ARGUMENT_TEXT, .text = "forces", .choices = steer_modes},
    RANGE("headings", 16),
    RANGE("max_force", MYR_USUAL_MAX_FORCE),
    RANGE("look_ahead", MYR_USUAL_RANGE),
    RANGE("smoothing", MYR_USUAL_SMOOTHING),
    POINT("point", "goal"),
    RANGE("within", 0.5F),
    {.name = "material", .type = MYR_ARGUMENT_TEXT, .choices = myr_material_marker},
    {.name = "dig", .type = MYR_ARGUMENT_NUMBER, .number = 1},
    {.name = "pack", .type = MYR_ARGUMENT_NUMBER, .number = 1}};

const myr_builtin_task myr_steer_task = {
    .def = {.name = "steer",
            .start = start_steer,
            .step = step_steer,
            .context = (void *)&behaviour_list,
            .arguments = steer_arguments,
            .argument_count = MYR_COUNT_OF(steer_arguments),
            .thread_safe = true},
    .help = {"Moves by a blend of steering behaviours, worked out on every tick.",
             {{.text = "The behaviours to blend."},
              {.text = "Add their forces, or choose the best of several headings."},
              {"How many headings the context mode chooses from.", MYR_MIN_HEADINGS,
               MYR_MAX_HEADINGS},
              {.text = "The greatest acceleration, in m/s a second."},
              {.text = "How far ahead it heeds walls and hazards, in metres."},
              {.text = "Seconds over which the context mode turns to a new heading."},
              {.text = "Where to go."},
              {.text = "How near counts as there, in metres."},
              {.text = "Go to the nearest cell of this material instead."},
              {.text = "Whether the field may lead through walls that it can dig."},
              {.text = "Whether meeting those who rest there also counts as arriving."}}},
    .bind = bind_steer,
    .explain_stillness = explain_steer};
