package main

import (
	"strings"
	"testing"
	"time"
)

const executionLog = `
{"inputs": [{"path": "a.cpp"}], "actualOutputs": [{"path": "spir64.bc"}, {"path": "header"}], "metrics": {"totalTime": "3s"}}
{"inputs": [{"path": "a.cpp"}], "actualOutputs": [{"path": "sm_80.bc"}], "metrics": {"totalTime": "1s"}}
{"inputs": [{"path": "header"}], "actualOutputs": [{"path": "a.o"}], "metrics": {"totalTime": "2.500s"}}
{"inputs": [{"path": "sm_80.bc"}], "actualOutputs": [{"path": "images.o"}], "metrics": {"totalTime": "4s"}}
{"inputs": [{"path": "a.o"}, {"path": "images.o"}], "actualOutputs": [{"path": "app"}], "metrics": {"totalTime": "0.250s"}}`

func TestLongestChainFollowsFilesAndIgnoresTheRest(t *testing.T) {
	if got, err := longestChain(strings.NewReader(executionLog)); err != nil || got != 5750*time.Millisecond {
		t.Errorf("got %v, %v; want 5.75s", got, err)
	}
	for _, broken := range []string{"", "{}", executionLog[:len(executionLog)-9]} {
		if got, err := longestChain(strings.NewReader(broken)); err == nil {
			t.Errorf("%q gave %v", broken, got)
		}
	}
}

func FuzzLongestChain(f *testing.F) {
	f.Add(executionLog)
	f.Fuzz(func(t *testing.T, log string) {
		if got, err := longestChain(strings.NewReader(log)); (got > 0) != (err == nil) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
