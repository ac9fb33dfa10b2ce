#include "view/talk.h"

#include "systems/ask/ask.h"
#include "systems/group/group.h"
#include "systems/tell/tell.h"

static bool is_tell(const myr_bound_node *node) {
  return node->kind == MYR_NODE_TASK && myr_task_in(myr_systems, node->host_task) == &myr_tell_task;
}

static const char *name_of_message(const myr_program *program, uint64_t key) {
  for (uint32_t i = 0; i < program->fact_count; i++)
    if (program->calls[i].word && myr_message_key(program->calls[i].word) == key)
      return program->calls[i].word;
  for (const myr_bound_node *node = program->nodes; node < program->nodes + program->node_count;
       node++)
    if (is_tell(node) && myr_message_key(node->arguments[MYR_TELL_MESSAGE].text) == key)
      return node->arguments[MYR_TELL_MESSAGE].text;
  return NULL;
}

bool myr_view_message(const myr_world *world, uint32_t nth, myr_message_view *message) {
  const myr_post *post = *myr_post_of(world);
  if (!post || nth >= post->sent_count || nth >= MYR_RECENT_MESSAGES)
    return false;
  const myr_message *sent = &post->recent[(post->sent_count - 1 - nth) % MYR_RECENT_MESSAGES];
  *message = (myr_message_view){NULL, sent->origin, sent->about, sent->range,
                                myr_seconds(world->state.now - sent->time)};
  for (uint32_t i = 0; !message->name && i < world->population_count; i++)
    if (myr_mail_of(world->populations[i]))
      message->name = name_of_message(world->populations[i]->binding->program, sent->key);
  return message->age <= world->def.noise_lifetime;
}

static bool is_heard(const myr_population *sender, const myr_bound_argument *arguments) {
  const myr_world *world = sender->world;
  uint64_t key = myr_message_key(arguments[MYR_TELL_MESSAGE].text);
  const myr_population *only = myr_population_told(world, arguments);
  uint32_t categories = arguments[MYR_TELL_GROUP].code[0] == MYR_CODE_FALSE
                            ? myr_categories_told(sender, sender->def.category, arguments)
                            : MYR_ALL_CATEGORIES;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (myr_find_mailbox(myr_mail_of(p), key) != MYR_NONE && p->def.category & categories &&
        (!only || only == p))
      return true;
  }
  return false;
}

const char *myr_view_unheard_message(const myr_population_view *p) {
  const myr_program *program = p->program;
  for (const myr_bound_node *node = program->nodes; node < program->nodes + program->node_count;
       node++)
    if (is_tell(node) && !is_heard(myr_population_at(p->world, p->id.index), node->arguments))
      return node->arguments[MYR_TELL_MESSAGE].text;
  return NULL;
}

const char *myr_view_unknown_group(const myr_population_view *p) {
  const myr_program *program = p->program;
  for (const myr_bound_node *node = program->nodes; node < program->nodes + program->node_count;
       node++) {
    const char *name = is_tell(node) ? node->arguments[MYR_TELL_GROUP].text : "";
    if (*name && myr_find_group(p->world, name) == MYR_NONE)
      return name;
  }
  return NULL;
}

void myr_view_infer_allies(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population_def *own = &world->populations[i]->def;
    uint32_t allies = 0, foes = own->sees;
    for (uint32_t k = 0; k < world->population_count; k++) {
      const myr_population_def *other = &world->populations[k]->def;
      if (other->sees & own->category) {
        foes |= other->category;
        allies |= other->sees;
      } else if (other->sees == own->sees || other->sees & own->sees) {
        allies |= other->category;
      }
    }
    own->allies = allies & ~foes & ~own->category;
  }
}

const char *myr_view_unanswered_read(const myr_population_view *p) {
  const myr_world *world = p->world;
  const myr_fact_binding *facts = myr_population_at(world, p->id.index)->binding->facts;
  for (uint32_t i = 0; i < p->program->fact_count; i++) {
    bool is_answered = !facts[i].builtin || facts[i].builtin->of_call != myr_read_fact_of;
    for (uint32_t k = 0; !is_answered && k < world->population_count; k++)
      is_answered = myr_numbers_called(world->populations[k], facts[i].word) != NULL;
    if (!is_answered)
      return p->program->facts[i].name;
  }
  return NULL;
}
