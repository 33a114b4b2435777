package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

var seed = 42

func below(limit int) int {
	seed = (seed*1664525 + 1013904223) & 0x7fffffff
	return (seed * limit) >> 31
}

type Player struct{ id, score int }

func main() {
	size, err := strconv.Atoi(os.Args[1])
	if err != nil {
		panic(err)
	}
	var numbers []int
	for range size {
		numbers = append(numbers, below(4000000))
	}
	var names []string
	var players []Player
	for id := range size / 4 {
		names = append(names, "customer-"+strconv.Itoa(below(4000000)))
		players = append(players, Player{id, below(10000)})
	}

	slices.Sort(numbers)
	slices.Sort(names)
	slices.SortStableFunc(players, func(a, b Player) int { return a.score - b.score })
	for tenth := range 10 {
		at := tenth * len(names) / 10
		fmt.Println(numbers[4*at], names[at], players[at].id)
	}
}
