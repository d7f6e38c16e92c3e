package table

import (
	"encoding/binary"
	"strings"
	"testing"
)

func TestHeadersAndCellsAsPeopleTypeThem(t *testing.T) {
	const clean = "map[u:[-2] x:[1]]"
	wanted, all := Request{Wanted: []string{"x", "u", "μ", "c1", "x2"}}, Request{}
	runs := Request{Wanted: []string{"run"}, Words: map[string]map[string]float64{"run": {"A": 1, "B": 2}}}
	for _, c := range []struct {
		request    Request
		text, want string
	}{
		{wanted, "x(m),u\u00a0(K)\n1,–2\n", clean},
		{wanted, "\ufeff\ufeffx,\u200bu\n1,-2\n", clean},
		{wanted, "“x”,'u'\n1,-2\n", clean},
		{wanted, "𝑥,𝑢,x²,u',u(x=0)\n1,-2,3,4,5\n", clean},
		{wanted, "\u00b5,c₁\n1,2\n", "map[c1:[2] μ:[1]]"},
		{wanted, "\"x\n(m)\",\"u\n\n(K)\"\n1,-2\n", clean},
		{wanted, "\"x\n(m)\",u\n1,?\n", "row 3, column 2"},
		{wanted, "A 5\" pipe\nx,u,note\n1,-2,\"a\"\n", clean},
		{wanted, "x,u\n[1],1/s\n1,-2\n", clean},
		{wanted, "x,u\n<1,$2\n3,4\n", `row 2, column 1: "<1" is not`},
		{wanted, "x\n1,500\n2,500\n", `"1,500" may have a decimal comma`},
		{wanted, "x\n1,500\n2,5\n", "map[x:[1.5 2.5]]"},
		{wanted, "sample,x,u\nA,1,2\n#2,3,4\n", "row 3, column 1: the # may start a comment or a label"},
		{wanted, "x,u\n1,-2\n#2,3\n", clean},
		{wanted, "x,u\n0:05,2\n", "give dates and times as plain numbers"},
		{wanted, "x,u\n1,1.5×10⁻³\n", "write it like 1.5e-3"},
		{Request{Wanted: []string{"re(ψ)", "im(ψ)", "Re"}}, "Re(ψ),IM(ψ) [V]\n1,2\n", "map[im(ψ):[2] re(ψ):[1]]"},
		{all, "x,u,note\n1,-2,checked\n", clean},
		{all, "x,u,v\n1,-2,3 K\n", `"3 K" is not`},
		{runs, "run\nB\n1\n", "map[run:[2 1]]"},
		{runs, "run\nB\n0\n", `"0" is not a value`},
	} {
		if got := outcome(c.request.Read("f.CSV", strings.NewReader(c.text))); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestHeadersOfArrays(t *testing.T) {
	const rest = ", 'fortran_order': False, 'shape': (1,), }"
	for _, c := range []struct {
		version            byte
		header, data, want string
	}{
		{1, "{'descr': '|u1', 'fortran_order': False, 'shape': (12,)}", "abcdefghijkl", "107 108]]"},
		{2, `{"shape":(2L,2L),"fortran_order":True,"descr":"i1"}`, "\x01\x02\x03\xff", "map[1:[1 2] 2:[3 -1]]"},
		{1, "{'descr': [('\xb5', '>i2')]" + rest, "\x01\x02", "map[\u00b5:[258]]"},
		{3, "{'descr': [('ρ', '|u1'), (\"u'\", '|u1'), (('a title', 'a_{1}'), '|u1')]" + rest, "\x01\x02\x03", "map[a_{1}:[3] u':[2] ρ:[1]]"},
		{1, "{'descr': [('', '|V1', (2,)), ('x', '|u1')]" + rest, "\x01\x02\x03", "map[x:[3]]"},
		{1, "{'descr': '<f2', 'fortran_order': False, 'shape': (4,), }", "\x00\xc1\xff\x7b\x01\x00\x00\x7e", "[-2.5 65504 5.960464477539063e-08 NaN]"},
		{1, "{'descr': [('a', [('x', '|u1')], (2,))]" + rest, "\x01\x02", "nested"},
		{1, "{'descr': '<c8'" + rest, "12345678", "no whole numbers or floats"},
		{1, "{'descr': '|u1', 'shape': (1,)}", "\x01", "its header is damaged"},
		{4, "{'descr': '|u1'" + rest, "\x01", "version 4"},
	} {
		size := binary.LittleEndian.AppendUint32(nil, uint32(len(c.header)))[:2*min(c.version, 2)]
		file := "\x93NUMPY" + string([]byte{c.version, 0}) + string(size) + c.header + c.data
		if got := outcome(Request{}.Read("f.NPY", strings.NewReader(file))); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.header, got, c.want)
		}
	}
}
