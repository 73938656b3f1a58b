package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	workerSeconds = 0.3
	workerBytes   = 64 << 20
)

// TestMain lets the test binary stand in for a compiler.
func TestMain(m *testing.M) {
	if os.Getenv("BENCHMARK_TEST_WORKER") == "" {
		os.Exit(m.Run())
	}
	memory := make([]byte, workerBytes)
	for i := range memory {
		memory[i] = 1
	}
	for usage := new(syscall.Rusage); time.Duration(usage.Utime.Nano()).Seconds() < workerSeconds; {
		for i := range 1 << 20 {
			memory[i]++
		}
		syscall.Getrusage(syscall.RUSAGE_SELF, usage)
	}
	time.Sleep(time.Second)
	runtime.KeepAlive(memory)
}

// As with Bazel, the work is done by a child of a server that was there before.
func TestCostCoversTheServersChildren(t *testing.T) {
	server := exec.Command("sh", "-c", `while read -r _; do BENCHMARK_TEST_WORKER=1 "$0"; echo; done`, os.Args[0])
	requests, err := server.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	replies, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer server.Wait()
	defer requests.Close()

	// This earlier work must not count.
	fmt.Fprint(requests, "\n\n")
	for reader, n := bufio.NewReader(replies), 0; n < 2; n++ {
		reader.ReadString('\n')
	}
	fmt.Fprintln(requests)
	client := exec.Command("head", "-n1")
	client.Stdin = replies
	got, _, err := measure(client, server.Process.Pid)
	if err != nil || got.CPU < workerSeconds*0.8 || got.CPU > workerSeconds*2.9 || got.Memory < workerBytes {
		t.Errorf("got %+v and error %v, want about %v s of CPU and at least %d bytes", got, err, workerSeconds, workerBytes)
	}
}

func TestAFailureShowsTheOutput(t *testing.T) {
	_, _, err := measure(exec.Command("sh", "-c", "echo $((6*7)); exit 3"), 0)
	if err == nil || !strings.Contains(err.Error(), "42") {
		t.Errorf("got %v", err)
	}
}

func stat(name string) string {
	return "12 (" + name + ") S 7 1 1 0 -1 0 0 0 0 0 100 200 300 400 20 0 1 0 5 999 3 0"
}

func TestAProcessMayHaveAnyName(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		name := make([]byte, r.IntN(16))
		for i := range name {
			name[i] = "() 1a\n"[r.IntN(6)]
		}
		pid, p, ok := parseStat(stat(string(name)))
		if want := (process{7, 10, float64(3 * os.Getpagesize())}); !ok || pid != 12 || p != want {
			t.Fatalf("name %q: got %d %+v %v", name, pid, p, ok)
		}
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add(stat("java"))
	f.Fuzz(func(t *testing.T, text string) {
		if pid, p, ok := parseStat(text); !ok && (pid != 0 || p != process{}) {
			t.Errorf("a refused line gave %d %+v", pid, p)
		}
	})
}
