/* The builder, loading, and programs that run with no world. */
#include "misuse.h"

enum { MINDS = 11, MOST_FACTS = 32 };

static myr_node any_node(myr_node good) {
  return is_bad_turn() && one_in(4) ? (myr_node){any_whole(1, 30)} : good;
}

/* A builder keeps its first error, so bad values are rarer here. */
static const char *rare_name(const char *good) {
  return one_in(9) ? any_name(good) : good;
}

static double rare_number(float low, float high) {
  return one_in(5) ? any_float(low, high) : good_float(low, high);
}

static myr_node build_node(myr_builder *b, uint32_t depth);

static myr_node build_machine(myr_builder *b, uint32_t depth) {
  myr_node machine = CALL(myr_builder_node, b, "machine");
  CALL(myr_builder_state, b, machine, "a", build_node(b, depth));
  myr_builder_state(b, any_node(machine), rare_name("b"), build_node(b, depth));
  CALL(myr_builder_transition, b, machine, rare_name("a"), "b", rare_name("low"), MYR_RUNNING);
  myr_builder_transition(b, machine, "b", rare_name("a"), NULL, (myr_result)any_whole(1, 2));
  return machine;
}

static myr_node build_utility(myr_builder *b, uint32_t depth) {
  myr_node utility = myr_builder_node(b, "utility"), curve = myr_builder_node(b, "piecewise");
  myr_node option = CALL(myr_builder_object, b), input = myr_builder_object(b);
  CALL(myr_builder_append_pair, b, curve, "points", 0, rare_number(0, 1));
  myr_builder_append_pair(b, any_node(curve), rare_name("points"), rare_number(0.5F, 1), 1);
  CALL(myr_builder_set_text, b, input, "input", rare_name("level"));
  CALL(myr_builder_append_number, b, input, "range", rare_number(-1, 0));
  myr_builder_append_number(b, input, rare_name("range"), rare_number(1, 2));
  CALL(myr_builder_set_node, b, input, "curve", any_node(curve));
  CALL(myr_builder_append, b, option, "considerations", any_node(input));
  myr_builder_set_node(b, option, rare_name("do"), build_node(b, depth));
  myr_builder_append(b, utility, "options", option);
  return utility;
}

static myr_node build_network(myr_builder *b, uint32_t depth) {
  myr_node htn = myr_builder_node(b, "htn"), network = myr_builder_object(b);
  myr_node compound = myr_builder_object(b), method = myr_builder_object(b);
  myr_node primitive = myr_builder_object(b);
  CALL(myr_builder_append_text, b, method, "steps", rare_name(one_in(9) ? "all" : "step"));
  myr_builder_append(b, compound, "methods", method);
  myr_builder_set_node(b, primitive, "do", build_node(b, depth));
  myr_builder_set_node(b, network, "all", compound);
  myr_builder_set_node(b, network, "step", primitive);
  myr_builder_set_node(b, htn, "network", any_node(network));
  return htn;
}

static myr_node build_node(myr_builder *b, uint32_t depth) {
  static const char *const lists[] = {"sequence", "selector", "parallel", "random"};
  static const char *const timers[] = {"timeout", "cooldown"};
  myr_node node;
  switch (depth ? below(7) : 5 + below(2)) {
  case 0: return build_machine(b, depth - 1);
  case 1: return build_utility(b, depth - 1);
  case 2: return build_network(b, depth - 1);
  case 3:
    node = myr_builder_node(b, PICK(lists));
    myr_builder_append(b, node, "children", build_node(b, depth - 1));
    myr_builder_append(b, node, "children", any_node(build_node(b, depth - 1)));
    return node;
  case 4:
    node = myr_builder_node(b, PICK(timers));
    myr_builder_set_text(b, node, "seconds", "level * pace");
    myr_builder_set_node(b, node, "do", build_node(b, depth - 1));
    return node;
  case 5:
    node = myr_builder_node(b, rare_name("wait"));
    CALL(myr_builder_set_number, b, node, "seconds", rare_number(0, 0.3F));
    return node;
  default:
    node = myr_builder_node(b, "work");
    if (one_in(2))
      CALL(myr_builder_set_point, b, node, rare_name("place"), any_position());
    return node;
  }
}

static myr_brain *build_brain(void) {
  myr_allocator allocator = small_allocator();
  myr_builder *made = CALL(myr_builder_create, &allocator), *b = one_in(40) ? NULL : made;
  myr_brain *brain, *second;
  CALL(myr_builder_parameter, b, rare_name("pace"), rare_number(0, 1));
  CALL(myr_builder_fact, b, rare_name("level"), rare_number(0, 1));
  CALL(myr_builder_point_fact, b, rare_name("spot"), any_position());
  CALL(myr_builder_subject_fact, b, rare_name("friend"), any_name(NULL));
  CALL(myr_builder_condition, b, rare_name("low"), rare_name("level < pace"));
  CALL(myr_builder_declare_task, b, rare_name("work"));
  myr_node part = CALL(myr_builder_declare_subtree, b, rare_name("part"));
  myr_builder_set_node(b, part, "root", myr_builder_node(b, "idle"));
  myr_node root = build_node(b, 3);
  TRY(myr_builder_finish, b, any_node(root), &brain);
  EXPECT(TRY(myr_builder_finish, b, root, &second) != MYR_OK || !brain);
  myr_brain_destroy(second);
  CALL(myr_builder_destroy, made);
  return brain;
}

static myr_status read_badly(void *context, const char *path, const void **bytes, size_t *size,
                             myr_error *error) {
  const char *const texts[] = {NULL, "", "{\"root\": {\"type\": \"idle\"}}", context};
  *bytes = PICK(texts);
  *size = *bytes ? strlen(*bytes) : below(9);
  return one_in(3) ? (myr_status)((int)below(12) - 5) : MYR_OK; /* and says nothing of why */
}

static void load_brains(const myr_brain *built) {
  static char cooked[1 << 15],
      linked[] = "{\"root\": {\"type\": \"subtree\", \"file\": \"a.json\"}}";
  myr_brain_def def;
  myr_brain *brain;
  CALL(myr_brain_def_init, &def, sizeof def);
  def = (myr_brain_def){any_item_size(sizeof def), small_allocator(), OR_NULL(read_badly), linked};
  TRY(myr_brain_load, linked, strlen(linked), any_name("b"), OR_NULL(&def), &brain);
  CALL(myr_brain_destroy, brain);
  size_t size = CALL(myr_brain_cook, built, OR_NULL(cooked), is_bad_turn() ? 30 : sizeof cooked);
  EXPECT(size < sizeof cooked);
  TRY(myr_brain_load, OR_NULL(cooked), is_bad_turn() ? below(size) : size, any_name("b"), &def,
      &brain);
  myr_brain_destroy(brain);
}

static void read_program(const myr_program *p) {
  uint32_t n = any_whole(0, 12);
  const myr_fact_info *fact = CALL(myr_program_fact, p, n);
  const myr_parameter_info *parameter = CALL(myr_program_parameter, p, n);
  const myr_state_info *state = CALL(myr_program_state, p, n);
  const myr_transition_info *transition = CALL(myr_program_transition, p, n);
  const myr_node_info *node = CALL(myr_program_node, p, n);
  const char *task = CALL(myr_program_task, p, n);
  const char *label = CALL(myr_program_label, p, n), *warning = CALL(myr_program_warning, p, n);
  EXPECT(CALL(myr_program_find_fact, p, fact ? fact->name : NULL) == (fact ? n : MYR_NONE));
  EXPECT(CALL(myr_program_find_parameter, p, parameter ? parameter->name : NULL) ==
         (parameter ? n : MYR_NONE));
  EXPECT((CALL(myr_program_find_state, p, state ? state->path : NULL) == MYR_NONE) == !state);
  EXPECT(CALL(myr_program_find_task, p, task) == (task ? n : MYR_NONE));
  EXPECT(!transition || myr_program_state(p, transition->to));
  EXPECT((!node || node->end > n) && (!label || *label) && (!warning || *warning));
}

void read_mind(const myr_program *p, const void *mind) {
  myr_running_task tasks[3];
  myr_record records[3];
  myr_plan plan;
  uint32_t capacity = below(4), node = any_whole(0, 12);
  EXPECT(myr_program_label(p, CALL(myr_mind_label, p, mind)));
  EXPECT(CALL(myr_mind_tasks, p, mind, tasks, capacity) <= capacity);
  EXPECT(CALL(myr_mind_history, p, mind, records, capacity) <= capacity);
  EXPECT(!CALL(myr_mind_is_in, p, mind, node) || myr_program_node(p, node));
  EXPECT(!CALL(myr_mind_plan, p, mind, node, &plan) || plan.count <= MYR_MAX_PLAN_STEPS);
  CALL(myr_mind_target, p, mind);
  EXPECT(!isinf(CALL(myr_mind_record_age, p, mind, any_whole(0, 3), any_time())));
  read_program(p);
}

static void work(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    EXPECT(batch->dt[i] >= 0 && isfinite(batch->dt[i]));
    EXPECT(!batch->arguments || isfinite(batch->arguments[0].numbers[i]));
    batch->results[i] = (myr_result)(one_in(3) ? any_whole(1, 2) : MYR_RUNNING);
  }
}

static myr_program *any_program(const myr_brain *brain) {
  myr_argument_spec arguments[] = {
      {"pay", MYR_ARGUMENT_NUMBER, .number = any_float(0, 1)},
      {any_name("place"), (myr_argument_type)any_whole(2, 2), .text = any_name("spot")}};
  myr_fact_spec facts[] = {{any_name("extra"), (myr_fact_type)any_whole(0, 0), any_whole(0, 2)}};
  myr_task_def task;
  myr_program_def def;
  myr_program *program;
  CALL(myr_task_def_init, &task, sizeof task);
  task = (myr_task_def){any_item_size(sizeof task),
                        any_name("work"),
                        work,
                        work,
                        work,
                        NULL,
                        OR_NULL(arguments),
                        2,
                        any_whole(0, 9)};
  CALL(myr_program_def_init, &def, sizeof def);
  def.thread_count = any_whole(0, 2);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.tasks = OR_NULL(&task);
  def.host_facts = OR_NULL(facts);
  def.task_count = def.host_fact_count = 1;
  def.parameter_capacity = any_whole(0, 2);
  def.history_capacity = any_whole(0, 3);
  def.list_warnings = one_in(2);
  TRY(myr_program_bind, OR_NULL(brain), OR_NULL(&def), &program);
  return program;
}

static void run_minds(const myr_program *p, myr_minds minds) {
  static myr_report reports[MINDS * MYR_MAX_TRACKS];
  myr_plan_budget budget = {any_whole(0, 30)};
  myr_rows rows = {NULL, 0, below(MINDS + 1), OR_NULL(reports), 0, one_in(2) ? &budget : NULL};
  uint32_t row = below(MINDS), found[MINDS];
  void *mind = (char *)minds.states + row * CALL(myr_program_state_size, p);
  float dt[MINDS];
  char text[80];
  fill_column(dt, MINDS, 0, 0.1F);
  CALL(myr_mind_catch_up, p, mind, any_time(), any_dt() * 1e7);
  EXPECT(CALL(myr_program_members_doing, p, minds.states, &rows, any_whole(0, 2), found) <=
         rows.count);
  minds.size = any_size(sizeof minds);
  minds.simd = any_simd();
  minds.states = OR_NULL(minds.states);
  switch (below(12)) {
  case 0: TRY(myr_program_reset, p, OR_NULL(&minds), &rows); break;
  case 1: TRY(myr_program_force, p, OR_NULL(&minds), row, any_whole(0, 3), any_time()); break;
  case 2: TRY(myr_mind_set_parameter, p, mind, any_whole(0, 0), any_float(0, 1)); break;
  case 3: CALL(myr_mind_finish_task, p, mind, any_whole(0, 1), (myr_result)any_whole(0, 2)); break;
  case 4:
  case 5:
  case 6: TRY(myr_program_act, p, OR_NULL(&minds), &rows, OR_NULL(dt), any_time()); break;
  default: TRY(myr_program_decide, p, OR_NULL(&minds), &rows, any_time());
  }
  EXPECT(rows.report_count <= rows.count * CALL(myr_program_track_count, p));
  size_t capacity = below(sizeof text);
  CALL(myr_trace_describe, p, minds.trace, capacity ? text : NULL, capacity);
  EXPECT(!capacity || strlen(text) < capacity);
  read_mind(p, mind);
}

static void use_program(const myr_program *program) {
  static myr_trace trace;
  float numbers[MINDS], paces[MINDS], shared;
  myr_vec3 spots[MINDS] = {0};
  myr_fact_source sources[MOST_FACTS] = {{numbers, sizeof *numbers}, {spots, sizeof *spots}};
  myr_minds minds;
  CALL(myr_minds_init, &minds, sizeof minds);
  trace = (myr_trace){.row = any_whole(0, MINDS)};
  minds.states = calloc(MINDS, myr_program_state_size(program));
  minds.facts = OR_NULL(sources);
  minds.parameters = OR_NULL(&shared);
  minds.overrides = one_in(2) ? (const float *[]){paces} : NULL;
  minds.trace = &trace;
  for (uint32_t round = 0; round < 60; round++) {
    fill_column(numbers, MINDS, 0, 1);
    fill_column(paces, MINDS, 0, 1);
    PICK(spots) = any_position();
    shared = any_float(0, 1);
    run_minds(program, minds);
  }
  free(minds.states);
}

void misuse_brains(void) {
  myr_allocator allocator = small_allocator();
  myr_brain *brain = build_brain();
  myr_program *program;
  if (TRY(myr_brain_check, brain, OR_NULL(&allocator), &program) == MYR_OK)
    read_program(program);
  CALL(myr_program_destroy, program);
  if (!brain)
    return;
  load_brains(brain);
  program = any_program(brain);
  myr_brain_destroy(brain);
  if (program)
    use_program(program);
  myr_program_destroy(program);
}
