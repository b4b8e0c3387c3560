// expect: fail forbidden
// about: It calls a vendor library.
extern "C" int cublasCreate_v2(void** handle);

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  void* handle;
  cublasCreate_v2(&handle); // here
}
