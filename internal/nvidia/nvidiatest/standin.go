//go:build linux && (amd64 || arm64) && !static

package nvidiatest

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ebitengine/purego"
)

//go:embed standin
var sources embed.FS

// install builds the stand-ins in an empty folder, and loads them. A later
// request for a library of the same name then gets the one that is loaded.
func install(folder string) error {
	if _, err := exec.LookPath("g++"); err != nil {
		return fmt.Errorf("%w: there is no g++", errUnavailable)
	}
	files, _ := fs.Sub(sources, "standin")
	if err := os.CopyFS(folder, files); err != nil {
		return err
	}
	input := []string{"-O2", `-DSTANDIN_FOLDER="` + folder + `"`, "libraries.cpp"}
	for _, name := range []string{"libcuda.so.1", "libnvrtc.so.13", "libcublas.so.13", "libcusolver.so.12"} {
		build := exec.Command("g++", append([]string{"-std=c++17", "-fPIC", "-shared", "-Wl,--no-as-needed,-soname," + name, "-o", name}, input...)...)
		build.Dir = folder
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", name, err, output)
		}
		if _, err := purego.Dlopen(filepath.Join(folder, name), purego.RTLD_NOW); err != nil {
			return err
		}
		input = []string{"libcuda.so.1"} // the first holds all the functions, and the others link to it
	}
	return nil
}

// setenv changes the environment that C sees.
func setenv(name, value string) {
	var set func(name, value string, overwrite int32) int32
	purego.RegisterLibFunc(&set, purego.RTLD_DEFAULT, "setenv")
	set(name, value, 1)
}
