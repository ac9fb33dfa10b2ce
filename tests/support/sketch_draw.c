/* Drawing random brains, and writing them as JSON. */
#include "sketch.h"

static int below(uint64_t *seed, int count) {
  return (int)(next_random(seed) % (uint32_t)count);
}

/* `width` is how many tasks it may run at once. */
static int draw_node(sketch *s, uint64_t *seed, int depth, int width) {
  int index = s->count++;
  bool is_leaf = depth == 4 || s->count > SKETCH_NODES - 16 ||
                 (depth && below(seed, s->can_sleep ? 2 : 5) == 0);
  sketch_node node = {.amount = below(seed, 4), .style = below(seed, 4)};
  static const int leaves[] = {S_TASK, S_TASK, S_TASK, S_WAIT, S_CONDITION, S_CONDITION};
  static const int sleepers[] = {S_GUARD,    S_INVERT,   S_SUCCEED,  S_TIMEOUT, S_MACHINE,
                                 S_SEQUENCE, S_SEQUENCE, S_SELECTOR, S_SELECTOR};
  node.kind = is_leaf               ? leaves[below(seed, COUNT_OF(leaves))]
              : below(seed, 4) == 0 ? S_SEQUENCE + below(seed, 2)
                                    : S_GUARD + below(seed, S_KINDS - S_GUARD);
  if (s->can_sleep && !is_leaf)
    node.kind = sleepers[below(seed, COUNT_OF(sleepers))];
  node.kind = node.kind == S_PARALLEL && width < 2 ? S_SELECTOR : node.kind;
  node.count = is_leaf                               ? 0
               : node.kind < S_SEQUENCE              ? 1
               : node.kind == S_RANDOM || width == 2 ? 2
                                                     : 2 + below(seed, 2);
  node.count = node.kind >= S_PLAN ? 3 : node.count;
  for (int i = 0, first = below(seed, SKETCH_FACTS); i < SKETCH_CHILDREN; i++)
    node.facts[i] = (first + i) % SKETCH_FACTS;
  for (int i = 0; i < node.count; i++)
    node.children[i] =
        draw_node(s, seed, depth + 1, node.kind == S_PARALLEL ? width / node.count : width);
  s->nodes[index] = node;
  return index;
}

void draw_sketch(sketch *s, uint64_t seed) {
  s->count = 0;
  s->can_sleep = seed % 2;
  draw_node(s, &seed, 0, MYR_MAX_TRACKS);
}

static char text[1 << 15], *end;
#define ADD(...) (end += sprintf(end, __VA_ARGS__))

static void write_node(const sketch *s, int index);

static void write_do(const sketch *s, int child) {
  ADD("`do`: ");
  write_node(s, child);
}

/* State i goes on to the next by a fact, by time or by a result. The last has no way out. */
static void write_machine(const sketch *s, const sketch_node *n) {
  ADD("`any`: [{`when`: `f%d && !f%d`, `to`: `s0`}], `states`: {", n->facts[2], n->facts[0]);
  for (int i = 0; i < n->count; i++) {
    ADD("`s%d`: {", i);
    if (i + 1 < n->count)
      ADD("`transitions`: [{`on`: `%s`, `to`: `s%d`}, {`when`: `f%d && state_time >= %d`, `to`: "
          "`s%d`}], ",
          n->style % 2 ? "failed" : "succeeded", i + 1, n->facts[i], n->amount, i + n->style / 2);
    write_do(s, n->children[i]);
    ADD("},");
  }
  ADD("}");
}

static void write_utility(const sketch *s, const sketch_node *n) {
  ADD("`margin`: %d, `commitment`: %d, `options`: [", n->style % 2, n->amount);
  for (int i = 0; i < n->count; i++) {
    ADD("{`weight`: `1 + 2 * f%d + %d`, `when`: `f%d || f%d`, `cooldown`: %d, ", n->facts[i], i,
        n->facts[(i + 1) % 3], n->facts[(i + 2) % 3], i == 1 ? n->style / 2 * 2 : 0);
    write_do(s, n->children[i]);
    ADD("},");
  }
  ADD("]");
}

/* The goal is the first fact: straight there at a cost that varies, or by way of the second. */
static void write_plan(const sketch *s, const sketch_node *n) {
  const int *f = n->facts;
  ADD("`goals`: [{`want`: {`f%d`: true}}], `actions`: [", f[0]);
  ADD("{`gives`: {`f%d`: true}, `cost`: `1.5 + f%d`, ", f[0], f[2]);
  write_do(s, n->children[0]);
  ADD("}, {`gives`: {`f%d`: true}, ", f[1]);
  write_do(s, n->children[1]);
  ADD("}, {`needs`: {`f%d`: true}, `gives`: {`f%d`: true}, ", f[1], f[0]);
  write_do(s, n->children[2]);
  ADD("}]");
}

static void write_htn(const sketch *s, const sketch_node *n) {
  const int *f = n->facts;
  ADD("`network`: {`top`: {`methods`: [{`when`: `f%d`, `steps`: [`p0`]}, {`steps`: [`p2`, `p0`]},"
      "{`steps`: [`p1`, `p2`]}]}, `p0`: {`when`: `f%d`, ",
      f[0], f[2]);
  write_do(s, n->children[0]);
  ADD("}, `p1`: {`sets`: {`f%d`: true}, ", f[1]);
  write_do(s, n->children[1]);
  ADD("}, `p2`: {`when`: `f%d`, ", f[1]);
  write_do(s, n->children[2]);
  ADD("}}");
}

static void write_node(const sketch *s, int index) {
  static const char *const types[] = {"work",     "wait",     "condition", "guard",   "invert",
                                      "succeed",  "repeat",   "retry",     "timeout", "cooldown",
                                      "sequence", "selector", "parallel",  "random",  "machine",
                                      "utility",  "plan",     "htn"};
  static const char *const policies[] = {"", "", "`succeed`: `one`, ",
                                         "`succeed`: `one`, `fail`: `all`, "};
  const sketch_node *n = &s->nodes[index];
  ADD("{`type`: `%s`, `name`: `n%d`, ", types[n->kind], index);
  if (n->kind == S_WAIT || n->kind == S_TIMEOUT || n->kind == S_COOLDOWN)
    ADD("`seconds`: %d, ", n->amount);
  if (n->kind == S_CONDITION || n->kind == S_GUARD)
    ADD("`when`: `%sf%d`, ", n->style % 2 ? "!" : "", n->facts[0]);
  if ((n->kind == S_REPEAT || n->kind == S_RETRY) && n->style)
    ADD("`times`: %d, ", n->amount);
  if (n->kind == S_SEQUENCE || n->kind == S_SELECTOR)
    ADD("`reactive`: %s, ", n->style % 2 ? "true" : "false");
  if (n->kind == S_RANDOM) /* which leaves nothing to chance */
    ADD("`weights`: [`f%d`, `1 - f%d`], ", n->facts[0], n->facts[0]);
  ADD("%s", n->kind == S_PARALLEL ? policies[n->style] : "");
  if (n->kind >= S_SEQUENCE && n->kind <= S_RANDOM) {
    ADD("`children`: [");
    for (int i = 0; i < n->count; i++) {
      write_node(s, n->children[i]);
      ADD(",");
    }
    ADD("]");
  } else if (n->kind >= S_MACHINE) {
    static void (*const writers[])(const sketch *, const sketch_node *) = {
        write_machine, write_utility, write_plan, write_htn};
    writers[n->kind - S_MACHINE](s, n);
  } else if (n->count) {
    write_do(s, n->children[0]);
  }
  ADD("}");
}

const char *write_sketch(const sketch *s) {
  end = text;
  ADD("{`facts`: {`f0`: 0, `f1`: 0, `f2`: 0, `f3`: 0}, `root`: ");
  write_node(s, 0);
  ADD("}");
  return text;
}
