package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

var state = 42

func below(limit int) int {
	state = (state*1664525 + 1013904223) & 0x7FFFFFFF
	return (state * limit) >> 31
}

type Player struct {
	name  string
	score int
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	players := []Player{}
	for range size {
		players = append(players, Player{"player-" + strconv.Itoa(below(1000000)), below(20000)})
	}
	slices.SortFunc(players, func(a, b Player) int {
		if a.score != b.score {
			return b.score - a.score
		}
		return strings.Compare(a.name, b.name)
	})
	check := 0
	for _, player := range players {
		check = (check*31 + player.score + int(player.name[7])) % 1000000007
	}
	fmt.Println(players[0].name, check)
}
