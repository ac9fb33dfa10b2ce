/* The operating system's threads, as far as the pool needs them. */
#ifndef MYR_BASE_THREADS_H
#define MYR_BASE_THREADS_H

#include <stdbool.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE myr_thread;
typedef SRWLOCK myr_lock;
typedef CONDITION_VARIABLE myr_signal;
#define MYR_LOCK_INIT SRWLOCK_INIT
#define MYR_SIGNAL_INIT CONDITION_VARIABLE_INIT
#define MYR_THREAD_RESULT DWORD WINAPI
#define myr_thread_start(thread, main, data)                                                       \
  ((*(thread) = CreateThread(NULL, 0, main, data, 0, NULL)) != NULL)
#define myr_thread_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define myr_thread_yield() SwitchToThread()
#define myr_lock_take AcquireSRWLockExclusive
#define myr_lock_give ReleaseSRWLockExclusive
#define myr_lock_free(lock) ((void)(lock))
#define myr_signal_wait(signal, lock) SleepConditionVariableSRW(signal, lock, INFINITE, 0)
#define myr_signal_wait_a_second(signal, lock) SleepConditionVariableSRW(signal, lock, 1000, 0)
#define myr_signal_wake_all WakeAllConditionVariable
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
#include <time.h>

typedef pthread_t myr_thread;
typedef pthread_mutex_t myr_lock;
typedef pthread_cond_t myr_signal;
#define MYR_LOCK_INIT PTHREAD_MUTEX_INITIALIZER
#define MYR_SIGNAL_INIT PTHREAD_COND_INITIALIZER
#define MYR_THREAD_RESULT void *
#define myr_thread_start(thread, main, data) (pthread_create(thread, NULL, main, data) == 0)
#define myr_thread_join(thread) pthread_join(thread, NULL)
#define myr_thread_yield() sched_yield()
#define myr_lock_take pthread_mutex_lock
#define myr_lock_give pthread_mutex_unlock
#define myr_lock_free pthread_mutex_destroy
#define myr_signal_wait pthread_cond_wait
#define myr_signal_wake_all pthread_cond_broadcast
#define myr_signal_free pthread_cond_destroy

static inline void myr_signal_wait_a_second(myr_signal *signal, myr_lock *lock) {
  struct timespec until = {0};
  timespec_get(&until, TIME_UTC);
  until.tv_sec++;
  pthread_cond_timedwait(signal, lock, &until);
}
#endif

#endif
