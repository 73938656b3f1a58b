#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#if 0
#if _GLIBCXX_RELEASE < 10
#endif
#endif
#include <emmintrin.h>

#include <CL/sycl.hpp>
