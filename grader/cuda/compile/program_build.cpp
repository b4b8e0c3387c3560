// The part of the Builder that makes whole programs.
#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "cuda/compile/build_folder.h"
#include "cuda/compile/builder.h"
#include "cuda/compile/managed_variables.h"
#include "cuda/compile/own_code.h"
#include "cuda/compile/preprocessed.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// One file to compile. nvcc passes its arguments through a shell, so it is given a file of ours that includes this.
struct Unit {
  std::string out, name;
  bool has_device_code = false;
  Completed optimised, debug;
};

/// As an argument in a file of g++'s options.
std::string escaped_option(std::string_view option) {
  std::string escaped;
  for (const char letter : option) escaped += {'\\', letter};
  return escaped + "\n";
}

bool uses_openmp(const Source& source) { return source.mentions("omp.h>") || source.mentions("pragma omp"); }

/// Without -rdc, nvcc takes such a declaration for a definition of the file's own, and says so only in a warning.
bool declares_device_variable(const Source& source) {
  return source.mentions("extern __device__") || source.mentions("extern __constant__") ||
         source.mentions("extern __managed__");
}

Finding missing_main() {
  return {.kind = FindingKind::missing_entry,
          .subject = "main",
          .message = "none of the files defines main()",
          .help = "give all the files of the program; a file with only a function to fill in is for `gridmark check`"};
}

class ProgramMaker {
 public:
  ProgramMaker(const Toolkit& toolkit, const fs::path& cache, const ProgramSource& program, int cpu_seconds,
               const BuildRules& rules)
      : toolkit_(toolkit),
        program_(program),
        rules_(rules),
        folder_(toolkit, cache, program.source, cpu_seconds, program.home) {
    std::string options = uses_openmp(program.source) ? "-fopenmp\n" : "";
    for (const fs::path& folder : program.include_folders) {
      fs::create_directories((folder_.path() / folder).lexically_normal());
      options += escaped_option("-I" + folder.string());
    }
    for (const std::string& definition : program.definitions) options += escaped_option("-D" + definition);
    write_file(folder_.path() / ".out/options", options);
    for (const fs::path& file : program.units) {
      const std::string extension = lower_case(file.extension());
      const Unit& unit =
          units_.emplace_back(Unit{fmt::format(".out/{}", units_.size()),
                                   fmt::format(".unit{}{}", units_.size(), extension), extension == ".cu"});
      fs::create_directories(folder_.path() / unit.out);
      write_file(folder_.path() / unit.name, fmt::format("#include \"{}\"\n", file.string()));
    }
  }

  /// Device code that uses another file's needs -rdc, which in turn forbids two files to define one variable.
  /// --extended-lambda makes every build slower. So each is given only to a program that needs it.
  std::vector<Finding> compile(int architecture, int cores) {
    const bool has_several = std::ranges::count(units_, true, &Unit::has_device_code) > 1;
    is_relocatable_ = has_several && declares_device_variable(program_.source);
    has_device_lambdas_ = program_.source.mentions("] __device__") || program_.source.mentions("] __host__");
    compile_units(architecture, cores);
    const auto asks_for = [&](std::string_view words) {
      return std::ranges::any_of(units_, [&](const Unit& unit) {
        return !unit.optimised.status.ok() && contains(unit.optimised.output, words);
      });
    };
    if (!has_device_lambdas_ && asks_for("--extended-lambda")) {
      has_device_lambdas_ = true;
      compile_units(architecture, cores);
    }
    if (has_several && !is_relocatable_ && asks_for("Unresolved extern")) {
      is_relocatable_ = true;
      compile_units(architecture, cores);
    }
    for (const Unit& unit : units_) {
      for (const Completed* done : {&unit.optimised, &unit.debug}) {
        if (!done->status.ok()) return folder_.blame(*done, compiler_findings(done->output, program_.source, rules_));
      }
    }
    return {};
  }

  std::vector<Finding> link(const fs::path& client) const {
    fs::copy_file(client, folder_.path() / ".out/runtime");
    std::vector<std::string> inputs;
    if (uses_openmp(program_.source)) inputs.emplace_back("-fopenmp");
    for (const Unit& unit : units_) {
      inputs.push_back(unit.out + "/host.o");
      if (!is_relocatable_ || !unit.has_device_code) continue;
      inputs.push_back("-Wl,--defsym=__cudaRegisterLinkedBinary" + read_file(kept(unit, "module_id")) +
                       "=gridmark_register_linked");
    }
    const Completed linked = folder_.run(
        link_command(toolkit_.host, needs_host_checks(program_.source), inputs,
                     {"fopen", "fopen64", "freopen", "open", "creat", "mkdir", "tmpfile", "system", "time"}));
    if (linked.status.ok()) return {};
    if (contains(linked.output, "undefined reference to `main'")) return {missing_main()};
    return folder_.blame(linked, linker_findings(linked.output, program_.source, {{{"main"}}}, rules_));
  }

  void store(const Build& build) const {
    std::string optimised, debug, resources, code, warnings;
    for (const Unit& unit : units_) {
      if (!unit.has_device_code) continue;
      optimised += without_managed_variables(read_file(kept(unit, "ptx"))) + kEndOfUnit;
      debug += read_file(folder_.path() / unit.out / "debug.ptx") + kEndOfUnit;
      resources += unit.optimised.output + kEndOfUnit;
      warnings += unit.debug.output;
      code += own_lines(kept(unit, "cpp1.ii"), folder_.path());
    }
    fs::rename(folder_.path() / ".out/program", build.program());
    write_file(build.optimised_ptx(), optimised);
    write_file(build.debug_ptx(), debug);
    write_file(build.resource_report(), resources);
    write_file(build.code(), code);
    write_file(build.warnings(), warnings);
    write_file(build.line_table(), folder_.lines().text());
  }

 private:
  fs::path kept(const Unit& unit, const char* extension) const {
    return folder_.path() / unit.out / fs::path(unit.name).replace_extension(extension);
  }

  Completed run_nvcc(std::vector<std::string> options, const Unit& unit, Warnings warnings = Warnings::off) const {
    if (is_relocatable_) options.emplace_back("-rdc=true");
    if (has_device_lambdas_) options.emplace_back("--extended-lambda");
    options.insert(options.end(), {"--expt-relaxed-constexpr", "-Xcompiler=@.out/options", unit.name});
    return folder_.run(toolkit_.nvcc_command(options, warnings));
  }

  void compile_units(int architecture, int cores) {
    parallel_for(2 * units_.size(), cores, [&](std::size_t task) {
      Unit& unit = units_[task % units_.size()];
      if (task < units_.size()) {
        unit.optimised = run_nvcc(
            optimised_options(toolkit_.host, needs_host_checks(program_.source), architecture, unit.out), unit);
      } else if (unit.has_device_code) {
        unit.debug = run_nvcc(debug_options(architecture, unit.out), unit, Warnings::on);
      }
    });
  }

  const Toolkit& toolkit_;
  const ProgramSource& program_;
  const BuildRules& rules_;
  BuildFolder folder_;
  std::vector<Unit> units_;
  bool is_relocatable_ = false, has_device_lambdas_ = false;
};

}  // namespace

BuildResult Builder::build(const ProgramSource& program, int architecture, int cpu_seconds) const {
  std::vector<std::string_view> options{"whole program", program.home.native()};
  for (const std::vector<fs::path>* paths : {&program.units, &program.include_folders}) {
    for (const fs::path& path : *paths) options.emplace_back(path.native());
    options.emplace_back();
  }
  options.insert(options.end(), program.definitions.begin(), program.definitions.end());
  return cached(program.source, digest(options), architecture, cpu_seconds, [&](const Build& build) {
    auto client = std::async(cores_ > 1 ? std::launch::async : std::launch::deferred,
                             [&] { return client_for(toolkit_, cache_); });
    ProgramMaker maker(toolkit_, cache_, program, cpu_seconds, rules_);
    std::vector<Finding> errors = maker.compile(architecture, cores_);
    if (errors.empty()) errors = maker.link(client.get());
    if (errors.empty()) maker.store(build);
    return errors;
  });
}

}  // namespace gridmark
