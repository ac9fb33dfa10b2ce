/* The `tell` task. It runs on any thread, so it only leaves an order in its own row. */
#include "systems/group/group.h"
#include "systems/tell/tell.h"
#include "systems/think/think.h"

myr_status myr_check_message_name(const char *name, myr_error *error) {
  const char *end = name ? name : "";
  while (myr_is_name_part(*end))
    end++;
  if (name && myr_is_name_start(*name) && !*end)
    return MYR_OK;
  return myr_fail(error, MYR_INVALID,
                  "told() could not name the message '%.200s': a name has letters, digits and '_', "
                  "and starts with no digit",
                  name ? name : "");
}

static myr_status bind_tell(myr_population *p, myr_binding *b, const myr_bound_node *node,
                            myr_error *error) {
  const char *to = node->arguments[MYR_TELL_TO].text;
  MYR_TRY(myr_check_message_name(node->arguments[MYR_TELL_MESSAGE].text, error));
  if (*to && node->arguments[MYR_TELL_GROUP].code[0] != MYR_CODE_FALSE)
    return myr_fail(error, MYR_INVALID, "'%s' takes 'group' or 'to', not both", node->info.name);
  if (*to && !b->may_lack_actors && !myr_world_find_population(p->world, to).generation)
    return myr_reject_population(p->world, "tells", to, error);
  MYR_TRY(myr_open_mail(p, b, error));
  myr_mail *mail = b->system_states[MYR_SYSTEM_tell];
  if (!mail->orders[node->track])
    mail->orders[node->track] = MYR_TAKE(&b->arena, myr_tell_order, p->def.capacity);
  return b->arena.failed ? myr_fail_memory(error, "room for messages") : MYR_OK;
}

static void step_tell(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_binding *b = p->binding;
  const char *name = batch->arguments[MYR_TELL_GROUP].text;
  uint32_t named = *name ? myr_find_group(p->world, name) : MYR_NONE;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *about = &batch->arguments[MYR_TELL_ABOUT].places[i];
    uint32_t row = batch->rows[i];
    bool is_for_group = batch->arguments[MYR_TELL_GROUP].numbers[i] != 0;
    uint32_t group = is_for_group && !*name ? myr_group_number(p, row) : named;
    bool is_sent = about->known && !(is_for_group && group == MYR_NONE);
    batch->results[i] = is_sent ? MYR_SUCCEEDED : MYR_FAILED;
    if (is_sent)
      myr_mail_of(p)->orders[batch->track][row] = (myr_tell_order){
          .subject = myr_id_of(about->subject),
          .about = about->position,
          .range = myr_min(batch->arguments[MYR_TELL_RANGE].numbers[i], MYR_VERY_LARGE),
          .node = myr_track_at(b->program, myr_mind_at(b->program, &b->minds, row), batch->track)
                      ->started,
          .group = group};
  }
}

/* One who has changed sides has the allies of the first population that is on its new side. */
static uint32_t allies_of(const myr_population *p, uint32_t own) {
  for (uint32_t i = 0; p->def.category != own && i < p->world->population_count; i++)
    if (p->world->populations[i]->def.category == own)
      p = p->world->populations[i];
  return own | (p->def.category == own ? p->def.allies : 0);
}

const myr_population *myr_population_told(const myr_world *world,
                                          const myr_bound_argument *arguments) {
  const char *to = arguments[MYR_TELL_TO].text;
  myr_population_id id = *to ? myr_world_find_population(world, to) : (myr_population_id){0};
  return id.generation ? world->slots[id.index].population : NULL;
}

uint32_t myr_categories_told(const myr_population *p, uint32_t own,
                             const myr_bound_argument *arguments) {
  const myr_population *to = myr_population_told(p->world, arguments);
  return to ? to->def.category : *arguments[MYR_TELL_TO].text ? 0 : allies_of(p, own);
}

static void send_order(const myr_population *p, uint32_t row, const myr_tell_order *order) {
  const myr_bound_argument *arguments = p->binding->program->nodes[order->node - 1].arguments;
  myr_message message = {.key = myr_message_key(arguments[MYR_TELL_MESSAGE].text),
                         .sender = p->ids[row],
                         .subject = order->subject,
                         .about = order->about,
                         .origin = myr_position(p, row),
                         .range = order->range,
                         .group = order->group,
                         .only = myr_population_told(p->world, arguments)};
  if (order->group == MYR_NONE)
    message.categories = myr_categories_told(p, MYR_OWN(p, row, category), arguments);
  if (message.categories || order->group != MYR_NONE)
    myr_send_message(p->world, message);
}

void myr_mark_tellers(const myr_population *p, const uint32_t *rows, uint32_t count, bool *marks) {
  const myr_mail *mail = myr_mail_of(p);
  for (uint32_t track = 0; mail && track < MYR_MAX_TRACKS; track++)
    for (uint32_t i = 0; mail->orders[track] && i < count; i++)
      marks[i] |= mail->orders[track][rows[i]].node != 0;
}

void myr_send_orders(myr_population *p) {
  const myr_mail *mail = myr_mail_of(p);
  const myr_thinkers *thinkers = myr_thinkers_of(p);
  for (uint32_t track = 0; mail && track < MYR_MAX_TRACKS; track++)
    for (uint32_t i = 0; mail->orders[track] && i < thinkers->admitted_count; i++) {
      myr_tell_order *order = &mail->orders[track][thinkers->admitted[i]];
      if (order->node)
        send_order(p, thinkers->admitted[i], order);
      order->node = 0;
    }
}

static void explain_tell(const myr_population *p, uint32_t row, const myr_bound_node *node,
                         myr_result result, myr_text *text) {
  const char *name = node->arguments[MYR_TELL_GROUP].text;
  (void)row;
  if (result == MYR_FAILED && *name && myr_find_group(p->world, name) == MYR_NONE)
    myr_text_add(text, "; there is no group '%s' to tell", name);
}

static const myr_argument_spec tell_arguments[] = {
    {.name = "message", .type = MYR_ARGUMENT_TEXT, .required = true},
    {.name = "about", .type = MYR_ARGUMENT_POINT, .text = "self"},
    {.name = "range", .type = MYR_ARGUMENT_AMOUNT, .number = MYR_VERY_LARGE},
    {.name = "group", .type = MYR_ARGUMENT_NUMBER, .choices = myr_name_or_flag_marker},
    {.name = "to", .type = MYR_ARGUMENT_TEXT}};

const myr_builtin_task myr_tell_task = {
    .def = {.name = "tell",
            .step = step_tell,
            .arguments = tell_arguments,
            .argument_count = MYR_COUNT_OF(tell_arguments),
            .thread_safe = true},
    .help = {"Sends a message to its allies or its group, and succeeds.",
             {{.text = "The name that listeners give to told()."},
              {.text = "The point or subject that listeners read as `about`."},
              {.text = "How many metres it carries. By default there is no limit."},
              {.text = "A group's name, or true for its own. It is told in place of the allies."},
              {.text = "A population or an actor, which is told in place of the allies."}}},
    .bind = bind_tell,
    .explain_result = explain_tell};
