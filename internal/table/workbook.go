package table

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// Workbook is an open xlsx file.
type Workbook interface {
	// Sheets names the visible ones, in order.
	Sheets() []string
	// EachRow visits the rows of a sheet from the first, with numbers as they are stored and not as they are shown, dates and times aside.
	EachRow(sheet string, visit func(cells []string) (more bool)) error
	Close() error
}

// OpenWorkbook is set by package xlsx, so that only programs which import that link the large library behind it.
var OpenWorkbook func(io.Reader) (Workbook, error)

// eachSheet hands a file of text to read, or the sheets of a workbook until it finds a table in one. The notes name the sheets after that.
func eachSheet(name string, input io.Reader, chosen string, read func(*file) (found bool, err error)) (notes []*Error, err error) {
	fail := func(cause, remedy string) error { return &Error{File: name, Cause: cause, Remedy: remedy} }
	switch isWorkbook := extension(name) == ".xlsx" || extension(name) == ".xlsm"; {
	case !isWorkbook && chosen != "":
		return nil, fail("only an xlsx file has sheets", "remove the key sheet")
	case !isWorkbook:
		f, err := open(name, input)
		if err == nil {
			_, err = read(f)
		}
		return nil, err
	case OpenWorkbook == nil:
		return nil, fail("this program cannot read workbooks", `import _ "github.com/gridless-pde/gridless/xlsx" in it, or `+saveAsCSV)
	}
	book, err := OpenWorkbook(input)
	if err != nil {
		return nil, fail("cannot read the workbook: "+err.Error(), saveAsCSV)
	}
	defer book.Close()
	sheets := book.Sheets()
	if chosen != "" && !slices.Contains(sheets, chosen) || len(sheets) == 0 {
		return nil, fail(fmt.Sprintf("there is no sheet %.40q", chosen), fmt.Sprintf("its sheets are %.200s", strings.Join(sheets, ", ")))
	}
	if chosen != "" {
		sheets = []string{chosen}
	}
	var first error
	for i, sheet := range sheets {
		found, err := readSheet(book, name, sheet, read)
		first = cmp.Or(first, err)
		if !found {
			continue
		}
		if rest := slices.DeleteFunc(sheets[i+1:], func(other string) bool { return !hasNumbers(book, name, other) }); len(rest) > 0 {
			notes = []*Error{{File: sheetName(name, sheet), Cause: fmt.Sprintf("only this sheet is read, and not %.200s",
				strings.Join(rest, ", ")), Remedy: "name the sheet that is meant with the key sheet"}}
		}
		return notes, err
	}
	return nil, first
}

func hasNumbers(book Workbook, name, sheet string) bool {
	found, err := readSheet(book, name, sheet, func(f *file) (bool, error) { return f.findNumbers(), nil })
	return found && err == nil
}

// plainCell keeps a cell's text from reading as the end of a cell or a row.
var plainCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, "'")

// readSheet hands a sheet to read as text, a line for each row. Rows are decoded only as far as they are read.
func readSheet(book Workbook, name, sheet string, read func(*file) (found bool, err error)) (found bool, err error) {
	text, sink := io.Pipe()
	var decoder sync.WaitGroup
	decoder.Go(func() { sink.CloseWithError(writeSheet(sink, book, name, sheet)) })
	defer decoder.Wait()
	defer text.Close()
	f, err := open(sheetName(name, sheet), text)
	if err != nil {
		return true, err
	}
	f.ragged = true
	return read(f)
}

func sheetName(name, sheet string) string { return fmt.Sprintf("%s, sheet %.40s", name, sheet) }

func writeSheet(sink io.Writer, book Workbook, name, sheet string) error {
	const mostBytes = 1 << 30
	text, size := bufio.NewWriterSize(sink, 1<<16), 0
	err := book.EachRow(sheet, func(cells []string) (more bool) {
		for _, cell := range cells {
			text.WriteString(plainCell.Replace(cell))
			text.WriteByte('\t')
			size += len(cell) + 1
		}
		return text.WriteByte('\n') == nil && size <= mostBytes
	})
	err = cmp.Or(err, text.Flush())
	switch {
	case err != nil:
		return &Error{File: sheetName(name, sheet), Cause: "cannot read the sheet: " + err.Error(), Remedy: saveAsCSV}
	case size > mostBytes:
		return &Error{File: sheetName(name, sheet), Cause: "the sheet holds more than 1 GB", Remedy: saveAsCSV}
	}
	return nil
}
