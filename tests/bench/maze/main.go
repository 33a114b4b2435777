package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

var state = 42

func below(limit int) int {
	state = (state*1664525 + 1013904223) & 0x7FFFFFFF
	return (state * limit) >> 31
}

const side = 1000

type Point struct{ x, y int }

func farthest(walls []bool, start Point) int {
	steps := slices.Repeat([]int{-1}, side*side)
	moves := []Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	queue := []Point{start}
	steps[start.y*side+start.x] = 0
	most := 0
	for len(queue) > 0 {
		here := queue[0]
		queue = queue[1:]
		most = steps[here.y*side+here.x]
		for _, move := range moves {
			next := Point{here.x + move.x, here.y + move.y}
			if next.x < 0 || next.y < 0 || next.x >= side || next.y >= side {
				continue
			}
			cell := next.y*side + next.x
			if walls[cell] || steps[cell] >= 0 {
				continue
			}
			steps[cell] = most + 1
			queue = append(queue, next)
		}
	}
	return most
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	var walls []bool
	for range side * side {
		walls = append(walls, below(4) == 0)
	}
	total := 0
	for range size {
		total += farthest(walls, Point{below(side), below(side)})
	}
	fmt.Println("total", total)
}
