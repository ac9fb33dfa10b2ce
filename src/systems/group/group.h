/* Groups. A group's leader is only a place on a lane, which is its route with the room on either
 * side. Slots are laid out behind that place, so the formation bends where the lane does. */
#ifndef MYR_SYSTEMS_GROUP_GROUP_H
#define MYR_SYSTEMS_GROUP_GROUP_H

#include "base/vec2.h"
#include "myriad/group.h"
#include "systems/walk/walk.h"

enum { MYR_GROUP_CORNERS = 32, MYR_LANE_POINTS = 128 };

#define MYR_MOST_SPACING 1000.0F /* metres; offsets too */
#define MYR_SLIGHT_TOLL 2.0F     /* metres that cost zones may add to a way and be ignored */
#define MYR_LANE_TAPER 0.7F      /* metres that a formation moves aside in a metre of its way */

#define MYR_BODY_SPACING 2.3F /* radii: the least that leaves room to march */

/* Bits of a group's `changes`, which its next review takes up. */
enum {
  MYR_NEW_MEMBERS = 1,
  MYR_NEW_SHAPE = 2,
  MYR_NEW_ORDER = 4,
  MYR_NEW_GROUND = 8,
  MYR_WAS_MARCHING = 16 /* when the order came */
};

/* Of a formation, in metres between members' centres. */
typedef struct myr_extent {
  float half_width, depth;
  float middle; /* how far the group's position is behind its front */
} myr_extent;

/* Plain data, with no padding. All zeros is a number that is not in use. */
typedef struct myr_group {
  /* What the game has asked for: */
  uint64_t name; /* its hash, or 0 */
  /* The `name_key` of each population whose new members join, up to `quota`; then zeros. */
  uint64_t recruits[MYR_MAX_RECRUITED];
  uint32_t quota, is_kept;
  uint32_t formation, width, offset_count; /* a width of 0 is the formation's own */
  float spacing;                           /* 0 until it is given a shape */
  myr_vec3 goal;
  myr_vec2 facing; /* zero for any */
  uint32_t status, changes;
  uint32_t is_under_orders; /* until its members have arrived, which may be after its leader */

  /* Its members: */
  uint32_t count, slot_count, stragglers, keys;
  uint32_t large_count; /* of those who have slots; theirs are the last */
  uint32_t waits;       /* most of them are away */
  uint32_t swap_cursor;
  uint32_t categories, sees; /* of all their populations */
  float mustered;     /* seconds for which it has waited for them, before it first forms up */
  float radius, pace; /* of the widest, and of the slowest */
  float usual_radius; /* of the widest who is not large */
  float stood;        /* seconds since it came to stand */
  float disorder;     /* their mean distance from their slots */

  /* Its formation: */
  float pitch;    /* the spacing in use */
  uint32_t files; /* that it has narrowed to, or 0 */
  myr_extent extent, full_extent;

  /* Its leader. Places on the lane are in metres from the route's first corner. */
  myr_vec3 position;
  myr_vec2 heading;
  myr_vec2 wheel; /* the cosine and sine by which the formation is still turned off its lane */
  float front, stop, speed, wheel_rate;
  float aside, wanted_aside; /* metres to the right of its lane, to pass another group */

  /* Its route: */
  uint32_t attempt;     /* 0 while it searches for its widest member; then counts wider searches */
  uint32_t heeds_zones; /* a search has crossed one, so it makes the slower kind */
  float toll;           /* the least that cost zones have added to the rest of its route */
  uint32_t goes_on;     /* the route stops short, and the next starts at `resume` */
  uint32_t resumes;     /* this route starts at `resume` */
  myr_vec3 resume;
  uint32_t ground_version, corner_count, point_count;
  uint32_t is_laid; /* the lane has met a wall beyond the route's end */
  float length;
  myr_vec3 corners[MYR_GROUP_CORNERS];
} myr_group;

typedef struct myr_lane_point {
  myr_vec3 position;
  myr_vec2 heading; /* rounded off over corners */
  float along;
  float room[2];    /* how far a body can go to the left, and to the right */
  float tapered[2]; /* the same, closing in gradually before and after a narrow place */
} myr_lane_point;

/* A cache, in order of slot, that follows from the members' columns and the group's state. */
typedef struct myr_roster_entry {
  uint32_t member;   /* the low half of its id */
  float right, back; /* of its slot, from the middle of the front */
} myr_roster_entry;

typedef struct myr_grouping {
  uint32_t top;         /* no group from here up is in use */
  uint32_t offsets_top; /* nor has any from here up had offsets */
  uint32_t search_turn;
  myr_group *groups;
  myr_lane_point *lanes; /* MYR_LANE_POINTS for each */
  myr_offset *offsets;   /* MYR_MAX_OFFSETS for each */

  myr_arena roster_arena;
  myr_roster_entry *roster;
  uint32_t roster_capacity;
  uint32_t *roster_starts; /* by group */
  bool has_roster;         /* it is up to date */
} myr_grouping;

/* Bits of a member's `flags`. */
enum {
  MYR_KEEPS_FORMATION = 1, /* its brain is running the task, and that has its body */
  MYR_HAS_SLOT = 2,
  MYR_SEES_SLOT = 4,      /* it can walk straight there */
  MYR_WALKS_TO_SLOT = 8,  /* as any walker does, and is not steered by its group */
  MYR_AWAITS_SLOT = 16,   /* it is ahead of it, and lets it come up */
  MYR_LEADS_SLOT = 32,    /* likewise, where its slot is round a corner */
  MYR_SLOT_IS_SHARED = 64 /* the lane has no room for its rank, so near enough will do */
};

/* Plain data, with no padding. */
typedef struct myr_membership {
  uint16_t group; /* plus one; or 0 */
  uint16_t flags;
  uint32_t slot;   /* those who keep the formation have the lowest */
  myr_vec3 offset; /* of its slot from the group's position; it stays while the member is away */
  float late;      /* seconds for which it has been far from its slot */
  float stalled;   /* seconds for which it has made poor headway */
} myr_membership;

typedef struct myr_memberships {
  myr_membership *of; /* NULL in a world that has no room for groups */
} myr_memberships;

static inline myr_grouping *myr_grouping_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_group];
}

static inline myr_membership *myr_memberships_of(const myr_population *p) {
  return ((const myr_memberships *)p->system_states[MYR_SYSTEM_group])->of;
}

/* MYR_NONE if it is in none. It changes only as commands are applied, and as members spawn. */
static inline uint32_t myr_group_number(const myr_population *p, uint32_t row) {
  return myr_memberships_of(p) ? myr_memberships_of(p)[row].group - 1U : MYR_NONE;
}

/* NULL if it is in none. */
static inline myr_group *myr_own_group(const myr_population *p, uint32_t row) {
  uint32_t number = myr_group_number(p, row);
  return number == MYR_NONE ? NULL : &myr_grouping_of(p->world)->groups[number];
}

static inline bool myr_is_group_in_use(const myr_group *g) {
  return g->count || g->is_kept;
}

/* As the game sees it: a group is marching until its members are there. */
static inline myr_group_status myr_status_of_group(const myr_group *g) {
  return g->status == MYR_GROUP_STANDING && g->is_under_orders ? MYR_GROUP_MARCHING
                                                               : (myr_group_status)g->status;
}

static inline uint32_t myr_first_large_slot(const myr_group *g) {
  return g->slot_count - myr_min_u32(g->large_count, g->slot_count);
}

static inline myr_vec3 myr_slot_position(const myr_group *g, const myr_membership *m) {
  return myr_add3(g->position, m->offset);
}

/* A group with all that is its own. */
typedef struct myr_group_parts {
  myr_world *world;
  myr_group *state;
  myr_lane_point *lane;
  myr_offset *offsets;
  myr_roster_entry *roster; /* it has `count` entries, from the end of the commands stage */
} myr_group_parts;

myr_group_parts myr_parts_of_group(myr_world *world, uint32_t number);

typedef struct myr_group_member {
  myr_population *population;
  uint32_t row;
  myr_membership *own;
} myr_group_member;

static inline myr_group_member myr_member_in_slot(const myr_group_parts *g, uint32_t slot) {
  uint32_t id = g->roster[slot].member;
  myr_population *p = g->world->slots[id >> MYR_SLOT_BITS].population;
  uint32_t row = p->row_of[myr_slot_of(id)];
  return (myr_group_member){p, row, &myr_memberships_of(p)[row]};
}

static inline myr_vec2 myr_rotated(myr_vec2 way, myr_vec2 turn) {
  return myr_along2(myr_scale2(way, turn.x), myr_right_of(way), turn.z);
}

/* roster.c */
/* Where that key is in `recruits`, or else the first that is free, or MYR_MAX_RECRUITED. */
uint32_t myr_find_recruits(const myr_group *g, uint64_t key);
/* `number` may be MYR_NONE. */
void myr_put_in_group(myr_population *p, uint32_t row, uint32_t number);
void myr_recruit_members(myr_world *world, uint32_t number);
void myr_recruit_newcomer(myr_population *p, uint32_t row, const myr_placement *placement);
myr_status myr_fit_roster(myr_world *world, myr_error *error);
void myr_update_roster(myr_world *world);
void myr_swap_slots(const myr_group_parts *g, uint32_t a, uint32_t b);

/* shapes.c. Sets the roster's slots, for so many files or for the group's own shape. */
myr_extent myr_lay_out_slots(const myr_group_parts *g, uint32_t files);
float myr_depth_in_files(const myr_group *g, uint32_t files);

/* matching.c. Both use the world's scratch. */
size_t myr_matching_scratch_size(const myr_world *world);
void myr_assign_slots(const myr_group_parts *g);
void myr_untangle_slots(const myr_group_parts *g);

/* lane.c */
/* Where one rank stands. */
typedef struct myr_rank {
  myr_vec3 middle;
  myr_vec2 heading;
  float squeeze;  /* the share of its width that it has room for */
  float overhang; /* how far beyond an end of the lane it should be */
} myr_rank;

/* Starts a lane at the route's first corner, and takes it back for up to `behind` metres. */
void myr_begin_lane(const myr_group_parts *g, float behind);
/* Lays it as far ahead as the group needs to look. */
void myr_extend_lane(const myr_group_parts *g);
void myr_measure_lane(const myr_group_parts *g);
/* Measures it again wherever a cost zone has come into it, ahead of the group. */
void myr_narrow_lane_for_zones(const myr_group_parts *g);
/* Forgets the points that are further along than this. */
void myr_cut_lane(const myr_group_parts *g, float along);
/* After the group has come to stand, or its `stop` has changed. */
void myr_taper_lane(const myr_group_parts *g);
/* The least between two places, for members' centres. */
float myr_width_to_march(const myr_group_parts *g, float from, float to);
float myr_width_to_stand(const myr_group_parts *g, float from, float to);
/* How many times as far as the leader the formation's outer edge is walking. */
float myr_lane_stretch(const myr_group_parts *g);
/* `cursor` is any point's index, and is quickest if it is left from a place nearby. */
myr_lane_point myr_lane_at(const myr_group_parts *g, float along, uint32_t *cursor);
myr_rank myr_rank_at(const myr_group_parts *g, float along, uint32_t *cursor);
/* A position as (right, back) from the middle of the formation's front. */
myr_vec2 myr_place_in_formation(const myr_group_parts *g, myr_vec3 position);
/* Whether a member is on the lane, and further along it than its slot is. */
bool myr_is_ahead_on_lane(const myr_group_parts *g, myr_vec3 position, myr_vec3 slot);
/* How far ahead of its front a group begins to narrow. */
static inline float myr_group_foresight(const myr_group *g) {
  return g->full_extent.half_width / MYR_LANE_TAPER + g->pitch * 2;
}

/* routes.c */
myr_status myr_admit_group_widths(myr_world *world, myr_error *error);
void myr_plan_group_route(const myr_group_parts *g, myr_vec3 from);
void myr_search_for_groups(myr_world *world);
bool myr_is_group_route_open(const myr_group_parts *g);
/* What cost zones add to a straight line for any of its members, in metres. */
float myr_group_toll(const myr_group_parts *g, myr_vec3 from, myr_vec2 to);
/* Whether they have made the rest of its route much dearer. */
bool myr_review_group_toll(const myr_group_parts *g);
/* Bends its route's last leg to its new goal, if that is near the old. False if it cannot. */
bool myr_bend_group_route(const myr_group_parts *g);
/* The nearest place where its widest member fits. */
myr_vec3 myr_open_place_for(const myr_group_parts *g, myr_vec3 point);

/* leader.c */
/* Forms the group up on the route that it has just been given. */
void myr_take_route(const myr_group_parts *g);
void myr_stand_at(const myr_group_parts *g, myr_vec3 position, myr_vec2 heading);
void myr_lead_groups(myr_world *world);

/* pace.c */
/* Gives the first slots to those who keep the formation, and returns how many they are. */
uint32_t myr_muster(const myr_group_parts *g);
void myr_set_pace(const myr_group_parts *g, float seconds);
/* For one whose leader stands at its goal. */
bool myr_have_members_arrived(const myr_group_parts *g);

/* passing.c */
/* Sets how far aside it wants to be. */
void myr_plan_passing(const myr_group_parts *g);
/* For one that stands. False unless an earlier group has its ground, and there is room nearby. */
bool myr_find_free_ground(const myr_group_parts *g, myr_vec3 *found);

/* steering.c */
void myr_place_slots(const myr_group_parts *g);
void myr_steer_groups(myr_world *world);

/* state.c */
/* Makes the numbers up to this one usable. */
void myr_take_in_group(myr_grouping *all, uint32_t number);
void myr_take_in_offsets(myr_grouping *all, uint32_t number);
void myr_clear_group(myr_world *world, uint32_t number);
void myr_visit_groups(const myr_world *world, myr_visitor *visitor);
const char *myr_find_group_flaw(const myr_world *world);
void myr_patch_groups(myr_patch *patch);
void myr_adapt_groups(myr_world *world, myr_patch *patch);

/* commands.c. Refuses a number that the world has no room for. */
myr_status myr_check_group(myr_world *world, uint32_t number);
extern const myr_command_kind myr_group_commands[];
/* The lowest number that has that name, or MYR_NONE. */
uint32_t myr_find_group(const myr_world *world, const char *name);
extern const myr_builtin_task myr_keep_formation_task;

#endif
