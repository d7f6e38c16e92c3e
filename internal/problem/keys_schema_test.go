package problem

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

const schemaPath = "../../docs/problem.schema.json"

func TestSchemaIsCurrent(t *testing.T) {
	want := string(Schema())
	if *update {
		if err := os.WriteFile(schemaPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(schemaPath); strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is out of date; run this test with -update", schemaPath)
	}
	for name, table := range manualTables() {
		for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` ").FindAllStringSubmatch(table, -1) {
			if strings.HasPrefix(name, "keys of ") && !strings.Contains(want, `"`+row[1]+`": {`) {
				t.Errorf("the schema lacks %s among the %s; add that section to Schema", row[1], name)
			}
		}
	}
}

func TestSchemaPassesProblemsAndCatchesSlips(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text []byte) error {
		var document any
		if err := yaml.Unmarshal(text, &document); err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(document)
	}
	files := 0
	for _, root := range []string{"../../examples", "../../bench"} {
		if err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) != ".yaml" {
				return err
			}
			text, err := os.ReadFile(path)
			if strings.Contains(string(text), "{{") {
				return err // a template, which a benchmark fills in
			}
			if invalid := validate(text); invalid != nil {
				t.Errorf("%s: %v", path, invalid)
			}
			files++
			return err
		}); err != nil || files == 0 {
			t.Fatal("cannot read the problems: ", err)
		}
	}
	for _, slip := range []string{
		"equation: [u = 1]", "network: {kind: mpl}", "network: {fourier: {cuont: 3}}", "parameters: {a: {range: [1, 2], log: 3}}",
		"train: {stages: [{optimizer: adam}]}", "data: [{file: a.csv, nosie: 1}]",
	} {
		if validate([]byte("domain: {x: [0, 1]}\nunknowns: [u]\n"+slip)) == nil {
			t.Errorf("%s passes", slip)
		}
	}
}
