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

type Formula any
type X struct{}
type Number struct{ value int }
type Sum struct{ left, right Formula }
type Product struct{ left, right Formula }
type Minus struct{ inner Formula }

func randomFormula(depth int) Formula {
	if depth == 0 {
		if below(2) == 0 {
			return X{}
		}
		return &Number{below(9)}
	}
	switch below(5) {
	case 0, 1:
		return &Sum{randomFormula(depth - 1), randomFormula(depth - 1)}
	case 2, 3:
		return &Product{randomFormula(depth - 1), randomFormula(depth - 1)}
	}
	return &Minus{randomFormula(depth - 1)}
}

func evaluate(formula Formula, x int) int {
	switch f := formula.(type) {
	case *Number:
		return f.value
	case *Sum:
		return evaluate(f.left, x) + evaluate(f.right, x)
	case *Product:
		return evaluate(f.left, x) * evaluate(f.right, x) % 1000003
	case *Minus:
		return -evaluate(f.inner, x)
	}
	return x
}

// Subtrees are shared where the .wo port clones them, as a Go programmer would.
func derive(formula Formula) Formula {
	switch f := formula.(type) {
	case *Number:
		return &Number{0}
	case *Sum:
		return &Sum{derive(f.left), derive(f.right)}
	case *Product:
		return &Sum{&Product{derive(f.left), f.right}, &Product{f.left, derive(f.right)}}
	case *Minus:
		return &Minus{derive(f.inner)}
	}
	return &Number{1}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	total := 0
	for range size {
		slope := derive(randomFormula(10))
		for x := range 20 {
			total += evaluate(slope, x)
		}
	}
	fmt.Println("total", total)
}
