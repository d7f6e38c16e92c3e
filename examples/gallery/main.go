package main

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

const heading = "# Gallery\n\nThe first unknown of each built-in example but `mhd`, which does not converge. `gridless example NAME > NAME.yaml` writes its problem file, and\n" +
	"`go run ./examples/gallery NAME...` renews its picture here.\n"

func main() {
	if err := update(context.Background(), "examples", "docs", os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func update(ctx context.Context, examples, docs string, names []string) error {
	for _, name := range names {
		if _, err := gridless.FindExample(name); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Join(docs, "gallery"), 0o777); err != nil {
		return err
	}
	page := bytes.NewBufferString(heading)
	for _, e := range gridless.Examples() {
		picture := filepath.Join(docs, "gallery", e.Name+".png")
		if len(names) == 0 && isForSolve(e) || slices.Contains(names, e.Name) {
			if err := draw(ctx, filepath.Join(examples, e.Name+".yaml"), picture); err != nil {
				return fmt.Errorf("%s: %w", e.Name, err)
			}
		}
		if _, err := os.Stat(picture); err == nil {
			fmt.Fprintf(page, "\n## [%s](../examples/%[1]s.yaml)\n\n%s\n\n![%s](gallery/%[1]s.png)\n", e.Name, description(e), e.Title)
		}
	}
	return os.WriteFile(filepath.Join(docs, "gallery.md"), page.Bytes(), 0o666)
}

// isForSolve is false for an example whose opening comment gives another command, since no network converges on it.
func isForSolve(e gridless.Example) bool { return strings.Contains(e.Text, "gridless solve ") }

// description returns the first paragraph of the comment that an example opens with.
func description(e gridless.Example) string {
	var lines []string
	for line := range strings.Lines(e.Text) {
		text, isComment := strings.CutPrefix(line, "# ")
		if !isComment {
			break
		}
		lines = append(lines, strings.TrimSpace(text))
	}
	return strings.NewReplacer("*", `\*`, "<", `\<`).Replace(strings.Join(lines, "\n"))
}

func draw(ctx context.Context, file, path string) error {
	problem, err := gridless.Load(file)
	if err != nil {
		return err
	}
	result, err := gridless.Solve(ctx, problem, gridless.Options{})
	if err != nil {
		return err
	} else if result.Status != gridless.Converged && result.Status != gridless.Finished {
		return fmt.Errorf("%s: %s", result.Status, result.Reason)
	}
	log.Printf("%s: %s in %.1f s", file, result.Status, result.Seconds)
	const smallDPI = 72
	plot, err := report.NewPlot(result.Model, path, report.PlotOptions{Expressions: result.Model.Unknowns()[:1], DPI: smallDPI})
	if err != nil {
		return err
	}
	var quick, small bytes.Buffer
	if err := plot.Write(&quick); err != nil {
		return err
	}
	picture, err := png.Decode(&quick)
	if err != nil {
		return err
	}
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, picture); err != nil {
		return err
	}
	return os.WriteFile(path, small.Bytes(), 0o666)
}
