/* A population's storage. All that belongs to one member is in columns listed in a table, so
 * moving rows, giving them defaults and hashing them need know nothing of what they hold. */
#ifndef MYR_MEMBERS_POPULATION_H
#define MYR_MEMBERS_POPULATION_H

#include "base/inputs.h"
#include "base/state_array.h"
#include "base/vec3.h"
#include "brain/layout.h"
#include "ground/ground.h"
#include "members/events.h"
#include "myriad/population.h"

#include <string.h>

enum { MYR_MAX_COLUMNS = 1024, MYR_MAX_SYSTEMS = 32 };

typedef struct myr_population myr_population;

typedef struct myr_column {
  const char *name;
  myr_column_type type;
  uint32_t stride;
  char *data;
  const void *initial; /* NULL is zeros */
  myr_part part;
  const myr_field *fields;
  uint32_t repeats; /* further items with those fields in each row */
  /* If not NULL, works a row out from earlier columns when a save lacks this one. */
  void (*derive)(const myr_population *p, uint32_t row);
} myr_column;

typedef struct myr_column_table {
  myr_column *columns;
  uint32_t count, capacity;
} myr_column_table;

/* Where one of the program's facts comes from. */
typedef struct myr_fact_binding {
  const myr_population *population;
  const struct myr_binding *binding;
  const struct myr_builtin_fact *builtin; /* or NULL */
  myr_column *column;                     /* of a declared fact */
  const myr_trait *start;                 /* what the definition starts that number at, or NULL */
  const char *actor;                      /* the actor that it names, or starts as */
  const myr_population *named;            /* that actor, while it exists */
  const char *word;                       /* what a built-in function is called with, or NULL */
  uint32_t index;   /* for that function's system to keep what the word stands for */
  bool is_unserved; /* it is built in, and its system does not serve the population */
} myr_fact_binding;

/* Columns that take the place of the definition's values. A population that has `changes_bodies`
 * has them all. Any other has those of its binding, which are NULL unless its brain sets bodies. */
typedef struct myr_own_bodies {
  int32_t *priority;
  float *mass;
  uint32_t *layers, *category, *sees, *hears;
} myr_own_bodies;

/* All that depends on the brain, so that it can be replaced whole. */
typedef struct myr_binding {
  myr_arena arena;
  myr_program *program;
  myr_brain_copy brain;
  uint32_t holders; /* its population, and snapshots */
  bool names_actors, may_lack_actors;
  bool has_tracks; /* more than one of its tasks may run at once */
  myr_minds minds;
  /* If not NULL, a decision may change what later ones read, and this is told of each. Out of turn,
   * on any thread, it gives false and does nothing where there is such a change to make. */
  bool (*after_decision)(const myr_population *p, uint32_t row, bool is_in_turn);
  char *earlier_minds; /* a wave's, for taking those decisions back */
  myr_fact_binding *facts;
  float *shared;     /* as the game has set them, or NaN */
  float *parameters; /* those, or else the defaults */
  float **overrides;
  /* The minds, the facts that the game gave no column, and then those that tasks add. */
  myr_column_table table;
  myr_event_sheet *sheets; /* for what its decisions and tasks report */
  const void **initials;   /* for each of the game's columns, what this brain would start it at */
  myr_own_bodies own;
  void *system_states[MYR_MAX_SYSTEMS]; /* NULL unless a task of that system has set one */
} myr_binding;

/* Members decide and act in waves of jobs. A wave is smaller where each may have several reports.
 */
enum { MYR_MINDS_A_WAVE = 10240, MYR_DECIDERS_A_JOB = 256 };

/* What all systems share of a population, but its arrays. Plain data, with no padding. A system
 * saves its own such fields under the same name, "population". */
typedef struct myr_population_state {
  uint32_t requested; /* the size that it is heading for */
  uint32_t retiring;  /* rows marked to go */
  uint32_t free_count;
  uint32_t slot_top; /* no slot from here up is in use */

  myr_time now;
  uint32_t paused, disabled;
  /* These tell commands for an earlier brain from those for this one, and for the one to come. */
  uint32_t brain_serial, next_brain_serial;
  uint32_t spare_generation; /* above that of any slot that a patch has taken away */
  uint32_t has_own_points;
} myr_population_state;

/* What an id has in place of a row, if it is stale or its member has yet to spawn. */
#define MYR_SLOT_FREE MYR_NONE
#define MYR_SLOT_PENDING (1U << 30)

/* What most members of a large crowd have in common: see points.c. */
typedef struct myr_own_points {
  myr_vec3 goal; /* unset where x is NaN */
  float home_y;
} myr_own_points;

/* Bits of a member's flags. */
enum {
  MYR_HEARD_NOISE = 1,    /* in its latest decision */
  MYR_ASKS_TO_RETIRE = 2, /* set by its task, and taken up when acting is over */
  MYR_RETIRING = 4,
  MYR_SHRINKS_SIZE = 8, /* its retirement has been taken off the requested size */
  MYR_ASKS_TO_RESPAWN = 16,
  /* The top three count back from the last track to the one whose task moves the member. */
  MYR_MOVER_SHIFT = 5
};

/* Bits of `as_drawn`: the traits that the game has not changed since the member spawned. */
enum { MYR_DRAWN_SPEED = 1, MYR_DRAWN_SIGHT = 2, MYR_DRAWN_HEARING = 4 };
/* Also there, and the other way round: the game has changed its radius. */
enum { MYR_RESIZED = 8 };

/* It is the `host` of its tasks' batches. */
struct myr_population {
  myr_arena arena;
  myr_world *world;
  myr_population_def def;
  uint64_t name_key; /* the hash of its name */
  bool is_actor;
  uint32_t saved_count; /* its definition's, in the save that was last loaded */
  myr_population_state state;
  myr_members members; /* `members.count` is the number of live rows */
  myr_binding *binding, *next_binding;
  myr_task_def *wrapped_tasks;
  myr_event_sheet *sheets;
  uint64_t other_bytes; /* that its systems have reserved outside its arena */

  uint32_t *row_of; /* by slot; MYR_SLOT_PENDING or more if it has none: see slots.c */
  /* By row. Each system adds its own columns to the table. */
  myr_column_table table; /* the game's come first */
  uint64_t *ids;
  uint8_t *flags;
  float *x, *y, *z, *vx, *vz, *radius, *speed, *sight_range, *hearing;
  uint8_t *as_drawn;
  myr_own_bodies own;
  float *vy; /* NULL for those who keep to the ground */
  myr_vec2 *home;
  myr_own_points *own_points; /* NULL until it is reserved, and unread without `has_own_points` */
  uint8_t *touched;           /* in the tick before */
  myr_area *run_bounds, *block_bounds; /* see row_bounds.c */

  /* Finds room in a spawn area, for members who do not spawn on the ground. */
  bool (*find_place)(const myr_population *p, myr_box box, float radius, uint64_t random,
                     myr_vec3 *position);
  void *system_states[MYR_MAX_SYSTEMS]; /* NULL for a system that does not serve it */

  /* While the world is journaled: */
  myr_rows acting; /* the job under way */
  bool is_in_game_task;
};

/* The brain that the population will have when a command given now has its turn. */
static inline myr_binding *myr_coming_binding(const myr_population *p) {
  return p->next_binding ? p->next_binding : p->binding;
}

static inline bool myr_heeds_walls(const myr_population_def *def) {
  return !def->host_moves && !def->flies;
}

static inline uint32_t myr_spawn_box_count(const myr_population_def *def) {
  return def->spawn_area_count ? (uint32_t)def->spawn_area_count : 1;
}

static inline myr_box myr_spawn_box(const myr_population_def *def, uint32_t index) {
  myr_spawn_area s = def->spawn_area_count
                         ? def->spawn_areas[index]
                         : (myr_spawn_area){def->spawn, def->spawn_low, def->spawn_high};
  return (myr_box){{s.area.x0, s.low, s.area.z0}, {s.area.x1, s.high, s.area.z1}};
}

/* spawn_areas.c. Where a member with no placement spawns. False if there is no room. */
bool myr_find_spawn_place(const myr_population *p, float radius, uint64_t random,
                          myr_vec3 *position);

/* Takes any two opposite corners. */
static inline myr_box myr_box_between(myr_vec3 a, myr_vec3 b) {
  return (myr_box){{myr_min(a.x, b.x), myr_min(a.y, b.y), myr_min(a.z, b.z)},
                   {myr_max(a.x, b.x), myr_max(a.y, b.y), myr_max(a.z, b.z)}};
}

static inline uint32_t myr_live(const myr_population *p) {
  return p->members.count;
}

static inline myr_vec3 myr_position(const myr_population *p, uint32_t row) {
  return (myr_vec3){p->x[row], p->y[row], p->z[row]};
}

static inline myr_vec3 myr_velocity(const myr_population *p, uint32_t row) {
  return (myr_vec3){p->vx[row], p->vy ? p->vy[row] : 0, p->vz[row]};
}

/* A member's `priority`, `mass`, `layers`, `category`, `sees` or `hears`. */
#define MYR_OWN(p, row, field) ((p)->own.field ? (p)->own.field[row] : (p)->def.field)

/* Moves a cursor on to the next row that has `value`, going round. False if none has. */
static inline bool myr_next_row_with(const uint8_t *column, int value, uint32_t count,
                                     uint32_t *cursor) {
  uint32_t from = myr_min_u32(*cursor, count);
  const uint8_t *found = memchr(column + from, value, count - from);
  found = found ? found : memchr(column, value, from);
  *cursor = found ? (uint32_t)(found - column) : from;
  return found != NULL;
}

/* An id is a subject without its world, in 64 bits. It is never 0, as no generation is. */
enum { MYR_SLOT_BITS = 22 };

static inline uint64_t myr_make_id(uint32_t population, uint32_t slot, uint32_t generation) {
  return (uint64_t)generation << 32 | population << MYR_SLOT_BITS | slot;
}

static inline uint32_t myr_slot_of(uint64_t id) {
  return (uint32_t)id & (MYR_MAX_CAPACITY - 1);
}

/* slots.c */
void myr_reserve_slots_of(myr_population *p, uint32_t first_generation);
/* Makes the last `count` slots of the capacity free, to be taken after all others. */
void myr_add_free_slots(myr_population *p, uint32_t count, uint32_t generation);
/* Gives an entry of `ids` that is past the live rows to a slot. */
void myr_put_spare_id(myr_population *p, uint32_t entry, uint32_t slot, uint32_t generation);
/* The slot becomes pending. The one that was freed last is taken first. */
uint32_t myr_take_slot(myr_population *p);
/* Gives a pending slot the next row, and returns that. */
uint32_t myr_give_row(myr_population *p, uint32_t slot);
/* Both take a pending slot. The first is for one whose id nobody has seen. */
void myr_put_slot_back(myr_population *p, uint32_t slot);
void myr_free_slot(myr_population *p, uint32_t slot);

static inline uint32_t myr_entry_of(const myr_population *p, uint32_t slot) {
  return p->row_of[slot] & ~MYR_SLOT_PENDING;
}

static inline uint32_t myr_generation_of(const myr_population *p, uint32_t slot) {
  return (uint32_t)(p->ids[myr_entry_of(p, slot)] >> 32);
}

static inline uint32_t myr_first_free_entry(const myr_population *p) {
  return p->def.capacity - p->state.free_count;
}

static inline bool myr_is_slot_free(const myr_population *p, uint32_t slot) {
  return myr_entry_of(p, slot) >= myr_first_free_entry(p);
}

/* points.c */
extern const myr_field myr_own_point_fields[];
myr_status myr_reserve_own_points(myr_population *p, myr_error *error);
/* Reserves them for each population that could need them with no warning. */
myr_status myr_fit_own_points(myr_world *world);
/* Fills the reserved column, unless it is in use already. */
void myr_start_own_points(myr_population *p);
bool myr_are_usual_points(const myr_population_def *def, myr_own_points points);
myr_own_points myr_usual_points(const myr_population_def *def);
/* Unusual ones must have been reserved. */
void myr_set_points(myr_population *p, uint32_t row, myr_own_points points);

/* Unset where x is NaN. */
static inline myr_vec3 myr_goal_of(const myr_population *p, uint32_t row) {
  return p->state.has_own_points ? p->own_points[row].goal
         : p->def.has_goal       ? p->def.goal
                                 : (myr_vec3){NAN, 0, 0};
}

static inline myr_vec3 myr_home_of(const myr_population *p, uint32_t row) {
  return (myr_vec3){p->home[row].x, p->state.has_own_points ? p->own_points[row].home_y : 0,
                    p->home[row].z};
}

/* columns.c */

/* The same NaN on every platform, since it is hashed. */
float myr_unset(void);
myr_vec3 myr_unset_point(void);
uint32_t myr_column_stride(const myr_column_spec *def);
/* Returns the column's data, or NULL when out of memory. `name` and `initial` are not copied. */
void *myr_add_column(myr_arena *arena, myr_column_table *table, myr_column column, uint32_t rows);
/* Adds one of the library's own, which starts as zeros. Running out of memory is left in the
 * population's arena. Saved games find a column by its name, which must never change. */
void *myr_add_own_column(myr_population *p, const char *name, size_t stride, myr_part part,
                         const myr_field *fields);
#define MYR_ADD_COLUMN(p, pointer, name, part, fields)                                             \
  ((pointer) = myr_add_own_column(p, name, sizeof *(pointer), MYR_PART_##part, fields))
static inline myr_column *myr_last_column(const myr_population *p) {
  return &p->table.columns[p->table.count - 1];
}
/* What a saved game may hold in the commonest columns. */
extern const myr_field myr_position_fields[], myr_velocity_fields[], myr_point_fields[];
const char *myr_column_type_name(myr_column_type type);
myr_column *myr_find_column(const myr_column_table *table, uint32_t count, const char *name);
/* Saves find a system's column by its name, so no two may share one. `earlier` may be NULL. */
myr_status myr_check_column_names(const myr_column_table *added, const myr_column_table *earlier,
                                  myr_error *error);
/* Names one of several columns that a system keeps for a brain, after a name in that brain. The
 * result is short enough for a save, however long that name is. */
const char *myr_column_name_for(myr_arena *arena, const char *prefix, const char *name);
/* A column that the game may write. */
myr_column myr_open_column(const char *name, myr_column_type type, uint32_t stride,
                           const void *initial);

extern const myr_field myr_subject_fields[];
/* The game's columns and then those of the brain's facts; NULL past the last. */
const myr_column *myr_open_column_at(const myr_population *p, uint32_t nth);
void myr_reserve_storage(myr_population *p, uint32_t first_generation);

/* rows.c */
void myr_clear_row(myr_population *p, uint32_t row);
void myr_prefetch_row(const myr_population *p, uint32_t row);
void myr_move_row(myr_population *p, uint32_t from, uint32_t to);
/* Swaps the members of `count` slots into the rows from `first` on. None may be in
 * an earlier row. It spoils `slots`, and the row bounds. */
void myr_gather_rows(myr_population *p, uint32_t first, uint32_t *slots, uint32_t count);

/* row_bounds.c. Whoever changes a position outside the collide stage must call one of the last two.
 */
void myr_reserve_row_bounds(myr_population *p);
void myr_widen_row_bounds(myr_population *p, uint32_t row);
/* `jobs` may be NULL. */
void myr_fit_row_bounds(myr_population *p, const myr_jobs *jobs);

/* definition.c */

myr_status myr_check_population_def(const myr_world *world, const myr_population_def *def,
                                    myr_error *error);
/* Makes the definition's pointers the arena's own. */
void myr_copy_population_def(myr_arena *arena, myr_population_def *def);
myr_trait myr_trait_bounds(const myr_trait *trait);
static inline myr_radii myr_radii_of(const myr_population_def *def) {
  myr_trait bounds = myr_trait_bounds(&def->radius);
  if (def->changes_bodies || def->largest_radius > 0)
    return (myr_radii){0.001F, myr_max(bounds.high, def->largest_radius), NULL, 0};
  return (myr_radii){bounds.low, bounds.high, def->radius.choices, def->radius.choice_count};
}
myr_status myr_check_position(myr_vec3 position, const char *what, myr_error *error);

myr_status myr_check_placement(const myr_population_def *def, myr_ground ground,
                               const myr_placement *placement, myr_error *error);

#define MYR_MAX_ANGLE 1000.0F /* radians */

/* spawn.c */
float myr_draw_trait(const myr_world *world, uint64_t id, uint64_t purpose, const myr_trait *trait);
/* False if there is no open ground for it. `placement` may be NULL. */
bool myr_spawn(myr_population *p, uint32_t slot, const myr_placement *placement);
/* These three tell each of the member's systems. */
void myr_wake_member(myr_population *p, uint32_t row);
void myr_move_member(myr_population *p, uint32_t row, myr_vec3 to);
void myr_release_member(myr_population *p, uint32_t row);
/* Releases it, and frees its row and its slot. */
void myr_remove_member(myr_population *p, uint32_t row);

/* binding.c. With `may_lack_actors`, a name that no actor has stays unknown until one takes it. */
myr_status myr_binding_create(myr_population *p, const myr_brain *brain, bool may_lack_actors,
                              myr_binding **binding, myr_error *error);
/* What its brains are bound with, but for the systems' tasks and facts. */
myr_program_def myr_program_def_of(const myr_population *p);
/* Must follow every change of its `binding`. */
void myr_follow_binding(myr_population *p);
/* Both take NULL. The last to let go destroys it. */
myr_binding *myr_binding_hold(myr_binding *binding);
void myr_binding_release(myr_binding *binding);
/* Finds all the actors that the brain names. */
void myr_binding_link(myr_binding *binding);
/* After one has come or gone. Either pointer may be NULL. */
void myr_binding_link_name(myr_binding *binding, const char *name, const myr_population *named);
/* Draws a new member's starting facts, and points its subjects at the actors that they start as. */
void myr_binding_start_row(const myr_binding *binding, uint32_t row);
/* Gives every live member what a new one would have in a column of the game's, or of `binding`. */
void myr_reset_column(const myr_population *p, const myr_binding *binding,
                      const myr_column *column);

/* reload.c */
void myr_cancel_tasks(myr_population *p, const uint32_t *rows, uint32_t count);
/* Replaces the binding with `next_binding`. */
void myr_reload_brain(myr_population *p);
/* Works the parameters out again, after `shared` has changed. */
void myr_settle_parameters(const myr_binding *binding);
/* Points the queued commands for one brain at another. Those that name what it lacks will be
 * dropped. */
void myr_migrate_commands(const myr_population *p, const myr_layout *from, uint32_t old_serial,
                          const myr_binding *binding, uint32_t serial);
/* Both fill `binding` from what another program left. The minds need not be aligned. */
void myr_migrate_parameters(const myr_layout *from, const float *shared,
                            const myr_binding *binding);

void myr_migrate_minds(const myr_population *p, const myr_layout *from, const char *minds,
                       const myr_binding *binding);
/* For a population whose members have had no brain until now, or have lost theirs. */
void myr_restart_minds(myr_population *p, bool had_brain);

/* game_tasks.c */
void myr_wrap_game_tasks(myr_population *p);

/* facts.c */
/* The index of a number that its brain declares, or MYR_NONE. */
uint32_t myr_declared_number(const myr_population *p, const char *name);
/* For myr_fact_source, with a myr_fact_binding as its context. */
void myr_read_fact(void *context, uint32_t fact, const uint32_t *rows, uint32_t count, void *out);
/* Unknown if it is not alive. */
myr_place myr_place_of_subject(const myr_world *world, myr_subject subject);

#endif
