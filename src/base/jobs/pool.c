/* The built-in thread pool. Jobs are tens of microseconds long, so one lock hands them out. */
#include "base/arena.h"
#include "base/error.h"
#include "base/jobs/threads.h"

enum { MAX_THREADS = 256, YIELDS = 200 };

struct myr_pool {
  myr_arena arena;
  myr_thread *workers;
  uint32_t worker_count;
  myr_lock lock;
  myr_signal work_posted, work_done;
  myr_job_fn *job;
  void *data;
  uint32_t next, count, unfinished;
  bool stopping;
};

/* Called and left with the lock held. The caller works from the front and the workers from the
 * back, so that rows tend to stay in one core's cache from one pass to the next. */
static void run_posted_jobs(myr_pool *pool, bool is_caller) {
  while (pool->next < pool->count) {
    uint32_t index = is_caller ? pool->next++ : --pool->count;
    myr_lock_give(&pool->lock);
    pool->job(pool->data, index);
    myr_lock_take(&pool->lock);
    if (--pool->unfinished == 0)
      myr_signal_wake_all(&pool->work_done);
  }
}

/* Waking from sleep takes about as long as a job, so a thread first stays awake for a tenth of a
 * millisecond or so. */
static void await(myr_pool *pool, myr_signal *signal, uint32_t *yields) {
  if (++*yields > YIELDS) {
    myr_signal_wait(signal, &pool->lock);
    return;
  }
  myr_lock_give(&pool->lock);
  myr_thread_yield();
  myr_lock_take(&pool->lock);
}

static MYR_THREAD_RESULT worker_main(void *data) {
  myr_pool *pool = data;
  myr_lock_take(&pool->lock);
  for (uint32_t yields = 0; !pool->stopping;) {
    if (pool->next >= pool->count) {
      await(pool, &pool->work_posted, &yields);
      continue;
    }
    run_posted_jobs(pool, false);
    yields = 0;
  }
  myr_lock_give(&pool->lock);
  return 0;
}

static void run_on_pool(void *context, myr_job_fn *job, void *data, uint32_t count) {
  myr_pool *pool = context;
  myr_lock_take(&pool->lock);
  pool->job = job;
  pool->data = data;
  pool->next = 0;
  pool->count = pool->unfinished = count;
  myr_signal_wake_all(&pool->work_posted);
  run_posted_jobs(pool, true);
  for (uint32_t yields = 0; pool->unfinished;)
    await(pool, &pool->work_done, &yields);
  myr_lock_give(&pool->lock);
}

myr_status myr_pool_create(uint32_t threads, const myr_allocator *allocator, myr_pool **pool,
                           myr_error *error) {
  *pool = NULL;
  MYR_TRY(myr_check_range(threads, 1, MAX_THREADS, "the number of threads", error));
  myr_pool *made = MYR_NEW(allocator, myr_pool);
  if (!made)
    return myr_fail_memory(error, "a thread pool");
  made->lock = (myr_lock)MYR_LOCK_INIT;
  made->work_posted = (myr_signal)MYR_SIGNAL_INIT;
  made->work_done = (myr_signal)MYR_SIGNAL_INIT;
  made->workers = MYR_TAKE(&made->arena, myr_thread, threads - 1);
  if (!made->workers) {
    myr_pool_destroy(made);
    return myr_fail_memory(error, "a thread pool");
  }
  while (made->worker_count < threads - 1 &&
         myr_thread_start(&made->workers[made->worker_count], worker_main, made))
    made->worker_count++;
  if (made->worker_count < threads - 1) {
    myr_pool_destroy(made);
    return myr_fail(error, MYR_SYSTEM_ERROR, "could not start %u threads", threads);
  }
  *pool = made;
  return MYR_OK;
}

void myr_pool_destroy(myr_pool *pool) {
  if (!pool)
    return;
  myr_lock_take(&pool->lock);
  pool->stopping = true;
  myr_signal_wake_all(&pool->work_posted);
  myr_lock_give(&pool->lock);
  for (uint32_t i = 0; i < pool->worker_count; i++)
    myr_thread_join(pool->workers[i]);
  myr_signal_free(&pool->work_posted);
  myr_signal_free(&pool->work_done);
  myr_lock_free(&pool->lock);
  myr_arena_free(&pool->arena);
}

myr_jobs myr_pool_jobs(myr_pool *pool) {
  return (myr_jobs){pool && pool->worker_count ? run_on_pool : NULL, pool};
}
