#include "brain/run/room.h"

#include "base/jobs/threads.h"
#include "brain/nodes/node.h"

enum { USUAL_THREADS = 16 };

/* The one part of a program that changes. What a workspace held before never affects a result. */
typedef struct myr_workspaces {
  myr_lock lock;
  myr_signal returned;
  uint32_t spare_count;
  char *spare[];
} myr_workspaces;

static uint32_t in_whole_words(size_t size) {
  return (uint32_t)((size + 7) / 8 * 8);
}

/* An option that is tried for another target keeps a copy of its nodes' bytes. */
static uint32_t turn_size_of(const myr_bound_node *node) {
  return in_whole_words(node->kind == MYR_NODE_OPTION && node->is_per_target
                            ? node->bytes_end - node->offset
                            : myr_def_of(node)->turn_size);
}

/* A node's turn follows its parent's, since only a line of ancestors have theirs at once. */
static void place_turns(myr_program *program) {
  for (myr_bound_node *node = program->nodes; node < program->nodes + program->node_count; node++) {
    const myr_bound_node *parent =
        node->info.parent == MYR_NONE ? NULL : &program->nodes[node->info.parent];
    node->turn = parent ? parent->turn + turn_size_of(parent) : 0;
    program->turns_size = myr_max_u32(program->turns_size, node->turn + turn_size_of(node));
  }
}

void myr_reserve_workspaces(myr_program *program, uint32_t thread_count) {
  place_turns(program);
  program->search_size = in_whole_words(program->search_size);
  size_t size = program->search_size + (myr_turns_fit_in_room(program) ? 0 : program->turns_size);
  uint32_t count = thread_count ? thread_count : USUAL_THREADS;
  myr_workspaces *all =
      size ? myr_arena_take(&program->arena, 1, sizeof *all + count * sizeof(char *)) : NULL;
  if (!all)
    return;
  all->lock = (myr_lock)MYR_LOCK_INIT;
  all->returned = (myr_signal)MYR_SIGNAL_INIT;
  program->workspaces = all;
  while (all->spare_count < count && !program->arena.failed)
    all->spare[all->spare_count++] = myr_arena_take(&program->arena, 1, size);
}

void myr_free_workspaces(myr_program *program) {
  if (!program->workspaces)
    return;
  myr_signal_free(&program->workspaces->returned);
  myr_lock_free(&program->workspaces->lock);
}

char *myr_borrow_workspace(myr_room *room) {
  myr_workspaces *all = room->program->workspaces;
  myr_lock_take(&all->lock);
  while (!all->spare_count)
    myr_signal_wait(&all->returned, &all->lock);
  room->workspace = all->spare[--all->spare_count];
  myr_lock_give(&all->lock);
  return room->workspace;
}

void myr_return_workspace(myr_room *room) {
  myr_workspaces *all = room->program->workspaces;
  myr_lock_take(&all->lock);
  all->spare[all->spare_count++] = room->workspace;
  if (all->spare_count == 1)
    myr_signal_wake_all(&all->returned);
  myr_lock_give(&all->lock);
}
