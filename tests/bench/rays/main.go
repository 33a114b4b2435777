package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
)

type Vec struct{ x, y, z float64 }

func (a Vec) plus(b Vec) Vec      { return Vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a Vec) minus(b Vec) Vec     { return Vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a Vec) times(k float64) Vec { return Vec{a.x * k, a.y * k, a.z * k} }
func (a Vec) dot(b Vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a Vec) unit() Vec           { return a.times(1 / math.Sqrt(a.dot(a))) }

type Sphere struct {
	centre Vec
	radius float64
	colour Vec
}

func (s *Sphere) hit(origin, direction Vec) (float64, bool) {
	toward := s.centre.minus(origin)
	along := toward.dot(direction)
	inside := along*along - toward.dot(toward) + s.radius*s.radius
	if inside < 0 {
		return 0, false
	}
	distance := along - math.Sqrt(inside)
	return distance, distance >= 0.001
}

func trace(scene []Sphere, origin, direction Vec, bounces int) Vec {
	nearest, least := -1, 1e30
	for i := range scene {
		if distance, ok := scene[i].hit(origin, direction); ok && distance < least {
			nearest, least = i, distance
		}
	}
	if nearest < 0 {
		return Vec{0.2, 0.3, 0.5}
	}
	point := origin.plus(direction.times(least))
	normal := point.minus(scene[nearest].centre).unit()
	lit := scene[nearest].colour.times(math.Abs(normal.y))
	if bounces == 0 {
		return lit
	}
	reflected := direction.minus(normal.times(2 * direction.dot(normal)))
	return lit.plus(trace(scene, point, reflected, bounces-1).times(0.5))
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	var scene []Sphere
	for i := 0; i < 16; i++ {
		centre := Vec{float64(i%4)*2 - 3, float64(i/4)*2 - 3, 8 + float64(i%3)}
		scene = append(scene, Sphere{centre, 0.9, Vec{float64(i) / 16, 0.5, 0.25}})
	}
	total := 0
	for row := 0; row < size; row++ {
		for column := 0; column < size; column++ {
			through := Vec{float64(column)/float64(size) - 0.5, float64(row)/float64(size) - 0.5, 1}
			colour := trace(scene, Vec{}, through.unit(), 4)
			total += int((colour.x + colour.y + colour.z) * 255)
		}
	}
	fmt.Println("brightness", total)
}
