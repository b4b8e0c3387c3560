#pragma once

namespace gridmark::client {

/// Tells the server which of the unfreed allocations and arrays the program can still reach from its static variables.
/// Those are kept for a later call, and are not leaks. Call it when the entry function has returned.
void report_kept_memory();

}  // namespace gridmark::client
