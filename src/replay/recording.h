/* A recording's file: a header, and then chunks that are each compressed and checked alone, so a
 * file that stops anywhere is good up to there. The layout is in docs/saves.md. */
#ifndef MYR_REPLAY_RECORDING_H
#define MYR_REPLAY_RECORDING_H

#include "myriad/recording.h"
#include "replay/journal.h"

#include <stdio.h>

enum { MYR_RECORDING_VERSION = 2 };
/* Rises with any change to a result, a hash or the journal. A test holds it to the samples' hashes.
 */
enum { MYR_SIMULATION = 2 };

typedef struct myr_recording_header {
  unsigned char magic[8];
  uint32_t version;
  uint32_t simulation;
  char release[32];
  uint32_t checksum; /* of the bytes above */
} myr_recording_header;

typedef enum myr_chunk_type {
  MYR_CHUNK_KEYFRAME, /* a save */
  MYR_CHUNK_TICKS,    /* a journal */
  MYR_CHUNK_END,
  MYR_CHUNK_LEVEL, /* a .level file, which the keyframes after it leave out */
  /* A keyframe without its checksum, cut up so that no one tick has to write it all. Later ticks
   * may come between its parts. One that gets no last part counts for nothing. */
  MYR_CHUNK_FIRST_PART,
  MYR_CHUNK_PART,
  MYR_CHUNK_LAST_PART
} myr_chunk_type;

/* Followed by one zstd frame. */
typedef struct myr_chunk_header {
  uint64_t tick; /* that the world has once the chunk is played */
  uint64_t size, stored_size;
  uint32_t type;
  uint32_t checksum; /* of the bytes above */
} myr_chunk_header;

extern const unsigned char myr_recording_magic[8];

/* Whether the file starts as a recording does. */
bool myr_is_recording(const char *path);

/* ---- recording_index.c ---- */

/* A keyframe and the ticks that follow it. */
typedef struct myr_segment {
  uint64_t tick, last_tick;
  uint64_t offset;       /* of the keyframe's first chunk */
  uint64_t level_offset; /* of its level's, or 0 */
} myr_segment;

typedef struct myr_recording {
  myr_arena arena;
  const char *path;
  FILE *file;
  myr_recording_header header;
  myr_segment *segments; /* in order of tick */
  uint32_t segment_count, segment_capacity;
  uint64_t indexed_size; /* bytes, to the end of the last good keyframe or ticks */
  myr_recording_end end;
} myr_recording;

/* Close it whatever the status. */
myr_status myr_recording_open(myr_recording *recording, const char *path,
                              const myr_allocator *allocator, myr_error *error);
/* Reads every chunk, where opening reads only their headers. */
myr_status myr_recording_check(const myr_recording *recording, myr_error *error);
void myr_recording_close(myr_recording *recording);
/* Replaces `out` with the first chunk from `*offset` on that is whole in itself, and moves that on
 * to the next. */
myr_status myr_recording_read(const myr_recording *recording, uint64_t *offset, myr_buffer *out,
                              myr_error *error);
/* Likewise for a whole keyframe. `*offset` moves on to the chunk after its first part. */
myr_status myr_recording_read_keyframe(const myr_recording *recording, uint64_t *offset,
                                       myr_buffer *out, myr_error *error);

/* ---- replay.c ---- */

struct myr_replay {
  myr_arena arena;
  myr_recording recording;
  myr_world_def def;
  myr_world *world;
  bool keyframes_only;
  uint32_t segment;
  uint64_t next_chunk; /* its offset */
  myr_buffer chunk;
  myr_player player;
  bool is_lost; /* memory ran out on the way, so the world is not as it was at `lost_tick` */
  uint64_t lost_tick;
};

/* The last segment that starts at or before `tick`, or else the first. */
uint32_t myr_segment_at(const myr_replay *replay, uint64_t tick);
myr_status myr_replay_enter(myr_replay *replay, uint32_t segment, myr_error *error);
/* Gives `status` back. If memory ran out, the next step or question first goes back to `tick`. */
myr_status myr_replay_note_loss(myr_replay *replay, myr_status status, uint64_t tick);
myr_status myr_replay_recover(myr_replay *replay, myr_error *error);
/* Does one step of a seek, and gives MYR_PENDING until it is there. */
MYR_PRIVATE_API myr_status myr_replay_approach(myr_replay *replay, uint64_t tick, myr_error *error);

#endif
