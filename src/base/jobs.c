#include "base/jobs.h"

#include "base/maths.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>

enum { DEFAULT_MXCSR = 0x1f80, MXCSR_FLAGS = 0x3f };

uint64_t myr_float_mode_enter(void) {
  uint32_t saved = _mm_getcsr();
  if ((saved & ~(uint32_t)MXCSR_FLAGS) != DEFAULT_MXCSR)
    _mm_setcsr(DEFAULT_MXCSR);
  return saved;
}

void myr_float_mode_leave(uint64_t saved) {
  if ((saved & ~(uint64_t)MXCSR_FLAGS) != DEFAULT_MXCSR)
    _mm_setcsr((uint32_t)saved);
}
#elif defined(__aarch64__) && defined(__GNUC__)
uint64_t myr_float_mode_enter(void) {
  uint64_t saved;
  __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
  if (saved)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)0) : "memory");
  return saved;
}

void myr_float_mode_leave(uint64_t saved) {
  if (saved)
    __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}
#else
/* WASM has one mode. Elsewhere the host must leave the default in place. */
uint64_t myr_float_mode_enter(void) {
  return 0;
}

void myr_float_mode_leave(uint64_t saved) {
  (void)saved;
}
#endif

typedef struct loop {
  myr_side_job side;
  myr_range_fn *work;
  void *data;
  uint32_t count, chunk;
} loop;

/* The side job comes first, as it is likely to be the longest. */
static void run_chunk(void *data, uint32_t index) {
  const loop *whole = data;
  uint32_t begin = (index - (whole->side.run != NULL)) * whole->chunk;
  uint64_t mode = myr_float_mode_enter();
  if (whole->side.run && !index)
    whole->side.run(whole->side.data);
  else
    whole->work(whole->data, begin, begin + myr_min_u32(whole->chunk, whole->count - begin));
  myr_float_mode_leave(mode);
}

void myr_parallel_for_beside(myr_side_job side, const myr_jobs *jobs, uint32_t count,
                             uint32_t chunk, myr_range_fn *work, void *data) {
  loop whole = {side, work, data, count, chunk};
  uint32_t chunks = count / chunk + (count % chunk != 0), total = chunks + (side.run != NULL);
  if (chunks > 1 && jobs && jobs->run) {
    jobs->run(jobs->context, run_chunk, &whole, total);
    return;
  }
  for (uint32_t i = 0; i < total; i++)
    run_chunk(&whole, i);
}

void myr_parallel_for(const myr_jobs *jobs, uint32_t count, uint32_t chunk, myr_range_fn *work,
                      void *data) {
  myr_parallel_for_beside((myr_side_job){0}, jobs, count, chunk, work, data);
}
