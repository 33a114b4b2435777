package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

var state = 42

func below(limit int) int {
	state = (state*1664525 + 1013904223) & 0x7FFFFFFF
	return (state * limit) >> 31
}

type Scanner struct {
	source string
	at     int
}

func (s *Scanner) done() bool { return s.at >= len(s.source) }

func (s *Scanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.source[s.at]
}

func (s *Scanner) name() string {
	start := s.at
	for s.peek() >= 97 && s.peek() <= 122 || s.peek() == 95 {
		s.at++
	}
	return s.source[start:s.at]
}

func (s *Scanner) number() int {
	value := 0
	for s.peek() >= 48 && s.peek() <= 57 {
		value = value*10 + int(s.peek()) - 48
		s.at++
	}
	return value
}

func (s *Scanner) skipBlanks() {
	for s.peek() == 32 || s.peek() == 10 || s.peek() == 61 {
		s.at++
	}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	names := []string{"port", "timeout_seconds", "retries", "maximum_connections", "depth", "cache_size"}
	var source strings.Builder
	for range size {
		source.WriteString(names[below(6)] + " = " + strconv.Itoa(below(100000)) + "\n")
	}
	totals := map[string]int{}
	for range 40 {
		scanner := Scanner{source: source.String()}
		for !scanner.done() {
			name := scanner.name()
			scanner.skipBlanks()
			totals[name] += scanner.number()
			scanner.skipBlanks()
		}
	}
	for _, name := range names {
		fmt.Println(name, totals[name])
	}
}
