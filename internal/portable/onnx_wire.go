package portable

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protocol buffer. The numbers of the fields below are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) part(field protowire.Number, part []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), part)
}

func (m message) parts(field protowire.Number, parts []message) message {
	for _, part := range parts {
		m = m.part(field, part)
	}
	return m
}

func (m message) text(field protowire.Number, texts ...string) message {
	for _, text := range texts {
		m = m.part(field, []byte(text))
	}
	return m
}

// The types of a tensor's elements.
const (
	onnxInt64  = 7
	onnxDouble = 11
)

func tensorProto[T int64 | float64](name string, element int, values []T, shape ...int) (m message) {
	for _, size := range shape {
		m = m.number(1, size)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // numbers always encode
	return m.number(2, element).text(8, name).part(9, raw)
}

func intAttribute(name string, value int) message {
	const typeInt = 2
	return message{}.text(1, name).number(3, value).number(20, typeInt)
}

func graphAttribute(name string, graph message) message {
	const typeGraph = 5
	return message{}.text(1, name).part(6, graph).number(20, typeGraph)
}

func nodeProto(op, output string, inputs []string, attributes []message) message {
	return message{}.text(1, inputs...).text(2, output).text(4, op).parts(5, attributes)
}

// anySize marks a dimension that is not fixed.
const anySize = -1

// valueInfo declares a tensor of doubles.
func valueInfo(name string, sizes ...int) message {
	var shape message
	for _, size := range sizes {
		if size == anySize {
			shape = shape.part(1, nil)
		} else {
			shape = shape.part(1, message{}.number(1, size))
		}
	}
	return message{}.text(1, name).part(2, message{}.part(1, message{}.number(1, onnxDouble).part(2, shape)))
}

func graphProto(name string, nodes, constants, inputs []message, output message) message {
	return message{}.parts(1, nodes).text(2, name).parts(5, constants).parts(11, inputs).part(12, output)
}

func modelProto(graph message, metadata [][2]string) message {
	const irVersion, opset = 8, 17
	m := message{}.number(1, irVersion).text(2, "gridless").part(7, graph).part(8, message{}.number(2, opset))
	for _, entry := range metadata {
		m = m.part(14, message{}.text(1, entry[0]).text(2, entry[1]))
	}
	return m
}
