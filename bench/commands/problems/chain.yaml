title: A chain of species that drift, diffuse and turn into each other
domain:
  x: [0, 1]
  t: [0, 1]
constants:
  D: 0.07
unknowns: [{{range $i := .}}c{{$i}}, {{end}}]
define:
  made0: 0
{{- range $i := .}}
  made{{next $i}}: 3*c{{$i}}/(1 + c{{$i}})
{{- end}}
equations:
{{- range $i := .}}
  - dt(c{{$i}}) + 0.4*dx(c{{$i}}) = D*lap(c{{$i}}) + made{{$i}} - made{{next $i}}
{{- end}}
conditions:
  t = 0: [{{range $i := .}}c{{$i}} = 1 + (-1)^{{$i}}*cos(pi*x)/2, {{end}}]
  boundary: [{{range $i := .}}dx(c{{$i}}) = 0, {{end}}]
