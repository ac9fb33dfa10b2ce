/* A bound brain with its own arrays, for tests that use no world. */
#ifndef TESTS_MINDS_H
#define TESTS_MINDS_H

#include "support.h"

enum { ROWS = 300, MAX_FACTS = 4 };

typedef struct rig {
  myr_program *program;
  myr_minds minds;
  myr_fact_source sources[MAX_FACTS];
  float facts[MAX_FACTS][ROWS]; /* the brain's number facts, in their order */
  myr_time now;
} rig;

/* Destroys the brain, to show that the program needs it no longer. */
static inline void open_rig(rig *r, myr_brain *brain, myr_program_def def) {
  myr_error error;
  *r = (rig){.minds = {.size = sizeof r->minds, .facts = r->sources}};
  def.size = sizeof def;
  if (myr_program_bind(brain, &def, &r->program, &error) != MYR_OK)
    fail_msg("%s", error.message);
  myr_brain_destroy(brain);
  r->minds.states = calloc(ROWS, myr_program_state_size(r->program));
  const myr_fact_info *fact;
  for (uint32_t i = 0; (fact = myr_program_fact(r->program, i)); i++) {
    if (fact->type == MYR_FACT_NUMBER)
      r->sources[i] = (myr_fact_source){.data = r->facts[i], .stride = sizeof(float)};
    for (int row = 0; row < ROWS; row++)
      r->facts[i][row] = fact->initial_number;
  }
}

static inline void close_rig(rig *r) {
  free(r->minds.states);
  myr_program_destroy(r->program);
}

static inline void *mind_at(const rig *r, uint32_t row) {
  return (char *)r->minds.states + (size_t)row * myr_program_state_size(r->program);
}

/* Lets `seconds` pass, and has the first `count` rows decide and act. */
static inline void think(rig *r, uint32_t count, float seconds) {
  float dt[ROWS];
  for (int i = 0; i < ROWS; i++)
    dt[i] = seconds;
  r->now += myr_time_from_seconds(seconds);
  assert_ok(myr_program_decide(r->program, &r->minds, &(myr_rows){.count = count}, r->now, NULL));
  assert_ok(myr_program_act(r->program, &r->minds, &(myr_rows){.count = count}, dt, r->now, NULL));
}

static inline const char *label_of(const rig *r, uint32_t row) {
  return myr_program_label(r->program, myr_mind_label(r->program, mind_at(r, row)));
}

#endif
