#include "labs.h"

#include <initializer_list>
#include <stdexcept>

#include "cublas_calls.h"

namespace {

// Extents on both sides of every tile size in use.
constexpr int extents[] = {1, 2, 3, 7, 31, 32, 33, 64, 67, 96, 113, 127, 128, 129, 257, 520};

std::string size_name(std::initializer_list<int> sizes, int steps = 0) {
  std::string name;
  for (const int size : sizes) name += (name.empty() ? "" : "x") + std::to_string(size);
  return steps > 0 ? name + ", " + std::to_string(steps) + " steps" : name;
}

template <typename... Parameters>
void invoke(void* entry, Parameters... arguments) {
  reinterpret_cast<void (*)(Parameters...)>(entry)(arguments...);
}

Problem indexing(int rows, int cols) {
  const size_t count = size_t(rows) * cols;
  return {.name = size_name({rows, cols}),
          .arrays = {{Role::data, Element::f64, count}, {Role::output, Element::f64, count}},
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], rows, cols); },
          .bound_by_copy = true};
}

Problem heat(int nx, int ny, int steps) {
  const size_t count = size_t(nx) * ny;
  return {.name = size_name({nx, ny}, steps),
          .arrays = {{Role::data, Element::f32, count}, {Role::scratch, Element::f32, count}},
          .tolerance = 2e-6,
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], nx, ny, steps, 0.23f); }};
}

Problem laplacian(int nx, int ny, int nz) {
  const size_t count = size_t(nx) * ny * nz;
  return {.name = size_name({nx, ny, nz}),
          .arrays = {{Role::data, Element::f32, count}, {Role::data, Element::f32, count}},
          .tolerance = 1e-5,
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], nx, ny, nz, -5.5f, 1.25f); },
          .bound_by_copy = true};
}

Problem matmul(int m, int n, int k) {
  return {.name = size_name({m, n, k}),
          .arrays = {{Role::data, Element::f32, size_t(m) * k},
                     {Role::data, Element::f32, size_t(k) * n},
                     {Role::output, Element::f32, size_t(m) * n}},
          .tolerance = 2e-7 * (k + 4),
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], p[2], m, n, k); },
          .cublas_name = "cublasSgemm",
          .cublas = [=](const Pointers& p) { cublas_matmul(p[0], p[1], p[2], m, n, k); }};
}

Problem wave(int n, int steps) {
  const size_t count = n;
  return {.name = size_name({n}, steps),
          .arrays = {{Role::data, Element::f64, count},
                     {Role::data, Element::f64, count},
                     {Role::scratch, Element::f64, 2 * count}},
          .tolerance = 1e-13 * (steps + 100),
          // A step this long carries a point's influence across a whole halo, so a short halo shows.
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], p[2], n, steps, 0.7, 1.9); }};
}

Problem transpose(int rows, int cols) {
  const size_t count = size_t(rows) * cols;
  return {.name = size_name({rows, cols}),
          .arrays = {{Role::data, Element::f32, count}, {Role::output, Element::f32, count}},
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], p[1], rows, cols); },
          .cublas_name = "cublasSgeam",
          .cublas = [=](const Pointers& p) { cublas_transpose(p[0], p[1], rows, cols); },
          .bound_by_copy = true};
}

Problem transpose_inplace(int n) {
  return {.name = size_name({n, n}),
          .arrays = {{Role::data, Element::i32, size_t(n) * n}},
          .call = [=](void* entry, const Pointers& p) { invoke(entry, p[0], n); },
          .bound_by_copy = true};
}

std::vector<Problem> matrix_checks(Problem (*make)(int, int)) {
  std::vector<Problem> problems = {make(65000, 3), make(3, 65000)};
  for (const int rows : extents) {
    for (const int cols : extents) problems.push_back(make(rows, cols));
  }
  return problems;
}

std::vector<Problem> heat_checks() {
  std::vector<Problem> problems = {heat(65000, 3, 2), heat(3, 65000, 3), heat(128, 128, 200)};
  for (const int nx : {3, 4, 33, 112, 113, 130, 357}) {
    for (const int ny : {3, 17, 113, 300}) {
      for (const int steps : {1, 2, 7, 16, 25, 48}) problems.push_back(heat(nx, ny, steps));
    }
  }
  return problems;
}

std::vector<Problem> laplacian_checks() {
  std::vector<Problem> problems = {laplacian(65000, 3, 3), laplacian(3, 65000, 3), laplacian(3, 3, 65000)};
  for (const int nx : {3, 4, 31, 33, 64, 130, 515, 701}) {
    for (const int ny : {3, 8, 17, 67}) {
      for (const int nz : {3, 4, 10, 35, 70}) problems.push_back(laplacian(nx, ny, nz));
    }
  }
  return problems;
}

std::vector<Problem> matmul_checks() {
  std::vector<Problem> problems = {matmul(65000, 2, 3), matmul(2, 65000, 3), matmul(3, 2, 65000)};
  for (const int m : {1, 33, 128, 257, 300}) {
    for (const int n : {1, 31, 128, 256, 260, 515}) {
      for (const int k : {1, 16, 17, 64, 131}) problems.push_back(matmul(m, n, k));
    }
  }
  return problems;
}

std::vector<Problem> wave_checks() {
  std::vector<Problem> problems;
  for (const int n : {3, 4, 5, 33, 500, 511, 512, 513, 1025, 6784, 6785, 6912, 6913, 13696, 13697, 20011, 40002}) {
    for (const int steps : {1, 2, 17, 64, 65, 128, 257}) problems.push_back(wave(n, steps));
  }
  return problems;
}

std::vector<Problem> transpose_inplace_checks() {
  std::vector<Problem> problems = {transpose_inplace(1025), transpose_inplace(2024)};
  for (const int n : extents) problems.push_back(transpose_inplace(n));
  return problems;
}

}  // namespace

Lab find_lab(const std::string& name) {
  if (name == "indexing") return {"_Z11copy_matrixPKdPdii", matrix_checks(indexing), {indexing(8191, 8191)}};
  if (name == "heat-global" || name == "heat-texture")
    return {"_Z4heatPfS_iiif", heat_checks(), {heat(8191, 8191, 64)}};
  if (name == "laplacian") return {"_Z9laplacianPKfPfiiiff", laplacian_checks(), {laplacian(511, 511, 511)}};
  if (name == "matmul") {
    return {"_Z6matmulPKfS0_Pfiii", matmul_checks(), {matmul(4097, 4097, 4097), matmul(4096, 4096, 4096)}};
  }
  if (name == "wave") return {"_Z4wavePdS_S_iidd", wave_checks(), {wave(16777259, 128), wave(500, 99999)}};
  if (name == "transpose") {
    return {"_Z9transposePKfPfii", matrix_checks(transpose), {transpose(8191, 8191), transpose(4099, 16381)}};
  }
  if (name == "transpose-inplace") {
    return {"_Z17transpose_inplacePii", transpose_inplace_checks(), {transpose_inplace(8191)}};
  }
  throw std::runtime_error("no lab is named " + name);
}
