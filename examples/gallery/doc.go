// Command gallery solves the built-in examples, and writes docs/gallery.md with a small picture of each.
// Run it in the module's root. Given names, it solves those alone and keeps the other pictures.
//
//	go run ./examples/gallery [NAME...]
package main
