package main

import (
	"maps"
	"strings"
)

// neon keeps V30, V31 and R26 as temporaries. Go keeps R16 to R18, and R27 and up.
var neon = &instructionSet{
	name:        "neon",
	vectorBytes: 16,
	vectors:     numbered("V", 0, 29),
	integers:    numbered("R", 0, 15),
	productRows: 6, productVectors: 4, correlateRows: 5,
	interleave: 4,
	table:      neonTable,
	folds: func(p precision) []string {
		return byPrecision(p, []string{"foldPairs", "foldPairs"}, []string{"foldPairs"})
	},
	lower: lowerARM64,
}

// neonCommon has the meanings of x86Common. Instructions in lower case are in Arm's
// order of operands, the destination first, and lowerARM64 encodes them. {s} is the
// suffix of a float, and {v} and {V} are Arm's and Go's names for a vector of them.
var neonCommon = map[string]string{
	"at":      "{1}({0})",
	"indexed": "{3}({0})({1}*{2})",
	"frame":   "8(RSP)",
	// selectIf swaps the sides of these comparisons.
	"equal":     "fcmeq",
	"notEqual":  "fcmne",
	"less":      "fcmgt",
	"lessEqual": "fcmge",

	"set":        "MOVD {1}, {0}",
	"setByte":    "MOVBU {1}, {0}",
	"setUint16":  "MOVHU {1}, {0}",
	"setAddress": "MOVD ${1}, {0}",
	"advance":    "ADD {1}, {0}",
	"scale":      "MOVD {1}, R26; MUL R26, {0}",
	"negate":     "NEG {0}, {0}",
	"mask":       "AND {1}, {0}",
	"jump":       "JMP {0}",
	"jumpVia":    "JMP ({0})",
	"ifLess":     "CMP {1}, {0}; BLT {2}",
	"ifEqual":    "CMP {1}, {0}; BEQ {2}",
	"ifNotEqual": "CMP {1}, {0}; BNE {2}",
	"countDown":  "SUBS $1, {0}; BNE {1}",
	"countUp":    "ADDS $1, {0}; BNE {1}",
	"call":       "CALL ({0})",
	"return":     "RET",
	"leave":      "RET",
	// Only timing on hardware could tell whether prefetching pays.
	"prefetch": "",
	// Arm's mode would also flush operands, and so spoil the logarithm of a subnormal number.
	"flushToZero": "",
	"restoreMode": "",

	"zero":      "VEOR {0}.B16, {0}.B16, {0}.B16",
	"copy":      "VMOV {1}.B16, {0}.B16",
	"load":      "FMOVQ {1}, {0}",
	"store":     "FMOVQ {1}, {0}",
	"broadcast": "MOVD ${1}, R26; VLD1R (R26), [{0}.{V}]",
	"add":       "fadd.{v} {0}, {1}, {2}",
	"sub":       "fsub.{v} {0}, {1}, {2}",
	"mul":       "fmul.{v} {0}, {1}, {2}",
	"div":       "fdiv.{v} {0}, {1}, {2}",
	"sqrt":      "fsqrt.{v} {0}, {1}",
	"min":       "fmin.{v} {0}, {1}, {2}",
	"max":       "fmax.{v} {0}, {1}, {2}",
	"mulAdd":    "fmla.{v} {0}, {1}, {2}",
	"mulSub":    "fmls.{v} {0}, {1}, {2}",
	"horner":    "VMOV {2}.B16, V31.B16; fmla.{v} V31, {0}, {1}; VMOV V31.B16, {0}.B16",

	"and":        "VAND {2}.B16, {1}.B16, {0}.B16",
	"or":         "VORR {2}.B16, {1}.B16, {0}.B16",
	"xor":        "VEOR {2}.B16, {1}.B16, {0}.B16",
	"addBits":    "VADD {2}.{V}, {1}.{V}, {0}.{V}",
	"shiftLeft":  "VSHL {2}, {1}.{V}, {0}.{V}",
	"shiftRight": "VUSHR {2}, {1}.{V}, {0}.{V}",

	"selectIf":       "{5}.{v} V31, {4}, {3}; VBSL {2}.B16, {1}.B16, V31.B16; VMOV V31.B16, {0}.B16",
	"selectNegative": "cmltz.{v} V31, {3}; VBSL {2}.B16, {1}.B16, V31.B16; VMOV V31.B16, {0}.B16",
	"ifAnyGreater":   "fcmgt.{v} V31, {0}, {1}; umaxv.4s V31, V31; VMOV V31.S[0], R26; CBNZ R26, {2}",

	"foldPairs": "faddp.{v} {0}, {0}, {1}",
	"addOne":    "FMOV{s} {1}, V31; FMOV{s} {0}, V30; FADD{s} V30, V31; FMOV{s} V31, {0}",

	"addWide":    "fadd.2d {0}, {1}, {2}",
	"mulAddWide": "fmla.2d {0}, {1}, {2}",
	"sumWide":    "faddp.2d V31, {1}, {1}; FMOVD V31, {0}",
}

func neonTable(p precision) map[string]string {
	table := maps.Clone(neonCommon)
	maps.Copy(table, byPrecision(p, map[string]string{
		"addFour":     "FMOVQ {1}, V31; fadd.4s V31, V31, {0}; FMOVQ V31, {0}",
		"loadWide":    "FMOVD {1}, {0}; fcvtl.2d {0}, {0}",
		"storeNarrow": "fcvtn.2d V31, {1}; FMOVD V31, {0}",
	}, map[string]string{
		"addFour":     "FMOVQ {1}, V31; fadd.2d V31, V31, {0}; FMOVQ V31, {0}; FMOVQ 16+{1}, V31; fadd.2d V31, V31, 16+{0}; FMOVQ V31, 16+{0}",
		"loadWide":    table["load"],
		"storeNarrow": table["store"],
	}))
	return spelled(table, byPrecision(p,
		strings.NewReplacer("{s}", "S", "{v}", "4s", "{V}", "S4"),
		strings.NewReplacer("{s}", "D", "{v}", "2d", "{V}", "D2")))
}
