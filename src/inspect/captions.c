/* The members that a game asks to have captioned: tracing them, and keeping their latest reasons.
 */
#include "inspect/inspector.h"

static void add_subject(void *sink, const myr_caption *caption) {
  myr_captions *captions = sink;
  if (captions->count == MYR_MAX_CAPTIONS)
    return;
  myr_side_trace *side = &captions->traces[captions->count++];
  side->subject = caption->subject;
  side->trace.decisions = 0;
}

void myr_trace_captions(myr_captions *captions, myr_world *world) {
  captions->count = 0;
  if (world->game.captions)
    world->game.captions(world, add_subject, captions);
  world->side_traces = captions->traces;
  world->side_trace_count = captions->count;
}

/* A trace points into its program, so it is put into words before any reload can free that. */
void myr_keep_captions(myr_captions *captions, myr_world *world) {
  for (uint32_t i = 0; i < world->side_trace_count; i++) {
    const myr_side_trace *side = &captions->traces[i];
    uint32_t row = myr_row_of_subject(world, side->subject);
    if (!side->trace.decisions || !myr_trace_has_change(&side->trace) || row >= MYR_SLOT_PENDING)
      continue;
    const myr_population *p = myr_population_at(world, side->subject.population);
    captions->reasons[i].subject = side->subject;
    myr_describe_change(world, p, myr_mind_of(p, row), &side->trace, &captions->reasons[i].entry);
  }
  world->side_trace_count = 0;
}

/* After a jump in time the kept reason may be of another change, and then the mind's record does.
 */
void myr_put_caption_reason(myr_json_writer *json, const myr_captions *captions,
                            const myr_world *world, myr_subject subject) {
  uint32_t row = myr_row_of_subject(world, subject);
  const myr_population *p =
      row < MYR_SLOT_PENDING ? myr_population_at(world, subject.population) : NULL;
  const myr_mind *mind = p ? myr_mind_of(p, row) : NULL;
  if (!mind || !mind->record)
    return;
  myr_history_entry untraced;
  const myr_history_entry *entry = &untraced;
  for (const myr_caption_reason *r = captions->reasons; r < captions->reasons + MYR_MAX_CAPTIONS;
       r++)
    if (myr_subject_equal(r->subject, subject) && r->entry.time == mind->record_time)
      entry = &r->entry;
  if (entry == &untraced)
    myr_describe_change(world, p, mind, NULL, &untraced);
  myr_put_text(json, "reason", entry->text);
  myr_put_text(json, "within", entry->within);
}
