package slow

import (
	"os"
	"testing"
)

// Wanted reports whether the slow tests are asked for.
func Wanted() bool { return os.Getenv("GRIDLESS_SLOW") == "1" }

// Test skips a test unless the slow ones are wanted.
func Test(t testing.TB) {
	t.Helper()
	TestIf(t, true)
}

// TestIf is Test for the slow cases of a table.
func TestIf(t testing.TB, isSlow bool) {
	t.Helper()
	if isSlow && !Wanted() {
		t.Skip("set GRIDLESS_SLOW=1 to run this")
	}
}
