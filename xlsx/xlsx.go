package xlsx

import (
	"cmp"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/gridless-pde/gridless/internal/table"
)

func init() { table.OpenWorkbook = open }

type workbook struct{ *excelize.File }

func open(input io.Reader) (table.Workbook, error) {
	const mostUnzipped = 1 << 30
	file, err := excelize.OpenReader(input, excelize.Options{UnzipSizeLimit: mostUnzipped})
	return workbook{file}, err
}

func (w workbook) Sheets() []string {
	return slices.DeleteFunc(w.GetSheetList(), func(sheet string) bool {
		visible, _ := w.GetSheetVisible(sheet) // it fails for an unknown sheet only
		return !visible
	})
}

// EachRow shows the dates and times of the first rows, which are stored as counts of days and would pass for measurements.
func (w workbook) EachRow(sheet string, visit func(cells []string) (more bool)) error {
	const topRows = 200
	var shown [][]string
	if err := w.eachRow(sheet, false, func(cells []string) bool {
		shown = append(shown, cells)
		return len(shown) < topRows
	}); err != nil {
		return err
	}
	return w.eachRow(sheet, true, func(cells []string) bool {
		if len(shown) > 0 {
			for i, cell := range shown[0][:min(len(shown[0]), len(cells))] {
				if table.LooksLikeTime(cell) {
					cells[i] = cell
				}
			}
			shown = shown[1:]
		}
		return visit(cells)
	})
}

func (w workbook) eachRow(sheet string, raw bool, visit func(cells []string) (more bool)) error {
	rows, err := w.Rows(sheet)
	if err != nil {
		return err
	}
	for rows.Next() {
		var cells []string
		if cells, err = rows.Columns(excelize.Options{RawCellValue: raw}); err != nil || !visit(cells) {
			break
		}
	}
	return cmp.Or(err, rows.Error(), rows.Close())
}
