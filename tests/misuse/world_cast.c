/* The host's brains, tasks and populations. */
#include "host.h"

/* The parameters and the facts, which may hold anything, reach every argument of these tasks. */
#define DECLARED                                                                                   \
  "{`parameters`: {`p`: 2, `q`: 1}, `facts`: {`gold`: 1, `spot`: [9, 9], `friend`: null, "         \
  "`need`: {`per_second`: `p * gold`, `range`: [0, 9]}}, "
#define FOR_A_WHILE(tasks)                                                                         \
  DECLARED "`root`: {`type`: `timeout`, `seconds`: `q + 1`, `do`: {`type`: `random`, "             \
           "`children`: [" tasks "]}}}"
#define STEER(keys, behaviours)                                                                    \
  "{`type`: `steer`, `max_force`: `p * 9`, `look_ahead`: `gold`, " keys                            \
  "`behaviours`: [" behaviours "]}"
#define FLOCK                                                                                      \
  STEER("", "{`type`: `separate`, `range`: `p`, `weight`: `q`}, {`type`: `align`, `range`: `q`}, " \
            "{`type`: `cohere`, `weight`: `gold`}, {`type`: `pursue`, `point`: `friend`}, "        \
            "{`type`: `arrive`, `point`: `spot`, `range`: `p`}, {`type`: `wander`}")
#define PERCH                                                                                      \
  "{`type`: `perch`, `range`: `p * 20`, `tags`: `q`, `nearness`: `gold`, `company`: `p`, "         \
  "`threat`: `spot`, `threat_range`: `q`}, {`type`: `leave_perch`}"
#define FEEL                                                                                       \
  STEER("`mode`: `context`, `smoothing`: `q`, ",                                                   \
        "{`type`: `avoid`, `point`: `spot`, `radius`: `p`}, {`type`: `avoid_walls`}, {`type`: "    \
        "`avoid_hazards`, `weight`: `q`}, {`type`: `follow_field`, `point`: `spot`, `within`: "    \
        "`p`}, {`type`: `evade`, `from`: `friend`, `range`: `gold`}")

static const char *const wild_walker = FOR_A_WHILE(
    FLOCK
    "," PERCH "," FEEL ", {`type`: `patrol`, `radius`: `p * 4`, `around`: `spot`},"
    "{`type`: `move_to`, `point`: `spot`, `within`: `p`},"
    "{`type`: `move_to`, `point`: `friend`, `within`: `q`, `route`: `field`},"
    "{`type`: `move_to`, `point`: `spot`, `route`: `direct`},"
    "{`type`: `use`, `place`: `till`, `own`: `q - 1`}, {`type`: `use`, `at`: `counter`},"
    "{`type`: `use`, `at`: `spot`, `do`: {`type`: `move_to`, `point`: `friend`}},"
    "{`type`: `flee`, `from`: `spot`, `distance`: `p * 4`},"
    "{`type`: `tell`, `message`: `help`, `about`: `friend`, `range`: `p * 9`, "
    "`group`: true}, {`type`: `tell`, `message`: `calm`, `group`: `van`},"
    "{`type`: `tell`, `message`: `help`, `range`: `p * 9`},"
    "{`type`: `set`, `facts`: {`gold`: `friend.gold + told(help) - told(calm) + claims(friend) + "
    "hidden(spot, candidate) + distance(spot, self) / gap(friend) - need`, `spot`: `about`}},"
    "{`type`: `keep_formation`}, {`type`: `keep_formation`}, {`type`: `move_to`, `point`: `slot`},"
    "{`type`: `remember`, `as`: `friend`}, {`type`: `follow_leader`, `copy`: `spot`}");
static const char *const wild_flyer =
    FOR_A_WHILE(FLOCK "," PERCH ", {`type`: `raise_alarm`, `from`: `spot`}");
static const char *const worker =
    DECLARED "`root`: {`type`: `parallel`, `children`: [{`type`: `work`, `pay`: `p`}, {`type`: "
             "`timeout`, `seconds`: `q`, `do`: {`type`: `work`}}]}}";

enum { FIRST_FLYING_BRAIN = 5 };

void load_host_brains(void) {
  game.brains[0] = load_fixture_brain("villager.brain.json");
  game.brains[1] = load_fixture_brain("digger.brain.json");
  game.brains[2] = load_brain(wild_walker);
  game.brains[3] = load_brain(wild_walker);
  game.brains[4] = load_brain(worker);
  game.brains[5] = load_fixture_brain("bird.brain.json");
  game.brains[6] = load_brain(wild_flyer);
}

void call_back(void) {
  if (game.depth >= 3 || !one_in(4))
    return;
  game.depth++;
  make_any_call();
  game.depth--;
}

static void work(const myr_task_batch *batch) {
  bool was_in_a_task = game.is_in_a_task;
  game.is_in_a_task = batch->context != NULL;
  EXPECT(CALL(myr_task_members, batch)->world == game.world);
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_walk walk = {any_position(), any_float(0, 2), any_whole(0, 63), any_whole(0, MATERIALS)};
    float draw = CALL(myr_task_random, batch, any_whole(i, i), any_whole(0, 3));
    EXPECT(draw >= 0 && draw < 1 && batch->dt[i] >= 0);
    EXPECT(!batch->arguments || isfinite(batch->arguments[0].numbers[i]));
    EXPECT(CALL(myr_task_walk, batch, any_whole(i, i), one_in(4) ? &walk : NULL) <= MYR_FAILED);
    batch->results[i] = (myr_result)(one_in(9) ? any_whole(1, 2) : MYR_RUNNING);
  }
  call_back();
  game.is_in_a_task = was_in_a_task;
}

static const myr_argument_spec pay = {"pay", MYR_ARGUMENT_NUMBER, .number = 1};
static const myr_task_def tasks[] = {
    {sizeof *tasks, "work", work, work, work, NULL, &pay, 1, 4, MYR_CAPABILITY_FIELDS},
    {sizeof *tasks, "work", work, work, work, &game, &pay, 1, 4, .thread_safe = true}};

void give_host_tasks(void *context, myr_population_def *def) {
  def->tasks = tasks;
  def->task_count = 1;
}

static myr_status start_game(myr_world *world, myr_error *error) {
  game.world = world;
  forget_positions();
  for (uint32_t i = 0; i < 9; i++)
    call_back();
  return MYR_OK;
}

static void tick_game(myr_world *world, float dt) {
  check_tick();
  call_back();
}

myr_game host_rules(void) {
  myr_game rules = *village_game();
  rules.tasks = tasks;
  rules.start = start_game;
  rules.tick = tick_game;
  return rules;
}

static myr_trait any_trait(float low, float high) {
  static float choices[3];
  if (!one_in(9)) {
    float least = any_float(low, high);
    return (myr_trait){.low = least, .high = one_in(2) ? least : any_float(high, high)};
  }
  fill_column(choices, COUNT_OF(choices), 0.2F, 0.9F);
  return (myr_trait){.choices = OR_NULL(choices), .choice_count = COUNT_OF(choices)};
}

/* One at a time, or hardly a definition would pass. */
static void vary(myr_population_def *def) {
  switch (below(28)) {
  case 0: def->size = any_size(sizeof *def); break;
  case 1: def->spawn = any_area(); break;
  case 2: def->radius = any_trait(0.1F, 1.2F); break;
  case 3: def->speed = any_trait(0, 30); break;
  case 4: def->sight = def->hearing = any_trait(0, 30); break;
  case 5: def->think_interval = any_float(0, 0.5F); break;
  case 6: def->parameter_capacity = any_whole(0, 2), def->history_capacity = any_whole(0, 3); break;
  case 7: def->category = any_whole(1, 2), def->sees = any_whole(0, 3); break;
  case 8: def->field_of_view = any_float(0.5F, 6); break;
  case 9: def->memory_capacity = any_whole(1, 4), def->memory_seconds = any_float(0, 3); break;
  case 10: def->ray_capacity = any_whole(1, 9); break;
  case 11:
    def->has_own_sight_budget = true;
    def->perception_budget = any_whole(0, 3), def->ray_budget = any_whole(0, 3);
    break;
  case 12: def->avoidance = (myr_avoidance)any_whole(0, MYR_AVOID_ANTICIPATE); break;
  case 13: def->route_capacity = any_whole(0, 3), def->route_points = any_whole(2, 4); break;
  case 14: def->dig_rate = any_float(0, 50); break;
  case 15: def->priority = (int32_t)any_whole(0, 2), def->mass = any_float(0, 200); break;
  case 16:
    def->tiers = (myr_tier_limits){any_float(0, 9), any_float(9, 20), any_float(0, 2)};
    break;
  case 17: def->mid_slowdown = any_float(1, 3), def->far_slowdown = any_float(1, 5); break;
  case 18: def->feeler = any_float(0, 3), def->leader_range = any_float(0, 9); break;
  case 19: def->flight_low = any_vector(1), def->flight_high = any_position(); break;
  case 20: def->alarm_range = any_float(0, 9); break;
  case 21: def->events = any_whole(0, 1023), def->layers = any_whole(0, 3); break;
  case 22: def->goal = any_position(), def->has_goal = true; break;
  case 23: def->spawn_low = any_float(-1, 3), def->spawn_high = any_float(3, 6); break;
  case 24: def->keys = any_keys(); break;
  case 25: def->acceleration = any_float(0, 9); break;
  case 26: def->turn_rate = any_float(0, 9); break;
  default: def->capacity = any_whole(def->count, MOST_MEMBERS);
  }
}

void add_any_population(void) {
  static const char *const names[] = {"a", "b", "c", "d", "e", "hosted", "hosted too"};
  myr_column_spec columns[] = {{"p", MYR_COLUMN_FLOAT},
                               {"spot", MYR_COLUMN_POINT, 0, &(myr_vec3[]){any_position()}},
                               {any_name("z"), (myr_column_type)any_whole(0, 4), any_whole(1, 9)}};
  myr_placement placement = {.position = any_position()};
  myr_population_def def;
  bool is_actor = one_in(5);
  if (is_actor)
    CALL(myr_actor_def_init, &def, sizeof def);
  else
    CALL(myr_population_def_init, &def, sizeof def);
  uint32_t brain = below(BRAINS);
  def.name = any_name(PICK(names));
  def.host_moves = def.name && strstr(def.name, "hosted");
  def.brain = OR_NULL(game.brains[brain]);
  def.flies = (brain >= FIRST_FLYING_BRAIN) != is_bad_turn();
  def.takes_perches = !is_bad_turn();
  def.changes_bodies = !one_in(3);
  def.largest_radius = def.changes_bodies || is_bad_turn() ? any_float(0, 0.5F) : 0;
  def.ignores_unforeseen = one_in(4);
  def.tasks = OR_NULL(&PICK(tasks));
  def.task_count = 1;
  def.columns = OR_NULL(columns);
  def.column_count = below(COUNT_OF(columns) + 1);
  def.placements = OR_NULL(&placement);
  def.placement_count = one_in(4);
  def.capacity = MOST_MEMBERS;
  def.count = 2 + below(5);
  def.ray_capacity = 16;
  def.sees |= MYR_CATEGORY_MEMBER;
  for (uint32_t changes = below(9); changes; changes--)
    vary(&def);
  if (is_actor)
    ON_WORLD(myr_world_add_actor, game.world, OR_NULL(&def), any_position(),
             OR_NULL(game.subjects));
  else
    ON_WORLD(myr_world_add_population, game.world, OR_NULL(&def), OR_NULL(game.populations));
}
