/* Delivering a batch of messages, one kind at a time. Those for allies go through the inbox as
 * noises that are as loud as that range, to listeners who hear one metre. */
#include "systems/group/group.h"
#include "systems/tell/tell.h"

#include <string.h>

typedef struct mail_round {
  const myr_post *post;
  const myr_population *population;
  const myr_mail *mail;
  uint32_t box;
} mail_round;

static const myr_message *message_of(const mail_round *round, const myr_heard *heard) {
  return &round->post->batch[heard->time];
}

static bool is_from_another(void *context, uint32_t row, const myr_heard *heard) {
  const mail_round *round = context;
  return message_of(round, heard)->sender != round->population->ids[row];
}

static void hand_over_letter(void *context, uint32_t row, const myr_heard *heard) {
  const mail_round *round = context;
  const myr_message *message = message_of(round, heard);
  myr_put_letter(round->mail, round->box, row, message->subject, message->about);
}

static void deliver_in_range(mail_round *round, uint32_t categories, const myr_jobs *jobs) {
  const myr_population *p = round->population;
  const myr_mail *mail = round->mail;
  if (!p->own.category && !(p->def.category & categories))
    return;
  for (size_t row = 0; row < myr_live(p); row++)
    mail->hearing[row] = myr_truth((MYR_OWN(p, row, category) & categories) != 0);
  memset(mail->cursors, 0, myr_live(p) * sizeof *mail->cursors);
  myr_hearers hearers = {sizeof hearers, myr_live(p),   p->x, p->y,      p->z,
                         mail->hearing,  mail->cursors, NULL, categories};
  myr_inbox_deliver_by(round->post->inbox, &hearers,
                       (myr_courier){.jobs = jobs,
                                     .tell = hand_over_letter,
                                     .context = round,
                                     .tells_all = true,
                                     .accepts = is_from_another});
}

static void deliver_in_groups(const mail_round *round) {
  const myr_population *p = round->population;
  const myr_post *post = round->post;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t group = myr_group_number(p, row);
    for (uint32_t at = group == MYR_NONE ? 0 : post->newest[group]; at;
         at = post->earlier[at - 1]) {
      const myr_message *m = &post->batch[at - 1];
      if (m->sender == p->ids[row] ||
          myr_distance3_squared(m->origin, myr_position(p, row)) > m->range * m->range)
        continue;
      myr_put_letter(round->mail, round->box, row, m->subject, m->about);
      break;
    }
  }
}

static bool is_same_kind(const myr_message *a, const myr_message *b) {
  return a->key == b->key && a->categories == b->categories && a->only == b->only;
}

/* A noise's time, which nothing reads here, carries the message's place in the batch. */
static void post_kind(myr_post *post, const myr_message *kind) {
  myr_inbox_empty(post->inbox);
  if (!kind->categories)
    memset(post->newest, 0, sizeof post->newest);
  for (uint32_t i = 0; i < post->count; i++) {
    const myr_message *m = &post->batch[i];
    if (!is_same_kind(m, kind))
      continue;
    if (m->categories) {
      myr_inbox_add(post->inbox, (myr_heard){{m->origin, m->range, m->categories}, i});
    } else {
      post->earlier[i] = post->newest[m->group];
      post->newest[m->group] = (uint16_t)(i + 1);
    }
  }
}

static void deliver_kind(const myr_world *world, myr_post *post, const myr_message *kind,
                         const myr_jobs *jobs) {
  post_kind(post, kind);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    mail_round round = {post, p, myr_mail_of(p), myr_find_mailbox(myr_mail_of(p), kind->key)};
    if (!round.mail || round.box == MYR_NONE || (kind->only && kind->only != p))
      continue;
    if (kind->categories)
      deliver_in_range(&round, kind->categories, jobs);
    else
      deliver_in_groups(&round);
  }
}

/* Kinds go in the order of their last messages, so the last word stays the last. */
static void deliver_batch(const myr_world *world, myr_post *post, const myr_jobs *jobs) {
  uint32_t kind_count = 0;
  for (uint32_t i = post->count; i--;) {
    uint32_t k = 0;
    while (k < kind_count && !is_same_kind(&post->batch[post->kinds[k]], &post->batch[i]))
      k++;
    if (k == kind_count)
      post->kinds[kind_count++] = (uint16_t)i;
  }
  uint64_t mode = myr_float_mode_enter(); /* the game's own call may have filled the batch */
  while (kind_count--)
    deliver_kind(world, post, &post->batch[post->kinds[kind_count]], jobs);
  myr_float_mode_leave(mode);
  post->count = 0;
}

void myr_deliver_messages(myr_world *world) {
  myr_post *post = *myr_post_of(world);
  if (post && post->count)
    deliver_batch(world, post, &world->def.jobs);
}

/* Without a post, no brain listens. */
void myr_send_message(myr_world *world, myr_message message) {
  myr_post *post = *myr_post_of(world);
  if (!post)
    return;
  message.time = world->state.now;
  post->recent[post->sent_count++ % MYR_RECENT_MESSAGES] = message;
  post->batch[post->count++] = message;
  /* The last delivery of this tick may be over, and no save holds the batch. */
  if (post->count == MYR_MESSAGE_BATCH || world->tick.next_stage == MYR_STAGE_PUBLISH)
    deliver_batch(world, post, NULL);
}
