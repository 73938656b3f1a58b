package builder

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// deploy copies each input to the path in names below the output directory, and
// adds a script there that starts the first. The script is named by target.
func deploy(a *action) error {
	for i, input := range a.inputs {
		if err := copyFile(input, filepath.Join(a.output, a.names[i])); err != nil {
			return err
		}
	}
	quoted := "'" + strings.ReplaceAll(a.names[0], "'", `'\''`) + "'"
	script := "#!/bin/sh\nhere=$(dirname \"$(readlink -f \"$0\")\")\n" +
		"export RUNFILES_DIR=\"$here/runfiles\"\nexec \"$here\"/" + quoted + " \"$@\"\n"
	return os.WriteFile(filepath.Join(a.output, a.target), []byte(script), 0o777)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	if _, err := io.Copy(target, source); err != nil {
		target.Close()
		return err
	}
	return target.Close()
}
