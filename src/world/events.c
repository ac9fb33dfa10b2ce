#include "brain/program.h"
#include "world/world.h"

const myr_event *myr_world_event(const myr_world *world, uint32_t index) {
  return index < world->event_count ? &world->events[index] : NULL;
}

myr_event *myr_add_event(myr_population *p, myr_event_type type, uint32_t row) {
  myr_world *world = p->world;
  if (!(p->def.events & (uint32_t)type))
    return NULL;
  if (world->event_count == world->def.event_capacity) {
    world->stats.events_dropped++;
    return NULL;
  }
  myr_event *event = &world->events[world->event_count++];
  *event =
      (myr_event){type, myr_subject_of(world, p->host.ids[row]), {0}, "", MYR_NONE, MYR_RUNNING};
  return event;
}

void myr_report_events(myr_population *p, const myr_report *reports, uint32_t count) {
  const myr_program *program = p->binding->program;
  for (const myr_report *report = reports; report < reports + count; report++) {
    myr_event *event = report->finished == MYR_NONE
                           ? NULL
                           : myr_add_event(p, MYR_EVENT_TASK_FINISHED, report->row);
    if (event) {
      event->name = program->nodes[report->finished].name;
      event->result = report->result;
    }
    event = report->transition == MYR_NONE ? NULL
                                           : myr_add_event(p, MYR_EVENT_STATE_CHANGED, report->row);
    if (event) {
      event->name = program->states[program->transitions[report->transition].info.to].info.name;
      event->transition = report->transition;
    }
  }
}

void myr_forget_program(myr_population *p) {
  myr_world *world = p->world;
  uint32_t index = p->host.members.population.index;
  for (myr_event *event = world->events; event < world->events + world->event_count; event++)
    if (event->subject.population == index) {
      event->name = "";
      event->transition = MYR_NONE;
    }
  if (world->watched.population == index)
    world->trace = world->last_change = (myr_trace){0};
}
