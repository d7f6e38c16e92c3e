package export

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// writeNPZ writes NumPy's archive of arrays, without compression.
func writeNPZ(w io.Writer, t *table) error {
	archive, names := zip.NewWriter(w), distinct(t.names())
	for _, array := range t.arrays() {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: names[array] + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := member.Write(npyHeader(t.shape(array))); err != nil {
			return err
		}
		if err := t.write(member, array, false); err != nil {
			return err
		}
	}
	return archive.Close()
}

// npyHeader starts an array of doubles, in version 1.0 of the format.
func npyHeader(shape []int) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	// Some readers rely on NumPy's own spacing.
	tuple := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		tuple += ","
	}
	text := "{'descr': '<f8', 'fortran_order': False, 'shape': (" + tuple + "), }"
	text += strings.Repeat(" ", alignment-1-(len(magic)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}
