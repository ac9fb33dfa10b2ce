/* The game's own messages. A command's `subject` and `point` are what one is about. */
#include "myriad/message.h"
#include "systems/group/group.h"
#include "systems/tell/tell.h"

#define KEY_TOP_LIMIT 16777216.0F /* a key's top 24 bits fit a float */

static myr_status begin_message(myr_world *world, const char *name, const myr_place *about,
                                myr_command *command) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_message_name(name, &world->error));
  command->point = myr_unset_point();
  if (about && about->subject.generation) {
    myr_order other;
    MYR_TRY(myr_address(world, about->subject, MYR_COMMAND_TELL, &other));
    command->subject = myr_id_of(about->subject);
    if (other.row != MYR_SLOT_PENDING)
      command->point = myr_position(other.population, other.row);
  } else if (about && about->known) {
    MYR_TRY(myr_check_position(about->position, "a message's point", &world->error));
    command->point = about->position;
  }
  return MYR_OK;
}

/* A subject may have moved, or only just have spawned. */
static myr_vec3 about_now(const myr_order *o) {
  myr_place place = myr_place_of_subject(o->world, myr_subject_of(o->world, o->command.subject));
  return place.known ? place.position : o->command.point;
}

myr_status myr_world_tell(myr_world *world, const char *message, const myr_place *about,
                          myr_vec3 centre, float range, uint32_t categories) {
  myr_command command = {
      .type = MYR_COMMAND_TELL, .index = categories, .value = range, .second_point = centre};
  MYR_TRY(begin_message(world, message, about, &command));
  MYR_TRY(myr_check_position(centre, "a message's centre", &world->error));
  MYR_TRY(myr_check_range(range, 0, MYR_VERY_LARGE, "a message's range", &world->error));
  if (!categories)
    return myr_fail(&world->error, MYR_INVALID, "a message with no categories would reach nobody");
  command.id = myr_message_key(message);
  return myr_enqueue(world, command);
}

static myr_fate apply_tell(myr_order *o) {
  const myr_command *c = &o->command;
  myr_send_message(o->world, (myr_message){.key = c->id,
                                           .subject = c->subject,
                                           .about = about_now(o),
                                           .origin = c->second_point,
                                           .range = c->value,
                                           .categories = c->index});
  return MYR_APPLIED;
}

static bool is_sound_tell(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->index && c->value >= 0 && c->value <= MYR_VERY_LARGE &&
         myr_is_position_or_unset(c->point) && myr_is_position(c->second_point);
}

static bool is_sound_tell_group(const myr_world *world, const myr_command *c) {
  return c->index < world->def.group_capacity && myr_is_position_or_unset(c->point);
}

myr_status myr_group_tell(myr_world *world, uint32_t group, const char *message,
                          const myr_place *about) {
  myr_command command = {.type = MYR_COMMAND_TELL_GROUP, .index = group};
  MYR_TRY(begin_message(world, message, about, &command));
  MYR_TRY(myr_check_group(world, group));
  command.id = myr_message_key(message);
  return myr_enqueue(world, command);
}

static myr_fate apply_tell_group(myr_order *o) {
  const myr_command *c = &o->command;
  myr_group_info group = {0};
  myr_group_get(o->world, c->index, &group, sizeof group);
  myr_send_message(o->world,
                   (myr_message){.key = c->id,
                                 .subject = c->subject,
                                 .about = about_now(o),
                                 .origin = group.status == MYR_GROUP_UNFORMED ? myr_unset_point()
                                                                              : group.position,
                                 .range = MYR_VERY_LARGE,
                                 .group = c->index});
  return MYR_APPLIED;
}

myr_status myr_members_tell(myr_world *world, const myr_subject *subjects, uint32_t count,
                            const char *message, const myr_place *about) {
  myr_command command = {.type = MYR_COMMAND_TELL_MEMBER};
  myr_order listener;
  MYR_TRY(begin_message(world, message, about, &command));
  if (count && !subjects)
    return myr_fail(&world->error, MYR_INVALID, "the subjects are NULL");
  MYR_TRY(myr_require_queue_room_for(world, count));
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_address(world, subjects[i], MYR_COMMAND_TELL_MEMBER, &listener));
  uint64_t key = myr_message_key(message);
  command.index = (uint32_t)key;
  command.value = (float)(uint32_t)(key >> 32);
  for (uint32_t i = 0; i < count; i++) {
    command.id = myr_id_of(subjects[i]);
    MYR_TRY(myr_enqueue(world, command));
  }
  return MYR_OK;
}

static myr_fate apply_tell_member(myr_order *o) {
  const myr_command *c = &o->command;
  const myr_mail *mail = myr_mail_of(o->population);
  uint32_t box = myr_find_mailbox(mail, (uint64_t)(uint32_t)c->value << 32 | c->index);
  if (box == MYR_NONE)
    return MYR_APPLIED;
  myr_deliver_messages(o->world); /* which were sent before it */
  myr_put_letter(mail, box, o->row, c->subject, about_now(o));
  return MYR_APPLIED;
}

static bool is_sound_tell_member(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->value >= 0 && c->value < KEY_TOP_LIMIT && myr_is_position_or_unset(c->point);
}

const myr_command_kind myr_tell_commands[] = {
    {MYR_COMMAND_TELL, MYR_FOR_WORLD, apply_tell, is_sound_tell, .has_spare_room = true,
     .has_subject = true},
    {MYR_COMMAND_TELL_GROUP, MYR_FOR_WORLD, apply_tell_group, is_sound_tell_group,
     .has_spare_room = true, .has_subject = true},
    {MYR_COMMAND_TELL_MEMBER, MYR_FOR_MEMBER, apply_tell_member, is_sound_tell_member,
     .has_subject = true},
    {0}};
