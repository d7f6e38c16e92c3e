title: A heated ring, from a mesh of triangles
domain:
  x, y, z: file("ring-{{.}}.stl")
unknowns: [T]
equations:
  - lap(T) = -1 - z
conditions:
  boundary: T = x/10
