/* Reading a scene's actors and populations. */
#include "base/hash.h"
#include "myriad/commands.h"
#include "scene/scene.h"
#include "view/ground.h"
#include "view/population.h"
#include "view/talk.h"

#include <string.h>

#define BODY_KEYS                                                                                  \
  "name", "brain", "parameters", "goal", "radius", "speed", "sight", "hearing", "think_interval",  \
      "avoidance", "sees", "field_of_view_degrees", "memory", "memory_seconds", "budgets",         \
      "parameter_capacity", "history_capacity", "dig_rate", "mass", "priority", "layers", "tiers", \
      "feeler", "leader_range", "ignores_unforeseen", "flight", "takes_perches", "keys",           \
      "acceleration", "turn_rate", "turn_rate_degrees", "changes_bodies", "largest_radius",        \
      "facts"

enum { MAX_CHOICES = 4096 };

static myr_status read_trait(myr_scene_reader *r, const myr_json *value, float low, float high,
                             myr_trait *trait) {
  static const char *const keys[] = {"between", "one_of", NULL};
  if (!value || value->type == MYR_JSON_NUMBER) {
    MYR_TRY(myr_read_float(&r->json, value, low, high, &trait->low));
    trait->high = trait->low;
    return MYR_OK;
  }
  if (value->type != MYR_JSON_OBJECT)
    return myr_reject_type(&r->json, value,
                           "a number, {\"between\": [a, b]} or {\"one_of\": [...]}");
  MYR_TRY(myr_expect_keys(&r->json, value, keys));
  const myr_json *between = myr_json_get(value, "between"), *one_of = myr_json_get(value, "one_of");
  const myr_json *list = between ? between : one_of;
  if (!list || (between && one_of))
    return myr_reject(&r->json, value, "'%s' needs either 'between' or 'one_of'", value->key);
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_ARRAY));
  if (between ? list->count != 2 : !list->count || list->count > MAX_CHOICES)
    return myr_reject(&r->json, list, "'%s' needs %s numbers", list->key,
                      between ? "two" : "from 1 to 4096");
  float *numbers = MYR_TAKE(&r->scratch, float, list->count);
  if (!numbers)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(item, list) {
    MYR_TRY(myr_read_float(&r->json, item, low, high, &numbers[item->index]));
  }
  if (between && numbers[0] > numbers[1])
    return myr_reject(&r->json, list, "'between' needs the lower number first");
  *trait = between ? (myr_trait){numbers[0], numbers[1], NULL, 0}
                   : (myr_trait){0, 0, numbers, list->count};
  return MYR_OK;
}

static const myr_json *find_named(const myr_json *list, const char *name) {
  MYR_JSON_EACH(entry, list) {
    const myr_json *value = myr_json_get(entry, "name");
    if (value && value->text && strcmp(value->text, name) == 0)
      return entry;
  }
  return NULL;
}

/* Whoever is named in a "sees", "for" or "from" list has a category of its own. Gives 0 for the
 * others. */
static uint32_t own_category(const myr_scene_reader *r, const char *name) {
  for (uint32_t i = 0; i < r->watched_count; i++)
    if (strcmp(r->watched[i], name) == 0)
      return (uint32_t)MYR_CATEGORY_MEMBER << (i + 1);
  return 0;
}

static myr_status add_watched(myr_scene_reader *r, const myr_json *item, const char *purpose) {
  const myr_json *lists[] = {myr_json_get(r->document, "actors"),
                             myr_json_get(r->document, "populations")};
  const char *name = "";
  MYR_TRY(myr_read_name(&r->json, item, &name));
  if (strcmp(name, "actors") == 0 || own_category(r, name))
    return MYR_OK;
  if (!find_named(lists[0], name) && !find_named(lists[1], name)) {
    myr_suggestion suggestion = myr_suggestion_make(name);
    myr_suggestion_offer(&suggestion, "actors");
    for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
      MYR_JSON_EACH(entry, lists[i]) {
        const myr_json *value = myr_json_get(entry, "name");
        if (value && value->text)
          myr_suggestion_offer(&suggestion, value->text);
      }
    return myr_reject(&r->json, item, "there is no actor or population '%s' %s%s", name, purpose,
                      myr_suggestion_hint(&suggestion));
  }
  if (r->watched_count == MYR_COUNT_OF(r->watched))
    return myr_reject(
        &r->json, item,
        "at most %u actors and populations can be named in 'sees', 'for', 'from' and 'hidden_from'",
        r->watched_count);
  r->watched[r->watched_count++] = name;
  r->actor_categories |= find_named(lists[0], name) ? own_category(r, name) : 0;
  return MYR_OK;
}

static myr_status collect_watched(myr_scene_reader *r, const myr_json *list) {
  MYR_JSON_EACH(entry, list) {
    MYR_TRY(myr_expect(&r->json, myr_json_get(entry, "sees"), MYR_JSON_ARRAY));
    MYR_JSON_EACH(item, myr_json_get(entry, "sees")) {
      MYR_TRY(add_watched(r, item, "to see"));
    }
  }
  return MYR_OK;
}

static myr_status add_all_watched(myr_scene_reader *r, const myr_json *list, const char *purpose) {
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_ARRAY));
  MYR_JSON_EACH(item, list) {
    MYR_TRY(add_watched(r, item, purpose));
  }
  return MYR_OK;
}

static myr_status add_heeders(myr_scene_reader *r, const myr_json *zone) {
  return add_all_watched(r, myr_json_get(zone, "for"), "to heed this cost");
}

static myr_status collect_heeders(myr_scene_reader *r) {
  MYR_JSON_EACH(entry, myr_json_get(r->document, "costs")) {
    MYR_TRY(add_heeders(r, entry));
  }
  MYR_JSON_EACH(entry, myr_json_get(r->document, "events")) {
    MYR_TRY(add_heeders(r, myr_json_get(entry, "to")));
    MYR_TRY(add_all_watched(r, myr_json_get(entry, "hidden_from"), "to hide this wave from"));
  }
  return MYR_OK;
}

static myr_status collect_sources(myr_scene_reader *r) {
  MYR_JSON_EACH(layer, myr_json_get(r->document, "influence")) {
    MYR_JSON_EACH(item, myr_json_get(layer, "from")) {
      MYR_TRY(add_watched(r, item, "to have this influence"));
    }
  }
  return MYR_OK;
}

uint32_t myr_scene_categories(const myr_scene_reader *r, const myr_json *names) {
  uint32_t categories = 0;
  MYR_JSON_EACH(item, names) {
    categories |=
        strcmp(item->text, "actors") == 0 ? r->actor_categories : own_category(r, item->text);
  }
  return categories;
}

static void set_categories(const myr_scene_reader *r, const myr_json *sees,
                           myr_population_def *def) {
  def->category = own_category(r, def->name) ? own_category(r, def->name) : def->category;
  def->sees = sees ? myr_scene_categories(r, sees) : r->actor_categories;
}

static myr_status read_senses(myr_scene_reader *r, const myr_json *json, myr_population_def *def) {
  static const char *const keys[] = {"perception", "rays", NULL};
  const myr_reader *in = &r->json;
  const myr_json *budgets = myr_json_get(json, "budgets");
  float degrees = 360;
  MYR_TRY(read_trait(r, myr_json_get(json, "sight"), 0, MYR_MAX_COORDINATE, &def->sight));
  MYR_TRY(read_trait(r, myr_json_get(json, "hearing"), 0, MYR_MAX_COORDINATE, &def->hearing));
  set_categories(r, myr_json_get(json, "sees"), def);
  MYR_TRY(myr_read_float(in, myr_json_get(json, "field_of_view_degrees"), 0, 360, &degrees));
  MYR_TRY(
      myr_read_count(in, myr_json_get(json, "memory"), 1, MYR_MAX_MEMORY, &def->memory_capacity));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "memory_seconds"), 0, 10000, &def->memory_seconds));
  MYR_TRY(myr_expect_keys(in, budgets, keys));
  MYR_TRY(myr_read_count(in, myr_json_get(budgets, "perception"), 0, MYR_UNLIMITED,
                         &def->perception_budget));
  MYR_TRY(myr_read_count(in, myr_json_get(budgets, "rays"), 0, MYR_UNLIMITED, &def->ray_budget));
  def->has_own_sight_budget = budgets != NULL;
  def->field_of_view = degrees / 180 * MYR_PI;
  if (!myr_json_get(json, "brain") || myr_view_trait_bounds(&def->sight).high == 0)
    def->sees = 0;
  return MYR_OK;
}

static myr_status read_goal(const myr_scene_reader *r, const myr_json *json, float radius,
                            myr_vec3 *goal, bool *has_goal) {
  *has_goal = myr_json_get(json, "goal") != NULL;
  MYR_TRY(myr_read_point(&r->json, myr_json_get(json, "goal"), goal));
  if (*has_goal && r->def->map_path)
    *goal = myr_scene_on_ground(r->scene, *goal, radius);
  return MYR_OK;
}

static myr_status read_manners(const myr_reader *in, const myr_json *json,
                               myr_population_def *def) {
  const myr_json *layers = myr_json_get(json, "layers"), *priority = myr_json_get(json, "priority");
  double rank = 0;
  MYR_TRY(myr_read_float(in, myr_json_get(json, "mass"), 0.001F, 1e9F, &def->mass));
  MYR_TRY(myr_read_double(in, priority, -1e6, 1e6, &rank));
  def->priority = (int32_t)rank;
  if (priority && def->priority != rank)
    return myr_reject(in, priority, "'priority' must be a whole number");
  MYR_TRY(myr_expect(in, layers, MYR_JSON_ARRAY));
  def->layers = layers ? 0 : def->layers;
  MYR_JSON_EACH(item, layers) {
    uint32_t layer = 0;
    MYR_TRY(myr_read_count(in, item, 0, 31, &layer));
    def->layers |= 1U << layer;
  }
  return MYR_OK;
}

static myr_status read_body_changes(const myr_reader *in, const myr_json *json,
                                    myr_population_def *def) {
  const myr_json *changes = myr_json_get(json, "changes_bodies");
  MYR_TRY(myr_expect(in, changes, MYR_JSON_BOOLEAN));
  def->changes_bodies = changes && changes->number != 0;
  return myr_read_float(in, myr_json_get(json, "largest_radius"), 0, 1000, &def->largest_radius);
}

static myr_status read_facts(myr_scene_reader *r, const myr_json *json, myr_population_def *def) {
  const myr_json *list = myr_json_get(json, "facts");
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_OBJECT));
  if (!list)
    return MYR_OK;
  if (!myr_json_get(json, "brain"))
    return myr_reject_key(&r->json, list, "'facts' needs a 'brain' that declares them");
  myr_starting_fact *facts = MYR_TAKE(&r->scratch, myr_starting_fact, list->count);
  if (!facts)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(entry, list) {
    myr_starting_fact *fact = &facts[entry->index];
    fact->name = entry->key;
    if (entry->type == MYR_JSON_BOOLEAN)
      fact->value.low = fact->value.high = (float)entry->number;
    else
      MYR_TRY(read_trait(r, entry, -MYR_VERY_LARGE, MYR_VERY_LARGE, &fact->value));
  }
  def->facts = facts;
  def->fact_count = list->count;
  return MYR_OK;
}

static myr_status read_tiers(const myr_reader *in, const myr_json *json, myr_population_def *def) {
  static const char *const keys[] = {"near",         "mid",          "hysteresis",
                                     "mid_slowdown", "far_slowdown", NULL};
  float *values[] = {&def->tiers.near_end, &def->tiers.mid_end, &def->tiers.hysteresis,
                     &def->mid_slowdown, &def->far_slowdown};
  MYR_TRY(myr_expect_keys(in, json, keys));
  for (uint32_t i = 0; keys[i]; i++)
    MYR_TRY(myr_read_float(in, myr_json_get(json, keys[i]), i < 3 ? 0 : 1,
                           i < 3 ? MYR_MAX_COORDINATE : 1000, values[i]));
  return MYR_OK;
}

static myr_status read_near_senses(const myr_reader *in, const myr_json *json,
                                   myr_population_def *def) {
  const myr_json *ignores = myr_json_get(json, "ignores_unforeseen");
  MYR_TRY(myr_expect(in, ignores, MYR_JSON_BOOLEAN));
  def->ignores_unforeseen = ignores && ignores->number != 0;
  MYR_TRY(myr_read_float(in, myr_json_get(json, "feeler"), 0, 100, &def->feeler));
  return myr_read_float(in, myr_json_get(json, "leader_range"), 0, 1000, &def->leader_range);
}

static myr_status read_limits(const myr_reader *in, const myr_json *json, myr_population_def *def) {
  enum { MOST_RADIANS = 25 };
  const myr_json *radians = myr_json_get(json, "turn_rate"),
                 *degrees = myr_json_get(json, "turn_rate_degrees");
  if (radians && degrees)
    return myr_reject(in, degrees, "give either 'turn_rate' or 'turn_rate_degrees', not both");
  if (radians && radians->type == MYR_JSON_NUMBER && radians->number > MOST_RADIANS)
    return myr_reject(in, radians,
                      "'turn_rate' is in radians a second, up to %d; for degrees, write "
                      "'turn_rate_degrees'",
                      MOST_RADIANS);
  MYR_TRY(myr_read_float(in, degrees, 0, 3600, &def->turn_rate));
  def->turn_rate *= MYR_PI / 180;
  MYR_TRY(myr_read_float(in, radians, 0, MOST_RADIANS, &def->turn_rate));
  return myr_read_float(in, myr_json_get(json, "acceleration"), 0, 1e6F, &def->acceleration);
}

static myr_status read_body(myr_scene_reader *r, const myr_json *json, myr_population_def *def) {
  static const char *const avoidances[] = {"none", "contact", "anticipate", NULL};
  const myr_json *name;
  uint32_t avoidance = def->avoidance;
  float widest = myr_terrain_cell_size(myr_world_terrain(r->scene->world)) * MYR_MAX_BODY_CELLS / 2;
  MYR_TRY(myr_require(&r->json, json, "name", &name));
  MYR_TRY(myr_read_name(&r->json, name, &def->name));
  if (myr_world_find_population(r->scene->world, def->name).generation)
    return myr_reject(&r->json, name, "the name '%s' is already taken", def->name);
  MYR_TRY(read_trait(r, myr_json_get(json, "radius"), 0.001F, myr_min(widest, 1000), &def->radius));
  MYR_TRY(read_trait(r, myr_json_get(json, "speed"), 0, MYR_MAX_SPEED, &def->speed));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(json, "think_interval"), 0, 3600,
                         &def->think_interval));
  MYR_TRY(myr_read_choice(&r->json, myr_json_get(json, "avoidance"), avoidances, &avoidance));
  MYR_TRY(read_goal(r, json, def->radius.high, &def->goal, &def->has_goal));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(json, "dig_rate"), 0, 1e9F, &def->dig_rate));
  MYR_TRY(read_manners(&r->json, json, def));
  MYR_TRY(read_body_changes(&r->json, json, def));
  MYR_TRY(read_facts(r, json, def));
  MYR_TRY(read_limits(&r->json, json, def));
  MYR_TRY(myr_read_keys(r, myr_json_get(json, "keys"), &def->keys));
  MYR_TRY(read_tiers(&r->json, myr_json_get(json, "tiers"), def));
  MYR_TRY(read_near_senses(&r->json, json, def));
  MYR_TRY(myr_read_flight(r, json, def));
  def->avoidance = (myr_avoidance)avoidance;
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "parameter_capacity"), 0,
                         MYR_MAX_PARAMETER_CAPACITY, &def->parameter_capacity));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "history_capacity"), 0,
                         MYR_MAX_HISTORY_CAPACITY, &def->history_capacity));
  return read_senses(r, json, def);
}

static myr_status read_start(myr_scene_reader *r, const myr_json *json,
                             const myr_population_def *def, myr_placement *start) {
  const myr_json *value, *facing = myr_json_get(json, "facing_degrees");
  myr_vec3 *position = &start->position;
  bool anywhere;
  float radius = myr_view_trait_bounds(&def->radius).high;
  MYR_TRY(myr_require(&r->json, json, "position", &value));
  MYR_TRY(myr_read_position(r, value, position, &anywhere));
  MYR_TRY(myr_read_float(&r->json, facing, -360, 360, &start->facing));
  start->facing *= MYR_PI / 180;
  start->has_facing = facing != NULL;
  if (anywhere)
    *position = myr_scene_anywhere(r->scene, myr_hash_string(json->index, def->name), radius);
  else if (r->def->map_path ||
           (!def->host_moves && !def->flies && myr_leaves_implied_wall(r, value, *position)))
    *position = myr_scene_on_ground(r->scene, *position, radius);
  myr_status status =
      myr_view_check_placement(def, myr_world_terrain(r->scene->world), start, &r->cause);
  return myr_scene_blame(r, value, status, &r->cause);
}

static myr_status read_actor(myr_scene_reader *r, const myr_json *json) {
  static const char *const keys[] = {BODY_KEYS, "position", "facing_degrees", NULL};
  myr_world *world = r->scene->world;
  myr_population_def def;
  myr_placement start = {0};
  myr_subject actor;
  myr_actor_def_init(&def, sizeof def);
  MYR_TRY(myr_expect_keys(&r->json, json, keys));
  if (!myr_json_get(json, "brain")) { /* a marker that only events move */
    def.host_moves = true;
    def.avoidance = MYR_AVOID_NONE;
  }
  MYR_TRY(read_body(r, json, &def));
  MYR_TRY(read_start(r, json, &def, &start));
  myr_equip_for_game(r, &def);
  myr_status status = myr_world_add_actor(world, &def, start.position, &actor);
  if (status == MYR_OK && start.has_facing)
    status = myr_member_face(world, actor, start.facing);
  return myr_scene_blame(r, json, status, myr_world_error(world));
}

static myr_status read_members(myr_scene_reader *r, const myr_json *list, myr_population_def *def) {
  static const char *const keys[] = {"position", "goal", "facing_degrees", NULL};
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_ARRAY));
  myr_placement *placements = MYR_TAKE(&r->scratch, myr_placement, list->count);
  if (!placements)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(member, list) {
    myr_placement *placement = &placements[member->index];
    MYR_TRY(myr_expect_keys(&r->json, member, keys));
    MYR_TRY(read_start(r, member, def, placement));
    MYR_TRY(read_goal(r, member, def->radius.high, &placement->goal, &placement->has_goal));
  }
  def->placements = placements;
  def->count = def->placement_count = list->count;
  return MYR_OK;
}

static bool is_wave(const myr_json *event) {
  const myr_json *type = myr_json_get(event, "type");
  return type && type->text && strcmp(type->text, "wave") == 0;
}

/* Makes room for all its waves at once. */
static myr_status add_waves(const myr_scene_reader *r, myr_population_def *def) {
  MYR_JSON_EACH(event, myr_json_get(r->document, "events")) {
    const myr_json *target = myr_json_get(event, "population");
    uint32_t count = 0;
    if (!is_wave(event) || !target || !target->text || strcmp(target->text, def->name) != 0)
      continue;
    if (myr_json_get(event, "every"))
      return myr_reject(&r->json, event, "this wave repeats, so give '%s' a 'capacity'", def->name);
    MYR_TRY(myr_read_count(&r->json, myr_json_get(event, "count"), 0, MYR_MAX_CAPACITY, &count));
    def->capacity = myr_min_u32(def->capacity + count, MYR_MAX_CAPACITY);
  }
  return MYR_OK;
}

static uint32_t largest_resize(const myr_scene_reader *r, const char *name) {
  double largest = 0;
  MYR_JSON_EACH(event, myr_json_get(r->document, "events")) {
    const myr_json *target = myr_json_get(event, "population"),
                   *count = myr_json_get(event, "count");
    if (target && target->text && count && !is_wave(event) && strcmp(target->text, name) == 0 &&
        count->number > largest)
      largest = count->number;
  }
  return largest <= MYR_MAX_CAPACITY ? (uint32_t)largest : 0;
}

static myr_status read_size(myr_scene_reader *r, const myr_json *json, myr_population_def *def) {
  const myr_json *count = myr_json_get(json, "count"), *members = myr_json_get(json, "members");
  if (count && members)
    return myr_reject_key(&r->json, members, "a population takes 'count' or 'members', not both");
  if (members)
    MYR_TRY(read_members(r, members, def));
  MYR_TRY(myr_read_count(&r->json, count, 0, MYR_MAX_CAPACITY, &def->count));
  def->capacity = myr_max_u32(def->count, largest_resize(r, def->name));
  if (!myr_json_get(json, "capacity"))
    MYR_TRY(add_waves(r, def));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "capacity"), 0, MYR_MAX_CAPACITY,
                         &def->capacity));
  if (def->count > def->capacity)
    return myr_reject(&r->json, count ? count : json, "%u members are more than the capacity of %u",
                      def->count, def->capacity);
  if (r->def->has_count && json->index == 0) {
    r->scene->has_own_count = def->count == r->def->count;
    def->count = r->def->count;
  }
  def->capacity = myr_max_u32(myr_max_u32(def->capacity, def->count), 1);
  return MYR_OK;
}

static myr_status read_population(myr_scene_reader *r, const myr_json *json) {
  static const char *const keys[] = {BODY_KEYS, "capacity",       "count",        "spawn",
                                     "members", "route_capacity", "route_points", NULL};
  myr_world *world = r->scene->world;
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);

  MYR_TRY(myr_expect_keys(&r->json, json, keys));
  MYR_TRY(read_body(r, json, &def));
  MYR_TRY(read_size(r, json, &def));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "route_capacity"), 1, MYR_MAX_CAPACITY,
                         &def.route_capacity));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "route_points"), 2, 256, &def.route_points));
  MYR_TRY(myr_read_spawn(r, myr_json_get(json, "spawn"), &def));
  myr_equip_for_game(r, &def);
  return myr_scene_blame(r, json, myr_world_add_population(world, &def, NULL),
                         myr_world_error(world));
}

static myr_status give_brain(myr_scene_reader *r, const myr_json *json) {
  myr_world *world = r->scene->world;
  myr_population_id population = myr_world_find_population(world, myr_json_get(json, "name")->text);
  const myr_json *file = myr_json_get(json, "brain"),
                 *parameters = myr_json_get(json, "parameters");
  MYR_TRY(myr_expect(&r->json, file, MYR_JSON_STRING));
  MYR_TRY(myr_expect(&r->json, parameters, MYR_JSON_OBJECT));
  if (file) {
    myr_brain *brain;
    /* It may have been named in the map, or in a template. */
    const myr_source *holder = myr_source_holding(r->json.source, &(size_t){file->offset});
    const char *path = myr_path_beside(&r->scratch, holder->name, file->text);
    if (!path)
      return myr_fail_memory(r->json.error, "a scene");
    myr_status status = myr_fetch_brain(r->def, path, &r->scratch.allocator, &brain, &r->cause);
    MYR_TRY(myr_scene_blame(r, file, status, &r->cause));
    status = myr_population_set_brain(world, population, brain);
    myr_brain_destroy(brain);
    MYR_TRY(myr_scene_blame(r, file, status, myr_world_error(world)));
  }
  MYR_JSON_EACH(entry, parameters) {
    if (entry->type != MYR_JSON_BOOLEAN)
      MYR_TRY(myr_expect(&r->json, entry, MYR_JSON_NUMBER));
    myr_status status =
        myr_population_set_parameter(world, population, entry->key, (float)entry->number);
    MYR_TRY(myr_scene_blame(r, entry, status, myr_world_error(world)));
  }
  return MYR_OK;
}

/* Checked before any is made, so that too many are refused without first filling memory. */
static myr_status check_total_size(const myr_scene_reader *r, const myr_json *populations) {
  double total = 0;
  MYR_JSON_EACH(entry, populations) {
    const myr_json *size = myr_json_get(entry, "capacity");
    size = size ? size : myr_json_get(entry, "count");
    total += size && size->number <= MYR_MAX_CAPACITY ? size->number : 0;
    if (size && total > MYR_MAX_WORLD_CAPACITY)
      return myr_reject(&r->json, size, "the populations together pass the limit of %d members",
                        MYR_MAX_WORLD_CAPACITY);
  }
  return MYR_OK;
}

myr_status myr_check_population_count(const myr_scene_reader *r) {
  const myr_json *actors = myr_json_get(r->document, "actors");
  const myr_json *populations = myr_json_get(r->document, "populations");
  MYR_TRY(myr_expect(&r->json, actors, MYR_JSON_ARRAY));
  MYR_TRY(myr_expect(&r->json, populations, MYR_JSON_ARRAY));
  if ((actors ? actors->count : 0) + (populations ? populations->count : 0) > MYR_MAX_POPULATIONS)
    return myr_reject(&r->json, populations ? populations : r->document,
                      "more populations and actors than the limit of %d", MYR_MAX_POPULATIONS);
  return MYR_OK;
}

/* Brains are given last, so that each can name any actor, and an error can tell what is a place. */
myr_status myr_read_populations(myr_scene_reader *r) {
  const myr_json *actors = myr_json_get(r->document, "actors");
  const myr_json *populations = myr_json_get(r->document, "populations");
  MYR_TRY(myr_check_population_count(r));
  if (r->def->has_count && !(populations && populations->count))
    return myr_reject(&r->json, r->document, "a count was given, and this scene has no population");
  MYR_TRY(check_total_size(r, populations));
  r->actor_categories = MYR_CATEGORY_ACTOR;
  MYR_TRY(collect_watched(r, actors));
  MYR_TRY(collect_watched(r, populations));
  MYR_TRY(collect_heeders(r));
  MYR_TRY(collect_sources(r));
  MYR_JSON_EACH(entry, actors) {
    MYR_TRY(read_actor(r, entry));
  }
  MYR_JSON_EACH(entry, populations) {
    MYR_TRY(read_population(r, entry));
  }
  myr_view_infer_allies(r->scene->world);
  MYR_TRY(myr_read_scene_places(r));
  MYR_JSON_EACH(entry, actors) {
    MYR_TRY(give_brain(r, entry));
  }
  MYR_JSON_EACH(entry, populations) {
    MYR_TRY(give_brain(r, entry));
  }
  return MYR_OK;
}
