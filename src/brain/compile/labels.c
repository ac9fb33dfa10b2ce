/* The names by which a program's members can be grouped: task types, and labels. */
#include "brain/compiler.h"

static const char **names_in(myr_compiler *c, const myr_json *table, uint32_t *count) {
  const char **names = table ? MYR_TAKE(&c->program->arena, const char *, table->count) : NULL;
  MYR_JSON_EACH(entry, names ? table : NULL) {
    names[(*count)++] = myr_arena_string(&c->program->arena, entry->key);
  }
  return names;
}

static bool never_ends(const myr_program *program, uint32_t machine) {
  MYR_EACH_CHILD(child, program, machine) {
    if (program->states[program->nodes[child].state].is_final)
      return false;
  }
  return true;
}

/* Such a task is never the first that runs, so it needs no label of its own. */
static bool is_beside_machine(const myr_program *program, const myr_bound_node *task) {
  for (const myr_bound_node *node = task; node->info.parent != MYR_NONE;
       node = &program->nodes[node->info.parent]) {
    const myr_bound_node *parent = &program->nodes[node->info.parent];
    if (parent->kind == MYR_NODE_PARALLEL && node->place && parent[1].kind == MYR_NODE_MACHINE &&
        never_ends(program, node->info.parent + 1))
      return true;
  }
  return false;
}

static const char *label_of_task(const myr_program *program, const myr_bound_node *task) {
  uint32_t state = task->state;
  while (state != MYR_NONE && program->states[state].info.parent != MYR_NONE)
    state = program->states[state].info.parent;
  if (state != MYR_NONE)
    return program->states[state].info.name;
  return is_beside_machine(program, task) ? "idle" : task->info.name;
}

void myr_list_labels(myr_compiler *c) {
  myr_program *p = c->program;
  myr_json *labels = myr_json_new(&c->scratch, MYR_JSON_OBJECT);
  const myr_bound_node *root = &p->nodes[MYR_ROOT_NODE];
  for (uint32_t i = 0; i < p->state_count; i++) /* so a root machine's labels are its states */
    if (p->states[i].info.parent == MYR_NONE)
      myr_entry_for(c, labels, p->states[i].info.name);
  for (myr_bound_node *node = p->nodes; node < p->nodes + p->node_count; node++)
    if (myr_is_task(node))
      node->label = myr_entry_for(c, labels, label_of_task(p, node))->index;
  if (root->kind != MYR_NODE_MACHINE && !myr_is_task(root))
    p->idle_label = myr_entry_for(c, labels, "idle")->index;
  p->labels = names_in(c, labels, &p->label_count);
  p->tasks = names_in(c, c->task_types, &p->task_count);
}
