extern "C" void report();

extern "C" void plugin_main() { report(); }
