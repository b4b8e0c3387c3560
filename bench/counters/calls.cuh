// Appended to a lab's solution, this calls it once on zeroed arrays, at a size that is no multiple of any tile.
// The script defines LAB_<function> first.

template <class T>
static T* zeros(size_t count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  return array;
}

void probe() {
#if defined(LAB_copy_matrix)
  copy_matrix(zeros<double>(191 * 257), zeros<double>(191 * 257), 191, 257);
#elif defined(LAB_heat)
  heat(zeros<float>(191 * 97), zeros<float>(191 * 97), 191, 97, 2, 0.19f);
#elif defined(LAB_laplacian)
  laplacian(zeros<float>(67 * 45 * 35), zeros<float>(67 * 45 * 35), 67, 45, 35, -2.3f, 0.7f);
#elif defined(LAB_matmul)
  matmul(zeros<float>(95 * 97), zeros<float>(97 * 127), zeros<float>(95 * 127), 95, 127, 97);
#elif defined(LAB_transpose)
  transpose(zeros<float>(257 * 257), zeros<float>(257 * 257), 257, 257);
#elif defined(LAB_transpose_inplace)
  transpose_inplace(zeros<int>(257 * 257), 257);
#elif defined(LAB_wave)
  wave(zeros<double>(8209), zeros<double>(8209), zeros<double>(2 * 8209), 8209, 2, 0.07, 130);
#else
#error "add a call for this lab"
#endif
}
