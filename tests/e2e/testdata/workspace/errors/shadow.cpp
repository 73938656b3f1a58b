int count;

int twice(int count) { return 2 * count; }
