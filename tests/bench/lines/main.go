package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

var seed = 42

func below(limit int) int {
	seed = (seed*1664525 + 1013904223) & 0x7fffffff
	return (seed * limit) >> 31
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func blockOfLines() string {
	methods := []string{"GET", "POST", "PUT", "DELETE"}
	var block strings.Builder
	for range 1000 {
		method := methods[below(4)]
		fmt.Fprintf(&block, "10.0.0.%d %s /catalogue/item/%d %d\n", below(256), method, below(100000), below(9000))
	}
	return block.String()
}

func main() {
	const path = "lines.log"
	block := blockOfLines()
	file := must(os.Create(path))
	for range must(strconv.Atoi(os.Args[1])) {
		must(file.WriteString(block))
	}
	file.Close()

	total, posts, bytes := 0, 0, 0
	file = must(os.Open(path))
	for scanner := bufio.NewScanner(file); scanner.Scan(); {
		fields := strings.Split(scanner.Text(), " ")
		total++
		if fields[1] == "POST" {
			posts++
		}
		bytes += must(strconv.Atoi(fields[3]))
	}
	file.Close()
	os.Remove(path)
	fmt.Println("lines", total, "posts", posts, "bytes", bytes)
}
