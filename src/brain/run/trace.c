/* Recording what a decision looked at. */
#include "brain/evaluate.h"

void myr_trace_add(myr_trace *trace, myr_trace_step step) {
  enum { DROPPED_AT_ONCE = 32 };
  if (trace->count == MYR_TRACE_STEPS) {
    trace->count -= DROPPED_AT_ONCE;
    trace->dropped += DROPPED_AT_ONCE;
    memmove(trace->steps, trace->steps + DROPPED_AT_ONCE, trace->count * sizeof step);
  }
  trace->steps[trace->count++] = step;
}

float myr_trace_read(myr_trace *trace, const char *name, float value) {
  for (uint32_t i = trace->count; i > 0 && trace->steps[i - 1].kind == MYR_TRACE_READ; i--)
    if (trace->steps[i - 1].text == name) /* this test has already read it */
      return value;
  myr_trace_add(trace, (myr_trace_step){
                           .kind = MYR_TRACE_READ, .node = MYR_NONE, .value = value, .text = name});
  return value;
}
