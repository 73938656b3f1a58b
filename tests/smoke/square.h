#pragma once

// Returns x * x, computed on the default SYCL device.
int square(int x);
