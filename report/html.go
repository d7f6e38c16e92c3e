package report

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/gridless-pde/gridless"
)

//go:embed assets
var assets embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "assets/report.html"))
})

// document is what the page's template shows.
type document struct {
	*gridless.Result
	Title   string
	Tables  []table
	Problem []statement
	// Held names the axes that the pictures hold fixed.
	Held   string
	Style  template.CSS
	Script template.JS
	// Drawing is the JSON of a drawing.
	Drawing template.JS
}

// WriteHTML writes a run's report.html: one file that needs no network, with the verdict, the equations,
// the fields with their estimated errors and residuals, and the history. The result must be one of Solve.
func WriteHTML(w io.Writer, r *gridless.Result) error {
	if r.Problem == nil || r.Model == nil {
		return fmt.Errorf("a report needs a result with its problem and model")
	}
	t := typesetter{axes: map[string]bool{}}
	for _, a := range r.Model.Axes() {
		t.axes[a.Name], t.axes[a.Vector] = true, true
	}
	drawing, held, err := newDrawing(r)
	if err != nil {
		return err
	}
	// Marshal escapes <, so no text can end the script that holds it.
	encoded, err := json.Marshal(drawing)
	if err != nil {
		return err
	}
	return pageTemplate().Execute(w, document{
		Result: r, Title: cmp.Or(r.Model.Title(), "Solution for "+strings.Join(drawing.names(), ", ")),
		Tables: t.tables(r), Problem: t.statements(r), Held: held,
		Style: template.CSS(asset("report.css")), Script: template.JS(asset("charts.js") + asset("report.js")), Drawing: template.JS(encoded),
	})
}

func asset(name string) string {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err) // it is compiled in
	}
	return string(content)
}
