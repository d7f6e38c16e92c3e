package export

import (
	"fmt"
	gofmt "go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

func run(t *testing.T, folder, input, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	process := exec.CommandContext(t.Context(), program, args...)
	process.Dir, process.Stdin, process.Stderr = folder, strings.NewReader(input), &complaints
	output, err := process.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%.3000s", program, args, err, &complaints)
	}
	return string(output)
}

func writeText(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func numbersText(values []float64) string { return strings.Trim(fmt.Sprint(values), "[]") }

func parseNumbers(text string) (values []float64) {
	for field := range strings.FieldsSeq(text) {
		values = append(values, must(strconv.ParseFloat(strings.ReplaceAll(field, "-nan", "nan"), 64)))
	}
	return values
}

// checkProgram runs one that reads the probes of all samples, and prints a line of values for each sample, and then a title.
func checkProgram(t *testing.T, list []*sample, language, folder, program string, args ...string) {
	var input string
	for _, s := range list {
		input += numbersText(s.probes()) + "\n"
	}
	lines := strings.SplitN(run(t, folder, input, program, args...), "\n", len(list)+1)
	for i, s := range list {
		s.compare(t, language, s.probes(), parseNumbers(lines[i]))
	}
	if lines[len(list)] != hostileTitle {
		t.Errorf("%s has the title %q", language, lines[len(list)])
	}
}

// withSpecialFunctions adds those that ONNX lacks.
func withSpecialFunctions() []*sample {
	special := &sample{name: "special", model: golden(), grid: "x=5,t=2", expressions: []string{"gamma(p)", "dx(besselj(0, 5*x))", "bessely(2, p)"}}
	return append([]*sample{special}, samples()...)
}

func TestC(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil && os.Getenv(pythonVariable) == "" {
		t.Skip("there is no C compiler")
	}
	folder, files := t.TempDir(), []string{"main.c"}
	source := `#include <stdio.h>
#define TRY(name, points) { \
	extern const int name##_axis_count, name##_column_count; \
	void name##_evaluate(const double *, double *); \
	for (int n = 0; n < points; n++) { \
		double point[9], values[99]; \
		for (int i = 0; i < name##_axis_count; i++) if (scanf("%lf", point + i) != 1) return 1; \
		name##_evaluate(point, values); \
		for (int i = 0; i < name##_column_count; i++) printf("%.17g ", values[i]); \
	} \
	printf("\n"); }
extern const char gated_title[];
int main(void) {
`
	for _, s := range withSpecialFunctions() {
		files = append(files, s.export(t, folder, ".c", gridless.Selection{}))
		source += fmt.Sprintf("TRY(%s, %d)\n", s.name, len(s.probes())/len(s.model.Axes()))
	}
	writeText(t, folder, "main.c", source+"fputs(gated_title, stdout); }\n")
	run(t, folder, "", "cc", append(append([]string{"-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o", "main.exe"}, files...), "-lm")...)
	checkProgram(t, withSpecialFunctions(), "C", folder, filepath.Join(folder, "main.exe"))
}

func TestGo(t *testing.T) {
	folder, imports, body := t.TempDir(), "", ""
	for _, s := range withSpecialFunctions() {
		source := must(os.ReadFile(s.export(t, filepath.Join(folder, s.name), ".go", gridless.Selection{})))
		if string(must(gofmt.Source(source))) != string(source) {
			t.Errorf("gofmt would change %s", s.name)
		}
		imports += fmt.Sprintf("import %q\n", "user/"+s.name)
		body += fmt.Sprintf(`for range %d {
			var point [len(%s.Axes)]float64
			for i := range point { fmt.Scan(&point[i]) }
			for _, value := range %[2]s.Evaluate(point) { fmt.Print(value, " ") }
		}
		fmt.Println()
		`, len(s.probes())/len(s.model.Axes()), s.name)
	}
	writeText(t, folder, "go.mod", "module user\ngo 1.22\n")
	writeText(t, folder, "main.go", "package main\nimport \"fmt\"\n"+imports+"func main() {\n"+body+"fmt.Print(gated.Title) }\n")
	checkProgram(t, withSpecialFunctions(), "Go", folder, "go", "run", ".")
}
