// What a lab adds to cuda/compile, which builds any program: its entry point, its oracle and its rules.
#pragma once

#include "cuda/compile/builder.h"
#include "cuda/compile/toolkit.h"
#include "lab/lab.h"
#include "lab/problem.h"
#include "lab/rubric.h"

namespace gridmark {

const BuildRules kLabBuildRules{
    "submission", "the lab asks for kernels of your own; a library may be used from your own main() only"};

EntryPoint entry_point(const Lab& lab);

/// A digest of the lab's oracle.cpp and of the headers that it may include. `interface_folder` has oracle.h. The digest
/// does not depend on where the folders are. Throws SetupError if there is no oracle.
std::string digest_of_oracle(const Lab& lab, const fs::path& interface_folder);

/// The same, of all of the lab that decides a run: lab.yaml, the oracle, the driver and the data files.
std::string digest_of_lab(const Lab& lab, const fs::path& interface_folder);

/// Compiles the lab's oracle.cpp to a shared library in the builder's cache. Throws SetupError if it does not compile.
fs::path build_oracle(const Builder& builder, const Lab& lab, const fs::path& interface_folder);

/// A lab and its rubric, with what it takes to run their cases.
struct Assignment {
  Lab lab;
  Rubric rubric;
  OracleLibrary oracle;
  Toolkit toolkit;
};

}  // namespace gridmark
