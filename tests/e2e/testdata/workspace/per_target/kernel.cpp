#include "common/on_device.hpp"

int value() {
  return on_device([] { return VALUE; });
}
