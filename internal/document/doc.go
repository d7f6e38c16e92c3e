// Package document turns the YAML of a problem file into items that know their line and column,
// applies overrides to them, and collects the mistakes that a reader finds in them.
package document
