// A copy from or to pinned memory may run at any time until the host has waited for it. gridmark carries it out at
// once, but remembers its bytes until that wait, and tells the server of anything else that touches them meanwhile.
//
// No hook sees what most library functions touch. So the target of a download is also scrambled until the wait: what
// reads it too early gets wrong values, as it may on a GPU, and a digest shows what writes it.
#pragma once

#include "cuda/client/channel.h"
#include "cuda/protocol/strided_bytes.h"

namespace gridmark::client {

enum class Direction : std::uint8_t { upload, download };

/// Call this for each call::Copy with `pinned` set that the server accepted, and before a download's bytes are stored.
void add_pending_copy(const Api& api, const StridedBytes& bytes, Direction direction, Handle stream);
/// Call this when the bytes of the download that was added last have been stored, if the host does not wait for it.
void scramble_last_download();
/// Call this before a copy uses these bytes of the host, since it may rightly follow a pending download to them.
void unscramble_downloads(const StridedBytes& bytes);
/// Call this when kernels may come to change these bytes, which a digest would take for a write by the host.
void stop_guarding_copies(const StridedBytes& bytes);
/// Call this when a callback starts, with the copies that it follows. Their bytes may be used until `unhide_copies`.
void hide_copies(const std::vector<call::CopiesUpTo>& finished);
void unhide_copies();
/// Call this after anything that may have made the host wait.
void retire_finished_copies();
/// Call this when the entry function has returned.
void retire_all_copies();

/// The host is about to read, write or free these bytes.
void host_touches(const StridedBytes& bytes, call::Touch how);

/// A range of addresses that holds all the memory which needs a check, so that most accesses are cleared by two
/// comparisons.
struct Bounds {
  Address begin = 0, end = 0;

  bool is_empty() const { return end == 0; }
  bool meets(Address address, std::size_t bytes) const { return address < end && address + bytes > begin; }
  void widen(Address from, Address to) { *this = {is_empty() ? from : std::min(begin, from), std::max(end, to)}; }
};
inline Bounds pending_bounds, pending_download_bounds;

/// While one of these exists, accesses are the client's own and are not checked.
class OwnAccesses {
 public:
  OwnAccesses() { ++depth_; }
  OwnAccesses(const OwnAccesses&) = delete;
  OwnAccesses& operator=(const OwnAccesses&) = delete;
  ~OwnAccesses() { --depth_; }

  static bool under_way() { return depth_ > 0; }

 private:
  std::lock_guard<std::recursive_mutex> lock_{client_mutex()};
  static inline thread_local int depth_ = 0;
};

}  // namespace gridmark::client
