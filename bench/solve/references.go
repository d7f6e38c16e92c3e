package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
)

var referenceComment = regexp.MustCompile(`(?m)^# reference:(.*)$`)

// limitComment marks a reference that solves a limit of the problem, and so says nothing of the estimate.
var limitComment = regexp.MustCompile(`(?m)^reference: +# of the limit`)

// referenceFlags returns the flags that score a problem against the files of a folder that its text names in a comment.
func referenceFlags(text []byte, folder string) ([]string, error) {
	match := referenceComment.FindSubmatch(text)
	if match == nil || folder == "" {
		return nil, nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for name := range strings.FieldsSeq(string(match[1])) {
		paths = append(paths, filepath.Join(folder, name))
	}
	list, err := json.Marshal(paths)
	return []string{"--set", "reference=" + string(list)}, err
}
