/* A journal: all that reached a world from outside, as a run of records. Played from the state
 * that it began at, it repeats the run without the game.
 *
 * The game writes columns directly, so those are found by comparing with an image of them. Writer
 * and player keep equal images; a record changes the image, and at each handover the image
 * overwrites the columns. After each tick the image is taken afresh, so a player can begin at any.
 */
#ifndef MYR_REPLAY_JOURNAL_H
#define MYR_REPLAY_JOURNAL_H

#include "base/buffer.h"
#include "view/journal.h"

/* Record types beside those of myr_input_type. */
enum {
  MYR_RECORD_BYTES = 64, /* index: the section; id: the column, then an offset; data: new bytes */
  MYR_RECORD_MARK        /* where the game would take up its loop again after the last tick */
};
enum { MYR_RECORD_OFFSET_BITS = 40 };

/* Followed by its data. */
typedef struct myr_record_header {
  uint32_t type, index;
  uint64_t id, size;
} myr_record_header;

/* ---- images.c ---- */

typedef struct myr_images {
  myr_arena arena;
  struct myr_section_images *sections;
  uint32_t section_count;
} myr_images;

/* Bytes that the game may write, and the journal's copy of them. */
typedef struct myr_column_image {
  char *data, *copy;
  uint32_t stride, rows;
} myr_column_image;

/* Frees them. */
void myr_images_reset(myr_images *images, const myr_allocator *allocator);
/* Makes them what the world has now, and zeros past its live rows. */
void myr_images_follow(myr_images *images, myr_world *world);
/* Section 0 has the game state as its one column. False past the last, and when out of memory,
 * which the arena records. */
bool myr_column_image_of(myr_images *images, myr_world *world, uint32_t section, uint32_t nth,
                         myr_column_image *image);

typedef void myr_byte_range_fn(void *context, uint32_t section, uint32_t nth,
                               const myr_column_image *image, size_t offset, size_t size);
/* Calls `visit` for each range of bytes that the handover covers. */
void myr_each_byte_range(myr_images *images, myr_world *world, const myr_handover *handover,
                         myr_byte_range_fn *visit, void *context);

/* ---- writer.c ---- */

typedef struct myr_journal_writer {
  myr_buffer out;
  myr_images images;
  bool writes_hashes;
  uint64_t latest_hash; /* that it has written */
} myr_journal_writer;

/* Empties it, to begin from the state that the world has now. */
MYR_PRIVATE_API void myr_journal_writer_restart(myr_journal_writer *writer, myr_world *world);
MYR_PRIVATE_API void myr_journal_writer_free(myr_journal_writer *writer);
/* For any input but MYR_INPUT_JUMPED and MYR_INPUT_DESTROYED. */
MYR_PRIVATE_API void myr_journal_write(myr_journal_writer *writer, myr_world *world,
                                       const myr_input *input);
MYR_PRIVATE_API void myr_journal_mark(myr_journal_writer *writer, myr_world *world);

static inline bool myr_journal_writer_failed(const myr_journal_writer *writer) {
  return writer->out.failed || writer->images.arena.failed;
}

/* ---- player.c ---- */

typedef struct myr_player {
  myr_replayer replayer;
  myr_world *world;
  myr_images images;
  const char *at, *end; /* what is left to play; the caller sets these */
  const char *fault;    /* why this tick cannot be what was recorded, or NULL */
} myr_player;

/* Begins from the state that the world has now. A NULL world only frees what it holds. */
MYR_PRIVATE_API void myr_player_restart(myr_player *player, myr_world *world);
/* Plays one tick, and on to the mark after it if there is one. Gives MYR_ENDED or MYR_DIVERGED as
 * myr_replay_step does. */
MYR_PRIVATE_API myr_status myr_player_tick(myr_player *player, myr_error *error);

/* ---- divergence.c ---- */

/* Returns myr_world_hash. */
uint64_t myr_write_hashes(const myr_world *world, myr_buffer *out);
/* `fault` may be NULL, and so may `hashes` where none were recorded. */
myr_status myr_check_hashes(const myr_world *world, const char *hashes, size_t size,
                            const char *fault, myr_error *error);

#endif
