#include "linking/api.hpp"

#include <fstream>
#include <iostream>
#include <set>
#include <stdexcept>

int without_kernels();

static std::size_t standard_libraries() {
  std::set<std::string> files;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/libstdc++") != std::string::npos || line.find("/libc++") != std::string::npos) {
      files.insert(line.substr(line.find('/')));
    }
  }
  return files.size();
}

extern "C" void report() {
  std::cout << "same names: " << from_a() << ' ' << from_b() << ' ' << from_second() << '\n';
  std::cout << "shared template: " << square_in_first() << ' ' << square_in_second() << '\n';
  std::cout << "no kernels: " << from_c() << ' ' << without_kernels() << '\n';
  try {
    complain("thrown");
  } catch (const std::runtime_error &error) {
    std::cout << "caught: " << error.what() << '\n';
  }
  std::cout << "standard libraries: " << standard_libraries() << std::endl;
}
