/* Compiling the considerations and curves that score an option or a goal. */
#include "brain/compiler.h"
#include "brain/utility.h"

static const myr_key_def invert_key = {
    .name = "invert", .type = MYR_KEY_FLAG, .has_default = true, .help = "Gives 1 - y."};
static const myr_key_def slope_key = {.name = "slope",
                                      .type = MYR_KEY_NUMBER,
                                      .has_default = true,
                                      .default_value = 1,
                                      .help = "Scales y."};
static const myr_key_def x_shift_key = {.name = "x_shift",
                                        .type = MYR_KEY_NUMBER,
                                        .has_default = true,
                                        .help = "Moves the curve right."};
static const myr_key_def y_shift_key = {
    .name = "y_shift", .type = MYR_KEY_NUMBER, .has_default = true, .help = "Moves the curve up."};
static const myr_key_def exponent_key = {.name = "exponent",
                                         .type = MYR_KEY_NUMBER,
                                         .has_default = true,
                                         .default_value = 2,
                                         .help = "The power of x."};
static const myr_key_def steepness_key = {.name = "steepness",
                                          .type = MYR_KEY_NUMBER,
                                          .has_default = true,
                                          .default_value = 10,
                                          .help = "How sharply it turns."};
static const myr_key_def midpoint_key = {.name = "midpoint",
                                         .type = MYR_KEY_NUMBER,
                                         .has_default = true,
                                         .default_value = 0.5F,
                                         .help = "The middle of the S."};
static const myr_key_def threshold_key = {.name = "threshold",
                                          .type = MYR_KEY_NUMBER,
                                          .has_default = true,
                                          .default_value = 0.5F,
                                          .help = "The x at which it rises."};
static const myr_key_def points_key = {.name = "points",
                                       .type = MYR_KEY_PAIR,
                                       .shape = MYR_LIST,
                                       .is_required = true,
                                       .least = 1,
                                       .most = MYR_MAX_CURVE_POINTS,
                                       .help = "Each is [x, y], in rising x from 0 to 1."};

/* After "invert", each has its keys in the order of myr_consideration.shape. */
static const myr_form linear_curve = {
    .type = "linear",
    .help = "slope * (x - x_shift) + y_shift",
    .keys = {&invert_key, &slope_key, &x_shift_key, &y_shift_key}};
static const myr_form polynomial_curve = {
    .type = "polynomial",
    .help = "slope * (x - x_shift)^exponent + y_shift",
    .keys = {&invert_key, &slope_key, &x_shift_key, &y_shift_key, &exponent_key}};
static const myr_form logistic_curve = {.type = "logistic",
                                        .help = "1 / (1 + e^(steepness * (midpoint - x)))",
                                        .keys = {&invert_key, &steepness_key, &midpoint_key}};
static const myr_form logit_curve = {.type = "logit",
                                     .help = "midpoint + ln(x / (1 - x)) / steepness",
                                     .keys = {&invert_key, &steepness_key, &midpoint_key}};
static const myr_form step_curve = {.type = "step",
                                    .help = "1 from the threshold on, and 0 before it.",
                                    .keys = {&invert_key, &threshold_key}};
static const myr_form piecewise_curve = {
    .type = "piecewise",
    .help = "Straight lines between the points, and level beyond them.",
    .keys = {&invert_key, &points_key}};
/* By myr_curve_kind. */
static const myr_form *const curve_forms[] = {&linear_curve, &polynomial_curve, &logistic_curve,
                                              &logit_curve,  &step_curve,       &piecewise_curve,
                                              NULL};

static const myr_key_def input_name_key = {
    .name = "name", .type = MYR_KEY_NAME, .help = "Shown in place of the input."};
static const myr_key_def input_key = {
    .name = "input", .type = MYR_KEY_NUMBER, .is_required = true, .help = "The value to score."};
static const myr_key_def input_range_key = {
    .name = "range",
    .type = MYR_KEY_RANGE,
    .help = "The inputs that count as 0 and as 1. Default [0, 1]."};
static const myr_key_def curve_key = {
    .name = "curve",
    .type = MYR_KEY_VARIANT_OR_TYPE,
    .forms = curve_forms,
    .help = "Turns a place in the range into a score from 0 to 1. Default linear."};
static const myr_form consideration_form = {
    .type = "consideration",
    .help = "Scores one input from 0 to 1.",
    .keys = {&input_name_key, &input_key, &input_range_key, &curve_key}};

const myr_key_def myr_applies_key = {
    .name = "when", .type = MYR_KEY_NUMBER, .help = "While this is false, it cannot be chosen."};
const myr_key_def myr_weight_key = {.name = "weight",
                                    .type = MYR_KEY_AMOUNT,
                                    .has_default = true,
                                    .default_value = 1,
                                    .help = "Multiplies the score."};
const myr_key_def myr_considerations_key = {.name = "considerations",
                                            .type = MYR_KEY_OBJECT,
                                            .form = &consideration_form,
                                            .shape = MYR_LIST,
                                            .help =
                                                "Multiplied, with compensation for their number."};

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
  MYR_TRY(myr_require_entries(c, curve, &points_key, &points));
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
  const char *types[MYR_COUNT_OF(curve_forms)] = {NULL};
  for (uint32_t i = 0; curve_forms[i]; i++)
    types[i] = curve_forms[i]->type;
  MYR_TRY(myr_read_choice(&c->reader, type, types, &kind));
  out->curve = (myr_curve_kind)kind;
  const char *keys[MYR_MAX_FORM_KEYS + 2] = {"type"};
  myr_list_keys(curve_forms[kind], keys + 1);
  if (is_object)
    MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  const myr_key_def *const *shape = curve_forms[kind]->keys + 1;
  for (uint32_t i = 0; kind != MYR_CURVE_PIECEWISE && shape[i]; i++) {
    const myr_json *value = myr_json_get(json, shape[i]->name);
    out->shape[i] = myr_emit_constant(c, shape[i]->default_value);
    if (value)
      MYR_TRY(myr_compile_expression(c, value, clock, &out->shape[i]));
  }
  MYR_TRY(myr_read_flag(c, json, &invert_key, &out->is_inverted));
  out->is_straight =
      kind == MYR_CURVE_LINEAR && !out->is_inverted && out->shape[MYR_SLOPE] == MYR_CODE_TRUE &&
      out->shape[MYR_X_SHIFT] == MYR_CODE_FALSE && out->shape[MYR_Y_SHIFT] == MYR_CODE_FALSE;
  if (json && !is_object && kind == MYR_CURVE_PIECEWISE)
    return myr_reject(&c->reader, json, "a piecewise curve must be an object, with 'points'");
  return json && kind == MYR_CURVE_PIECEWISE ? compile_points(c, json, clock, out) : MYR_OK;
}

static myr_status compile_consideration(myr_compiler *c, const myr_json *json, uint32_t clock,
                                        myr_consideration *out) {
  const myr_json *input, *range = myr_json_get(json, "range");
  MYR_TRY(myr_expect_form(c, json, &consideration_form));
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
  MYR_TRY(myr_compile_number(c, json, &myr_weight_key, clock, &bound->weight));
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
