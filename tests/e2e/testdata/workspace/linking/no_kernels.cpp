int without_kernels() { return 6; }
