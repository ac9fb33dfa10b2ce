/* What the selected member's steer task makes of the world as it stands. */
#include "view/steering.h"
#include "inspect/inspector.h"

static void put_numbers(myr_json_writer *json, const char *key, const float *numbers,
                        uint32_t count) {
  myr_put_list(json, key);
  for (uint32_t i = 0; i < count; i++)
    myr_put_number(json, NULL, numbers[i]);
  myr_end_list(json);
}

static void put_context(myr_json_writer *json, const myr_steering_view *s) {
  uint32_t headings = s->headings;
  const myr_context_map *context = &s->context;
  myr_put_object(json, "context");
  put_numbers(json, "interest", context->interest, headings);
  put_numbers(json, "danger", context->danger, headings);
  myr_put_list(json, "masked");
  for (uint32_t h = 0; h < headings; h++)
    myr_put_flag(json, NULL, context->masked >> h & 1);
  myr_end_list(json);
  myr_put_flag(json, "has_collision_ahead", context->collision_ahead);
  if (context->chosen != MYR_NONE) {
    double turns = atan2((double)s->wanted.z, (double)s->wanted.x) / (2 * (double)MYR_PI) + 1;
    myr_put_object(json, "choice");
    myr_put_whole(json, "behaviour", context->chosen);
    myr_put_whole(json, "heading", (uint32_t)lround(turns * headings) % headings);
    myr_put_point(json, "velocity", s->wanted);
    myr_end_object(json);
  }
  myr_end_object(json);
}

void myr_put_steering(myr_json_writer *json, const myr_population_view *p, uint32_t row) {
  myr_steering_view s;
  if (!myr_view_steering(p, row, &s))
    return;
  myr_put_object(json, "steering");
  myr_put_list(json, "behaviours");
  for (const myr_behaviour_view *b = s.behaviours; b < s.behaviours + s.behaviour_count; b++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", b->name);
    myr_put_number(json, "weight", b->weight);
    if (!s.headings)
      myr_put_point(json, "force", b->force);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_point(json, "force", s.force);
  myr_put_number(json, "max_force", s.max_force);
  if (s.headings)
    put_context(json, &s);
  myr_end_object(json);
}
