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

const capacity = 4096

type Entry struct {
	key, value   int
	newer, older *Entry
}

type Cache struct {
	entries        map[int]*Entry
	newest, oldest *Entry
}

func (c *Cache) unlink(entry *Entry) {
	if entry.newer != nil {
		entry.newer.older = entry.older
	} else {
		c.newest = entry.older
	}
	if entry.older != nil {
		entry.older.newer = entry.newer
	} else {
		c.oldest = entry.newer
	}
}

func (c *Cache) putFirst(entry *Entry) {
	entry.newer, entry.older = nil, c.newest
	if c.newest != nil {
		c.newest.newer = entry
	} else {
		c.oldest = entry
	}
	c.newest = entry
}

func (c *Cache) fetch(key int) int {
	if known := c.entries[key]; known != nil {
		c.unlink(known)
		c.putFirst(known)
		return known.value
	}
	if oldest := c.oldest; len(c.entries) == capacity {
		c.unlink(oldest)
		delete(c.entries, oldest.key)
	}
	entry := &Entry{key: key, value: key * 7}
	c.entries[key] = entry
	c.putFirst(entry)
	return 0
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	cache := Cache{entries: map[int]*Entry{}}
	total := 0
	for range size {
		total += cache.fetch(below(1 + below(12000)))
	}
	fmt.Println("total", total)
}
