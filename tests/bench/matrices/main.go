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

func matrix(size int, random bool) [][]float64 {
	rows := make([][]float64, size)
	for i := range rows {
		rows[i] = make([]float64, size)
		for j := 0; random && j < size; j++ {
			rows[i][j] = float64(below(100)) / 8
		}
	}
	return rows
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	a, b, c := matrix(size, true), matrix(size, true), matrix(size, false)
	for range 2 {
		for i := range size {
			for k := range size {
				for j := range size {
					c[i][j] += a[i][k] * b[k][j]
				}
			}
		}
	}
	trace := 0.0
	for i := range size {
		trace += c[i][i]
	}
	fmt.Printf("trace %.3f\n", trace)
}
