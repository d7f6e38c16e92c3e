// Package table reads numbers from CSV files as people and spreadsheets save
// them: in UTF-8 or UTF-16, separated by commas, semicolons or tabs, with decimal
// points or commas, and with titles, comments and blank rows around the data.
package table
