// The host code of a program with callbacks, or pinned or managed memory, is compiled with -fsanitize=thread, which
// makes g++ call a function before each load and store. This file defines those functions in place of ThreadSanitizer's
// library, to show the accesses to pending copies, pending callbacks and mirrors. For such a program the linker also
// sends memcpy and its kin here. No other program uses any of this.
#include <malloc.h>

#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"

namespace gridmark::client {
namespace {

/// Apart from its callers, which the C library may run before it has set up the stack protector.
[[gnu::noinline]] void touch_run(const volatile void* pointer, std::size_t bytes, call::Touch how) {
  if (bytes != 0) host_touches(StridedBytes::run(reinterpret_cast<Address>(pointer), bytes), how);
}

void touch_mirrors(const volatile void* pointer, std::size_t bytes, HostAccess access) {
  const auto address = reinterpret_cast<Address>(pointer);
  if (mirror_bounds.meets(address, bytes)) host_touches_mirrors({address, bytes}, access);
}

/// How an access is made. Only the first two can race with a callback.
enum class Form : std::uint8_t { plain, by_library, is_volatile, atomic };

[[gnu::noinline]] void touch_callbacks(const volatile void* pointer, std::size_t bytes, call::Touch how, Form form) {
  if (form == Form::is_volatile || form == Form::atomic) {
    if (how == call::Touch::write) note_signal();
    return;
  }
  touch_callback_memory({reinterpret_cast<Address>(pointer), bytes}, how,
                        form == Form::plain ? Accessor::program : Accessor::library);
}

void before_read(const volatile void* pointer, std::size_t bytes, Form form = Form::plain) {
  const auto address = reinterpret_cast<Address>(pointer);
  touch_mirrors(pointer, bytes, form == Form::atomic ? HostAccess::atomic_read : HostAccess::read);
  if (callback_bounds.meets(address, bytes)) touch_callbacks(pointer, bytes, call::Touch::read, form);
  if (pending_download_bounds.meets(address, bytes)) touch_run(pointer, bytes, call::Touch::read);
}

void before_write(const volatile void* pointer, std::size_t bytes, Form form = Form::plain) {
  const auto address = reinterpret_cast<Address>(pointer);
  touch_mirrors(pointer, bytes, form == Form::atomic ? HostAccess::atomic_write : HostAccess::write);
  if (callback_bounds.meets(address, bytes)) touch_callbacks(pointer, bytes, call::Touch::write, form);
  if (pending_bounds.meets(address, bytes)) touch_run(pointer, bytes, call::Touch::write);
}

/// The linker puts the program's code before the client's, and the libraries' after it.
Form form_of_call(const void* caller) {
  return address_of(caller) < reinterpret_cast<Address>(&touch_callbacks) ? Form::plain : Form::by_library;
}

template <class T>
bool exchange_if_equal(volatile T* place, T* expected, T value) {
  before_read(place, sizeof(T), Form::atomic);
  if (__atomic_load_n(place, __ATOMIC_SEQ_CST) == *expected) before_write(place, sizeof(T), Form::atomic);
  return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

}  // namespace
}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the compiler's and the linker's names.
// Arguments that are of no use here are left off the end.
#define GRIDMARK_ACCESS_HOOKS(BYTES)                                                                        \
  void __tsan_read##BYTES(const void* pointer) { before_read(pointer, BYTES); }                             \
  void __tsan_write##BYTES(const void* pointer) { before_write(pointer, BYTES); }                           \
  void __tsan_volatile_read##BYTES(const void* pointer) { before_read(pointer, BYTES, Form::is_volatile); } \
  void __tsan_volatile_write##BYTES(const void* pointer) { before_write(pointer, BYTES, Form::is_volatile); }

#define GRIDMARK_UPDATE_HOOK(BITS, T, NAME, BUILTIN)           \
  T __tsan_atomic##BITS##_##NAME(volatile T* place, T value) { \
    before_write(place, sizeof(T), Form::atomic);              \
    return BUILTIN(place, value, __ATOMIC_SEQ_CST);            \
  }

#define GRIDMARK_ATOMIC_HOOKS(BITS, T)                                                          \
  T __tsan_atomic##BITS##_load(const volatile T* place) {                                       \
    before_read(place, sizeof(T), Form::atomic);                                                \
    return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                            \
  }                                                                                             \
  bool __tsan_atomic##BITS##_compare_exchange_strong(volatile T* place, T* expected, T value) { \
    return exchange_if_equal(place, expected, value);                                           \
  }                                                                                             \
  bool __tsan_atomic##BITS##_compare_exchange_weak(volatile T* place, T* expected, T value) {   \
    return exchange_if_equal(place, expected, value);                                           \
  }                                                                                             \
  GRIDMARK_UPDATE_HOOK(BITS, T, store, __atomic_exchange_n)                                     \
  GRIDMARK_UPDATE_HOOK(BITS, T, exchange, __atomic_exchange_n)                                  \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_add, __atomic_fetch_add)                                  \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_sub, __atomic_fetch_sub)                                  \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_and, __atomic_fetch_and)                                  \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_or, __atomic_fetch_or)                                    \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_xor, __atomic_fetch_xor)                                  \
  GRIDMARK_UPDATE_HOOK(BITS, T, fetch_nand, __atomic_fetch_nand)

extern "C" {

GRIDMARK_ACCESS_HOOKS(1)
GRIDMARK_ACCESS_HOOKS(2)
GRIDMARK_ACCESS_HOOKS(4)
GRIDMARK_ACCESS_HOOKS(8)
GRIDMARK_ACCESS_HOOKS(16)
GRIDMARK_ATOMIC_HOOKS(8, std::uint8_t)
GRIDMARK_ATOMIC_HOOKS(16, std::uint16_t)
GRIDMARK_ATOMIC_HOOKS(32, std::uint32_t)
GRIDMARK_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_read_range(const void* pointer, std::size_t bytes) { before_read(pointer, bytes); }
void __tsan_write_range(const void* pointer, std::size_t bytes) { before_write(pointer, bytes); }
void __tsan_vptr_update(const void* pointer) { before_write(pointer, sizeof pointer); }
void __tsan_init() {}
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_atomic_thread_fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence() {}

void* __real_memcpy(void* to, const void* from, std::size_t bytes);
void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);
int __real_memcmp(const void* a, const void* b, std::size_t bytes);
std::size_t __real_strlen(const char* text);
void __real_free(void* memory);

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  before_read(from, bytes, form_of_call(__builtin_return_address(0)));
  before_write(to, bytes, form_of_call(__builtin_return_address(0)));
  return __real_memcpy(to, from, bytes);
}

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  before_read(from, bytes, form_of_call(__builtin_return_address(0)));
  before_write(to, bytes, form_of_call(__builtin_return_address(0)));
  return __real_memmove(to, from, bytes);
}

void* __wrap_memset(void* to, int value, std::size_t bytes) {
  before_write(to, bytes, form_of_call(__builtin_return_address(0)));
  return __real_memset(to, value, bytes);
}

int __wrap_memcmp(const void* a, const void* b, std::size_t bytes) {
  before_read(a, bytes, form_of_call(__builtin_return_address(0)));
  before_read(b, bytes, form_of_call(__builtin_return_address(0)));
  return __real_memcmp(a, b, bytes);
}

int __wrap_bcmp(const void* a, const void* b, std::size_t bytes) { return __wrap_memcmp(a, b, bytes); }

// What is only printed changes no result, so scrambling it shows nothing. The C library measures each string that it
// prints with strlen.
std::size_t __wrap_strlen(const char* text) {
  before_read(text, 1, Form::by_library);  // which unscrambles it
  const std::size_t length = __real_strlen(text);
  before_read(text, length + 1, Form::by_library);
  return length;
}

void __wrap_free(void* memory) {
  if (!pending_bounds.is_empty()) touch_run(memory, malloc_usable_size(memory), call::Touch::free);
  if (mirror_bounds.meets(address_of(memory), 1)) host_frees_mirrors({address_of(memory), malloc_usable_size(memory)});
  if (callback_bounds.meets(address_of(memory), 1))
    touch_callbacks(memory, malloc_usable_size(memory), call::Touch::free, Form::by_library);
  __real_free(memory);
}
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
