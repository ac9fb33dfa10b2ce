#include "systems/tell/tell.h"

static myr_status open_post(myr_world *world, myr_error *error) {
  myr_post *post = MYR_NEW(&world->def.allocator, myr_post);
  if (!post)
    return myr_fail_memory(error, "room for messages");
  myr_inbox_def def = {sizeof def, world->def.allocator, MYR_MESSAGE_BATCH, 0};
  myr_status status = myr_inbox_create(&def, &post->inbox, error);
  if (status == MYR_OK)
    *myr_post_of(world) = post;
  else
    myr_arena_free(&post->arena);
  return status;
}

myr_status myr_open_mail(myr_population *p, myr_binding *b, myr_error *error) {
  if (!*myr_post_of(p->world))
    MYR_TRY(open_post(p->world, error));
  if (!b->system_states[MYR_SYSTEM_tell])
    b->system_states[MYR_SYSTEM_tell] = MYR_TAKE(&b->arena, myr_mail, 1);
  return b->arena.failed ? myr_fail_memory(error, "room for messages") : MYR_OK;
}

static void close_post(myr_world *world) {
  myr_post *post = *myr_post_of(world);
  if (!post)
    return;
  myr_inbox_destroy(post->inbox);
  myr_arena_free(&post->arena);
}

static void forget_recent(myr_world *world) {
  if (*myr_post_of(world))
    (*myr_post_of(world))->sent_count = 0;
}

const myr_system myr_tell_system = {
    .tasks = {&myr_tell_task},
    .facts = myr_tell_facts,
    .commands = myr_tell_commands,
    .stages = {[MYR_STAGE_SENSE] = {.begin = myr_deliver_messages, .end = myr_receive_letters},
               [MYR_STAGE_ACT] = {.each = myr_send_orders,
                                  .mark_orders = myr_mark_tellers,
                                  .end = myr_deliver_messages},
               [MYR_STAGE_COLLIDE] = {.end = myr_deliver_messages}},
    .world_size = sizeof(myr_post *),
    .destroy = close_post,
    .settle = forget_recent};
