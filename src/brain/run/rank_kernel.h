/* Scoring and ranking one candidate for a block of members, as scoring.c does for one. */

#define VALUES_AT(column, i) vf_load((column).values + ((i) & (column).index_mask))

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(clamp_from_zero)(vf value, float high) {
  return vf_min(vf_max(value, vf_splat(0)), vf_splat(high));
}

SIMD_FUNCTION void SIMD_NAME(take_weights)(standings *s, myr_values weights) {
  for (size_t i = 0, count = s->count; i < count; i += SIMD_LANES)
    vf_store(s->score + i, SIMD_NAME(clamp_from_zero)(VALUES_AT(weights, i), MYR_VERY_LARGE));
}

/* Gives a score of 0 to those for whom the candidate can no longer win, and the others as a mask.
 */
SIMD_FUNCTION void SIMD_NAME(find_hopeful)(standings *s, float node, myr_mask *hopeful) {
  for (size_t first = 0, count = s->count; first < count; first += 64) {
    uint64_t word = 0;
    for (size_t i = 0; i < 64; i += SIMD_LANES) {
      vm is_current = vf_equal(vf_load(s->current + first + i), vf_splat(node));
      vf score = vf_load(s->score + first + i);
      vm may_win =
          vf_at_most(vf_select(is_current, vf_splat(FLT_MIN), vf_load(s->rank + first + i)), score);
      vf_store(s->score + first + i, vf_keep(may_win, score));
      word |= (uint64_t)vm_bits(may_win) << i;
    }
    hopeful->words[first / 64] &= word;
  }
}

SIMD_FUNCTION void SIMD_NAME(place_in_range)(standings *s, const myr_values operands[3]) {
  myr_values inputs = operands[0], lows = operands[1], highs = operands[2];
  vf zero = vf_splat(0), one = vf_splat(1);
  for (size_t i = 0, count = s->count; i < count; i += SIMD_LANES) {
    vf input = VALUES_AT(inputs, i), low = VALUES_AT(lows, i);
    vf span = vf_sub(VALUES_AT(highs, i), low);
    vm is_step = vf_equal(span, zero);
    vf along = vf_div(vf_sub(input, low), vf_select(is_step, one, span));
    vf_store(s->factor + i, vf_select(is_step, vf_keep(vf_at_most(low, input), one),
                                      SIMD_NAME(clamp_from_zero)(along, 1)));
    vf_store(s->score + i, vf_keep(vf_equal(input, input), vf_load(s->score + i)));
  }
}

SIMD_FUNCTION void SIMD_NAME(multiply_scores)(standings *s, float share) {
  vf one = vf_splat(1);
  for (size_t i = 0, count = s->count; i < count; i += SIMD_LANES) {
    vf y = vf_load(s->factor + i);
    vf made_up = vf_add(y, vf_mul(vf_mul(vf_sub(one, y), vf_splat(share)), y));
    vf_store(s->score + i, vf_mul(vf_load(s->score + i), vf_min(made_up, one)));
  }
}

SIMD_FUNCTION MYR_FORCE_INLINE vm SIMD_NAME(ranks_above)(vf rank, vf order, vf other_rank,
                                                         vf other_order) {
  return vm_or(vf_less(other_rank, rank),
               vm_and(vf_equal(rank, other_rank), vf_less(order, other_order)));
}

SIMD_FUNCTION void SIMD_NAME(keep_best)(standings *s, float node) {
  bool has_previous = s->has_previous;
  for (size_t i = 0, count = s->count; i < count; i += SIMD_LANES) {
    vf score = vf_load(s->score + i);
    vm is_kept =
        vm_and(vf_equal(vf_load(s->current + i), vf_splat(node)), vf_less(vf_splat(0), score));
    vf rank = vf_add(score, vf_keep(is_kept, vf_load(s->bonus + i)));
    vf order = vf_select(is_kept, vf_splat(0), vf_splat(node));
    vf best_rank = vf_load(s->rank + i), best_order = vf_load(s->order + i);
    vm wins = SIMD_NAME(ranks_above)(rank, order, best_rank, best_order);
    if (has_previous)
      wins = vm_and(wins, SIMD_NAME(ranks_above)(vf_load(s->previous_rank + i),
                                                 vf_load(s->previous_order + i), rank, order));
    vf_store(s->rank + i, vf_select(wins, rank, best_rank));
    vf_store(s->order + i, vf_select(wins, order, best_order));
  }
}

/* Those who have the same running candidate as the member at `index`, and the same best. */
SIMD_FUNCTION void SIMD_NAME(find_alike)(const standings *s, uint32_t index, myr_mask *alike) {
  vf current = vf_splat(s->current[index]), order = vf_splat(s->order[index]);
  for (size_t first = 0, count = s->count; first < count; first += 64) {
    uint64_t word = 0;
    for (size_t i = 0; i < 64; i += SIMD_LANES)
      word |= (uint64_t)vm_bits(vm_and(vf_equal(vf_load(s->current + first + i), current),
                                       vf_equal(vf_load(s->order + first + i), order)))
              << i;
    alike->words[first / 64] &= word;
  }
}

#undef VALUES_AT
