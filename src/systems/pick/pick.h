/* Picking points. A task only asks. Each population then searches for one member at a time, on one
 * thread, so every search knows all the points that were picked before it.
 *
 * A point is no numbered slot, so its lease is kept in its holder's row, and ends with that. */
#ifndef MYR_SYSTEMS_PICK_PICK_H
#define MYR_SYSTEMS_PICK_PICK_H

#include "myriad/route.h"
#include "systems/list.h"

/* Metres from a point that was picked for its sight lines, within which its holder comes to rest.
 */
#define MYR_PICK_ARRIVAL 0.05F

/* Plain data, with no padding. */
typedef struct myr_point_lease {
  myr_vec3 point;
  float closest; /* metres that it has been from there, since it was last heading for it */
  uint16_t node; /* that picked it, plus one; a hint for tools, which a reload can make wrong */
  uint8_t is_held;
  uint8_t flags;
} myr_point_lease;

enum { MYR_PICK_ASKS = 1, MYR_PICK_IS_EXACT = 2 };

/* The one byte of a task's memory. */
enum { MYR_PICK_WAITING, MYR_PICK_SEARCHING, MYR_PICK_FOUND, MYR_PICK_FAILED };

typedef enum myr_point_phase {
  MYR_POINT_CENTRE,
  MYR_POINT_COARSE,
  /* If nothing has been found, it looks again at half the spacing, and leaves no lanes: */
  MYR_POINT_CENTRE_AGAIN,
  MYR_POINT_FINE,
  MYR_POINT_DONE
} myr_point_phase;

/* Plain data, with no padding. */
typedef struct myr_point_search {
  myr_vec3 around;
  float radius, climb;
  uint32_t phase;
  uint32_t line, place; /* of the lattice: how many have been passed, and how many in this line */
  uint32_t floor;       /* and of the next place's floors, while it waits for a sight line */
  myr_vec3 best;
  float score;       /* 0 until there is a best */
  uint32_t is_exact; /* sight lines had a part in that score */
  myr_vec3 from;     /* where walks begin */
  float remoteness;  /* metres from the centre to the best, which breaks ties */
  myr_vec3 measured; /* the last point to which a way was searched for... */
  float walk;        /* and the metres of that way, or 0 */
  uint32_t owed;     /* work on such searches that no budget has been charged for yet */
} myr_point_search;

/* Plain data, with no padding. */
typedef struct myr_pick_turn {
  uint64_t searcher; /* or 0 */
  uint32_t serial;   /* of the brain that it began under */
  uint16_t track;
  uint16_t is_checking; /* its winner, once more */
  uint32_t cursor;      /* the row whose turn is next */
  myr_point_search search;
} myr_pick_turn;

/* With the host's rays, a point takes up to 17 lines for each `hidden`, and all must fit. */
enum { MYR_MOST_LINES = 256, MYR_MOST_HIDDEN_CALLS = 15 };

/* The bit of a ray's ticket that tells a search's from a look's. */
#define MYR_PICK_TICKET 0x80000000U

enum { MYR_LINE_UNSENT, MYR_LINE_SENT, MYR_LINE_CLEAR, MYR_LINE_BLOCKED };

/* It is known by its `fact` and `eye`, since the other end may move. Plain data, with no padding.
 */
typedef struct myr_sight_line {
  uint64_t subject; /* at that other end, or 0 */
  myr_vec3 eye, from, to;
  uint16_t fact, state;
} myr_sight_line;

/* Plain data, with no padding. */
typedef struct myr_lines_state {
  uint32_t count, first_ticket;
  myr_time last_heard; /* when one was last sent or answered */
} myr_lines_state;

/* Those that the search under way has asked the host for. */
typedef struct myr_host_lines {
  myr_lines_state state;
  myr_sight_line *lines; /* NULL without the host's rays */
} myr_host_lines;

/* A population's own. */
typedef struct myr_pick_service {
  myr_pick_turn turn;
  myr_host_lines lines;
} myr_pick_service;

/* What a point is being judged for. */
typedef struct myr_point_judge {
  const myr_population *population;
  uint32_t row;
  /* It may give 0 for any score below `least`. If it tests a sight line, it does so at `eye`, and
   * sets `has_looked`. If it reads the distance to the candidate, it adds `detour`, and sets
   * `has_measured`. */
  float (*score)(struct myr_point_judge *judge, float least);
  const void *context;
  myr_vec3 candidate, eye;
  float detour;
  bool has_looked, is_looking, has_measured;
  /* With the host's rays: */
  bool lacks_line; /* so the candidate's score means nothing */
  bool lists_lines;
  uint32_t last_line;
  bool is_rough; /* for a picture: a walk may be judged by one that ends close by */
} myr_point_judge;

/* A brain's own. */
typedef struct myr_pickers {
  myr_point_lease *leases;
  myr_point_judge *judge; /* NULL unless a point is being scored */
  /* An index of the held points, which lasts for one round of searches. The chains are of rows plus
   * one. */
  myr_vec3 *indexed; /* by row; x is NaN for none */
  uint32_t *first, *next, mask;
  float widest;           /* radius */
  myr_sight_line *wanted; /* the lines that are being listed */
  uint32_t wanted_count;
} myr_pickers;

typedef struct myr_picking {
  bool is_wanted, is_indexed; /* in this tick */
  myr_pathfinder *finder;     /* NULL unless some brain picks, and ways are the terrain's own */
} myr_picking;

static inline myr_picking *myr_picking_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_pick];
}

static inline myr_pick_turn *myr_pick_turn_of(const myr_population *p) {
  return &((myr_pick_service *)p->system_states[MYR_SYSTEM_pick])->turn;
}

static inline myr_host_lines *myr_host_lines_of(const myr_population *p) {
  return &((myr_pick_service *)p->system_states[MYR_SYSTEM_pick])->lines;
}

/* NULL unless its members can hold points. */
static inline myr_pickers *myr_pickers_of(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_pick] : NULL;
}

/* Whether a walk there must go all the way, since what can be seen changes within a step. */
static inline bool myr_is_exact_point(const myr_point_lease *lease, myr_vec3 to) {
  return lease->is_held && lease->flags & MYR_PICK_IS_EXACT && lease->point.x == to.x &&
         lease->point.z == to.z;
}

/* pick.c */
myr_status myr_reserve_pickers(const myr_population *p, myr_binding *b, myr_error *error);

/* leases.c */
/* Takes the best of a search, or nothing if that has none. */
void myr_hold_point(const myr_population *p, uint32_t row, const myr_point_search *search);
void myr_tend_points(myr_population *p);
void myr_index_points(const myr_world *world);
/* Moves a member's entry in that index. */
void myr_index_point(const myr_population *p, uint32_t row, myr_vec3 point);
/* By that index. The member's own point does not count. With `leaves_lanes`, there must be room to
 * walk between it and any other, or those who come late could be shut out. */
bool myr_is_point_free(const myr_population *p, uint32_t row, myr_vec3 point, bool leaves_lanes);

/* detours.c */
myr_vec3 myr_start_of_walk(const myr_population *p, uint32_t row);
/* In metres, to the judge's candidate. The second takes no search, and is never more. */
float myr_measure_detour(myr_point_search *search, const myr_point_judge *judge);
float myr_least_detour(const myr_point_search *search, const myr_point_judge *judge);

/* lines.c */
myr_status myr_reserve_lines(myr_population *p, myr_error *error);
void myr_visit_lines(const myr_population *p, myr_visitor *visitor);
/* The value of a `hidden` that takes the candidate. It may set the judge's `lacks_line`. */
bool myr_is_hidden_by_host(myr_point_judge *judge, uint32_t fact);
void myr_forget_lines(const myr_population *p);
/* The lines that the judge reads between these two take the place of those that there were. */
void myr_begin_listing_lines(myr_point_judge *judge);
void myr_ask_for_listed_lines(const myr_population *p);
/* Sends up to `allowance` of them, and returns whether all have been answered. */
bool myr_send_lines(const myr_population *p, uint32_t allowance);
void myr_repeat_lines(const myr_population *p);
/* False if nobody needs the answer. */
bool myr_answer_line(const myr_population *p, uint32_t ticket, bool clear);

/* search.c */
static inline bool myr_is_search_over(const myr_point_search *search) {
  return search->phase == MYR_POINT_DONE && !search->owed;
}

myr_point_search myr_begin_point_search(const myr_population *p, uint32_t row, myr_vec3 around,
                                        float radius, float climb);
/* Goes on to the next column of candidates, and gives the points in it on which the member could
 * stand. There may be none. */
enum { MYR_MOST_FLOORS_TRIED = 64 };
uint32_t myr_next_points(myr_point_search *search, const myr_population *p, uint32_t row,
                         myr_vec3 points[MYR_MOST_FLOORS_TRIED]);
/* Makes the point the search's best if it is better, and can be had. */
void myr_try_point(myr_point_search *search, myr_point_judge *judge, myr_vec3 point);
/* Returns the work done, which is less than `allowance` only if it is over or lacks a line. */
uint32_t myr_search_points(myr_point_search *search, myr_point_judge *judge, uint32_t allowance);

/* task.c */
extern const myr_builtin_task myr_pick_point_task;
/* The host answers too late for any `hidden` but a search's, so the others are refused. */
myr_status myr_check_hidden_calls(const myr_population *p, const myr_binding *b, myr_error *error);
bool myr_is_pick_node(const myr_bound_node *node);
/* It is unknown while no point is being scored. */
myr_place myr_read_candidate(const myr_population *p, uint32_t row);
myr_point_judge myr_judge_for_node(const myr_population *p, uint32_t row,
                                   const myr_bound_node *node);
/* By the node's arguments, as they are now. It is done already if `around` is unknown. */
myr_point_search myr_search_for_node(const myr_population *p, uint32_t row,
                                     const myr_bound_node *node);
void myr_write_picked_fact(const myr_population *p, uint32_t row, const myr_bound_node *node,
                           myr_vec3 point);

/* turns.c */
void myr_send_waiting_lines(myr_world *world);
void myr_serve_pickers(myr_world *world);

/* calls.c */
extern const myr_command_kind myr_pick_commands[];

#endif
