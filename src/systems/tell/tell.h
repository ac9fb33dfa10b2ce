/* Messages. One travels as a noise does, through an inbox, and is delivered in the tick in which it
 * is sent. Each listener keeps it in a mailbox until it decides, so none has to last that long. */
#ifndef MYR_SYSTEMS_TELL_TELL_H
#define MYR_SYSTEMS_TELL_TELL_H

#include "base/hash.h"
#include "myriad/group.h"
#include "sense/sense.h"
#include "systems/list.h"

enum { MYR_MESSAGE_BATCH = 1024, MYR_RECENT_MESSAGES = 64 };

/* A message on its way. */
typedef struct myr_message {
  uint64_t key;    /* see myr_message_key */
  uint64_t sender; /* an id, or 0 for the game */
  uint64_t subject;
  myr_vec3 about;  /* unset where x is NaN */
  myr_vec3 origin; /* likewise, for a group that has no position; all are then in range */
  float range;
  uint32_t categories; /* of those who get it; 0 if it is for a group */
  uint32_t group;
  const myr_population *only; /* or NULL, for those of any population */
  myr_time time;
} myr_message;

/* What a delivery needs. It is reserved with the first brain that tells or is told, and is empty
 * between ticks. */
typedef struct myr_post {
  myr_arena arena;
  myr_inbox *inbox;
  uint32_t count;
  myr_message batch[MYR_MESSAGE_BATCH];
  /* Places in the batch: */
  uint16_t kinds[MYR_MESSAGE_BATCH]; /* the last message of each key and audience */
  /* The same plus one, which chain the messages of one kind to each group: */
  uint16_t newest[MYR_MAX_GROUPS], earlier[MYR_MESSAGE_BATCH];
  /* For tools to show. It changes no result, and is not saved. */
  uint64_t sent_count;
  myr_message recent[MYR_RECENT_MESSAGES];
} myr_post;

/* Plain data, with no padding. */
typedef struct myr_letter {
  uint64_t subject;
  myr_vec3 about;
  uint32_t rank; /* in the order of arrival among the member's letters; 0 for none */
} myr_letter;

/* One member's letters with one name. Each decision takes one `due` letter, and once none is left,
 * all the `fresh` ones fall due. So however often a message is repeated, it holds no other up. */
typedef struct myr_mailbox {
  myr_letter due, fresh;
} myr_mailbox;

/* The last message that a member received. Plain data, with no padding. */
typedef struct myr_news {
  uint64_t key; /* 0 unless its latest decision received it */
  uint64_t subject;
  myr_vec3 about;
  uint32_t is_known;
} myr_news;

/* What a `tell` task leaves for the end of acting. */
typedef struct myr_tell_order {
  uint64_t subject;
  myr_vec3 about;
  float range;
  uint32_t node;  /* plus one; 0 for no order */
  uint32_t group; /* or MYR_NONE */
} myr_tell_order;

/* A binding's state. */
typedef struct myr_mail {
  uint32_t name_count; /* of the messages that the brain listens for */
  uint64_t *keys;
  myr_mailbox **boxes; /* a column for each */
  myr_news *news;      /* a column, or NULL if there are none */
  float *hearing;      /* these two are a delivery's scratch, by row */
  uint32_t *cursors;
  myr_tell_order *orders[MYR_MAX_TRACKS]; /* by row, for each track that a `tell` can run on */
} myr_mail;

/* The hash of its name, which is never 0. It has 56 bits, so that any command can carry it. */
static inline uint64_t myr_message_key(const char *name) {
  return myr_hash_string(0, name) >> 8 | 1;
}

static inline myr_post **myr_post_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_tell];
}

/* NULL unless its brain tells or is told. */
static inline myr_mail *myr_mail_of(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_tell] : NULL;
}

/* tell.c */
/* Gives the binding its state, and the world its post. */
myr_status myr_open_mail(myr_population *p, myr_binding *b, myr_error *error);

/* post.c */
/* Adds it to the batch, which is delivered early if it is full. */
void myr_send_message(myr_world *world, myr_message message);
void myr_deliver_messages(myr_world *world);

/* mailboxes.c */
extern const myr_builtin_fact myr_tell_facts[];
/* The place of that message among those that the brain listens for, or MYR_NONE. */
uint32_t myr_find_mailbox(const myr_mail *mail, uint64_t key);
void myr_put_letter(const myr_mail *mail, uint32_t box, uint32_t row, uint64_t subject,
                    myr_vec3 about);
void myr_receive_letters(myr_world *world);

/* task.c */
/* Its arguments. */
enum { MYR_TELL_MESSAGE, MYR_TELL_ABOUT, MYR_TELL_RANGE, MYR_TELL_GROUP, MYR_TELL_TO };
extern const myr_builtin_task myr_tell_task;
/* Whom a node tells, for a sender whose category is `own`. */
uint32_t myr_categories_told(const myr_population *p, uint32_t own,
                             const myr_bound_argument *arguments);
/* The population that it names, or NULL. */
const myr_population *myr_population_told(const myr_world *world,
                                          const myr_bound_argument *arguments);
void myr_mark_tellers(const myr_population *p, const uint32_t *rows, uint32_t count, bool *marks);
void myr_send_orders(myr_population *p);
/* Whether an expression could name it. */
myr_status myr_check_message_name(const char *name, myr_error *error);

/* commands.c */
extern const myr_command_kind myr_tell_commands[];

#endif
