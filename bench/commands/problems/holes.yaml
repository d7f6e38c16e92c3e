title: A heated plate with cooled holes
domain:
  x, y: box([0, 0], [1.3, 1]){{range $i := .}} - hole{{$i}}{{end}}
shapes:
{{- range $i := .}}
  hole{{$i}}: disk([0.65, 0.5] + 0.42*sqrt(({{$i}} + 0.5)/{{$}})*vec(cos(2.4*{{$i}}), sin(2.4*{{$i}})), 0.15/sqrt({{$}}))
{{- end}}
unknowns: [T]
equations:
  - lap(T) = -1 - x
conditions:
  x = 0 or x = 1.3 or y = 0 or y = 1: T = 0
  elsewhere: dn(T) = -4*T
