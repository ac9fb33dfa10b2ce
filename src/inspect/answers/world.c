/* What changes seldom: the map's size and materials, the populations, and the shape of their
 * brains. */
#include "base/hash.h"
#include "brain/brain.h"
#include "inspect/inspector.h"
#include "view/journal.h"

uint32_t myr_world_revision(const myr_inspector *inspector) {
  const myr_world *world = inspector->world;
  uint64_t hash = myr_mix(inspector->openings, inspector->documents.revision);
  hash = myr_mix(hash, myr_view_level_digest(world));
  hash = myr_mix(hash, myr_links_revision(myr_world_terrain(world)));
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    hash = myr_mix(hash, (uint64_t)p.id.generation << 32 | p.id.index);
    hash = myr_mix(myr_mix(hash, p.brain_serial),
                   p.program ? myr_cooked_checksum(p.brain->cooked) : 0);
  }
  return (uint32_t)hash;
}

void myr_put_index(myr_json_writer *json, const char *key, uint32_t index) {
  myr_put_number(json, key, index == MYR_NONE ? (double)NAN : index);
}

static void put_machines(myr_json_writer *json, const myr_program *program) {
  static const char *const results[] = {NULL, "succeeded", "failed"};
  myr_put_list(json, "states");
  for (const myr_bound_state *state = program->states;
       state < program->states + program->state_count; state++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", state->info.name);
    myr_put_text(json, "path", state->info.path);
    myr_put_index(json, "parent", state->info.parent);
    myr_put_index(json, "machine", state->machine);
    myr_put_index(json, "child", state->child);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_list(json, "transitions");
  for (const myr_bound_transition *t = program->transitions;
       t < program->transitions + program->transition_count; t++) {
    myr_put_object(json, NULL);
    myr_put_index(json, "from", t->info.from);
    myr_put_index(json, "to", t->info.to);
    myr_put_text(json, "when", t->info.when);
    myr_put_text(json, "on", results[t->info.on]);
    myr_put_flag(json, "is_any", t->is_any);
    myr_put_flag(json, "is_drawn", t->group != 0);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_brain(myr_json_writer *json, const myr_population_view *p) {
  const myr_program *program = p->program;
  myr_put_object(json, "brain");
  myr_put_list(json, "labels");
  for (uint32_t label = 0; label < program->label_count; label++)
    myr_put_text(json, NULL, myr_program_label(program, label));
  myr_end_list(json);
  myr_put_list(json, "parameters");
  for (uint32_t i = 0; i < program->parameter_count; i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", program->parameters[i].name);
    myr_put_number(json, "value", program->parameters[i].value);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_nodes(json, p);
  put_machines(json, program);
  myr_end_object(json);
}

static void put_population(myr_json_writer *json, const myr_inspector *inspector,
                           const myr_population_view *p) {
  uint32_t index = p->id.index;
  myr_put_object(json, NULL);
  myr_put_whole(json, "index", index);
  myr_put_text(json, "name", p->def->name);
  myr_put_flag(json, "is_actor", p->is_actor);
  myr_put_whole(json, "capacity", p->def->capacity);
  myr_put_number(json, "largest_radius", myr_view_largest_radius(p->def));
  myr_put_number(json, "field_of_view", p->def->field_of_view);
  myr_put_index(json, "document", inspector->documents.of[index] - 1);
  if (p->program)
    put_brain(json, p);
  myr_end_object(json);
}

static void put_map(myr_json_writer *json, const myr_world *world) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_put_object(json, "map");
  myr_put_whole(json, "width", myr_terrain_width(terrain));
  myr_put_whole(json, "depth", myr_terrain_depth(terrain));
  myr_put_number(json, "cell_size", myr_terrain_cell_size(terrain));
  myr_put_number(json, "x", myr_terrain_bounds(terrain).x0);
  myr_put_number(json, "z", myr_terrain_bounds(terrain).z0);
  if (myr_terrain_level(terrain))
    myr_put_whole(json, "level_revision", myr_view_level_digest(world) >> 11);
  myr_end_object(json);
}

static void put_materials(myr_json_writer *json, const myr_terrain *terrain) {
  myr_put_list(json, "materials");
  const myr_material_def *m;
  for (uint32_t i = 0; terrain && (m = myr_terrain_material(terrain, i)); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", m->name);
    myr_put_flag(json, "is_solid", m->solid);
    myr_put_number(json, "cost", m->cost);
    myr_put_number(json, "speed", m->speed);
    myr_put_number(json, "danger", m->danger);
    myr_put_number(json, "hit_points", m->hit_points);
    myr_end_object(json);
  }
  myr_end_list(json);
}

void myr_answer_world(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_world *world = inspector->world;
  myr_json_writer *json = &(myr_json_writer){.out = &exchange->answer};
  myr_put_object(json, NULL);
  myr_put_whole(json, "revision", myr_world_revision(inspector));
  myr_put_whole(json, "brains_revision", inspector->documents.revision);
  myr_put_text(json, "title", inspector->title);
  myr_put_flag(json, "is_recording", inspector->def.replay != NULL);
  myr_put_flag(json, "has_timeline", inspector->def.replay || inspector->def.history_bytes);
  myr_put_flag(json, "has_flyers", myr_has_flyers(world));
  myr_put_number(json, "noise_lifetime", myr_view_world(world).def->noise_lifetime);
  myr_put_list(json, "scenes");
  for (const char *const *name = inspector->def.scenes; name && *name; name++)
    myr_put_text(json, NULL, *name);
  myr_end_list(json);
  if (myr_world_terrain(world))
    put_map(json, world);
  put_materials(json, myr_world_terrain(world));
  myr_put_links(json, myr_world_terrain(world));
  myr_put_game(json, world);
  myr_put_list(json, "populations");
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    put_population(json, inspector, &p);
  myr_end_list(json);
  myr_end_object(json);
}
