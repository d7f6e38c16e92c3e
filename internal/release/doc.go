// Command release builds the archives and the Python wheels of a version, with their checksums.
//
//	go run ./internal/release -version 1.2.3 [-o dist] [-targets linux/amd64,darwin/arm64]
//
// Run it from the repository's root. The same source and Go give the same bytes.
package main
