package action

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

func TestRecordsKeepAnyValuesInOrder(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "records"), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\n", "\r", `"`, `\`, "\xff", "\x00", "drop "}
	for range 300 {
		var records []Record
		want := map[string][]string{}
		for range r.IntN(5) {
			record := Record{Key: []string{Drop, Refuse}[r.IntN(2)]}
			for range r.IntN(6) {
				record.Value += pieces[r.IntN(len(pieces))]
			}
			records, want[record.Key] = append(records, record), append(want[record.Key], record.Value)
		}
		if err := WriteRecords(path, records); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadRecords(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAMissingOrForeignFileIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "records")
	if _, err := ReadRecords(path); err == nil {
		t.Error("a missing file was read")
	}
	if err := WriteFile(path, "drop -Wall\n"); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadRecords(path); err == nil {
		t.Error("a value without quotes was read")
	}
}

func TestAVerbAppliesTheVerdictsToItsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := WriteRecords("verdicts", []Record{{Drop, "-fipa-pta"}, {Refuse, "one"}, {Refuse, "two"}, {Bodies, "a reason"}}); err != nil {
		t.Fatal(err)
	}
	a := &Action{}
	args := []string{"-label", "//a", "-output", "out", "-verdicts", "verdicts", "--", "-O2", "-fipa-pta", "-g"}
	if err := a.Do(a.Declare("verb", "a file"), args, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(a.Flags, []string{"-O2", "-g"}) || a.NeedsBodies != "a reason" || a.Unusable == nil || a.Unusable.Error() != "cannot compile //a: one\ntwo" {
		t.Errorf("got %+v", a)
	}
}

func FuzzReadRecords(f *testing.F) {
	f.Add("drop \"-Wall\"\nrefuse \"a\\nb\"\n")
	path := filepath.Join(f.TempDir(), "records")
	f.Fuzz(func(t *testing.T, text string) {
		if err := WriteFile(path, text); err != nil {
			t.Fatal(err)
		}
		first, err := ReadRecords(path)
		if err != nil {
			return
		}
		var records []Record
		for key, values := range first {
			for _, value := range values {
				records = append(records, Record{key, value})
			}
		}
		if err := WriteRecords(path, records); err != nil {
			t.Fatal(err)
		}
		if second, err := ReadRecords(path); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%q read back as %q, %v", first, second, err)
		}
	})
}
