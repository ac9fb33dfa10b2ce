/* Random nested brains of every kind, held to the plain interpreter. */
#include "brain/layout.h"
#include "minds.h"
#include "sketch.h"

enum { BRAINS = 2400, MEMBERS = 12, DECISIONS = 40 };

/* Which tasks have been started and not yet ended, by member and by the number in their name. */
typedef struct ledger {
  const myr_program *program;
  bool is_started[MEMBERS][SKETCH_NODES], was_started[MEMBERS][SKETCH_NODES];
  bool has_started[MEMBERS]; /* in this act */
} ledger;

static int number_of(const myr_program *program, uint32_t node) {
  return (int)strtol(myr_program_node(program, node)->name + 1, NULL, 10);
}

static void start(const myr_task_batch *batch) {
  ledger *l = batch->context;
  uint32_t node = 0;
  while (l->program->nodes[node].purpose != batch->purpose)
    node++;
  int number = number_of(l->program, node);
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    assert_false(l->is_started[row][number]);
    assert_int_equal(*(int *)batch->memory[i], 0);
    *(int *)batch->memory[i] = number;
    l->is_started[row][number] = l->was_started[row][number] = l->has_started[row] = true;
  }
}

static void cancel(const myr_task_batch *batch) {
  ledger *l = batch->context;
  for (uint32_t i = 0; i < batch->count; i++) {
    bool *is_started = &l->is_started[batch->rows[i]][*(int *)batch->memory[i]];
    assert_true(*is_started);
    assert_false(l->has_started[batch->rows[i]]);
    *is_started = false;
  }
}

static void open_sketch(rig *r, ledger *l, const sketch *s) {
  myr_task_def work = {sizeof work, "work", start, NULL, cancel, l, .memory_size = sizeof(int)};
  open_rig(r, load_brain(write_sketch(s)),
           (myr_program_def){.tasks = &work, .task_count = 1, .history_capacity = 2});
}

/* Facts change, and tasks finish, at random. */
static void stir(rig *r, ledger *l, sketch_mind *plain, uint32_t row, uint64_t *seed) {
  for (int i = 0; i < SKETCH_FACTS; i++) {
    plain->facts[i] ^= next_random(seed) % 6 == 0;
    r->facts[i][row] = plain->facts[i];
  }
  myr_running_task tasks[MYR_MAX_TRACKS];
  for (uint32_t i = myr_mind_tasks(r->program, mind_at(r, row), tasks, MYR_MAX_TRACKS); i--;) {
    int number = number_of(r->program, tasks[i].node);
    myr_result result = next_random(seed) % 3 ? MYR_SUCCEEDED : MYR_FAILED;
    if (!l->is_started[row][number] || next_random(seed) % 3)
      continue;
    assert_true(myr_mind_finish_task(r->program, mind_at(r, row), tasks[i].track, result));
    l->is_started[row][number] = false;
    plain->states[number].result = result;
  }
  memset(l->was_started[row], 0, sizeof l->was_started[row]);
  l->has_started[row] = false;
}

static void compare(const rig *r, const ledger *l, const sketch_mind *plain, uint32_t row) {
  for (uint32_t node = 0; myr_program_node(r->program, node); node++) {
    const myr_node_info *info = myr_program_node(r->program, node);
    const char *kind = info->type;
    if (*info->name != 'n' || !strcmp(kind, "option") || !strcmp(kind, "action"))
      continue;
    int number = number_of(r->program, node);
    const sketch_state *s = &plain->states[number];
    bool agree = myr_mind_is_in(r->program, mind_at(r, row), node) == s->is_running;
    if (plain->sketch->nodes[number].kind == S_TASK)
      agree &= l->is_started[row][number] == s->is_running &&
               l->was_started[row][number] == (s->is_running && s->is_new);
    if (!agree)
      fail_msg("at %d s, n%d should%s run (facts %d%d%d%d) in\n%s", plain->now, number,
               s->is_running ? "" : " not", plain->facts[0], plain->facts[1], plain->facts[2],
               plain->facts[3], write_sketch(plain->sketch));
  }
}

static void reset_and_close(rig *r, ledger *l) {
  static const bool none[MEMBERS][SKETCH_NODES];
  memset(l->has_started, 0, sizeof l->has_started);
  assert_ok(myr_program_reset(r->program, &r->minds, &(myr_rows){.count = MEMBERS}, NULL));
  assert_memory_equal(l->is_started, none, sizeof none);
  close_rig(r);
}

TEST(they_run_as_the_plain_interpreter_does_and_every_start_has_one_end) {
  static sketch_mind plain[MEMBERS];
  static rig r;
  sketch s;
  for (uint64_t brain = 1; brain <= BRAINS; brain++) {
    uint64_t seed = brain;
    ledger l = {0};
    draw_sketch(&s, brain);
    open_sketch(&r, &l, &s);
    l.program = r.program;
    for (uint32_t row = 0; row < MEMBERS; row++)
      plain[row] = (sketch_mind){&s, {row & 1, row & 2, row & 4, row & 8}};
    for (int now = 1; now <= DECISIONS; now++) {
      for (uint32_t row = 0; row < MEMBERS; row++) {
        stir(&r, &l, &plain[row], row, &seed);
        plain[row].now = now;
        decide_sketch(&plain[row]);
      }
      think(&r, MEMBERS, 1);
      for (uint32_t row = 0; row < MEMBERS; row++)
        compare(&r, &l, &plain[row], row);
    }
    reset_and_close(&r, &l);
  }
}

/* A batch skips the members whose watch is false, and a traced member is never skipped. */
static void expect_the_same_bytes_when_traced(rig *r, char *before) {
  static myr_trace trace;
  size_t size = myr_program_state_size(r->program);
  myr_minds alone = r->minds;
  char text[64];
  alone.states = before;
  alone.trace = &trace;
  for (trace.row = 0; trace.row < MEMBERS; trace.row++) {
    assert_ok(myr_program_decide(r->program, &alone, &(myr_rows){.first = trace.row, .count = 1},
                                 r->now, NULL));
    assert_true(myr_trace_describe(r->program, &trace, text, sizeof text) > 0);
  }
  assert_memory_equal(before, r->minds.states, size * MEMBERS);
}

static void expect_carrying_to_change_nothing(rig *r, char *copy) {
  size_t size = myr_program_state_size(r->program);
  myr_layout layout = myr_layout_of(r->program);
  memcpy(copy, r->minds.states, size * MEMBERS);
  for (uint32_t row = 0; row < MEMBERS; row++)
    myr_migrate_mind(&layout, copy + row * size, r->program, &r->minds, row, r->now);
  assert_memory_equal(copy, r->minds.states, size * MEMBERS);
}

TEST(batching_tracing_and_saving_change_no_byte_even_as_the_clock_wraps) {
  static sketch_mind plain[MEMBERS];
  static rig r;
  sketch s;
  for (uint64_t brain = 1; brain <= BRAINS / 3; brain++) {
    uint64_t seed = brain;
    ledger l = {0};
    draw_sketch(&s, brain);
    open_sketch(&r, &l, &s);
    l.program = r.program;
    r.now = 0U - 10 * MYR_TIME_UNITS_PER_SECOND;
    size_t size = (size_t)myr_program_state_size(r.program) * MEMBERS;
    char *copy = malloc(size);
    for (int i = 0; i < DECISIONS / 2; i++) {
      for (uint32_t row = 0; row < MEMBERS; row++)
        stir(&r, &l, &plain[row], row, &seed);
      expect_carrying_to_change_nothing(&r, copy);
      r.now += MYR_TIME_UNITS_PER_SECOND;
      assert_ok(
          myr_program_decide(r.program, &r.minds, &(myr_rows){.count = MEMBERS}, r.now, NULL));
      expect_the_same_bytes_when_traced(&r, copy);
      expect_carrying_to_change_nothing(&r, copy);
      assert_ok(myr_program_act(r.program, &r.minds, &(myr_rows){.count = MEMBERS},
                                (float[MEMBERS]){0}, r.now, NULL));
    }
    free(copy);
    reset_and_close(&r, &l);
  }
}

static void count_start(const myr_task_batch *batch) {
  *(int *)batch->context += (int)batch->count;
}

static void count_cancel(const myr_task_batch *batch) {
  *(int *)batch->context -= (int)batch->count;
}

static void count_finish(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    batch->results[i] = myr_task_random(batch, i, 0) < 0.2F ? MYR_SUCCEEDED : MYR_RUNNING;
    *(int *)batch->context -= batch->results[i] != MYR_RUNNING;
  }
}

/* Swaps two children, or changes a node for another of its family. */
static void edit_sketch(sketch *s, uint64_t *seed) {
  sketch_node *n = &s->nodes[next_random(seed) % (uint32_t)s->count];
  int first = n->children[0];
  if (n->count > 1 && next_random(seed) % 3) {
    n->children[0] = n->children[1];
    n->children[1] = first;
  } else if (n->count <= 1) {
    n->kind = (n->count ? S_GUARD + next_random(seed) % 7 : next_random(seed) % 3);
  } else if (n->kind != S_PARALLEL && n->kind != S_RANDOM) {
    n->kind = n->count == 3 ? S_MACHINE + next_random(seed) % 4 : S_SEQUENCE;
  }
}

TEST(brains_edited_in_a_running_world_end_every_task_that_they_start) {
  for (uint64_t brain = 1; brain <= 150; brain++) {
    uint64_t seed = brain;
    int running = 0;
    sketch s;
    draw_sketch(&s, brain);
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(MEMBERS);
    def.think_interval = 0;
    def.tasks = &(myr_task_def){sizeof(myr_task_def), "work",       count_start,
                                count_finish,         count_cancel, &running};
    def.task_count = 1;
    myr_population_id swarm = add_swarm(world, def, write_sketch(&s));
    for (int edit = 0; edit < 12; edit++) {
      run_ticks(world, 4);
      for (uint32_t slot = 0; slot < MEMBERS; slot++)
        assert_ok(myr_member_set_fact(world, member(world, swarm, slot),
                                      (char[]){'f', (char)('0' + next_random(&seed) % 4), 0},
                                      (float)(next_random(&seed) % 2)));
      edit_sketch(&s, &seed);
      myr_brain *edited = load_brain(write_sketch(&s));
      assert_ok(myr_population_set_brain(world, swarm, edited));
      myr_brain_destroy(edited);
    }
    run_ticks(world, 2);
    saved_game game = save_game(world);
    uint64_t hash = myr_world_hash(world);
    assert_ok(myr_world_load(world, game.bytes, game.size, MYR_LOAD_EXACT));
    assert_int_equal(myr_world_hash(world), hash);
    free(game.bytes);
    myr_world_destroy(world);
    assert_int_equal(running, 0);
  }
}

TEST(any_bytes_carry_over_to_a_mind_that_can_run) {
  static rig r;
  sketch s;
  for (uint64_t brain = 1; brain <= 300; brain++) {
    uint64_t seed = brain;
    draw_sketch(&s, brain);
    open_rig(&r, load_brain(write_sketch(&s)),
             (myr_program_def){.tasks = &(myr_task_def){sizeof(myr_task_def), "work"}, 1});
    uint32_t size = myr_program_state_size(r.program);
    myr_layout layout = myr_layout_of(r.program);
    uint8_t *old = malloc(size);
    for (int round = 0; round < 4; round++) {
      think(&r, 64, 1);
      for (uint32_t row = 0; row < 64; row++) {
        myr_running_task tasks[MYR_MAX_TRACKS];
        memcpy(old, mind_at(&r, row), size);
        for (uint32_t k = 0; k <= row % 8; k++)
          old[next_random(&seed) % size] = (uint8_t)(next_random(&seed) % (k % 2 ? 256 : 8));
        memcpy(mind_at(&r, row), old, size);
        myr_migrate_mind(&layout, old, r.program, &r.minds, row, r.now);
        assert_non_null(label_of(&r, row));
        for (uint32_t i = myr_mind_tasks(r.program, mind_at(&r, row), tasks, MYR_MAX_TRACKS); i--;)
          assert_true(tasks[i].result != MYR_RUNNING ||
                      myr_mind_is_in(r.program, mind_at(&r, row), tasks[i].node));
        r.facts[row % 4][row] = (float)(next_random(&seed) % 2);
      }
    }
    free(old);
    close_rig(&r);
  }
}

RUN_TESTS(T(they_run_as_the_plain_interpreter_does_and_every_start_has_one_end),
          T(batching_tracing_and_saving_change_no_byte_even_as_the_clock_wraps),
          T(brains_edited_in_a_running_world_end_every_task_that_they_start),
          T(any_bytes_carry_over_to_a_mind_that_can_run))
