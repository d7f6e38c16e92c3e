// Package scope gives names their meaning, and lowers the trees of package
// syntax to the scalar formulas of package expr. Vectors and matrices become
// one formula a component, and derivatives are carried out.
//
// A mistake is reported once, where it is, and makes a failed Value. Whatever is
// built on a failed value fails silently, so that one mistake gives one message.
package scope
