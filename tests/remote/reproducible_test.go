package remote

import (
	"bytes"
	"os/exec"
	"testing"
	"time"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestASecondCheckoutGetsOnlyCacheHits(t *testing.T) {
	first, second := firstBuild(t), secondBuild(t)
	hits := second.log.Where(func(s bazeltest.Spawn) bool { return s.Runner == "remote cache hit" })
	if len(hits) != len(second.log) || len(hits) != len(first.log) {
		t.Errorf("%d hits for the first build's %d actions:\n%s", len(hits), len(first.log), second.log)
	}
	out, err := exec.Command(second.Bin(program)).CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("answer: 42")) {
		t.Errorf("the downloaded program printed %q (%v)", out, err)
	}
}

func TestALocalBuildElsewhereGivesTheWorkersBytes(t *testing.T) {
	want, b := wantDigest(t), secondBuild(t)
	b.Clean(t)
	_, log := b.Logged(t, "build", "--modify_execution_info=(Sycl(Precompile|Device|Host|Wrap)|Cpp).*=+no-remote", "--spawn_strategy=remote,sandboxed", target)
	for _, s := range log.Mnemonic("SyclPrecompile", "SyclDeviceCompile", "SyclDeviceLink", "SyclHostCompile", "CppLink") {
		if s.CacheHit || s.Runner == "remote" {
			t.Errorf("not built locally: %s", s)
		}
	}
	if got := digest(t, b.Bin(program)); got != want {
		t.Errorf("the program differs from the worker's; so do the outputs of:\n%s", differing(log, firstBuild(t).log))
	}
}

// differing returns the spawns of log with an output that reference did not produce.
func differing(log, reference bazeltest.Spawns) bazeltest.Spawns {
	known := map[bazeltest.File]bool{}
	for _, s := range reference {
		for _, output := range s.Outputs {
			known[output] = true
		}
	}
	return log.Where(func(s bazeltest.Spawn) bool {
		for _, output := range s.Outputs {
			if !known[output] {
				return true
			}
		}
		return false
	})
}

func TestKillingTheRemoteServerMidBuildLosesNothing(t *testing.T) {
	interruptAndRebuild(t, func() { server.Kill() }, func() {
		if err := server.Restart(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestKillingBazelMidBuildLosesNothing(t *testing.T) {
	interruptAndRebuild(t, func() { firstBuild(t).KillServer(t) }, func() {})
}

// interruptAndRebuild calls kill while the worker is compiling, calls mend once
// the build has failed, and expects the next build to give the original bytes.
func interruptAndRebuild(t *testing.T, kill, mend func()) {
	want, b := wantDigest(t), firstBuild(t)
	args := []string{"--modify_execution_info=SyclHostCompile=+no-cache", "--remote_retries=0", target}
	b.Clean(t)

	var output bytes.Buffer
	doomed := b.Command(append([]string{"build"}, args...)...)
	doomed.Stderr = &output
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() { done <- doomed.Wait() }()
	for !server.Running("clang") {
		select {
		case err := <-done:
			t.Fatalf("the build ended (%v) before the worker compiled anything:\n%s", err, &output)
		case <-time.After(20 * time.Millisecond):
		}
	}
	kill()
	err := <-done
	mend()
	if err == nil {
		t.Fatalf("the build outlived the kill:\n%s", &output)
	}

	_, log := b.Logged(t, "build", args...)
	if len(log.Mnemonic("SyclHostCompile").Executed()) == 0 {
		t.Errorf("the interrupted compile did not run again:\n%s", log)
	}
	if got := digest(t, b.Bin(program)); got != want {
		t.Errorf("the program differs from the uninterrupted build's; so do the outputs of:\n%s", differing(log, b.log))
	}
}
