// For a program whose accesses are checked, the linker sends here the functions by which a callback may tell another
// thread that it has run.
#include "cuda/client/pending_callbacks.h"

using namespace gridmark::client;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. A function may ignore the arguments and the result.
#define GRIDMARK_SIGNAL_HOOK(NAME)                                    \
  int __real_##NAME(void* object);                                    \
  int __wrap_##NAME(void* object) {                                   \
    if (is_in_callback() && object != &client_mutex()) note_signal(); \
    return __real_##NAME(object);                                     \
  }

extern "C" {
GRIDMARK_SIGNAL_HOOK(pthread_mutex_unlock)
GRIDMARK_SIGNAL_HOOK(pthread_rwlock_unlock)
GRIDMARK_SIGNAL_HOOK(pthread_spin_unlock)
GRIDMARK_SIGNAL_HOOK(pthread_cond_signal)
GRIDMARK_SIGNAL_HOOK(pthread_cond_broadcast)
GRIDMARK_SIGNAL_HOOK(sem_post)
GRIDMARK_SIGNAL_HOOK(omp_unset_lock)
GRIDMARK_SIGNAL_HOOK(GOMP_critical_end)
GRIDMARK_SIGNAL_HOOK(GOMP_critical_name_end)
}
// NOLINTEND(bugprone-reserved-identifier)
