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

/* Level 0 is the leaves. */
SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(open_children)(open_node *open,
                                                             const myr_tree_root *root,
                                                             uint32_t level, uint32_t number,
                                                             const myr_vec3 *centre) {
  const myr_tree_node *node = level ? &root->levels[level - 1][number] : NULL;
  const myr_tree_leaf *leaf = level ? NULL : &root->leaves[number];
  const float(*low)[MYR_FAN] = level ? node->low : leaf->at,
        (*high)[MYR_FAN] = level ? node->high : leaf->at;
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES) {
    SIMD_NAME(child_boxes) boxes = SIMD_NAME(load_children)(low, high, first, centre);
    vf_store(open->squares + first, SIMD_NAME(squared_gap)(&boxes));
  }
  open->low = low;
  open->high = high;
  open->shadows_seen = 0;
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(close_child)(open_node *open, uint32_t child) {
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES)
    vf_store(open->squares + first,
             vf_add(vf_load(open->squares + first), vf_load(strike_out + MYR_FAN - child + first)));
}

/* As myr_least_along. */
SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(least_along)(const SIMD_NAME(child_boxes) * boxes,
                                                         myr_vec2 normal) {
  vf x = vf_splat(normal.x), z = vf_splat(normal.z);
  return vf_add(vf_min(vf_mul(boxes->low[0], x), vf_mul(boxes->high[0], x)),
                vf_min(vf_mul(boxes->low[2], z), vf_mul(boxes->high[2], z)));
}

/* Closes those that lie in a shadow that has come since it last did this. */
SIMD_FUNCTION void SIMD_NAME(close_shadowed)(open_node *open, const myr_outward_search *search) {
  const myr_shadows *all = search->shadows;
  const uint32_t count = myr_min_u32(all->added - open->shadows_seen, MYR_MOST_SHADOWS);
  const vf zero = vf_splat(0), limit = vf_splat(myr_squared_reach(search->reach));
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES) {
    vf squares = vf_load(open->squares + first);
    if (!vm_bits(vf_at_most(squares, limit)))
      continue;
    SIMD_NAME(child_boxes)
    boxes = SIMD_NAME(load_children)(open->low, open->high, first, &search->centre);
    for (uint32_t i = 1; i <= count; i++) {
      const myr_shadow *s = &all->list[(all->added - i) % MYR_MOST_SHADOWS];
      vf between = vf_min(SIMD_NAME(least_along)(&boxes, s->sides[0]),
                          SIMD_NAME(least_along)(&boxes, s->sides[1]));
      vm is_beyond = vf_less(vf_splat(s->depth), SIMD_NAME(least_along)(&boxes, s->outwards));
      squares = vf_select(vm_and(vf_less(zero, between), is_beyond), vf_splat(INFINITY), squares);
    }
    vf_store(open->squares + first, squares);
  }
  open->shadows_seen = all->added;
}

/* The nearest that is within `limit`, and of equals the first. MYR_FAN if there is none. */
SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(nearest_child)(const open_node *open,
                                                                 float limit) {
  vf least = vf_load(open->squares);
  for (size_t first = SIMD_LANES; first < MYR_FAN; first += SIMD_LANES)
    least = vf_min(least, vf_load(open->squares + first));
  if (!vm_bits(vf_at_most(least, vf_splat(limit))))
    return MYR_FAN;
  least = vf_least(least);
  uint32_t nearest = 0;
  for (size_t first = 0; first < MYR_FAN; first += SIMD_LANES)
    nearest |= vm_bits(vf_equal(vf_load(open->squares + first), least)) << first;
  return myr_lowest_bit(nearest);
}

/* It starts in leaf `number`, with all the nodes above that open, so that it soon has a short
 * reach. From there it goes depth first, and to the nearest child first. */
SIMD_FUNCTION void SIMD_NAME(search_root)(const myr_tree_root *root, uint32_t number,
                                          myr_outward_search *search) {
  open_node path[MYR_TREE_LEVELS + 1];
  float limit = myr_squared_reach(search->reach);
  SIMD_NAME(open_children)(path, root, 0, number, &search->centre);
  for (uint32_t level = 1, below = number; level <= root->height; level++, below /= MYR_FAN) {
    SIMD_NAME(open_children)(&path[level], root, level, below / MYR_FAN, &search->centre);
    SIMD_NAME(close_child)(&path[level], below % MYR_FAN);
  }
  for (uint32_t level = 0; level <= root->height;) {
    open_node *open = &path[level];
    if (search->shadows && search->shadows->added != open->shadows_seen)
      SIMD_NAME(close_shadowed)(open, search);
    uint32_t child = SIMD_NAME(nearest_child)(open, limit);
    if (child == MYR_FAN) {
      level++;
      number /= MYR_FAN;
      continue;
    }
    SIMD_NAME(close_child)(open, child);
    if (level) {
      number = number * MYR_FAN + child;
      SIMD_NAME(open_children)(open - 1, root, --level, number, &search->centre);
    } else {
      offer_child(root->source.ids, &root->leaves[number], child, search);
      limit = myr_squared_reach(search->reach);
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
