/* What the 3D view draws. Each table is its number of rows and then the rows, all as floats, laid
 * out as web/src/air/protocol.ts reads them. */
#include "inspect/inspector.h"
#include "myriad/commands.h"
#include "myriad/flight.h"

#include <string.h>

/* More curves than this would be a tangle. The selected member has its own besides. */
enum { MOST_APPROACHES = 200, APPROACH_POINTS = 24 };

/* In place of a myr_perch_phase, for a member that does not fly. */
#define WALKS (-1.0F)

typedef struct table {
  myr_buffer *out;
  size_t count_at;
  uint32_t count;
} table;

typedef struct drawn_body {
  myr_vec3 position;
  float radius;
  myr_vec3 forward;
  float wing_beat;
  myr_vec3 up;
  float effort;
  float label, tier, phase, slot;
} drawn_body;

typedef void row_adder(table *rows, const myr_population_view *p, uint32_t row, bool is_selected);

static table begin_table(myr_buffer *out) {
  table rows = {out, out->size, 0};
  myr_buffer_add(out, &(float){0}, sizeof(float));
  return rows;
}

static void add_row(table *rows, const void *row, size_t size) {
  myr_buffer_add(rows->out, row, size);
  float count = (float)++rows->count;
  if (!rows->out->failed)
    memcpy(rows->out->bytes + rows->count_at, &count, sizeof count);
}

static void add_obstacles(myr_buffer *out, const myr_obstacles *obstacles) {
  table rows = begin_table(out);
  for (uint32_t i = 0; i < myr_obstacles_capacity(obstacles); i++) {
    const myr_obstacle *o = myr_obstacles_get(obstacles, i);
    if (!o)
      continue;
    const float row[] = {(float)o->type, o->position.x, o->position.y, o->position.z, o->extent.x,
                         o->extent.y,    o->extent.z,   o->radius,     o->tilt,       o->turn};
    add_row(&rows, row, sizeof row);
  }
}

static void add_perches(myr_buffer *out, const myr_perches *perches) {
  table rows = begin_table(out);
  for (uint32_t i = 0; i < myr_perches_capacity(perches); i++) {
    const myr_perch *perch = myr_perches_get(perches, i);
    if (!perch)
      continue;
    const float row[] = {perch->position.x, perch->position.y, perch->position.z,
                         (float)myr_perches_lease(perches, i).state};
    add_row(&rows, row, sizeof row);
  }
}

static void add_foci(myr_buffer *out, const myr_world *world) {
  table rows = begin_table(out);
  for (uint32_t i = 0; i < MYR_MAX_FOCI; i++)
    if (myr_view_focus(world, i))
      add_row(&rows, myr_view_focus(world, i), sizeof(myr_vec3));
}

static void add_body(table *rows, const myr_population_view *p, uint32_t row, bool is_selected) {
  (void)is_selected;
  const myr_members *m = p->members;
  myr_pose pose =
      m->poses ? m->poses[row]
               : (myr_pose){.attitude = {{m->facing_x[row], 0, m->facing_z[row]}, {0, 1, 0}}};
  drawn_body body = {.position = myr_view_position(p, row),
                     .radius = m->radius[row],
                     .forward = pose.attitude.forward,
                     .wing_beat = pose.wing_beat,
                     .up = pose.attitude.up,
                     .effort = pose.effort,
                     .label = (float)myr_view_label(p, row),
                     .tier = m->tiers[row],
                     .phase = m->poses ? (float)m->perch_phases[row] : WALKS,
                     .slot = (float)myr_members_subject(m, row).slot};
  add_row(rows, &body, sizeof body);
}

static void add_legs(table *rows, const myr_population_view *p, uint32_t row, bool is_selected) {
  (void)is_selected;
  const myr_members *m = p->members;
  if (!m->poses || !m->poses[row].has_legs)
    return;
  for (uint32_t side = 0; side < 2; side++) {
    struct {
      myr_leg joints;
      myr_vec3 forward;
      float radius;
    } leg = {m->legs[(size_t)row * 2 + side], m->poses[row].attitude.forward, m->radius[row]};
    add_row(rows, &leg, sizeof leg);
  }
}

static void add_approach(table *rows, const myr_population_view *p, uint32_t row,
                         bool is_selected) {
  const myr_members *m = p->members;
  if (!m->poses || m->perch_phases[row] != MYR_PERCH_LANDING ||
      (rows->count >= MOST_APPROACHES && !is_selected))
    return;
  const myr_approach *approach = &m->approaches[row];
  float left = approach->ends[MYR_APPROACH_STRETCHES - 1] - approach->flown;
  struct {
    float is_selected;
    myr_vec3 points[APPROACH_POINTS];
  } curve = {.is_selected = is_selected};
  for (uint32_t i = 0; i < APPROACH_POINTS; i++)
    curve.points[i] =
        myr_approach_point(approach, approach->flown + left * (float)i / (APPROACH_POINTS - 1));
  add_row(rows, &curve, sizeof curve);
}

static void add_members(myr_buffer *out, const myr_inspector *inspector, row_adder *add) {
  const myr_world *world = inspector->world;
  myr_subject selected = inspector->selection.subject;
  uint32_t selected_row = myr_member_row(world, selected);
  table rows = begin_table(out);
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    bool has_selected = p.id.index == selected.population;
    for (uint32_t row = 0; row < p.live; row++)
      add(&rows, &p, row, has_selected && row == selected_row);
  }
}

/* The field on every floor that is not hidden. */
static void add_arrows(myr_buffer *out, const myr_world *world, const myr_field_window *window) {
  table rows = begin_table(out);
  myr_field_sample s;
  for (int32_t row = 0; row < window->rows; row++)
    for (int32_t column = 0; column < window->columns; column++) {
      myr_vec3 at = {window->first.x + (float)column * window->spacing, FLT_MAX,
                     window->first.z + (float)row * window->spacing};
      while (myr_view_field_sample_below(world, window, column, row, &at.y, &s)) {
        const float arrow[] = {at.x,          at.y,       at.z,         s.direction.x,
                               s.direction.z, s.distance, (float)s.mark};
        if (s.mark != MYR_SAMPLE_BLOCKED)
          add_row(&rows, arrow, sizeof arrow);
      }
    }
}

bool myr_has_flyers(const myr_world *world) {
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if (p.def->flies)
      return true;
  return false;
}

void myr_add_air(myr_buffer *out, const myr_inspector *inspector, const myr_field_window *window) {
  add_obstacles(out, myr_world_obstacles(inspector->world));
  add_perches(out, myr_world_perches(inspector->world));
  add_foci(out, inspector->world);
  add_members(out, inspector, add_body);
  add_members(out, inspector, add_legs);
  add_members(out, inspector, add_approach);
  add_arrows(out, inspector->world, window);
}
