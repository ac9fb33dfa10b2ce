/* All that the page shows of the selected member. */
#include "base/text.h"
#include "brain/evaluate.h"
#include "inspect/inspector.h"
#include "view/detours.h"
#include "view/routes.h"

#include <stdlib.h>
#include <string.h>

static void put_subject(myr_json_writer *json, const char *key, const myr_world *world,
                        myr_subject subject) {
  char name[MYR_MAX_NAME + 32];
  myr_text text = myr_text_make(name, sizeof name);
  myr_population_id id = myr_member_population(world, subject);
  myr_population_view p;
  bool is_known =
      id.generation && subject.generation && myr_view_population_at(world, id.index, &p);
  myr_text_add(&text, "%s", is_known ? p.def->name : subject.generation ? "somebody" : "nobody");
  if (is_known && !p.is_actor)
    myr_text_add(&text, ":%u", subject.slot);
  if (subject.generation && myr_view_is_gone(world, subject))
    myr_text_add(&text, " (gone)");
  myr_put_text(json, key, name);
}

static void put_bytes(myr_json_writer *json, const char *key, const unsigned char *bytes,
                      uint32_t size) {
  enum { SHOWN = 16 };
  char hex[SHOWN * 3 + 8];
  myr_text text = myr_text_make(hex, sizeof hex);
  for (uint32_t i = 0; i < myr_min_u32(size, SHOWN); i++)
    myr_text_add(&text, "%s%02x", i ? " " : "", bytes[i]);
  myr_text_add(&text, "%s", size > SHOWN ? " ..." : "");
  myr_put_text(json, key, hex);
}

void myr_put_cell(myr_json_writer *json, const char *key, const myr_world *world,
                  const myr_column_view *column, uint32_t row) {
  const void *cell = column->data + (size_t)row * column->stride;
  switch (column->type) {
  case MYR_COLUMN_FLOAT: myr_put_number(json, key, *(const float *)cell); break;
  case MYR_COLUMN_INT32: myr_put_number(json, key, *(const int32_t *)cell); break;
  case MYR_COLUMN_POINT: myr_put_point(json, key, *(const myr_vec3 *)cell); break;
  case MYR_COLUMN_SUBJECT: put_subject(json, key, world, *(const myr_subject *)cell); break;
  default: put_bytes(json, key, cell, column->stride);
  }
}

/* These are lists of [name, value, note], since an object would lose their order. */
static void begin_entry(myr_json_writer *json, const char *name) {
  myr_put_list(json, NULL);
  myr_put_text(json, NULL, name);
}

static void put_facts(myr_json_writer *json, const myr_population_view *p, uint32_t row) {
  const myr_program *program = p->program;
  myr_put_list(json, "facts");
  for (uint32_t i = 0; i < program->fact_count; i++) {
    myr_fact_view fact = myr_view_fact(p, row, i);
    begin_entry(json, program->facts[i].name);
    if (fact.column.data)
      myr_put_cell(json, NULL, p->world, &fact.column, row);
    else if (program->facts[i].type == MYR_FACT_NUMBER)
      myr_put_number(json, NULL, fact.number < MYR_VERY_LARGE ? fact.number : NAN);
    else
      myr_put_point(json, NULL, fact.point);
    myr_end_list(json);
  }
  myr_end_list(json);
}

static void put_parameters(myr_json_writer *json, const myr_population_view *p, uint32_t row) {
  myr_put_list(json, "parameters");
  for (uint32_t i = 0; i < p->program->parameter_count; i++) {
    float value = myr_parameter_value(p->program, p->minds, row, i);
    begin_entry(json, p->program->parameters[i].name);
    myr_put_number(json, NULL, value);
    myr_put_text(json, NULL,
                 value != p->parameters[i] ? "its own"
                 : !isnan(p->shared[i])    ? "shared"
                                           : "default");
    myr_end_list(json);
  }
  myr_end_list(json);
}

/* Outside any machine, the time since its latest change of mind. */
static const myr_moment *entered_innermost(const myr_program *program, const myr_mind *mind) {
  for (uint32_t state = program->state_count; state--;) {
    const myr_moment *entered = myr_entered_state(program, mind, state);
    if (entered)
      return entered;
  }
  return mind->record ? &mind->record_time : NULL;
}

static void put_decision(myr_json_writer *json, const myr_program *program,
                         const myr_trace *trace) {
  size_t size = myr_trace_describe(program, trace, NULL, 0) + 1;
  char *text = trace->decisions ? malloc(size) : NULL;
  if (text)
    myr_trace_describe(program, trace, text, size);
  myr_put_text(json, "decision", text);
  free(text);
}

static void put_mind(myr_json_writer *json, const myr_selection *selection,
                     const myr_population_view *p, uint32_t row) {
  const myr_program *program = p->program;
  const myr_mind *mind = myr_view_mind(p, row);
  myr_put_object(json, "mind");
  myr_put_whole(json, "label", myr_mind_label(program, mind));
  myr_put_flag(json, "has_decided", myr_has_decided(mind));
  myr_put_number(json, "transition",
                 mind->record && mind->record <= program->transition_count ? mind->record - 1.0
                                                                           : (double)NAN);
  const myr_moment *entered = entered_innermost(program, mind);
  myr_put_number(json, "state_time", entered ? myr_mind_age(mind, entered, p->now) : 0);
  put_decision(json, program, myr_world_trace(p->world));
  myr_put_number(json, "decision_age", myr_view_decision_age(p, row));
  myr_put_thought(json, selection, p, row);
  put_facts(json, p, row);
  put_parameters(json, p, row);
  myr_end_object(json);
}

static void put_target(myr_json_writer *json, const myr_population_view *p, uint32_t row) {
  myr_memory target;
  if (!myr_member_memory(p->world, myr_members_subject(p->members, row), &target, 1))
    return;
  myr_put_object(json, "target");
  put_subject(json, "name", p->world, target.subject);
  myr_put_point(json, "position", target.position);
  myr_put_number(json, "age", target.age);
  myr_put_flag(json, "is_visible", target.visible);
  myr_end_object(json);
}

static void put_crossing(myr_json_writer *json, const myr_population_view *p, uint32_t row) {
  myr_member_info info = {.link = MYR_NONE, .door = MYR_NONE};
  myr_member_inspect(p->world, myr_members_subject(p->members, row), &info, sizeof info);
  myr_put_index(json, "link", info.link);
  myr_put_index(json, "door", info.door);
  myr_put_number(json, "link_progress", info.link_progress);
}

static void put_way(myr_json_writer *json, myr_pathfinder *finder, const myr_population_view *p,
                    uint32_t row) {
  char way[512] = "";
  myr_text text = myr_text_make(way, sizeof way);
  myr_view_explain_way(p, row, finder, &text);
  myr_put_text(json, "way", way);
}

static void put_body(myr_json_writer *json, myr_pathfinder *finder, const myr_population_view *p,
                     uint32_t row) {
  const myr_members *m = p->members;
  myr_walk_view walk = myr_view_walk(p, row);
  myr_column_view column;
  char stillness[512];
  myr_put_object(json, "body");
  myr_put_point(json, "position", myr_view_position(p, row));
  myr_put_number(json, "radius", m->radius[row]);
  myr_put_number(json, "speed",
                 myr_length(myr_length(m->vx[row], m->vz[row]), m->vy ? m->vy[row] : 0));
  myr_put_number(json, "top_speed", m->speed[row]);
  myr_put_number(json, "sight", p->can_see ? m->sight[row] : 0);
  myr_put_number(json, "hearing", m->hearing[row]);
  myr_put_text(json, "walk", myr_walk_status_name(myr_view_walk_status(p, row)));
  myr_put_index(json, "field", walk.field);
  myr_put_point(json, "destination", walk.destination);
  put_crossing(json, p, row);
  myr_member_explain_stillness(p->world, myr_members_subject(p->members, row), stillness,
                               sizeof stillness);
  myr_put_text(json, "stillness", stillness);
  put_way(json, finder, p, row);
  put_target(json, p, row);
  myr_put_list(json, "columns");
  for (uint32_t i = 0; i < p->def->column_count && myr_view_column(p, i, &column); i++) {
    begin_entry(json, column.name);
    myr_put_cell(json, NULL, p->world, &column, row);
    myr_end_list(json);
  }
  myr_end_list(json);
  myr_end_object(json);
}

static void put_change(myr_json_writer *json, const myr_history_entry *entry, bool follows_gap) {
  myr_put_object(json, NULL);
  myr_put_whole(json, "tick", entry->tick);
  myr_put_text(json, "text", entry->text);
  if (*entry->within)
    myr_put_text(json, "within", entry->within);
  myr_put_flag(json, "has_values", entry->has_values);
  if (follows_gap)
    myr_put_flag(json, "follows_gap", true);
  if (entry->cause_count) {
    myr_put_list(json, "causes");
    for (uint32_t i = 0; i < entry->cause_count; i++)
      myr_put_text(json, NULL, entry->causes[i]);
    myr_end_list(json);
  }
  myr_end_object(json);
}

/* The latest change is there even if it could not be traced. What came before it is then unknown.
 */
static void put_history(myr_json_writer *json, const myr_selection *s, const myr_population_view *p,
                        uint32_t row) {
  const myr_mind *mind = row == MYR_NONE ? NULL : myr_view_mind(p, row);
  uint32_t count = myr_history_until(s, myr_world_tick_count(p->world));
  myr_put_list(json, "history");
  if (mind && mind->record &&
      (!count || s->history[count - 1].stamp != myr_change_stamp(p->program, mind))) {
    myr_history_entry untraced;
    myr_describe_change(p, mind, NULL, &untraced);
    put_change(json, &untraced, true);
  }
  while (count--) {
    const myr_history_entry *entry = &s->history[count];
    put_change(json, entry, entry->previous && (!count || entry[-1].stamp != entry->previous));
  }
  myr_end_list(json);
}

void myr_put_member(myr_json_writer *json, const myr_inspector *inspector) {
  const myr_selection *s = &inspector->selection;
  myr_population_view p;
  if (!s->subject.generation ||
      !myr_view_population_at(inspector->world, s->subject.population, &p))
    return;
  uint32_t row = myr_member_row(inspector->world, s->subject);
  myr_put_object(json, "member");
  myr_put_whole(json, "population", s->subject.population);
  myr_put_whole(json, "slot", s->subject.slot);
  myr_put_whole(json, "generation", s->subject.generation);
  put_history(json, s, &p, row);
  if (row != MYR_NONE)
    put_body(json, inspector->finder, &p, row);
  if (row != MYR_NONE && p.program) {
    put_mind(json, s, &p, row);
    myr_put_steering(json, &p, row);
  }
  myr_end_object(json);
}
