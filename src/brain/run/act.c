/* Acting: makes the tasks that run match what the last decision chose, and steps them. Members are
 * grouped by node, so a callback is paid for once a group. */
#include "base/jobs.h"
#include "brain/evaluate.h"
#include "brain/layout.h"

#include <string.h>

/* A group is smaller where its task has more arguments than there are values for a whole one. */
enum { GROUP = 128, GROUP_NUMBERS = GROUP * 6, GROUP_PLACES = GROUP * 2 };

typedef enum call_kind { CANCEL, START, STEP } call_kind;

typedef struct acting {
  const myr_program *program;
  const myr_minds *minds;
  myr_time now;
  myr_rows *out;
  /* The members being served: */
  uint32_t count, rows[GROUP];
  float dt[GROUP];
  uint32_t track;
} acting;

static myr_track *track_of(const acting *a, uint32_t row) {
  return myr_track_at(a->program, myr_mind_at(a->program, a->minds, row), a->track);
}

static void *memory_of(const acting *a, uint32_t row) {
  return myr_mind_bytes(myr_mind_at(a->program, a->minds, row),
                        myr_task_memory_offset(&a->program->mind, a->track));
}

typedef struct group {
  uint32_t node, count;
  uint32_t rows[GROUP];
  float dt[GROUP];
  myr_result results[GROUP];
  void *memory[GROUP];
  myr_argument arguments[MYR_MAX_ARGUMENTS];
  float numbers[GROUP_NUMBERS];
  myr_place places[GROUP_PLACES];
} group;

static uint32_t largest_group(const myr_bound_node *node) {
  uint32_t numbers = 0, places = 0;
  for (uint32_t k = 0; k < node->task.argument_count; k++) {
    myr_argument_type type = node->arguments[k].type;
    places += type == MYR_ARGUMENT_POINT;
    numbers += type != MYR_ARGUMENT_POINT && type != MYR_ARGUMENT_TEXT;
  }
  return myr_min_u32(GROUP_NUMBERS / myr_max_u32(numbers, 1),
                     GROUP_PLACES / myr_max_u32(places, 1));
}

static void evaluate_arguments(const acting *a, group *g) {
  const myr_bound_node *node = &a->program->nodes[g->node];
  float *numbers = g->numbers;
  myr_place *places = g->places;
  for (uint32_t k = 0; k < node->task.argument_count; k++) {
    const myr_bound_argument *bound = &node->arguments[k];
    myr_argument *argument = &g->arguments[k];
    *argument = (myr_argument){.text = bound->text, .choice = bound->choice};
    if (bound->type == MYR_ARGUMENT_POINT) {
      myr_evaluate_places(a->program, a->minds, bound, g->rows, g->count, a->now, places);
      argument->places = places;
      places += g->count;
    } else if (bound->type != MYR_ARGUMENT_TEXT) {
      myr_evaluate_numbers(a->program, a->minds, bound, g->rows, g->count, a->now, numbers);
      argument->numbers = numbers;
      numbers += g->count;
    }
  }
}

static void note_ended(const acting *a, const uint32_t *rows, uint32_t count) {
  if (count && a->minds->task_ended)
    a->minds->task_ended(a->minds->host, a->track, rows, count);
}

static void finish_tasks(const acting *a, group *g) {
  uint32_t finished = 0;
  for (uint32_t i = 0; i < g->count; i++) {
    if (g->results[i] == MYR_RUNNING)
      continue;
    myr_track *track = track_of(a, g->rows[i]);
    myr_finish_track(myr_mind_at(a->program, a->minds, g->rows[i]), track, g->results[i]);
    if (a->out->reports)
      a->out->reports[a->out->report_count++] =
          (myr_report){g->rows[i], MYR_NONE, g->node, myr_phase_result(track->phase)};
    g->rows[finished++] = g->rows[i];
  }
  note_ended(a, g->rows, finished);
}

static void call_group(const acting *a, group *g, call_kind kind) {
  const myr_bound_node *node = &a->program->nodes[g->node];
  myr_task_fn *callback = kind == CANCEL  ? node->task.cancel
                          : kind == START ? node->task.start
                                          : node->task.step;
  if (callback) {
    for (uint32_t i = 0; i < g->count; i++) {
      g->results[i] = MYR_RUNNING;
      g->memory[i] = memory_of(a, g->rows[i]);
    }
    if (kind != CANCEL)
      evaluate_arguments(a, g);
    callback(&(myr_task_batch){g->count, g->rows, g->dt, g->results, g->memory,
                               kind == CANCEL ? NULL : g->arguments, a->minds->columns,
                               node->task.context, a->minds->host, node->purpose, a->track});
  }
  if (kind == CANCEL)
    note_ended(a, g->rows, g->count);
  else if (callback)
    finish_tasks(a, g);
}

/* `nodes` has, for each member being served, its node plus one or else 0. It is used up. */
static MYR_NEVER_INLINE void call_by_node(const acting *a, uint16_t *nodes, call_kind kind) {
  group g;
  for (uint32_t first = 0; first < a->count; first++) {
    uint16_t node = nodes[first];
    if (!node)
      continue;
    g.node = node - 1U;
    g.count = 0;
    uint32_t end = a->count;
    if (end - first > GROUP_NUMBERS / MYR_MAX_ARGUMENTS && kind != CANCEL)
      end = myr_min_u32(end, first + largest_group(&a->program->nodes[g.node]));
    for (uint32_t i = first; i < end; i++) { /* branch-free: groups interleave at random */
      bool belongs = nodes[i] == node;
      g.rows[g.count] = a->rows[i];
      g.dt[g.count] = kind == STEP ? a->dt[i] : 0;
      g.count += belongs;
      nodes[i] = belongs ? 0 : nodes[i];
    }
    call_group(a, &g, kind);
  }
}

static void cancel_tasks(const acting *a, bool all) {
  uint16_t nodes[GROUP];
  for (uint32_t i = 0; i < a->count; i++) {
    myr_track *track = track_of(a, a->rows[i]);
    bool abandoned = all || track->started != track->chosen || track->phase != MYR_PHASE_RUNNING;
    nodes[i] = abandoned ? track->started : 0;
    track->started = abandoned ? 0 : track->started;
  }
  call_by_node(a, nodes, CANCEL);
}

static void start_and_step_tasks(acting *a, const float *dt) {
  uint16_t nodes[GROUP] = {0};
  for (uint32_t i = 0; i < a->count; i++) {
    myr_track *track = track_of(a, a->rows[i]);
    a->dt[i] = dt[i] > 0 && dt[i] <= FLT_MAX ? dt[i] : 0;
    if (!track->chosen || track->phase != MYR_PHASE_CHOSEN)
      continue;
    track->phase = MYR_PHASE_RUNNING;
    if (a->program->nodes[track->chosen - 1].kind != MYR_NODE_TASK)
      continue;
    nodes[i] = track->started = track->chosen;
    memset(memory_of(a, a->rows[i]), 0, a->program->mind.task_memory_size);
    a->dt[i] = 0; /* a task is not charged for time before it began */
  }
  call_by_node(a, nodes, START);
  for (uint32_t i = 0; i < a->count; i++)
    nodes[i] = track_of(a, a->rows[i])->started;
  call_by_node(a, nodes, STEP);
}

/* With no `dt`, nothing is started or stepped. */
static myr_status serve_rows(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                             bool cancels_all, const float *dt, myr_time now, myr_error *error) {
  myr_minds full;
  MYR_TRY(myr_minds_read(&full, minds, error));
  uint64_t mode = myr_float_mode_enter();
  acting a = {.program = program, .minds = &full, .now = now, .out = rows};
  rows->report_count = 0;
  for (uint32_t done = 0; done < rows->count; done += a.count) {
    a.count = myr_min_u32(rows->count - done, GROUP);
    for (uint32_t i = 0; i < a.count; i++)
      a.rows[i] = myr_row_at(rows, done + i);
    for (a.track = 0; a.track < program->mind.track_count; a.track++)
      cancel_tasks(&a, cancels_all);
    for (a.track = 0; dt && a.track < program->mind.track_count; a.track++)
      start_and_step_tasks(&a, dt + done);
  }
  myr_float_mode_leave(mode);
  return MYR_OK;
}

myr_status myr_program_act(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                           const float *dt, myr_time now, myr_error *error) {
  if (!dt && rows->count)
    return myr_fail(error, MYR_INVALID, "dt is NULL: acting needs one for each member");
  return serve_rows(program, minds, rows, false, dt, now, error);
}

myr_status myr_program_reset(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                             myr_error *error) {
  MYR_TRY(serve_rows(program, minds, rows, true, NULL, 0, error));
  for (uint32_t i = 0; i < rows->count; i++)
    memset(myr_mind_at(program, minds, myr_row_at(rows, i)), 0, program->mind.state_size);
  return MYR_OK;
}

void myr_program_cancel(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                        bool all) {
  serve_rows(program, minds, rows, all, NULL, 0, NULL);
}
