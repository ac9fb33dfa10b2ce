/* Sight lines from the host's own physics. Its answers may be late, so a search stops at a line
 * that it lacks, and lists those that it is about to need. It goes on once all are answered. */
#include "brain/evaluate.h"
#include "systems/ask/ask.h"
#include "systems/pick/pick.h"

#include <string.h>

enum { LINES_A_REQUEST = 64, LINE_PATIENCE = MYR_TIME_UNITS_PER_SECOND };

static bool is_same_line(const myr_sight_line *line, uint32_t fact, myr_vec3 eye) {
  return line->fact == (uint16_t)fact && line->eye.x == eye.x && line->eye.y == eye.y &&
         line->eye.z == eye.z;
}

/* They are mostly read in the order in which they were listed. */
static const myr_sight_line *find_line(const myr_host_lines *all, myr_point_judge *judge,
                                       uint32_t fact) {
  for (uint32_t i = 0; i < all->state.count; i++) {
    uint32_t at = (judge->last_line + i) % all->state.count;
    if (is_same_line(&all->lines[at], fact, judge->eye))
      return &all->lines[judge->last_line = at];
  }
  return NULL;
}

static void list_line(myr_pickers *pickers, const myr_sight_line *line) {
  for (uint32_t i = pickers->wanted_count; i--;)
    if (is_same_line(&pickers->wanted[i], line->fact, line->eye))
      return;
  if (pickers->wanted_count < MYR_MOST_LINES)
    pickers->wanted[pickers->wanted_count++] = *line;
}

bool myr_is_hidden_by_host(myr_point_judge *judge, uint32_t fact) {
  const myr_population *p = judge->population;
  const myr_binding *b = p->binding;
  myr_place ends[2];
  for (uint32_t i = 0; i < 2; i++)
    myr_read_places(b->program, &b->minds, b->program->facts[fact].points[i], &judge->row, 1,
                    &ends[i]);
  if (!ends[0].known || !ends[1].known)
    return true;
  const myr_sight_line *known = find_line(myr_host_lines_of(p), judge, fact);
  myr_sight_line line = {myr_id_of(ends[ends[0].subject.generation ? 0 : 1].subject),
                         judge->eye,
                         myr_position_for(p, judge->row, &ends[1]),
                         myr_position_for(p, judge->row, &ends[0]),
                         (uint16_t)fact,
                         MYR_LINE_UNSENT};
  if (judge->lists_lines)
    list_line(myr_pickers_of(p), known ? known : &line);
  judge->lacks_line |= !known || known->state < MYR_LINE_CLEAR;
  return known && known->state == MYR_LINE_BLOCKED;
}

void myr_forget_lines(const myr_population *p) {
  myr_lines_state *s = &myr_host_lines_of(p)->state;
  *s = (myr_lines_state){.first_ticket = s->first_ticket + s->count};
}

void myr_begin_listing_lines(myr_point_judge *judge) {
  myr_pickers_of(judge->population)->wanted_count = 0;
  judge->lists_lines = true;
}

void myr_ask_for_listed_lines(const myr_population *p) {
  const myr_pickers *pickers = myr_pickers_of(p);
  myr_host_lines *all = myr_host_lines_of(p);
  myr_forget_lines(p);
  all->state.count = pickers->wanted_count;
  memcpy(all->lines, pickers->wanted, pickers->wanted_count * sizeof *all->lines);
}

static myr_ray_request request_for_line(const myr_population *p, uint32_t index) {
  const myr_host_lines *all = myr_host_lines_of(p);
  const myr_sight_line *line = &all->lines[index];
  return (myr_ray_request){
      line->from, line->to, myr_subject_of(p->world, myr_pick_turn_of(p)->searcher),
      myr_subject_of(p->world, line->subject), (all->state.first_ticket + index) | MYR_PICK_TICKET};
}

/* Returns how many, which is 0 once none is left. */
static uint32_t send_some_lines(const myr_population *p, uint32_t most) {
  myr_world *world = p->world;
  myr_host_lines *all = myr_host_lines_of(p);
  myr_ray_request requests[LINES_A_REQUEST];
  uint32_t count = 0;
  for (uint32_t i = 0; i < all->state.count && count < myr_min_u32(most, LINES_A_REQUEST); i++)
    if (all->lines[i].state == MYR_LINE_UNSENT) {
      all->lines[i].state = MYR_LINE_SENT;
      requests[count++] = request_for_line(p, i);
    }
  if (!count)
    return 0;
  all->state.last_heard = world->state.now;
  world->tick.spent[MYR_WORK_RAYS] += count;
  if (!world->is_headless)
    world->def.request_rays(world->def.context, world, requests, count);
  myr_hand_over(world, (myr_handover){0});
  return count;
}

bool myr_send_lines(const myr_population *p, uint32_t allowance) {
  myr_host_lines *all = myr_host_lines_of(p);
  bool is_overdue = p->world->state.now - all->state.last_heard > LINE_PATIENCE;
  for (uint32_t i = 0; is_overdue && i < all->state.count; i++)
    if (all->lines[i].state == MYR_LINE_SENT)
      all->lines[i].state = MYR_LINE_UNSENT;
  for (uint32_t sent = 1; sent; allowance -= sent)
    sent = send_some_lines(p, allowance);
  for (uint32_t i = 0; i < all->state.count; i++)
    if (all->lines[i].state < MYR_LINE_CLEAR)
      return false;
  return true;
}

void myr_repeat_lines(const myr_population *p) {
  const myr_host_lines *all = myr_host_lines_of(p);
  for (uint32_t i = 0; i < all->state.count; i++)
    if (all->lines[i].state == MYR_LINE_SENT) {
      myr_ray_request request = request_for_line(p, i);
      p->world->def.request_rays(p->world->def.context, p->world, &request, 1);
    }
}

bool myr_answer_line(const myr_population *p, uint32_t ticket, bool clear) {
  myr_host_lines *all = myr_host_lines_of(p);
  uint32_t index = (ticket - all->state.first_ticket) & ~MYR_PICK_TICKET;
  if (index >= all->state.count || all->lines[index].state >= MYR_LINE_CLEAR)
    return false;
  all->lines[index].state = clear ? MYR_LINE_CLEAR : MYR_LINE_BLOCKED;
  all->state.last_heard = p->world->state.now;
  return true;
}

myr_status myr_reserve_lines(myr_population *p, myr_error *error) {
  if (!p->world->def.request_rays)
    return MYR_OK;
  myr_host_lines_of(p)->lines = MYR_TAKE(&p->arena, myr_sight_line, MYR_MOST_LINES);
  return p->arena.failed ? myr_fail_memory(error, "sight lines") : MYR_OK;
}

void myr_visit_lines(const myr_population *p, myr_visitor *visitor) {
  static const myr_field state[] = {MYR_WHOLE(myr_lines_state, count, MYR_MOST_LINES),
                                    MYR_BYTES(myr_lines_state, first_ticket),
                                    MYR_BYTES(myr_lines_state, last_heard),
                                    {0}};
  static const myr_field line[] = {MYR_ID(myr_sight_line, subject),
                                   MYR_PLACE(myr_sight_line, eye),
                                   MYR_PLACE(myr_sight_line, from),
                                   MYR_PLACE(myr_sight_line, to),
                                   MYR_BYTES(myr_sight_line, fact),
                                   MYR_WHOLE(myr_sight_line, state, MYR_LINE_BLOCKED),
                                   {0}};
  const myr_host_lines *all = myr_host_lines_of(p);
  if (!all->lines)
    return;
  MYR_VISIT(visitor, "pick_rays", MYR_PART_WALKS, state, &all->state);
  MYR_VISIT_ARRAY(visitor, "pick_lines", MYR_PART_WALKS, line, all->lines, all->state.count,
                  MYR_MOST_LINES);
}
