package problem

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
)

// schema is a JSON Schema. A keyword binds only values of its own type, so
// one that lists the keys of a mapping lets the short forms of that mapping pass.
type schema map[string]any

// Schema returns a JSON Schema of the problem file for editors. It knows keys and fixed words, but no expressions.
func Schema() []byte {
	text, flag := schema{"type": "string"}, schema{"type": "boolean"}
	axis := schemaOf(axisKeys, nil, nil)
	// An entry of domain is an axis or a shape, and both have the key periodic.
	maps.Copy(axis["properties"].(schema), schemaOf(shapedKeys, nil, nil)["properties"].(schema))
	axis["properties"].(schema)["periodic"] = schema{"description": helpOf(axisKeys,
		"periodic") + ". With a shape: " + helpOf(shapedKeys, "periodic")}
	data := schemaOf(dataKeys, nil, nil)
	data["items"] = schemaOf(dataKeys, nil, nil)
	stage := schemaOf(stageKeys, []string{"optimizer", "steps"}, schema{"decay": schemaOf(decayKeys, []string{"every", "factor"}, nil)})
	file := schemaOf(fileKeys, []string{"domain", "unknowns"}, schema{
		"domain":     each(axis),
		"constants":  each(schemaOf(constantKeys, nil, nil)),
		"parameters": each(schemaOf(parameterKeys, nil, schema{"log": flag})),
		"unknowns":   each(schemaOf(unknownKeys, nil, schema{"complex": flag})),
		"fit":        each(schemaOf(fitKeys, nil, nil)),
		"tables":     each(schemaOf(tableKeys, nil, nil)),
		"sources":    each(schemaOf(sourceKeys, nil, nil)),
		"eigen":      schemaOf(eigenKeys, []string{"value"}, nil),
		"data":       data,
		"network":    schemaOf(networkKeys, nil, schema{"activation": text, "fourier": schemaOf(fourierKeys, nil, nil), "separate": flag}),
		"train": schemaOf(trainKeys, nil,
			schema{"sampling": schema{}, "loss": schema{}, "weights": schema{}, "stages": schema{"type": "array", "items": stage}}),
	})
	file["$schema"], file["title"], file["type"] = "http://json-schema.org/draft-07/schema#", "A problem file of Gridless", "object"
	encoded, _ := json.MarshalIndent(file, "", "  ") // it holds only what JSON can
	return append(encoded, '\n')
}

// each applies a schema to the values of a mapping whose keys are the user's.
func each(value schema) schema { return schema{"additionalProperties": value} }

// schemaOf allows the section's keys alone. Forms has those that take more than their choices, which are then only suggested.
func schemaOf(s document.Section, required []string, forms schema) schema {
	properties := schema{}
	for _, k := range s.Keys {
		property := schema{"description": k.Help}
		form, open := forms[k.Name].(schema)
		maps.Copy(property, form)
		if k.Choices != nil && open {
			property["examples"] = k.Choices
		} else if k.Choices != nil {
			property["enum"] = k.Choices
		}
		properties[k.Name] = property
	}
	made := schema{"properties": properties, "additionalProperties": false}
	if required != nil {
		made["required"] = required
	}
	return made
}

func helpOf(s document.Section, name string) string {
	return s.Keys[slices.IndexFunc(s.Keys, func(k document.Key) bool { return k.Name == name })].Help
}
