#include "join.hpp"

#include <sstream>

namespace text {

std::string join(const std::vector<float>& values) {
  std::ostringstream out;
  for (size_t i = 0; i < values.size(); ++i) {
    out << (i ? " " : "") << values[i];
  }
  return out.str();
}

}  // namespace text
