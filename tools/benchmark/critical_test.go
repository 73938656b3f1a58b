package main

import (
	"strings"
	"testing"
	"time"
)

func TestLongestChainFollowsFilesAndIgnoresTheRest(t *testing.T) {
	const log = `
{"inputs": [{"path": "a.cpp"}], "actualOutputs": [{"path": "spir64.bc"}, {"path": "header"}], "metrics": {"totalTime": "3s"}}
{"inputs": [{"path": "a.cpp"}], "actualOutputs": [{"path": "sm_80.bc"}], "metrics": {"totalTime": "1s"}}
{"inputs": [{"path": "header"}], "actualOutputs": [{"path": "a.o"}], "metrics": {"totalTime": "2.500s"}}
{"inputs": [{"path": "sm_80.bc"}], "actualOutputs": [{"path": "images.o"}], "metrics": {"totalTime": "4s"}}
{"inputs": [{"path": "a.o"}, {"path": "images.o"}], "actualOutputs": [{"path": "app"}], "metrics": {"totalTime": "0.250s"}}`
	if got, err := longestChain(strings.NewReader(log)); err != nil || got != 5750*time.Millisecond {
		t.Errorf("got %v, %v; want 5.75s", got, err)
	}
	for _, broken := range []string{"", "{}", log[:len(log)-9]} {
		if got, err := longestChain(strings.NewReader(broken)); err == nil {
			t.Errorf("%q gave %v", broken, got)
		}
	}
}
