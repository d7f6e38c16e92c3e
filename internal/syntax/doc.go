// Package syntax parses the text of an expression into a tree with positions.
// It knows no names: what they mean is for package scope to say.
package syntax
