package xlsx

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/gridless-pde/gridless/internal/table"
)

func TestNumbersAreReadAsStoredAndTimesRefused(t *testing.T) {
	const number, time = "[45000.25]", "give dates and times as plain numbers"
	for format, want := range map[string]string{
		"0%": number, "#,##0": number, "0.0E+00": number, "# ?/?": number, `0.0 "mol"`: number, `"USD" 0`: number,
		"h:mm": time, "[mm]:ss.0": time, "yyyy-mm-dd": time, "m/d/yy": time, "dd.mm.yyyy": time, "d-mmm": time, "mmm-yy": time, "mmmm d, yyyy": time,
	} {
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		err = errors.Join(err, book.SetSheetCol("Sheet1", "A1", &[]any{"t", 45000.25}), book.SetCellStyle("Sheet1", "A2", "A2", style))
		content, unwritten := book.WriteToBuffer()
		if err := errors.Join(err, unwritten); err != nil {
			t.Fatal(err)
		}
		read, err := table.Read("f.XLSX", content, []string{"t"})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(read.Columns)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", format, got, want)
		}
	}
}
