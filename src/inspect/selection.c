/* The selected member, and the history of its changes of state. */
#include "base/text.h"
#include "inspect/inspector.h"

#include <string.h>

void myr_select(myr_inspector *inspector, myr_subject subject) {
  if (!subject.generation || !myr_subject_equal(subject, inspector->selection.subject)) {
    inspector->selection.history_count = 0;
    myr_world_watch(inspector->world, (myr_subject){0});
  }
  inspector->selection.subject = subject;
  inspector->must_retrace = true;
  myr_follow_selection(inspector);
}

myr_subject myr_member_near(const myr_world *world, myr_vec2 point, float reach, float ceiling) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_subject nearest = {0};
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    const myr_members *m = p.members;
    for (uint32_t row = 0; row < p.live; row++) {
      float distance = myr_length(m->x[row] - point.x, m->z[row] - point.z) - m->radius[row];
      if (distance >= reach ||
          myr_view_cover(terrain, myr_view_position(&p, row), ceiling) != MYR_IN_VIEW)
        continue;
      nearest = myr_members_subject(m, row);
      reach = distance;
    }
  }
  return nearest;
}

/* The game may force a state at the very time of the decision before. */
uint64_t myr_change_stamp(const myr_program *program, const myr_mind *mind) {
  bool is_forced = mind->record && mind->record <= program->transition_count &&
                   program->transitions[mind->record - 1].info.from == MYR_NONE;
  return mind->record ? (uint64_t)myr_time_of(&mind->record_time) * 2 + is_forced + 1 : 0;
}

bool myr_change_was_traced(const myr_world *world, const myr_mind *mind) {
  const myr_trace *change = myr_view_traces(world).last_change;
  return change->decisions && change->time == myr_time_of(&mind->record_time);
}

/* `length` is that of the whole text. One that did not fit ends by saying so. */
static void mark_cut(char *text, size_t capacity, size_t length) {
  static const char mark[] = " ... (cut short)";
  size_t end = capacity - sizeof mark;
  if (length < capacity)
    return;
  while (end && myr_is_utf8_tail(text[end]))
    end--;
  memcpy(text + end, mark, sizeof mark);
}

/* Adds the states and named nodes above `node`. A step that goes by its task's name says nothing.
 */
static void add_surroundings(myr_text *text, const myr_program *program, uint32_t node) {
  const myr_bound_node *child = &program->nodes[node];
  if (child->info.parent == MYR_NONE)
    return;
  const myr_bound_node *parent = &program->nodes[child->info.parent];
  add_surroundings(text, program, child->info.parent);
  if (parent->kind == MYR_NODE_MACHINE)
    myr_text_add(text, "%s%s", text->length ? " / " : "", program->states[child->state].info.name);
  else if (parent != program->nodes && strcmp(parent->info.name, parent->info.type) != 0 &&
           strcmp(parent->info.name, child->info.name) != 0)
    myr_text_add(text, "%s%s", text->length ? " / " : "", parent->info.name);
}

/* A change that was not traced is known only by its record. */
void myr_describe_change(const myr_population_view *p, const myr_mind *mind,
                         const myr_trace *traced, myr_history_entry *entry) {
  const myr_world *world = p->world;
  const myr_program *program = p->program;
  myr_time dt = myr_view_world(world).dt;
  myr_record record = myr_read_record(program, (myr_stored_record){.record = mind->record});
  const myr_transition_info *info = myr_program_transition(program, record.transition);
  uint64_t ago = dt ? (myr_mind_now(mind, p->now) - myr_instant_of(&mind->record_time)) / dt : 0;
  entry->stamp = myr_change_stamp(program, mind);
  entry->cause_count = 0;
  entry->has_values = traced != NULL;
  entry->tick = myr_world_tick_count(world) -
                (entry->has_values || ago > myr_world_tick_count(world) ? 0 : ago);
  myr_trace trace = {.decisions = 1,
                     .fired = record.transition,
                     .started = record.node,
                     .count = info && info->from != MYR_NONE};
  trace.steps[0] = (myr_trace_step){
      .kind = MYR_TRACE_FIRED, .index = trace.fired, .value = info ? (float)info->on : 0};
  size_t length =
      traced == myr_view_traces(world).last_change
          ? myr_world_explain(world, entry->text, sizeof entry->text)
          : myr_trace_describe(program, traced ? traced : &trace, entry->text, sizeof entry->text);
  mark_cut(entry->text, sizeof entry->text, length);
  myr_text within = myr_text_make(entry->within, sizeof entry->within);
  if (record.node != MYR_NONE)
    add_surroundings(&within, program, record.node);
  mark_cut(entry->within, sizeof entry->within, within.length);
}

uint32_t myr_history_until(const myr_selection *s, uint64_t tick) {
  uint32_t count = s->history_count;
  while (count && s->history[count - 1].tick > tick)
    count--;
  return count;
}

/* Entries for later ticks are kept, as the timeline can be dragged forward to them again. */
static void note_latest_change(myr_selection *s, const myr_population_view *p,
                               const myr_mind *mind) {
  const myr_world *world = p->world;
  uint32_t at = myr_history_until(s, myr_world_tick_count(world));
  const myr_trace *traced = myr_view_traces(world).last_change;
  uint64_t stamp = myr_change_stamp(p->program, mind);
  myr_history_entry entry;
  if (!stamp || stamp == s->seen_stamp || !myr_change_was_traced(world, mind) ||
      (at && s->history[at - 1].stamp == stamp))
    return;
  myr_describe_change(p, mind, traced, &entry);
  entry.previous = s->seen_stamp;
  if (!s->seen_mind.size || s->brain_serial == p->brain_serial)
    myr_find_causes(p->program, traced, s->seen_mind.size ? (void *)s->seen_mind.bytes : NULL, mind,
                    &entry);
  if (s->history_count == MYR_HISTORY_LENGTH && at) {
    memmove(s->history, s->history + 1, --at * sizeof entry);
  } else {
    s->history_count += s->history_count < MYR_HISTORY_LENGTH;
    memmove(s->history + at + 1, s->history + at, (s->history_count - 1 - at) * sizeof entry);
  }
  s->history[at] = entry;
}

static void note_search(myr_selection *s, const myr_trace_step *step, uint64_t tick) {
  uint32_t kept = 0;
  for (uint32_t i = s->search_count == MYR_PAST_SEARCHES; i < s->search_count; i++)
    if (s->searches[i].step.node != step->node)
      s->searches[kept++] = s->searches[i];
  s->searches[kept] = (myr_past_search){tick, *step};
  s->search_count = kept + 1;
}

/* The count of traced decisions starts again with another member, brain or place in time, and the
 * searches then go too. */
static void note_searches(myr_selection *s, const myr_world *world) {
  const myr_trace *trace = myr_world_trace(world);
  if (trace->decisions == s->decisions && trace->time == s->decided_at)
    return;
  if (trace->decisions != s->decisions + 1)
    s->search_count = 0;
  s->decisions = trace->decisions;
  s->decided_at = trace->time;
  for (const myr_trace_step *step = trace->steps;
       s->decisions && step < trace->steps + trace->count; step++)
    if (step->kind == MYR_TRACE_SEARCHED && step->index != MYR_SEARCH_NO_BETTER &&
        step->index != MYR_SEARCH_RESTING)
      note_search(s, step, myr_world_tick_count(world));
}

void myr_note_selected(myr_selection *s, const myr_world *world) {
  myr_population_view p;
  uint32_t row;
  const myr_mind *mind =
      myr_view_member(world, s->subject, &p, &row) ? myr_view_mind(&p, row) : NULL;
  if (mind)
    note_latest_change(s, &p, mind);
  s->seen_stamp = mind ? myr_change_stamp(p.program, mind) : 0;
  s->seen_mind.size = 0;
  if (!mind)
    return;
  myr_buffer_add(&s->seen_mind, mind, p.program->mind.state_size);
  if (s->brain_serial != p.brain_serial)
    s->search_count = 0;
  s->brain_serial = p.brain_serial;
  note_searches(s, world);
}

void myr_follow_selection(myr_inspector *inspector) {
  myr_selection *s = &inspector->selection;
  myr_world *world = inspector->world;
  myr_population_view p;
  if (!s->subject.generation || inspector->is_retracing ||
      !myr_view_population_at(world, s->subject.population, &p))
    return;
  myr_subject tenant = myr_population_subject(world, p.id, s->subject.slot);
  if (tenant.generation && tenant.generation != s->subject.generation) {
    s->history_count = 0;
    s->subject = tenant;
  }
  if (tenant.generation && !myr_subject_equal(myr_view_traces(world).watched, tenant)) {
    myr_world_watch(world, tenant);
    inspector->must_retrace = true;
  }
  myr_note_selected(s, world);
}
