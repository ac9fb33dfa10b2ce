/* The overlays of crowds: squares of density and of tolls, and the turns at gaps. */
#include "view/crowds.h"
#include "inspect/inspector.h"

enum { MOST_SQUARES = 32768 };

static void put_squares(myr_json_writer *json, float width, size_t bytes) {
  myr_put_number(json, "width", width);
  myr_put_whole(json, "count", bytes / sizeof(myr_square));
  myr_end_object(json);
}

void myr_put_squares(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook,
                     uint32_t field, myr_buffer *squares) {
  myr_square_query query = {outlook->area, outlook->density_spacing, MOST_SQUARES, outlook->ceiling,
                            .only_top = !outlook->has_air};
  float width = myr_view_density(world, &query, squares);
  size_t density_bytes = squares->size;
  if (width > 0) {
    myr_put_object(json, "density");
    put_squares(json, width, density_bytes);
  }
  query.spacing = outlook->toll_spacing;
  width = myr_view_tolls(world, field, &query, squares);
  if (width > 0) {
    myr_put_object(json, "tolls");
    myr_put_whole(json, "field", field);
    put_squares(json, width, squares->size - density_bytes);
  }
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
