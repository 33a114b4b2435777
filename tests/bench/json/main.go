package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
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

type Item struct {
	Sku      string  `json:"sku"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"price"`
}

type Order struct {
	Id       int     `json:"id"`
	Customer string  `json:"customer"`
	Note     *string `json:"note"`
	Paid     bool    `json:"paid"`
	Items    []Item  `json:"items"`
}

func makeOrder(id int) Order {
	order := Order{Id: id, Customer: "Customer number " + strconv.Itoa(below(100000)), Paid: below(2) == 1}
	if below(4) == 0 {
		note := "Ring \"twice\",\nthen wait"
		order.Note = &note
	}
	for range 1 + below(5) {
		sku := "WO-" + strconv.Itoa(below(10000))
		quantity := 1 + below(9)
		order.Items = append(order.Items, Item{sku, quantity, float64(10*below(9999)+5) / 100})
	}
	return order
}

func main() {
	var orders []Order
	for id := range must(strconv.Atoi(os.Args[1])) {
		orders = append(orders, makeOrder(id))
	}

	bytes, notes, total := 0, 0, 0.0
	for range 10 {
		text := must(json.Marshal(orders))
		bytes += len(text)
		var decoded []Order
		if err := json.Unmarshal(text, &decoded); err != nil {
			panic(err)
		}
		for _, order := range decoded {
			if order.Note != nil {
				notes++
			}
			for _, item := range order.Items {
				total += float64(item.Price * float64(item.Quantity))
			}
		}
	}
	fmt.Printf("bytes %d notes %d total %.2f\n", bytes, notes, total)
}
