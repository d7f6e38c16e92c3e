package words

import "testing"

func TestNearestPrefersAWrongLetterToAnExtraOne(t *testing.T) {
	for _, names := range [][]string{{"u", "nu"}, {"nu", "u"}} {
		if got := Nearest("mu", names); got != "nu" {
			t.Errorf("among %v, mu is taken for %q", names, got)
		}
	}
}
