/* A system joins some kernels to the members. All that the world knows of one is its descriptor,
 * in which every hook may be NULL. docs/architecture.md says how to add one. */
#ifndef MYR_MEMBERS_SYSTEM_H
#define MYR_MEMBERS_SYSTEM_H

#include "base/text.h"
#include "members/command.h"
#include "members/patch.h"

#define MYR_STILL_SPEED 0.02F /* m/s, below which a member counts as standing still */

/* ---- What it offers to brains ---- */

/* As the choices of a text argument, stands for the names of the map's materials. */
extern const char *const myr_material_marker[];

typedef struct myr_builtin_task {
  myr_task_def def;
  myr_task_help help;
  /* Called for each node of it in a brain, to refuse that or to reserve what it needs. */
  myr_status (*bind)(myr_population *p, myr_binding *b, const myr_bound_node *node,
                     myr_error *error);
  /* Says why a member that runs it is standing still, and returns whether it has. `name` is the
   * node's. */
  bool (*explain_stillness)(const myr_population *p, uint32_t row, const char *name,
                            myr_text *text);
  /* Adds a clause, which starts with "; ", on how a traced member's task has just ended. */
  void (*explain_result)(const myr_population *p, uint32_t row, const myr_bound_node *node,
                         myr_result result, myr_text *text);
  /* It uses none of its system's state. Otherwise, a population that the system does not serve
   * cannot bind it. */
  bool is_for_all;
} myr_builtin_task;

/* It has one of the five readers. They run on any thread. In a population that its system does
 * not serve they are never called: a number is then `usual`, and a point is unknown. */
typedef struct myr_builtin_fact {
  myr_fact_spec spec;
  float (*number)(const myr_population *p, uint32_t row);
  myr_place (*place)(const myr_population *p, uint32_t row);
  float (*of_points)(const myr_population *p, uint32_t row, const myr_place *a, const myr_place *b);
  /* For one that may be read on every tick. `out` has floats, or zeroed places. */
  void (*batch)(const myr_population *p, const uint32_t *rows, uint32_t count, void *out);
  /* For a function that takes more than points. `takes` has a letter for each of the spec's
   * `point_count` arguments: see MYR_TAKES_POINT. The reader gets its points in order. */
  const char *takes;
  float (*of_call)(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                   float number);
  /* Called for each use in a brain, to refuse its `word`, set its `index`, or reserve something. */
  myr_status (*bind)(myr_population *p, myr_binding *b, myr_fact_binding *call, myr_error *error);
  float usual;      /* its value for a member that is at home, and has sensed nothing */
  bool is_reserved; /* a point that no actor's name may hide */
} myr_builtin_fact;

/* ---- What it offers to the game ---- */

typedef enum myr_command_scope {
  MYR_FOR_WORLD,
  MYR_FOR_POPULATION,
  MYR_FOR_MEMBER,
  MYR_FOR_NEW_MEMBER /* one that has a slot, and no row yet */
} myr_command_scope;

typedef enum myr_fate { MYR_APPLIED, MYR_DROPPED, MYR_WAITS } myr_fate;

typedef struct myr_command_kind {
  myr_command_type type;
  myr_command_scope scope;
  myr_fate (*apply)(myr_order *order);
  /* Whether one that came from a file can be applied. With none, only its point is checked. */
  bool (*is_sound)(const myr_world *world, const myr_command *command);
  /* Makes room for what applying it will need, as it is queued. A failure refuses it. */
  myr_status (*reserve)(myr_world *world, const myr_command *command);
  myr_entry_kind entry;
  bool names_entry; /* its index is that of an `entry` of the brain */
  /* It is for the world, and is never refused: such commands have room of their own in the queue.
   * That grows between ticks, and if it fills during one, they are applied early. */
  bool has_spare_room;
  bool names_material; /* its index is one */
  bool has_subject;    /* its `subject` is an id, or 0 */
} myr_command_kind;

typedef struct myr_event_kind {
  myr_event_type type;
  /* Fills in what the stored event's `detail` stands for. */
  void (*describe)(const myr_world *world, const myr_stored_event *stored, myr_event *event);
} myr_event_kind;

/* ---- What it does in a stage ---- */

/* A stage runs every system's `begin`, then `each` for one population after another, and then every
 * `end`. Within each of those, systems go in the order of their list. */
typedef struct myr_stage_work {
  void (*begin)(myr_world *world);
  void (*each)(myr_population *p);
  void (*end)(myr_world *world);
  /* Work that touches nothing that this stage's `begin` hooks do, and so may share their threads.
   */
  void (*alongside)(myr_world *world);
  /* Fetches what it will read of some members who are about to think or act. */
  void (*prefetch)(const myr_population *p, const uint32_t *rows, uint32_t count);
  /* Of some who have just acted, marks those whose tasks left an order for `each`. It is called on
   * any thread, and only the marked stay on the list of those admitted. */
  void (*mark_orders)(const myr_population *p, const uint32_t *rows, uint32_t count, bool *marks);
} myr_stage_work;

enum { MYR_MAX_SYSTEM_TASKS = 8 };

typedef struct myr_system {
  const myr_builtin_task *tasks[MYR_MAX_SYSTEM_TASKS];
  /* Each of these lists ends with zeros: */
  const myr_builtin_fact *facts;
  const myr_command_kind *commands;
  const myr_event_kind *events;
  myr_stage_work stages[MYR_STAGE_PUBLISH];
  bool needs_members; /* its stages are skipped while it serves no population */

  /* In a world. Its state there is `world_size` bytes, which start as zeros. */
  size_t world_size;
  myr_status (*create)(myr_world *world, myr_error *error);
  void (*destroy)(myr_world *world); /* also after a `create` that failed, or never ran */
  /* For state that is sized to the terrain. When the level changes, it gets new zeros, which this
   * sets up in place of `create`. One of the two is discarded afterwards: the new one, if the
   * change fails. */
  myr_status (*remake)(myr_world *world, const void *former, myr_error *error);
  void (*discard)(void *state); /* frees what it has outside the world's `ground_arena` */
  void (*follow_ground)(myr_world *world); /* renews pointers into that state, and the terrain */
  /* Resizes what its populations share, after any has come or gone. A failure changes nothing. */
  myr_status (*fit)(myr_world *world, myr_error *error);
  /* The bytes that it needs of the world's scratch: see myr_scratch for when they are free. */
  size_t (*scratch_size)(const myr_world *world);

  /* In a population, likewise. */
  myr_status (*check)(const myr_population_def *def, myr_error *error);
  bool (*serves)(const myr_population_def *def); /* with none, it serves all */
  size_t population_size;
  myr_status (*add)(myr_population *p, myr_error *error);
  void (*remove)(myr_population *p);
  myr_status (*bind)(myr_population *p, myr_binding *b, myr_error *error);
  /* The members are about to run `program`, or no brain if it and `from` are NULL. `minds` are
   * their old ones, and need not be aligned. */
  void (*migrate)(const myr_population *p, const myr_layout *from, const char *minds,
                  const myr_program *program);
  /* Asks the host again for what it has not answered. */
  void (*repeat_requests)(const myr_population *p);

  /* For one member: */
  void (*spawned)(myr_population *p, uint32_t row, const myr_placement *placement);
  void (*woken)(myr_population *p, uint32_t row); /* it has spawned, or got its first brain */
  void (*moved)(myr_population *p, uint32_t row); /* at once, and not by its own motion */
  void (*pushed)(myr_population *p, uint32_t row, myr_vec3 velocity);
  void (*released)(myr_population *p, uint32_t row); /* it is about to be gone */
  /* The id of the subject that it has claimed, or 0. `claims(p)` counts these as a tick begins. */
  uint64_t (*claim_of)(const myr_population *p, uint32_t row);
  void (*describe)(const myr_population *p, uint32_t row, myr_member_info *info);
  bool (*explain_stillness)(const myr_population *p, uint32_t row, myr_text *text);
  /* Adds the cause, if a task of its own may just have failed. */
  void (*explain_failure)(const myr_population *p, uint32_t row, myr_text *text);

  /* Its state other than columns, for hashes, snapshots and saves: */
  void (*visit_world)(const myr_world *world, myr_visitor *visitor);
  void (*visit)(const myr_population *p, myr_visitor *visitor);
  void (*settle)(myr_world *world); /* brings caches up to date, after that was overwritten */
  /* Reserves whatever `save` has and this world does not yet. It changes no result. */
  myr_status (*prepare_load)(myr_world *world, myr_visitor *save, myr_error *error);
  /* What is impossible in a loaded world, such as "routes", or NULL. `seen` has a zeroed byte for
   * each slot. */
  const char *(*find_flaw)(const myr_population *p, uint8_t *seen);
  const char *(*find_world_flaw)(const myr_world *world); /* a clause, or NULL */

  /* When a patched game loads a save, or the level changes. The first two make the saved world give
   * up whatever would be wrong in the new one, where `next` is the same population. Ids are then
   * renumbered and arrays cut or padded to fit, and a system that is new to a population is told
   * that its members have spawned. The last two work on the result: first on its ground, and then
   * on the rest. */
  void (*patch_world)(myr_patch *patch);
  void (*patch)(myr_population *p, const myr_population *next, myr_patch *patch);
  void (*adapt_ground)(myr_world *world, myr_patch *patch);
  void (*adapt)(myr_world *world, myr_patch *patch);
} myr_system;

/* catalogue.c. `systems` ends with NULL. The first two give NULL past the last. */
const myr_builtin_task *myr_task_in(const myr_system *const *systems, uint32_t nth);
const myr_builtin_fact *myr_fact_in(const myr_system *const *systems, uint32_t nth);
/* Whether the system that has this task or fact serves the population. */
bool myr_is_task_served(const myr_population *p, const myr_builtin_task *task);
bool myr_is_fact_served(const myr_population *p, const myr_builtin_fact *fact);
/* A task's definition, for a map with these materials, or for any if they are NULL. */
myr_task_def myr_task_for_map(const myr_builtin_task *task, const char *const *materials,
                              myr_argument_spec arguments[MYR_MAX_ARGUMENTS]);

/* What a brain is bound to, beside the systems' tasks and facts. */
typedef struct myr_brain_setting {
  myr_program_def def;
  const myr_world *world; /* for its actors and its materials; may be NULL */
  bool is_bodiless;       /* no task gets its callbacks */
} myr_brain_setting;

myr_status myr_bind_to_systems(const myr_system *const *systems, const myr_brain *brain,
                               myr_brain_setting setting, myr_program **program, myr_error *error);

#endif
