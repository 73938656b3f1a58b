const char *text() { return TEXT; }
