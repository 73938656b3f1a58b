#pragma once

// Returns 42, as a float kernel and a double kernel compute it.
int fill();
