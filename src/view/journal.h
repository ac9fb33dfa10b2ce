/* What recordings and the inspector's timeline need of a world: to hear its inputs, to give them
 * again, to compare the outcome, and to keep keyframes. */
#ifndef MYR_VIEW_JOURNAL_H
#define MYR_VIEW_JOURNAL_H

#include "base/buffer.h"
#include "base/inputs.h"
#include "base/state_array.h"
#include "myriad/snapshot.h"

MYR_PRIVATE_API void myr_view_add_listener(myr_world *world, myr_listener *listener);
MYR_PRIVATE_API void myr_view_remove_listener(myr_world *world, const myr_listener *listener);

/* ---- Replaying ---- */

/* Until myr_view_end_replay, the replayer is called in place of the game. It clears the world's
 * error, and returns whether the world was headless already, which the other call must be given. */
MYR_PRIVATE_API bool myr_view_begin_replay(myr_world *world, myr_replayer *replayer);
MYR_PRIVATE_API void myr_view_end_replay(myr_world *world, bool was_headless);

/* Takes an input as a journal stores it, through the same checks as the game's own calls. False for
 * one that the world could not have been given. `batch` is that of the handover, or NULL. */
MYR_PRIVATE_API bool myr_view_apply_input(myr_world *world, const myr_input *input,
                                          const myr_task_batch *batch);

MYR_PRIVATE_API myr_status myr_view_run_stages(myr_world *world, myr_stage first, myr_stage last,
                                               double dt);
/* Runs what is left of a tick that has begun, if one has. */
MYR_PRIVATE_API void myr_view_finish_tick(myr_world *world);

/* Section 0 is the world's own, and section i + 1 is that of the population with index i. */
typedef void myr_section_fn(void *context, uint32_t section, const uint64_t hashes[MYR_PART_COUNT]);
/* Returns myr_world_hash, and tells `report` the hashes of each section's parts. It uses the
 * world's threads. */
MYR_PRIVATE_API uint64_t myr_view_hash_parts(const myr_world *world, myr_section_fn *report,
                                             void *context);

/* ---- Setting the present aside, to replay the past and leave no mark ---- */

typedef struct myr_present myr_present;

/* Between ticks. No listener hears of anything until the return. NULL if memory is short. */
MYR_PRIVATE_API myr_present *myr_view_leave_present(myr_world *world);
/* Frees `present`. A snapshot has no events, so the game finds the last tick's again only if
 * `has_caught_up`, which says that the replay has just ended with that tick. On failure the world
 * stays in the past, and its listeners hear that it has jumped. */
MYR_PRIVATE_API myr_status myr_view_return_to_present(myr_present *present, bool has_caught_up);

/* ---- Keyframes ---- */

/* Like myr_snapshot_create, with room for little more than the world holds now. */
MYR_PRIVATE_API myr_status myr_view_frugal_snapshot(myr_world *world, myr_snapshot **snapshot);
MYR_PRIVATE_API size_t myr_view_snapshot_bytes(const myr_snapshot *snapshot);

/* Adds a save to the buffer. */
MYR_PRIVATE_API myr_status myr_view_save(myr_world *world, myr_buffer *out, myr_error *error);
/* A save without its level or its checksum, made between ticks on the world's threads. Returns the
 * size. With `bytes` NULL, it only measures. */
MYR_PRIVATE_API size_t myr_view_write_keyframe(const myr_world *world, void *bytes);
/* Adds the checksum. */
MYR_PRIVATE_API void myr_view_seal_keyframe(char *bytes, size_t size);
/* 0 if it has no level. */
MYR_PRIVATE_API uint64_t myr_view_level_digest(const myr_world *world);
/* Makes a world from a save alone, and the `level` that it was written without, if any. It calls
 * none of the game's callbacks, and so needs none of its code. */
MYR_PRIVATE_API myr_status myr_view_open_headless(const myr_world_def *def, const void *save,
                                                  size_t size, const myr_level *level,
                                                  myr_world **world, myr_error *error);

#endif
