/* Subtrees, and every kind of node from JSON, cooked files and the builder. */
#include "stage.h"

static const char *const files[][2] = {
    {"ai/parts/pick.json",
     "{`parameters`: {`limit`: 1}, `facts`: {`level`: 0}, `conditions`: {`high`: `level > "
     "limit`},\n"
     "`root`: " LIST(selector, REACTIVE,
                     OVER(guard, "`when`: `high`, ",
                          "{`type`: `subtree`, `file`: `..\\\\leaf.json`}") "," DO(b)) "}"},
    {"ai/leaf.json", "{`root`: " DO(a) "}"},
    {"ai/typo.json", "{\n`root`: " IF("1 +* 2") "}"},
    {"ai/loop.json", "{`root`: {`type`: `subtree`, `file`: `parts/../loop.json`}}"},
    {"ai/go.json", "{`facts`: {`place`: [1, 1]}, `root`: {`type`: `move_to`, `point`: `place`}}"}};

static myr_status read_file(void *reads, const char *path, const void **bytes, size_t *size,
                            myr_error *error) {
  for (size_t i = 0; i < COUNT_OF(files); i++)
    if (strcmp(files[i][0], path) == 0) {
      *bytes = json(files[i][1]);
      *size = strlen(*bytes);
      ++*(int *)reads;
      return MYR_OK;
    }
  snprintf(error->message, sizeof error->message, "there is no %s", path);
  return MYR_INVALID;
}

static int reads;
static myr_error error;

static myr_brain *load_linked(const char *root, const myr_allocator *allocator) {
  char text[1024];
  myr_brain *brain;
  reads = 0;
  snprintf(text, sizeof text, "{`facts`: {`x`: 0}, `conditions`: {`high`: `false`}, `root`: %s}",
           root);
  snprintf(text, sizeof text, "%s", json(text));
  myr_brain_def def = {sizeof def, .read_file = read_file, .context = &reads};
  if (allocator)
    def.allocator = *allocator;
  myr_brain_load(text, strlen(text), "ai/main.json", &def, &brain, &error);
  return brain;
}

#define FILE_NODE(path, parameters)                                                                \
  "{`type`: `subtree`, `file`: `" path "`, `parameters`: {" parameters "}}"

static const char *const two_uses = LIST(parallel, "",
                                         FILE_NODE("parts/pick.json", "") "," FILE_NODE(
                                             "./parts/pick.json", "`limit`: 5, `level`: `x * 2`"));

static myr_brain *recooked(myr_brain *brain) {
  size_t size = myr_brain_cook(brain, NULL, 0);
  void *bytes = malloc(size);
  myr_brain_cook(brain, bytes, size);
  myr_brain_destroy(brain);
  assert_ok(myr_brain_load(bytes, size, "cooked", NULL, &brain, NULL));
  free(bytes);
  return brain;
}

TEST(each_use_has_its_own_parameters_and_state_and_cooking_keeps_them_all) {
  for (int cooked = 0; cooked < 2; cooked++) {
    myr_brain *brain = load_linked(two_uses, NULL);
    assert_non_null(brain);
    assert_int_equal(reads, 2);
    open_stage_with(cooked ? recooked(brain) : brain);
    assert_decides("+b +b");
    set("level", 2);
    set("x", 2);
    assert_decides("-b +a");
    set("x", 3);
    assert_decides("-b +a");
    assert_contains(reason(), "high is true (x = 3)");
  }
}

TEST(a_point_is_passed_in_and_a_save_needs_no_file) {
  myr_world *world = make_world(world_def(), open_ground(20, 20, 1));
  myr_population_def def = swarm_def(1);
  myr_population_id swarm;
  myr_brain *brain = load_linked(FILE_NODE("go.json", "`place`: [15, `12 + x`]"), NULL);
  def.brain = brain;
  assert_ok(myr_world_add_population(world, &def, &swarm));
  myr_brain_destroy(brain);
  run_ticks(world, 20);
  saved_game game = save_game(world);
  myr_world_destroy(world);
  assert_ok(myr_world_create_from_save((myr_world_def[]){world_def()}, NULL, game.bytes, game.size,
                                       &world, NULL));
  run_ticks(world, 1200);
  assert_true(
      ground_distance(inspect(world, member(world, myr_world_population(world, 0), 0)).position,
                      at(15, 12)) < 0.6F);
  free(game.bytes);
  myr_world_destroy(world);
}

TEST(errors_name_the_file_that_they_are_in) {
  static const char *const cases[][2] = {
      {FILE_NODE("typo.json", ""), "ai/typo.json:2:43: expected a number or a name"},
      {FILE_NODE("gone.json", ""), "ai/main.json:1:90: there is no ai/gone.json"},
      {FILE_NODE("loop.json", ""), "ai/loop.json:1:38: the subtree 'loop.json' contains itself"},
      {FILE_NODE("parts/pick.json", "`limt`: 1"), "did you mean 'limit'?"},
      {FILE_NODE("go.json", "`place`: 3"), "must be [x, z]"},
      {"{`type`: `subtree`, `use`: `nothing`}", "there is no 'nothing' under"},
      {"{`type`: `subtree`}", "either 'file' or 'use'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(load_linked(cases[i][0], NULL));
    assert_contains(error.message, cases[i][1]);
  }
  assert_contains(brain_error(FILE_NODE("leaf.json", "")), "read_file");
}

TEST(subtrees_that_double_at_every_level_meet_the_limit_on_nodes) {
  static char text[1 << 13];
  char *end = text + sprintf(text, "{`subtrees`: {`s40`: {`root`: " DO(a) "},");
  for (int i = 0; i < 40; i++)
    end += sprintf(end,
                   "`s%d`: {`root`: " LIST(
                       sequence, "",
                       "{`type`: `subtree`, `use`: `s%d`}, {`type`: `subtree`, `use`: `s%d`}") "},",
                   i, i + 1, i + 1);
  sprintf(end, "}, `root`: {`type`: `subtree`, `use`: `s0`}}");
  assert_contains(brain_error(text), "limit of 65534");
}

static const char *const every_kind =
    "{`facts`: {`p`: 0, `x`: 0}, `subtrees`: {`chores`: {`root`: {`type`: `htn`, `network`: {"
    "`top`: {`methods`: [{`steps`: [`work`]}]}, `work`: {`sets`: {`x`: 1}, `do`: {`type`: `plan`, "
    "`goals`: [{`want`: {`p`: 1}}], `actions`: [{`gives`: {`p`: 1}, `do`: " DO(
        a) "}]}}}}}},"
           "`root`: {`type`: `machine`, `states`: {`s`: {`do`: {`type`: `utility`, `options`: [{"
           "`considerations`: [{`input`: `x`, `range`: [0, `2`], `curve`: {`type`: `piecewise`, "
           "`points`: "
           "[[0, 1], [1, 0]]}}], `do`: " LIST(
               sequence, "`reactive`: 1, ",
               "{`type`: `subtree`, `use`: `chores`}") "}]},"
                                                       "`transitions`: [{`when`: `p`, `one_of`: "
                                                       "[{`to`: `s`}]}]}}}}";

static myr_node holding(myr_builder *b, const char *key, myr_node value) {
  myr_node object = myr_builder_object(b);
  myr_builder_set_node(b, object, key, value);
  return object;
}

static myr_node one(myr_builder *b, const char *fact) {
  myr_node object = myr_builder_object(b);
  myr_builder_set_number(b, object, fact, 1);
  return object;
}

static myr_node build_chores(myr_builder *b) {
  myr_node plan = myr_builder_node(b, "plan"), action = holding(b, "gives", one(b, "p"));
  myr_builder_append(b, plan, "goals", holding(b, "want", one(b, "p")));
  myr_builder_set_node(b, action, "do", myr_builder_node(b, "a"));
  myr_builder_append(b, plan, "actions", action);
  myr_node method = myr_builder_object(b), top = myr_builder_object(b);
  myr_builder_append_text(b, method, "steps", "work");
  myr_builder_append(b, top, "methods", method);
  myr_node network = holding(b, "top", top), work = holding(b, "sets", one(b, "x"));
  myr_builder_set_node(b, work, "do", plan);
  myr_builder_set_node(b, network, "work", work);
  myr_node htn = myr_builder_node(b, "htn");
  myr_builder_set_node(b, htn, "network", network);
  return htn;
}

static myr_brain *build_every_kind(void) {
  myr_builder *b = myr_builder_create(NULL);
  myr_builder_fact(b, "p", 0);
  myr_builder_fact(b, "x", 0);
  myr_builder_set_node(b, myr_builder_declare_subtree(b, "chores"), "root", build_chores(b));
  myr_node curve = myr_builder_node(b, "piecewise"), factor = myr_builder_object(b);
  myr_builder_append_pair(b, curve, "points", 0, 1);
  myr_builder_append_pair(b, curve, "points", 1, 0);
  myr_builder_set_text(b, factor, "input", "x");
  myr_builder_append_number(b, factor, "range", 0);
  myr_builder_append_text(b, factor, "range", "2");
  myr_builder_set_node(b, factor, "curve", curve);
  myr_node use = myr_builder_node(b, "subtree"), sequence = myr_builder_node(b, "sequence");
  myr_builder_set_text(b, use, "use", "chores");
  myr_builder_set_number(b, sequence, "reactive", true);
  myr_builder_append(b, sequence, "children", use);
  myr_node option = myr_builder_object(b), utility = myr_builder_node(b, "utility");
  myr_builder_append(b, option, "considerations", factor);
  myr_builder_set_node(b, option, "do", sequence);
  myr_builder_append(b, utility, "options", option);
  myr_node root = myr_builder_node(b, "machine"), target = myr_builder_object(b);
  myr_builder_state(b, root, "s", utility);
  myr_builder_set_text(b, target, "to", "s");
  myr_builder_append(b, myr_builder_transition(b, root, "s", NULL, "p", MYR_RUNNING), "one_of",
                     target);
  myr_brain *brain;
  if (myr_builder_finish(b, root, &brain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  myr_builder_destroy(b);
  return brain;
}

TEST(the_builder_makes_the_same_brain_of_every_kind_as_its_json) {
  static char cooked[2][2048];
  myr_brain *written = load_brain(every_kind), *built = build_every_kind();
  assert_true(myr_brain_cook(written, cooked[0], sizeof *cooked) < sizeof *cooked);
  myr_brain_cook(built, cooked[1], sizeof *cooked);
  assert_memory_equal(cooked[0], cooked[1], sizeof *cooked);
  myr_brain_destroy(written);
  open_stage_with(built);
  assert_decides("+a");
}

TEST(running_out_of_memory_anywhere_is_reported_and_leaks_nothing) {
  for (int linked = 0; linked < 2; linked++) {
    myr_brain *brain = NULL;
    for (counter count = {.fail_at = 1}; !brain; count = (counter){.fail_at = count.fail_at + 1}) {
      myr_allocator allocator = counting_allocator(&count);
      if (linked)
        brain = load_linked(two_uses, &allocator);
      else
        myr_brain_load(json(every_kind), strlen(every_kind), "b",
                       &(myr_brain_def){sizeof(myr_brain_def), allocator}, &brain, &error);
      assert_true(brain || error.status == MYR_OUT_OF_MEMORY);
      myr_brain_destroy(brain);
      assert_int_equal(count.live_bytes, 0);
    }
  }
}

static void reload(myr_world *world, myr_population_id swarm, const char *text) {
  myr_brain *brain = load_brain(text);
  assert_ok(myr_population_set_brain(world, swarm, brain));
  myr_brain_destroy(brain);
  run_ticks(world, 2);
}

static void count_calls(const myr_task_batch *batch) {
  *(uint32_t *)batch->context += batch->count;
}

#define WORK(name) "{`type`: `a`, `name`: `" #name "`}"
#define BUSY(children)                                                                             \
  "{`facts`: {`p`: 0}, `root`: {`type`: `utility`, `options`: [{`name`: `only`, `do`: " LIST(      \
      parallel, "", children) "}]}}"
#define PLANNED(first)                                                                             \
  "{`type`: `plan`, `goals`: [{`want`: {`p`: true}}], `actions`: [" first                          \
  "{`gives`: {`p`: true}, `do`: " WORK(planned) "}]}"

TEST(a_reload_keeps_what_runs_under_every_kind_and_cancels_only_what_is_gone) {
  uint32_t calls = 0; /* starts and cancels */
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  def.think_interval = 0;
  def.tasks = &(myr_task_def){sizeof(myr_task_def), "a", count_calls, NULL, count_calls, &calls};
  def.task_count = 1;
  myr_population_id swarm = add_swarm(world, def, BUSY(WORK(one) "," WORK(two) "," PLANNED("")));
  run_ticks(world, 2);
  assert_int_equal(calls, 3);
  reload(world, swarm,
         BUSY(PLANNED("{`name`: `new`, `gives`: {`p`: false}},") "," WORK(two) "," WORK(one)));
  assert_int_equal(calls, 3);
  reload(world, swarm, BUSY(WORK(three) "," PLANNED("") "," WORK(two)));
  assert_int_equal(calls, 5);
  myr_world_destroy(world);
}

RUN_TESTS(STAGED(each_use_has_its_own_parameters_and_state_and_cooking_keeps_them_all),
          STAGED(a_point_is_passed_in_and_a_save_needs_no_file),
          STAGED(errors_name_the_file_that_they_are_in),
          STAGED(subtrees_that_double_at_every_level_meet_the_limit_on_nodes),
          STAGED(the_builder_makes_the_same_brain_of_every_kind_as_its_json),
          STAGED(running_out_of_memory_anywhere_is_reported_and_leaks_nothing),
          STAGED(a_reload_keeps_what_runs_under_every_kind_and_cancels_only_what_is_gone))
