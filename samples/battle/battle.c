/* The battle's rules: blows, deaths, and when the generals think. */
#include "samples/battle/rules.h"

#define PLANNING_SECONDS 0.25F
#define SOLDIER_RADIUS 0.3F

/* A corpse is in nobody's way. No population is left in this category, so nobody sees it. */
static void kill_member(myr_world *world, myr_subject victim) {
  static const float none = 0;
  myr_member_body corpse = {.size = sizeof corpse, .layers = 0, .category = MYR_CATEGORY_MEMBER};
  myr_population_id population = myr_member_population(world, victim);
  myr_members_set_body(world, &victim, 1, MYR_BODY_LAYERS | MYR_BODY_CATEGORY | MYR_BODY_SEES,
                       &corpse);
  myr_world_write_facts(world, &victim, 1, "resting", &none);
  myr_group_leave(world, &victim, 1);
  units_of(world, population)[myr_member_row(world, victim)].is_selected = false;
  battle_of(world)->fallen[side_of(world, population)]++;
}

/* Health runs from 0 to 1 for everybody, so a larger body takes less of it from one blow. */
static bool wound(myr_world *world, myr_subject victim, float radius, float damage) {
  float health = 0, size = radius / SOLDIER_RADIUS;
  if (myr_world_read_facts(world, &victim, 1, "health", &health) != MYR_OK || health <= 0)
    return false;
  health -= damage / (size * size);
  myr_world_write_facts(world, &victim, 1, "health", &health);
  if (health <= 0)
    kill_member(world, victim);
  return true;
}

static void strike(const myr_task_batch *batch) {
  enum { AT, DAMAGE, REACH, PUSH };
  const myr_members *self = myr_task_members(batch);
  myr_world *world = self->world;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *at = &batch->arguments[AT].places[i];
    uint32_t row = batch->rows[i];
    float reach = batch->arguments[REACH].numbers[i], push = batch->arguments[PUSH].numbers[i];
    myr_member_body body;
    bool hits = at->known &&
                myr_member_get_body(world, at->subject, &body, sizeof body) == MYR_OK &&
                metres_between(place_of(self, row), at->position) <=
                    reach + self->radius[row] + body.radius &&
                wound(world, at->subject, body.radius, batch->arguments[DAMAGE].numbers[i]);
    batch->results[i] = hits ? MYR_SUCCEEDED : MYR_FAILED;
    if (!hits)
      continue;
    battle_unit *unit = (battle_unit *)batch->columns[UNIT_COLUMN] + row;
    unit->struck = at->position;
    unit->struck_at = (float)myr_world_seconds(world);
    ((myr_subject *)batch->columns[VICTIM_COLUMN])[row] = at->subject;
    if (push > 0)
      myr_world_blast(world, (myr_blast){place_of(self, row), self->radius[row] + reach * 3, push,
                                         body.category});
  }
}

/* Giants have one more than the rest. */
static void set_priority(const myr_task_batch *batch, int32_t change) {
  const myr_members *self = myr_task_members(batch);
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_subject subject = myr_members_subject(self, batch->rows[i]);
    myr_member_body body = {.size = sizeof body,
                            .priority = change + (self->radius[batch->rows[i]] > SOLDIER_RADIUS)};
    myr_members_set_body(self->world, &subject, 1, MYR_BODY_PRIORITY, &body);
  }
}

/* The brain runs this beside its retreat, so that the ranks part for it. */
static void claim_way(const myr_task_batch *batch) {
  set_priority(batch, 1);
}

static void give_way_again(const myr_task_batch *batch) {
  set_priority(batch, 0);
}

static void tick(myr_world *world, float dt) {
  battle_state *state = battle_of(world);
  if (!state->has_deployed)
    battle_deploy(world);
  state->has_deployed = true;
  state->since_planning += dt;
  if (state->since_planning < PLANNING_SECONDS)
    return;
  state->since_planning = 0;
  battle_plan(world);
}

static void adjust(myr_population_def *def) {
  def->changes_bodies = true;
  def->events = 0;
}

static const myr_argument_spec strike_arguments[] = {
    {.name = "at", .type = MYR_ARGUMENT_POINT, .text = "target"},
    {.name = "damage", .type = MYR_ARGUMENT_AMOUNT, .number = 0.1F},
    {.name = "reach", .type = MYR_ARGUMENT_AMOUNT, .number = 1},
    {.name = "push", .type = MYR_ARGUMENT_AMOUNT}};

static const myr_task_def tasks[] = {
    {.size = sizeof *tasks,
     .name = "strike",
     .step = strike,
     .arguments = strike_arguments,
     .argument_count = 4},
    {.size = sizeof *tasks, .name = "make_way", .start = claim_way, .cancel = give_way_again}};

static const myr_column_spec columns[] = {{"unit", MYR_COLUMN_BYTES, sizeof(battle_unit), NULL},
                                          {"victim", MYR_COLUMN_SUBJECT, 0, NULL}};

static const myr_control controls[] = {
    {"Attack", "Drag to select blue units. Click to send them, fighting on the way.", true},
    {"March", "Drag to select blue units. Click to send them, past any enemy.", true},
    {"Hold", "The selection stands its ground, and strikes whoever comes within reach.", false},
    {"Block", "The selection forms a square.", false},
    {"Line", "The selection forms three ranks.", false},
    {"Wedge", "The selection forms a wedge.", false},
    {"Ring", "The selection forms a ring.", false}};

const myr_game battle_game = {.size = sizeof battle_game,
                              .name = "battle",
                              .tasks = tasks,
                              .task_count = sizeof tasks / sizeof *tasks,
                              .columns = columns,
                              .column_count = sizeof columns / sizeof *columns,
                              .state_size = sizeof(battle_state),
                              .adjust = adjust,
                              .tick = tick,
                              .draw = battle_draw,
                              .figures = battle_figures,
                              .controls = controls,
                              .control_count = sizeof controls / sizeof *controls,
                              .control = battle_command,
                              .select = battle_select};
