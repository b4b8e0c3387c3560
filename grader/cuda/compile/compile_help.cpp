#include "cuda/compile/diagnostics.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace gridmark {
namespace {

struct Remedy {
  std::string_view sign, other_sign;  ///< the message has both
  const char* help;
};

constexpr const char* kTextureObjects =
    "CUDA 12 removed texture references: make a cudaTextureObject_t with cudaCreateTextureObject, and pass it to the "
    "kernel";
constexpr const char* kStrayCharacter =
    "text pasted from slides or a PDF may bring curly quotes, long dashes and invisible spaces: type the line again";
constexpr const char* kSharedSize =
    "an array's size must be known when compiling: use a constexpr or, in shared memory, `extern __shared__` with the "
    "size as the third launch argument";
constexpr const char* kNotCudaFile = "kernels and their launches compile only in a file whose name ends in .cu";
constexpr const char* kBuiltIns =
    "the built-in variables are threadIdx, blockIdx, blockDim and gridDim, each with .x, .y and .z";

/// The first remedy that matches a message is used.
constexpr auto kRemedies = std::to_array<Remedy>({
    {"texture is not a template", "", kTextureObjects},
    {"no instance of overloaded function \"tex", "",
     "a fetch names the type of its result, and takes the texture and one coordinate for each axis: "
     "tex2D<float>(texture, x, y)"},
    {"cudaBindTexture", "", kTextureObjects},
    {"cudaUnbindTexture", "", kTextureObjects},
    {"\"cudaThreadSynchronize\"", "", "this old name is gone: the call is now cudaDeviceSynchronize"},
    {"\"cudaMemLocation\"", "",
     "CUDA 13 takes a cudaMemLocation in place of the device's number, as in cudaMemPrefetchAsync(p, bytes, "
     "{cudaMemLocationTypeDevice, 0}, 0, stream)"},
    {"cudaDeviceProp", "has no member",
     "CUDA 13 removed clockRate, computeMode and some other fields: ask cudaDeviceGetAttribute"},
    {"'threadIdx' was not declared", "", kNotCudaFile},
    {"'blockIdx' was not declared", "", kNotCudaFile},
    {"'__global__' does not name", "", kNotCudaFile},
    {"before '<' token", "", kNotCudaFile},
    {"syncthread", "is undefined", "the barrier is __syncthreads(): two underscores, and an s at the end"},
    {"identifier \"__shfl", "is undefined", "shuffles now end in _sync, and take a mask of the lanes first"},
    {"identifier \"thread", "is undefined", kBuiltIns},
    {"identifier \"blockI", "is undefined", kBuiltIns},
    {"identifier \"gridI", "is undefined", kBuiltIns},
    {"uint3", "operand", kBuiltIns},
    {"is undefined in device code", "",
     "a kernel cannot see the host's variables: pass the value as an argument, or make it constexpr"},
    {"is undefined", "",
     "check the spelling, that it is declared above this line, and that the braces around its declaration have not "
     "closed"},
    {"must be configured", "", "a kernel is launched with its grid and block: kernel<<<grid, block>>>(arguments)"},
    {"call cannot be configured", "", "only a __global__ function can be launched with <<<...>>>"},
    {"calling a __host__ function", "",
     "a kernel can call only __device__ functions: mark your own so, and use CUDA's min, max and fabsf for those of "
     "std"},
    {"calling a constexpr __host__ function", "",
     "a kernel cannot call the functions of std: use CUDA's min, max and fabsf"},
    {"calling a __device__ function", "", "this runs only on the GPU: call it from a kernel, and launch that"},
    {"__global__", "void return type", "a kernel returns nothing: store its result through a pointer argument"},
    {"must have a constant value", "", kSharedSize},
    {"variable length array", "", kSharedSize},
    {"initializer not allowed for __shared__", "",
     "shared memory cannot be given a value where it is declared: let the threads fill it, then wait at a barrier"},
    {"too much shared data", "", "a block's static shared arrays may take 48 KB in all: use a smaller tile"},
    {"must be a modifiable lvalue", "",
     "this cannot be assigned to: inputs are const, and == compares where = assigns"},
    {"must have pointer-to-object type", "",
     "the arrays are flat, so a[row][column] does not work: compute one index from the row, the length of a row and "
     "the column"},
    {"argument of type \"const", "is incompatible",
     "an input is a pointer to const, so the kernel's parameter must be one too"},
    {"is incompatible with parameter", "", "compare the order and the types of the arguments with the declaration"},
    {"no instance of", "matches the argument list",
     "compare the number and the types of the arguments with the declaration"},
    {"arguments in function call", "", "compare the number of arguments with the declaration"},
    {"expected a \";\"", "", "the semicolon is probably missing at the end of the line before"},
    {"expected a \"}\"", "", "a brace was opened and never closed; indent the file to see which"},
    {"unrecognized token", "", kStrayCharacter},
    {"extended character", "", kStrayCharacter},
    {"No such file or directory", "",
     "check the header's name, in which capitals count here; one of your own must be beside the file, or for "
     "`sanitize` in a folder that -I names"},
});

}  // namespace

const char* compile_help(std::string_view message) {
  const auto* remedy = std::ranges::find_if(
      kRemedies, [&](const Remedy& r) { return contains(message, r.sign) && contains(message, r.other_sign); });
  return remedy != kRemedies.end() ? remedy->help : "fix the first error first; later ones often follow from it";
}

}  // namespace gridmark
