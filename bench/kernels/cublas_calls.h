// Two of the labs' operations, done by cuBLAS on dense row-major floats in plain single precision.

#pragma once

void cublas_matmul(const void* a, const void* b, void* c, int m, int n, int k);
void cublas_transpose(const void* in, void* out, int rows, int cols);
