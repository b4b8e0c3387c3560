#include "cli/commands.h"
#include "cuda/compile/nvcc_wheels.h"

namespace gridmark {

ExitCode run_fetch_nvcc(const Context& context, const FetchNvccOptions& options) {
  const ToolkitSearch search = context.installation.toolkit_search();
  const auto print_path = [&] {
    const Nvcc nvcc = find_toolkit(search, false).nvcc;
    context.console.print((options.headers ? nvcc.headers : nvcc.program).string() + "\n");
  };
  try {
    print_path();
  } catch (const UnusableNvcc&) {
    if (!search.settings.nvcc.empty() || has_fetched_nvcc(search.cache)) throw;
    context.console.note("fetching nvcc, once: about 100 MB of NVIDIA's wheels, into " + search.cache.string());
    fetch_nvcc(search);
    print_path();
  }
  return ExitCode::done;
}

}  // namespace gridmark
