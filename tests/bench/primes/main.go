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

func countPrimes(limit int) int {
	composite := make([]bool, limit+1)
	found := 0
	for n := 2; n <= limit; n++ {
		if composite[n] {
			continue
		}
		found++
		for multiple := n * n; multiple <= limit; multiple += n {
			composite[multiple] = true
		}
	}
	return found
}

func bestLoad(capacity int) int {
	best := make([]int, capacity+1)
	for range 2000 {
		weight := 1 + below(500)
		value := 1 + below(1000)
		for room := capacity; room >= weight; room-- {
			best[room] = max(best[room], best[room-weight]+value)
		}
	}
	return best[capacity]
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	fmt.Println("primes", countPrimes(size))
	fmt.Println("load", bestLoad(size/400))
}
