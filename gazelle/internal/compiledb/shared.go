package compiledb

// This file offers the parts of this package that import-cmake needs too.

// Split divides a command into words as a POSIX shell does, but expands nothing.
func Split(command string) ([]string, error) { return split(command) }

// Devices collects the rules' architecture settings from compiler flags.
type Devices struct{ devices }

// Read notes the devices that a flag and its operand name. It reports whether
// they do nothing else, so that the settings can stand for them.
func (d *Devices) Read(flag, value string) bool { return d.read(flag, value) }

// Flags returns the settings as flags for Bazel.
func (d *Devices) Flags() []string { return d.flags() }
