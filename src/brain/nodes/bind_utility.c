/* Compiling the `utility` node, and the considerations that goals have too. */
#include "brain/compiler.h"
#include "brain/utility.h"

static const char *const curve_types[] = {"linear", "polynomial", "logistic", "logit",
                                          "step",   "piecewise",  NULL};

/* By myr_curve_kind, in the order of `shape`. */
static const struct {
  const char *keys[MYR_SHAPE_VALUES];
  float defaults[MYR_SHAPE_VALUES];
} shapes[] = {
    {{"slope", "x_shift", "y_shift"}, {1, 0, 0}},
    {{"slope", "x_shift", "y_shift", "exponent"}, {1, 0, 0, 2}},
    {{"steepness", "midpoint"}, {10, 0.5F}},
    {{"steepness", "midpoint"}, {10, 0.5F}},
    {{"threshold"}, {0.5F}},
    {{NULL}, {0}},
};

static myr_status compile_pair(myr_compiler *c, const myr_json *json, const char *form,
                               uint32_t clock, uint32_t *first, uint32_t *second) {
  if (json->type != MYR_JSON_ARRAY || json->count != 2)
    return myr_reject(&c->reader, json, "%s", form);
  MYR_TRY(myr_compile_expression(c, json->first, clock, first));
  return myr_compile_expression(c, json->last, clock, second);
}

static myr_status compile_points(myr_compiler *c, const myr_json *curve, uint32_t clock,
                                 myr_consideration *out) {
  const myr_json *points;
  MYR_TRY(myr_require_entries(c, curve, "points", MYR_JSON_ARRAY, MYR_MAX_CURVE_POINTS, &points));
  uint32_t *codes = MYR_TAKE(&c->program->arena, uint32_t, (size_t)points->count * 2);
  if (!codes)
    return myr_compiler_out_of_memory(c);
  out->points = codes;
  out->point_count = points->count;
  float before = 0;
  MYR_JSON_EACH(point, points) {
    MYR_TRY(compile_pair(c, point, "each point must be [x, y]", clock, &codes[0], &codes[1]));
    const myr_instruction *x = &c->program->code[codes[0]];
    if (x->op == MYR_OP_CONSTANT && !(x->constant >= before && x->constant <= 1))
      return myr_reject(&c->reader, point->first,
                        "x is a place in 'range', so it must rise from 0 to 1 along the points");
    before = myr_max(before, x->constant);
    codes += 2;
  }
  return MYR_OK;
}

/* A curve is an object, or just its type. */
static myr_status compile_curve(myr_compiler *c, const myr_json *json, uint32_t clock,
                                myr_consideration *out) {
  const myr_json *type = json;
  uint32_t kind = MYR_CURVE_LINEAR;
  bool is_object = json && json->type != MYR_JSON_STRING;
  if (is_object) {
    MYR_TRY(myr_expect(&c->reader, json, MYR_JSON_OBJECT));
    MYR_TRY(myr_require(&c->reader, json, "type", &type));
  }
  MYR_TRY(myr_read_choice(&c->reader, type, curve_types, &kind));
  out->curve = (myr_curve_kind)kind;
  const char *keys[MYR_SHAPE_VALUES + 3] = {"type", "invert",
                                            kind == MYR_CURVE_PIECEWISE ? "points" : NULL};
  for (uint32_t i = 0; i < MYR_SHAPE_VALUES && shapes[kind].keys[i]; i++)
    keys[i + 2] = shapes[kind].keys[i];
  if (is_object)
    MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  for (uint32_t i = 0; i < MYR_SHAPE_VALUES && shapes[kind].keys[i]; i++) {
    const myr_json *value = myr_json_get(json, shapes[kind].keys[i]);
    out->shape[i] = myr_emit_constant(c, shapes[kind].defaults[i]);
    if (value)
      MYR_TRY(myr_compile_expression(c, value, clock, &out->shape[i]));
  }
  MYR_TRY(myr_read_flag(c, myr_json_get(json, "invert"), &out->is_inverted));
  out->is_straight =
      kind == MYR_CURVE_LINEAR && !out->is_inverted && out->shape[MYR_SLOPE] == MYR_CODE_TRUE &&
      out->shape[MYR_X_SHIFT] == MYR_CODE_FALSE && out->shape[MYR_Y_SHIFT] == MYR_CODE_FALSE;
  if (json && !is_object && kind == MYR_CURVE_PIECEWISE)
    return myr_reject(&c->reader, json, "a piecewise curve must be an object, with 'points'");
  return json && kind == MYR_CURVE_PIECEWISE ? compile_points(c, json, clock, out) : MYR_OK;
}

static myr_status compile_consideration(myr_compiler *c, const myr_json *json, uint32_t clock,
                                        myr_consideration *out) {
  static const char *const keys[] = {"name", "input", "range", "curve", NULL};
  const myr_json *input, *range = myr_json_get(json, "range");
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require(&c->reader, json, "input", &input));
  MYR_TRY(myr_compile_expression(c, input, clock, &out->input));
  const myr_json *name = myr_json_get(json, "name");
  MYR_TRY(myr_read_name(&c->reader, name, &out->input_text));
  out->input_text = myr_text_of(c, name ? name : input);
  out->high = MYR_CODE_TRUE;
  if (range)
    MYR_TRY(compile_pair(c, range, "'range' must be [the input that counts as 0, that for 1]",
                         clock, &out->low, &out->high));
  if (range && out->low == out->high)
    return myr_reject(&c->reader, range, "the two ends of 'range' must differ");
  return compile_curve(c, myr_json_get(json, "curve"), clock, out);
}

myr_status myr_compile_scoring(myr_compiler *c, const myr_json *json, uint32_t clock,
                               const myr_compiled *node) {
  const myr_json *list = myr_json_get(json, "considerations");
  myr_bound_node *bound = myr_compiled_node(c, node);
  MYR_TRY(myr_compile_when(c, json, clock, node));
  MYR_TRY(myr_compile_amount(c, myr_json_get(json, "weight"), clock, &bound->weight));
  MYR_TRY(myr_expect(&c->reader, list, MYR_JSON_ARRAY));
  bound->part_count = list ? list->count : 0;
  myr_consideration *all = MYR_TAKE(&c->program->arena, myr_consideration, bound->part_count);
  if (!all)
    return myr_compiler_out_of_memory(c);
  bound->parts = all;
  MYR_JSON_EACH(entry, list) {
    MYR_TRY(compile_consideration(c, entry, clock, &all[entry->index]));
  }
  return MYR_OK;
}

static myr_status compile_option(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *utility) {
  static const char *const keys[] = {"name", "weight",   "considerations",  "do",
                                     "when", "cooldown", "for_each_target", NULL};
  myr_compiled option, action;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_open_entry(c, json, "option", MYR_NODE_OPTION, &scope, &option));
  MYR_TRY(myr_compile_scoring(c, json, scope.clock, &option));
  myr_bound_node *bound = myr_compiled_node(c, &option);
  MYR_TRY(myr_read_flag(c, myr_json_get(json, "for_each_target"), &bound->is_per_target));
  MYR_TRY(myr_compile_amount(c, myr_json_get(json, "cooldown"), scope.clock, &bound->amount));
  if (bound->amount != MYR_CODE_FALSE)
    myr_take_timer(c, &option, sizeof(myr_time));
  MYR_TRY(myr_compile_action(c, json, scope, &option, &action));
  myr_close_node(c, &option, utility);
  if (myr_compiled_node(c, &option)->is_per_target &&
      option.bytes_end - scope.offset > MYR_MAX_TARGET_BYTES)
    return myr_reject(&c->reader, json,
                      "the nodes of a for_each_target option may keep at most %d bytes a member",
                      MYR_MAX_TARGET_BYTES);
  return MYR_OK;
}

/* Options have bytes of their own, as a rival is tried while the running one keeps its state. */
myr_status myr_compile_utility(myr_compiler *c, const myr_json *json, myr_scope scope,
                               myr_compiled *out) {
  static const char *const keys[] = {"type", "name", "options", "margin", "commitment", NULL};
  const myr_json *options;
  myr_bound_node *bound = myr_compiled_node(c, out);
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require_entries(c, json, "options", MYR_JSON_ARRAY, MYR_MAX_NAMES, &options));
  MYR_TRY(myr_compile_amount(c, myr_json_get(json, "margin"), scope.clock, &bound->margin));
  MYR_TRY(myr_compile_amount(c, myr_json_get(json, "commitment"), scope.clock, &bound->amount));
  MYR_JSON_EACH(entry, options) {
    const myr_json *flag = myr_json_get(entry, "for_each_target");
    bound->is_per_target |= flag && flag->number != 0;
  }
  c->has_targets |= bound->is_per_target;
  myr_take_bytes(c, &scope, out,
                 sizeof(myr_utility_state) + (bound->is_per_target ? sizeof(uint64_t) : 0), 4);
  scope.watch = MYR_CODE_TRUE;
  MYR_JSON_EACH(entry, options) {
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    MYR_TRY(compile_option(c, entry, scope, out));
  }
  return MYR_OK;
}
