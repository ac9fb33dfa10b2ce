/* Nodes that hold a lease. The one byte of each is whether its `do` is running, and its `when` is
 * the fact that lets it. */
#include "brain/nodes/lease.h"

static uint32_t keeper_of(const myr_program *program, uint32_t node) {
  return program->nodes[node + 1].info.end;
}

/* Whether one of its kind is above it, or in an earlier branch of a `parallel` that is. */
static bool has_rival(const myr_program *program, uint32_t node) {
  const myr_bound_node *nodes = program->nodes;
  for (uint32_t branch = node, above; (above = nodes[branch].info.parent) != MYR_NONE;
       branch = above) {
    uint32_t end = nodes[above].kind == MYR_NODE_PARALLEL ? branch : above + 1;
    for (uint32_t other = above; other < end; other++)
      if (nodes[other].kind == nodes[node].kind)
        return true;
  }
  return false;
}

static MYR_NEVER_INLINE myr_status compile_held_fact(myr_compiler *c, const myr_json *json,
                                                     const myr_compiled *out) {
  const myr_node_def *def = myr_def_of(myr_compiled_node(c, out));
  if (has_rival(c->program, out->node))
    return myr_reject(&c->reader, json,
                      "this '%s' could run at the same time as another, and a member can be in "
                      "only one: put them one after the other",
                      def->form.type);
  uint32_t fact = myr_use_host_fact(c, def->held_fact, false);
  if (c->scratch.failed || c->program->arena.failed)
    return myr_compiler_out_of_memory(c);
  if (fact == MYR_NONE)
    return myr_reject(&c->reader, json, "'%s' is for the members of a world", def->form.type);
  myr_compiled_node(c, out)->when = myr_emit(c, MYR_OP_FACT, fact, 0);
  return MYR_OK;
}

static MYR_NEVER_INLINE myr_status compile_keeper(myr_compiler *c, const myr_json *json,
                                                  myr_scope scope, myr_compiled *out) {
  myr_node_info info = myr_compiled_node(c, out)->info;
  myr_compiled keeper;
  scope.place = 1;
  scope.track = out->tracks_end;
  MYR_TRY(myr_open_node(c, json, info.type, info.name, MYR_NODE_TASK, &scope, &keeper));
  MYR_TRY(myr_task_node.compile(c, json, scope, &keeper));
  myr_close_node(c, &keeper, out);
  return MYR_OK;
}

myr_status myr_compile_lease(myr_compiler *c, const myr_json *json, myr_scope scope,
                             myr_compiled *out) {
  myr_compiled action;
  MYR_TRY(compile_held_fact(c, json, out));
  if (myr_compiled_node(c, out)->kind == MYR_NODE_USE && !myr_json_get(json, "place") &&
      !myr_json_get(json, "at"))
    return myr_reject(&c->reader, json, "'use' needs 'place', which is a kind, or 'at'");
  myr_take_bytes(c, &scope, out, 1, 1);
  scope.watch = myr_emit_watch(c, scope.watch, myr_emit_not(c, myr_compiled_node(c, out)->when));
  MYR_TRY(myr_compile_action(c, json, scope, out, &action));
  scope.watch = MYR_CODE_TRUE;
  return compile_keeper(c, json, scope, out);
}

/* Until the keeper has started, the fact may still be about an earlier lease. */
static bool has_its_lease(const myr_decision *d, const myr_bound_node *lease, uint32_t keeper) {
  const myr_track *track =
      myr_track_at(d->thinker.program, d->thinker.mind, myr_node_of(d, keeper)->track);
  return MYR_RECALL(d, track->phase) == MYR_PHASE_RUNNING && myr_is_so(d, lease->when);
}

myr_result myr_run_lease(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *lease = myr_node_of(d, node);
  uint8_t *is_inside = myr_own_bytes(d, lease);
  uint32_t keeper = keeper_of(d->thinker.program, node);
  myr_result result = myr_node_of(d, keeper)->run(d, keeper, mode); /* traced as this node */
  if (result != MYR_RUNNING)
    return result;
  bool was_inside = mode == MYR_RESUME && MYR_RECALL(d, *is_inside);
  MYR_WRITE(d, *is_inside, mode == MYR_RESUME && has_its_lease(d, lease, keeper));
  if (*is_inside != was_inside)
    myr_note(d, node, was_inside ? "has lost its place" : "has its place");
  if (!*is_inside) {
    myr_abandon(d, myr_node_of(d, node + 1));
    return MYR_RUNNING;
  }
  result = myr_run(d, node + 1, was_inside ? MYR_RESUME : MYR_ENTER);
  if (result != MYR_RUNNING)
    myr_abandon(d, lease);
  return result;
}

bool myr_lease_runs_child(const myr_program *program, const void *own, uint32_t child) {
  return program->nodes[child].place || *(const uint8_t *)own;
}

/* A member whose `do` has changed keeps its lease, and starts the new one. */
bool myr_migrate_lease(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_decision *d = &m->decision;
  uint32_t keeper = keeper_of(d->thinker.program, node);
  uint8_t was_inside = 0, *is_inside = myr_own_bytes(d, myr_node_of(d, node));
  if (!myr_task_node.migrate(m, old_node, keeper))
    return false;
  myr_read_old(m, myr_old_entry(m, old_node)->offset, &was_inside, 1);
  *is_inside = was_inside && myr_migrate_only_child(m, old_node, node);
  if (!*is_inside)
    myr_abandon(d, myr_node_of(d, node + 1));
  return true;
}

const myr_node_def myr_use_node = MYR_LEASE_NODE("use", "has_place");
const myr_node_def myr_surround_node = MYR_LEASE_NODE("surround", "has_spot");
