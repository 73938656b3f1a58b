int from_c(void) {
  int class = 5; /* not C++ */
  return class;
}
