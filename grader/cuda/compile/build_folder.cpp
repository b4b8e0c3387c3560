#include "cuda/compile/build_folder.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/compile/tool_failure.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::array kWrapped{"abort",
                              "malloc",
                              "calloc",
                              "realloc",
                              "aligned_alloc",
                              "posix_memalign",
                              "pthread_create",
                              "_ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
                              "_ZNSt13random_device7_M_finiEv",
                              "_ZNKSt13random_device13_M_getentropyEv",
                              "_ZNSt13random_device9_M_getvalEv"};

/// Wrapped as well in a program whose accesses to host memory are checked.
constexpr std::array kWrappedAccesses{"memcpy", "memmove", "memset", "memcmp", "bcmp",  "strlen", "free",
                                      "fread",  "fwrite",  "read",   "write",  "pread", "pwrite", "writev"};
constexpr std::array kWrappedSignals{"pthread_mutex_unlock", "pthread_rwlock_unlock",  "pthread_spin_unlock",
                                     "pthread_cond_signal",  "pthread_cond_broadcast", "sem_post",
                                     "omp_unset_lock",       "GOMP_critical_end",      "GOMP_critical_name_end",
                                     "funlockfile",          "pthread_mutex_lock",     "pthread_once",
                                     "__cxa_guard_acquire",  "__cxa_guard_release"};

std::string host_flags(const HostCompiler& host, bool checks_accesses) {
  // DWARF 4, because addr2line 2.40 names the wrong file for the lines of version 5.
  std::string flags = "-Xcompiler=-gdwarf-4,-g1,-ffunction-sections,-fdata-sections";
  if (!checks_accesses) return flags;
  // The hooks that this calls are in cuda/client/access_hooks.cpp. ThreadSanitizer's own library is not linked.
  return flags + ",-fsanitize=thread,-U__SANITIZE_THREAD__" +
         (host.major >= 11 ? ",--param=tsan-distinguish-volatile=1" : "");
}

}  // namespace

bool needs_host_checks(const Source& source) {
  constexpr std::array kWords{"cudaMallocHost",       "cudaHostAlloc",         "cudaHostRegister",
                              "cudaMallocManaged",    "__managed__",           "universal_vector",
                              "cudaLaunchHostFunc",   "cudaStreamAddCallback", "cudaGraphAddHostNode",
                              "cudaGraphNodeTypeHost"};
  return std::ranges::any_of(kWords, [&](const char* word) { return source.mentions(word); });
}

BuildFolder::BuildFolder(const Toolkit& toolkit, const fs::path& cache, const Source& source, int cpu_seconds,
                         fs::path home)
    : toolkit_(toolkit),
      work_(cache),
      home_(std::move(home)),
      path_(home_.empty() ? work_.path() : work_.path() / home_),
      cpu_seconds_(cpu_seconds),
      lines_(line_table_of(source, work_.path())) {
  write_file(path_ / source.name, with_comments_ended(source.text));
  for (const auto& [header, text] : source.headers)
    write_file((path_ / header).lexically_normal(), with_comments_ended(text));
  fs::create_directories(path_ / ".out");
  for (LineTable::File& file : lines_.files) file.path = (home_ / file.path).lexically_normal();
}

Completed BuildFolder::run(std::vector<std::string> arguments) const {
  return toolkit_.run(std::move(arguments), work_.path(), cpu_seconds_, home_);
}

std::vector<Finding> BuildFolder::blame(const Completed& failed, std::vector<Finding> findings) const {
  const SandboxPolicy policy = toolkit_.policy(work_.path(), cpu_seconds_);
  if (const std::optional<Finding> limit = passed_limit(failed, policy, work_.path())) return {*limit};
  if (findings.empty()) throw unexplained_failure(failed, policy);
  return findings;
}

std::vector<std::string> optimised_options(const HostCompiler& host, bool checks_accesses, int architecture,
                                           const std::string& out) {
  return {fmt::format("-gencode=arch=compute_{0},code=sm_{0}", architecture),
          "-lineinfo",
          "-Xptxas=-v",
          host_flags(host, checks_accesses),
          "--keep",
          "--keep-dir=" + out,
          "-c",
          "-o",
          out + "/host.o"};
}

std::vector<std::string> variant_options(const HostCompiler& host, bool checks_accesses, int architecture,
                                         const std::string& out) {
  return {fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architecture),
          "-G",
          "-Xcudafe=--error_limit=100000",
          host_flags(host, checks_accesses),
          "--keep",
          "--keep-dir=" + out,
          "-c",
          "-o",
          out + "/host.o"};
}

std::vector<std::string> debug_options(int architecture, const std::string& out) {
  return {fmt::format("-arch=compute_{}", architecture), "-G", "-ptx", "-o", out + "/debug.ptx"};
}

std::vector<std::string> link_command(const HostCompiler& host, bool checks_accesses, std::vector<std::string> inputs,
                                      std::vector<std::string> wrapped) {
  std::vector<std::string> command{host.program, "-static", "-Wl,--gc-sections"};
  // The client is needed even by a program that makes no CUDA call.
  command.emplace_back("-Wl,--undefined=__wrap_abort");
  std::ranges::move(inputs, std::back_inserter(command));
  command.insert(command.end(), {".out/runtime", "-o", ".out/program"});
  wrapped.insert(wrapped.end(), kWrapped.begin(), kWrapped.end());
  if (checks_accesses) {
    wrapped.insert(wrapped.end(), kWrappedAccesses.begin(), kWrappedAccesses.end());
    wrapped.insert(wrapped.end(), kWrappedSignals.begin(), kWrappedSignals.end());
  }
  for (const std::string& name : wrapped) command.push_back("-Wl,--wrap=" + name);
  if (host.major == 8) command.emplace_back("-lstdc++fs");
  // NVCC_CCBIN may name gcc, which links the C++ library only when told to. Before glibc 2.34, that library finds the
  // functions of threads by weak symbols, which a static link otherwise leaves null.
  command.insert(command.end(), {"-lstdc++", "-lm", "-Wl,--whole-archive,-lpthread,--no-whole-archive"});
  return command;
}

}  // namespace gridmark
