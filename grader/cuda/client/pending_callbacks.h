// A stream's callback may run at any time until the host has waited for it. gridmark runs it at once, but remembers the
// bytes that it used until that wait, and tells the server of anything that touches them meanwhile.
#pragma once

#include "cuda/client/pending_copies.h"

namespace gridmark::client {

/// Calls the function and notes what it uses, between the server's answer to call::StartCallback and its own
/// call::EndCallback. The caller should hold no Api, since the function may wait for another thread.
void run_recorded(const cudaHostNodeParams& callback, std::uint64_t number);
bool is_in_callback();

/// It holds all the memory that pending callbacks have used, and all memory while one runs.
inline Bounds callback_bounds;

/// A function of the C library also works on the library's own memory, under locks that no hook sees.
enum class Accessor : std::uint8_t { program, library };
/// This thread is about to read, write or free these bytes, and the access is neither atomic nor volatile.
void touch_callback_memory(MemoryRange range, call::Touch how, Accessor accessor);
/// This thread is about to do something by which another may learn how far it has got.
void note_signal();
/// Between these, the thread initialises a static variable or runs a function once, which any other thread would wait
/// for.
void begin_one_time_setup();
void end_one_time_setup();
/// Call this for the host's side of each call::Copy that the server accepted.
void copy_touches_callback_memory(const Api& api, const StridedBytes& bytes, Direction direction);

/// A hook runs before its write, so only later is it known if the value changed. Call this before any other call is
/// sent.
void send_held_write();
/// Call this after anything that may have made the host wait.
void retire_finished_callbacks();

}  // namespace gridmark::client
