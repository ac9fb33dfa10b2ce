/* One traced member with no world, whose tasks are stand-ins that write down what befalls them. */
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "support.h"

enum { STAGE_FACTS = 300 };

typedef struct stage {
  myr_program *program;
  myr_minds minds;
  myr_fact_source sources[STAGE_FACTS];
  float facts[STAGE_FACTS];
  myr_time now;
  myr_plan_budget budget;
  myr_trace trace;
  char log[1024];
} stage;

/* There is one at a time. The tasks a to f need no declaring, and take any `name`. */
stage *open_stage(const char *brain);
stage *open_stage_with(myr_brain *brain);
/* `root` with the facts p, q, r (false) and x, y, z (0). */
stage *open_root(const char *root);
int close_stage(void **state);

void set(const char *fact, float value);
/* Ends the first running task. */
void finish(myr_result result);
/* Lets time pass, decides and acts. Gives the calls in order: "-a +b" cancelled a, and started b.
 */
const char *decide_after(double seconds);
const char *reason(void);
/* "goal: step step", or "". */
const char *plan_text(void);

#define DO(task) "{`type`: `" #task "`}"
#define IF(test) "{`type`: `condition`, `when`: `" test "`}"
#define OVER(type, keys, child) "{`type`: `" #type "`, " keys "`do`: " child "}"
#define LIST(type, keys, children) "{`type`: `" #type "`, " keys "`children`: [" children "]}"
#define REACTIVE "`reactive`: true, "

#define assert_decides(calls) assert_string_equal(decide_after(0.1), calls)
#define STAGED(test) cmocka_unit_test_teardown(test, close_stage)

/* Takes a root or a whole brain, which must be refused, and gives the message. */
const char *brain_error(const char *brain);

#endif
