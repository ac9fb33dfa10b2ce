/* The `pick_point` task, and scoring a candidate by its node. */
#include "brain/utility.h"
#include "systems/pick/pick.h"
#include "systems/walk/walk.h"

enum { PICK_AS, PICK_AROUND, PICK_RADIUS, PICK_CLIMB };

static void step_pick_point(const myr_task_batch *batch) {
  myr_point_lease *leases = myr_pickers_of(batch->host)->leases;
  for (uint32_t i = 0; i < batch->count; i++) {
    uint8_t progress = *(const uint8_t *)batch->memory[i];
    if (progress < MYR_PICK_FOUND)
      leases[batch->rows[i]].flags |= MYR_PICK_ASKS;
    else
      batch->results[i] = progress == MYR_PICK_FOUND ? MYR_SUCCEEDED : MYR_FAILED;
  }
}

bool myr_is_pick_node(const myr_bound_node *node) {
  return node->task.step == step_pick_point;
}

myr_place myr_read_candidate(const myr_population *p, uint32_t row) {
  const myr_point_judge *judge = myr_pickers_of(p) ? myr_pickers_of(p)->judge : NULL;
  (void)row;
  return judge ? (myr_place){judge->is_looking ? judge->eye : judge->candidate, .known = true}
               : (myr_place){0};
}

/* Stands in for the reader of each `hidden` that takes the candidate. */
static void read_sight_of_candidate(void *context, uint32_t fact, const uint32_t *rows,
                                    uint32_t count, void *out) {
  const myr_pickers *all =
      ((const myr_fact_binding *)context)->binding->system_states[MYR_SYSTEM_pick];
  if (all->judge)
    all->judge->has_looked = all->judge->is_looking = true;
  if (all->judge && all->wanted)
    *(float *)out = myr_truth(myr_is_hidden_by_host(all->judge, fact));
  else
    myr_read_fact(context, fact, rows, count, out);
  if (all->judge)
    all->judge->is_looking = false;
}

/* Likewise for `distance(candidate)`. */
static void read_walk_to_candidate(void *context, uint32_t fact, const uint32_t *rows,
                                   uint32_t count, void *out) {
  const myr_pickers *all =
      ((const myr_fact_binding *)context)->binding->system_states[MYR_SYSTEM_pick];
  myr_read_fact(context, fact, rows, count, out);
  if (!all->judge)
    return;
  all->judge->has_measured = true;
  *(float *)out += all->judge->detour;
}

static bool is_call_of(const myr_fact_binding *fact, const char *name, uint32_t point_count) {
  return fact->builtin && fact->builtin->spec.point_count == point_count &&
         strcmp(fact->builtin->spec.name, name) == 0;
}

static bool is_candidate(const myr_binding *b, uint32_t fact) {
  return b->facts[fact].builtin && b->facts[fact].builtin->place == myr_read_candidate;
}

static void watch_calls_on_candidate(const myr_binding *b) {
  myr_fact_source *sources = (myr_fact_source *)b->minds.facts;
  for (uint32_t i = 0; i < b->program->fact_count; i++) {
    const uint32_t *points = b->program->facts[i].points;
    if (is_call_of(&b->facts[i], "hidden", 2) &&
        (is_candidate(b, points[0]) || is_candidate(b, points[1])))
      sources[i].read = read_sight_of_candidate;
    if (is_call_of(&b->facts[i], "distance", 1) && is_candidate(b, points[0]))
      sources[i].read = read_walk_to_candidate;
  }
}

myr_status myr_check_hidden_calls(const myr_population *p, const myr_binding *b, myr_error *error) {
  for (uint32_t i = 0, count = 0; p->world->def.request_rays && i < b->program->fact_count; i++) {
    const myr_fact_info *fact = &b->program->facts[i];
    if (!is_call_of(&b->facts[i], "hidden", 2))
      continue;
    if (!is_candidate(b, fact->points[0]) && !is_candidate(b, fact->points[1]))
      return myr_fail(
          error, MYR_INVALID,
          "a decision cannot wait for the game's own rays, so with request_rays '%s' "
          "must take pick_point's `candidate`: use sees(), or a fact that the game sets",
          fact->name);
    if (++count > MYR_MOST_HIDDEN_CALLS)
      return myr_fail(error, MYR_INVALID,
                      "with request_rays, a brain can have at most %d different calls of hidden()",
                      MYR_MOST_HIDDEN_CALLS);
  }
  return MYR_OK;
}

static myr_thinker thinker_of_judge(const myr_point_judge *judge) {
  const myr_population *p = judge->population;
  const myr_binding *b = p->binding;
  return (myr_thinker){b->program, &b->minds,    myr_mind_at(b->program, &b->minds, judge->row),
                       judge->row, p->state.now, NULL};
}

/* Considerations come first, as they usually cost less than the sight lines in `when`. */
static float score_by_node(myr_point_judge *judge, float least) {
  const myr_bound_node *node = judge->context;
  myr_thinker thinker = thinker_of_judge(judge);
  myr_pickers_of(judge->population)->judge = judge;
  float score = myr_score(&thinker, node, least);
  if (!(score > 0 && score >= least) ||
      (node->info.when && !myr_is_true(myr_operand(&thinker, node->when))))
    score = 0;
  myr_pickers_of(judge->population)->judge = NULL;
  return score;
}

myr_point_judge myr_judge_for_node(const myr_population *p, uint32_t row,
                                   const myr_bound_node *node) {
  return (myr_point_judge){p, row, score_by_node, .context = node};
}

static float amount_of_argument(const myr_population *p, uint32_t row,
                                const myr_bound_argument *argument) {
  float amount;
  myr_evaluate_numbers(p->binding->program, &p->binding->minds, argument, &row, 1, p->state.now,
                       &amount);
  return amount;
}

myr_point_search myr_search_for_node(const myr_population *p, uint32_t row,
                                     const myr_bound_node *node) {
  const myr_bound_argument *a = node->arguments;
  myr_place around = {myr_position(p, row), .known = true};
  if (a[PICK_AROUND].literal || a[PICK_AROUND].fact != MYR_NONE)
    myr_evaluate_places(p->binding->program, &p->binding->minds, &a[PICK_AROUND], &row, 1,
                        p->state.now, &around);
  if (!around.known)
    return (myr_point_search){.phase = MYR_POINT_DONE};
  return myr_begin_point_search(p, row, around.position,
                                amount_of_argument(p, row, &a[PICK_RADIUS]),
                                amount_of_argument(p, row, &a[PICK_CLIMB]));
}

void myr_write_picked_fact(const myr_population *p, uint32_t row, const myr_bound_node *node,
                           myr_vec3 point) {
  ((myr_vec3 *)(void *)p->binding->facts[node->arguments[PICK_AS].choice].column->data)[row] =
      point;
}

static myr_status bind_pick_point(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                  myr_error *error) {
  const myr_fact_info *fact = &b->program->facts[node->arguments[PICK_AS].choice];
  MYR_TRY(myr_require_walkers(p, "pick_point", error));
  if (fact->type != MYR_FACT_POINT)
    return myr_fail(error, MYR_INVALID,
                    "'pick_point' writes a point, and '%s' is a subject: declare it as [0, 0]",
                    fact->name);
  if (!b->system_states[MYR_SYSTEM_pick])
    watch_calls_on_candidate(b);
  return myr_reserve_pickers(p, b, error);
}

static bool explain_picker(const myr_population *p, uint32_t row, const char *name,
                           myr_text *text) {
  bool is_served = myr_pick_turn_of(p)->searcher == p->ids[row];
  myr_text_add(text, "'%s' is %s", name,
               is_served && myr_host_lines_of(p)->state.count
                   ? "scoring its points by the game's rays"
               : is_served ? "scoring its points"
                           : "waiting its turn to score points");
  return true;
}

static void add_considerations(myr_point_judge *judge, myr_text *text) {
  const myr_bound_node *node = judge->context;
  myr_thinker thinker = thinker_of_judge(judge);
  myr_pickers_of(judge->population)->judge = judge;
  float score = myr_score(&thinker, node, 0);
  if (!judge->lacks_line)
    myr_text_add(text, ", which scores %.3g", (double)score);
  for (uint32_t i = 0; !judge->lacks_line && i < node->part_count; i++) {
    myr_trace_step part = myr_consider(&thinker, &node->parts[i]);
    myr_text_add(text, "%s%s = %g gives %.3g%s", i ? ", " : " (", part.text, (double)part.value,
                 (double)part.score, i + 1 == node->part_count ? ")" : "");
  }
  myr_pickers_of(judge->population)->judge = NULL;
}

static void explain_pick(const myr_population *p, uint32_t row, const myr_bound_node *node,
                         myr_result result, myr_text *text) {
  const myr_point_lease *lease = &myr_pickers_of(p)->leases[row];
  myr_point_judge judge = myr_judge_for_node(p, row, node);
  myr_point_search search = myr_search_for_node(p, row, node);
  myr_vec3 point = judge.candidate = judge.eye = lease->point;
  if (result == MYR_FAILED && search.phase == MYR_POINT_DONE) {
    myr_text_add(text, "; %s does not know where 'around' is", node->info.name);
    return;
  }
  if (result == MYR_FAILED) {
    myr_text_add(text, "; %s can reach no free point within %g m that scores above 0",
                 node->info.name, (double)search.radius);
  } else if (lease->is_held) {
    myr_text_add(text, "; %s chose (%g, ", node->info.name, (double)point.x);
    if (myr_ground_has_heights(p->world->ground))
      myr_text_add(text, "%.3g, ", (double)point.y);
    myr_text_add(text, "%g)", (double)point.z);
    search.from = myr_start_of_walk(p, row);
    judge.detour = myr_measure_detour(&search, &judge);
    add_considerations(&judge, text);
  }
  if (node->info.when && (result == MYR_FAILED || lease->is_held))
    myr_text_add(text, ", among those where %s", node->info.when);
}

static const myr_argument_spec pick_point_arguments[] = {
    {.name = "as", .type = MYR_ARGUMENT_TEXT, .required = true, .choices = myr_point_fact_marker},
    {.name = "around", .type = MYR_ARGUMENT_POINT},
    {.name = "radius", .type = MYR_ARGUMENT_AMOUNT, .number = 10},
    {.name = "climb", .type = MYR_ARGUMENT_AMOUNT, .number = MYR_VERY_LARGE},
    {.name = "when", .type = MYR_ARGUMENT_TEXT, .choices = myr_scoring_marker},
    {.name = "considerations", .type = MYR_ARGUMENT_TEXT, .choices = myr_scoring_marker}};

const myr_builtin_task myr_pick_point_task = {
    .def = {.name = "pick_point",
            .step = step_pick_point,
            .arguments = pick_point_arguments,
            .argument_count = MYR_COUNT_OF(pick_point_arguments),
            .memory_size = 1,
            .thread_safe = true},
    .help = {"Scores the points that it can reach, each in turn called `candidate`, and takes the "
             "best that nobody else holds. It fails if there is none.",
             {{.text = "The declared point fact to write it into."},
              {.text = "The centre of the search. By default, the member itself."},
              {.text = "How far from there to look, in metres."},
              {.text = "How far above or below there to look, in metres. By default, any floor."},
              {.text = "A candidate for which this is false is left out."},
              {.text = "They score a candidate as they would an option."}}},
    .bind = bind_pick_point,
    .explain_stillness = explain_picker,
    .explain_result = explain_pick};
