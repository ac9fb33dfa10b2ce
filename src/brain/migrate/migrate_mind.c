/* Migrating one mind. The result is always a sound mind, and between equal layouts a sound mind
 * comes through unchanged. */
#include "brain/nodes/node.h"

/* myr_mind and myr_stored_record, in version 1. */
typedef struct first_head {
  myr_time record_time;
  uint16_t record;
  myr_track first;
} first_head;

typedef struct first_record {
  myr_time time;
  uint32_t record;
} first_record;

size_t myr_head_size(const myr_layout *layout) {
  return layout->mind.version == 1 ? sizeof(first_head) : sizeof(myr_mind);
}

/* The new mind counts laps as the old one did, so that its moments can be copied. */
static myr_mind old_head(const myr_layout *from, const char *old, myr_time now) {
  myr_mind head;
  first_head first;
  if (from->mind.version > 1) {
    memcpy(&head, old, sizeof head);
    return head;
  }
  memcpy(&first, old, sizeof first);
  head = (myr_mind){.record = first.record, .first = first.first};
  myr_set_moment(&head.record_time,
                 myr_instant_in(MYR_THIS_LAP, now) - (myr_time)(now - first.record_time),
                 myr_phase_of_clock(now));
  return head;
}

static myr_stored_record older_record(const myr_migration *m, uint32_t index) {
  myr_stored_record stored = {0};
  first_record first = {0};
  if (m->from->mind.version > 1) {
    myr_read_old(m, m->from->mind.history_offset + index * sizeof stored, &stored, sizeof stored);
    return stored;
  }
  myr_read_old(m, m->from->mind.history_offset + index * sizeof first, &first, sizeof first);
  myr_set_moment(&stored.time, myr_old_past(m, first.time), 0);
  stored.record = (uint16_t)first.record;
  return stored;
}

/* Takes and gives an index plus one, as minds store them. */
static uint16_t migrate_stored(const myr_layout *from, const myr_program *program,
                               myr_entry_kind kind, uint32_t stored) {
  return (uint16_t)(myr_migrate_index(from, program, kind, stored - 1) + 1);
}

static myr_track old_track(const myr_layout *from, const char *old, uint32_t index) {
  myr_track track;
  size_t offset = !index && from->mind.version == 1 ? offsetof(first_head, first)
                                                    : myr_track_offset(&from->mind, index);
  memcpy(&track, old + offset, sizeof track);
  return track;
}

/* NULL unless the stored node is still a task. */
static const myr_bound_node *task_now(const myr_layout *from, const myr_program *program,
                                      uint32_t stored) {
  uint32_t node = migrate_stored(from, program, MYR_ENTRY_NODE, stored);
  return node && myr_is_task(&program->nodes[node - 1]) ? &program->nodes[node - 1] : NULL;
}

uint32_t myr_lost_tracks(const myr_layout *from, const void *old, const myr_program *program) {
  uint32_t lost = 0, taken = 0;
  for (uint32_t i = 0; i < from->mind.track_count; i++) {
    uint32_t started = old_track(from, old, i).started;
    const myr_bound_node *task = task_now(from, program, started);
    if (task && task->kind == MYR_NODE_TASK && !(taken >> task->track & 1))
      taken |= 1U << task->track;
    else if (started)
      lost |= 1U << i;
  }
  return lost;
}

uint32_t myr_migrate_track(const myr_layout *from, const void *old, const myr_program *program,
                           uint32_t track) {
  const myr_bound_node *task = track < from->mind.track_count
                                   ? task_now(from, program, old_track(from, old, track).started)
                                   : NULL;
  return task ? task->track : MYR_NONE;
}

bool myr_keeper_survives(const myr_layout *from, const void *old, const myr_program *program,
                         myr_node_kind kind) {
  for (uint32_t i = 0; program && i < from->mind.track_count; i++) {
    const myr_bound_node *task = task_now(from, program, old_track(from, old, i).started);
    if (task && myr_is_keeper(program, task) && program->nodes[task->info.parent].kind == kind)
      return !(myr_lost_tracks(from, old, program) >> i & 1);
  }
  return false;
}

/* A task may be on another track now, where a parallel's children have changed. */
static void migrate_tracks(const myr_migration *m) {
  const myr_program *program = m->decision.thinker.program;
  myr_mind *mind = m->decision.thinker.mind;
  uint32_t lost = myr_lost_tracks(m->from, m->old, program);
  for (uint32_t i = 0; i < program->mind.track_count; i++)
    *myr_track_at(program, mind, i) = (myr_track){0};
  for (uint32_t i = 0; i < m->from->mind.track_count; i++) {
    const myr_bound_node *task = task_now(m->from, program, old_track(m->from, m->old, i).started);
    if (!task || lost >> i & 1)
      continue;
    myr_track_at(program, mind, task->track)->started = (uint16_t)(task - program->nodes + 1);
    myr_read_old(m, myr_task_memory_offset(&m->from->mind, i),
                 myr_mind_bytes(mind, myr_task_memory_offset(&program->mind, task->track)),
                 task->task.memory_size);
  }
  for (uint32_t i = 0; i < m->from->mind.track_count; i++) {
    myr_track old = old_track(m->from, m->old, i);
    const myr_bound_node *task = task_now(m->from, program, old.chosen);
    if (!task || old.phase > MYR_PHASE_FAILED)
      continue;
    myr_track *track = myr_track_at(program, mind, task->track);
    uint16_t chosen = (uint16_t)(task - program->nodes + 1);
    if (old.phase != MYR_PHASE_RUNNING || task->kind != MYR_NODE_TASK || track->started == chosen)
      *track = (myr_track){chosen, track->started, old.phase, 0};
  }
}

static uint32_t migrate_record(const myr_migration *m, uint32_t record) {
  const myr_program *program = m->decision.thinker.program;
  uint32_t transitions = m->from->counts[MYR_ENTRY_TRANSITION];
  if (record <= transitions)
    return migrate_stored(m->from, program, MYR_ENTRY_TRANSITION, record);
  uint32_t node = migrate_stored(m->from, program, MYR_ENTRY_NODE, record - transitions);
  return node ? program->transition_count + node : 0;
}

static void migrate_history(const myr_migration *m, const myr_mind *head) {
  const myr_program *program = m->decision.thinker.program;
  myr_mind *mind = m->decision.thinker.mind;
  myr_stored_record *older = myr_mind_bytes(mind, program->mind.history_offset);
  mind->record = 0;
  mind->record_time = (myr_moment){0};
  memset(older, 0, program->mind.older_records * sizeof *older);
  for (uint32_t i = 0, kept = 0;
       i <= m->from->mind.older_records && kept <= program->mind.older_records; i++) {
    myr_stored_record stored =
        i ? older_record(m, i - 1) : (myr_stored_record){head->record_time, head->record};
    stored.record = (uint16_t)migrate_record(m, stored.record);
    if (stored.record && kept) {
      older[kept - 1] = stored;
    } else if (stored.record) {
      mind->record = stored.record;
      mind->record_time = stored.time;
    }
    kept += stored.record != 0;
  }
  myr_set_tag(&mind->record_time, myr_tag_of(&head->record_time));
}

static void migrate_overrides(const myr_migration *m) {
  const myr_program *program = m->decision.thinker.program;
  myr_mind *mind = m->decision.thinker.mind;
  myr_local_slot *slots = myr_mind_bytes(mind, program->mind.locals_offset);
  for (uint32_t i = 0; i < m->from->mind.parameter_capacity; i++) {
    myr_local_slot slot = {0};
    myr_read_old(m, m->from->mind.locals_offset + i * sizeof slot, &slot, sizeof slot);
    slot.parameter = migrate_stored(m->from, program, MYR_ENTRY_PARAMETER, slot.parameter);
    bool is_set = slot.parameter && isfinite(slot.value);
    if (i < program->mind.parameter_capacity)
      slots[i] = is_set ? slot : (myr_local_slot){0};
    else if (is_set)
      myr_mind_set_parameter(program, mind, slot.parameter - 1, slot.value, NULL);
  }
}

static void migrate_timer(const myr_migration *m, uint32_t offset, const myr_bound_node *node) {
  myr_moment *timer = myr_timer_of(&m->decision, node);
  myr_time end = MYR_TIMER_OFF;
  if (m->from->mind.version > 1) {
    myr_read_old(m, offset, timer, sizeof *timer);
    return;
  }
  myr_read_old(m, offset, &end, sizeof end);
  if (end <= MYR_TIMER_HELD)
    *timer = (myr_moment){.top = (uint16_t)end};
  else
    myr_set_moment(timer, myr_old_end(m, end), 0);
  if (node->kind == MYR_NODE_PLAN)
    myr_read_old(m, (uint64_t)offset + sizeof end,
                 (char *)timer + offsetof(myr_plan_memo, situation),
                 sizeof(myr_plan_memo) - offsetof(myr_plan_memo, situation));
}

static bool has_same_nodes(const myr_layout *from, const myr_program *program) {
  bool is_same = from->counts[MYR_ENTRY_NODE] == program->node_count;
  for (uint32_t i = 0; is_same && i < program->node_count; i++)
    is_same = from->entries[MYR_ENTRY_NODE][i].key == program->entries[MYR_ENTRY_NODE][i].key;
  return is_same;
}

/* What a planner remembers of failed searches is not migrated to an edited brain, which may do
 * better. With equal layouts it has been copied, which a change of version rules out. */
static void migrate_timers(const myr_migration *m) {
  const myr_program *program = m->decision.thinker.program;
  const myr_layout_entry *entries = m->from->entries[MYR_ENTRY_NODE];
  bool keeps_searches =
      m->from->mind.version == 1 && program->has_planner && has_same_nodes(m->from, program);
  for (uint32_t old = 0; program->timed_count && old < m->from->counts[MYR_ENTRY_NODE]; old++) {
    uint32_t node =
        entries[old].timer ? myr_migrate_index(m->from, program, MYR_ENTRY_NODE, old) : MYR_NONE;
    if (node != MYR_NONE && program->nodes[node].timer &&
        (keeps_searches || !program->nodes[node].planner))
      migrate_timer(m, entries[old].timer, &program->nodes[node]);
  }
}

static void migrate_root_clock(const myr_migration *m) {
  const myr_decision *d = &m->decision;
  uint32_t offset = d->thinker.program->mind.clock_offset, old_offset = m->from->mind.clock_offset;
  myr_time since;
  if (!offset)
    return;
  myr_moment *clock = myr_mind_bytes(d->thinker.mind, offset);
  myr_set_moment(clock, d->now, 0);
  if (old_offset && m->from->mind.version > 1)
    myr_read_old(m, old_offset, clock, sizeof *clock);
  else if (old_offset && myr_read_old(m, old_offset, &since, sizeof since))
    myr_set_moment(clock, myr_old_past(m, since), 0);
}

void myr_migrate_mind(const myr_layout *from, const void *old, const myr_program *program,
                      const myr_minds *minds, uint32_t row, myr_time now) {
  myr_migration m;
  myr_room room;
  myr_decision *d = &m.decision;
  myr_mind head = old_head(from, old, now);
  uint64_t target = 0;
  m.from = from;
  m.old = old;
  myr_open_room(&room, program);
  myr_decision_begin(d, &room, minds, row, myr_mind_now(&head, now));
  migrate_history(&m, &head);
  migrate_overrides(&m);
  migrate_tracks(&m);
  migrate_timers(&m);
  migrate_root_clock(&m);
  if (from->mind.target_offset)
    myr_read_old(&m, from->mind.target_offset, &target, sizeof target);
  bool runs = myr_has_decided(&head) && head.first.watch & MYR_ROOT_RUNS &&
              myr_migrate_node(&m, MYR_ROOT_NODE, MYR_ROOT_NODE);
  if (!runs) /* its next decision enters the root */
    myr_abandon(d, myr_node_of(d, MYR_ROOT_NODE));
  myr_decision_commit(d, runs);
  myr_migrate_id(&m, &target);
  myr_set_target(d, runs ? target : 0);
  if (!myr_has_decided(&head))
    d->thinker.mind->first.watch = 0;
  myr_close_room(&room);
}
