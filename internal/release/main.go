package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const command = "./cmd/gridless"

// manualPatterns match what an archive holds beside the program and its licences.
var manualPatterns = []string{"README.md", "CHANGELOG.md", "docs/*.*", "docs/*/*", "examples/*.*"}

// wheelPlatforms holds the tag of each target. Go 1.26 needs macOS 12.
var wheelPlatforms = map[target]string{
	"linux/amd64": "manylinux_2_17_x86_64", "linux/arm64": "manylinux_2_17_aarch64",
	"darwin/amd64": "macosx_12_0_x86_64", "darwin/arm64": "macosx_12_0_arm64",
	"windows/amd64": "win_amd64", "windows/arm64": "win_arm64",
}

// target is a system and an architecture, as in linux/amd64.
type target string

func (t target) isWindows() bool { return strings.HasPrefix(string(t), "windows/") }

// goCommand runs one for the target, and returns what it prints.
func (t target) goCommand(args ...string) ([]byte, error) {
	system, architecture, _ := strings.Cut(string(t), "/")
	process := exec.Command("go", args...)
	process.Env, process.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	return process.Output()
}

func main() {
	version := flag.String("version", "", "the version, as in 1.2.3")
	folder := flag.String("o", "dist", "the folder to write")
	list := flag.String("targets", "", "the platforms, separated by commas (default: all six)")
	flag.Parse()
	log.SetFlags(0)
	targets := slices.Sorted(maps.Keys(wheelPlatforms))
	if *list != "" {
		all := targets
		targets = nil
		for name := range strings.SplitSeq(*list, ",") {
			if targets = append(targets, target(name)); !slices.Contains(all, target(name)) {
				log.Fatalf("there is no target %q; choose from %v", name, all)
			}
		}
	}
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(*version) {
		log.Fatal("give a version, as in -version 1.2.3")
	}
	if err := release(*folder, *version, targets); err != nil {
		log.Fatal(err)
	}
}

func release(folder, version string, targets []target) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		products, err := t.products(version)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		for _, product := range products {
			if err := os.WriteFile(filepath.Join(folder, product.name), product.data, 0o666); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(product.data), product.name)
			fmt.Println(filepath.Join(folder, product.name))
		}
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

// products returns the archive and the wheel.
func (t target) products(version string) ([]file, error) {
	program, err := t.build(version)
	if err != nil {
		return nil, err
	}
	notices, err := t.notices()
	if err != nil {
		return nil, err
	}
	licenses, err := readFiles(".", "LICENSE")
	if err != nil {
		return nil, err
	}
	licenses = append(licenses, file{name: "THIRD_PARTY_NOTICES.txt", data: notices})
	manual, err := readFiles(".", manualPatterns...)
	if err != nil {
		return nil, err
	}
	name, pack, extension := "gridless-"+version+"-"+strings.ReplaceAll(string(t), "/", "-"), packTar, ".tar.gz"
	if t.isWindows() {
		pack, extension = packZip, ".zip"
	}
	archive, err := pack(within(name, slices.Concat([]file{program}, licenses, manual)))
	if err != nil {
		return nil, err
	}
	wheel, err := packWheel(version, wheelPlatforms[t], program, licenses)
	return []file{{name: name + extension, data: archive}, wheel}, err
}

func (t target) build(version string) (file, error) {
	program := file{name: "gridless", executable: true}
	if t.isWindows() {
		program.name += ".exe"
	}
	scratch, err := os.MkdirTemp("", "gridless-release-")
	if err != nil {
		return program, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, program.name)
	if _, err = t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", path, command); err == nil {
		program.data, err = os.ReadFile(path)
	}
	return program, err
}

// readFiles returns those in a folder that match some patterns.
func readFiles(folder string, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(folder), pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: name, data: data})
		}
	}
	return files, nil
}
