/* Reading populations and members, and asking why. */
#include "brain/run/explanation.h"
#include "world/world.h"

uint64_t myr_reserved_bytes(const myr_population *p) {
  const myr_binding *b = p->binding;
  return p->arena.reserved + p->other_bytes +
         (b ? b->arena.reserved + b->program->arena.reserved : 0);
}

myr_status myr_population_inspect(myr_world *world, myr_population_id population,
                                  myr_population_info *info, size_t size) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, population, &p));
  const myr_binding *b = p->binding;
  myr_population_info full = {.name = p->def.name,
                              .is_actor = p->is_actor,
                              .is_paused = p->state.paused,
                              .is_enabled = !p->state.disabled,
                              .live = myr_live(p),
                              .requested = p->state.requested,
                              .capacity = p->def.capacity,
                              .program = b ? b->program : NULL,
                              .minds = b ? b->minds.states : NULL,
                              .reserved_bytes = myr_reserved_bytes(p)};
  myr_sized_write(info, size, &full, sizeof full);
  return MYR_OK;
}

const myr_members *myr_population_members(myr_world *world, myr_population_id population) {
  myr_population *p;
  return myr_get_population(world, population, &p) == MYR_OK ? &p->members : NULL;
}

uint32_t myr_population_labels(myr_world *world, myr_population_id population, uint32_t *labels,
                               uint32_t capacity) {
  myr_population *p;
  if (myr_get_population(world, population, &p) != MYR_OK)
    return 0;
  const myr_binding *b = p->binding;
  uint32_t count = myr_min_u32(capacity, myr_live(p));
  for (uint32_t row = 0; row < count; row++)
    labels[row] = b ? myr_mind_label(b->program, myr_mind_at(b->program, &b->minds, row)) : 0;
  return count;
}

void *myr_population_column(myr_world *world, myr_population_id population, const char *name,
                            myr_column_type type) {
  myr_population *p;
  if (myr_get_population(world, population, &p) != MYR_OK)
    return NULL;
  const myr_column *column = myr_find_column(&p->table, p->def.column_count, name);
  uint32_t fact = p->binding ? myr_program_find_fact(p->binding->program, name) : MYR_NONE;
  if (!column && fact != MYR_NONE)
    column = p->binding->facts[fact].column;
  if (!column)
    myr_error_set(&world->error, MYR_INVALID, "'%s' has no column or declared fact '%.200s'",
                  p->def.name, name ? name : "");
  else if (column->type != type)
    myr_error_set(&world->error, MYR_INVALID, "the column '%.200s' of '%s' is a %s", name,
                  p->def.name, myr_column_type_name(column->type));
  return column && column->type == type ? column->data : NULL;
}

myr_status myr_population_set_positions(myr_world *world, myr_population_id population,
                                        const myr_vec3 *positions, uint32_t count) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, population, &p));
  if (world->in_callback)
    return myr_fail(&world->error, MYR_BUSY, "members cannot be placed from a callback");
  if (!p->def.host_moves)
    return myr_fail(&world->error, MYR_INVALID, "'%s' was not defined with host_moves",
                    p->def.name);
  if (count != myr_live(p) || (count && !positions))
    return myr_fail(&world->error, MYR_INVALID, "'%s' needs %u positions, one for each live member",
                    p->def.name, myr_live(p));
  for (uint32_t row = 0; row < count; row++)
    MYR_TRY(myr_check_position(positions[row], "a position", &world->error));
  float per_second = world->dt ? 1 / myr_seconds(world->dt) : 0;
  for (uint32_t row = 0; row < count; row++) {
    p->vx[row] = (positions[row].x - p->x[row]) * per_second;
    p->vz[row] = (positions[row].z - p->z[row]) * per_second;
    p->x[row] = positions[row].x;
    p->y[row] = positions[row].y;
    p->z[row] = positions[row].z;
  }
  myr_fit_row_bounds(p, NULL);
  myr_notify(world, (myr_input){MYR_INPUT_PLACES, population.index, 0, positions,
                                count * sizeof *positions});
  return MYR_OK;
}

myr_status myr_world_watch(myr_world *world, myr_subject subject) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!myr_subject_equal(subject, (myr_subject){0}))
    MYR_TRY(myr_get_member(world, subject, &p, &row));
  world->watch.subject = subject;
  myr_clear_traces(&world->watch);
  return MYR_OK;
}

const myr_trace *myr_world_trace(const myr_world *world) {
  return &world->watch.trace;
}

/* As the command takes a member. */
static void add_target_name(const void *world, uint32_t id, myr_text *text) {
  const myr_population *p = myr_population_at(world, id >> MYR_SLOT_BITS);
  if (p && p->is_actor)
    myr_text_add(text, " (%s)", p->def.name);
  else if (p)
    myr_text_add(text, " (%s:%u)", p->def.name, myr_slot_of(id));
}

size_t myr_world_explain(const myr_world *world, char *text, size_t capacity) {
  const myr_trace *trace =
      world->watch.last_change.decisions ? &world->watch.last_change : &world->watch.trace;
  const myr_program *program =
      trace->decisions ? world->slots[world->watch.subject.population].population->binding->program
                       : NULL;
  myr_text out = {text, text ? capacity : 0,
                  myr_trace_describe_naming(
                      program, trace, (myr_target_namer){add_target_name, world}, text, capacity)};
  const myr_transition_info *fired = program ? myr_program_transition(program, trace->fired) : NULL;
  if (fired && fired->on == MYR_FAILED)
    myr_text_add(&out, "%s", world->watch.failure);
  if (program)
    myr_text_add(&out, "%s", world->watch.results[trace == &world->watch.last_change]);
  return out.length;
}

myr_status myr_member_inspect(myr_world *world, myr_subject subject, myr_member_info *info,
                              size_t size) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_get_member(world, subject, &p, &row));
  if (row == MYR_SLOT_PENDING)
    return myr_fail(&world->error, MYR_PENDING, "this member is still waiting to spawn");
  const myr_binding *b = p->binding;
  const void *mind = b ? myr_mind_at(b->program, &b->minds, row) : NULL;
  bool has_goal = !isnan(myr_goal_of(p, row).x);
  myr_member_info full = {
      .row = row,
      .position = myr_position(p, row),
      .velocity = myr_velocity(p, row),
      .home = myr_home_of(p, row),
      .goal = has_goal ? myr_goal_of(p, row) : (myr_vec3){0},
      .has_goal = has_goal,
      .state = b ? myr_program_label(b->program, myr_mind_label(b->program, mind)) : "",
      .mind = mind,
      .now = p->state.now,
      .link = MYR_NONE,
      .door = MYR_NONE};
  MYR_EACH_HOOK_OF (system, p, describe)
    system->describe(p, row, &full);
  myr_sized_write(info, size, &full, sizeof full);
  return MYR_OK;
}
