#include "noisy.hpp"

int quiet() { return noisy(); }
