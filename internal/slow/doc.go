// Package slow tells tests whether to take their time. With GRIDLESS_SLOW=1, as in CI, all of them run.
// Without it each feature keeps a quick test, so that the whole suite takes about two minutes on two cores.
package slow
