#include "view/traces.h"

#include "world/world.h"

myr_traces_view myr_view_traces(const myr_world *world) {
  return (myr_traces_view){world->watch.subject, &world->watch.trace, &world->watch.last_change};
}

void myr_view_watch(myr_world *world, myr_subject subject) {
  world->watch.subject = subject;
}

void myr_view_forget_traces(myr_world *world) {
  world->watch.trace.decisions = world->watch.last_change.decisions = 0;
}

void myr_view_set_traces(myr_world *world, const myr_trace *latest, const myr_trace *last_change) {
  myr_watch *watch = &world->watch;
  watch->trace = *latest;
  watch->last_change = *last_change;
  *watch->failure = *watch->results[0] = *watch->results[1] = 0;
}

void myr_view_forget_change(myr_world *world) {
  world->watch.last_change.decisions = 0;
}

void myr_view_lend_traces(myr_world *world, myr_side_trace *traces, uint32_t count) {
  world->watch.side_traces = traces;
  world->watch.side_trace_count = count;
}

void myr_view_lend_observer(myr_world *world, myr_observer *observer) {
  world->watch.observer = observer;
}
