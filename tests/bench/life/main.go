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

const side = 256

func neighbours(grid [][]bool, row, column int) int {
	alive := 0
	for down := -1; down < 2; down++ {
		for across := -1; across < 2; across++ {
			if down == 0 && across == 0 {
				continue
			}
			if grid[(row+down+side)%side][(column+across+side)%side] {
				alive++
			}
		}
	}
	return alive
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	grid, next := make([][]bool, side), make([][]bool, side)
	for row := range grid {
		grid[row], next[row] = make([]bool, side), make([]bool, side)
		for column := range grid[row] {
			grid[row][column] = below(3) == 0
		}
	}
	for range size {
		for row := range side {
			for column := range side {
				alive := neighbours(grid, row, column)
				next[row][column] = alive == 3 || (alive == 2 && grid[row][column])
			}
		}
		grid, next = next, grid
	}
	population := 0
	for _, row := range grid {
		for _, cell := range row {
			if cell {
				population++
			}
		}
	}
	fmt.Println("population", population)
}
