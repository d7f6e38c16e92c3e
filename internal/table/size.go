package table

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/gridless-pde/gridless/internal/machine"
)

// MaxRows is the most rows that a table may have.
const MaxRows = 50_000_000

const thinOut = "thin it out"

// sizeError says that a table is too large.
type sizeError string

func (e sizeError) Error() string { return string(e) }

// checkSize refuses a table that has too many rows, or whose numbers this machine cannot hold.
func (q Request) checkSize(rows, columns int) error {
	if most := cmp.Or(q.MostRows, MaxRows); rows > most {
		return sizeError(fmt.Sprintf("the table has more than %g million rows", float64(most)/1e6))
	}
	if bytes := int64(rows) * int64(8*columns+q.RowBytes); bytes > machine.Memory() {
		return sizeError(fmt.Sprintf("%d rows would need %s", rows, machine.Shortage(bytes)))
	}
	return nil
}

// measure counts the whole lines and the bytes of an input, so that too long a file is refused before it is parsed. A pipe has none.
func measure(input io.Reader) (lines, size int) {
	file, ok := input.(io.ReaderAt)
	for buffer := make([]byte, 1<<16); ok && lines <= 2*MaxRows; {
		n, err := file.ReadAt(buffer, int64(size))
		lines, size, ok = lines+bytes.Count(buffer[:n], []byte("\n")), size+n, err == nil
	}
	return lines, size
}
