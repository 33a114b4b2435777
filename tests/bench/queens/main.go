package main

import (
	"fmt"
	"os"
	"strconv"
)

type Board struct {
	size                     int
	columns, rising, falling []bool
}

func (b *Board) mark(row, column int, taken bool) {
	b.columns[column] = taken
	b.rising[row+column] = taken
	b.falling[row-column+b.size] = taken
}

func (b *Board) solutions(row int) int {
	if row == b.size {
		return 1
	}
	found := 0
	for column := range b.size {
		if b.columns[column] || b.rising[row+column] || b.falling[row-column+b.size] {
			continue
		}
		b.mark(row, column, true)
		found += b.solutions(row + 1)
		b.mark(row, column, false)
	}
	return found
}

func primesBelow(limit int) int {
	composite, primes := make([]bool, limit), 0
	for n := 2; n < limit; n++ {
		if composite[n] {
			continue
		}
		primes++
		for multiple := n * n; multiple < limit; multiple += n {
			composite[multiple] = true
		}
	}
	return primes
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	board := Board{size, make([]bool, size), make([]bool, 2*size), make([]bool, 2*size)}
	fmt.Println(board.solutions(0), primesBelow(size*2000000))
}
