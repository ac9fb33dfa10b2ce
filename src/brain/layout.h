/* Migrating minds from one program to another, for a reloaded brain or a loaded save. What a mind
 * refers to is matched by its path, never by its index. */
#ifndef MYR_BRAIN_LAYOUT_H
#define MYR_BRAIN_LAYOUT_H

#include "brain/program.h"

/* layout.c */
/* Gives each of a new program's indices its key. Running out of memory is left in its arena. */
void myr_index_program(myr_program *program);
myr_layout myr_layout_of(const myr_program *program);
bool myr_layouts_equal(const myr_layout *a, const myr_layout *b);
/* Whether a layout that came from a file keeps within its own minds. */
bool myr_layout_is_sound(const myr_layout *layout);
/* The index in `program` of what `index` stood for in `from`, or MYR_NONE. */
uint32_t myr_migrate_index(const myr_layout *from, const myr_program *program, myr_entry_kind kind,
                           uint32_t index);

/* migrate_mind.c */
/* The bytes that every mind of that layout starts with. */
size_t myr_head_size(const myr_layout *layout);
/* A bit for each track whose started task `program` has no place for. */
uint32_t myr_lost_tracks(const myr_layout *from, const void *old, const myr_program *program);
/* The track in `program` of the task that was started on `track`, or MYR_NONE. */
uint32_t myr_migrate_track(const myr_layout *from, const void *old, const myr_program *program,
                           uint32_t track);
/* Whether the old mind has started the keeper of a lease node of this kind, and `program` still has
 * it. `program` may be NULL. */
bool myr_keeper_survives(const myr_layout *from, const void *old, const myr_program *program,
                         myr_node_kind kind);
/* Writes row `row` of `minds` from an old mind, whatever bytes that holds. The row starts as zeros,
 * or as a copy where the layouts are equal. Facts are read for the nodes that must start afresh. */
void myr_migrate_mind(const myr_layout *from, const void *old, const myr_program *program,
                      const myr_minds *minds, uint32_t row, myr_time now);

/* act.c. Cancels all the members' tasks, or those that they no longer want, and leaves the rest of
 * their minds as it is. */
void myr_program_cancel(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                        bool all);

#endif
