// For a program whose accesses are checked, the linker sends here the functions by which a callback may synchronise
// with another thread.
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cuda/client/pending_callbacks.h"

using namespace gridmark::client;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. A function may ignore the argument and the result.
#define GRIDMARK_SIGNAL_HOOK(NAME)  \
  int __real_##NAME(void* object);  \
  int __wrap_##NAME(void* object) { \
    note_signal();                  \
    return __real_##NAME(object);   \
  }

extern "C" {

GRIDMARK_SIGNAL_HOOK(pthread_rwlock_unlock)
GRIDMARK_SIGNAL_HOOK(pthread_spin_unlock)
GRIDMARK_SIGNAL_HOOK(pthread_cond_signal)
GRIDMARK_SIGNAL_HOOK(pthread_cond_broadcast)
GRIDMARK_SIGNAL_HOOK(sem_post)
GRIDMARK_SIGNAL_HOOK(funlockfile)
GRIDMARK_SIGNAL_HOOK(omp_unset_lock)
GRIDMARK_SIGNAL_HOOK(GOMP_critical_end)
GRIDMARK_SIGNAL_HOOK(GOMP_critical_name_end)

int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
int __real_pthread_mutex_unlock(pthread_mutex_t* mutex);
int __real_pthread_once(pthread_once_t* once, void (*function)());
int __real___cxa_guard_acquire(void* guard);
void __real___cxa_guard_release(void* guard);

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  if (!is_in_callback()) return __real_pthread_mutex_lock(mutex);
  if (pthread_mutex_trylock(mutex) == 0) return 0;
  if (mutex->__data.__owner == syscall(SYS_gettid))
    Api("callback", unwound_stack()).cannot_run("a callback that locks a mutex which was held when it was queued");
  return __real_pthread_mutex_lock(mutex);
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t* mutex) {
  if (is_in_callback() && mutex != client_mutex().native_handle()) note_signal();
  return __real_pthread_mutex_unlock(mutex);
}

int __wrap_pthread_once(pthread_once_t* once, void (*function)()) {
  begin_one_time_setup();
  const int error = __real_pthread_once(once, function);
  end_one_time_setup();
  return error;
}

int __wrap___cxa_guard_acquire(void* guard) {
  const int must_initialise = __real___cxa_guard_acquire(guard);
  if (must_initialise != 0) begin_one_time_setup();
  return must_initialise;
}

void __wrap___cxa_guard_release(void* guard) {
  end_one_time_setup();
  __real___cxa_guard_release(guard);
}
}
// NOLINTEND(bugprone-reserved-identifier)
