/* What compiling `plan` and `htn` nodes has in common. */
#include "brain/compiler.h"
#include "brain/plan/planner.h"

myr_status myr_open_planner(myr_compiler *c, const myr_json *json, uint32_t step_count,
                            myr_scope *scope, const myr_compiled *node, myr_planner **planner) {
  enum { USUAL_STEPS = 16 };
  myr_planner *made = *planner = MYR_TAKE(&c->program->arena, myr_planner, 1);
  uint16_t *steps = MYR_TAKE(&c->program->arena, uint16_t, step_count);
  if (!made || !steps)
    return myr_compiler_out_of_memory(c);
  *made =
      (myr_planner){.max_steps = USUAL_STEPS, .max_nodes = MYR_USUAL_PLAN_NODES, .steps = steps};
  myr_bound_node *bound = myr_compiled_node(c, node);
  bound->planner = made;
  bound->amount = MYR_CODE_TRUE; /* 1 s */
  c->program->has_planner = true;
  scope->watch = MYR_CODE_TRUE;
  MYR_TRY(myr_read_limit(c, myr_json_get(json, "max_steps"), MYR_MAX_PLAN_STEPS, &made->max_steps));
  MYR_TRY(myr_read_limit(c, myr_json_get(json, "max_nodes"), MYR_MAX_PLAN_NODES, &made->max_nodes));
  return myr_compile_amount(c, myr_json_get(json, "retry_after"), scope->clock, &bound->amount);
}

myr_status myr_finish_step(myr_compiler *c, const myr_json *json, myr_scope scope,
                           myr_planner *planner, myr_compiled *step, myr_compiled *parent) {
  myr_compiled action;
  myr_bound_node *bound = myr_compiled_node(c, step);
  bound->step = planner->step_count;
  planner->steps[planner->step_count++] = (uint16_t)step->node;
  MYR_TRY(myr_compile_amount(c, myr_json_get(json, "retry_after"), scope.clock, &bound->amount));
  if (bound->amount != MYR_CODE_FALSE) {
    myr_take_timer(c, step, sizeof(myr_time));
    planner->has_timed_steps = true;
  }
  MYR_TRY(myr_compile_action(c, json, scope, step, &action));
  myr_close_node(c, step, parent);
  return MYR_OK;
}
