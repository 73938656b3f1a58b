#include "square/square.h"

int main(void) { return square(7) != 49; }
