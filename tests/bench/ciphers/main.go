package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

var state = 42

func below(limit int) int {
	state = (state*1664525 + 1013904223) & 0x7FFFFFFF
	return (state * limit) >> 31
}

func encode(text string) string {
	var coded strings.Builder
	for at := 0; at < len(text); {
		run := 1
		for at+run < len(text) && text[at+run] == text[at] {
			run++
		}
		if run > 1 {
			coded.WriteString(strconv.Itoa(run))
		}
		coded.WriteString(text[at : at+1])
		at += run
	}
	return coded.String()
}

func mirrored(text string) string {
	pieces := strings.Split(text, " ")
	slices.Reverse(pieces)
	return strings.ToUpper(strings.Join(pieces, "_"))
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	check := 0
	for range size {
		var line strings.Builder
		for i := range 200 {
			if i%10 == 9 {
				line.WriteByte(' ')
			} else {
				line.WriteByte(byte(97 + below(3)))
			}
		}
		result := mirrored(encode(line.String()))
		for i := range len(result) {
			check = (check*31 + int(result[i])) & 0xFFFFFF
		}
	}
	fmt.Println("check", check)
}
