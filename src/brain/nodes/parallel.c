/* The `parallel` node. */
#include "brain/nodes/node.h"

/* How many children it takes to settle the result. */
enum { ALL_CHILDREN, ONE_CHILD };
static const char *const child_counts[] = {"all", "one", NULL};

typedef struct parallel_settings {
  uint32_t to_succeed, to_fail;
  uint32_t child_count;
} parallel_settings;

static const myr_key_def succeed_key = {.name = "succeed",
                                        .type = MYR_KEY_CHOICE,
                                        .choices = child_counts,
                                        .has_default = true,
                                        .default_value = ALL_CHILDREN,
                                        .help = "How many children must succeed."};
static const myr_key_def fail_key = {
    .name = "fail",
    .type = MYR_KEY_CHOICE,
    .choices = child_counts,
    .has_default = true,
    .default_value = ONE_CHILD,
    .help = "How many children must fail; all needs succeed to be one."};

static myr_status read_policy(myr_compiler *c, const myr_json *json, parallel_settings *settings) {
  MYR_TRY(myr_read_choice_key(c, json, &succeed_key, &settings->to_succeed));
  MYR_TRY(myr_read_choice_key(c, json, &fail_key, &settings->to_fail));
  if (settings->to_succeed == ALL_CHILDREN && settings->to_fail == ALL_CHILDREN)
    return myr_reject(&c->reader, myr_json_get(json, fail_key.name),
                      "when all must succeed, one failure settles it: add \"succeed\": \"one\", or "
                      "wrap the children that may fail in 'succeed'");
  return MYR_OK;
}

static myr_status compile_parallel(myr_compiler *c, const myr_json *json, myr_scope scope,
                                   myr_compiled *out) {
  const myr_json *children;
  MYR_TRY(myr_require_entries(c, json, &myr_children_key, &children));
  parallel_settings *settings = myr_compiled_node(c, out)->settings;
  MYR_TRY(read_policy(c, json, settings));
  settings->child_count = children->count;
  myr_take_bytes(c, &scope, out, children->count, 1);
  scope.watch = MYR_CODE_TRUE;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    scope.track = out->tracks_end;
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
  }
  return MYR_OK;
}

/* Every child has its turn before the outcome is judged, and failure is judged first. */
static myr_result run_parallel(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *parallel = myr_node_of(d, node);
  const parallel_settings *settings = parallel->settings;
  uint8_t *result = myr_own_bytes(d, parallel);
  bool some[MYR_FAILED + 1] = {false};
  if (mode == MYR_RESUME)
    myr_recall(d, result, settings->child_count);
  MYR_EACH_CHILD(child, d->thinker.program, node) {
    if (mode != MYR_RESUME || *result == MYR_NOT_ENTERED)
      *result = (uint8_t)myr_run(d, child, myr_afresh(mode));
    else if (*result == MYR_RUNNING)
      *result = (uint8_t)myr_run(d, child, MYR_RESUME);
    some[*result++] = true;
  }
  myr_wrote(d, myr_own_bytes(d, parallel), settings->child_count);
  bool has_failed = some[MYR_FAILED] && settings->to_fail == ONE_CHILD;
  if (some[MYR_RUNNING] && !has_failed &&
      !(some[MYR_SUCCEEDED] && settings->to_succeed == ONE_CHILD))
    return MYR_RUNNING;
  myr_abandon(d, parallel);
  return has_failed || (some[MYR_FAILED] && !some[MYR_SUCCEEDED]) ? MYR_FAILED : MYR_SUCCEEDED;
}

static bool parallel_runs_child(const myr_program *program, const void *own, uint32_t child) {
  return ((const uint8_t *)own)[program->nodes[child].place] == MYR_RUNNING;
}

/* Its old children are those after it that are its children now. */
static bool migrate_parallel(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_layout_entry *entries = m->from->entries[MYR_ENTRY_NODE];
  uint8_t *results = myr_own_bytes(d, myr_node_of(d, node));
  uint32_t left = 0;
  MYR_EACH_CHILD(child, d->thinker.program, node) {
    results[left++] = MYR_NOT_ENTERED;
  }
  for (uint32_t old = old_node + 1; left && old < m->from->counts[MYR_ENTRY_NODE]; old++) {
    uint32_t child = myr_child_now(m, old, node);
    uint8_t result = MYR_NOT_ENTERED;
    if (!child)
      continue;
    left--;
    myr_read_old(m, (uint64_t)entries[old_node].offset + entries[old].place, &result, 1);
    if (result > MYR_FAILED || (result == MYR_RUNNING && !myr_migrate_node(m, old, child))) {
      result = MYR_NOT_ENTERED;
      myr_abandon(d, myr_node_of(d, child));
    }
    results[myr_node_of(d, child)->place] = result;
  }
  return true;
}

const myr_node_def myr_parallel_node = {
    .form = {.type = "parallel",
             .help = "Runs its children together, and cancels those still running once the result "
                     "is settled.",
             .keys = {&myr_children_key, &succeed_key, &fail_key},
             .dependency = {"fail", "all", "succeed", "one"}},
    .family = MYR_FAMILY_COMPOSITE,
    .settings_size = sizeof(parallel_settings),
    .takes_cohorts = true,
    .compile = compile_parallel,
    .run = run_parallel,
    .runs_child = parallel_runs_child,
    .migrate = migrate_parallel,
};
