package merge

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestSavedImagesLoadAfterAMove(t *testing.T) {
	want := &Images{Flags: []string{"-kind=sycl", "-target=nvptx64"}, Modules: []Module{
		{fatbin("one"), realProperties, []string{"a", "b"}},
		{fatbin("two"), "", []string{}},
	}}
	from, to := filepath.Join(t.TempDir(), "from"), filepath.Join(t.TempDir(), "to")
	if err := want.Save(from); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(from, to); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(to); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestAnEmptyDirectoryHasNoImages(t *testing.T) {
	if got, err := Load(t.TempDir()); got != nil || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMalformedTablesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table")
	for text, want := range map[string]string{
		"":                           "does not start with",
		"[Code]\na\n":                "does not start with",
		tableTitles + "\na|b\n":      "malformed row: a|b",
		tableTitles + "\nlost|b|c\n": "open lost",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadTable(path, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
