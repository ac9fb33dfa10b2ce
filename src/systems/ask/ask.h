/* What a brain can ask about other members, and about the ground between two points. */
#ifndef MYR_SYSTEMS_ASK_ASK_H
#define MYR_SYSTEMS_ASK_ASK_H

#include "space/point_tree.h"
#include "systems/list.h"

/* A name that some brain has asked about. It stays listed, so that the room for it is still there
 * when a snapshot brings that brain back. */
typedef struct myr_asked_name {
  struct myr_asked_name *next;
  uint32_t index; /* its place in the list */
  char text[];
} myr_asked_name;

/* None of this is saved: each tick works it out afresh. */
typedef struct myr_asking {
  myr_asked_name *facts;       /* read as SUBJECT.NAME */
  myr_asked_name *populations; /* counted by `nearby` */
  bool counts_claims;
  bool is_indexed; /* the copies and the trees hold, from the index stage until members steer */
} myr_asking;

/* The ids that one member adds to `claims`. Either may be 0, and no subject is counted twice. */
typedef struct myr_claims_made {
  uint64_t chosen, claimed;
} myr_claims_made;

typedef struct myr_asked {
  uint32_t capacity; /* the population's own, which a load lowers for a while */
  uint32_t copy_count, copy_capacity;
  float **copies;        /* for each of the world's `facts`, by row, as the tick began */
  myr_point_tree *tree;  /* NULL unless `nearby` has named it */
  bool is_counted;       /* by some brain in this tick, so the tree is planted */
  uint32_t *claims;      /* by slot, on that member; NULL unless the world counts them */
  myr_claims_made *made; /* by slot */
} myr_asked;

static inline myr_asking *myr_asking_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_ask];
}

static inline myr_asked *myr_asked_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_ask];
}

/* ask.c. Finds the name in a list, or adds it. NULL when out of memory. */
const myr_asked_name *myr_list_asked(myr_world *world, myr_asked_name **list, const char *text);
/* Gives every population the room that the lists call for. */
myr_status myr_fit_asked(myr_world *world, myr_error *error);

/* others.c */
/* NULL if the members have no such number. A game's column that overrides a parameter is none. */
const float *myr_numbers_called(const myr_population *p, const char *name);
myr_status myr_bind_fact_of(myr_population *p, myr_binding *b, myr_fact_binding *call,
                            myr_error *error);
float myr_read_fact_of(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                       float number);
/* This and the other two that reserve leave a failure in the population's arena. */
void myr_reserve_copies(myr_population *p);
void myr_copy_asked_facts(myr_world *world);

/* nearby.c */
myr_status myr_bind_nearby(myr_population *p, myr_binding *b, myr_fact_binding *call,
                           myr_error *error);
float myr_read_nearby(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                      float metres);
void myr_reserve_nearby(myr_population *p);
void myr_index_nearby(myr_world *world);

/* claims.c */
myr_status myr_bind_claims(myr_population *p, myr_binding *b, myr_fact_binding *call,
                           myr_error *error);
float myr_read_claims(const myr_population *p, uint32_t row, const myr_place *a,
                      const myr_place *b);
void myr_reserve_claims(myr_population *p);
void myr_count_claims(myr_world *world);
void myr_drop_claims(myr_population *p, uint32_t row);

/* between.c */
/* Where the member takes a place to be, as myr_distance_to does. */
myr_vec3 myr_position_for(const myr_population *p, uint32_t row, const myr_place *place);
myr_place myr_read_self(const myr_population *p, uint32_t row);
float myr_read_gap(const myr_population *p, uint32_t row, const myr_place *a, const myr_place *b);
float myr_read_distance_between(const myr_population *p, uint32_t row, const myr_place *a,
                                const myr_place *b);
float myr_read_hidden(const myr_population *p, uint32_t row, const myr_place *a,
                      const myr_place *b);

#endif
