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
  const myr_game *game = myr_world_game(world);
  captions->count = 0;
  if (game && game->captions)
    game->captions(world, add_subject, captions);
  myr_view_lend_traces(world, captions->traces, captions->count);
}

/* A trace points into its program, so it is put into words before any reload can free that. */
void myr_keep_captions(myr_captions *captions, myr_world *world) {
  for (uint32_t i = 0; i < captions->count; i++) {
    const myr_side_trace *side = &captions->traces[i];
    myr_population_view p;
    uint32_t row;
    if (!side->trace.decisions || !myr_trace_has_change(&side->trace) ||
        !myr_view_member(world, side->subject, &p, &row))
      continue;
    captions->reasons[i].subject = side->subject;
    myr_describe_change(&p, myr_view_mind(&p, row), &side->trace, &captions->reasons[i].entry);
  }
  captions->count = 0;
  myr_view_lend_traces(world, NULL, 0);
}

/* After a jump in time the kept reason may be of another change, and then the mind's record does.
 */
void myr_put_caption_reason(myr_json_writer *json, const myr_captions *captions,
                            const myr_world *world, myr_subject subject) {
  myr_population_view p;
  uint32_t row;
  const myr_mind *mind = myr_view_member(world, subject, &p, &row) ? myr_view_mind(&p, row) : NULL;
  if (!mind || !mind->record)
    return;
  myr_history_entry untraced;
  const myr_history_entry *entry = &untraced;
  for (const myr_caption_reason *r = captions->reasons; r < captions->reasons + MYR_MAX_CAPTIONS;
       r++)
    if (myr_subject_equal(r->subject, subject) &&
        r->entry.stamp == myr_change_stamp(p.program, mind))
      entry = &r->entry;
  if (entry == &untraced)
    myr_describe_change(&p, mind, NULL, &untraced);
  myr_put_text(json, "reason", entry->text);
  myr_put_text(json, "within", entry->within);
}
