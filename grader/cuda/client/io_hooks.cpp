// A system call fails on a page that is guarded, where an instruction would fault and open it (mirrors.h). So for a
// program whose accesses are checked, the linker sends the functions that pass their buffer to one here, and the bytes
// of a mirror go through the heap. The copy to or from the heap calls the hooks of access_hooks.cpp.
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>

#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"

namespace gridmark::client {
namespace {

/// `read` fills the buffer that it is given, and returns how many items of `item_bytes` it stored.
template <class Read>
auto read_into(void* to, std::size_t bytes, std::size_t item_bytes, Read read) {
  if (!is_guarded_memory(to)) return read(to);
  std::vector<std::byte> buffer(bytes);
  const auto items = read(buffer.data());
  if (items > 0) std::memcpy(to, buffer.data(), items * item_bytes);
  return items;
}

template <class Write>
auto write_from(const void* from, std::size_t bytes, Write write) {
  if (bytes == 0 || !is_guarded_memory(from)) {
    // What is only written to a file changes no result, so scrambling it would show nothing.
    if (bytes != 0 && pending_download_bounds.meets(address_of(from), bytes))
      host_touches(StridedBytes::run(address_of(from), bytes), call::Touch::read);
    return write(from);
  }
  std::vector<std::byte> buffer(bytes);
  std::memcpy(buffer.data(), from, bytes);
  return write(buffer.data());
}

}  // namespace
}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

std::size_t __real_fread(void* items, std::size_t size, std::size_t count, std::FILE* file);
std::size_t __real_fwrite(const void* items, std::size_t size, std::size_t count, std::FILE* file);
ssize_t __real_read(int file, void* to, std::size_t bytes);
ssize_t __real_write(int file, const void* from, std::size_t bytes);
ssize_t __real_pread(int file, void* to, std::size_t bytes, off_t offset);
ssize_t __real_pwrite(int file, const void* from, std::size_t bytes, off_t offset);
ssize_t __real_writev(int file, const iovec* parts, int count);

std::size_t __wrap_fread(void* items, std::size_t size, std::size_t count, std::FILE* file) {
  return read_into(items, size * count, size, [&](void* buffer) { return __real_fread(buffer, size, count, file); });
}

std::size_t __wrap_fwrite(const void* items, std::size_t size, std::size_t count, std::FILE* file) {
  return write_from(items, size * count, [&](const void* buffer) { return __real_fwrite(buffer, size, count, file); });
}

ssize_t __wrap_read(int file, void* to, std::size_t bytes) {
  return read_into(to, bytes, 1, [&](void* buffer) { return __real_read(file, buffer, bytes); });
}

ssize_t __wrap_write(int file, const void* from, std::size_t bytes) {
  if (file > STDERR_FILENO) note_signal();  // it may be a pipe
  return write_from(from, bytes, [&](const void* buffer) { return __real_write(file, buffer, bytes); });
}

ssize_t __wrap_pread(int file, void* to, std::size_t bytes, off_t offset) {
  return read_into(to, bytes, 1, [&](void* buffer) { return __real_pread(file, buffer, bytes, offset); });
}

ssize_t __wrap_pwrite(int file, const void* from, std::size_t bytes, off_t offset) {
  return write_from(from, bytes, [&](const void* buffer) { return __real_pwrite(file, buffer, bytes, offset); });
}

// The C++ library writes large blocks with this.
ssize_t __wrap_writev(int file, const iovec* parts, int count) {
  const auto is_guarded = [](const iovec& part) { return part.iov_len != 0 && is_guarded_memory(part.iov_base); };
  if (count <= 0 || std::none_of(parts, parts + count, is_guarded)) return __real_writev(file, parts, count);
  std::vector<std::byte> joined;
  for (const iovec* part = parts; part != parts + count; ++part) {
    if (part->iov_len == 0) continue;
    joined.resize(joined.size() + part->iov_len);
    std::memcpy(&joined[joined.size() - part->iov_len], part->iov_base, part->iov_len);
  }
  return __real_write(file, joined.data(), joined.size());
}
}
// NOLINTEND(bugprone-reserved-identifier)
