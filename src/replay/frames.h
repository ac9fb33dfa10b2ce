/* Writing the zstd frames that a recording's chunks are stored in. */
#ifndef MYR_REPLAY_FRAMES_H
#define MYR_REPLAY_FRAMES_H

#include "base/buffer.h"

/* Starts as zeros. */
typedef struct myr_frame_writer {
  void *compressor;
} myr_frame_writer;

/* Replaces `out` with one frame that holds `bytes`. False if memory ran out. */
bool myr_write_frame(myr_frame_writer *writer, const void *bytes, size_t size, myr_buffer *out);
void myr_frame_writer_free(myr_frame_writer *writer);

#endif
