package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"
)

type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// modified is the date of every file, so that builds can be repeated.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// within moves files into a folder.
func within(folder string, files []file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = path.Join(folder, files[i].name)
	}
	return files
}

func packTar(files []file) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: modified}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := cmp.Or(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func packZip(files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

const wheelMetadata = `Metadata-Version: 2.1
Name: gridless
Version: %s
Summary: Solve differential equations from a YAML file with neural networks
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22
Description-Content-Type: text/markdown

%s`

// packWheel puts the program into the Python package, in the binary distribution format of the Python packaging specifications.
func packWheel(version, platform string, program file, licenses []file) (file, error) {
	files, err := readFiles("python", "gridless/*.py", "gridless/py.typed")
	manual, manualErr := os.ReadFile("docs/reference/python.md")
	if err := cmp.Or(err, manualErr); err != nil {
		return file{}, err
	}
	tag, info := "py3-none-"+platform, "gridless-"+version+".dist-info"
	files = slices.Concat(files, within("gridless/bin", []file{program}), within(info+"/licenses", licenses), within(info, []file{
		{name: "METADATA", data: fmt.Appendf(nil, wheelMetadata, version, manual)},
		{name: "WHEEL", data: []byte("Wheel-Version: 1.0\nGenerator: gridless\nRoot-Is-Purelib: false\nTag: " + tag + "\n")},
		{name: "entry_points.txt", data: []byte("[console_scripts]\ngridless = gridless.__main__:main\n")},
	}))
	record := file{name: info + "/RECORD"}
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	record.data = fmt.Appendf(record.data, "%s,,\n", record.name)
	data, err := packZip(append(files, record))
	return file{name: "gridless-" + version + "-" + tag + ".whl", data: data}, err
}
