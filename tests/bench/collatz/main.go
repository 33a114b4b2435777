package main

import (
	"fmt"
	"os"
	"strconv"
)

func chain(n int, known map[int]int) int {
	if n == 1 {
		return 1
	}
	if length, found := known[n]; found {
		return length
	}
	next := 3*n + 1
	if n%2 == 0 {
		next = n / 2
	}
	length := 1 + chain(next, known)
	known[n] = length
	return length
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	known := map[int]int{}
	longest, total := 0, 0
	for n := 1; n < size; n++ {
		longest = max(longest, chain(n, known))
	}
	for n := 1; n < size; n += 3 {
		delete(known, n)
	}
	for n, length := range known {
		total += n % 7 * length
	}
	fmt.Println(longest, len(known), total)
}
