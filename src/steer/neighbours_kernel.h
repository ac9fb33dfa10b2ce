/* Flocking for SIMD_LANES agents at a time, one in each lane. `flies` is a constant wherever these
 * are inlined, so the ground pays nothing for the third axis. */

#define EACH_AXIS for (uint32_t axis = 0; axis < MYR_AXES; axis += flies ? 1U : 2U)

typedef struct SIMD_NAME(sums) {
  vf away[MYR_AXES], velocity[MYR_AXES], offset[MYR_AXES], company;
} SIMD_NAME(sums);

SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(squared_length)(const vf *v, bool flies) {
  vf flat = vf_dot(v[MYR_X], v[MYR_Z], v[MYR_X], v[MYR_Z]);
  return flies ? vf_add(flat, vf_mul(v[MYR_Y], v[MYR_Y])) : flat;
}

/* The agent meets itself too, at no distance: that adds its velocity, one to the company, and
 * nothing else. */
SIMD_FUNCTION MYR_FORCE_INLINE SIMD_NAME(sums)
    SIMD_NAME(add_up)(const myr_steer_block *block, const rules *r, uint32_t first,
                      myr_candidates window, bool flies, bool has_floors) {
  const myr_steerer *all = block->neighbours;
  vf at[MYR_AXES], squared_range[RULES], one = vf_splat(1);
  SIMD_NAME(sums) s;
  s.company = vf_splat(0);
  EACH_AXIS {
    at[axis] = vf_load(block->position[axis] + first);
    s.away[axis] = s.velocity[axis] = s.offset[axis] = s.company;
  }
  for (uint32_t rule = 0; rule < RULES; rule++)
    squared_range[rule] = vf_mul(vf_load(r->range[rule] + first), vf_load(r->range[rule] + first));
  vf nearest = vf_max(vf_mul(squared_range[SEPARATE], vf_splat(NEAREST)), vf_splat(1e-20F));
  for (myr_span run; myr_next_run(&all->sorted, &window, &run);)
    for (size_t j = run.first; j < run.end; j++) {
      vf to[MYR_AXES];
      EACH_AXIS {
        to[axis] = vf_sub(vf_splat(all->position[axis][j]), at[axis]);
      }
      vf squared = SIMD_NAME(squared_length)(to, flies);
      if (has_floors) {
        vf rise = vf_abs(vf_sub(vf_splat(all->position[MYR_Y][j]), vf_load(block->height + first)));
        squared = vf_select(vf_at_most(rise, vf_splat(block->storey)), squared, vf_splat(FLT_MAX));
      }
      vf push = vf_max(vf_sub(vf_div(squared_range[SEPARATE], vf_max(squared, nearest)), one),
                       vf_splat(0));
      vm aligns = vf_less(squared, squared_range[ALIGN]),
         coheres = vf_less(squared, squared_range[COHERE]);
      EACH_AXIS {
        s.away[axis] = vf_sub(s.away[axis], vf_mul(to[axis], push));
        s.velocity[axis] =
            vf_add(s.velocity[axis], vf_keep(aligns, vf_splat(all->velocity[axis][j])));
        s.offset[axis] = vf_add(s.offset[axis], vf_keep(coheres, to[axis]));
      }
      s.company = vf_add(s.company, vf_keep(coheres, one));
    }
  return s;
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(flock_in)(myr_steer_block *block, const rules *r,
                                                        bool flies, bool has_floors) {
  for (uint32_t first = 0, end; first < block->count; first = end) {
    myr_candidates window;
    end = next_group(block, first, SIMD_LANES, &window);
    SIMD_NAME(sums) s = SIMD_NAME(add_up)(block, r, first, window, flies, has_floors);
    vf speed = vf_load(block->speed + first), tiny = vf_splat(1e-9F), one = vf_splat(1);
    vf separate =
        vf_div(vf_mul(vf_load(r->weight[SEPARATE] + first), vf_mul(speed, vf_splat(SEPARATION))),
               vf_max(vf_load(r->range[SEPARATE] + first), tiny));
    vf cohere = vf_div(
        vf_mul(vf_load(r->weight[COHERE] + first), vf_mul(speed, vf_splat(COHESION))),
        vf_max(vf_mul(vf_load(r->range[COHERE] + first), vf_max(vf_sub(s.company, one), one)),
               tiny));
    vf align = vf_mul(vf_load(r->weight[ALIGN] + first), vf_splat(ALIGNMENT));
    vf to_top_speed =
        vf_div(speed, vf_max(vf_sqrt(SIMD_NAME(squared_length)(s.velocity, flies)), tiny));
    vm in_use = vf_less(vf_load(myr_lane_numbers), vf_splat((float)(int32_t)(end - first)));
    EACH_AXIS {
      vf turn =
          vf_sub(vf_mul(s.velocity[axis], to_top_speed), vf_load(block->velocity[axis] + first));
      vf force =
          vf_add(vf_dot(s.away[axis], s.offset[axis], separate, cohere), vf_mul(turn, align));
      vf_store(block->force[axis] + first,
               vf_add(vf_load(block->force[axis] + first), vf_keep(in_use, force)));
    }
  }
}

SIMD_FUNCTION void SIMD_NAME(flock)(myr_steer_block *block, const rules *r) {
  if (block->flies)
    SIMD_NAME(flock_in)(block, r, true, false);
  else if (block->storey > 0)
    SIMD_NAME(flock_in)(block, r, false, true);
  else
    SIMD_NAME(flock_in)(block, r, false, false);
}

#undef EACH_AXIS
