package problem

import (
	"encoding/json"
	"maps"
	"slices"
)

// schema is a JSON Schema. A keyword binds only values of its own type, so
// one that lists the keys of a mapping lets the short forms of that mapping pass.
type schema map[string]any

// Schema returns a JSON Schema of the problem file for editors. It knows keys and fixed words, but no expressions.
func Schema() []byte {
	text, flag := schema{"type": "string"}, schema{"type": "boolean"}
	axis := axisKeys.schema(nil, nil)
	// An entry of domain is an axis or a shape, and both have the key periodic.
	maps.Copy(axis["properties"].(schema), shapedKeys.schema(nil, nil)["properties"].(schema))
	axis["properties"].(schema)["periodic"] = schema{"description": axisKeys.help("periodic") + ". With a shape: " + shapedKeys.help("periodic")}
	data := dataKeys.schema(nil, nil)
	data["items"] = dataKeys.schema(nil, nil)
	stage := stageKeys.schema([]string{"optimizer", "steps"}, schema{"decay": decayKeys.schema([]string{"every", "factor"}, nil)})
	file := fileKeys.schema([]string{"domain", "unknowns"}, schema{
		"domain":     each(axis),
		"constants":  each(constantKeys.schema(nil, nil)),
		"parameters": each(parameterKeys.schema(nil, schema{"log": flag})),
		"unknowns":   each(unknownKeys.schema(nil, schema{"complex": flag})),
		"fit":        each(fitKeys.schema(nil, nil)),
		"tables":     each(tableKeys.schema(nil, nil)),
		"sources":    each(sourceKeys.schema(nil, nil)),
		"eigen":      eigenKeys.schema([]string{"value"}, nil),
		"data":       data,
		"network":    networkKeys.schema(nil, schema{"activation": text, "fourier": fourierKeys.schema(nil, nil), "separate": flag}),
		"train":      trainKeys.schema(nil, schema{"sampling": schema{}, "loss": schema{}, "weights": schema{}, "stages": schema{"type": "array", "items": stage}}),
	})
	file["$schema"], file["title"], file["type"] = "http://json-schema.org/draft-07/schema#", "A problem file of Gridless", "object"
	encoded, _ := json.MarshalIndent(file, "", "  ") // it holds only what JSON can
	return append(encoded, '\n')
}

// each applies a schema to the values of a mapping whose keys are the user's.
func each(value schema) schema { return schema{"additionalProperties": value} }

// schema allows the section's keys alone. Forms has those that take more than their choices, which are then only suggested.
func (s section) schema(required []string, forms schema) schema {
	properties := schema{}
	for _, k := range s.keys {
		property := schema{"description": k.help}
		form, open := forms[k.name].(schema)
		if maps.Copy(property, form); k.choices != nil && open {
			property["examples"] = k.choices
		} else if k.choices != nil {
			property["enum"] = k.choices
		}
		properties[k.name] = property
	}
	made := schema{"properties": properties, "additionalProperties": false}
	if required != nil {
		made["required"] = required
	}
	return made
}

func (s section) help(name string) string {
	return s.keys[slices.IndexFunc(s.keys, func(k key) bool { return k.name == name })].help
}
