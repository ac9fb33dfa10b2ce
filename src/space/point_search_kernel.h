/* Here a lane is one child of a node. A point is a box whose corners are the same. */

/* Some boxes, with the centre of a search as the origin. */
typedef struct SIMD_NAME(child_boxes) {
  vf low[3], high[3];
} SIMD_NAME(child_boxes);

SIMD_FUNCTION MYR_FORCE_INLINE SIMD_NAME(child_boxes)
    SIMD_NAME(load_children)(const float low[3][MYR_FAN], const float high[3][MYR_FAN],
                             size_t first, const myr_vec3 *centre) {
  const vf from[3] = {vf_splat(centre->x), vf_splat(centre->y), vf_splat(centre->z)};
  SIMD_NAME(child_boxes) boxes;
  for (size_t axis = 0; axis < 3; axis++) {
    boxes.low[axis] = vf_sub(vf_load(low[axis] + first), from[axis]);
    boxes.high[axis] = vf_sub(vf_load(high[axis] + first), from[axis]);
  }
  return boxes;
}

/* It rounds as myr_distance3_squared does. */
SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(sum_of_squares)(const vf by_axis[3]) {
  return vf_add(vf_dot(by_axis[0], by_axis[1], by_axis[0], by_axis[1]),
                vf_mul(by_axis[2], by_axis[2]));
}

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(squared_gap)(const SIMD_NAME(child_boxes) * boxes) {
  vf gap[3], zero = vf_splat(0);
  for (size_t axis = 0; axis < 3; axis++)
    gap[axis] = vf_max(boxes->low[axis], vf_min(boxes->high[axis], zero));
  return SIMD_NAME(sum_of_squares)(gap);
}

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(far_side)(const SIMD_NAME(child_boxes) * boxes,
                                                      size_t axis) {
  return vf_max(vf_sub(vf_splat(0), boxes->low[axis]), boxes->high[axis]);
}

SIMD_FUNCTION MYR_FORCE_INLINE vm SIMD_NAME(is_on_blind_side)(const SIMD_NAME(child_boxes) * boxes,
                                                              const myr_blind_side *side) {
  vf margin = vf_mul(vf_add(SIMD_NAME(far_side)(boxes, 0), SIMD_NAME(far_side)(boxes, 2)),
                     vf_splat(MYR_BLIND_MARGIN));
  vm is_past[2];
  for (size_t line = 0; line < 2; line++) {
    vf x = vf_splat(side->normals[line].x), z = vf_splat(side->normals[line].z);
    is_past[line] =
        vf_less(margin, vf_add(vf_min(vf_mul(boxes->low[0], x), vf_mul(boxes->high[0], x)),
                               vf_min(vf_mul(boxes->low[2], z), vf_mul(boxes->high[2], z))));
  }
  return side->is_past_both ? vm_and(is_past[0], is_past[1]) : vm_or(is_past[0], is_past[1]);
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(measure_children)(const myr_tree_root *root,
                                                                uint32_t level, uint32_t number,
                                                                const myr_outward_search *search,
                                                                uint32_t keys[MYR_FAN]) {
  const myr_tree_node *node = level ? &root->levels[level - 1][number] : NULL;
  const myr_tree_leaf *leaf = level ? NULL : &root->leaves[number];
  float squares[MYR_FAN];
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES) {
    SIMD_NAME(child_boxes)
    boxes = SIMD_NAME(load_children)(level ? node->low : leaf->at, level ? node->high : leaf->at,
                                     first, &search->centre);
    vf squared = SIMD_NAME(squared_gap)(&boxes);
    if (search->blind_side)
      squared = vf_select(SIMD_NAME(is_on_blind_side)(&boxes, search->blind_side),
                          vf_splat(INFINITY), squared);
    vf_store(squares + first, squared);
  }
  make_child_keys(squares, keys);
}

/* Depth first, and the nearest child first. Level 0 is the leaves. */
SIMD_FUNCTION void SIMD_NAME(search_root)(const uint64_t *ids, const myr_tree_root *root,
                                          myr_outward_search *search) {
  uint32_t keys[MYR_TREE_LEVELS + 1][MYR_FAN], least[MYR_TREE_LEVELS + 1];
  uint32_t level = root->height, number = 0, last = last_key_within(search->reach);
  for (;; level--) {
    SIMD_NAME(measure_children)(root, level, number, search, keys[level]);
    for (least[level] = 0;;) {
      uint64_t key = next_child_key(keys[level], least[level]);
      if (key > last) {
        if (level++ == root->height)
          return;
        number /= MYR_FAN;
        continue;
      }
      uint32_t child = (uint32_t)key % MYR_FAN;
      least[level] = (uint32_t)key + 1;
      if (!level) {
        offer_child(ids, &root->leaves[number], child, search);
        last = last_key_within(search->reach);
        continue;
      }
      const myr_tree_node *node = &root->levels[level - 1][number];
      if (search->rules_out && search->rules_out(search, myr_child_point(node->low, child),
                                                 myr_child_point(node->high, child)))
        continue;
      number = number * MYR_FAN + child;
      break;
    }
  }
}

SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(count_in_leaf)(const myr_tree_leaf *leaf,
                                                                 const myr_vec3 *centre,
                                                                 float limit) {
  uint32_t within = 0;
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES) {
    SIMD_NAME(child_boxes) points = SIMD_NAME(load_children)(leaf->at, leaf->at, first, centre);
    within |= vm_bits(vf_at_most(SIMD_NAME(sum_of_squares)(points.low), vf_splat(limit))) << first;
  }
  return myr_count_bits(within);
}

SIMD_FUNCTION uint32_t SIMD_NAME(count_under)(const myr_tree_root *root, uint32_t level,
                                              uint32_t number, const myr_vec3 *centre,
                                              float limit) {
  if (!level)
    return SIMD_NAME(count_in_leaf)(&root->leaves[number], centre, limit);
  const myr_tree_node *node = &root->levels[level - 1][number];
  uint32_t met = 0, covered = 0, count = 0, each = 1U << level * MYR_FAN_BITS;
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES) {
    SIMD_NAME(child_boxes) boxes = SIMD_NAME(load_children)(node->low, node->high, first, centre);
    const vf furthest[3] = {SIMD_NAME(far_side)(&boxes, 0), SIMD_NAME(far_side)(&boxes, 1),
                            SIMD_NAME(far_side)(&boxes, 2)};
    met |= vm_bits(vf_at_most(SIMD_NAME(squared_gap)(&boxes), vf_splat(limit))) << first;
    covered |= vm_bits(vf_at_most(SIMD_NAME(sum_of_squares)(furthest), vf_splat(limit))) << first;
  }
  for (uint32_t left = covered; left; left &= left - 1)
    count += myr_min_u32(root->count - (number * MYR_FAN + myr_lowest_bit(left)) * each, each);
  for (uint32_t left = met & ~covered; left; left &= left - 1) {
    uint32_t child = number * MYR_FAN + myr_lowest_bit(left);
    count += level == 1 ? SIMD_NAME(count_in_leaf)(&root->leaves[child], centre, limit)
                        : SIMD_NAME(count_under)(root, level - 1, child, centre, limit);
  }
  return count;
}
