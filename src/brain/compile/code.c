/* Adding instructions to a program: constants are folded and equal instructions shared. */
#include "base/hash.h"
#include "brain/compiler.h"
#include "brain/evaluate.h"

#include <string.h>

static uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/* The table holds indices plus one. */
static uint32_t *shared_code_entry(const myr_compiler *c, const myr_instruction *wanted) {
  uint64_t hash = myr_mix(myr_mix(wanted->op, bits_of(wanted->constant)),
                          (uint64_t)wanted->a << 32 | wanted->b);
  for (uint32_t at = (uint32_t)hash;; at++) {
    uint32_t *entry = &c->code_table[at & (c->code_table_size - 1)];
    if (!*entry)
      return entry;
    const myr_instruction *found = &c->program->code[*entry - 1];
    if (found->op == wanted->op && found->a == wanted->a && found->b == wanted->b &&
        bits_of(found->constant) == bits_of(wanted->constant))
      return entry;
  }
}

static bool make_room_for_code(myr_compiler *c) {
  myr_program *program = c->program;
  myr_instruction *code = myr_arena_grow(&c->scratch, program->code, program->code_count,
                                         &c->code_capacity, sizeof *code);
  if (!code || c->scratch.failed)
    return false;
  program->code = code;
  if (c->code_table_size >= c->code_capacity * 2)
    return true;
  c->code_table_size = myr_power_of_two(c->code_capacity * 2);
  c->code_table = MYR_TAKE(&c->scratch, uint32_t, c->code_table_size);
  for (uint32_t i = 0; c->code_table && i < program->code_count; i++)
    *shared_code_entry(c, &code[i]) = i + 1;
  return c->code_table != NULL;
}

static uint32_t intern(myr_compiler *c, myr_instruction instruction) {
  c->emitted++;
  if (!make_room_for_code(c))
    return MYR_CODE_FALSE;
  uint32_t *entry = shared_code_entry(c, &instruction);
  if (!*entry) {
    c->program->code[c->program->code_count++] = instruction;
    *entry = c->program->code_count;
  }
  return *entry - 1;
}

uint32_t myr_emit_constant(myr_compiler *c, float value) {
  return intern(c, (myr_instruction){MYR_OP_CONSTANT, 0, 0, value, 1, 1, 1, false, 0});
}

/* Only watches have the other two that read a moment, and those are evaluated before a decision. */
static uint8_t read_by_leaf(const myr_compiler *c, myr_opcode op, uint32_t a) {
  if (op == MYR_OP_FACT && !c->scratch.failed && !c->program->arena.failed) /* or it is not there */
    return c->program->code[c->program->calls[a].number].reads;
  return op == MYR_OP_AGE ? MYR_READS_CLOCK : op == MYR_OP_READY ? MYR_READS_TIMER : 0;
}

uint32_t myr_emit(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b) {
  if (op < MYR_OP_ADD || op == MYR_OP_DUE)
    return intern(c, (myr_instruction){op, a, 0, 0, 1, 1, 1, false, read_by_leaf(c, op, a)});
  const myr_instruction *left = &c->program->code[a], *right = &c->program->code[b];
  if (left->op == MYR_OP_CONSTANT && right->op == MYR_OP_CONSTANT)
    return myr_emit_constant(c, myr_apply(op, left->constant, right->constant));
  /* These follow how evaluate_block.c uses its columns. */
  uint32_t temporaries =
      myr_max_u32(left->temporaries, right->temporaries + (op < MYR_OP_AND ? 1U : 0U));
  temporaries = myr_max_u32(temporaries, op < MYR_OP_LESS ? 3 : 1);
  uint32_t height = myr_max_u32(left->height, right->height) + 1;
  uint32_t cost = myr_min_u32(left->cost + right->cost + 1, MYR_MAX_EXPRESSION_COST + 1);
  return intern(c, (myr_instruction){op, a, b, 0, cost, (uint16_t)height, (uint16_t)temporaries,
                                     false, left->reads | right->reads});
}

bool myr_code_is_within_limits(const myr_compiler *c, uint32_t code) {
  const myr_instruction *instruction = &c->program->code[code];
  return instruction->cost <= MYR_MAX_EXPRESSION_COST &&
         instruction->height <= MYR_MAX_EXPRESSION_HEIGHT;
}

/* `ready` of a running node may be true within a decision, and false before and after it. */
static bool suits_a_watch(const myr_compiler *c, uint32_t code) {
  const myr_instruction *instruction = &c->program->code[code];
  return myr_suits_a_block(instruction) && !(instruction->reads & MYR_READS_TIMER);
}

/* The result is only ever tested for truth, so a constant operand can be dropped. */
static uint32_t emit_logic(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b) {
  uint32_t neutral = op == MYR_OP_AND ? MYR_CODE_TRUE : MYR_CODE_FALSE;
  if (a == neutral || b == neutral)
    return a == neutral ? b : a;
  if (a <= MYR_CODE_TRUE || b <= MYR_CODE_TRUE)
    return myr_min_u32(a, b);
  return myr_emit(c, op, a, b);
}

uint32_t myr_emit_watch(myr_compiler *c, uint32_t a, uint32_t b) {
  uint32_t either = emit_logic(c, MYR_OP_OR, a, b);
  return suits_a_watch(c, either) ? either : MYR_CODE_TRUE;
}

uint32_t myr_emit_sure(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b) {
  uint32_t code = emit_logic(c, op, a, b);
  return suits_a_watch(c, code) ? code : MYR_CODE_FALSE;
}

uint32_t myr_emit_not(myr_compiler *c, uint32_t code) {
  const myr_instruction *instruction = &c->program->code[code];
  return instruction->op == MYR_OP_NOT ? instruction->a
                                       : myr_emit(c, MYR_OP_NOT, code, MYR_CODE_FALSE);
}
