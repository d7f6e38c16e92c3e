package table

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "x,u\n0.5,-1.25\n1,\n"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":           clean,
		"byte order mark": "\ufeff" + clean,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":      "x;u\n0,5;-1,250\n1;\n",
		"tabs":            "x\tnote\tu\n0.5\t\t-1.25\n1\t\t\n",
		"quotes":          "\"x\",\"u\"\n\"0,5\",\"−1,25\"\n1,\"\"\n",
		"spaces and case": " X , U \n 0.5 , -1.25\n1, ",
		"titles":          "Results, run 3\nx,2\n# u against x\n\nx,u\n\n0.5,-1.25\n,\n# half \"way\n1,\n",
		"NumPy's header":  "# x,u\n5.0e-01,-1.25e+00\n1,\n",
		"other columns":   ",u,note,x,\n0,-1.25,\"a, b\",0.5,\n1,,caf\xe9,1,\n",
	} {
		got, err := Read("f.csv", strings.NewReader(text), []string{"x", "t", "u"})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if text := fmt.Sprint(got.Columns, got.Rows); text != "map[u:[-1.25 NaN] x:[0.5 1]] 2" {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestLetterCaseIsExactWhereItMatters(t *testing.T) {
	for _, wanted := range [][]string{{"t"}, {"t", "T"}} {
		got, err := Read("f.csv", strings.NewReader("T,t\n300,1\n"), wanted)
		if err != nil || got.Columns["t"][0] != 1 || len(got.Columns) != len(wanted) {
			t.Errorf("%v: got %v, %v", wanted, got, err)
		}
	}
}

func TestLongFile(t *testing.T) {
	_, err := Read("f.csv", strings.NewReader("x\n"+strings.Repeat("1\n", 9000)+"?\n"), []string{"x"})
	if err == nil || !strings.HasPrefix(err.Error(), "f.csv, row 9002, column 1") {
		t.Errorf("got %v", err)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "f.csv: no header names any of the columns x, u",
		"1,2\n":                   "f.csv: no header",
		"x,u\n1,2\n#N/A,3\n":      `f.csv, row 3, column 1: "#N/A" is not`,
		"x,u\n":                   "f.csv, row 1: there are no rows",
		"x,x\n1,2\n":              "f.csv, row 1, column 2: a second column is named x",
		"title\nx,u\n1,2\n3\n":    "f.csv, row 4: the header has 2 cells, but this row has 1",
		"x,u\n0,5,1,5\n":          "f.csv, row 2: the header has 2 cells, but this row has 4",
		"x,u\n\n1,NaN\n":          `f.csv, row 3, column 2: "NaN" is not a finite number`,
		"x,u\n1,\"2\n":            "f.csv, row 2: extraneous or missing \"",
		"x,u\n1,\"1,234\"\n":      `f.csv, row 2, column 2: "1,234" may have a decimal comma`,
		"x;u\n1.234;1\n0,5;1\n":   `f.csv, row 3, column 1: "0,5" has a decimal comma, but "1.234" in row 2`,
		"PK\x03\x04\x00\x00sheet": "f.csv: the file is not text",
	} {
		if _, err := Read("f.csv", strings.NewReader(text), []string{"x", "u"}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestReadMatrix(t *testing.T) {
	for text, want := range map[string]string{
		"1,0.5\n0.5,1\n":      "[[1 0.5] [0.5 1]]",
		"a;b\n1;0,5\n0,5;1\n": "[[1 0.5] [0.5 1]]",
		"1\n2\n":              "[[1] [2]]",
		"1,2\n3\n":            "row 2: the first row has 2 cells",
		"1,2\n,4\n":           "row 2, column 1: the cell is empty",
		"1,2\n3,4\n5,6\n":     "more than 4 numbers",
		"1,x\n":               `row 1, column 2: "x" is not`,
		"O,1\n2,3\n":          `row 1, column 1: "O" is not`,
	} {
		if got := fmt.Sprint(ReadMatrix("m.csv", strings.NewReader(text), 4)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
