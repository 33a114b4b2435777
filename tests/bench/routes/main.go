package main

import (
	"fmt"
	"os"
	"strconv"
)

var state = 42

func below(limit int) int {
	state = (state*1664525 + 1013904223) & 0x7FFFFFFF
	return (state * limit) >> 31
}

type Edge struct{ to, cost int }

type Queue struct{ items []Edge }

func (q *Queue) add(item Edge) {
	q.items = append(q.items, item)
	for at := len(q.items) - 1; at > 0 && q.items[at].cost < q.items[(at-1)/2].cost; at = (at - 1) / 2 {
		q.items[at], q.items[(at-1)/2] = q.items[(at-1)/2], q.items[at]
	}
}

func (q *Queue) next() Edge {
	least, last := q.items[0], len(q.items)-1
	q.items[0] = q.items[last]
	q.items = q.items[:last]
	for at := 0; 2*at+1 < len(q.items); {
		child := 2*at + 1
		if child+1 < len(q.items) && q.items[child+1].cost < q.items[child].cost {
			child++
		}
		if q.items[at].cost <= q.items[child].cost {
			break
		}
		q.items[at], q.items[child] = q.items[child], q.items[at]
		at = child
	}
	return least
}

func totalDistance(roads [][]Edge, start int) int {
	best := make([]int, len(roads))
	for i := range best {
		best[i] = 1 << 60
	}
	queue, total := Queue{}, 0
	best[start] = 0
	queue.add(Edge{start, 0})
	for len(queue.items) > 0 {
		here := queue.next()
		if here.cost > best[here.to] {
			continue
		}
		total += here.cost
		for _, road := range roads[here.to] {
			if cost := here.cost + road.cost; cost < best[road.to] {
				best[road.to] = cost
				queue.add(Edge{road.to, cost})
			}
		}
	}
	return total
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	roads := make([][]Edge, size)
	for town := range size {
		for range 5 {
			roads[town] = append(roads[town], Edge{below(size), 1 + below(100)})
		}
	}
	total := 0
	for start := range 10 {
		total += totalDistance(roads, start)
	}
	fmt.Println("total", total)
}
