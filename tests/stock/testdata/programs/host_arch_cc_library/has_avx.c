#ifndef __AVX__
#error host_arch does not reach C
#endif
