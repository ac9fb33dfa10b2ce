/* Recordings: a whole run in one file, which replays without the game. Link myriad::scene.
 *
 * A recording holds keyframes, a hash for each tick, and everything that the game gave the world:
 * commands, answers, what it wrote to columns and game state, and what its tasks did. */
#ifndef MYRIAD_RECORDING_H
#define MYRIAD_RECORDING_H

#include "myriad/myriad.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Recording. It changes no result. It allocates and writes as ticks run, and the game's
 * thread-safe tasks stay on one thread meanwhile. ---- */

typedef struct myr_recorder myr_recorder;

typedef struct myr_recorder_def {
  uint32_t size;
  const char *path;
  /* Ticks; default 600. A restore, a load, and adding or destroying a population also cost one. */
  uint32_t keyframe_interval;
  /* If not NULL, it is given the file's bytes in order, a run at a time, and `path` is not used. By
   * returning false it stops the recording. It may not use the world. */
  bool (*write)(void *context, const void *bytes, size_t size);
  void *context;
} myr_recorder_def;

MYR_API void myr_recorder_def_init(myr_recorder_def *def, size_t size);

/* Records the world from now on. Not allowed during a tick. A crash loses at most 30 ticks. */
MYR_API myr_status myr_recorder_open(myr_world *world, const myr_recorder_def *def,
                                     myr_recorder **recorder, myr_error *error);

/* MYR_OK, or why recording has stopped. The file is good up to there, and the world runs on. */
MYR_API myr_status myr_recorder_status(const myr_recorder *recorder, myr_error *error);

/* Completes the file and frees the recorder, before or after its world is destroyed. Takes NULL. */
MYR_API myr_status myr_recorder_close(myr_recorder *recorder, myr_error *error);

/* ---- Replaying ---- */

typedef struct myr_replay myr_replay;

/* Opens at the first tick. `def` may be NULL, or gives the allocator, jobs, SIMD and clock. */
MYR_API myr_status myr_replay_open(const char *path, const myr_world_def *def, myr_replay **replay,
                                   myr_error *error);
MYR_API void myr_replay_destroy(myr_replay *replay);

typedef enum myr_recording_end {
  MYR_RECORDING_COMPLETE,
  MYR_RECORDING_CUT_SHORT, /* it was never finished */
  MYR_RECORDING_DAMAGED    /* more followed its last tick, and cannot be read */
} myr_recording_end;

typedef struct myr_replay_info {
  uint32_t size;
  /* Where the game went back in time, only what it then went on with is kept. */
  uint64_t first_tick, last_tick;
  uint32_t keyframes;
  myr_recording_end end;
  const char *release; /* of the Myriad that recorded it */
  bool keyframes_only; /* that release simulates differently, so this one cannot repeat its ticks */
} myr_replay_info;

MYR_API void myr_replay_inspect(const myr_replay *replay, myr_replay_info *info, size_t size);

/* The world as it was. Read it and watch its members, but give it no commands. It lasts until the
 * next call that takes the replay. */
MYR_API myr_world *myr_replay_world(myr_replay *replay);

/* Runs one tick and checks its hash; with `keyframes_only`, goes to the next keyframe. Gives
 * MYR_ENDED after the last. Gives MYR_DIVERGED, with the tick and the parts that differ in `error`,
 * if the hash is not the recorded one. */
MYR_API myr_status myr_replay_step(myr_replay *replay, myr_error *error);

/* Goes to the latest tick that it can, at or before `tick`, or else to the first. */
MYR_API myr_status myr_replay_seek(myr_replay *replay, uint64_t tick, myr_error *error);

typedef enum myr_question {
  MYR_LATEST_DECISION,
  MYR_LATEST_CHANGE /* the latest decision that changed its state */
} myr_question;

/* Finds that decision of a member that is alive at the current tick, runs it again with a trace,
 * and comes back. Writes its tick and its reason, or "" where the recording has none. Gives
 * MYR_PARTIAL if the reason did not fit. */
MYR_API myr_status myr_replay_explain(myr_replay *replay, myr_subject subject,
                                      myr_question question, uint64_t *tick, char *text,
                                      size_t capacity, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
