#include "cuda/client/channel.h"

#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <string>

#include "cuda/client/capture.h"
#include "cuda/client/pending_callbacks.h"

extern "C" void* __libc_stack_end;  // NOLINT(bugprone-reserved-identifier): glibc's name

namespace gridmark::client {
namespace {

constexpr int kChannel = 3;
constexpr std::size_t kBatchBytes = 64 << 10;
constexpr std::size_t kMostRemembered = 4096;

struct State {
  std::vector<std::byte> outgoing;
  std::size_t complete = 0;  ///< the bytes of `outgoing` that are whole messages; copying a payload can crash
  std::map<std::string, cudaError_t> remembered;
  std::map<Address, std::uint64_t> device_memory;
};

State& state() { return instance<State>(); }

template <class Transfer, class Byte>
void transfer_all(Transfer transfer, Byte* bytes, std::size_t size) {
  while (size > 0) {
    const ssize_t moved = transfer(kChannel, bytes, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) _exit(1);
    bytes += moved;
    size -= moved;
  }
}

void flush() {
  State& s = state();
  transfer_all(write, s.outgoing.data(), s.complete);
  s.outgoing.clear();
  s.complete = 0;
}

std::string_view fields_of(const Call& call) {
  return std::visit(
      [](const auto& fields) { return std::string_view(reinterpret_cast<const char*>(&fields), sizeof fields); }, call);
}

cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) last_error() = error;
  return error;
}

}  // namespace

Payload::Payload(std::string_view text)
    : size(text.size()), write([text](std::byte* out) { std::memcpy(out, text.data(), text.size()); }) {}

std::vector<const void*>& own_objects() {
  static auto* const objects = new std::vector<const void*>;
  if (objects->empty()) objects->push_back(objects);
  return *objects;
}

std::recursive_mutex& client_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

CallStack current_stack() {
  CallStack stack{};
  auto* const* frame = static_cast<void* const*>(__builtin_frame_address(0));
  // glibc keeps a thread's descriptor above its stack, except for the main thread's, which is on the heap.
  const void* const descriptor = from_bits<const void*>(pthread_self());
  const void* const stack_end = descriptor > frame ? descriptor : __libc_stack_end;
  for (std::uint32_t& entry : stack) {
    entry = static_cast<std::uint32_t>(address_of(frame[1]));
    auto* const* caller = static_cast<void* const*>(frame[0]);
    if (caller <= frame || caller + 2 > stack_end) break;
    frame = caller;
  }
  return stack;
}

CallStack unwound_stack() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  // The outermost frames are the program's own; the innermost may be deep in a library.
  CallStack stack{};
  const int first = std::max<int>(0, count - static_cast<int>(stack.size()));
  std::transform(frames.begin() + first, frames.begin() + count, stack.begin(), address_of);
  return stack;
}

Api::Api(const char* function, const CallStack& stack) {
  send_held_write();
  header_.stack = stack;
  std::strncpy(header_.function.data(), function, header_.function.size() - 1);
}

void Api::append(const Call& call, const Payload& payload, bool wants_reply) const {
  const OwnAccesses own;
  Header header = header_;
  header.call = call.index();
  header.wants_reply = wants_reply ? 1 : 0;
  header.payload_bytes = payload.size;
  State& s = state();
  const std::string_view fields = fields_of(call);
  s.outgoing.resize(s.complete + sizeof header + fields.size() + payload.size);
  std::byte* out = s.outgoing.data() + s.complete;
  std::memcpy(out, &header, sizeof header);
  std::memcpy(out + sizeof header, fields.data(), fields.size());
  if (payload.size > 0) payload.write(out + sizeof header + fields.size());
  s.complete = s.outgoing.size();
  // A whole program may end at any moment, with _exit.
  if (wants_reply || s.complete > kBatchBytes || is_whole_program()) flush();
}

Answer Api::ask(const Call& call, const Payload& payload) const {
  if (const cudaError_t error = check_permitted(*this, call)) return {error};
  append(call, payload, true);
  Reply reply;
  transfer_all(read, reinterpret_cast<std::byte*>(&reply), sizeof reply);
  Answer answer{noted(static_cast<cudaError_t>(reply.error)), reply.value, std::vector<std::byte>(reply.payload_bytes)};
  transfer_all(read, answer.payload.data(), answer.payload.size());
  return answer;
}

cudaError_t Api::tell(const Call& call, const Payload& payload) const {
  if (const cudaError_t error = check_permitted(*this, call)) return error;
  std::string key(fields_of(call));
  key += static_cast<char>(call.index());
  auto& remembered = state().remembered;
  if (const auto known = remembered.find(key); known != remembered.end()) {
    append(call, payload, false);
    return noted(known->second);
  }
  if (remembered.size() == kMostRemembered) remembered.clear();
  return remembered[key] = ask(call, payload).error;
}

cudaError_t Api::change(const Call& call) const {
  state().remembered.clear();
  const cudaError_t error = ask(call).error;
  retire_finished_copies();  // a free may wait for the device
  return error;
}

cudaError_t Api::synchronize(call::Scope scope, Handle handle) const {
  const call::Synchronize wait{scope, handle};
  const cudaError_t error = start_info().kernels_print ? ask(wait).error : tell(wait);
  retire_finished_copies();
  return error;
}

cudaError_t Api::refuse(cudaError_t error, std::string_view why, std::string_view help) const {
  append(call::Refused{static_cast<CudaError>(error)}, Payload(std::string(why) + '\n' + std::string(help)), false);
  return noted(error);
}

void Api::cannot_run(std::string_view what) const {
  ask(call::CannotRun{}, Payload(what));
  _exit(1);
}

void Api::leave(const Call& call) const {
  flush();
  Header header = header_;
  header.call = call.index();
  transfer_all(write, reinterpret_cast<const std::byte*>(&header), sizeof header);
  transfer_all(write, fields_of(call).data(), fields_of(call).size());
  _exit(0);
}

const StartInfo& start_info() {
  static const StartInfo* const only = [] {
    const Answer answer = Api("start").ask(call::Begin{});
    auto* fresh = new StartInfo{{}, {}, answer.value != 0};
    std::memcpy(&fresh->device, answer.payload.data(), sizeof(DeviceInfo));
    std::memcpy(&fresh->entry_number, &answer.payload[sizeof(DeviceInfo)], sizeof fresh->entry_number);
    for (std::size_t at = sizeof(DeviceInfo) + sizeof fresh->entry_number; at < answer.payload.size();
         at += sizeof(EntryArgument)) {
      EntryArgument& argument = fresh->arguments.emplace_back();
      std::memcpy(&argument, &answer.payload[at], sizeof argument);
      if (argument.place == EntryArgument::Place::value_or_device) note_device_memory(argument.range);
    }
    return fresh;
  }();
  return *only;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void note_device_memory(MemoryRange range) {
  if (range.bytes != 0) state().device_memory[range.base] = range.bytes;
}

bool is_device_memory(const void* pointer) {
  const std::lock_guard lock(client_mutex());
  const auto& ranges = state().device_memory;
  auto after = ranges.upper_bound(address_of(pointer));
  return after != ranges.begin() && address_of(pointer) - std::prev(after)->first < std::prev(after)->second;
}

}  // namespace gridmark::client
