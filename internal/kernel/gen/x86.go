package main

import (
	"fmt"
	"maps"
	"strings"
)

var avx512 = &instructionSet{
	name:        "avx512",
	vectorBytes: 64,
	vectors:     numbered("Z", 1, 31),
	integers:    x86Integers,
	productRows: 6, productVectors: 4, correlateRows: 6,
	interleave: 4,
	table: func(p precision) map[string]string {
		return x86Table(p, "Z0", map[string]string{
			"selectIf":       "VCMPP{s} {5}, {4}, {3}, K1; VBLENDMP{s} {1}, {2}, K1, {0}",
			"selectNegative": "VPMOV{i}2M {3}, K1; VBLENDMP{s} {1}, {2}, K1, {0}",
			"ifAnyGreater":   "VCMPP{s} $0x1e, {1}, {0}, K1; KORTESTW K1, K1; JNE {2}",
			"foldLanes":      "VSHUFF64X2 $0xdd, {1}, {0}, Z0; VSHUFF64X2 $0x88, {1}, {0}, {0}; VADDP{s} Z0, {0}, {0}",
			"storeNarrow":    byPrecision(p, "VCVTPD2PS {1}, Y0; VMOVUPS Y0, {0}", "VMOVUPD {1}, {0}"),
			"sumWide": "VEXTRACTF64X4 $1, {1}, Y0; VADDPD Z0, {1}, Z0; VEXTRACTF128 $1, Y0, X1; " +
				"VADDPD X1, X0, X0; VHADDPD X0, X0, X0; VMOVSD X0, {0}",
		})
	},
	folds: func(p precision) []string { return append(x86FoldsInLane(p), "foldLanes", "foldLanes") },
}

var avx2 = &instructionSet{
	name:        "avx2",
	vectorBytes: 32,
	// The blocks need all sixteen registers, so Y0 is last in the list and is
	// also the table's temporary: routines keep nothing in it across an
	// operation of several instructions.
	vectors:     append(numbered("Y", 1, 15), "Y0"),
	integers:    x86Integers,
	productRows: 6, productVectors: 2, correlateRows: 3,
	interleave: 2,
	table: func(p precision) map[string]string {
		return x86Table(p, "Y0", map[string]string{
			"selectIf":       "VCMPP{s} {5}, {4}, {3}, Y0; VBLENDVP{s} Y0, {1}, {2}, {0}",
			"selectNegative": "VBLENDVP{s} {3}, {1}, {2}, {0}",
			"ifAnyGreater":   "VCMPP{s} $0x1e, {1}, {0}, Y0; VTESTPS Y0, Y0; JNE {2}",
			"foldLanes":      "VPERM2F128 $0x31, {1}, {0}, Y0; VPERM2F128 $0x20, {1}, {0}, {0}; VADDP{s} Y0, {0}, {0}",
			"storeNarrow":    byPrecision(p, "VCVTPD2PSY {1}, X0; VMOVUPS X0, {0}", "VMOVUPD {1}, {0}"),
			"sumWide":        "VEXTRACTF128 $1, {1}, X0; VADDPD Y0, {1}, Y0; VHADDPD X0, X0, X0; VMOVSD X0, {0}",
		})
	},
	folds: func(p precision) []string { return append(x86FoldsInLane(p), "foldLanes") },
}

// x86Integers leaves out SP and BP. The ABI0 wrapper restores R14.
var x86Integers = append([]string{"AX", "BX", "CX", "DX", "SI", "DI"}, numbered("R", 8, 15)...)

// x86Common is what the two instruction sets share. {s} and {i} are the
// suffixes of a float and of an integer of its size, and {temp} is a temporary.
var x86Common = map[string]string{
	// Addresses and conditions, which are operands of other operations.
	"at":        "{1}({0})",
	"indexed":   "{3}({0})({1}*{2})",
	"frame":     "0(SP)",
	"equal":     "$0x00",
	"notEqual":  "$0x04", // true for NaN, unlike the other comparisons
	"less":      "$0x11",
	"lessEqual": "$0x12",

	// Integers and control.
	"set":         "MOVQ {1}, {0}",
	"setByte":     "MOVBQZX {1}, {0}",
	"setUint16":   "MOVWQZX {1}, {0}",
	"setAddress":  "LEAQ {1}, {0}",
	"advance":     "ADDQ {1}, {0}",
	"scale":       "IMULQ {1}, {0}",
	"negate":      "NEGQ {0}",
	"mask":        "ANDQ {1}, {0}",
	"jump":        "JMP {0}",
	"jumpVia":     "JMP {0}",
	"ifLess":      "CMPQ {0}, {1}; JLT {2}",
	"ifEqual":     "CMPQ {0}, {1}; JEQ {2}",
	"ifNotEqual":  "CMPQ {0}, {1}; JNE {2}",
	"countDown":   "DECQ {0}; JNE {1}",
	"countUp":     "INCQ {0}; JNE {1}",
	"call":        "CALL {0}",
	"return":      "RET",
	"leave":       "VZEROUPPER; RET",
	"prefetch":    "PREFETCHT0 {0}",
	"flushToZero": "STMXCSR 0(SP); MOVL 0(SP), {0}; ORL $0x8000, {0}; MOVL {0}, 4(SP); LDMXCSR 4(SP)",
	"restoreMode": "LDMXCSR 0(SP)",

	// Vectors. The last operand of add, mul and mulAdd may be an address.
	"zero":      "VXORPS {0}, {0}, {0}",
	"copy":      "VMOVAPS {1}, {0}",
	"load":      "VMOVUPS {1}, {0}",
	"store":     "VMOVUPS {1}, {0}",
	"broadcast": "VBROADCASTS{s} {1}, {0}",
	"add":       "VADDP{s} {2}, {1}, {0}",
	"sub":       "VSUBP{s} {2}, {1}, {0}",
	"mul":       "VMULP{s} {2}, {1}, {0}",
	"div":       "VDIVP{s} {2}, {1}, {0}",
	"sqrt":      "VSQRTP{s} {1}, {0}",
	"min":       "VMINP{s} {2}, {1}, {0}",       // {2} if it is NaN
	"max":       "VMAXP{s} {2}, {1}, {0}",       // likewise
	"mulAdd":    "VFMADD231P{s} {2}, {1}, {0}",  // {0} += {1} * {2}
	"mulSub":    "VFNMADD231P{s} {2}, {1}, {0}", // {0} -= {1} * {2}
	"horner":    "VFMADD213P{s} {2}, {1}, {0}",  // {0} = {0} * {1} + {2}

	// The bits of each element.
	"and":        "VANDPS {2}, {1}, {0}",
	"or":         "VORPS {2}, {1}, {0}",
	"xor":        "VXORPS {2}, {1}, {0}",
	"addBits":    "VPADD{i} {2}, {1}, {0}",
	"shiftLeft":  "VPSLL{i} {2}, {1}, {0}",
	"shiftRight": "VPSRL{i} {2}, {1}, {0}",

	// Sums across a vector. addOne and addFour add elements at {1} to those at {0}.
	"foldSingles": "VUNPCKHPS {1}, {0}, {temp}; VUNPCKLPS {1}, {0}, {0}; VADDP{s} {temp}, {0}, {0}",
	"foldDoubles": "VUNPCKHPD {1}, {0}, {temp}; VUNPCKLPD {1}, {0}, {0}; VADDP{s} {temp}, {0}, {0}",
	"addOne":      "VMOVS{s} {1}, X0; VADDS{s} {0}, X0, X0; VMOVS{s} X0, {0}",
	"addFour":     "VMOVUPS {1}, {four}; VADDP{s} {0}, {four}, {four}; VMOVUPS {four}, {0}",

	// Vectors of float64, whatever the precision.
	"loadWide":   "{widen} {1}, {0}",
	"addWide":    "VADDPD {2}, {1}, {0}",
	"mulAddWide": "VFMADD231PD {2}, {1}, {0}",
}

// x86Table joins the common operations to those that differ:
//
//	selectIf        {0} = {1} where {3} and {4} meet condition {5}, else {2}
//	selectNegative  {0} = {1} where {3} has its sign bit set, else {2}
//	ifAnyGreater    jump to {2} if an element of {0} exceeds that of {1}
//	foldLanes       a fold across 128-bit lanes
//	storeNarrow     round the float64 vector {1} to address {0}
//	sumWide         store the sum of the float64 vector {1} at {0}
func x86Table(p precision, temporary string, own map[string]string) map[string]string {
	table := maps.Clone(x86Common)
	maps.Copy(table, own)
	return spelled(table, byPrecision(p,
		strings.NewReplacer("{s}", "S", "{i}", "D", "{four}", "X0", "{widen}", "VCVTPS2PD", "{temp}", temporary),
		strings.NewReplacer("{s}", "D", "{i}", "Q", "{four}", "Y0", "{widen}", "VMOVUPD", "{temp}", temporary)))
}

func x86FoldsInLane(p precision) []string {
	return byPrecision(p, []string{"foldSingles", "foldDoubles"}, []string{"foldDoubles"})
}

func numbered(prefix string, first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}
