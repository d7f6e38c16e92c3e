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

func (w workbook) EachRow(sheet string, visit func(cells []string)) error {
	rows, err := w.Rows(sheet)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		var cells []string
		if cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err == nil {
			visit(cells)
		}
	}
	return cmp.Or(err, rows.Error(), rows.Close())
}
