// The client stands in for the CUDA runtime library in the user's program. Each runtime function makes an Api object,
// checks what only this process can check, and sends a call (protocol/calls.h) over a socket to cuda/server. The server
// trusts nothing that comes from this process.
//
// A runtime function that is not defined here stays undefined at link time, and is reported as unsupported by name.
//
// The client is compiled on the user's machine, so it and protocol/ keep to the C++17 of g++ 8.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "cuda/protocol/calls.h"

namespace gridmark::client {

struct Answer {
  cudaError_t error = cudaSuccess;
  std::uint64_t value = 0;
  std::vector<std::byte> payload;

  template <class T>
  std::vector<T> payload_as() const {
    std::vector<T> items(payload.size() / sizeof(T));
    if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), payload.data(), items.size() * sizeof(T));
    return items;
  }
};

/// Bytes that follow a call, written straight into the outgoing buffer.
struct Payload {
  Payload() = default;
  Payload(std::size_t size, std::function<void(std::byte*)> write) : size(size), write(std::move(write)) {}
  explicit Payload(std::string_view text);

  std::size_t size = 0;
  std::function<void(std::byte*)> write;
};

/// A pointer or a handle, from the number that the server knows it by.
template <class T>
T from_bits(std::uint64_t bits) {
  return reinterpret_cast<T>(static_cast<unsigned long long>(bits));
}

/// Where the client's own objects are on the heap. The list is the first of them.
std::vector<const void*>& own_objects();

/// The process's one `T`. It is made on first use and never destroyed, since static objects may call CUDA at any time.
template <class T>
T& instance() {
  static T* const only = [] {
    std::vector<const void*>& objects = own_objects();
    T* const object = new T{};
    objects.push_back(object);
    return object;
  }();
  return *only;
}

/// Whether the program runs from its own main(). If not, gridmark calls an entry function in it.
bool is_whole_program();

/// A whole program may have several threads. Whichever holds this may use the client's state and the channel.
std::recursive_mutex& client_mutex();

CallStack current_stack();
/// Slower than `current_stack`, but it sees through signal frames and libraries.
CallStack unwound_stack();

/// One call of a runtime function by the program. An error that any method gets is also stored as the
/// thread's last error. Other threads' calls wait while it exists.
class Api {
 public:
  explicit Api(const char* function, const CallStack& stack = current_stack());

  const Header& header() const { return header_; }

  /// Sends the call and waits for the answer.
  Answer ask(const Call& call, const Payload& payload = {}) const;
  /// Sends a call whose error code depends only on its fields. It waits for the first answer and caches it, so that a
  /// loop of launches costs no round trips.
  cudaError_t tell(const Call& call, const Payload& payload = {}) const;
  /// Sends a call that has no answer.
  void notify(const Call& call) const { append(call, {}, false); }
  /// Like `ask`, but first clears the cache of `tell`, since this call may change the answers.
  cudaError_t change(const Call& call) const;
  /// Waits for the server only if pinned copies are pending, or if kernels can print, to keep their output in order
  /// with the host's.
  cudaError_t synchronize(call::Scope scope, Handle handle) const;

  /// Asks, and stores the answer's value in `out`.
  template <class T>
  cudaError_t create(T* out, const Call& call) const {
    if (out == nullptr) return refuse(cudaErrorInvalidValue, "the pointer for its result is null");
    const Answer answer = ask(call);
    if (answer.error == cudaSuccess) *out = from_bits<T>(answer.value);
    return answer.error;
  }

  /// Fails the call with `error`, and tells the server why and, if that is known, how to fix it.
  cudaError_t refuse(cudaError_t error, std::string_view why, std::string_view help = {}) const;
  [[noreturn]] void cannot_run(std::string_view what) const;
  /// Sends a last message and ends the process. Allocates nothing, so a signal handler may use it.
  [[noreturn]] void leave(const Call& call) const;

 private:
  void append(const Call& call, const Payload& payload, bool wants_reply) const;

  std::lock_guard<std::recursive_mutex> lock_{client_mutex()};
  Header header_;
};

/// The server's reply to call::Begin.
struct StartInfo {
  DeviceInfo device;
  std::vector<EntryArgument> arguments;
  bool kernels_print = false;
  std::uint64_t entry_number = 0;
};
const StartInfo& start_info();

cudaError_t& last_error();

/// Every range that was ever device memory stays known, so that a freed pointer is refused rather than followed.
void note_device_memory(MemoryRange range);
bool is_device_memory(const void* pointer);

/// The device memory of a __device__ or __constant__ variable, given the address of its placeholder on the host.
std::optional<MemoryRange> find_variable(const Api& api, const void* symbol);

/// The size of one texel of a CUDA array, or 1 if the handle is unknown.
std::size_t texel_bytes(cudaArray_const_t array);
std::size_t row_bytes(cudaArray_const_t array);

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// The blocking stream that cudaStreamPerThread means in this thread.
Handle per_thread_stream();

/// The legacy default stream is stream 0.
inline Handle handle_of(cudaStream_t stream) {
  if (stream == cudaStreamPerThread) return per_thread_stream();
  return stream == cudaStreamLegacy ? 0 : address_of(stream);
}

}  // namespace gridmark::client
