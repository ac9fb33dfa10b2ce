/* What a save keeps of the definitions and brains: enough to make the world again, and to tell
 * whether another matches it. */
#include "base/text.h"
#include "brain/brain.h"
#include "save/save.h"

#include <stdio.h>
#include <string.h>

#define FLAG(type, member) MYR_WHOLE(type, member, 1)
#define DEF(member) MYR_BYTES(myr_population_def, member)

const myr_field myr_saved_world_fields[] = {
    MYR_BYTES(myr_saved_world, tag),    MYR_WHOLE(myr_saved_world, slot_count, MYR_MAX_POPULATIONS),
    FLAG(myr_saved_world, has_own_tag), FLAG(myr_saved_world, has_terrain),
    FLAG(myr_saved_world, host_rays),   FLAG(myr_saved_world, host_routes),
    FLAG(myr_saved_world, host_sweeps), {0}};
const myr_field myr_world_def_fields[] = {MYR_BYTES(myr_world_def, obstacle_capacity),
                                          MYR_BYTES(myr_world_def, perch_capacity),
                                          MYR_BYTES(myr_world_def, game_state_size),
                                          MYR_BYTES(myr_world_def, max_dt),
                                          MYR_BYTES(myr_world_def, command_capacity),
                                          MYR_BYTES(myr_world_def, event_capacity),
                                          MYR_BYTES(myr_world_def, inbox_capacity),
                                          MYR_BYTES(myr_world_def, noise_lifetime),
                                          MYR_BYTES(myr_world_def, route_node_capacity),
                                          MYR_BYTES(myr_world_def, field_capacity),
                                          MYR_BYTES(myr_world_def, look_ahead),
                                          MYR_BYTES(myr_world_def, horizon),
                                          FLAG(myr_world_def, obstacles_block_walkers),
                                          MYR_BYTES(myr_world_def, cost_zone_capacity),
                                          MYR_BYTES(myr_world_def, group_capacity),
                                          MYR_BYTES(myr_world_def, place_capacity),
                                          {0}};
const myr_field myr_influence_fields[] = {
    MYR_TEXT(myr_influence_def, name),      MYR_BYTES(myr_influence_def, from),
    MYR_BYTES(myr_influence_def, radius),   MYR_BYTES(myr_influence_def, fade_seconds),
    MYR_BYTES(myr_influence_def, capacity), {0}};
const myr_field myr_map_fields[] = {
    MYR_BYTES(myr_terrain_def, width),     MYR_BYTES(myr_terrain_def, depth),
    MYR_BYTES(myr_terrain_def, cell_size), MYR_BYTES(myr_terrain_def, origin_x),
    MYR_BYTES(myr_terrain_def, origin_z),  {0}};
const myr_field myr_material_fields[] = {MYR_TEXT(myr_material_def, name),
                                         FLAG(myr_material_def, solid),
                                         MYR_BYTES(myr_material_def, cost),
                                         MYR_BYTES(myr_material_def, speed),
                                         MYR_BYTES(myr_material_def, danger),
                                         MYR_BYTES(myr_material_def, hit_points),
                                         MYR_BYTES(myr_material_def, breaks_into),
                                         FLAG(myr_material_def, unforeseen),
                                         {0}};
const myr_field myr_link_fields[] = {MYR_TEXT(myr_link_def, kind),
                                     FLAG(myr_link_def, two_way),
                                     FLAG(myr_link_def, teleports),
                                     MYR_BYTES(myr_link_def, from),
                                     MYR_BYTES(myr_link_def, to),
                                     MYR_BYTES(myr_link_def, seconds),
                                     MYR_BYTES(myr_link_def, capacity),
                                     MYR_BYTES(myr_link_def, keys),
                                     {0}};
const myr_field myr_door_fields[] = {MYR_TEXT(myr_door_def, name),  FLAG(myr_door_def, open),
                                     MYR_BYTES(myr_door_def, low),  MYR_BYTES(myr_door_def, high),
                                     MYR_BYTES(myr_door_def, keys), {0}};
const myr_field myr_population_def_fields[] = {
    MYR_TEXT(myr_population_def, name),
    DEF(memory_capacity),
    DEF(route_points),
    FLAG(myr_population_def, flies),
    FLAG(myr_population_def, takes_perches),
    DEF(capacity),
    DEF(route_capacity),
    DEF(spawn),
    DEF(spawn_low),
    DEF(spawn_high),
    DEF(goal),
    FLAG(myr_population_def, has_goal),
    DEF(radius.low),
    DEF(radius.high),
    DEF(speed.low),
    DEF(speed.high),
    DEF(sight.low),
    DEF(sight.high),
    DEF(hearing.low),
    DEF(hearing.high),
    DEF(think_interval),
    DEF(dig_rate),
    DEF(capabilities),
    DEF(parameter_capacity),
    DEF(history_capacity),
    DEF(category),
    DEF(sees),
    DEF(hears),
    DEF(field_of_view),
    DEF(memory_seconds),
    DEF(ray_capacity),
    FLAG(myr_population_def, has_own_sight_budget),
    DEF(perception_budget),
    DEF(ray_budget),
    MYR_WHOLE(myr_population_def, avoidance, MYR_AVOID_ANTICIPATE),
    DEF(priority),
    DEF(mass),
    DEF(layers),
    DEF(flight_low),
    DEF(flight_high),
    DEF(alarm_range),
    DEF(tiers.near_end),
    DEF(tiers.mid_end),
    DEF(tiers.hysteresis),
    DEF(mid_slowdown),
    DEF(far_slowdown),
    DEF(feeler),
    DEF(leader_range),
    FLAG(myr_population_def, ignores_unforeseen),
    FLAG(myr_population_def, host_moves),
    DEF(keys),
    DEF(acceleration),
    DEF(turn_rate),
    FLAG(myr_population_def, changes_bodies),
    DEF(largest_radius),
    DEF(allies),
    {0}};
const myr_field myr_column_def_fields[] = {MYR_TEXT(myr_column_spec, name),
                                           MYR_WHOLE(myr_column_spec, type, MYR_COLUMN_BYTES),
                                           MYR_BYTES(myr_column_spec, byte_size),
                                           {0}};

/* These change no later result, so they never make a mismatch. */
static const myr_field other_fields[] = {
    DEF(count), DEF(events), FLAG(myr_population_def, allow_missing_tasks), {0}};
static const myr_field placement_fields[] = {
    MYR_BYTES(myr_placement, position), MYR_BYTES(myr_placement, goal),
    FLAG(myr_placement, has_goal),      FLAG(myr_placement, has_facing),
    MYR_BYTES(myr_placement, facing),   {0}};
static const myr_field starting_fact_fields[] = {MYR_TEXT(myr_starting_fact, name),
                                                 MYR_BYTES(myr_starting_fact, value.low),
                                                 MYR_BYTES(myr_starting_fact, value.high),
                                                 {0}};
static const myr_field flag[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, 1}, {0}};
static const myr_field text[] = {{"", 0, 0, MYR_FIELD_TEXT, 0, 0}, {0}};

typedef struct saved_task {
  const char *name;
  uint32_t memory_size, needs;
  bool thread_safe, starts, steps, cancels;
} saved_task;

static const myr_field task_fields[] = {
    MYR_TEXT(saved_task, name),   MYR_BYTES(saved_task, memory_size),
    MYR_BYTES(saved_task, needs), FLAG(saved_task, thread_safe),
    FLAG(saved_task, starts),     FLAG(saved_task, steps),
    FLAG(saved_task, cancels),    {0}};
static const myr_field argument_fields[] = {
    MYR_TEXT(myr_argument_spec, name), MYR_WHOLE(myr_argument_spec, type, MYR_ARGUMENT_TEXT),
    FLAG(myr_argument_spec, required), MYR_BYTES(myr_argument_spec, number),
    MYR_TEXT(myr_argument_spec, text), {0}};
static const myr_field offset_fields[] = {MYR_BYTES(myr_mind_offsets, version),
                                          MYR_BYTES(myr_mind_offsets, clock_offset),
                                          MYR_BYTES(myr_mind_offsets, target_offset),
                                          MYR_BYTES(myr_mind_offsets, tracks_offset),
                                          MYR_BYTES(myr_mind_offsets, track_count),
                                          MYR_BYTES(myr_mind_offsets, task_memory_offset),

                                          MYR_BYTES(myr_mind_offsets, task_memory_size),
                                          MYR_BYTES(myr_mind_offsets, locals_offset),
                                          MYR_BYTES(myr_mind_offsets, parameter_capacity),
                                          MYR_BYTES(myr_mind_offsets, history_offset),
                                          MYR_BYTES(myr_mind_offsets, older_records),
                                          MYR_BYTES(myr_mind_offsets, state_size),
                                          {0}};
static const myr_field layout_fields[] = {
    MYR_BYTES(myr_layout_entry, key),    MYR_BYTES(myr_layout_entry, loose_key),
    MYR_BYTES(myr_layout_entry, offset), MYR_BYTES(myr_layout_entry, kind),
    MYR_BYTES(myr_layout_entry, shape),  MYR_BYTES(myr_layout_entry, timer),
    MYR_BYTES(myr_layout_entry, place),  {0}};
static const char *const layout_lists[MYR_ENTRY_KINDS] = {"nodes", "states", "transitions",
                                                          "parameters", "facts"};

#define ONE(visitor, name, fields, item) MYR_VISIT(visitor, name, MYR_PART_CLOCK, fields, item)
#define MANY(visitor, name, fields, items, count)                                                  \
  MYR_VISIT_ARRAY(visitor, name, MYR_PART_CLOCK, fields, items, count, count)

static myr_entry_name numbered(const char *name, uint32_t number) {
  char digits[12];
  snprintf(digits, sizeof digits, "%u", number);
  return myr_name_entry(name, digits);
}

myr_saved_world myr_describe_world(const myr_world *world) {
  const myr_world_def *def = &world->def;
  return (myr_saved_world){world->tag,
                           world->slot_count,
                           def->tag != 0,
                           world->terrain != NULL,
                           def->request_rays != NULL,
                           def->request_routes != NULL,
                           def->request_sweeps != NULL};
}

static myr_trait *trait_at(const myr_population_def *def, uint32_t trait) {
  const myr_trait *traits[MYR_TRAITS] = {&def->radius, &def->speed, &def->sight, &def->hearing};
  return (myr_trait *)traits[trait];
}

myr_state_array myr_trait_choices(const myr_population_def *def, uint32_t trait) {
  static const char *const names[MYR_TRAITS] = {"radius_choices", "speed_choices", "sight_choices",
                                                "hearing_choices"};
  const myr_trait *t = trait_at(def, trait);
  return (myr_state_array){names[trait],  MYR_PART_CLOCK,  myr_any_bytes,   (void *)t->choices,
                           sizeof(float), t->choice_count, t->choice_count, 0};
}

static void visit_task(const myr_task_def *task, uint32_t number, myr_visitor *visitor) {
  myr_entry_name name = numbered("task", number),
                 arguments = myr_name_entry(name.text, "arguments");
  saved_task plain = {task->name,          task->memory_size,   task->needs,
                      task->thread_safe,   task->start != NULL, task->step != NULL,
                      task->cancel != NULL};
  ONE(visitor, name.text, task_fields, &plain);
  MANY(visitor, arguments.text, argument_fields, task->arguments, task->argument_count);
  for (uint32_t i = 0; i < task->argument_count; i++) {
    const char *const *choices = task->arguments[i].choices;
    myr_entry_name list = numbered(arguments.text, i);
    uint32_t count = 0;
    while (choices && choices[count])
      count++;
    MANY(visitor, list.text, text, choices, count);
  }
}

static void do_nothing(const myr_task_batch *batch) {
  (void)batch;
}

static myr_task_def read_task(myr_saved *saved, uint32_t number) {
  myr_entry_name name = numbered("task", number), list = myr_name_entry(name.text, "arguments");
  saved_task plain = {0};
  uint32_t count, choice_count;
  ONE(&saved->visitor, name.text, task_fields, &plain);
  myr_argument_spec *arguments =
      myr_saved_array(saved, list.text, argument_fields, sizeof *arguments, &count);
  for (uint32_t i = 0; i < count && i < MYR_MAX_ARGUMENTS; i++) {
    const char *const *choices =
        myr_saved_array(saved, numbered(list.text, i).text, text, sizeof *choices, &choice_count);
    arguments[i].choices = choice_count ? choices : NULL;
  }
  return (myr_task_def){sizeof(myr_task_def),
                        plain.name,
                        plain.starts ? do_nothing : NULL,
                        plain.steps ? do_nothing : NULL,
                        plain.cancels ? do_nothing : NULL,
                        NULL,
                        arguments,
                        count,
                        plain.memory_size,
                        plain.needs,
                        plain.thread_safe};
}

static void visit_brain(const myr_binding *binding, const char *which, myr_visitor *visitor) {
  if (!binding)
    return;
  const myr_brain_copy *brain = &binding->brain;
  const char *name = myr_without_folders(brain->name), *source = brain->whole;
  uint32_t size = (uint32_t)brain->whole_size;
  myr_layout layout = myr_layout_of(binding->program);
  myr_entry_name entry = myr_name_entry(which, "name");
  ONE(visitor, entry.text, text, &name);
  entry = myr_name_entry(which, "source");
  MANY(visitor, entry.text, myr_any_bytes, source, size);
  ONE(visitor, which, offset_fields, &layout.mind);
  for (uint32_t kind = 0; kind < MYR_ENTRY_KINDS; kind++) {
    entry = myr_name_entry(which, layout_lists[kind]);
    MANY(visitor, entry.text, layout_fields, layout.entries[kind], layout.counts[kind]);
  }
}

myr_saved_brain myr_read_brain(myr_saved *saved, const char *which) {
  myr_saved_brain found = {0};
  const char *name = NULL;
  myr_entry_name entry = myr_name_entry(which, "name");
  ONE(&saved->visitor, entry.text, text, &name);
  const myr_entry *source = myr_saved_find(saved, myr_name_entry(which, "source").text);
  ONE(&saved->visitor, which, offset_fields, &found.layout.mind);
  for (uint32_t kind = 0; kind < MYR_ENTRY_KINDS; kind++)
    found.layout.entries[kind] =
        myr_saved_array(saved, myr_name_entry(which, layout_lists[kind]).text, layout_fields,
                        sizeof(myr_layout_entry), &found.layout.counts[kind]);
  if (source && !myr_layout_is_sound(&found.layout))
    myr_saved_damaged(saved, "a brain's layout is impossible");
  if (source && saved->status == MYR_OK)
    saved->status = myr_load_whole_brain(source->values, (size_t)source->head.size, name,
                                         &saved->arena.allocator, &found.brain, saved->error);
  return found;
}

static void visit_plain_parts(const myr_population_def *def, const bool *is_actor,
                              myr_visitor *visitor) {
  ONE(visitor, "def", myr_population_def_fields, def);
  ONE(visitor, "def", other_fields, def);
  ONE(visitor, "is_actor", flag, is_actor);
  ONE(visitor, "task_count", myr_any_bytes, &def->task_count);
}

static void visit_starting_facts(const myr_population_def *def, myr_visitor *visitor) {
  if (def->fact_count)
    MANY(visitor, "starting_facts", starting_fact_fields, def->facts, def->fact_count);
  for (uint32_t i = 0; i < def->fact_count; i++) {
    myr_entry_name name = numbered("starting_choices", i);
    const myr_trait *value = &def->facts[i].value;
    MANY(visitor, name.text, myr_any_bytes, value->choices, value->choice_count);
  }
}

static void read_starting_facts(myr_saved *saved, myr_population_def *def) {
  uint32_t count;
  myr_starting_fact *facts =
      myr_saved_array(saved, "starting_facts", starting_fact_fields, sizeof *facts, &count);
  for (uint32_t i = 0; i < count && i < MYR_MAX_COLUMNS; i++)
    facts[i].value.choices =
        myr_saved_array(saved, numbered("starting_choices", i).text, myr_any_bytes, sizeof(float),
                        &facts[i].value.choice_count);
  def->facts = facts;
  def->fact_count = count;
}

static void visit_definition(const myr_population *p, myr_visitor *visitor) {
  const myr_population_def *def = &p->def;
  visit_plain_parts(def, &p->is_actor, visitor);
  for (uint32_t i = 0; i < MYR_TRAITS; i++) {
    myr_state_array choices = myr_trait_choices(def, i);
    visitor->visit(visitor, &choices);
  }
  MANY(visitor, "placements", placement_fields, def->placements, def->placement_count);
  MANY(visitor, "columns", myr_column_def_fields, def->columns, def->column_count);
  for (uint32_t i = 0; i < def->column_count; i++) {
    myr_entry_name name = numbered("initial", i);
    const char *initial = def->columns[i].initial;
    uint32_t size = initial ? myr_column_stride(&def->columns[i]) : 0;
    MANY(visitor, name.text, myr_any_bytes, initial, size);
  }
  for (uint32_t i = 0; i < def->task_count; i++)
    visit_task(&def->tasks[i], i, visitor);
  visit_starting_facts(def, visitor);
  if (def->spawn_area_count)
    MANY(visitor, "spawn_areas", myr_any_bytes, def->spawn_areas, (uint32_t)def->spawn_area_count);
  visit_brain(p->binding, "brain", visitor);
  visit_brain(p->next_binding, "next_brain", visitor);
}

static void read_columns(myr_saved *saved, myr_population_def *def) {
  myr_column_spec *columns =
      myr_saved_array(saved, "columns", myr_column_def_fields, sizeof *columns, &def->column_count);
  for (uint32_t i = 0; i < def->column_count && i < MYR_MAX_COLUMNS; i++) {
    const myr_entry *initial = myr_saved_find(saved, numbered("initial", i).text);
    if (initial && initial->head.size == myr_column_stride(&columns[i]))
      columns[i].initial = initial->values;
  }
  def->columns = columns;
}

uint32_t myr_read_defined_count(myr_saved *saved) {
  uint32_t count = 0;
  ONE(&saved->visitor, "def.capacity", myr_any_bytes, &count);
  ONE(&saved->visitor, "def.count", myr_any_bytes, &count);
  return count;
}

void myr_read_population_def(myr_saved *saved, myr_population_def *def, bool *is_actor) {
  myr_population_def_init(def, sizeof *def);
  *is_actor = false;
  visit_plain_parts(def, is_actor, &saved->visitor);
  for (uint32_t i = 0; i < MYR_TRAITS; i++) {
    myr_trait *trait = trait_at(def, i);
    trait->choices = myr_saved_array(saved, myr_trait_choices(def, i).name, myr_any_bytes,
                                     sizeof(float), &trait->choice_count);
  }
  def->placements = myr_saved_array(saved, "placements", placement_fields, sizeof *def->placements,
                                    &def->placement_count);
  read_columns(saved, def);
  read_starting_facts(saved, def);
  uint32_t area_count;
  def->spawn_areas =
      myr_saved_array(saved, "spawn_areas", myr_any_bytes, sizeof *def->spawn_areas, &area_count);
  def->spawn_area_count = area_count;
  def->count = myr_read_defined_count(saved);
  /* Nothing is reserved for more than the save itself can back up. */
  const myr_entry *slots = myr_saved_find(saved, "rows");
  if (!slots || slots->head.size != def->capacity * 4ULL ||
      def->task_count > myr_min_u32(saved->count, 4096))
    myr_saved_damaged(saved, "a population's definition is impossible");
  def->task_count = saved->status == MYR_OK ? def->task_count : 0;
  myr_task_def *tasks = MYR_TAKE(&saved->arena, myr_task_def, def->task_count);
  for (uint32_t i = 0; tasks && i < def->task_count; i++)
    tasks[i] = read_task(saved, i);
  def->tasks = tasks;
  if (!tasks && saved->status == MYR_OK)
    saved->status = myr_fail_memory(saved->error, "room to read a save");
}

static const myr_field first_map_fields[] = {
    MYR_BYTES(myr_first_map, level), MYR_BYTES(myr_first_map, paint), {0}};

static void visit_map(const myr_world *world, myr_visitor *visitor) {
  const myr_terrain *terrain = world->terrain;
  uint64_t level = myr_ground_level_digest(terrain), layout = myr_ground_chart_digest(terrain);
  myr_terrain_def map = myr_describe_map(terrain);
  ONE(visitor, "map", myr_map_fields, &map);
  MANY(visitor, "materials", myr_material_fields, map.materials, map.material_count);
  if (map.link_count)
    MANY(visitor, "links", myr_link_fields, map.links, map.link_count);
  if (map.door_count)
    MANY(visitor, "doors", myr_door_fields, map.doors, map.door_count);
  myr_ground_visit_map(terrain, visitor);
  ONE(visitor, "layout", myr_any_bytes, &layout);
  if (!map.level)
    return;
  ONE(visitor, "level_digest", myr_any_bytes, &level);
  ONE(visitor, "first_map", first_map_fields, &world->first_map);
}

myr_first_map myr_read_first_map(myr_saved *saved) {
  myr_first_map first = {0};
  ONE(&saved->visitor, "first_map", first_map_fields, &first);
  return first;
}

/* Release 1.0.0 recorded no layout, and its fields and searches have names that are never read. */
bool myr_has_stale_ways(myr_saved *saved, const myr_world *world) {
  uint64_t layout = 0;
  uint32_t fields = 0;
  ONE(&saved->visitor, "layout", myr_any_bytes, &layout);
  ONE(&saved->visitor, "def.field_capacity", myr_any_bytes, &fields);
  return world->terrain && myr_saved_find(saved, "layout") &&
         (layout != myr_ground_chart_digest(world->terrain) || fields != world->def.field_capacity);
}

const myr_material_def *myr_read_materials(myr_saved *saved, uint32_t *count) {
  myr_material_def *materials =
      myr_saved_array(saved, "materials", myr_material_fields, sizeof *materials, count);
  for (uint32_t i = 0; i < *count; i++)
    materials[i].size = sizeof *materials;
  return *count ? materials : NULL;
}

void myr_read_saved_links(myr_saved *saved, myr_terrain_def *map) {
  myr_link_def *links =
      myr_saved_array(saved, "links", myr_link_fields, sizeof *links, &map->link_count);
  myr_door_def *doors =
      myr_saved_array(saved, "doors", myr_door_fields, sizeof *doors, &map->door_count);
  for (uint32_t i = 0; i < map->link_count; i++)
    links[i].size = sizeof *links;
  for (uint32_t i = 0; i < map->door_count; i++)
    doors[i].size = sizeof *doors;
  map->links = links;
  map->doors = doors;
}

void myr_read_saved_influence(myr_saved *saved, myr_world_def *def) {
  myr_influence_def *layers = myr_saved_array(saved, "influence", myr_influence_fields,
                                              sizeof *layers, &def->influence_count);
  for (uint32_t i = 0; i < def->influence_count; i++)
    layers[i].size = sizeof *layers;
  def->influence = layers;
}

myr_saved_bytes myr_read_bytes(myr_saved *saved, const char *name) {
  const myr_entry *entry = myr_saved_find(saved, name);
  return entry ? (myr_saved_bytes){entry->values, entry->head.size} : (myr_saved_bytes){0};
}

myr_saved_map myr_read_map_arrays(myr_saved *saved) {
  return (myr_saved_map){myr_read_bytes(saved, "cells"), myr_read_bytes(saved, "damage"),
                         myr_read_bytes(saved, "original_cells")};
}

void myr_visit_definitions(const myr_world *world, myr_visitor *visitor) {
  myr_saved_world head = myr_describe_world(world);
  visitor->section = 0;
  ONE(visitor, "head", myr_saved_world_fields, &head);
  const char *release = myr_version();
  ONE(visitor, "release", text, &release);
  ONE(visitor, "def", myr_world_def_fields, &world->def);
  if (world->def.influence_count)
    MANY(visitor, "influence", myr_influence_fields, world->def.influence,
         world->def.influence_count);
  if (world->terrain)
    visit_map(world, visitor);
  for (uint32_t i = 0; i < world->population_count; i++) {
    visitor->section = world->populations[i]->members.population.index + 1;
    visit_definition(world->populations[i], visitor);
  }
}
