// Package words has the turns of phrase that messages share: lists, counts, and the name that a slip stands for.
package words
