package main

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

// opcodes encodes the vector instructions of arm64 that Go's assembler lacks, or that
// may be given an address, for elements of 32 bits. wideBit makes those 64.
var opcodes = map[string]uint32{
	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00,
	"fmla": 0x4e20cc00, "fmls": 0x4ea0cc00, "fmin": 0x4ea0f400, "fmax": 0x4e20f400,
	"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "cmltz": 0x4ea0a800,
	"faddp": 0x6e20d400, "fsqrt": 0x6ea1f800, "umaxv": 0x6eb0a800, "not": 0x6e205800,
	"fcvtl": 0x0e217800, "fcvtn": 0x0e216800,
}

const wideBit = 1 << 22

// registerShifts places the destination and the two sources in an instruction.
var registerShifts = [...]int{0, 5, 16}

var (
	indexedAddress = regexp.MustCompile(`\((R\d+)\)\((R\d+)\*(\d)\)`)
	vectorRegister = regexp.MustCompile(`\bV(\d+)\b`)
)

// lowerARM64 turns an instruction of neon's table into some that Go's assembler takes.
func lowerARM64(instruction string) []string {
	// No address has both an index and an offset.
	if parts := indexedAddress.FindStringSubmatch(instruction); parts != nil {
		scale, _ := strconv.Atoi(parts[3])
		sum := fmt.Sprintf("ADD %s<<%d, %s, R26", parts[2], bits.TrailingZeros(uint(scale)), parts[1])
		return append([]string{sum}, lowerARM64(strings.Replace(instruction, parts[0], "(R26)", 1))...)
	}
	switch mnemonic, operands, _ := strings.Cut(instruction, " "); {
	case instruction == "" || instruction == "MOVD $0(R26), R26":
		return nil
	case strings.Contains(mnemonic, "."):
		return encodeVector(mnemonic, strings.Split(operands, ", "))
	case strings.HasPrefix(mnemonic, "F"): // these know the vector registers by another letter
		return []string{vectorRegister.ReplaceAllString(instruction, "F$1")}
	}
	return []string{instruction}
}

// encodeVector returns an instruction such as fadd.4s as a word. Its last operand may be an address.
func encodeVector(mnemonic string, operands []string) (lowered []string) {
	name, arrangement, _ := strings.Cut(mnemonic, ".")
	if name == "fcmne" {
		return append(encodeVector("fcmeq."+arrangement, operands), encodeVector("not.16b", []string{operands[0], operands[0]})...)
	}
	word, ok := opcodes[name]
	if !ok {
		panic("no opcode for " + name)
	}
	if arrangement == "2d" {
		word |= wideBit
	}
	for i, operand := range operands {
		if !vectorRegister.MatchString(operand) {
			lowered, operands[i] = append(lowered, "FMOVQ "+operand+", F30"), "V30"
		}
		number, _ := strconv.Atoi(operands[i][1:])
		word |= uint32(number) << registerShifts[i]
	}
	return append(lowered, fmt.Sprintf("WORD $0x%08x // %s %s", word, mnemonic, strings.Join(operands, ", ")))
}
