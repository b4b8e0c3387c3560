#include "cuda/server/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "cuda/server/call_rules.h"
#include "cuda/server/copy_overlap.h"
#include "cuda/server/host_run.h"
#include "cuda/server/kernel_signature.h"
#include "cuda/server/simulated_card.h"
#include "support/errors.h"
#include "support/overloaded.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kRegisteredPointer =
    "a kernel that is given the host's pointer to registered memory, and not the one from cudaHostGetDevicePointer";

template <class T, class... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

/// The client sends these for its own checks, so they do not count towards the program's limit of calls.
bool is_for_checks(const Call& call) {
  using namespace call;
  return is_any_of<EndCallback, TouchCallback, AnyPendingCallback, HostOverlap, MisstatedCopy, ListFinishedCopies,
                   Query, TouchPinned, ListUnfreed, Keep, StartMirror, ReadMirror, WriteMirror, TouchMirror,
                   JudgeMirrorWrite>(call);
}

Stopped early_exit(const std::string& caller) {
  return {FindingKind::crash,
          0,
          {"the host code calls exit before " + caller + "'s function returns",
           "if that is an error check, fix the call that failed; what it printed says which"}};
}

Stopped no_entry(const std::string& signature) {
  return Stopped({.kind = FindingKind::missing_entry,
                  .subject = signature,
                  .message = "the file does not define `" + signature + "`",
                  .help = "match that declaration exactly, const included"});
}

Stopped device_reset() {
  return {FindingKind::api_error,
          0,
          {"cudaDeviceReset frees all device memory, the results included",
           "call it only at the end of your own main(), if at all"}};
}

Stopped host_overrun(const call::HostOverrun& copy, const std::string& function) {
  if (copy.bytes == 0) {
    return {
        FindingKind::out_of_bounds,
        0,
        {fmt::format("something writes past the end of the caller's array of {} bytes in the host's memory", copy.room),
         "look at the size of the last copy into it, and at the bounds of the host's loops"}};
  }
  return {FindingKind::out_of_bounds,
          0,
          {fmt::format("{} {} {} bytes of the host's memory, from a place that has at most {}", function,
                       copy.writes != 0 ? "writes" : "reads", copy.bytes, copy.room),
           "compare the copy's size with the host array's: a copy and malloc take bytes, and an array, new[] and "
           "std::vector take elements"}};
}

void report_direction(const call::MisstatedCopy& copy, const std::string& function, int line, FindingLog& log) {
  log.add({FindingKind::api_error, SeverityRule::warning, line, 0, "direction"}, 1, [&] {
    return Wording{fmt::format("the direction of {} says that its {} is on the host, but that is device memory",
                               function, copy.is_target != 0 ? "destination" : "source"),
                   "CUDA leaves a copy with the wrong direction undefined, though it often works: name the right one, "
                   "which between two device pointers is cudaMemcpyDeviceToDevice, or use cudaMemcpyDefault"};
  });
}

bool prints(const ptx::Function& function) {
  return std::ranges::any_of(function.body, [](const ptx::Instruction& instruction) {
    return instruction.opcode == "call" && std::ranges::count(instruction.operands, "vprintf", &ptx::Operand::name) > 0;
  });
}

std::string raw_text(const Message& message) {
  return {reinterpret_cast<const char*>(message.payload.data()), message.payload.size()};
}

}  // namespace

Session::Session(Device& device, const ptx::Module& module, SessionOptions options, FindingLog& log)
    : device_(device),
      module_(module),
      options_(std::move(options)),
      log_(log),
      resources_(device, options_.device_memory_mb),
      kernels_print_(std::ranges::any_of(module.functions, prints)) {
  for (std::size_t i = 0; i < options_.arguments.size(); ++i) {
    if (!options_.host_arguments.contains(i)) resources_.lend(options_.arguments[i]);
  }
}

std::uint64_t Session::payload_limit() const {
  std::uint64_t limit = options_.device_memory_mb << 20;
  for (const MemoryRange& argument : options_.arguments) limit = std::max(limit, argument.bytes);
  return limit;
}

Response Session::handle(Message& message) {
  if (options_.on_call) options_.on_call(message);
  const auto line = [&] { return options_.locate(message.header.stack); };
  if (!is_for_checks(message.call) && ++calls_ > options_.call_limit) {
    throw Stopped(FindingKind::timeout, line(),
                  {fmt::format("it made more than {} CUDA calls in one case", options_.call_limit),
                   "look for a host loop that never ends, or one that makes a call for every element"});
  }
  // A copy, a fill or a library's kernel has no line of the program's own.
  std::optional<FindingLog::DefaultLine> at_call;
  if (is_any_of<call::Launch, call::Copy, call::Fill>(message.call)) at_call.emplace(log_, line);
  Response response;
  try {
    dispatch(message, response);
  } catch (const Refusal& refusal) {
    const auto* launch = std::get_if<call::Launch>(&message.call);
    const bool known = launch != nullptr && kernels_.contains(launch->kernel);
    const std::string what =
        known ? "the launch of " + plain_name(module_.functions[launch->kernel].name) : message.function();
    log_.add({launch != nullptr ? FindingKind::launch_error : FindingKind::api_error, refusal.rule, line(), 0, what}, 1,
             [&] {
               return Wording{fmt::format("{} fails with {}: {}", what, error_text(refusal.error).name, refusal.what()),
                              refusal.help.empty() ? "check what every CUDA call returns" : refusal.help};
             });
    response = {.reply = {.error = refusal.error}};
  } catch (const Unsupported& unsupported) {
    throw Stopped(unsupported_finding(unsupported.what(), line()));
  } catch (Stopped& stopped) {
    if (has_sent_registered_pointer_ && stopped.finding.kind == FindingKind::out_of_bounds)
      throw Stopped(unsupported_finding(kRegisteredPointer, line()));
    if (stopped.finding.line == 0 && !stopped.is_of_earlier_call) stopped.finding.line = line();
    throw;
  }
  response.reply.payload_bytes = response.payload.size();
  return response;
}

void Session::dispatch(Message& message, Response& response) {
  using namespace call;
  std::visit(
      Overloaded{
          [&](const Begin&) { begin(response); },
          [&](const FetchArgument& argument) { fetch_argument(argument.index, response); },
          [&](const StoreArgument& argument) { store_argument(argument.index, message); },
          [&](const NoEntry&) { throw no_entry(options_.entry_signature); },
          [&](const Finish& end) { finish(end); },
          [&](const DescribeKernel&) { describe_kernel(message, response); },
          [&](const FindVariable&) { find_variable(raw_text(message), response); },
          [&](const OneOf<Allocate, AllocateAsync, AllocateArray, AllocateMirrored> auto& memory) {
            response.reply.value = allocate(memory, message);
          },
          [&](const OneOf<Free, FreeAsync, FreeArray> auto& memory) { free(memory, message); },
          [&](const OneOf<CreateTexture, CreateSurface> auto& texture) {
            response.reply.value = resources_.create(texture);
            lifetimes_.created_texture(response.reply.value);
          },
          [&](const CreateStream& stream) { response.reply.value = create_stream(stream); },
          [&](const CreateEvent& event) { response.reply.value = resources_.create(event); },
          [&](const Destroy& object) { destroy(object, message); },
          [&](const Pin& pin) { resources_.pin(pin.range); },
          [&](const Copy& transfer) { copy(transfer, message, response); },
          [&](const Fill& bytes) { fill(bytes, message); },
          [&](const Launch& kernel) { launch(kernel, message); },
          [&](const SetSharedLimit& limit) { set_shared_limit(limit); },
          [&](const OneOf<RecordEvent, WaitEvent, Synchronize> auto& ordering) { submit(ordering); },
          [&](const HostOverlap& sides) {
            report_overlap(sides.overlap, message.function(), options_.locate(message.header.stack), log_);
          },
          [&](const MisstatedCopy& copy) {
            report_direction(copy, message.function(), options_.locate(message.header.stack), log_);
          },
          [&](const ListFinishedCopies&) { response.append(pinned_.take_finished()); },
          [&](const Query& query) {
            resources_.check(query.wait);
            response.reply.value = pinned_.is_ready(query) ? 0 : 1;
          },
          [&](const TouchPinned& touch) { pinned_.check(touch, message.header.stack); },
          [&](const ListUnfreed&) { response.append(lifetimes_.unfreed()); },
          [&](const Keep& memory) { lifetimes_.keep(memory.address); },
          [&](const StartMirror& mirror) { start_mirror(mirror); },
          [&](const ReadMirror& read) { read_mirror(read, response); },
          [&](const WriteMirror& write) { write_mirror(write, message); },
          [&](const TouchMirror& touch) { response.reply.value = mirrors_.check(touch, message.header.stack) ? 1 : 0; },
          [&](const JudgeMirrorWrite& write) { mirrors_.judge_write(write); },
          [&](const QueueHint& hint) { queue_in_stream(hint.stream); },
          [&](const Refused& refused) {
            const std::string text = message.text();
            throw Refusal(refused.error, text.substr(0, text.find('\n')), text_after(text, "\n"));
          },
          [&](const CannotRun&) { throw Unsupported(message.text()); },
          [&](const Signalled& death) {
            throw host_death(static_cast<int>(death.signal), death.detail, resources_.holds(death.detail), caller());
          },
          [&](const Exited&) { throw early_exit(caller()); },
          [&](const Reset&) {
            if (!options_.is_whole_program && !has_only_pageable_arrays()) throw device_reset();
            reset(message);
          },
          [](const Denied&) {},
          [&](const HostOverrun& copy) { throw host_overrun(copy, message.function()); },
          [&](const ChangeGraphMemory& memory) { change_graph_memory(memory, message); },
          [&](const StartCallback& callback) { start_callback(callback, message, response); },
          [&](const EndCallback& callback) { end_callback(callback, message); },
          [&](const TouchCallback& touch) { touch_callback(touch, message, response); },
          [&](const AnyPendingCallback&) { response.reply.value = callbacks_.any_pending() ? 1 : 0; }},
      message.call);
}

void Session::finish(const call::Finish& finish) {
  refused_host_memory_ = finish.refused_allocations > 0;
  device_.synchronize();
  // A program that gives up does not usually tidy up first.
  if (finish.exit_status == 0) lifetimes_.report_leaks(options_.is_whole_program);
  finished_ = true;
}

void Session::describe_kernel(const Message& message, Response& response) {
  const ptx::Function* function = module_.function(raw_text(message));
  if (function == nullptr || !function->is_kernel)
    throw Unsupported("a kernel that is missing from the compiled device code");
  if (options_.vet_kernel) options_.vet_kernel(*function, message.header.stack);
  const std::uint64_t number = function - module_.functions.data();
  const auto [entry, fresh] = kernels_.try_emplace(number);
  Kernel& described = entry->second;
  if (fresh) {
    described = {device_.kernel(number), ptx::parameter_offsets(*function)};
    const int card = 10 * device_.info().major + device_.info().minor;
    described.info.architecture = options_.architecture == 0 ? card : std::min(card, options_.architecture);
    described.info.max_dynamic_shared_bytes =
        kDefaultSharedBytes - std::min(kDefaultSharedBytes, described.info.static_shared_bytes);
  }
  response.reply.value = number;
  response.append(described.info);
  const std::vector<bool> pointers =
      pointer_parameters(function->name.substr(0, function->name.find('@')), function->parameter_count);
  for (std::uint32_t i = 0; i < function->parameter_count; ++i) {
    response.append(ParameterSlot{described.offsets[i], static_cast<std::uint32_t>(function->variables[i].bytes),
                                  pointers[i] ? 1U : 0U});
  }
}

void Session::find_variable(const std::string& symbol, Response& response) {
  const auto variable = std::ranges::find(module_.variables, symbol, &ptx::Variable::name);
  if (variable == module_.variables.end() || !is_one_of(variable->space, {ptx::Space::global, ptx::Space::constant})) {
    throw Refusal(CudaError::invalid_symbol, "the variable is not in the compiled device code");
  }
  const MemoryRange range{device_.variable(symbol), variable->bytes};
  resources_.lend(range);
  variables_[range.base] = range.bytes;
  response.append(range);
}

Session::Kernel& Session::kernel(std::uint64_t number) {
  const auto found = kernels_.find(number);
  if (found == kernels_.end()) throw Refusal(CudaError::invalid_device_function, "there is no such kernel");
  return found->second;
}

void Session::set_shared_limit(const call::SetSharedLimit& limit) {
  KernelInfo& info = kernel(limit.kernel).info;
  if (limit.bytes < 0 || limit.bytes > std::int64_t{device_.info().shared_opt_in} - info.static_shared_bytes) {
    const std::optional<DeviceInfo> promised = simulated_card(options_.architecture);
    if (promised && limit.bytes > 0 &&
        limit.bytes <= std::int64_t{promised->shared_opt_in} - info.static_shared_bytes) {
      throw Unsupported(fmt::format("a block with more than this card's {} KB of shared memory, though sm_{} allows it",
                                    device_.info().shared_opt_in >> 10, options_.architecture));
    }
    throw Refusal(CudaError::invalid_value,
                  fmt::format("a block can have at most {} bytes of shared memory", device_.info().shared_opt_in));
  }
  info.max_dynamic_shared_bytes = limit.bytes;
}

Handle Session::create_stream(const call::CreateStream& stream) {
  const Handle handle = resources_.create(stream);
  order_.add_stream(handle, stream.non_blocking != 0);
  return handle;
}

void Session::destroy(const call::Destroy& object, const Message& message) {
  resources_.release(object);
  if (object.object == call::Object::stream) order_.close_stream(object.handle);
  if (is_one_of(object.object, {call::Object::texture, call::Object::surface}))
    lifetimes_.destroyed_texture(object.handle, message);
}

void Session::fill(const call::Fill& fill, const Message& message) {
  if (fill.width == 0 || fill.height == 0) return;
  submit(fill);
  lifetimes_.uses_memory(fill.address, fill.stream, message);
  ByteUses uses;
  mirrors_.add_mirrored({fill.address, {fill.width, fill.height, 1}, fill.pitch, 0}, &ByteUses::Page::written, uses);
  note_mirrored(std::move(uses), message);
}

void Session::copy(const call::Copy& copy, Message& message, Response& response) {
  resources_.check(copy);
  if (is_upload(copy) && is_download(copy)) throw Refusal(CudaError::invalid_value, "neither side is on the device");
  const std::uint64_t bytes = copy.bytes.width * copy.bytes.height * copy.bytes.depth;
  if (message.payload.size() != (is_upload(copy) ? bytes : 0))
    throw Refusal(CudaError::invalid_value, "its data has the wrong size");
  has_sent_registered_pointer_ = has_sent_registered_pointer_ || resources_.points_into_pinned(message.payload);
  if (is_download(copy)) response.payload.resize(bytes);
  if (const call::Overlap overlap = overlap_of(copy); overlap != call::Overlap::none)
    report_overlap(overlap, message.function(), options_.locate(message.header.stack), log_);
  submit(copy, is_download(copy) ? response.payload : message.payload);
  if (copy.pinned != 0) pinned_.add(copy, message.header.stack);
  for (const call::CopyEnd& end : {copy.to, copy.from}) {
    if (end.place == call::Place::device) lifetimes_.uses_memory(end.address, copy.stream, message);
  }
  ByteUses uses;
  if (copy.from.place == call::Place::device)
    mirrors_.add_mirrored(StridedBytes::of(copy.from, copy.bytes), &ByteUses::Page::read, uses);
  if (copy.to.place == call::Place::device)
    mirrors_.add_mirrored(StridedBytes::of(copy.to, copy.bytes), &ByteUses::Page::written, uses);
  note_mirrored(std::move(uses), message);
}

void Session::launch(const call::Launch& launch, Message& message) {
  const Kernel& launched = kernel(launch.kernel);
  if (message.payload.size() != launched.offsets.back())
    throw Refusal(CudaError::invalid_value, "its arguments have the wrong size");
  check_launch(launch, launched.info, options_.cuda_major);
  check_residency(launch, launched.info, device_.info());
  has_sent_registered_pointer_ = has_sent_registered_pointer_ || resources_.points_into_pinned(message.payload);
  LaunchUses uses;
  submit(launch, message.payload, lifetimes_.needs_uses() || mirrors_.has_mirrors() ? &uses : nullptr);
  // An access that lands in no array may have followed that pointer, which works on most cards.
  const auto is_in_no_array = [](const Finding& f) {
    return f.kind == FindingKind::out_of_bounds && f.subject.empty();
  };
  if (has_sent_registered_pointer_ && log_.drop_if(is_in_no_array)) throw Unsupported(kRegisteredPointer);
  note_mirrored(std::move(uses.mirrored), message);
  for (const Address address : uses.memory) lifetimes_.uses_memory(address, launch.stream, message);
  for (const Handle texture : uses.textures) lifetimes_.uses_texture(texture, launch.stream, message);
}

void Session::submit(const Command& command, std::span<std::byte> data, LaunchUses* uses) {
  resources_.check(command);
  const CudaError error =
      uses != nullptr ? device_.submit_noting_uses(command, data, *uses) : device_.submit(command, data);
  if (error != CudaError::success) throw Refusal(error, "the GPU refuses it", {}, SeverityRule::error);
  if (options_.records) recording_.add(command, data);
  order_.submit(command);
}

}  // namespace gridmark
