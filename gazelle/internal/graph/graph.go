// Package graph has algorithms for directed graphs. They take linear time and
// do not recurse, so a path may be as long as the graph is large. Packages scan,
// group and resolve run them on includes and on dependencies.
package graph

import "slices"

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
	// This is Tarjan's algorithm, with its call stack in frames.
	type frame struct{ node, edge int }
	var (
		frames []frame
		stack  []int
		order  = make([]int, len(g)) // 0 until visited
		low    = make([]int, len(g))
		done   = make([]bool, len(g))
		sorted = make([]int, 0, len(g))
		count  int
	)
	componentOf = make([]int, len(g))
	enter := func(node int) {
		count++
		order[node], low[node] = count, count
		stack, frames = append(stack, node), append(frames, frame{node: node})
	}
	for root := range g {
		if order[root] == 0 {
			enter(root)
		}
		for len(frames) > 0 {
			f := &frames[len(frames)-1]
			node := f.node
			if f.edge < len(g[node]) {
				next := g[node][f.edge]
				if order[next] == 0 {
					enter(next) // The edge is looked at again on return.
					continue
				}
				if !done[next] {
					low[node] = min(low[node], low[next])
				}
				f.edge++
				continue
			}
			frames = frames[:len(frames)-1]
			if low[node] != order[node] {
				continue
			}
			start := len(sorted)
			for !done[node] {
				member := stack[len(stack)-1]
				stack = stack[:len(stack)-1]
				done[member], componentOf[member] = true, len(components)
				sorted = append(sorted, member)
			}
			components = append(components, sorted[start:len(sorted):len(sorted)])
		}
	}
	return components, componentOf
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
