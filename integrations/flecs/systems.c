/* The systems. Each runs the program on a table's own arrays, and changes no entity's type. */
#include "attachment.h"

#include "base/hash.h"

#include <math.h>

enum { BATCH = 1024 }; /* rows a call, which bounds the stack */

/* A table, as the program sees it. */
typedef struct view {
  myr_flecs_table table;
  myr_minds minds;
  void *columns[MYR_FLECS_MAX_COLUMNS];
  myr_fact_source facts[MYR_FLECS_MAX_FACTS];
} view;

static void open_view(view *v, const ecs_iter_t *it) {
  const myr_attachment *a = it->ctx;
  for (uint32_t i = 0; i < a->def.column_count; i++)
    v->columns[i] = ecs_field_w_size(it, a->column_sizes[i], (int8_t)(MYR_TERM_COLUMNS + i));
  for (uint32_t i = 0; i < a->field_count; i++) {
    const myr_fact_field *field = &a->fields[i];
    v->facts[i] = (myr_fact_source){.data = field->column == MYR_NONE
                                                ? NULL
                                                : (char *)v->columns[field->column] + field->offset,
                                    .stride = field->stride};
  }
  v->table = (myr_flecs_table){it->world, it->entities, v->columns,
                               ecs_field(it, MyrAgent, MYR_TERM_AGENT), a->def.context};
  v->minds = (myr_minds){
      .size = sizeof v->minds,
      .states = ecs_field_w_size(it, myr_program_state_size(a->def.program), MYR_TERM_MIND),
      .facts = v->facts,
      .columns = v->columns,
      .host = &v->table,
      .seed = a->def.seed,
      .ids = it->entities};
}

/* An entity that has changed prefab keeps its old mind's component, which must not run. */
static bool is_current(const ecs_iter_t *it) {
  const myr_attachment *a = it->ctx;
  const MyrProgram *inherited = ecs_field(it, MyrProgram, MYR_TERM_PROGRAM);
  return inherited->mind == a->mind;
}

static myr_time time_of(const ecs_iter_t *it) {
  double seconds = ecs_get_world_info(it->real_world)->world_time_total;
  return (myr_time)llround(seconds * MYR_TIME_UNITS_PER_SECOND);
}

/* The first turn comes after a part of the interval that the id picks, which spreads the work. */
static void pass_time(MyrTurn *turn, float interval, ecs_entity_t entity, float dt) {
  interval = interval > 0 ? interval : 0;
  if (!turn->has_begun)
    turn->waited = isfinite(interval) ? interval * myr_unit(myr_random(0, entity, 0, 0)) : 0;
  turn->has_begun = true;
  turn->waited += dt;
  turn->is_due = dt > 0 && turn->waited >= interval;
  if (turn->is_due)
    turn->waited = interval > 0 ? fmodf(turn->waited, interval) : 0;
}

/* Lists the next rows that are due, from `*next` on, and moves that past them. */
static uint32_t list_due(const ecs_iter_t *it, uint32_t *next, uint32_t *rows) {
  const MyrTurn *turns = ecs_field(it, MyrTurn, MYR_TERM_TURN);
  uint32_t count = 0;
  for (; *next < (uint32_t)it->count && count < BATCH; ++*next) {
    rows[count] = *next;
    count += turns[*next].is_due;
  }
  return count;
}

static void reset_minds(const ecs_iter_t *it, const view *v) {
  const myr_attachment *a = it->ctx;
  myr_program_reset(a->def.program, &v->minds, &(myr_rows){.count = (uint32_t)it->count}, NULL);
}

void myr_flecs_sense(ecs_iter_t *it) {
  const myr_attachment *a = it->ctx;
  view v;
  open_view(&v, it);
  if (!is_current(it)) {
    reset_minds(it, &v);
    return;
  }
  MyrTurn *turns = ecs_field(it, MyrTurn, MYR_TERM_TURN);
  for (int32_t row = 0; row < it->count; row++)
    pass_time(&turns[row], v.table.agents[row].think_interval, it->entities[row],
              (float)it->delta_time);
  uint32_t rows[BATCH];
  for (uint32_t next = 0, count; a->def.sense && (count = list_due(it, &next, rows));)
    a->def.sense(&v.table, rows, count);
}

/* An instance may have been disabled, or not due, for longer than a mind can follow the clock. */
static void catch_up(const ecs_iter_t *it, const view *v, const uint32_t *rows, uint32_t count) {
  const myr_program *program = ((const myr_attachment *)it->ctx)->def.program;
  MyrTurn *turns = ecs_field(it, MyrTurn, MYR_TERM_TURN);
  double seconds = ecs_get_world_info(it->real_world)->world_time_total;
  for (const uint32_t *row = rows; row < rows + count; row++) {
    double gap = seconds - turns[*row].decided;
    if (gap > 3600)
      myr_mind_catch_up(program,
                        (char *)v->minds.states + (size_t)*row * myr_program_state_size(program),
                        time_of(it), gap);
    turns[*row].decided = seconds;
  }
}

void myr_flecs_think(ecs_iter_t *it) {
  const myr_attachment *a = it->ctx;
  if (!is_current(it))
    return;
  view v;
  open_view(&v, it);
  uint32_t rows[BATCH];
  for (uint32_t next = 0, count; (count = list_due(it, &next, rows));) {
    catch_up(it, &v, rows, count);
    myr_program_decide(a->def.program, &v.minds, &(myr_rows){.rows = rows, .count = count},
                       time_of(it), NULL);
  }
}

static uint32_t first_running_task(const myr_program *program, const void *state) {
  myr_running_task tasks[MYR_MAX_TRACKS];
  uint32_t count = myr_mind_tasks(program, state, tasks, MYR_MAX_TRACKS);
  for (uint32_t i = 0; i < count; i++)
    if (tasks[i].result == MYR_RUNNING)
      return tasks[i].task;
  return MYR_NONE;
}

void myr_flecs_act(ecs_iter_t *it) {
  const myr_program *program = ((const myr_attachment *)it->ctx)->def.program;
  if (!is_current(it))
    return;
  view v;
  open_view(&v, it);
  uint32_t count = (uint32_t)it->count;
  float dt[BATCH];
  for (uint32_t i = 0; i < count && i < BATCH; i++)
    dt[i] = (float)it->delta_time;
  for (uint32_t first = 0; first < count; first += BATCH) {
    myr_rows rows = {.first = first, .count = count - first < BATCH ? count - first : BATCH};
    myr_program_act(program, &v.minds, &rows, dt, time_of(it), NULL);
  }
  size_t state_size = myr_program_state_size(program);
  for (uint32_t row = 0; row < count; row++)
    v.table.agents[row].action =
        first_running_task(program, (const char *)v.minds.states + row * state_size);
}

/* An observer, and not a hook: it runs before any of the entity's components is destroyed. */
void myr_flecs_cancel(ecs_iter_t *it) {
  view v;
  open_view(&v, it);
  reset_minds(it, &v);
  for (int32_t row = 0; row < it->count; row++)
    v.table.agents[row].action = MYR_NONE;
}
