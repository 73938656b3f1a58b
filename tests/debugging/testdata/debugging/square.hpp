#pragma once

// Squares a number on a device.
int square(int number);

// Returns an element of an array of four, without checking the index.
int element(int index);
