// A header that another includes. Compilers differ in how they spell its name.
#pragma once

inline __device__ int nested(const int rows[][8], int y, int x) { return rows[y][x]; }
