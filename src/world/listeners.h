/* Telling a world's listeners of its inputs. */
#ifndef MYR_WORLD_LISTENERS_H
#define MYR_WORLD_LISTENERS_H

#include "base/inputs.h"

void myr_add_listener(myr_listener **list, myr_listener *listener);
void myr_remove_listener(myr_listener **list, const myr_listener *listener);
/* Empties the list, telling each that the world is being destroyed. */
void myr_dismiss_listeners(myr_listener **list);
void myr_notify(const myr_world *world, myr_input input);
/* Called wherever the game's code has run in a tick, or would have. */
void myr_hand_over(myr_world *world, myr_handover handover);

#endif
