/* What a population's brain may name without declaring it, for the editor to offer. */
#include "inspect/inspector.h"

static void put_argument(myr_json_writer *json, const myr_argument_spec *spec) {
  bool is_number = spec->type == MYR_ARGUMENT_NUMBER || spec->type == MYR_ARGUMENT_AMOUNT;
  myr_put_object(json, NULL);
  myr_put_text(json, "name", spec->name);
  myr_put_text(json, "type",
               is_number                          ? "number"
               : spec->type == MYR_ARGUMENT_POINT ? "point"
                                                  : "text");
  myr_put_flag(json, "is_required", spec->required);
  if (is_number)
    myr_put_number(json, "usual", spec->number);
  else
    myr_put_text(json, "usual", spec->text);
  myr_put_list(json, "choices");
  for (const char *const *choice = spec->choices; choice && *choice; choice++)
    myr_put_text(json, NULL, *choice);
  myr_end_list(json);
  myr_end_object(json);
}

static void put_tasks(myr_json_writer *json, const myr_population_def *def) {
  myr_put_list(json, "tasks");
  for (uint32_t i = 0; i < def->task_count; i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", def->tasks[i].name);
    myr_put_list(json, "arguments");
    for (uint32_t k = 0; k < def->tasks[i].argument_count; k++)
      put_argument(json, &def->tasks[i].arguments[k]);
    myr_end_list(json);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_facts(myr_json_writer *json, const myr_world *world) {
  static const char *const points[] = {"", "p", "pp"};
  const myr_fact_spec *spec;
  const char *takes;
  myr_put_list(json, "facts");
  for (uint32_t i = 0; (spec = myr_view_fact_in_world(world, i, &takes)); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", spec->name);
    myr_put_flag(json, "is_point", spec->type != MYR_FACT_NUMBER);
    myr_put_text(json, "takes", takes ? takes : points[spec->point_count]);
    myr_end_object(json);
  }
  myr_end_list(json);
}

void myr_answer_vocabulary(myr_inspector *inspector, myr_exchange *exchange) {
  myr_json_writer *json = &(myr_json_writer){.out = &exchange->answer};
  myr_population_view p;
  if (!myr_view_population_at(inspector->world, myr_query_number(exchange, "population", -1), &p)) {
    myr_refuse(exchange, 404, &(myr_error){MYR_STALE, 0, 0, "that population is gone"});
    return;
  }
  myr_put_object(json, NULL);
  put_tasks(json, p.def);
  put_facts(json, inspector->world);
  myr_end_object(json);
}
