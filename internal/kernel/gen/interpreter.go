package main

import (
	"fmt"
	"strings"
)

// An interpreter holds the integer registers of the code that runs a formula's
// steps. Each operation has a handler, which ends by jumping straight to the
// next one's, so that the CPU predicts each jump by itself.
type interpreter struct {
	*assembler
	step, arena, table string
	dst, rows          string
	args, strides      [4]string
}

func interpret(a *assembler) {
	in := &interpreter{assembler: a, step: a.fetch("steps_base"), arena: a.fetch("arena_base"), table: a.integer(), dst: a.integer(), rows: a.integer()}
	for i := range in.args {
		in.args[i], in.strides[i] = a.integer(), a.integer()
	}
	a.emit("setAddress", in.table, "handlers<>(SB)")
	if a.precision == single {
		a.emit("flushToZero", in.rows)
	}
	in.dispatch("call")
	if a.precision == single {
		a.emit("restoreMode")
	}
	a.emit("set", a.argument("ret"), in.step)
	a.emit("leave")

	var table strings.Builder
	open := func(op string) {
		a.printf("\nTEXT handle%s<>(SB), NOSPLIT|NOFRAME, $0-0\n", op)
		fmt.Fprintf(&table, "DATA handlers<>+(8*const_%s)(SB)/8, $handle%[1]s<>(SB)\n", op)
	}
	for _, op := range pointwise {
		open(op.name)
		in.handle(op)
	}
	open("Call")
	a.emit("return")
	a.printf("\n%sGLOBL handlers<>(SB), RODATA|NOPTR, $%d\n", &table, 8*(len(pointwise)+1))
}

// dispatch passes control to the handler of the current step.
func (in *interpreter) dispatch(transfer string) {
	in.emit("setByte", in.rows, in.at(in.step, "step_op"))
	in.emit("set", in.rows, in.indexed(in.table, in.rows, 8, 0))
	in.emit(transfer, in.rows)
}

func (in *interpreter) field(name string, offset int) string {
	return in.at(in.step, fmt.Sprintf("(step_%s+%d)", name, offset))
}

// locate points a register at the operand whose offset is in a field of the step.
func (in *interpreter) locate(pointer, field string) {
	in.emit("set", pointer, field)
	in.emit("setAddress", pointer, in.indexed(in.arena, pointer, in.size, 0))
}

// eachBundle loops over the step's rows, and calls body with each part of a row
// that fits in registers.
func (in *interpreter) eachBundle(arity int, body func(b *bundle)) {
	for i := range arity {
		in.locate(in.args[i], in.field("args", 8*i))
		in.emit("setUint16", in.strides[i], in.field("strides", 2*i))
	}
	in.locate(in.dst, in.field("dst", 0))
	in.emit("setByte", in.rows, in.field("rows", 0))
	in.repeat(in.rows, func() {
		for offset := 0; offset < rowBytes; offset += in.interleave * in.vectorBytes {
			body(&bundle{interpreter: in, offset: offset})
		}
		for i := range arity {
			in.emit("setAddress", in.args[i], in.indexed(in.args[i], in.strides[i], in.size, 0))
		}
		in.emit("advance", in.dst, literal(rowBytes))
	})
}

func (in *interpreter) handle(op operation) {
	if op.periodic {
		in.declineBeyond(periodicLimit(in.precision))
	}
	if op.scaled {
		scalars := byPrecision(in.precision, "single", "double")
		in.emit("broadcast", in.alpha(), in.field(scalars, 0))
		in.emit("broadcast", in.beta(), in.field(scalars, in.size))
	}
	in.eachBundle(op.arity, func(b *bundle) { b.store(op.compute(b)) })
	in.emit("advance", in.step, literal("step__size"))
	in.dispatch("jumpVia")
}

// declineBeyond hands the step back to Go if the magnitude of any element of
// its argument exceeds limit.
func (in *interpreter) declineBeyond(limit float64) {
	decline, accept := in.newLabel("decline"), in.newLabel("accept")
	in.eachBundle(1, func(b *bundle) {
		magnitude := b.abs(b.load(0))
		b.do("ifAnyGreater", magnitude, b.number(limit), decline)
	})
	in.emit("jump", accept)
	in.place(decline)
	in.emit("return")
	in.place(accept)
}
