/* Attitudes for SIMD_LANES flyers at a time. */

#define EACH_AXIS for (uint32_t axis = 0; axis < 3; axis++)

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(dot)(const vf *a, const vf *b) {
  return vf_add(vf_dot(a[0], a[2], b[0], b[2]), vf_mul(a[1], b[1]));
}

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(cross)(const vf *a, const vf *b, uint32_t axis) {
  uint32_t next = (axis + 1) % 3, last = (axis + 2) % 3;
  return vf_sub(vf_mul(a[next], b[last]), vf_mul(a[last], b[next]));
}

/* One that is shorter than `least` becomes `otherwise`. */
SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(make_unit)(vf *v, float least, const vf *otherwise) {
  vf length = vf_sqrt(SIMD_NAME(dot)(v, v));
  vf inverse = vf_div(vf_splat(1), vf_max(length, vf_splat(least)));
  EACH_AXIS {
    v[axis] =
        vf_select(vf_less(length, vf_splat(least)), otherwise[axis], vf_mul(v[axis], inverse));
  }
}

SIMD_FUNCTION void SIMD_NAME(turn)(myr_attitudes *block, uint32_t count, float share) {
  for (uint32_t i = 0; i < count; i += SIMD_LANES) {
    vf forward[3], up[3], facing[3], aim[3], right[3], part = vf_splat(share);
    EACH_AXIS {
      forward[axis] = vf_load(block->forward[axis] + i);
      up[axis] = vf_load(block->up[axis] + i);
      facing[axis] = vf_load(block->facing[axis] + i);
      aim[axis] = vf_load(block->aim[axis] + i);
    }
    SIMD_NAME(make_unit)(aim, 0.1F, facing);
    vm is_behind = vf_less(SIMD_NAME(dot)(forward, aim), vf_splat(-0.5F));
    EACH_AXIS {
      right[axis] = SIMD_NAME(cross)(forward, up, axis);
    }
    EACH_AXIS { /* it turns round, and not over */
      aim[axis] = vf_select(is_behind, right[axis], aim[axis]);
      forward[axis] = vf_add(forward[axis], vf_mul(vf_sub(aim[axis], forward[axis]), part));
      up[axis] = vf_add(up[axis], vf_mul(vf_sub(vf_load(block->lift[axis] + i), up[axis]), part));
    }
    SIMD_NAME(make_unit)(forward, 1e-3F, facing);
    vf along = SIMD_NAME(dot)(up, forward), rolled[3],
       level[3] = {forward[0], vf_splat(0), forward[2]};
    EACH_AXIS {
      up[axis] = vf_sub(up[axis], vf_mul(forward[axis], along));
      rolled[axis] = SIMD_NAME(cross)(right, forward, axis);
    }
    SIMD_NAME(make_unit)(rolled, 1e-3F, facing);
    SIMD_NAME(make_unit)(up, 0.01F, rolled);
    SIMD_NAME(make_unit)(level, 0.01F, facing);
    EACH_AXIS {
      vf_store(block->forward[axis] + i, forward[axis]);
      vf_store(block->up[axis] + i, up[axis]);
      vf_store(block->facing[axis] + i, level[axis]);
    }
  }
}

#undef EACH_AXIS
