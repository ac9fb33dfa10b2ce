/* Random nested brains, and a plain interpreter for them that shares no code with the library:
 * every node is an object that is ticked, and halted when it is given up. */
#ifndef TESTS_SKETCH_H
#define TESTS_SKETCH_H

#include "support.h"

enum { SKETCH_NODES = 96, SKETCH_FACTS = 4, SKETCH_CHILDREN = 3 };

typedef enum sketch_kind {
  S_TASK,
  S_WAIT,
  S_CONDITION,
  S_GUARD,
  S_INVERT,
  S_SUCCEED,
  S_REPEAT,
  S_RETRY,
  S_TIMEOUT,
  S_COOLDOWN,
  S_SEQUENCE,
  S_SELECTOR,
  S_PARALLEL,
  S_RANDOM,
  S_MACHINE,
  S_UTILITY,
  S_PLAN,
  S_HTN,
  S_KINDS
} sketch_kind;

/* Facts are f0 to f3, each 0 or 1. Time is in whole seconds. */
typedef struct sketch_node {
  sketch_kind kind;
  int count, children[SKETCH_CHILDREN];
  int facts[SKETCH_CHILDREN]; /* the node's own test is the first; otherwise one for each child */
  int amount, style;
} sketch_node;

typedef struct sketch {
  sketch_node nodes[SKETCH_NODES];
  int count;
  bool can_sleep; /* it has only the kinds under which a batch skips members */
} sketch;

/* Node i is called "ni". Gives the JSON, with backticks, until the next call. */
void draw_sketch(sketch *s, uint64_t seed);
const char *write_sketch(const sketch *s);

typedef struct sketch_state {
  bool is_running, is_new;
  myr_result result; /* of a task, as the test sets it; of a machine's child */
  int at, since, rounds, ready_at;
  int plan[SKETCH_CHILDREN], length, method;
  myr_result results[SKETCH_CHILDREN];
} sketch_state;

typedef struct sketch_mind {
  const sketch *sketch;
  bool facts[SKETCH_FACTS];
  int now;
  sketch_state states[SKETCH_NODES];
} sketch_mind;

void decide_sketch(sketch_mind *mind);

#endif
