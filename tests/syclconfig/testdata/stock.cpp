#include <sycl/sycl.hpp>

namespace demo {
class Stock;
}

int main() { sycl::queue().single_task<demo::Stock>([] {}).wait(); }
