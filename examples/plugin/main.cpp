#include <dlfcn.h>

#include <iostream>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: plugin LIBRARY\n";
    return 2;
  }
  void *plugin = dlopen(argv[1], RTLD_NOW);
  void *symbol = plugin != nullptr ? dlsym(plugin, "transform") : nullptr;
  if (symbol == nullptr) {
    std::cerr << dlerror() << '\n';
    return 1;
  }
  std::vector<int> values{2, 3, 4};
  reinterpret_cast<void (*)(int *, std::size_t)>(symbol)(values.data(), values.size());
  std::cout << "2 3 4 became " << values[0] << ' ' << values[1] << ' ' << values[2] << '\n';
  return values == std::vector<int>{4, 9, 16} ? 0 : 1;
}
