package portable

import (
	"fmt"
	"strconv"
	"strings"
)

// Language says how to spell a program. Its texts are formats for package fmt.
type Language struct {
	name, file    string
	indent        string
	infinity, nan string
	quote         func(text string) string
	// calls has an entry for each function of package expr that the language can compute.
	calls map[string]string

	// The statements. Scalar and vector declare tensors of zeros, and product and bias add to one.
	let, assign, scalar, vector, product, bias, invoke string
	// loop counts i up to a number, and index picks from a list.
	loop, closing, index string
	// A formula runs over each row of its tensors. In an array language that is all rows at once, and whole indexes all points.
	row, whole string
}

// withCalls adds functions of one argument that the language calls by a form of their name.
func withCalls(calls map[string]string, spell func(name string) string, names string) map[string]string {
	for name := range strings.FieldsSeq(names) {
		calls[name] = spell(name) + "(%s)"
	}
	return calls
}

// C is C99, with POSIX's Bessel functions.
var C = &Language{
	name: "C", file: "c.tmpl", indent: "    ", infinity: "INFINITY", nan: "NAN", quote: quoteC,
	calls: withCalls(map[string]string{
		"abs": "fabs(%s)", "gamma": "tgamma(%s)", "sech": "1 / cosh(%s)", "sign": "sign_of(%s)", "^": "pow(%s, %s)", "atan2": "atan2(%s, %s)",
		"min": "least(%s, %s)", "max": "greatest(%s, %s)", "clip": "least(greatest(%s, %s), %s)",
		"if": "%s != 0 ? %s : %s", "<": "%s < %s", "<=": "%s <= %s", "=": "%s == %s",
		"besselj": "jn((int)%s, %s)", "bessely": "yn((int)%s, %s)",
	}, func(name string) string { return name }, "sin cos tan asin acos atan sinh cosh tanh exp log log10 sqrt erf erfc"),
	let: "const double %s = %s;", assign: "%s = %s;", scalar: "double %s = 0;", vector: "double %s[%d] = {0};",
	product: "add_product(%s, %s, w + %d, %d, %d, %d);", bias: "add_bias(%s, w + %d, %d);",
	invoke: "steps%d(%s, w, %s);", loop: "for (int i = 0; i < %d; i++) {", closing: "}", index: "%s[(int)%s]", row: "i",
}

// Go needs the standard library alone.
var Go = &Language{
	name: "Go", file: "go.tmpl", indent: "\t", infinity: "math.Inf(1)", nan: "math.NaN()", quote: strconv.Quote,
	calls: withCalls(map[string]string{
		"sech": "1 / math.Cosh(%s)", "sign": "signOf(%s)", "^": "math.Pow(%s, %s)", "atan2": "math.Atan2(%s, %s)",
		"min": "min(%s, %s)", "max": "max(%s, %s)", "clip": "min(max(%s, %s), %s)",
		"if": "choose(%s != 0, %s, %s)", "<": "choose(%s < %s, 1, 0)", "<=": "choose(%s <= %s, 1, 0)", "=": "choose(%s == %s, 1, 0)",
		"besselj": "math.Jn(int(%s), %s)", "bessely": "math.Yn(int(%s), %s)",
	}, func(name string) string { return "math." + capital(name) }, "sin cos tan asin acos atan sinh cosh tanh exp log log10 sqrt erf erfc abs gamma"),
	let: "%s := %s", assign: "%s = %s", scalar: "var %s float64", vector: "var %s [%d]float64",
	product: "addProduct(%s[:], %s[:], w[%d:], %[4]d)", bias: "addBias(%s[:], w[%[2]d:])",
	invoke: "steps%d(%s[:], w, %s[:])", loop: "for i := range %d {", closing: "}", index: "%s[int(%s)]", row: "i",
}

// Python needs NumPy, and SciPy only for the special functions.
var Python = &Language{
	name: "Python", file: "python.tmpl", indent: "    ", infinity: "np.inf", nan: "np.nan", quote: strconv.QuoteToASCII,
	calls: withCalls(map[string]string{
		"asin": "np.arcsin(%s)", "acos": "np.arccos(%s)", "atan": "np.arctan(%s)", "atan2": "np.arctan2(%s, %s)",
		"sech": "1 / np.cosh(%s)", "^": "np.power(%s, %s)", "erf": "_erf(%s)", "erfc": "_erfc(%s)",
		"min": "np.minimum(%s, %s)", "max": "np.maximum(%s, %s)", "clip": "np.clip(%s, %s, %s)",
		"if": "np.where(%s != 0, %s, %s)", "<": "1.0 * (%s < %s)", "<=": "1.0 * (%s <= %s)", "=": "1.0 * (%s == %s)",
		"gamma": "special.gamma(%s)", "polygamma": "special.polygamma(%s, %s)", "besselj": "special.jv(%s, %s)", "bessely": "special.yv(%s, %s)",
	}, func(name string) string { return "np." + name }, "sin cos tan sinh cosh tanh exp log log10 sqrt abs sign"),
	let: "%s = %s", assign: "%s = %s", scalar: "%s = np.zeros(x.shape[1])", vector: "%s = np.zeros((%d, x.shape[1]))",
	product: "%s += _matrix(w[%[3]d:], %[4]d, %[5]d, %[6]d) @ %[2]s", bias: "%s += w[%d:][:%d, None]",
	invoke: "steps%d(%s, w, %s)", loop: "for i in range(%d):", index: "%s[%s.astype(int)]", row: ":", whole: "[:]",
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// quoteC escapes all but plain ASCII, and the question marks that trigraphs are made of.
func quoteC(text string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
