/* Whatever binds must step on a stack of 64 KiB, and leave a share of it to the game. */
#include "minds.h"

#include "base/text.h"
#include "samples/games.h"

#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* What docs/limits.md promises of an optimised build. Any build must fit. */
#if defined(__OPTIMIZE__)
enum { MOST_USED = 44 << 10, MOST_BEFORE_A_TASK = 24 << 10 };
#else
enum { MOST_USED = 64 << 10, MOST_BEFORE_A_TASK = 32 << 10 };
#endif

typedef struct errand {
  myr_status (*run)(void *data);
  void *data;
  myr_status status;
  uintptr_t top;
} errand;

static void *run_errand(void *data) {
  errand *e = data;
  e->top = (uintptr_t)__builtin_frame_address(0);
  e->status = e->run(e->data);
  return NULL;
}

/* Runs it on a thread whose stack ends in a guard page, and gives the bytes that it used. A
 * sanitizer's frames are several times as large, so there it only has to run. */
static size_t on_small_stack(myr_status (*run)(void *data), void *data) {
  enum { PAINT = 0xa5 };
  size_t page = (size_t)sysconf(_SC_PAGESIZE), size = IS_SANITIZED ? 4 << 20 : 64 << 10;
  size = size < (size_t)PTHREAD_STACK_MIN ? (size_t)PTHREAD_STACK_MIN : size;
  unsigned char *guard = aligned_alloc(page, page + size), *stack = guard + page;
  memset(stack, PAINT, size);
  assert_int_equal(mprotect(guard, page, PROT_NONE), 0);
  errand e = {run, data};
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  assert_int_equal(pthread_attr_setstack(&attributes, stack, size), 0);
  assert_int_equal(pthread_create(&thread, &attributes, run_errand, &e), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  size_t untouched = 0;
  while (!IS_SANITIZED && stack[untouched] == PAINT)
    untouched++;
  size_t used = IS_SANITIZED ? 0 : e.top - (uintptr_t)(stack + untouched);
  mprotect(guard, page, PROT_READ | PROT_WRITE);
  free(guard);
  assert_ok(e.status);
  return used;
}

static void assert_fits(const char *what, const char *within, size_t used) {
  if (getenv("MYRIAD_THOROUGH"))
    print_message("%zu bytes: %s in %s\n", used, what, within);
  if (used > MOST_USED)
    fail_msg("%s in %s used %zu bytes of stack", what, within, used);
}

/* ---- The deepest brains ---- */

typedef struct nesting {
  const char *name, *opening, *closing;
  uint32_t nodes, json_levels;
} nesting;

static const nesting nestings[] = {
    {"sequences", "{`type`: `sequence`, `children`: [", "]}", 1, 2},
    {"parallels", "{`type`: `parallel`, `children`: [", "]}", 1, 2},
    {"randoms", "{`type`: `random`, `children`: [", "]}", 1, 2},
    {"guards", "{`type`: `guard`, `when`: `x < 9`, `do`: ", "}", 1, 1},
    {"loops", "{`type`: `retry`, `times`: 1, `do`: ", "}", 1, 1},
    {"timeouts", "{`type`: `timeout`, `seconds`: 99, `do`: ", "}", 1, 1},
    {"cooldowns", "{`type`: `cooldown`, `seconds`: 0, `do`: ", "}", 1, 1},
    {"machines",
     "{`type`: `machine`, `states`: {`s`: {`transitions`: [{`on`: `failed`, `to`: `s`}], `do`: ",
     "}}}", 1, 3},
    {"utilities", "{`type`: `utility`, `options`: [{`do`: ", "}]}", 2, 3},
    {"targets", "{`type`: `utility`, `options`: [{`for_each_target`: true, `do`: ", "}]}", 2, 3},
    {"plans",
     "{`type`: `plan`, `goals`: [{`want`: {`f0`: true}}], `actions`: [{`gives`: {`f0`: true}, "
     "`do`: ",
     "}]}", 2, 3},
    {"networks", "{`type`: `htn`, `network`: {`p`: {`do`: ", "}}}", 2, 3}};

static void repeat(myr_text *text, const char *part, uint32_t times) {
  while (times--)
    myr_text_add(text, "%s", part);
}

/* It is 510 terms tall, and is 1. The last of them nest to the right as far as brackets may. */
static void write_tall_expression(myr_text *text) {
  repeat(text, "x || x == 0 && 0 == x + x * (", 60);
  myr_text_add(text, "x");
  repeat(text, " + x", 208);
  repeat(text, ")", 60);
}

static void write_busy_task(myr_text *text) {
  myr_text_add(text, "{`type`: `busy`");
  for (int i = 0; i < MYR_MAX_ARGUMENTS; i++) {
    myr_text_add(text, ", `%c`: `", 'a' + i);
    repeat(text, "x + (", i == 4 ? 40 : 0);
    myr_text_add(text, i < MYR_MAX_POINT_ARGUMENTS ? "spot" : "%d + x", i);
    repeat(text, " + x", i == 4 ? 460 : 0);
    repeat(text, ")", i == 4 ? 40 : 0);
    myr_text_add(text, "`");
  }
  myr_text_add(text, "}");
}

static void write_guarded_task(myr_text *text) {
  myr_text_add(text, "{`type`: `guard`, `when`: `tall`, `do`: ");
  write_busy_task(text);
  myr_text_add(text, "}");
}

/* The estimate follows a chain of 256 facts, and the search fills its nodes before the second goal
 * has its turn. */
static void write_hard_plan(myr_text *text) {
  myr_text_add(text, "{`type`: `plan`, `max_nodes`: 4096, `max_steps`: 64, `goals`: [{`want`: {");
  for (int i = 0; i < 40; i++)
    myr_text_add(text, "%s`f%d`: true", i ? ", " : "", i * 6);
  myr_text_add(text, "}}, {`want`: {`f255`: true}}], `actions`: [");
  for (int i = 0; i < 255; i++)
    myr_text_add(text, "{`gives`: {`f%d`: true}, `needs`: {`f%d`: true}},", i, i + 1);
  myr_text_add(text, "{`gives`: {`f255`: true}, `cost`: `tall`, `do`: ");
  write_busy_task(text);
  myr_text_add(text, "}]}");
}

/* It recurses until it may go no deeper, testing a prediction at each level. */
static void write_endless_network(myr_text *text) {
  myr_text_add(text, "{`type`: `htn`, `max_nodes`: 4096, `max_depth`: 256, `network`: {"
                     "`start`: {`methods`: [{`steps`: [`work`, `again`]}]},"
                     "`again`: {`methods`: [{`when`: `tall`, `steps`: [`again`]}, {`steps`: []}]},"
                     "`work`: {`sets`: {`x`: 0, `tall`: true, `f0`: true}, `do`: ");
  write_busy_task(text);
  myr_text_add(text, "}}}");
}

typedef struct leaf {
  const char *name;
  void (*write)(myr_text *text);
  uint32_t nodes;
} leaf;

static const leaf leaves[] = {{"an expression", write_guarded_task, 2},
                              {"a plan", write_hard_plan, 3},
                              {"a network", write_endless_network, 3}};

static myr_brain *load_text(myr_text *text) {
  myr_brain *brain;
  myr_error error;
  assert_true(text->length < text->capacity);
  for (char *quote = text->buffer; (quote = strchr(quote, '`'));)
    *quote = '"';
  if (myr_brain_load(text->buffer, text->length, "deep", NULL, &brain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return brain;
}

/* 256 nodes deep. A file cannot nest as far as that, so it is made of subtrees. */
static myr_brain *deepest_brain(const nesting *n, const leaf *l) {
  static char buffer[1 << 17];
  myr_text text = myr_text_make(buffer, sizeof buffer);
  myr_text_add(&text, "{`facts`: {`x`: 0, `spot`: [1, 0, 2]");
  for (int i = 0; i < 256; i++)
    myr_text_add(&text, ", `f%d`: false", i);
  myr_text_add(&text, "}, `conditions`: {`tall`: `");
  write_tall_expression(&text);
  myr_text_add(&text, "`}, `root`: {`type`: `subtree`, `use`: `s0`}, `subtrees`: {");
  for (uint32_t left = 255 - l->nodes, part = 0, is_last = false; !is_last; part++) {
    uint32_t count = 240 / n->json_levels;
    is_last = count * n->nodes >= left;
    count = is_last ? left / n->nodes : count;
    left -= count * n->nodes + !is_last;
    myr_text_add(&text, "`s%u`: {`root`: ", part);
    repeat(&text, n->opening, count);
    if (is_last)
      l->write(&text);
    else
      myr_text_add(&text, "{`type`: `subtree`, `use`: `s%u`}", part + 1);
    repeat(&text, n->closing, count);
    myr_text_add(&text, is_last ? "}}}" : "},");
  }
  return load_text(&text);
}

/* ---- Running them ---- */

typedef struct workload {
  uint32_t steps, mistakes;
  uintptr_t lowest; /* address of the task's frame */
} workload;

static void step_busy(const myr_task_batch *batch) {
  workload *w = batch->context;
  w->steps += batch->count;
  w->lowest = (uintptr_t)__builtin_frame_address(0);
  for (uint32_t i = 0; i < batch->count; i++)
    for (uint32_t k = 0; k < MYR_MAX_ARGUMENTS; k++)
      w->mistakes += k < MYR_MAX_POINT_ARGUMENTS ? batch->arguments[k].places[i].position.z != 2
                                                 : batch->arguments[k].numbers[i] != (float)k;
}

static myr_task_def busy_task(workload *w) {
  static myr_argument_spec arguments[MYR_MAX_ARGUMENTS];
  static char names[MYR_MAX_ARGUMENTS][2];
  for (int i = 0; i < MYR_MAX_ARGUMENTS; i++) {
    names[i][0] = (char)('a' + i);
    arguments[i] = (myr_argument_spec){
        names[i], i < MYR_MAX_POINT_ARGUMENTS ? MYR_ARGUMENT_POINT : MYR_ARGUMENT_NUMBER, true};
  }
  return (myr_task_def){sizeof(myr_task_def),   "busy",
                        .step = step_busy,      .context = w,
                        .arguments = arguments, .argument_count = MYR_MAX_ARGUMENTS};
}

typedef struct crew {
  myr_program *program;
  myr_minds minds;
  uint32_t first, count;
  uint64_t best_target;
  uintptr_t top;
} crew;

static uint32_t list_two_targets(void *host, uint32_t row, uint64_t *targets) {
  targets[0] = ((const crew *)host)->best_target;
  targets[1] = 3 - targets[0];
  return 2;
}

/* The first member is traced. */
static myr_status think_twice(void *data) {
  static const float dt[ROWS];
  crew *c = data;
  myr_status status = MYR_OK;
  c->top = (uintptr_t)__builtin_frame_address(0);
  for (myr_time now = 1; now <= 2 && status == MYR_OK; now++) {
    myr_rows rows = {.first = c->first, .count = c->count};
    c->best_target = now;
    status = myr_program_decide(c->program, &c->minds, &rows, now, NULL);
    if (status == MYR_OK)
      status = myr_program_act(c->program, &c->minds, &rows, dt, now, NULL);
  }
  return status;
}

static void open_crew(crew *c, myr_brain *brain, myr_program_def def, uint32_t count) {
  myr_error error;
  def.size = sizeof def;
  *c = (crew){.minds = {sizeof c->minds, .host = c, .list_targets = list_two_targets},
              .count = count};
  if (myr_program_bind(brain, &def, &c->program, &error) != MYR_OK)
    fail_msg("%s", error.message);
  c->minds.states = calloc(count, myr_program_state_size(c->program));
  myr_brain_destroy(brain);
}

static void close_crew(crew *c) {
  free(c->minds.states);
  myr_program_destroy(c->program);
}

TEST(the_deepest_brains_decide_and_act) {
  static myr_trace trace;
  for (const nesting *n = nestings; n < nestings + COUNT_OF(nestings); n++)
    for (const leaf *l = leaves; l < leaves + COUNT_OF(leaves); l++) {
      workload w = {0};
      myr_task_def task = busy_task(&w);
      counter allocations = {0};
      crew c;
      open_crew(&c, deepest_brain(n, l),
                (myr_program_def){.allocator = counting_allocator(&allocations),
                                  .tasks = &task,
                                  .task_count = 1,
                                  .thread_count = 1},
                l == leaves ? 130 : 2);
      c.minds.trace = &trace;
      size_t calls = allocations.calls;
      assert_fits(l->name, n->name, on_small_stack(think_twice, &c));
      assert_int_equal(w.steps, c.count * 2);
      assert_int_equal(w.mistakes, 0);
      assert_int_equal(allocations.calls, calls);
      assert_true(IS_SANITIZED || c.top - w.lowest <= MOST_BEFORE_A_TASK);
      close_crew(&c);
    }
}

static myr_status step_once(void *world) {
  char why[256];
  myr_status status = myr_world_step(world, DT);
  myr_world_explain(world, why, sizeof why);
  return status;
}

TEST(the_deepest_brains_are_traced_forced_and_reloaded_in_a_world) {
  for (const nesting *n = nestings; n < nestings + COUNT_OF(nestings); n++) {
    if (strcmp(n->name, "targets") == 0) /* they would need somebody to see */
      continue;
    workload w = {0};
    myr_task_def task = busy_task(&w);
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(2);
    def.tasks = &task;
    def.task_count = 1;
    def.think_interval = 0;
    myr_population_id id = add_swarm(world, def, stand_idle);
    run_ticks(world, 1);
    assert_ok(myr_world_watch(world, member(world, id, 0)));
    for (uint32_t i = 0; i < COUNT_OF(leaves) * 2; i++) {
      myr_brain *brain = deepest_brain(n, &leaves[i / 2]);
      assert_ok(myr_population_set_brain(world, id, brain));
      if (i % 2 && strcmp(n->name, "machines") == 0)
        assert_ok(myr_member_force_state(world, member(world, id, 1), "s/s"));
      assert_fits(leaves[i / 2].name, n->name, on_small_stack(step_once, world));
      myr_brain_destroy(brain);
    }
    assert_int_equal(w.steps, COUNT_OF(leaves) * 4);
    assert_int_equal(w.mistakes, 0);
    myr_world_destroy(world);
  }
}

/* As tall as a watch may be, so that it is worked out for the whole batch. */
TEST(the_tallest_watch_fits) {
  static char buffer[4096];
  myr_text text = myr_text_make(buffer, sizeof buffer);
  myr_text_add(&text, "{`facts`: {`x`: 0}, `root`: {`type`: `guard`, `when`: `");
  repeat(&text, "(", 61);
  myr_text_add(&text, "x");
  repeat(&text, " < 9)", 61);
  myr_text_add(&text, "`, `do`: {`type`: `idle`}}}");
  crew c;
  open_crew(&c, load_text(&text), (myr_program_def){0}, ROWS);
  assert_fits("a watch", "a batch", on_small_stack(think_twice, &c));
  assert_true(myr_mind_is_in(c.program, c.minds.states, 1));
  close_crew(&c);
}

/* A utility is ranked for all at once, beneath the frames of the nodes above it. */
TEST(a_batch_that_scores_tall_inputs_fits_at_any_depth) {
  static char buffer[16384];
  for (uint32_t depth = 0; depth < 80; depth += 2) {
    myr_text text = myr_text_make(buffer, sizeof buffer);
    myr_text_add(&text, "{`facts`: {`x`: 0}, `root`: ");
    repeat(&text, "{`type`: `utility`, `options`: [{`do`: ", depth / 2);
    myr_text_add(&text, "{`type`: `utility`, `options`: [{`considerations`: [{`input`: `");
    repeat(&text, "(", depth % 4 ? 9 : 23);
    myr_text_add(&text, "x");
    repeat(&text, " < 9)", depth % 4 ? 9 : 23);
    myr_text_add(&text, "`}]}]}");
    repeat(&text, "}]}", depth / 2);
    myr_text_add(&text, "}");
    crew c;
    open_crew(&c, load_text(&text), (myr_program_def){0}, ROWS);
    assert_fits("a ranking", "utilities", on_small_stack(think_twice, &c));
    assert_true(myr_mind_is_in(c.program, c.minds.states, depth + 2));
    close_crew(&c);
  }
}

static void *think_on_a_thread(void *data) {
  return think_twice(data) == MYR_OK ? data : NULL;
}

TEST(more_threads_than_workspaces_take_turns) {
  enum { THREADS = 6, EACH = 3 };
  crew alone, all[THREADS];
  pthread_t threads[THREADS];
  myr_task_def task = busy_task(NULL);
  task.step = NULL;
  myr_program_def def = {.tasks = &task, .task_count = 1, .thread_count = 2};
  open_crew(&alone, deepest_brain(&nestings[8], &leaves[1]), def, THREADS * EACH);
  size_t size = (size_t)alone.count * myr_program_state_size(alone.program);
  void *states = calloc(1, size), *result;
  for (uint32_t i = 0; i < THREADS; i++) {
    all[i] = (crew){alone.program, {sizeof(myr_minds), states}, i * EACH, EACH};
    assert_int_equal(pthread_create(&threads[i], NULL, think_on_a_thread, &all[i]), 0);
  }
  assert_ok(think_twice(&alone));
  for (uint32_t i = 0; i < THREADS; i++) {
    pthread_join(threads[i], &result);
    assert_non_null(result);
  }
  assert_memory_equal(states, alone.minds.states, size);
  free(states);
  close_crew(&alone);
}

static myr_status step_a_while(void *world) {
  myr_status status = MYR_OK;
  for (int i = 0; i < 30 && status == MYR_OK; i++)
    status = myr_world_step(world, DT);
  return status;
}

/* All of them chase one point, so they move alike whatever the size of their blocks. */
TEST(the_most_behaviours_steer_with_the_tallest_arguments) {
  static char buffer[1 << 15];
  myr_text text = myr_text_make(buffer, sizeof buffer);
  myr_text_add(
      &text, "{`facts`: {`x`: 0, `spot`: [900, 0, 0]}, `root`: {`type`: `steer`, `behaviours`: [");
  for (int i = 0; i < MYR_MAX_BEHAVIOURS; i++) {
    myr_text_add(&text, "%s{`type`: `pursue`, `point`: `spot`, `weight`: `", i ? "," : "");
    repeat(&text, "x + (", 40);
    myr_text_add(&text, "distance(spot) / 900");
    repeat(&text, " + x", i ? 0 : 460);
    repeat(&text, ")", 40);
    myr_text_add(&text, "`}");
  }
  myr_text_add(&text, "]}}");
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(100);
  myr_brain *brain = load_text(&text);
  def.brain = brain;
  def.spawn = (myr_area){-100, -100, 100, 100};
  myr_population_id id = add_swarm(world, def, NULL);
  assert_fits("steering", "a world", on_small_stack(step_a_while, world));
  for (uint32_t i = 0; i < 100; i++)
    assert_between(inspect(world, member(world, id, i)).velocity.x, 1, 2);
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

/* A call evaluates its number from within the expression that it is in. */
TEST(a_tall_expression_fits_in_a_call_in_another) {
  static char buffer[1 << 14];
  myr_text text = myr_text_make(buffer, sizeof buffer);
  myr_text_add(&text,
               "{`facts`: {`x`: 0, `n`: 0}, `conditions`: {`far`: `distance(self, home) + 999");
  repeat(&text, " + x", 500);
  myr_text_add(&text, "`}, `root`: {`type`: `set`, `facts`: {`n`: `nearby(crew, far)");
  repeat(&text, " + x", 500);
  myr_text_add(&text, "`}}}");
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(100);
  myr_brain *brain = load_text(&text);
  def.name = "crew";
  def.brain = brain;
  myr_population_id id = add_swarm(world, def, NULL);
  assert_fits("a call", "a task", on_small_stack(step_a_while, world));
  assert_int_equal(*(float *)myr_population_column(world, id, "n", MYR_COLUMN_FLOAT), 99);
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

static myr_status play_scene(void *scene) {
  myr_status status = MYR_OK;
  for (int i = 0; i < (IS_SANITIZED ? 20 : 200) && status == MYR_OK; i++)
    status = myr_scene_step(scene, NULL);
  return status;
}

/* Between them they have every system. */
TEST(the_samples_step) {
  static const char *const names[] = {"crowd", "horde", "birds", "arena", "siege"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char path[1024];
    snprintf(path, sizeof path, SAMPLES "/%s/%s.scene.json", names[i], names[i]);
    myr_scene_def def;
    myr_scene *scene;
    myr_scene_def_init(&def, sizeof def);
    def.path = path;
    def.games = sample_games;
    assert_ok(myr_scene_open(&def, &scene, NULL));
    assert_fits("a tick", names[i], on_small_stack(play_scene, scene));
    myr_scene_destroy(scene);
  }
}

RUN_TESTS(T(the_deepest_brains_decide_and_act),
          T(the_deepest_brains_are_traced_forced_and_reloaded_in_a_world),
          T(the_tallest_watch_fits), T(a_batch_that_scores_tall_inputs_fits_at_any_depth),
          T(more_threads_than_workspaces_take_turns),
          T(the_most_behaviours_steer_with_the_tallest_arguments),
          T(a_tall_expression_fits_in_a_call_in_another), T(the_samples_step))
