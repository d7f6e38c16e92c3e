package geometry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// geoJSON is any object of RFC 7946.
type geoJSON struct {
	Type        string
	Coordinates json.RawMessage
	Geometry    *geoJSON
	Geometries  []*geoJSON
	Features    []*geoJSON
}

// readGeoJSON returns the union of all polygons. Points and lines have no area, and add nothing.
func readGeoJSON(text []byte) (*Shape, *Error) {
	var root geoJSON
	if err := json.Unmarshal(text, &root); err != nil {
		fault := &Error{"this is not GeoJSON: " + err.Error(), "export it again"}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			fault = fault.in(fmt.Sprint("line ", 1+bytes.Count(text[:syntax.Offset], []byte("\n"))))
		}
		return nil, fault
	}
	var facets []facet
	polygons, rings := 0, 0
	fault := root.eachPolygon(func(outlines [][]Vec) *Error {
		segments, fault := nestedRings(outlines, true)
		polygons, rings, facets = polygons+1, rings+len(outlines), append(facets, segments...)
		if fault != nil {
			return fault.in(fmt.Sprint("polygon ", polygons))
		}
		if len(facets) > MaxFacets {
			return tooManyFacets
		}
		return nil
	})
	if fault != nil {
		return nil, fault
	}
	if facets == nil {
		return nil, &Error{"there is no Polygon or MultiPolygon", "export the area as one, and not as lines"}
	}
	return outlineShape(facets, rings), nil
}

func (o *geoJSON) eachPolygon(visit func([][]Vec) *Error) *Error {
	if o == nil {
		return nil
	}
	for _, member := range slices.Concat(o.Features, o.Geometries, []*geoJSON{o.Geometry}) {
		if fault := member.eachPolygon(visit); fault != nil {
			return fault
		}
	}
	text := []byte(o.Coordinates)
	if o.Type == "Polygon" {
		text = slices.Concat([]byte("["), text, []byte("]"))
	} else if o.Type != "MultiPolygon" {
		return nil
	}
	malformed := &Error{"the coordinates of a " + o.Type + " are not outlines of [x, y] points", "check their brackets"}
	var polygons [][][][]*float64
	if json.Unmarshal(text, &polygons) != nil {
		return malformed
	}
	for _, polygon := range polygons {
		outlines := make([][]Vec, len(polygon))
		for i, positions := range polygon {
			for _, p := range positions {
				if len(p) < 2 || p[0] == nil || p[1] == nil {
					return malformed
				}
				outlines[i] = append(outlines[i], Vec{*p[0], *p[1]})
			}
		}
		if fault := visit(outlines); fault != nil {
			return fault
		}
	}
	return nil
}
