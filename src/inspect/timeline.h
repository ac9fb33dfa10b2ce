/* A live world's recent past: snapshots, each with the journal of the ticks after it. While an
 * earlier tick is under review the later ones are kept, until the world runs on from there. */
#ifndef MYR_INSPECT_TIMELINE_H
#define MYR_INSPECT_TIMELINE_H

#include "myriad/snapshot.h"
#include "replay/journal.h"

enum { MYR_MAX_KEYFRAMES = 2048 };

typedef struct myr_keyframe {
  myr_snapshot *snapshot;
  uint64_t tick, last_tick;
  myr_buffer journal; /* the newest keyframe's is with the writer, while that writes */
} myr_keyframe;

typedef struct myr_timeline {
  myr_world *world; /* NULL if there is no timeline */
  uint64_t budget;  /* bytes */
  myr_snapshot *origin, *spare;
  myr_keyframe keyframes[MYR_MAX_KEYFRAMES];
  uint32_t count;
  myr_journal_writer writer;
  bool is_writing;  /* if not, a keyframe is needed before the next tick */
  bool is_unmarked; /* a tick has run since the last poll */
  bool is_reviewing;
  bool is_playing; /* so what it hears is its own doing */
  bool is_touched; /* under review, and no longer as the journal left it */
  uint32_t played; /* the keyframe whose journal the player is in */
  myr_player player;
} myr_timeline;

void myr_timeline_open(myr_timeline *timeline, myr_world *world, uint64_t budget);
void myr_timeline_close(myr_timeline *timeline);
void myr_timeline_hear(myr_timeline *timeline, const myr_input *input);
/* At each poll. */
void myr_timeline_mark(myr_timeline *timeline);

/* As myr_replay_approach. */
myr_status myr_timeline_approach(myr_timeline *timeline, uint64_t tick, myr_error *error);
/* Restores a keyframe, and puts the player at the start of its journal. */
myr_status myr_timeline_cue(myr_timeline *timeline, uint32_t keyframe, myr_player *player,
                            myr_error *error);
/* Ends a review, and forgets the ticks after this one. */
void myr_timeline_go_on(myr_timeline *timeline);
/* Back to where it was opened, or to where the populations last changed. */
myr_status myr_timeline_restart(myr_timeline *timeline, myr_error *error);

#endif
