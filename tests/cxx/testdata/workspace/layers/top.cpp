#include "layers/bottom.h"

int top() { return BOTTOM; }
