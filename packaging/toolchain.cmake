# Builds for an old C library, with the compilers that fetch-toolchain has put in the folder TOOLCHAIN.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TOOLCHAIN)
set(CMAKE_CXX_COMPILER ${TOOLCHAIN}/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu-g++)
set(NVCC ${TOOLCHAIN}/bin/nvcc CACHE FILEPATH "")
list(PREPEND CMAKE_PREFIX_PATH ${TOOLCHAIN})
# The other libraries are the system's. Only their own headers are let in, and none of the system's C library.
foreach(name CLI archive.h archive_entry.h csv.h kainjow nettle nlohmann png.h pngconf.h pnglibconf.h seccomp.h
             seccomp-syscalls.h utf8proc.h)
  file(CREATE_LINK /usr/include/${name} ${TOOLCHAIN}/include/${name} SYMBOLIC)
endforeach()
set(CMAKE_LIBRARY_ARCHITECTURE ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "\"-ffile-prefix-map=${TOOLCHAIN}/=\"")
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
