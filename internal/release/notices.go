package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const noticesPreamble = `Gridless contains the software and fonts below, under their own terms.

Portions of this software are copyright © The FreeType Project (www.freetype.org).
All rights reserved. They are used under the FreeType License.
`

// licensePatterns match the files in which a folder states terms. FreeType offers a choice, of which ftl.txt is ours.
var licensePatterns = []string{"*LICEN[CS]E", `*LICEN[CS]E[.\-]*`, "[Ll]icen[cs]e", "[Ll]icen[cs]e.*", "COPYING*", "NOTICE*", "THIRD_PARTY_LICENSES/*", "licenses/ftl.txt"}

// component is Go itself or a module, with the folders that the program has code from.
type component struct {
	root    string
	folders []string
	ours    bool
}

// notices gathers the terms of all that is linked into the program, and of what our own packages embed.
func (t target) notices() ([]byte, error) {
	const format = `{{with .Module}}{{.Path}} {{.Version}}|{{.Dir}}|{{.Main}}{{else}}The Go standard library|{{.Root}}|false{{end}}|{{.Dir}}` +
		`{{range .EmbedFiles}}|{{$.Dir}}/{{.}}{{end}}`
	listing, err := t.goCommand("list", "-deps", "-f", format, command)
	if err != nil {
		return nil, err
	}
	components := map[string]*component{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		name := strings.TrimSpace(fields[0])
		if components[name] == nil {
			components[name] = &component{root: fields[1], ours: fields[2] == "true"}
		}
		components[name].add(fields[3])
		for _, embedded := range fields[4:] {
			components[name].add(filepath.Dir(embedded))
		}
	}
	text := []byte(noticesPreamble)
	for _, name := range slices.Sorted(maps.Keys(components)) {
		c, before := components[name], len(text)
		for _, folder := range c.folders {
			files, err := readFiles(folder, licensePatterns...)
			if err != nil {
				return nil, err
			} else if c.ours && folder == c.root {
				continue
			}
			for _, f := range within(filepath.ToSlash(strings.TrimPrefix(folder, c.root)), files) {
				text = fmt.Appendf(text, "\n%s\n%s: %s\n%[1]s\n\n%[4]s", strings.Repeat("=", 80), name, strings.TrimPrefix(f.name, "/"), f.data)
			}
		}
		if len(text) == before && !c.ours {
			return nil, fmt.Errorf("%s has no licence file", name)
		}
	}
	return text, nil
}

// add notes a folder and those above it, up to the root.
func (c *component) add(folder string) {
	for ; len(folder) >= len(c.root) && !slices.Contains(c.folders, folder); folder = filepath.Dir(folder) {
		c.folders = append(c.folders, folder)
	}
}
