/* The game's tasks are called through here, so that what they do can be recorded, and played back
 * without them. */
#include "members/world.h"

typedef struct game_task {
  const myr_task_def *def;
  myr_population *population;
} game_task;

static void call(const myr_task_batch *batch, myr_task_fn *callback) {
  const game_task *task = batch->context;
  myr_population *p = task->population;
  myr_task_batch theirs = *batch;
  theirs.context = task->def->context;
  bool is_journaled = myr_is_journaled(p->world); /* and then nothing acts in parallel */
  if (is_journaled)
    p->is_in_game_task = true;
  if (!p->world->is_headless)
    callback(&theirs);
  if (!is_journaled)
    return;
  bool is_acting = p->acting.count != 0;
  myr_hand_over(p->world,
                (myr_handover){false, &p->members, is_acting ? p->acting.rows : batch->rows,
                               is_acting ? p->acting.count : batch->count, batch,
                               task->def->memory_size});
  p->is_in_game_task = false;
}

static void start_game_task(const myr_task_batch *batch) {
  call(batch, ((const game_task *)batch->context)->def->start);
}

static void step_game_task(const myr_task_batch *batch) {
  call(batch, ((const game_task *)batch->context)->def->step);
}

static void cancel_game_task(const myr_task_batch *batch) {
  call(batch, ((const game_task *)batch->context)->def->cancel);
}

void myr_wrap_game_tasks(myr_population *p) {
  game_task *tasks = MYR_TAKE(&p->arena, game_task, p->def.task_count);
  p->wrapped_tasks = MYR_TAKE(&p->arena, myr_task_def, p->def.task_count);
  for (uint32_t i = 0; !p->arena.failed && i < p->def.task_count; i++) {
    myr_task_def *wrapped = &p->wrapped_tasks[i];
    tasks[i] = (game_task){&p->def.tasks[i], p};
    *wrapped = p->def.tasks[i];

    wrapped->context = &tasks[i];
    wrapped->start = wrapped->start ? start_game_task : NULL;
    wrapped->step = wrapped->step ? step_game_task : NULL;
    wrapped->cancel = wrapped->cancel ? cancel_game_task : NULL;
  }
}
