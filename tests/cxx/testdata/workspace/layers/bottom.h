#define BOTTOM 1
