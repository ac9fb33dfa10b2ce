/* The overlays of crowds: shaded squares, the points that are held, the turns at gaps, and
 * attackers' spots. */
#include "inspect/inspector.h"
#include "view/influence.h"
#include "view/points.h"
#include "view/population.h"

enum { MOST_SQUARES = 32768, MOST_SPOTS = 1000, MOST_HELD_POINTS = 2048 };

/* Describes those that have been added since `*told` bytes. `source` names what `number` is of. */
static void put_squares(myr_json_writer *json, const char *name, float width, const char *source,
                        uint32_t number, const myr_buffer *squares, size_t *told) {
  if (!(width > 0))
    return;
  myr_put_object(json, name);
  if (source)
    myr_put_whole(json, source, number);
  myr_put_number(json, "width", width);
  myr_put_whole(json, "count", (squares->size - *told) / sizeof(myr_square));
  myr_end_object(json);
  *told = squares->size;
}

void myr_put_squares(myr_json_writer *json, const myr_inspector *inspector,
                     const myr_outlook *outlook, uint32_t field, myr_buffer *squares) {
  const myr_world *world = inspector->world;
  myr_square_query query = {outlook->area, outlook->density_spacing, MOST_SQUARES, outlook->ceiling,
                            .only_top = !outlook->has_air};
  size_t told = 0;
  put_squares(json, "density", myr_view_density(world, &query, squares), NULL, 0, squares, &told);
  query.spacing = outlook->toll_spacing;
  put_squares(json, "tolls", myr_view_tolls(world, field, &query, squares), "field", field, squares,
              &told);
  query.spacing = outlook->influence_spacing;
  uint32_t layer = (uint32_t)myr_clamp((float)outlook->layer, 0, MYR_MAX_INFLUENCE_LAYERS);
  layer = myr_view_influence_name(world, layer) ? layer : 0;
  put_squares(json, "influence", myr_view_influence(world, layer, &query, squares), "layer", layer,
              squares, &told);
  if (outlook->shows_points)
    put_squares(json, "candidates",
                myr_view_candidates(world, inspector->selection.subject, &query, squares), NULL, 0,
                squares, &told);
}

/* Returns how many more there is room for. */
static uint32_t put_held_points(myr_json_writer *json, const myr_population_view *p,
                                const myr_outlook *outlook, uint32_t room) {
  const myr_members *m = p->members;
  myr_area view = outlook->area;
  for (uint32_t row = 0; row < p->live && room; row++) {
    myr_place held = myr_member_picked_point(p->world, myr_members_subject(m, row));
    myr_vec3 at = held.position;
    if (!held.known || at.x < view.x0 || at.x > view.x1 || at.z < view.z0 || at.z > view.z1)
      continue;
    myr_put_object(json, NULL);
    myr_put_point(json, "point", at);
    myr_put_point(json, "holder", (myr_vec3){m->x[row], m->y[row], m->z[row]});
    myr_put_number(json, "radius", m->radius[row]);
    myr_end_object(json);
    room--;
  }
  return room;
}

void myr_put_points(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook) {
  myr_put_list(json, "influence_layers");
  for (uint32_t i = 0; myr_view_influence_name(world, i); i++)
    myr_put_text(json, NULL, myr_view_influence_name(world, i));
  myr_end_list(json);
  if (!myr_view_has_points(world))
    return;
  myr_population_view p;
  uint32_t room = outlook->shows_points ? MOST_HELD_POINTS : 0;
  myr_put_list(json, "held_points");
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    room = put_held_points(json, &p, outlook, room);
  myr_end_list(json);
}

static void put_mouth(myr_json_writer *json, const myr_mouth_view *mouth) {
  myr_put_object(json, NULL);
  myr_put_point(json, "outward", (myr_vec3){mouth->outward.x, 0, mouth->outward.z});
  myr_put_whole(json, "coming", mouth->coming);
  myr_put_flag(json, "must_wait", mouth->must_wait);
  myr_end_object(json);
}

void myr_put_turns(myr_json_writer *json, const myr_world *world) {
  myr_turn_view turn;
  myr_put_list(json, "turns");
  for (uint32_t i = 0; myr_view_turn(world, i, &turn); i++) {
    myr_put_object(json, NULL);
    myr_put_list(json, "points");
    for (uint32_t k = 0; k < turn.point_count; k++)
      myr_put_point(json, NULL, turn.points[k]);
    myr_end_list(json);
    myr_put_number(json, "width", turn.width);
    myr_put_whole(json, "entry", turn.entry);
    myr_put_flag(json, "is_clearing", turn.is_clearing);
    myr_put_list(json, "mouths");
    put_mouth(json, &turn.mouths[0]);
    put_mouth(json, &turn.mouths[1]);
    myr_end_list(json);
    myr_end_object(json);
  }
  myr_end_list(json);
}

void myr_put_spots(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook) {
  static const char *const phases[] = {"", "", "waiting", "closing", "there", "there"};
  myr_spot_view view;
  uint32_t population = 0, row = 0;
  myr_put_flag(json, "has_spots", myr_view_has_spots(world));
  myr_put_list(json, "spots");
  for (uint32_t i = 0;
       i < MOST_SPOTS && myr_view_next_spot(world, outlook->area, &population, &row, &view); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "phase", phases[view.spot.phase]);
    myr_put_point(json, "at", view.spot.position);
    myr_put_point(json, "member", view.member);
    myr_put_number(json, "radius", view.radius);
    myr_end_object(json);
  }
  myr_end_list(json);
}
