/* Telling a world's listeners of its inputs. */
#include "members/world.h"

void myr_add_listener(myr_listener **list, myr_listener *listener) {
  listener->next = *list;
  *list = listener;
}

void myr_remove_listener(myr_listener **list, const myr_listener *listener) {
  while (*list && *list != listener)
    list = &(*list)->next;
  if (*list)
    *list = listener->next;
}

void myr_dismiss_listeners(myr_listener **list) {
  while (*list) {
    myr_listener *listener = *list;
    *list = listener->next;
    listener->hear(listener, &(myr_input){.type = MYR_INPUT_DESTROYED});
  }
}

void myr_notify(const myr_world *world, myr_input input) {
  for (myr_listener *listener = world->listeners; listener; listener = listener->next)
    listener->hear(listener, &input);
}

void myr_hand_over(myr_world *world, myr_handover handover) {
  if (!myr_is_journaled(world))
    return;
  world->game_has_run = !handover.everything;
  if (world->replayer)
    world->replayer->play(world->replayer, &handover);
  myr_notify(world, (myr_input){.type = MYR_INPUT_HANDOVER, .data = &handover});
}
