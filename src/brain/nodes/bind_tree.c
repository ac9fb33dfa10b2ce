/* Compiling composites, conditions and decorators. */
#include "brain/compiler.h"

/* A reactive node leaves its running child as soon as an earlier one might not go on, and tries the
 * earlier ones while the later keeps its bytes. */
myr_status myr_compile_in_order(myr_compiler *c, const myr_json *json, myr_scope scope,
                                myr_compiled *out) {
  static const char *const keys[] = {"type", "name", "children", "reactive", NULL};
  const myr_json *children;
  bool is_reactive = false, is_sequence = myr_compiled_node(c, out)->kind == MYR_NODE_SEQUENCE;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require_entries(c, json, "children", MYR_JSON_ARRAY, MYR_MAX_NODES, &children));
  MYR_TRY(myr_read_flag(c, myr_json_get(json, "reactive"), &is_reactive));
  myr_compiled_node(c, out)->is_reactive = is_reactive;
  myr_take_bytes(c, &scope, out, sizeof(uint16_t), sizeof(uint16_t));
  uint32_t all_go_on = MYR_CODE_TRUE, one_stops = MYR_CODE_FALSE, outer_watch = scope.watch;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    if (is_reactive) {
      scope.offset = out->bytes_end;
      scope.watch = myr_emit_watch(c, outer_watch, myr_emit_not(c, all_go_on));
    }
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
    uint32_t stops =
        myr_emit_sure(c, MYR_OP_AND, all_go_on, is_sequence ? child.fails : child.succeeds);
    one_stops = myr_emit_sure(c, MYR_OP_OR, one_stops, stops);
    all_go_on = myr_emit_sure(c, MYR_OP_AND, all_go_on, is_sequence ? child.succeeds : child.fails);
  }
  out->succeeds = is_sequence ? all_go_on : one_stops;
  out->fails = is_sequence ? one_stops : all_go_on;
  return MYR_OK;
}

static myr_status read_policy(myr_compiler *c, const myr_json *json, const myr_compiled *out) {
  static const char *const counts[] = {"all", "one", NULL};
  const myr_json *fail = myr_json_get(json, "fail");
  uint32_t succeeds_on_one = false, fails_on_one = true;
  MYR_TRY(myr_read_choice(&c->reader, myr_json_get(json, "succeed"), counts, &succeeds_on_one));
  MYR_TRY(myr_read_choice(&c->reader, fail, counts, &fails_on_one));
  if (!succeeds_on_one && !fails_on_one)
    return myr_reject(&c->reader, fail,
                      "when all must succeed, one failure settles it: add \"succeed\": \"one\", or "
                      "wrap the children that may fail in 'succeed'");
  myr_compiled_node(c, out)->needs_one = succeeds_on_one;
  myr_compiled_node(c, out)->bears_all = !fails_on_one;
  return MYR_OK;
}

myr_status myr_compile_parallel(myr_compiler *c, const myr_json *json, myr_scope scope,
                                myr_compiled *out) {
  static const char *const keys[] = {"type", "name", "children", "succeed", "fail", NULL};
  const myr_json *children;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require_entries(c, json, "children", MYR_JSON_ARRAY, MYR_MAX_NODES, &children));
  MYR_TRY(read_policy(c, json, out));
  myr_take_bytes(c, &scope, out, children->count, 1);
  scope.watch = MYR_CODE_TRUE;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    scope.track = out->tracks_end;
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
  }
  return MYR_OK;
}

myr_status myr_compile_random(myr_compiler *c, const myr_json *json, myr_scope scope,
                              myr_compiled *out) {
  static const char *const keys[] = {"type", "name", "children", "weights", NULL};
  const myr_json *children, *weights = myr_json_get(json, "weights");
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(
      myr_require_entries(c, json, "children", MYR_JSON_ARRAY, MYR_MAX_RANDOM_CHILDREN, &children));
  MYR_TRY(myr_expect(&c->reader, weights, MYR_JSON_ARRAY));
  if (weights && weights->count != children->count)
    return myr_reject(&c->reader, weights, "there are %u weights for %u children", weights->count,
                      children->count);
  myr_take_bytes(c, &scope, out, sizeof(uint16_t), sizeof(uint16_t));
  const myr_json *weight = weights ? weights->first : NULL;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
    MYR_TRY(myr_compile_amount(c, weight, scope.clock, &myr_compiled_node(c, &child)->weight));
    weight = weight ? weight->next : NULL;
  }
  return MYR_OK;
}

static myr_status require_when(myr_compiler *c, const myr_json *json, uint32_t clock,
                               myr_compiled *out) {
  const myr_json *when;
  MYR_TRY(myr_require(&c->reader, json, "when", &when));
  MYR_TRY(myr_compile_when(c, json, clock, out));
  uint32_t code = myr_compiled_node(c, out)->when;
  out->succeeds = myr_emit_sure(c, MYR_OP_OR, MYR_CODE_FALSE, code);
  out->fails = myr_emit_sure(c, MYR_OP_OR, MYR_CODE_FALSE, myr_emit_not(c, code));
  return MYR_OK;
}

myr_status myr_compile_condition(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *out) {
  static const char *const keys[] = {"type", "name", "when", NULL};
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  return require_when(c, json, scope.clock, out);
}

/* Reads the decorator's own key, and adds what it needs to the scope. */
static myr_status open_decorator(myr_compiler *c, const myr_json *json, myr_scope *scope,
                                 myr_compiled *out) {
  myr_node_kind kind = myr_compiled_node(c, out)->kind;
  bool is_loop = kind == MYR_NODE_REPEAT || kind == MYR_NODE_RETRY;
  bool is_timed = kind == MYR_NODE_COOLDOWN || kind == MYR_NODE_TIMEOUT;
  const char *own = is_loop                  ? "times"
                    : is_timed               ? "seconds"
                    : kind == MYR_NODE_GUARD ? "when"
                                             : NULL;
  const char *const keys[] = {"type", "name", "do", own, NULL};
  const myr_json *amount = is_loop ? myr_json_get(json, own) : NULL;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  if (is_timed)
    MYR_TRY(myr_require(&c->reader, json, own, &amount));
  myr_compiled_node(c, out)->amount = MYR_NONE;
  MYR_TRY(myr_compile_amount(c, amount, scope->clock, &myr_compiled_node(c, out)->amount));
  if (is_loop) {
    myr_take_bytes(c, scope, out, sizeof(myr_loop_state), 4);
  } else if (kind == MYR_NODE_COOLDOWN) {
    myr_take_timer(c, out, sizeof(myr_time));
  } else if (kind == MYR_NODE_TIMEOUT) {
    myr_take_bytes(c, scope, out, sizeof(myr_time), 4);
    uint32_t is_due = myr_emit(c, MYR_OP_DUE, myr_compiled_node(c, out)->offset, 0);
    scope->watch = myr_emit_watch(c, scope->watch, is_due);
  } else if (kind == MYR_NODE_GUARD) {
    MYR_TRY(require_when(c, json, scope->clock, out));
    scope->watch = myr_emit_watch(c, scope->watch, myr_emit_not(c, out->succeeds));
  }
  return MYR_OK;
}

myr_status myr_compile_decorator(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *out) {
  const myr_json *action;
  myr_compiled child;
  MYR_TRY(open_decorator(c, json, &scope, out));
  MYR_TRY(myr_require(&c->reader, json, "do", &action));
  MYR_TRY(myr_compile_node(c, action, scope, out, &child));
  switch (myr_compiled_node(c, out)->kind) {
  case MYR_NODE_INVERT:
    out->fails = child.succeeds;
    out->succeeds = child.fails;
    break;
  case MYR_NODE_SUCCEED:
    out->succeeds = myr_emit_sure(c, MYR_OP_OR, child.succeeds, child.fails);
    break;
  case MYR_NODE_TIMEOUT:
    out->fails = child.fails;
    out->succeeds = child.succeeds;
    break;
  case MYR_NODE_GUARD:
    out->fails = myr_emit_sure(c, MYR_OP_OR, out->fails, child.fails);
    out->succeeds = myr_emit_sure(c, MYR_OP_AND, out->succeeds, child.succeeds);
    break;
  default: break;
  }
  return MYR_OK;
}
