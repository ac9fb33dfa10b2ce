/* The kernel of leases and queues, and the nodes that hold a lease, with no world. */
#include "lease/leases.h"
#include "minds.h"

static int by_turn(const void *left, const void *right) {
  const myr_waiter *a = left, *b = right;
  double order[] = {(double)a->queue - (double)b->queue, (double)b->waited - a->waited,
                    (double)a->holder - (double)b->holder};
  double first = order[0] != 0 ? order[0] : order[1] != 0 ? order[1] : order[2];
  return (first > 0) - (first < 0);
}

TEST(waiters_are_sorted_as_qsort_sorts_them) {
  static myr_waiter sorted[700], wanted[700];
  for (uint64_t seed = 1, count = 0; count < COUNT_OF(sorted); count += 1 + count / 9) {
    for (uint32_t i = 0; i < count; i++)
      sorted[i] = wanted[i] =
          (myr_waiter){next_random(&seed) % 5, i * 389 % 701 + 1, next_random(&seed) % 9, 0};
    myr_sort_waiters(sorted, count);
    qsort(wanted, count, sizeof *wanted, by_turn);
    assert_memory_equal(sorted, wanted, sizeof sorted);
  }
}

TEST(the_longest_waits_get_the_free_slots_and_lapse_without_progress) {
  myr_arena arena = myr_arena_make(NULL);
  myr_leases leases;
  myr_reserve_leases(&leases, &arena, 5, 100);
  for (uint32_t slot = 0; slot < 4; slot++)
    myr_open_slot(&leases, slot);
  myr_grant_lease(&leases, 2, 99, 0);
  assert_true(myr_advance_lease(&leases, 2, MYR_LEASE_OCCUPIED));
  myr_waiter all[] = {{8, 1, 90}, {7, 2, 10}, {7, 3, 30}, {7, 4, 20}};
  myr_sort_waiters(all, 4);
  assert_int_equal(myr_queue_length(all, 4), 3);
  assert_int_equal(myr_serve_queue(&leases, 1, 4, all, 3, 0), 2);
  assert_true(myr_holds(&leases, 1, 3) && myr_holds(&leases, 3, 4));
  assert_int_equal(all[2].slot, MYR_NONE);
  myr_report_progress(&leases, 1, 5, 50);
  myr_lapse_leases(&leases, 101);
  assert_true(myr_holds(&leases, 1, 3) && myr_holds(&leases, 2, 99) && !myr_is_held(&leases, 3));
  myr_report_progress(&leases, 1, 4.99F, 140);
  myr_lapse_leases(&leases, 151);
  assert_false(myr_is_held(&leases, 1));
  assert_true(myr_leases_are_sound(&leases));
  myr_arena_free(&arena);
}

static struct {
  int running;
  myr_result result;
  rig rig;
} keeper;

static void start_keeper(const myr_task_batch *batch) {
  keeper.running++;
  keeper.rig.facts[1][0] = 0;
}

static void step_keeper(const myr_task_batch *batch) {
  batch->results[0] = keeper.result;
  keeper.running -= keeper.result != MYR_RUNNING;
}

static void cancel_keeper(const myr_task_batch *batch) {
  keeper.running--;
}

static const myr_argument_spec kind = {"place", MYR_ARGUMENT_TEXT};
static const myr_task_def keeper_task = {sizeof keeper_task, "use", start_keeper, step_keeper,
                                         cancel_keeper,      NULL,  &kind,        1};
static const myr_fact_spec held_fact = {"has_place", MYR_FACT_NUMBER, 0};

static const char *label_after(float seconds, bool may, bool has_place) {
  keeper.rig.facts[0][0] = may;
  keeper.rig.facts[1][0] = has_place;
  think(&keeper.rig, 1, seconds);
  return label_of(&keeper.rig, 0);
}

TEST(a_lease_node_runs_its_child_while_it_has_its_place_and_always_lets_go) {
  open_rig(&keeper.rig,
           load_brain("{`facts`: {`may`: 1}, `root`: {`type`: `guard`, `when`: `may`, `do`: "
                      "{`type`: `use`, `place`: `till`, `name`: `queue`, `do`: "
                      "{`type`: `wait`, `name`: `pay`, `seconds`: 2}}}}"),
           (myr_program_def){.host_tasks = &keeper_task,
                             .host_task_count = 1,
                             .host_facts = &held_fact,
                             .host_fact_count = 1});
  assert_string_equal(label_after(1, true, true), "queue"); /* that was an earlier place */
  assert_string_equal(label_after(1, true, false), "queue");
  assert_string_equal(label_after(1, true, true), "pay");
  assert_string_equal(label_after(1, true, false), "queue");
  assert_string_equal(label_after(1, true, true), "pay");
  assert_string_equal(label_after(1.5F, true, true), "pay"); /* it began afresh */
  assert_int_equal(keeper.running, 1);
  assert_string_equal(label_after(1, true, true), "idle");
  assert_int_equal(keeper.running, 0);
  assert_string_equal(label_after(1, true, true), "queue");
  assert_string_equal(label_after(1, true, true), "pay");
  assert_string_equal(label_after(1, false, true), "idle");
  assert_int_equal(keeper.running, 0);
  label_after(1, true, false);
  keeper.result = MYR_FAILED;
  assert_string_equal(label_after(1, true, true), "pay");
  assert_string_equal(label_after(0.1F, true, true), "idle");
  assert_int_equal(keeper.running, 0);
  close_rig(&keeper.rig);
}

TEST(two_leases_of_a_kind_cannot_run_at_once) {
  static const char *const brains[] = {
      "{`root`: {`type`: `use`, `place`: `till`, `do`: {`type`: `succeed`, `do`: {`type`: `use`, "
      "`place`: `till`}}}}",
      "{`root`: {`type`: `parallel`, `children`: [{`type`: `succeed`, `do`: {`type`: `use`, "
      "`place`: `till`}},"
      " {`type`: `succeed`, `do`: {`type`: `use`, `place`: `till`}}]}}"};
  for (size_t i = 0; i < COUNT_OF(brains); i++) {
    myr_brain *brain;
    myr_error error;
    const char *text = json(brains[i]);
    assert_int_not_equal(myr_brain_load(text, strlen(text), "b", NULL, &brain, &error), MYR_OK);
    assert_contains(error.message, "at the same time as another");
  }
}

RUN_TESTS(T(waiters_are_sorted_as_qsort_sorts_them),
          T(the_longest_waits_get_the_free_slots_and_lapse_without_progress),
          T(a_lease_node_runs_its_child_while_it_has_its_place_and_always_lets_go),
          T(two_leases_of_a_kind_cannot_run_at_once))
