/* The game's own messages, which brains read with `told(MESSAGE)` and the point `about`.
 *
 * Each call is a command, so its message is sent in the next tick. `about` is a subject if it has
 * one, or else a point if it is `known`. It may be NULL. A member whose brain never asks for that
 * message passes it by. */
#ifndef MYRIAD_MESSAGE_H
#define MYRIAD_MESSAGE_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tells those of some categories who are within `range` of `centre`, which may be up to 1e9 m. Like
 * a noise, it never gives MYR_FULL. */
MYR_API myr_status myr_world_tell(myr_world *world, const char *message, const myr_place *about,
                                  myr_vec3 centre, float range, uint32_t categories);

/* Tells those who are then in a group. It never gives MYR_FULL either. */
MYR_API myr_status myr_group_tell(myr_world *world, uint32_t group, const char *message,
                                  const myr_place *about);

/* Tells each of `count` members. Each takes a place in the queue, and a failure tells none. */
MYR_API myr_status myr_members_tell(myr_world *world, const myr_subject *subjects, uint32_t count,
                                    const char *message, const myr_place *about);

#ifdef __cplusplus
}
#endif
#endif
