/* Recording what a decision looked at, and putting it into words. */
#include "base/text.h"
#include "brain/evaluate.h"

#include <string.h>

void myr_trace_add(myr_trace *trace, myr_trace_step step) {
  for (uint32_t i = trace->count; step.kind == MYR_TRACE_READ && i > 0; i--) {
    if (trace->steps[i - 1].kind != MYR_TRACE_READ)
      break;
    if (trace->steps[i - 1].name == step.name) /* this guard has already read it */
      return;
  }
  if (trace->count == MYR_TRACE_STEPS) {
    memmove(trace->steps, trace->steps + 1, --trace->count * sizeof step);
    trace->dropped++;
  }
  trace->steps[trace->count++] = step;
}

/* What the transition of step `last` needs, and the values read for it. */
static void add_test(myr_text *text, const myr_program *program, const myr_trace *trace,
                     uint32_t last) {
  const myr_transition_info *info = &program->transitions[trace->steps[last].transition].info;
  if (info->on != MYR_RUNNING)
    myr_text_add(text, "the task %s%s", info->on == MYR_FAILED ? "failed" : "succeeded",
                 info->when ? " and " : "");
  if (info->when)
    myr_text_add(text, "%s", info->when);
  uint32_t first = last;
  while (first > 0 && trace->steps[first - 1].kind == MYR_TRACE_READ)
    first--;
  for (uint32_t i = first; i < last; i++)
    myr_text_add(text, "%s%s = %g%s", i == first ? " (" : ", ", trace->steps[i].name,
                 (double)trace->steps[i].value, i + 1 == last ? ")" : "");
}

size_t myr_trace_describe(const myr_program *program, const myr_trace *trace, char *text,
                          size_t capacity) {
  myr_text out = myr_text_make(text, capacity);
  if (!trace->decisions) {
    myr_text_add(&out, "no decision has been traced yet");
    return out.length;
  }
  const myr_transition_info *fired = myr_program_transition(program, trace->fired);
  if (fired && fired->from == MYR_NONE) {
    myr_text_add(&out, "the game forced %s", program->states[fired->to].info.path);
  } else if (fired) {
    myr_text_add(&out, "%s -> %s", program->states[fired->from].info.path,
                 program->states[fired->to].info.path);
  } else {
    myr_text_add(&out, "no change");
  }
  for (uint32_t i = 0, listed = 0; i < trace->count; i++) {
    const myr_trace_step *step = &trace->steps[i];
    if (step->kind == MYR_TRACE_READ || (fired && step->transition != trace->fired))
      continue;
    myr_text_add(&out, "%s", fired ? " because " : listed++ ? "; " : ", as none of these holds: ");
    add_test(&out, program, trace, i);
  }
  return out.length;
}
