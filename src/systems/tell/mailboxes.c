/* Where messages wait for a member's decisions, and how its brain reads them. */
#include "systems/tell/tell.h"
#include "systems/think/think.h"

uint32_t myr_find_mailbox(const myr_mail *mail, uint64_t key) {
  for (uint32_t i = 0; mail && i < mail->name_count; i++)
    if (mail->keys[i] == key)
      return i;
  return MYR_NONE;
}

void myr_put_letter(const myr_mail *mail, uint32_t box, uint32_t row, uint64_t subject,
                    myr_vec3 about) {
  uint32_t last = 0;
  for (uint32_t i = 0; i < mail->name_count; i++)
    last = myr_max_u32(last, i == box ? 0 : mail->boxes[i][row].fresh.rank);
  mail->boxes[box][row].fresh = (myr_letter){subject, about, last + (last < UINT32_MAX)};
}

/* The box with the earliest letter that is due, or MYR_NONE. */
static uint32_t first_due(const myr_mail *mail, uint32_t row) {
  uint32_t first = MYR_NONE;
  for (uint32_t i = 0; i < mail->name_count; i++) {
    uint32_t rank = mail->boxes[i][row].due.rank;
    if (rank && (first == MYR_NONE || rank < mail->boxes[first][row].due.rank))
      first = i;
  }
  return first;
}

static void receive_letter(const myr_mail *mail, uint32_t row) {
  uint32_t box = first_due(mail, row);
  if (box == MYR_NONE) {
    for (uint32_t i = 0; i < mail->name_count; i++)
      mail->boxes[i][row] = (myr_mailbox){.due = mail->boxes[i][row].fresh};
    box = first_due(mail, row);
  }
  mail->news[row].key = 0;
  if (box == MYR_NONE)
    return;
  myr_letter *letter = &mail->boxes[box][row].due;
  mail->news[row] =
      (myr_news){mail->keys[box], letter->subject, letter->about, isnan(letter->about.x) ? 0U : 1U};
  *letter = (myr_letter){0};
}

void myr_receive_letters(myr_world *world) {
  for (uint32_t nth = 0; *myr_post_of(world) && nth < world->population_count; nth++) {
    const myr_mail *mail = myr_mail_of(world->populations[nth]);
    const myr_thinkers *thinkers = myr_thinkers_of(world->populations[nth]);
    for (uint32_t i = 0; mail && mail->news && i < thinkers->admitted_count; i++)
      receive_letter(mail, thinkers->admitted[i]);
  }
}

/* ---- Facts ---- */

static void *add_mail_column(const myr_population *p, myr_binding *b, const char *name,
                             uint32_t stride, const myr_field *fields) {
  myr_column column = {name, MYR_COLUMN_BYTES, stride, .part = MYR_PART_SENSES, .fields = fields};
  return myr_add_column(&b->arena, &b->table, column, p->def.capacity);
}

static void add_news(const myr_population *p, myr_binding *b, myr_mail *mail) {
  static const myr_field fields[] = {MYR_BYTES(myr_news, key),
                                     MYR_ID(myr_news, subject),
                                     MYR_FIELD(myr_news, about, MYR_FIELD_POINT, 0, 0),
                                     MYR_WHOLE(myr_news, is_known, 1),
                                     {0}};
  mail->keys = MYR_TAKE(&b->arena, uint64_t, b->program->fact_count);
  mail->boxes = MYR_TAKE(&b->arena, myr_mailbox *, b->program->fact_count);
  mail->hearing = MYR_TAKE(&b->arena, float, p->def.capacity);
  mail->cursors = MYR_TAKE(&b->arena, uint32_t, p->def.capacity);
  mail->news = add_mail_column(p, b, "news", sizeof(myr_news), fields);
}

static myr_status bind_told(myr_population *p, myr_binding *b, myr_fact_binding *call,
                            myr_error *error) {
  static const myr_field fields[] = {MYR_ID(myr_mailbox, due.subject),
                                     MYR_FIELD(myr_mailbox, due.about, MYR_FIELD_POINT, 0, 0),
                                     MYR_BYTES(myr_mailbox, due.rank),
                                     MYR_ID(myr_mailbox, fresh.subject),
                                     MYR_FIELD(myr_mailbox, fresh.about, MYR_FIELD_POINT, 0, 0),
                                     MYR_BYTES(myr_mailbox, fresh.rank),
                                     {0}};
  MYR_TRY(myr_open_mail(p, b, error));
  myr_mail *mail = b->system_states[MYR_SYSTEM_tell];
  if (!mail->news)
    add_news(p, b, mail);
  myr_mailbox *boxes = add_mail_column(p, b, myr_column_name_for(&b->arena, "mailbox", call->word),
                                       sizeof *boxes, fields);
  if (b->arena.failed)
    return myr_fail_memory(error, "room for messages");
  call->index = mail->name_count++;
  mail->keys[call->index] = myr_message_key(call->word);
  mail->boxes[call->index] = boxes;
  return MYR_OK;
}

static float read_told(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                       float number) {
  (void)points, (void)number;
  const myr_mail *mail = call->binding->system_states[MYR_SYSTEM_tell];
  return myr_truth(mail->news[row].key == mail->keys[call->index]);
}

/* Where it was when the message was sent, not where it is. */
static myr_place read_about(const myr_population *p, uint32_t row) {
  const myr_mail *mail = myr_mail_of(p);
  if (!mail || !mail->news || !mail->news[row].is_known)
    return (myr_place){0};
  const myr_news *news = &mail->news[row];
  bool is_there = myr_row_of(p->world, news->subject) < MYR_SLOT_PENDING;
  return (myr_place){news->about, true, myr_subject_of(p->world, is_there ? news->subject : 0)};
}

const myr_builtin_fact myr_tell_facts[] = {
    {{"told", MYR_FACT_NUMBER, 1}, .takes = "w", .of_call = read_told, .bind = bind_told},
    {{"about", MYR_FACT_SUBJECT, 0}, .place = read_about},
    {.spec = {0}}};
