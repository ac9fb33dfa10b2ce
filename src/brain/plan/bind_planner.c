/* What compiling `plan` and `htn` nodes has in common. */
#include "brain/plan/planner.h"

const myr_key_def myr_max_steps_key = {
    .name = "max_steps",
    .type = MYR_KEY_LIMIT,
    .least = 1,
    .most = MYR_MAX_PLAN_STEPS,
    .help = "The longest plan. Default 255 for a plan, and 64 for an htn."};
const myr_key_def myr_max_nodes_key = {
    .name = "max_nodes",
    .type = MYR_KEY_LIMIT,
    .least = 1,
    .most = MYR_MAX_PLAN_NODES,
    .help = "Gives a search up after so many nodes. By default it goes on."};
const myr_key_def myr_search_retry_key = {.name = "retry_after",
                                          .type = MYR_KEY_AMOUNT,
                                          .has_default = true,
                                          .default_value = 1,
                                          .help =
                                              "Seconds before a search that failed is made again."};
const myr_key_def myr_step_retry_key = {
    .name = "retry_after",
    .type = MYR_KEY_AMOUNT,
    .has_default = true,
    .help = "Seconds for which it is left out of plans after it fails."};

myr_status myr_open_planner(myr_compiler *c, const myr_json *json, uint32_t step_count,
                            myr_scope *scope, const myr_compiled *node, myr_planner **planner) {
  myr_planner *made = *planner = MYR_TAKE(&c->program->arena, myr_planner, 1);
  uint16_t *steps = MYR_TAKE(&c->program->arena, uint16_t, step_count);
  if (!made || !steps)
    return myr_compiler_out_of_memory(c);
  *made = (myr_planner){.steps = steps};
  myr_bound_node *bound = myr_compiled_node(c, node);
  bound->planner = made;
  c->program->has_planner = true;
  scope->watch = MYR_CODE_TRUE;
  MYR_TRY(myr_read_limit(c, json, &myr_max_steps_key, &made->max_steps));
  MYR_TRY(myr_read_limit(c, json, &myr_max_nodes_key, &made->max_nodes));
  made->max_length = made->max_steps ? made->max_steps : MYR_LONGEST_PLAN;
  made->named_steps = made->max_steps = made->max_steps ? made->max_steps : MYR_USUAL_PLAN_STEPS;
  made->has_own_nodes = made->max_nodes != 0;
  made->goes_on = !made->has_own_nodes;
  made->max_nodes = made->has_own_nodes ? made->max_nodes : MYR_USUAL_PLAN_NODES;
  return myr_compile_number(c, json, &myr_search_retry_key, scope->clock, &bound->timer_seconds);
}

myr_status myr_finish_step(myr_compiler *c, const myr_json *json, myr_scope scope,
                           myr_planner *planner, myr_compiled *step, myr_compiled *parent) {
  myr_compiled action;
  myr_bound_node *bound = myr_compiled_node(c, step);
  bound->step = planner->step_count;
  planner->steps[planner->step_count++] = (uint16_t)step->node;
  MYR_TRY(myr_compile_number(c, json, &myr_step_retry_key, scope.clock, &bound->timer_seconds));
  if (bound->timer_seconds != MYR_CODE_FALSE) {
    myr_take_timer(c, step, sizeof(myr_moment));
    planner->has_timed_steps = true;
  }
  MYR_TRY(myr_compile_action(c, json, scope, step, &action));
  myr_close_node(c, step, parent);
  return MYR_OK;
}

/* An action or a primitive. nodes/plan.c and nodes/htn.c each have the form of their own. */
const myr_node_def myr_step_node = {
    .form = {.type = "step", .help = "One step of a plan."},
    .family = MYR_FAMILY_PART,
    .settings_size = sizeof(myr_step_settings),
};
