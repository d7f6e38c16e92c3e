// Package report draws solutions. It is apart from the package gridless so that
// a program that only solves links no fonts and no plotting library.
//
// Text is drawn with a Go port of FreeType, under the FreeType License.
package report
