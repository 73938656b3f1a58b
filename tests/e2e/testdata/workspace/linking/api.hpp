#pragma once

#include <string>

int from_a(), from_b(), from_second();
int square_in_first(), square_in_second();
extern "C" int from_c(void);

// Throws std::runtime_error with a longer text.
void complain(const std::string &text);
