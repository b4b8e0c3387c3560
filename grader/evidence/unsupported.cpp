#include "evidence/unsupported.h"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/finding.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

struct Feature {
  std::string_view name;
  std::string_view starts;  ///< a pattern for how the names of its functions, headers and instructions begin
  std::string_view remedy;
  std::string_view words;  ///< a pattern for other descriptions of it, which need only the remedy
};

constexpr std::string_view kOwnKernel = "write the kernel yourself";
constexpr std::string_view kRuntimeApi =
    "put the kernel in a .cu file, launch it with <<<...>>>, and use the runtime's functions, such as cudaMalloc";

/// The first row that fits is used.
constexpr auto kFeatures = std::to_array<Feature>({
    {"launching a kernel from a kernel", "(__)?cuda(CDP2)?(LaunchDevice|GetParameterBuffer)",
     "launch both kernels from the host, or make the inner one a __device__ function"},
    {"a bulk asynchronous copy", R"(cp\.(reduce\.)?async\.bulk|tensormap\.|cuTensorMap)",
     "copy with cuda::memcpy_async or __pipeline_memcpy_async, or with plain loads and stores"},
    {"a thread block cluster",
     R"(.*[.:]cluster|%.*cluster|(mapa|getctarank)\.|__cluster|(cluster_group|this_cluster)$|cudaOccupancy\w*Cluster)",
     "let each block use only its own shared memory, and pass values between blocks through global memory", "cluster"},
    {"a callback that waits for its own thread", "",
     "queue it while no lock is held that it needs, and when all that it waits for has happened", "a callback that"},
    {"a warpgroup's matrix operation", R"((wgmma|tcgen05|setmaxnreg)\.)", "use nvcuda::wmma or mma.sync"},
    {"floating-point numbers of 8 bits or fewer", R"(.*\.u?e\dm\d)", "use __half or __nv_bfloat16"},
    {"this shape or type of tensor core operation", R"((wmma|mma|ldmatrix|stmatrix)\.)",
     "use nvcuda::wmma with 16 x 16 x 16 fragments of __half"},
    {"video instructions, such as __vadd4", R"(v(add|sub|absdiff|min|max|shl|shr|mad|set|avrg)[24]?\.)",
     "take the bytes apart with shifts and masks, and use plain arithmetic"},
    {"a mipmapped, layered or cubemap texture", R"(cuda\w*Mipmap|(tex|tld4|suld|sust)\S*\.(level|grad|a[12]d|a?cube))",
     "use a plain 1D, 2D or 3D texture, with one for each level or face", "mipmap|cubemap"},
    {"sharing memory between processes", "cudaIpc|cuda\\w*(External|ShareableHandle)",
     "do all the work in one process"},
    {"more than one GPU", "cuda\\w*(Peer|P2P)|nccl", "do all the work on device 0, with a stream for each part"},
    {"graphics", R"(cuda(Graphics|GL|EGL|VDPAU|_gl_interop|_egl)|gl(u|ut|ew|fw|X)?[A-Z]|(GL|GLUT|GLFW|EGL|vulkan)/)",
     "copy the picture to the host with cudaMemcpy, and check it there"},
    {"MPI", R"(P?MPI_|ompi_|mpi\.h)", "do all the work in one process"},
    {"OpenMP", "omp_|GOMP_", "use plain loops on the host"},
    {"host threads", "", "make all calls from one thread, with streams for work that may overlap", "starts threads"},
    {"compiling kernels at run time with NVRTC", "nvrtc|_*nvJitLink", kRuntimeApi},
    {"the driver API", "cu[A-Z]|cudaGetDriverEntryPoint", kRuntimeApi},
    {"cuBLAS", "cublas", kOwnKernel},
    {"cuFFT", "cufft", kOwnKernel},
    {"cuSPARSE", "cusparse", kOwnKernel},
    {"cuSOLVER", "cusolver", kOwnKernel},
    {"cuDNN", "cudnn", kOwnKernel},
    {"cuTENSOR", "cutensor", kOwnKernel},
    {"NPP", "npp", kOwnKernel},
    {"nvJPEG", "nvjpeg", "read and write a plain format, such as PPM"},
    {"BLAS on the host", "cblas_", "use plain loops on the host"},
    {"cuRAND's host API", R"(curand([A-Z]|\.h))", "make the numbers on the host with <random>, and copy them over"},
    {"calls to a profiler or monitor", "nvtx|nvml|cupti", "take them out, which changes no result"},
    {"deep recursion", "", "use a loop, with an array for a stack", "recursion"},
    {"a very large kernel", "", "unroll less, use smaller arrays, or split it into several kernels",
     "kernels? this large|kernel with (this many|more than)|array of more than"},
    {"a very large run", "", "try a smaller size", "this much|too much|this many|as large as|4 GB|unsampled blocks"},
    {"function pointers", "", "choose the function with a switch", "function pointer"},
});

std::vector<Regex> patterns_of(std::string_view Feature::*field, std::string_view before) {
  std::vector<Regex> patterns;
  patterns.reserve(kFeatures.size());
  for (const Feature& feature : kFeatures)
    patterns.emplace_back(fmt::format("{}(?:{}).*", before, feature.*field).c_str());
  return patterns;
}

const Feature* feature_named(std::string_view name) {
  static const std::vector<Regex> kStarts = patterns_of(&Feature::starts, "");
  for (std::size_t i = 0; i < kFeatures.size(); ++i) {
    if (!kFeatures[i].starts.empty() && kStarts[i].match(std::string(name))) return &kFeatures[i];
  }
  return nullptr;
}

const Feature* feature_described(const std::string& what) {
  static const std::vector<Regex> kWords = patterns_of(&Feature::words, ".*");
  for (std::size_t i = 0; i < kFeatures.size(); ++i) {
    if (what == kFeatures[i].name || (!kFeatures[i].words.empty() && kWords[i].match(what))) return &kFeatures[i];
  }
  return nullptr;
}

Finding finding_for(std::string subject, const std::string& phrase, std::string_view remedy, int line) {
  return {.kind = FindingKind::unsupported,
          .severity = Severity::unjudged,
          .line = line,
          .subject = std::move(subject),
          .message = "gridmark cannot run " + phrase,
          .help = fmt::format("this is a limit of gridmark, not a fault in the code; to have it checked, {}", remedy)};
}

}  // namespace

bool is_unsupported_name(std::string_view name) { return feature_named(name) != nullptr; }

Finding unsupported_finding(const std::string& what, int line) {
  const std::vector<std::string> parts = split(what, '`');
  const bool is_name = parts.size() == 3 && parts[2].empty() && what.starts_with("the ");
  if (const Feature* feature = is_name ? feature_named(parts[1]) : nullptr) {
    const std::string name(feature->name);
    return finding_for(name, what.starts_with("the function") ? name + ", which `" + parts[1] + "` needs" : name,
                       feature->remedy, line);
  }
  if (is_name && what.starts_with("the PTX")) {
    return finding_for(what, "this line's operation, which compiles to " + what,
                       "use plain C++ in place of the intrinsic or the inline assembly", line);
  }
  const Feature* feature = is_name ? nullptr : feature_described(what);
  return finding_for(
      what, what,
      feature != nullptr ? feature->remedy : "do without it; `gridmark explain unsupported` lists what runs", line);
}

}  // namespace gridmark
