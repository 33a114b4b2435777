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

func randomText(length int) string {
	text := []byte{}
	for range length {
		text = append(text, byte(97+below(4)))
	}
	return string(text)
}

func distance(a, b string) int {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		table[i][0] = i
	}
	for j := range len(b) + 1 {
		table[0][j] = j
	}
	for i := 1; i <= len(a); i++ {
		for j := 1; j <= len(b); j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			table[i][j] = min(min(table[i-1][j], table[i][j-1])+1, table[i-1][j-1]+cost)
		}
	}
	return table[len(a)][len(b)]
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	total := 0
	for range 30 {
		total += distance(randomText(size), randomText(size))
	}
	fmt.Println("distance", total)
}
