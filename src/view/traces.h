/* The traces that a world keeps of its watched member, and those that a tool asks for besides. */
#ifndef MYR_VIEW_TRACES_H
#define MYR_VIEW_TRACES_H

#include "base/compiler.h"
#include "base/side_trace.h"
#include "myriad/world.h"

/* A trace whose `decisions` is 0 is empty. */
typedef struct myr_traces_view {
  myr_subject watched;
  const myr_trace *latest, *last_change; /* its latest decision, and the latest that changed it */
} myr_traces_view;

MYR_PRIVATE_API myr_traces_view myr_view_traces(const myr_world *world);

/* Unlike myr_world_watch, it takes a member that has yet to spawn, and empties no trace. */
MYR_PRIVATE_API void myr_view_watch(myr_world *world, myr_subject subject);
/* Empties both traces. */
MYR_PRIVATE_API void myr_view_forget_traces(myr_world *world);
/* Takes copies of both, whose texts must last until they are emptied or replaced. */
MYR_PRIVATE_API void myr_view_set_traces(myr_world *world, const myr_trace *latest,
                                         const myr_trace *last_change);
/* Empties `last_change`, so that myr_world_explain speaks of the latest decision. */
MYR_PRIVATE_API void myr_view_forget_change(myr_world *world);

/* The world traces these members too, until it is lent others or none. */
MYR_PRIVATE_API void myr_view_lend_traces(myr_world *world, myr_side_trace *traces, uint32_t count);
/* The same for an observer, or NULL. */
MYR_PRIVATE_API void myr_view_lend_observer(myr_world *world, myr_observer *observer);

#endif
