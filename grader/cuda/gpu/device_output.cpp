#include "cuda/gpu/device_output.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace gridmark::gpu {
namespace {

constexpr std::uint64_t kLeastBytes = 64 << 10;

void flush_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) {
    std::fflush(stream);
    std::clearerr(stream);
  }
}

}  // namespace

DeviceOutput::DeviceOutput(std::uint64_t bytes)
    : buffer_(memfd_create("device output", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      own_stdout_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)),
      own_stderr_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  if (!buffer_ || !own_stdout_ || !own_stderr_ ||
      ftruncate(buffer_.get(), static_cast<off_t>(std::max(bytes, kLeastBytes))) != 0 ||
      fcntl(buffer_.get(), F_ADD_SEALS, F_SEAL_GROW) != 0) {
    throw_errno("cannot capture what kernels print");
  }
  flush_standard_streams();
  dup2(buffer_.get(), STDOUT_FILENO);
  dup2(buffer_.get(), STDERR_FILENO);
}

DeviceOutput::~DeviceOutput() {
  flush_standard_streams();
  dup2(own_stdout_.get(), STDOUT_FILENO);
  dup2(own_stderr_.get(), STDERR_FILENO);
}

std::string DeviceOutput::text() const {
  flush_standard_streams();
  std::string text(std::max<off_t>(lseek(buffer_.get(), 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(pread(buffer_.get(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace gridmark::gpu
