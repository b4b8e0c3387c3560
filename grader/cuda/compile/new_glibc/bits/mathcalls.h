// nvcc reads this in the place of glibc's header, which is included once for each floating-point type.
//
// From 2.41 on, glibc declares C23's sinpi, rsqrt and others. CUDA has had its own for longer, and toolkits from before
// that glibc reject the second declaration. So those of glibc are left out.
#pragma GCC system_header

#if __GLIBC_PREREQ(2, 41)
#pragma push_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
#undef __GLIBC_USE_IEC_60559_FUNCS_EXT_C23
#define __GLIBC_USE_IEC_60559_FUNCS_EXT_C23 0
#include_next <bits/mathcalls.h>
#pragma pop_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
#else
#include_next <bits/mathcalls.h>
#endif
