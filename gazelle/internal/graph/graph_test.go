package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// TestRandomGraphs checks components and cycles against plain reachability.
func TestRandomGraphs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		g := make(Graph, 1+r.IntN(12))
		for range r.IntN(2 * len(g)) {
			from := r.IntN(len(g))
			g[from] = append(g[from], r.IntN(len(g)))
		}
		reaches := func(g Graph, a, b int) bool { return g.Reach(func(n int) bool { return n == a })[b] }
		components, componentOf := g.Components()
		for a := range g {
			for b := range g {
				there, back := reaches(g, a, b), reaches(g.Reversed(), a, b)
				if (componentOf[a] == componentOf[b]) != (there && back) || there && componentOf[b] > componentOf[a] {
					t.Fatalf("%v has components %v", g, components)
				}
			}
			cycle := g.Cycle(a, func(int) bool { return true })
			if want := len(components[componentOf[a]]) > 1 || slices.Contains(g[a], a); (cycle != nil) != want {
				t.Fatalf("%v has cycle %v through %d", g, cycle, a)
			}
			for i, node := range cycle {
				if cycle[0] != a || !slices.Contains(g[node], cycle[(i+1)%len(cycle)]) {
					t.Fatalf("%v is not a cycle through %d in %v", cycle, a, g)
				}
			}
		}
	}
}

func TestLongCycle(t *testing.T) {
	g := make(Graph, 100000)
	for i := range g {
		g[i] = []int{(i + 1) % len(g)}
	}
	if components, _ := g.Components(); len(components) != 1 || len(components[0]) != len(g) {
		t.Errorf("got %d components, want one of all nodes", len(components))
	}
}
