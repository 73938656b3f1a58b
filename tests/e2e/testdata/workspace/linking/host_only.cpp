#include "linking/api.hpp"

#include <stdexcept>

void complain(const std::string &text) { throw std::runtime_error(text + ", too long for a short string"); }
