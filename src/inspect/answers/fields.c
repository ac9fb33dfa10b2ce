/* The world's flow fields: a list of them, and samples of one across the page's view. */
#include "inspect/inspector.h"
#include "view/routes.h"

enum { MOST_SAMPLES = 32768 };

typedef struct drawn_sample {
  float distance; /* metres times cost */
  int8_t direction_x, direction_z;
  uint8_t mark, unused; /* a myr_sample_mark */
} drawn_sample;

void myr_put_fields(myr_json_writer *json, const myr_field_list *list) {
  myr_put_whole(json, "field_capacity", list->capacity);
  myr_put_list(json, "fields");
  for (const myr_field_view *field = list->fields; field < list->fields + list->count; field++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "slot", field->slot);
    if (field->material)
      myr_put_text(json, "goal", field->material);
    else
      myr_put_point(json, "goal", field->goal);
    myr_put_number(json, "within", field->within);
    myr_put_number(json, "body_width", field->body_width);
    myr_put_flag(json, "digs", field->digs);
    myr_put_text(json, "state", field->state);
    myr_put_whole(json, "followers", field->followers);
    myr_end_object(json);
  }
  myr_end_list(json);
}

uint32_t myr_shown_field(const myr_inspector *inspector, const myr_field_list *list,
                         double chosen) {
  for (uint32_t i = 0; i < list->count; i++)
    if (list->fields[i].slot == chosen)
      return list->fields[i].slot;
  myr_population_view p;
  uint32_t row, own = myr_view_member(inspector->world, inspector->selection.subject, &p, &row)
                          ? myr_view_walk(&p, row).field
                          : MYR_NONE;
  if (own != MYR_NONE || !list->count)
    return own;
  for (uint32_t i = 0; i < list->count; i++)
    if (list->fields[i].followers)
      return list->fields[i].slot;
  return list->fields[0].slot;
}

myr_field_window myr_choose_field_window(const myr_world *world, uint32_t slot,
                                         const myr_outlook *outlook) {
  myr_area view = outlook->area;
  bool is_asked = outlook->field_spacing > 0 && view.x0 < view.x1 && view.z0 < view.z1;
  return !is_asked || slot == MYR_NONE
             ? (myr_field_window){.slot = MYR_NONE}
             : myr_view_field_window(world, slot, view, outlook->ceiling, outlook->field_spacing,
                                     MOST_SAMPLES);
}

void myr_put_field_window(myr_json_writer *json, const myr_field_window *window) {
  if (window->slot == MYR_NONE)
    return;
  myr_put_object(json, "field_window");
  myr_put_whole(json, "slot", window->slot);
  myr_put_number(json, "x", window->first.x);
  myr_put_number(json, "z", window->first.z);
  myr_put_number(json, "spacing", window->spacing);
  myr_put_whole(json, "columns", (uint32_t)window->columns);
  myr_put_whole(json, "rows", (uint32_t)window->rows);
  myr_end_object(json);
}

static drawn_sample draw_sample(myr_field_sample sample) {
  return (drawn_sample){sample.distance, (int8_t)(sample.direction.x * 127),
                        (int8_t)(sample.direction.z * 127), (uint8_t)sample.mark, 0};
}

void myr_add_field_samples(myr_buffer *out, const myr_world *world,
                           const myr_field_window *window) {
  if (window->slot == MYR_NONE)
    return;
  drawn_sample *drawn =
      myr_buffer_extend(out, (size_t)window->columns * (size_t)window->rows * sizeof *drawn);
  for (int32_t row = 0; drawn && row < window->rows; row++)
    for (int32_t column = 0; column < window->columns; column++)
      *drawn++ = draw_sample(myr_view_field_sample(world, window, column, row));
}
