// What clang 22 defines on x86-64 Linux without options, as far as programs ask.

#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201710L
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __clang__ 1
#define __clang_major__ 22
#define __llvm__ 1

#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __amd64 1
#define __MMX__ 1
#define __SSE__ 1
#define __SSE2__ 1
#define __linux__ 1
#define __linux 1
#define linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define unix 1
#define __ELF__ 1

#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __LP64__ 1
#define _LP64 1
#define __CHAR_BIT__ 8
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIZE_MAX__ 18446744073709551615UL
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long

// These are known not to be defined there. To ask about any other reserved name is an error.
#undef __cplusplus
#undef __OBJC__
#undef __CUDACC__
#undef __CUDA_ARCH__
#undef __OPENCL_VERSION__
#undef _OPENMP
#undef _OPENACC
#undef _DEBUG
#undef __OPTIMIZE__
#undef __FAST_MATH__
#undef __STRICT_ANSI__
#undef __CHAR_UNSIGNED__
#undef __BIG_ENDIAN__
#undef __ILP32__
#undef _MSC_VER
#undef __INTEL_COMPILER
#undef _WIN32
#undef _WIN64
#undef __CYGWIN__
#undef __MINGW32__
#undef __MINGW64__
#undef __APPLE__
#undef __MACH__
#undef __FreeBSD__
#undef __ANDROID__
#undef __EMSCRIPTEN__
#undef __wasm__
#undef __i386__
#undef _M_IX86
#undef _M_X64
#undef __arm__
#undef __aarch64__
#undef __ARM_NEON
#undef __riscv
#undef __powerpc__
#undef __SSE3__
#undef __SSSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __AVX2__
#undef __AVX512F__
#undef __FMA__
