package problem

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/words"
)

// Identity tells one problem from another, so that a run goes on only with its own. It maps
// each key of the file to its value, and the name of each file that was read to its checksum.
// It leaves out the title, the reference, the budgets and the tolerance.
type Identity map[string]string

const (
	seedKey, fileMark = "train.seed", "the file "
	// A value that is too long to quote is kept as a checksum, which begins with digestMark.
	digestMark, longestQuoted = "sha256:", 60
)

// Identity returns that of the problem with its present seed.
func (p *Problem) Identity() Identity { return p.identityWith(strings.NewReplacer()) }

// identityWith gives the problem's files other names.
func (p *Problem) identityWith(renaming *strings.Replacer) Identity {
	identity := Identity{seedKey: strconv.FormatUint(p.Train.Seed, 10)}
	for key, value := range p.identity {
		if name, isFile := strings.CutPrefix(key, fileMark); isFile {
			identity[fileMark+renaming.Replace(name)] = value
		} else if key != seedKey {
			identity[key] = quoted(renaming.Replace(value))
		}
	}
	return identity
}

// formerNames gives each file that has only moved the name that it had in an earlier problem.
func (p *Problem) formerNames(before Identity) *strings.Replacer {
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(key string) bool {
		return !strings.HasPrefix(key, fileMark) || p.identity[key] != ""
	})
	var pairs [][]string
	for _, key := range slices.Sorted(maps.Keys(p.identity)) {
		name, isFile := strings.CutPrefix(key, fileMark)
		if !isFile {
			continue
		}
		if i := slices.IndexFunc(gone, func(old string) bool { return before[old] == p.identity[key] }); i >= 0 && before[key] == "" {
			key = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
		pairs = append(pairs, []string{name, strings.TrimPrefix(key, fileMark)})
	}
	// One name may hold another, and so the longer is tried first.
	slices.SortStableFunc(pairs, func(a, b []string) int { return len(b[0]) - len(a[0]) })
	return strings.NewReplacer(slices.Concat(pairs...)...)
}

// ChangesSince says how the problem differs from an earlier one. A file may have moved.
func (p *Problem) ChangesSince(before Identity) (changes []string) {
	now := p.identityWith(p.formerNames(before))
	keys := slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(before))
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		switch is, was := now[key], before[key]; {
		case document.Compact(is) == document.Compact(was):
		case was == "":
			changes = append(changes, key+" is new")
		case is == "":
			changes = append(changes, key+" is gone")
		case strings.HasPrefix(is, digestMark) || strings.HasPrefix(was, digestMark):
			changes = append(changes, key+" has changed")
		default:
			changes = append(changes, fmt.Sprintf("%s was %s and is now %s", key, was, is))
		}
	}
	return changes
}

// identify adds the document to the files that have been noted.
func (r *reader) identify(root *document.Item) {
	for _, e := range root.Entries {
		switch section := e.Key.Text; section {
		case "title", "reference", "outputs":
		case "constants", "define", "network", "train": // whose order means nothing
			for _, inner := range e.Value.Entries {
				r.identity[section+"."+inner.Key.Text] = flowText(inner.Value)
			}
		default:
			r.identity[section] = flowText(e.Value)
		}
	}
	for _, key := range []string{"train.tolerance", "train.seconds", "train.steps"} {
		delete(r.identity, key)
	}
}

// noteFile makes the content of a file a part of the problem's identity.
func (r *reader) noteFile(name string, file io.ReaderAt) {
	r.identity[fileMark+name] = digest(io.NewSectionReader(file, 0, math.MaxInt64))
}

// unnoted runs a step whose files are no part of the problem's identity.
func (r *reader) unnoted(step func()) {
	before := maps.Clone(r.identity)
	step()
	r.identity = before
}

func digest(content io.Reader) string {
	hash := sha256.New()
	_, _ = io.Copy(hash, content)
	return fmt.Sprintf("%s%x", digestMark, hash.Sum(nil))
}

func quoted(text string) string {
	if len(document.Compact(text)) > longestQuoted {
		return digest(strings.NewReader(document.Compact(text)))
	}
	return text
}

// flowText writes an item on one line, with each number in one spelling.
func flowText(it *document.Item) string {
	var parts []string
	switch it.Kind {
	case document.List:
		for _, member := range it.Items {
			parts = append(parts, flowText(member))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case document.Mapping:
		for _, e := range it.Entries {
			parts = append(parts, e.Key.Text+": "+flowText(e.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if number, err := strconv.ParseFloat(it.Text, 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return words.OneLine(it.Text)
}
