/* The operating system's threads, as far as the pool needs them. */
#ifndef MYR_BASE_JOBS_THREADS_H
#define MYR_BASE_JOBS_THREADS_H

#include <stdbool.h>

#if defined(_WIN32)
#include <process.h>
#include <stddef.h>
#include <stdint.h>

/* As windows.h has them. It also has thousands of plain words, such as POINT and `near`, which
 * would clash with the amalgamation's names. */
struct _RTL_SRWLOCK;
struct _RTL_CONDITION_VARIABLE;
__declspec(dllimport) void __stdcall AcquireSRWLockExclusive(struct _RTL_SRWLOCK *lock);
__declspec(dllimport) void __stdcall ReleaseSRWLockExclusive(struct _RTL_SRWLOCK *lock);
__declspec(dllimport) void __stdcall WakeAllConditionVariable(struct _RTL_CONDITION_VARIABLE *c);
__declspec(dllimport) int __stdcall SleepConditionVariableSRW(struct _RTL_CONDITION_VARIABLE *c,
                                                              struct _RTL_SRWLOCK *lock,
                                                              unsigned long milliseconds,
                                                              unsigned long flags);
__declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void *handle,
                                                                  unsigned long milliseconds);
__declspec(dllimport) int __stdcall CloseHandle(void *handle);
__declspec(dllimport) int __stdcall SwitchToThread(void);

typedef uintptr_t myr_thread;
typedef void *myr_lock, *myr_signal; /* each of those structs is one pointer */
#define MYR_FOR_EVER 0xffffffffUL
#define MYR_LOCK_INIT NULL
#define MYR_SIGNAL_INIT NULL
#define MYR_THREAD_RESULT unsigned __stdcall
#define myr_thread_start(thread, main, data)                                                       \
  ((*(thread) = _beginthreadex(NULL, 0, main, data, 0, NULL)) != 0)
#define myr_thread_join(thread)                                                                    \
  (WaitForSingleObject((void *)(thread), MYR_FOR_EVER), CloseHandle((void *)(thread)))
#define myr_thread_yield() SwitchToThread()
#define myr_lock_take(lock) AcquireSRWLockExclusive((void *)(lock))
#define myr_lock_give(lock) ReleaseSRWLockExclusive((void *)(lock))
#define myr_lock_free(lock) ((void)(lock))
#define myr_signal_wait(signal, lock)                                                              \
  SleepConditionVariableSRW((void *)(signal), (void *)(lock), MYR_FOR_EVER, 0)
#define myr_signal_wake_all(signal) WakeAllConditionVariable((void *)(signal))
#define myr_signal_free(signal) ((void)(signal))

#elif defined(__wasi__)
/* No threads: a pool of one works, and a larger one fails to start. */
typedef int myr_thread, myr_lock, myr_signal;
#define MYR_LOCK_INIT 0
#define MYR_SIGNAL_INIT 0
#define MYR_THREAD_RESULT int
#define myr_thread_start(thread, main, data) ((void)(thread), (void)(main), (void)(data), false)
#define myr_thread_join(thread) ((void)(thread))
#define myr_thread_yield() ((void)0)
#define myr_lock_take(lock) ((void)(lock))
#define myr_lock_give(lock) ((void)(lock))
#define myr_lock_free(lock) ((void)(lock))
#define myr_signal_wait(signal, lock) ((void)(signal), (void)(lock))
#define myr_signal_wake_all(signal) ((void)(signal))
#define myr_signal_free(signal) ((void)(signal))

#else
#include <pthread.h>
#include <sched.h>

typedef pthread_t myr_thread;
typedef pthread_mutex_t myr_lock;
typedef pthread_cond_t myr_signal;
#define MYR_LOCK_INIT PTHREAD_MUTEX_INITIALIZER
#define MYR_SIGNAL_INIT PTHREAD_COND_INITIALIZER
#define MYR_THREAD_RESULT void *
#define myr_thread_join(thread) pthread_join(thread, NULL)
#define myr_thread_yield() sched_yield()
#define myr_lock_take pthread_mutex_lock
#define myr_lock_give pthread_mutex_unlock
#define myr_lock_free pthread_mutex_destroy
#define myr_signal_wait pthread_cond_wait
#define myr_signal_wake_all pthread_cond_broadcast
#define myr_signal_free pthread_cond_destroy

/* The game's tasks run on these threads too. By default musl gives 128 KiB, and macOS 512. */
static inline bool myr_thread_start(myr_thread *thread, void *(*run)(void *), void *data) {
  const size_t least_stack = 1 << 20;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  size_t stack = 0;
  pthread_attr_getstacksize(&attributes, &stack);
  if (stack < least_stack)
    pthread_attr_setstacksize(&attributes, least_stack);
  bool started = pthread_create(thread, &attributes, run, data) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}
#endif

#endif
