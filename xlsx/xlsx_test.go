package xlsx

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/gridless-pde/gridless/internal/table"
)

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, sheet := range []struct {
		name string
		rows [][]any
	}{
		{"Sheet1", [][]any{{"Measured on Monday"}}},
		{"first", [][]any{{"Probe \"A\""}, {}, {"x (m)", "u"}, {"m", "m/s"}, {0.5, 1234.5678, "a\nremark"}, {1}}},
		{"second", [][]any{{"x", "u"}, {1, 2}, {}, {2, "high"}}},
	} {
		_, err := book.NewSheet(sheet.name)
		check(err)
		for i, row := range sheet.rows {
			check(book.SetSheetRow(sheet.name, fmt.Sprint("B", i+1), &row))
		}
	}
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 3})
	check(err)
	check(book.SetCellStyle("first", "C5", "C5", rounded))
	content, err := book.WriteToBuffer()
	check(err)
	for sheet, want := range map[string]string{
		"":       "map[u:[1234.5678 NaN] x:[0.5 1]] [f.xlsx, sheet first: only this sheet is read, and not second",
		"second": `f.xlsx, sheet second, row 4, column 3: "high" is not`,
		"third":  "its sheets are Sheet1, first, second",
	} {
		read, err := table.Request{Wanted: []string{"x", "u"}, Sheet: sheet}.Read("f.xlsx", bytes.NewReader(content.Bytes()))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(read.Columns, read.Notes)
		}
		if !strings.Contains(got, want) {
			t.Errorf("sheet %q: got %s, want %s", sheet, got, want)
		}
	}
	if _, err := table.Read("f.xlsx", bytes.NewReader(content.Bytes()[:500]), nil); err == nil || !strings.Contains(err.Error(), "cannot read the workbook") {
		t.Errorf("a file that is cut short gives %v", err)
	}
}
