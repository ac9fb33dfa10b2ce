/* What brains and the game read of the influence layers, and add to them. */
#include "systems/influence/influence.h"

#include "base/jobs.h"

static float sample_layer(const myr_world *world, uint32_t number, myr_vec3 at) {
  const myr_influence *layer = &myr_influences_of(world)->layers[number];
  if (!myr_influence_may_reach(layer, myr_flat(at)))
    return 0;
  at.y = myr_ground_nearest_height(world->ground, at);
  return myr_influence_at(layer, world->ground, at);
}

static float read_influence(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                            float number) {
  (void)row, (void)number;
  return points->known ? sample_layer(call->population->world, call->index, points->position) : 0;
}

static myr_status bind_influence(myr_population *p, myr_binding *b, myr_fact_binding *call,
                                 myr_error *error) {
  (void)b;
  const myr_world_def *def = &p->world->def;
  call->index = myr_world_find_influence(p->world, call->word);
  if (call->index != MYR_NONE)
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(call->word);
  for (uint32_t i = 0; i < def->influence_count; i++)
    myr_suggestion_offer(&suggestion, def->influence[i].name);
  return myr_fail(error, MYR_INVALID,
                  "the brain of '%s' reads the influence layer '%s', and there is none%s",
                  p->def.name, call->word, myr_suggestion_hint(&suggestion));
}

static myr_status check_positions(const myr_vec3 *positions, uint32_t count, myr_error *error) {
  if (count && !positions)
    return myr_fail(error, MYR_INVALID, "the positions are NULL");
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_check_position(positions[i], "a position", error));
  return MYR_OK;
}

myr_status myr_world_sample_influence(const myr_world *world, uint32_t layer,
                                      const myr_vec3 *positions, uint32_t count, float *values,
                                      myr_error *error) {
  MYR_TRY(myr_check_influence_layer(world, layer, error));
  MYR_TRY(check_positions(positions, count, error));
  if (count && !values)
    return myr_fail(error, MYR_INVALID, "the values are NULL");
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t i = 0; i < count; i++)
    values[i] = sample_layer(world, layer, positions[i]);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

static myr_status check_strength(float strength, myr_error *error) {
  return myr_check_range(strength, 0, MYR_MAX_INFLUENCE, "a source's strength", error);
}

/* The queue is made large enough first, so that all the sources are added or none is. */
myr_status myr_world_add_influence(myr_world *world, uint32_t layer, const myr_vec3 *positions,
                                   const float *strengths, uint32_t count) {
  enum { MOST_SOURCES = 1 << 24 };
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_influence_layer(world, layer, &world->error));
  MYR_TRY(myr_check_range(count, 0, MOST_SOURCES, "the count of sources", &world->error));
  MYR_TRY(check_positions(positions, count, &world->error));
  for (uint32_t i = 0; strengths && i < count; i++)
    MYR_TRY(check_strength(strengths[i], &world->error));
  uint32_t queued = world->state.command_count + count;
  if (!myr_is_mid_tick(world) && myr_kept_queue_room(world) + queued >= world->queue_capacity)
    MYR_TRY(myr_reserve_queue(world, queued + queued / 2, &world->error));
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_enqueue(world, (myr_command){.type = MYR_COMMAND_INFLUENCE,
                                             .index = layer,
                                             .value = strengths ? strengths[i] : 1,
                                             .point = positions[i]}));
  return MYR_OK;
}

static bool is_source_command(const myr_world *world, const myr_command *c) {
  return c->index < world->def.influence_count && check_strength(c->value, NULL) == MYR_OK &&
         myr_is_position(c->point);
}

static myr_fate apply_source(myr_order *o) {
  myr_vec3 at = o->command.point;
  at.y = myr_ground_nearest_height(o->world->ground, at);
  myr_influence_add(&myr_influences_of(o->world)->layers[o->command.index], o->world->ground, at,
                    o->command.value);
  return MYR_APPLIED;
}

static void destroy_influences(myr_world *world) {
  myr_arena_free(&myr_influences_of(world)->arena);
}

static void visit_influences(const myr_world *world, myr_visitor *visitor) {
  const myr_influences *all = myr_influences_of(world);
  for (uint32_t i = 0; i < world->def.influence_count; i++)
    myr_influence_visit(&all->layers[i], all->names[i], visitor);
}

static void settle_influences(myr_world *world) {
  for (uint32_t i = 0; i < world->def.influence_count; i++)
    myr_influence_reindex(&myr_influences_of(world)->layers[i]);
}

static const char *find_influence_flaw(const myr_world *world) {
  for (uint32_t i = 0; i < world->def.influence_count; i++)
    if (!myr_influence_is_sound(&myr_influences_of(world)->layers[i]))
      return "its influence layers are impossible";
  return NULL;
}

/* A layer is found by its name. It starts empty if its lattice has changed, and otherwise forgets
 * only what it had gathered, since populations may be renumbered. */
static void patch_layer(myr_patch *patch, uint32_t number) {
  myr_influence *layer = &myr_influences_of(patch->old)->layers[number];
  uint32_t next = myr_patched_influence(patch, number);
  if (next == MYR_NONE || patch->model->def.influence[next].radius != layer->radius ||
      patch->model->def.influence[next].capacity < layer->state.count)
    layer->state = (myr_influence_state){.has_changed = true};
  for (myr_influence_node *n = layer->nodes; n < layer->nodes + layer->state.count; n++)
    n->sum = n->sources = n->across = n->down = 0;
  layer->state.phase = MYR_INFLUENCE_IDLE;
  layer->state.until_pass = 0;
}

static void patch_influences(myr_patch *patch) {
  myr_world *old = patch->old;
  for (uint32_t i = 0; i < old->def.influence_count; i++)
    patch_layer(patch, i);
  for (myr_command *c = old->commands; c < old->commands + old->state.command_count; c++)
    if (c->type == MYR_COMMAND_INFLUENCE)
      c->index = myr_patched_influence(patch, c->index);
}

static const myr_builtin_fact influence_facts[] = {{{"influence", MYR_FACT_NUMBER, 2},
                                                    .takes = "wp",
                                                    .of_call = read_influence,
                                                    .bind = bind_influence},
                                                   {.spec = {0}}};

static const myr_command_kind influence_commands[] = {{MYR_COMMAND_INFLUENCE, MYR_FOR_WORLD,
                                                       apply_source, .is_sound = is_source_command,
                                                       .has_spare_room = true},
                                                      {0}};

const myr_system myr_influence_system = {
    .facts = influence_facts,
    .commands = influence_commands,
    .stages = {[MYR_STAGE_INDEX] = {.end = myr_advance_influences}},
    .world_size = sizeof(myr_influences),
    .create = myr_create_influences,
    .destroy = destroy_influences,
    .visit_world = visit_influences,
    .settle = settle_influences,
    .find_world_flaw = find_influence_flaw,
    .patch_world = patch_influences};
