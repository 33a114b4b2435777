package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"os"
	"strconv"
)

func main() {
	rounds, err := strconv.Atoi(os.Args[1])
	if err != nil {
		panic(err)
	}
	block := bytes.Repeat([]byte("0123456789abcdef"), 65536)
	var digest []byte
	for range rounds {
		mac := hmac.New(sha256.New, digest)
		mac.Write(block)
		older := sha1.Sum(block)
		digest = append(mac.Sum(nil), older[:]...)
		for range 5000 {
			sum := sha256.Sum256(digest)
			digest = append(digest[:0], sum[:]...)
		}
	}
	fmt.Printf("%x\n", digest)
}
