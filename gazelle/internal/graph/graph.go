// Package graph has algorithms for directed graphs. They take linear time. Packages
// scan, group and resolve run them on includes and on dependencies.
package graph

import (
	"iter"
	"math"
	"slices"
)

// A Graph lists the successors of each node. Nodes are numbered from 0.
type Graph [][]int

// Reversed returns g with every edge turned round.
func (g Graph) Reversed() Graph {
	reversed := make(Graph, len(g))
	for from, successors := range g {
		for _, to := range successors {
			reversed[to] = append(reversed[to], from)
		}
	}
	return reversed
}

// Reach reports for each node whether a path leads to it from a node for which
// start is true. Such a node reaches itself.
func (g Graph) Reach(start func(node int) bool) []bool {
	reached := make([]bool, len(g))
	var stack []int
	for node := range g {
		if reached[node] = start(node); reached[node] {
			stack = append(stack, node)
		}
	}
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, next := range g[node] {
			if !reached[next] {
				reached[next] = true
				stack = append(stack, next)
			}
		}
	}
	return reached
}

// Components returns the strongly connected components, each after all that
// it has a path to, and for each node the index of its component.
func (g Graph) Components() (components [][]int, componentOf []int) {
	// This is Tarjan's algorithm. Go's stack grows as needed, so a path may be very long.
	var stack []int
	low := make([]int, len(g)) // the lowest place on the stack that a node reaches, from 1; 0 until visited
	componentOf = make([]int, len(g))
	var visit func(node int)
	visit = func(node int) {
		stack = append(stack, node)
		place := len(stack)
		low[node] = place
		for _, next := range g[node] {
			if low[next] == 0 {
				visit(next)
			}
			low[node] = min(low[node], low[next])
		}
		if low[node] == place {
			members := slices.Clone(stack[place-1:])
			for _, member := range members {
				low[member], componentOf[member] = math.MaxInt, len(components)
			}
			stack, components = stack[:place-1], append(components, members)
		}
	}
	for node := range g {
		if low[node] == 0 {
			visit(node)
		}
	}
	return components, componentOf
}

// Walk yields some distinct nodes and all that next leads to from them, each once and the
// nearest first. It serves searches that see so little of a graph that none is built.
func Walk[T comparable](starts []T, next func(T) []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		seen := map[T]bool{}
		for _, node := range starts {
			seen[node] = true
		}
		for queue := slices.Clone(starts); len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, node := range next(queue[0]) {
				if !seen[node] {
					seen[node], queue = true, append(queue, node)
				}
			}
		}
	}
}

// Cycle returns a shortest cycle through start that stays among the nodes for
// which within is true. It begins with start, and is nil if there is none.
func (g Graph) Cycle(start int, within func(node int) bool) []int {
	previous := map[int]int{}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		for _, next := range g[node] {
			if next == start {
				cycle := []int{node}
				for node != start {
					node = previous[node]
					cycle = append(cycle, node)
				}
				slices.Reverse(cycle)
				return cycle
			}
			if _, seen := previous[next]; !seen && within(next) {
				previous[next] = node
				queue = append(queue, next)
			}
		}
	}
	return nil
}
