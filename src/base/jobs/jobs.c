#include "base/jobs.h"

#include "base/maths.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>

enum { DEFAULT_MODE = 0x1f80, EXCEPTION_FLAGS = 0x3f };

static uint64_t read_float_mode(void) {
  return _mm_getcsr();
}

static void write_float_mode(uint64_t mode) {
  _mm_setcsr((uint32_t)mode);
}
#elif defined(__aarch64__) && defined(MYR_GNU_C)
enum { DEFAULT_MODE = 0, EXCEPTION_FLAGS = 0 };

static uint64_t read_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static void write_float_mode(uint64_t mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#elif defined(_M_ARM64)
enum { DEFAULT_MODE = 0, EXCEPTION_FLAGS = 0, FPCR_REGISTER = 0x5a20 /* S3_3_C4_C4_0 */ };

static uint64_t read_float_mode(void) {
  return (uint64_t)_ReadStatusReg(FPCR_REGISTER);
}

static void write_float_mode(uint64_t mode) {
  _WriteStatusReg(FPCR_REGISTER, (int64_t)mode);
}
#else
/* WASM has one mode. Elsewhere the host must leave the default in place. */
enum { DEFAULT_MODE = 0, EXCEPTION_FLAGS = 0 };

static uint64_t read_float_mode(void) {
  return DEFAULT_MODE;
}

static void write_float_mode(uint64_t mode) {
  (void)mode;
}
#endif

static bool is_default_mode(uint64_t mode) {
  return (mode | EXCEPTION_FLAGS) == (DEFAULT_MODE | EXCEPTION_FLAGS);
}

/* Inlined, as they could be in the amalgamation, these two would let arithmetic move past them. */
MYR_NEVER_INLINE uint64_t myr_float_mode_enter(void) {
  uint64_t saved = read_float_mode();
  if (!is_default_mode(saved))
    write_float_mode(DEFAULT_MODE);
  return saved;
}

MYR_NEVER_INLINE void myr_float_mode_leave(uint64_t saved) {
  if (!is_default_mode(saved))
    write_float_mode(saved);
}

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
