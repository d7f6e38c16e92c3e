package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
)

// endless repeats a row for ever.
type endless string

func (row endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(row), len(p)/len(row))), nil
}

// endlessBook has one sheet that never ends.
type endlessBook struct{ io.Closer }

func (endlessBook) Sheets() []string { return []string{"a"} }

func (endlessBook) EachRow(_ string, visit func([]string) bool) error {
	for row := []string{"x"}; visit(row); {
		row[0] = "1"
	}
	return nil
}

// headerOnly is an npy file that announces a shape and has no numbers.
func headerOnly(shape string) string {
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }\n"
	return fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s", len(header), header)
}

func TestLargeTablesAreRefusedBeforeTheyAreHeld(t *testing.T) {
	OpenWorkbook = func(r io.Reader) (Workbook, error) { return endlessBook{io.NopCloser(r)}, nil }
	defer func() { OpenWorkbook = nil }()
	var archive bytes.Buffer
	members := zip.NewWriter(&archive)
	member, _ := members.Create("x.npy")
	io.WriteString(member, headerOnly("10000, 5001"))
	members.Close()

	few, greedy := Request{MostRows: 1000}, Request{RowBytes: math.MaxInt32}
	for _, c := range []struct {
		request Request
		name    string
		input   io.Reader
		want    string
	}{
		{few, "limit.csv", strings.NewReader("x\n" + strings.Repeat("1\n", 1000)), "map[x:[1 1"},
		{few, "unparsed.csv", strings.NewReader("x\n1\n?\n" + strings.Repeat("1\n", 999)), "more than 0.001 million rows"},
		{few, "pipe.csv", io.MultiReader(strings.NewReader("x\n"), endless("1\n")), "row 1002: the table has more"},
		{few, "book.xlsx", strings.NewReader(""), "sheet a, row 1002: the table has more"},
		{Request{}, "a.npy", strings.NewReader(headerOnly("50000001, 2")), "more than 50 million rows"},
		{Request{}, "a.npz", &archive, "more than 50 million rows"},
		{greedy, "a.npy", strings.NewReader(headerOnly("1000000,")), "1000000 rows would need 2147483.7 GB of memory"},
	} {
		if got := outcome(c.request.Read(c.name, c.input)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.200s, want %s", c.name, got, c.want)
		}
	}
}
