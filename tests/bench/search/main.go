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

type Tree struct {
	key, seen   int
	left, right *Tree
}

func insert(tree **Tree, key int) {
	if node := *tree; node == nil {
		*tree = &Tree{key: key, seen: 1}
	} else if key < node.key {
		insert(&node.left, key)
	} else if key > node.key {
		insert(&node.right, key)
	} else {
		node.seen++
	}
}

func weigh(tree *Tree, depth int) int {
	if tree == nil {
		return 0
	}
	return weigh(tree.left, depth+1) + tree.seen*depth + weigh(tree.right, depth+1)
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	var tree *Tree
	for range size {
		insert(&tree, below(50000))
	}
	fmt.Println("weight", weigh(tree, 1))
}
