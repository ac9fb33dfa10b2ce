#ifndef MYR_INSPECT_INSPECTOR_H
#define MYR_INSPECT_INSPECTOR_H

#include "brain/compiler.h"
#include "inspect/documents.h"
#include "inspect/server.h"
#include "inspect/timeline.h"
#include "myriad/inspect.h"
#include "myriad/route.h"
#include "report/report.h"
#include "view/fields.h"
#include "view/floors.h"
#include "view/member.h"
#include "view/traces.h"
#include "view/world.h"

enum { MYR_HISTORY_LENGTH = 32, MYR_MAX_BREAKPOINTS = 32, MYR_SAMPLES = 600 };

enum { MYR_CAUSES = 3 };

typedef struct myr_history_entry {
  uint64_t tick;
  uint64_t stamp, previous; /* its myr_change_stamp, and that of the member's change before it */
  bool has_values;
  char text[4096];
  char within[512]; /* the named nodes round a task that it started, as "a / b" */
  /* How the clauses of `text` that decided it begin, the outermost choice first. */
  char causes[MYR_CAUSES][256];
  uint32_t cause_count;
} myr_history_entry;

/* The latest search for one goal or htn. */
typedef struct myr_past_search {
  uint64_t tick;
  myr_trace_step step;
} myr_past_search;

enum { MYR_PAST_SEARCHES = 32 };

/* A slot, and whoever was last seen in it. */
typedef struct myr_selection {
  myr_subject subject;
  myr_history_entry history[MYR_HISTORY_LENGTH]; /* those traced, the oldest first */
  uint32_t history_count;
  /* As it was when last looked at, which is the tick before any change that is traced: */
  uint64_t seen_stamp;
  myr_buffer seen_mind; /* empty if it had none */
  uint32_t brain_serial;
  myr_arena trace_texts; /* of the traces that myr_retrace gave the world */
  /* A plan outlasts the trace of the decision that made it. */
  myr_past_search searches[MYR_PAST_SEARCHES]; /* the oldest first */
  uint32_t search_count;
  /* Of the trace in which searches were last looked for: */
  uint32_t decisions;
  myr_time decided_at;
} myr_selection;

typedef struct myr_caption_reason {
  myr_subject subject;
  myr_history_entry entry;
} myr_caption_reason;

typedef struct myr_captions {
  myr_side_trace traces[MYR_MAX_CAPTIONS];
  myr_caption_reason reasons[MYR_MAX_CAPTIONS];
  uint32_t count; /* of traces, in this tick */
} myr_captions;

typedef struct myr_breakpoint {
  uint32_t population;
  bool only_selected;
  /* One of these two. Both go by path, so that they outlive a reload. */
  char state[MYR_MAX_STATE_PATH + 1];
  uint64_t node; /* its key */
} myr_breakpoint;

typedef struct myr_node_entry {
  myr_subject subject;
  uint32_t breakpoint;
} myr_node_entry;

/* Finds who enters the nodes that have breakpoints, during one tick. */
typedef struct myr_entry_watch {
  myr_observer observer;
  /* By breakpoint; the program is NULL unless it has that node. */
  const myr_program *programs[MYR_MAX_BREAKPOINTS];
  uint32_t nodes[MYR_MAX_BREAKPOINTS];
  bool was_in[MYR_MAX_BREAKPOINTS]; /* the member who is deciding */
  /* Enough that one stands however many are taken back, and then the selected member's. */
  myr_node_entry entries[MYR_UNSETTLED_DECISIONS + 2];
  uint32_t count;
} myr_entry_watch;

/* Figures for the plots: one sample for every few ticks, the oldest first in a ring. */
typedef struct myr_samples {
  float *values; /* MYR_SAMPLES rows of `width`, from malloc */
  uint32_t width;
  uint64_t ticks[MYR_SAMPLES];
  uint32_t first, count;
  uint64_t labels; /* a hash of the states that the series stand for */
  /* Of the sample being gathered: */
  uint64_t latest_tick;
  uint32_t tick_count, peak_work[MYR_WORK_SLOTS];
  double total_seconds, longest_seconds;
  myr_stats at_start;
} myr_samples;

/* The focus that the 3D view's camera asks for. It is given to the world only as a new tick is
 * about to run, so that looking round never changes the past. */
typedef struct myr_camera_focus {
  myr_vec3 point;
  bool is_on;
  bool was_used; /* so an earlier tick may have it somewhere else */
  bool is_due;
} myr_camera_focus;

struct myr_inspector {
  myr_arena arena;
  myr_inspector_def def;
  myr_server *server;
  myr_listener listener;
  myr_world *world; /* NULL once it has been destroyed */
  bool has_lent_clock;
  char title[256];

  bool is_paused, is_seeking;
  bool has_waiting_edits; /* from the tools, since the last tick */
  bool must_retrace;      /* the selected member may lack traces at the next frame */
  bool is_retracing;
  double speed;
  uint64_t stop_at; /* a tick to pause at, or UINT64_MAX */
  uint64_t seek_to;
  double replay_clock, replay_lag, files_checked, tick_started;
  char notice[sizeof(myr_error)]; /* why it last paused by itself */

  uint64_t revision; /* of anything that a frame shows */
  uint32_t openings; /* counts scenes opened and restarts */
  myr_timeline timeline;
  myr_documents documents;
  myr_selection selection;
  myr_pathfinder *finder; /* for the way that the selected member did not take */
  myr_captions captions;
  myr_breakpoint breakpoints[MYR_MAX_BREAKPOINTS];
  uint32_t breakpoint_count;
  myr_entry_watch entry_watch;
  myr_camera_focus focus;
  myr_timings timings;
  myr_samples samples;
};

/* What the page is looking at. */
typedef struct myr_outlook {
  myr_area area;
  float ceiling;       /* the floors above it are hidden */
  float field_spacing; /* metres between a field's samples; not above 0 if it shows none */
  float density_spacing, toll_spacing, influence_spacing; /* likewise */
  bool has_air;                                           /* it is the 3D view */
  double field; /* the slot of the field that the user chose, if there is such a one */
  double layer; /* of influence, likewise */
  bool shows_points;
} myr_outlook;

static inline const myr_level *myr_level_of(const myr_world *world) {
  return myr_world_terrain(world) ? myr_terrain_level(myr_world_terrain(world)) : NULL;
}

/* inspector.c */
void myr_inspector_attach(myr_inspector *inspector, myr_world *world);
/* Forgets what was gathered from the run so far. */
void myr_inspector_start_over(myr_inspector *inspector);

/* playback.c */
void myr_playback_range(const myr_inspector *inspector, uint64_t *first, uint64_t *last);
void myr_playback_stop(myr_inspector *inspector, const char *notice);
void myr_playback_seek(myr_inspector *inspector, uint64_t tick);
/* Whether the world has been changed at a tick that has later ones, which a step would discard. */
bool myr_playback_has_changed_past(const myr_inspector *inspector);
void myr_playback_step(myr_inspector *inspector, uint32_t ticks);
/* A replay has a new world after each keyframe that it loads. */
void myr_follow_replay(myr_inspector *inspector);
/* Does a few milliseconds of seeking or replaying, and returns whether the game should run a tick.
 */
bool myr_playback_advance(myr_inspector *inspector);

/* selection.c */
void myr_select(myr_inspector *inspector, myr_subject subject);
/* The nearest member within `reach` that is in view below `ceiling`, or nobody. */
myr_subject myr_member_near(const myr_world *world, myr_vec2 point, float reach, float ceiling);
/* How many of the entries have happened by then. */
uint32_t myr_history_until(const myr_selection *selection, uint64_t tick);
/* Differs from one change of a mind to the next, and is 0 before its first. */
uint64_t myr_change_stamp(const myr_program *program, const myr_mind *mind);
/* Whether the world's `last_change` is the trace of the mind's latest record. */
bool myr_change_was_traced(const myr_world *world, const myr_mind *mind);
/* Words a mind's latest change. `traced` is the decision that made it, or NULL. */
void myr_describe_change(const myr_population_view *p, const myr_mind *mind,
                         const myr_trace *traced, myr_history_entry *entry);
/* After the world has changed. The first keeps to one member, and the second moves on to whoever is
 * in its slot. */
void myr_note_selected(myr_selection *selection, const myr_world *world);
void myr_follow_selection(myr_inspector *inspector);

/* causes.c. `before` is NULL for a new mind. */
void myr_find_causes(const myr_program *program, const myr_trace *trace, const myr_mind *before,
                     const myr_mind *after, myr_history_entry *entry);

/* retrace.c. Before a frame. A recording may have a new world afterwards. */
void myr_retrace(myr_inspector *inspector);

/* captions.c. The first two go before and after each tick. */
void myr_trace_captions(myr_captions *captions, myr_world *world);
void myr_keep_captions(myr_captions *captions, myr_world *world);
/* Writes nothing for a subject that is gone, or has chosen nothing yet. */
void myr_put_caption_reason(myr_json_writer *json, const myr_captions *captions,
                            const myr_world *world, myr_subject subject);

/* answers/game.c. The last two write nothing for a world with no game. */
/* Gives a replayed world the first of `games` whose state and columns it has. */
void myr_recognise_game(myr_world *world, const myr_game *const *games);
void myr_put_game(myr_json_writer *json, const myr_world *world);
void myr_put_game_frame(myr_json_writer *json, const myr_inspector *inspector);

/* breakpoints.c */
myr_status myr_set_breakpoint(myr_inspector *inspector, const myr_breakpoint *breakpoint,
                              bool is_on, myr_error *error);
void myr_check_breakpoints(myr_inspector *inspector);

/* entry_watch.c */
/* A member is in a goal, a compound or a method while it follows a plan that came from it. */
bool myr_is_within(const myr_program *program, const myr_mind *mind, uint32_t node);
/* Before each tick. */
void myr_watch_entries(myr_inspector *inspector);

/* samples.c */
void myr_sample_tick(myr_samples *samples, const myr_world *world, double seconds);
void myr_answer_samples(myr_inspector *inspector, myr_exchange *exchange);

/* routes.c. A binary answer is the size of a JSON text in 4 bytes, that text padded to a multiple
 * of 4, and then arrays. */
void myr_answer(myr_inspector *inspector, myr_exchange *exchange);
myr_json_writer myr_begin_binary(myr_exchange *exchange);
void myr_end_binary_head(myr_exchange *exchange);
void myr_refuse(myr_exchange *exchange, int status, const myr_error *error);

/* answers/fields.c */
void myr_put_fields(myr_json_writer *json, const myr_field_list *list);
/* The chosen one, or the selected member's, or the first that anybody follows, or the first. */
uint32_t myr_shown_field(const myr_inspector *inspector, const myr_field_list *list, double chosen);
/* Its samples are further apart than was asked if there would be too many. Its slot is MYR_NONE if
 * no field is shown. */
myr_field_window myr_choose_field_window(const myr_world *world, uint32_t slot,
                                         const myr_outlook *outlook);
void myr_put_field_window(myr_json_writer *json, const myr_field_window *window);
void myr_add_field_samples(myr_buffer *out, const myr_world *world, const myr_field_window *window);

/* answers/crowds.c */
/* Describes those that were asked for of density, the field's tolls, influence and the selected
 * member's candidates, and adds them to an empty buffer. */
void myr_put_squares(myr_json_writer *json, const myr_inspector *inspector,
                     const myr_outlook *outlook, uint32_t field, myr_buffer *squares);
void myr_put_points(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook);
void myr_put_spots(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook);
void myr_put_turns(myr_json_writer *json, const myr_world *world);
/* answers/groups.c. The selected member's group is always among them. */
void myr_put_groups(myr_json_writer *json, const myr_inspector *inspector,
                    const myr_outlook *outlook, bool shows_all);

/* answers/links.c. The terrain may be NULL. */
/* Changes whenever what myr_put_links writes does. */
uint64_t myr_links_revision(const myr_terrain *terrain);
void myr_put_links(myr_json_writer *json, const myr_terrain *terrain);
void myr_put_link_states(myr_json_writer *json, const myr_world *world);

/* answers/places.c */
void myr_put_places(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook);

/* answers/air.c */
bool myr_has_flyers(const myr_world *world);
void myr_add_air(myr_buffer *out, const myr_inspector *inspector, const myr_field_window *window);

/* actions/, and the rest of answers/ */
void myr_take_action(myr_inspector *inspector, myr_exchange *exchange);
void myr_answer_world(myr_inspector *inspector, myr_exchange *exchange);
/* Changes whenever what myr_answer_world gives may have. */
uint32_t myr_world_revision(const myr_inspector *inspector);
void myr_answer_frame(myr_inspector *inspector, myr_exchange *exchange);
void myr_answer_vocabulary(myr_inspector *inspector, myr_exchange *exchange);
void myr_answer_rows(myr_inspector *inspector, myr_exchange *exchange);
/* MYR_NONE is null. */
void myr_put_index(myr_json_writer *json, const char *key, uint32_t index);
/* As text, since a page's numbers have only 53 bits. 0 is null. */
void myr_put_node_key(myr_json_writer *json, const char *key, uint64_t node_key);
void myr_put_nodes(myr_json_writer *json, const myr_population_view *p);
void myr_put_counts(myr_json_writer *json, const myr_population_view *p);
void myr_put_thought(myr_json_writer *json, const myr_selection *selection,
                     const myr_population_view *p, uint32_t row);
void myr_put_member(myr_json_writer *json, const myr_inspector *inspector);
/* Writes nothing unless the member runs a steer task. */
void myr_put_steering(myr_json_writer *json, const myr_population_view *p, uint32_t row);
void myr_put_cell(myr_json_writer *json, const char *key, const myr_world *world,
                  const myr_column_view *column, uint32_t row);

#endif
