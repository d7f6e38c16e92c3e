package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless"
)

// mostRows is the most that a table or a list of formulas shows. The rest are in result.json and the problem's file.
const mostRows = 40

// table is figures of the verdict.
type table struct {
	Heads []string
	Rows  []tableRow
	// More counts the rows that are left out.
	More int
}

type tableRow struct {
	Name  template.HTML
	Cells []string
}

func (t typesetter) addRow(to *table, name string, cells ...string) {
	if len(to.Rows) == mostRows {
		to.More++
		return
	}
	to.Rows = append(to.Rows, tableRow{t.formula(name), cells})
}

func roughly(value *float64) string {
	if value == nil {
		return "none"
	}
	return fmt.Sprintf("%.1e", *value)
}

func precisely(value float64) string { return strconv.FormatFloat(value, 'g', 7, 64) }

func (t typesetter) tables(r *gridless.Result) []table {
	errors := table{Heads: []string{"Unknown", "Estimated error"}}
	if len(r.Reference) > 0 {
		errors.Heads = append(errors.Heads, "Error against the reference", "Largest difference")
	}
	for _, name := range r.Model.Unknowns() {
		var estimate *float64
		if value, ok := r.EstimatedError[name]; ok {
			estimate = &value
		}
		cells := []string{roughly(estimate), roughly(r.Reference[name].RelativeToVariation), roughly(r.Reference[name].Max)}
		t.addRow(&errors, name, cells[:len(errors.Heads)-1]...)
	}
	outputs := table{Heads: []string{"Output", "Value", "Estimated error"}}
	if len(r.Data) > 0 {
		outputs.Heads = append(outputs.Heads, "Standard error")
	}
	for _, output := range r.OutputList() {
		t.addRow(&outputs, output.Name, []string{precisely(output.Value), roughly(output.Error), roughly(output.Stderr)}[:len(outputs.Heads)-1]...)
	}
	misfits := table{Heads: []string{"Measured", "File", "Values", "Misfit", "Held out", "Noise"}}
	for _, m := range r.Data {
		noise := roughly(m.Noise)
		if m.NoiseEstimated && m.Noise != nil {
			noise += ", estimated"
		}
		t.addRow(&misfits, m.Quantity, m.File, strconv.Itoa(m.Values), roughly(m.RMS), roughly(m.HeldOut), noise)
	}
	return slices.DeleteFunc([]table{errors, t.fitTable(r), outputs, misfits}, func(t table) bool { return len(t.Rows) == 0 })
}

func (t typesetter) fitTable(r *gridless.Result) table {
	fit := table{Heads: []string{"Fitted number", "Value", "Estimated error"}}
	if len(r.Eigenvalues) > 0 {
		fit.Heads[0] = "Eigenvalue"
	} else if len(r.Data) > 0 {
		fit.Heads = append(fit.Heads, "Standard error")
	}
	for _, f := range r.Fitted() {
		t.addRow(&fit, f.Name, []string{precisely(f.Value), roughly(f.Error), roughly(f.Stderr)}[:len(fit.Heads)-1]...)
	}
	return fit
}

// statement is one line of the problem: some formulas, and where they hold or what they are.
type statement struct {
	Label    string
	Places   []template.HTML
	Formulas []template.HTML
}

func (t typesetter) formulas(texts []string) (formulas []template.HTML) {
	for _, text := range texts[:min(len(texts), mostRows)] {
		formulas = append(formulas, t.formula(text))
	}
	if more := len(texts) - mostRows; more > 0 {
		formulas = append(formulas, template.HTML(fmt.Sprintf("and %d more", more)))
	}
	return formulas
}

func (t typesetter) statements(r *gridless.Result) (lines []statement) {
	s := r.Problem.Statement()
	if s.Objective != "" {
		lines = append(lines, statement{Label: "minimize", Formulas: t.formulas([]string{s.Objective})})
	}
	for i, group := range s.Groups[:min(len(s.Groups), mostRows)] {
		var texts []string
		for _, e := range group.Equations[:min(len(group.Equations), mostRows)] {
			if texts = append(texts, e.Text); i == 0 {
				lines = append(lines, statement{Label: e.Name, Formulas: t.formulas([]string{e.Text})})
			}
		}
		if i > 0 {
			lines = append(lines, statement{Places: t.formulas(group.Places), Formulas: t.formulas(texts)})
		}
	}
	add := func(label string, texts []string) {
		if len(texts) > 0 {
			lines = append(lines, statement{Label: label, Formulas: t.formulas(texts)})
		}
	}
	add("where", s.Definitions)
	add("constants", constantTexts(s.Constants))
	add("ranges", rangeTexts(r.Model.Axes()))
	return lines
}

func constantTexts(constants []gridless.Constant) (texts []string) {
	const mostValues = 9
	for _, c := range constants {
		var values []string
		for _, value := range c.Values[:min(len(c.Values), mostValues)] {
			values = append(values, precisely(value))
		}
		switch {
		case len(c.Values) > mostValues:
			texts = append(texts, fmt.Sprintf("%s: %d numbers", c.Name, len(c.Values)))
		case len(values) > 1:
			texts = append(texts, c.Name+" = ["+strings.Join(values, ", ")+"]")
		default:
			texts = append(texts, c.Name+" = "+values[0])
		}
	}
	return texts
}

func rangeTexts(axes []gridless.Axis) (texts []string) {
	for i, a := range axes {
		text := precisely(a.Lo) + " <= " + cmp.Or(a.Vector, a.Name) + " <= " + precisely(a.Hi)
		if lo, hi := a.Limits(); a.IsUnbounded() {
			text = fmt.Sprintf("%s from %g to %g, around %s", cmp.Or(a.Vector, a.Name), lo, hi, precisely(a.Around))
		}
		if a.Values != nil {
			text = a.Name + " = [" + strings.Join(labelsOf(a, a.Values.Numbers), ", ") + "]"
		}
		if texts = append(texts, text); a.Shape != "" && (i == len(axes)-1 || axes[i+1].Shape != a.Shape) {
			texts = append(texts, "within "+a.Shape)
		}
	}
	return slices.Compact(texts)
}

func labelsOf(a gridless.Axis, values []float64) (labels []string) {
	for _, value := range values {
		labels = append(labels, valueText(a, value))
	}
	return labels
}
