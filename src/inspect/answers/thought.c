/* What the selected member is in the middle of, and the steps of its traced decisions. */
#include "brain/utility.h"
#include "inspect/inspector.h"

enum { CURVE_SEGMENTS = 48 };

static const char *const results[] = {"running", "succeeded", "failed"};
static const char *const search_ends[] = {"found",       "impossible", "no_better", "too_long",
                                          "over_budget", "put_off",    "resting"};

/* In thousandths. A shape that is an expression is drawn as it is now. */
static void put_curve(myr_json_writer *json, const myr_thinker *thinker,
                      const myr_trace_step *step) {
  const myr_consideration *all = thinker->program->nodes[step->node].parts;
  myr_put_list(json, "curve");
  for (uint32_t i = 0; i <= CURVE_SEGMENTS; i++) {
    float y = myr_curve_at(thinker, &all[step->index], (float)i / CURVE_SEGMENTS);
    myr_put_whole(json, NULL, y > 0 ? (uint32_t)(y * 1000) : 0);
  }
  myr_end_list(json);
}

static void put_search(myr_json_writer *json, const myr_trace_step *step) {
  myr_put_text(json, "end", search_ends[step->index]);
  myr_put_number(json, "nodes", step->value);
  myr_put_number(json, "cost", step->score);
}

static void put_step(myr_json_writer *json, const myr_thinker *thinker,
                     const myr_trace_step *step) {
  static const char *const kinds[] = {"read",       "passed",   "fired",  "tested",
                                      "ran",        "note",     "scored", "leading",
                                      "considered", "searched", "plan",   "step"};
  myr_put_object(json, NULL);
  myr_put_text(json, "kind", kinds[step->kind]);
  myr_put_index(json, "node", step->node);
  if (step->text)
    myr_put_text(json, "text", step->text);
  switch (step->kind) {
  case MYR_TRACE_READ:
    myr_put_number(json, "value", step->value);
    myr_put_flag(json, "is_predicted", step->index == 1);
    break;
  case MYR_TRACE_PASSED:
  case MYR_TRACE_FIRED: myr_put_whole(json, "transition", step->index); break;
  case MYR_TRACE_TESTED: myr_put_flag(json, "holds", step->value != 0); break;
  case MYR_TRACE_RAN: myr_put_text(json, "result", results[step->index]); break;
  case MYR_TRACE_SCORED:
  case MYR_TRACE_LEADING:
    myr_put_index(json, "target", step->index);
    myr_put_number(json, "score", step->score);
    break;
  case MYR_TRACE_CONSIDERED:
    myr_put_number(json, "value", step->value);
    myr_put_number(json, "position", step->position);
    myr_put_number(json, "score", step->score);
    put_curve(json, thinker, step);
    break;
  case MYR_TRACE_SEARCHED: put_search(json, step); break;
  default: break;
  }
  myr_end_object(json);
}

static void put_trace(myr_json_writer *json, const char *key, const myr_thinker *thinker,
                      const myr_trace *trace) {
  myr_put_object(json, key);
  myr_put_whole(json, "dropped", trace->dropped);
  myr_put_list(json, "steps");
  for (uint32_t i = 0; i < trace->count; i++)
    put_step(json, thinker, &trace->steps[i]);
  myr_end_list(json);
  myr_end_object(json);
}

/* A trace has the inputs of the top two options alone, and the editor marks any curve. */
static void put_inputs(myr_json_writer *json, const myr_thinker *thinker) {
  enum { MOST_INPUTS = 1024 };
  uint32_t count = 0;
  myr_put_list(json, "inputs");
  for (uint32_t node = 0; node < thinker->program->node_count; node++) {
    const myr_bound_node *scored = &thinker->program->nodes[node];
    /* A task scores points, and has none at hand between ticks. */
    for (uint32_t i = 0; !myr_is_task(scored) && i < scored->part_count && count++ < MOST_INPUTS;
         i++) {
      myr_trace_step step = myr_consider(thinker, &scored->parts[i]);
      myr_put_object(json, NULL);
      myr_put_whole(json, "node", node);
      myr_put_whole(json, "nth", i);
      myr_put_number(json, "value", step.value);
      myr_put_number(json, "position", step.position);
      myr_end_object(json);
    }
  }
  myr_end_list(json);
}

/* myr_mind_plan leaves out the steps that are done. */
static void put_plans(myr_json_writer *json, const myr_program *program, const myr_mind *mind) {
  myr_plan plan;
  myr_put_list(json, "plans");
  for (uint32_t from = 0; myr_mind_plan(program, mind, from, &plan); from = plan.planner + 1) {
    const myr_plan_state *own = myr_mind_bytes(mind, program->nodes[plan.planner].offset);
    myr_put_object(json, NULL);
    myr_put_whole(json, "planner", plan.planner);
    myr_put_index(json, "goal", plan.goal);
    myr_put_whole(json, "at", own->at);
    myr_put_list(json, "steps");
    for (uint32_t i = 0; i < own->length; i++)
      myr_put_whole(json, NULL, ((const uint16_t *)(own + 1))[i]);
    myr_end_list(json);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_activity(myr_json_writer *json, const myr_program *program, const myr_mind *mind) {
  myr_running_task tasks[MYR_MAX_TRACKS];
  uint32_t count = myr_mind_tasks(program, mind, tasks, MYR_MAX_TRACKS);
  myr_put_list(json, "tasks");
  for (uint32_t i = 0; i < count; i++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "node", tasks[i].node);
    myr_put_text(json, "result", results[tasks[i].result]);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_list(json, "nodes");
  for (uint32_t node = 0; node < program->node_count;)
    if (myr_mind_is_in(program, mind, node))
      myr_put_whole(json, NULL, node++);
    else
      node = program->nodes[node].info.end;
  myr_end_list(json);
  myr_put_list(json, "states");
  for (uint32_t state = 0; state < program->state_count; state++)
    if (myr_entered_state(program, mind, state))
      myr_put_whole(json, NULL, state);
  myr_end_list(json);
  put_plans(json, program, mind);
}

void myr_put_thought(myr_json_writer *json, const myr_selection *selection,
                     const myr_population_view *p, uint32_t row) {
  myr_traces_view traces = myr_view_traces(p->world);
  myr_thinker thinker = {p->program, p->minds, myr_view_mind(p, row), row, p->now, NULL};
  put_activity(json, thinker.program, thinker.mind);
  put_inputs(json, &thinker);
  if (traces.latest->decisions)
    put_trace(json, "trace", &thinker, traces.latest);
  if (myr_change_was_traced(p->world, thinker.mind))
    put_trace(json, "change", &thinker, traces.last_change);
  myr_put_list(json, "searches");
  for (uint32_t i = 0; i < selection->search_count; i++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "node", selection->searches[i].step.node);
    myr_put_whole(json, "tick", selection->searches[i].tick);
    put_search(json, &selection->searches[i].step);
    myr_end_object(json);
  }
  myr_end_list(json);
}
