#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
  if (plugin == NULL) {
    puts(dlerror());
    return 1;
  }
  ((void (*)(void))dlsym(plugin, "plugin_main"))();
}
