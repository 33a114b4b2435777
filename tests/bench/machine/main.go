package main

import (
	"fmt"
	"os"
	"strconv"
)

const (
	constant = iota
	load
	store
	add
	multiply
	modulo
	less
	jumpIf
	halt
)

type Step struct{ kind, operand int }

type Machine struct{ stack, slots []int }

func (m *Machine) push(value int) { m.stack = append(m.stack, value) }

func (m *Machine) pop() int {
	value := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return value
}

func (m *Machine) run(code []Step) {
	for at := 0; ; {
		step := code[at]
		at++
		switch step.kind {
		case constant:
			m.push(step.operand)
		case load:
			m.push(m.slots[step.operand])
		case store:
			m.slots[step.operand] = m.pop()
		case add:
			m.push(m.pop() + m.pop())
		case multiply:
			m.push(m.pop() * m.pop())
		case modulo:
			by := m.pop()
			m.push(m.pop() % by)
		case less:
			m.push(min(1, max(0, m.pop()-m.pop())))
		case jumpIf:
			if m.pop() != 0 {
				at = step.operand
			}
		case halt:
			return
		}
	}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	code := []Step{
		{load, 1}, {constant, 31}, {multiply, 0}, {load, 0}, {add, 0}, {constant, 1000003}, {modulo, 0}, {store, 1},
		{load, 0}, {constant, 1}, {add, 0}, {store, 0}, {load, 0}, {constant, size}, {less, 0}, {jumpIf, 0}, {halt, 0},
	}
	machine := Machine{slots: []int{0, 0}}
	machine.run(code)
	fmt.Println("result", machine.slots[1])
}
