/* The `plan` node and its goals and actions: their keys, and compiling them. plan/ runs them. */
#include "brain/plan/planner.h"

static const myr_key_def want_key = {.name = "want",
                                     .type = MYR_KEY_FLAG,
                                     .shape = MYR_BY_NAME,
                                     .is_required = true,
                                     .least = 1,
                                     .most = MYR_MAX_PLAN_FACTS,
                                     .help = "Facts or conditions, each true or false."};
static const myr_key_def needs_key = {
    .name = "needs",
    .type = MYR_KEY_FLAG,
    .shape = MYR_BY_NAME,
    .most = MYR_MAX_PLAN_FACTS,
    .help = "Facts or conditions that must hold, each true or false."};
static const myr_key_def gives_key = {.name = "gives",
                                      .type = MYR_KEY_FLAG,
                                      .shape = MYR_BY_NAME,
                                      .most = MYR_MAX_PLAN_FACTS,
                                      .help = "What it is predicted to make true or false."};
static const myr_key_def action_cost_key = {
    .name = "cost",
    .type = MYR_KEY_AMOUNT,
    .has_default = true,
    .default_value = 1,
    .help = "The search finds the plan whose costs add up to least."};
static const myr_form action_form = {.type = "action",
                                     .help = "A step that a plan may have.",
                                     .keys = {&myr_part_name_key, &needs_key, &gives_key,
                                              &action_cost_key, &myr_step_retry_key,
                                              &myr_optional_child_key}};

static const myr_key_def goals_key = {
    .name = "goals",
    .type = MYR_KEY_OBJECT,
    .form = &myr_goal_node.form,
    .shape = MYR_LIST,
    .is_required = true,
    .least = 1,
    .most = MYR_MAX_GOALS,
    .help = "In order of priority, unless any has a weight or considerations."};
static const myr_key_def actions_key = {.name = "actions",
                                        .type = MYR_KEY_OBJECT,
                                        .form = &action_form,
                                        .shape = MYR_LIST,
                                        .is_required = true,
                                        .least = 1,
                                        .most = MYR_MAX_ACTIONS,
                                        .help = "The steps that a plan may have."};
static const myr_key_def goal_margin_key = {
    .name = "margin",
    .type = MYR_KEY_AMOUNT,
    .has_default = true,
    .help = "Favours the goal being followed, where goals are scored."};

typedef struct domain {
  myr_compiler *c;
  myr_planner *planner;
  const myr_json *goals, *actions;
  myr_json *facts; /* their names, in the order first met */
  uint32_t *fact_codes, *costs;
  uint64_t *wants, *needs, *gives, *wanted;
} domain;

static myr_status gather_facts(const domain *d, const myr_json *literals) {
  MYR_TRY(myr_expect(&d->c->reader, literals, MYR_JSON_OBJECT));
  MYR_JSON_EACH(entry, literals) {
    if (myr_entry_for(d->c, d->facts, entry->key)->index == MYR_MAX_PLAN_FACTS)
      return myr_reject_key(&d->c->reader, entry, "a plan node may use at most %d facts",
                            MYR_MAX_PLAN_FACTS);
  }
  return MYR_OK;
}

static myr_status reserve_domain(domain *d) {
  myr_arena *arena = &d->c->program->arena;
  myr_planner *p = d->planner;
  MYR_JSON_EACH(goal, d->goals) {
    MYR_TRY(gather_facts(d, myr_json_get(goal, "want")));
  }
  MYR_JSON_EACH(action, d->actions) {
    MYR_TRY(gather_facts(d, myr_json_get(action, "needs")));
    MYR_TRY(gather_facts(d, myr_json_get(action, "gives")));
  }
  if (d->c->scratch.failed)
    return myr_compiler_out_of_memory(d->c);
  p->fact_count = d->facts->count;
  p->words = myr_max_u32((p->fact_count + 31) / 32, 1);
  p->facts = d->fact_codes = MYR_TAKE(arena, uint32_t, p->fact_count);
  p->costs = d->costs = MYR_TAKE(arena, uint32_t, d->actions->count);
  p->wants = d->wants = MYR_TAKE(arena, uint64_t, (size_t)d->goals->count * p->words);
  p->needs = d->needs = MYR_TAKE(arena, uint64_t, (size_t)d->actions->count * p->words);
  p->gives = d->gives = MYR_TAKE(arena, uint64_t, (size_t)d->actions->count * p->words);
  p->wanted = d->wanted = MYR_TAKE(arena, uint64_t, p->words);
  return arena->failed ? myr_compiler_out_of_memory(d->c) : MYR_OK;
}

static uint32_t literal_of(const domain *d, const myr_json *entry) {
  return myr_json_get(d->facts, entry->key)->index * 2 + (entry->number != 0);
}

/* Fills set number `index` of `sets`. */
static myr_status compile_literals(const domain *d, const myr_json *literals, uint32_t clock,
                                   uint64_t *sets, size_t index) {
  MYR_JSON_EACH(entry, literals) {
    bool is_flag = entry->type == MYR_JSON_BOOLEAN ||
                   (entry->type == MYR_JSON_NUMBER && (entry->number == 0 || entry->number == 1));
    uint32_t literal = literal_of(d, entry);
    if (!is_flag)
      return myr_reject(&d->c->reader, entry,
                        "'%s' must be true or false here; to plan with a number, name a test of it "
                        "under \"conditions\"",
                        entry->key);
    MYR_TRY(myr_compile_key(d->c, entry, clock, &d->fact_codes[literal / 2]));
    sets[index * d->planner->words + literal / 64] |= 1ULL << literal % 64;
    if (sets != d->gives)
      d->wanted[literal / 64] |= 1ULL << literal % 64;
  }
  return MYR_OK;
}

static myr_status compile_goal(const domain *d, const myr_json *json, myr_scope scope) {
  myr_compiler *c = d->c;
  const myr_json *want;
  myr_compiled goal;
  MYR_TRY(myr_expect_form(c, json, &myr_goal_node.form));
  MYR_TRY(myr_require_entries(c, json, &want_key, &want));
  MYR_TRY(myr_open_entry(c, json, "goal", MYR_NODE_GOAL, &scope, &goal));
  MYR_TRY(compile_literals(d, want, scope.clock, d->wants, json->index));
  MYR_TRY(myr_compile_scoring(c, json, scope.clock, &goal));
  d->planner->is_scored |= myr_json_get(json, "weight") || myr_json_get(json, "considerations");
  myr_close_node(c, &goal, NULL);
  return MYR_OK;
}

static myr_status compile_action(const domain *d, const myr_json *json, myr_scope scope,
                                 myr_compiled *plan) {
  myr_compiler *c = d->c;
  myr_compiled step;
  MYR_TRY(myr_expect_form(c, json, &action_form));
  MYR_TRY(myr_open_entry(c, json, "action", MYR_NODE_STEP, &scope, &step));
  const myr_json *gives = myr_json_get(json, "gives");
  if (!gives || !gives->count)
    myr_warn(c, json, "the action '%s' gives nothing, so no plan will have it",
             myr_compiled_node(c, &step)->info.name);
  MYR_TRY(compile_literals(d, myr_json_get(json, "needs"), scope.clock, d->needs, json->index));
  MYR_TRY(compile_literals(d, gives, scope.clock, d->gives, json->index));
  MYR_TRY(myr_compile_number(c, json, &action_cost_key, scope.clock, &d->costs[json->index]));
  return myr_finish_step(c, json, scope, d->planner, &step, plan);
}

static myr_status list_givers(const domain *d) {
  myr_planner *p = d->planner;
  uint32_t count = 0, literals = p->fact_count * 2;
  for (uint32_t i = 0; i < p->step_count * p->words; i++)
    count += myr_count_bits(d->gives[i]);
  uint32_t *first = MYR_TAKE(&d->c->program->arena, uint32_t, literals + 1);
  uint8_t *givers = MYR_TAKE(&d->c->program->arena, uint8_t, count);
  if (!first || !givers)
    return myr_compiler_out_of_memory(d->c);
  for (uint32_t literal = 0, at = 0; literal < literals; first[++literal] = at)
    for (uint32_t action = 0; action < p->step_count; action++)
      if (d->gives[action * p->words + literal / 64] >> literal % 64 & 1)
        givers[at++] = (uint8_t)action;
  p->first_giver = first;
  p->givers = givers;
  return MYR_OK;
}

static myr_status fix_prices(const domain *d) {
  myr_planner *p = d->planner;
  uint64_t *prices = MYR_TAKE(&d->c->program->arena, uint64_t, p->step_count);
  if (!prices)
    return myr_compiler_out_of_memory(d->c);
  for (uint32_t action = 0; action < p->step_count; action++) {
    const myr_instruction *cost = &d->c->program->code[d->costs[action]];
    prices[action] =
        cost->op == MYR_OP_CONSTANT ? myr_price_of_cost(cost->constant) : MYR_PRICE_VARIES;
  }
  p->fixed_prices = prices;
  return MYR_OK;
}

static void warn_of_unserved_goals(const domain *d, const myr_compiled *plan) {
  MYR_JSON_EACH(goal, d->goals) {
    MYR_JSON_EACH(entry, myr_json_get(goal, "want")) {
      const uint32_t *span = &d->planner->first_giver[literal_of(d, entry)];
      if (span[0] == span[1])
        myr_warn(d->c, entry, "no action serves the goal '%s': none gives '%s' as %s",
                 myr_compiled_node(d->c, plan)[1 + goal->index].info.name, entry->key,
                 entry->number != 0 ? "true" : "false");
    }
  }
}

/* Actions have bytes of their own, as a new plan is tried while the old one's step keeps its. */
static myr_status compile_plan(myr_compiler *c, const myr_json *json, myr_scope scope,
                               myr_compiled *out) {
  domain d = {.c = c, .facts = myr_json_new(&c->scratch, MYR_JSON_OBJECT)};
  MYR_TRY(myr_require_entries(c, json, &goals_key, &d.goals));
  MYR_TRY(myr_require_entries(c, json, &actions_key, &d.actions));
  MYR_TRY(myr_open_planner(c, json, d.actions->count, &scope, out, &d.planner));
  MYR_TRY(myr_compile_number(c, json, &goal_margin_key, scope.clock, &d.planner->margin));
  MYR_TRY(reserve_domain(&d));
  if (d.planner->max_length == MYR_LONGEST_PLAN) /* few plans take any action twice */
    d.planner->max_steps =
        myr_min_u32(myr_max_u32(d.actions->count, MYR_USUAL_PLAN_STEPS), MYR_MAX_PLAN_STEPS);
  myr_take_timer(c, out, sizeof(myr_plan_memo));
  myr_take_bytes(c, &scope, out, sizeof(myr_plan_state) + d.planner->max_steps * sizeof(uint16_t),
                 2);
  MYR_JSON_EACH(goal, d.goals) {
    scope.place = goal->index;
    MYR_TRY(compile_goal(&d, goal, scope));
  }
  MYR_JSON_EACH(action, d.actions) {
    scope.place++;
    scope.offset = out->bytes_end;
    MYR_TRY(compile_action(&d, action, scope, out));
  }
  MYR_TRY(list_givers(&d));
  c->program->search_size = myr_max_u32(c->program->search_size, myr_plan_search_size(d.planner));
  MYR_TRY(fix_prices(&d));
  warn_of_unserved_goals(&d, out);
  return MYR_OK;
}

const myr_node_def myr_goal_node = {
    .form = {.type = "goal",
             .help = "What a plan node may try to make true.",
             .keys = {&myr_part_name_key, &want_key, &myr_applies_key, &myr_weight_key,
                      &myr_considerations_key}},
    .family = MYR_FAMILY_PART,
    .explain = myr_explain_planning,
};

const myr_node_def myr_plan_node = {
    .form = {.type = "plan",
             .help = "Searches for the cheapest actions that meet a goal (GOAP).",
             .keys = {&goals_key, &actions_key, &goal_margin_key, &myr_max_steps_key,
                      &myr_max_nodes_key, &myr_search_retry_key}},
    .family = MYR_FAMILY_PLANNER,
    .takes_cohorts = true,
    .compile = compile_plan,
    .turn_size = sizeof(myr_planner_turn),
    .run = myr_run_planner,
    .runs_child = myr_planner_runs_child,
    .migrate = myr_migrate_planner,
    .explain = myr_explain_planning,
};
