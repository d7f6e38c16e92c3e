// Package table reads columns of numbers from files as people, spreadsheets and NumPy save them.
//
// Text may be UTF-8 or UTF-16, separated by commas, semicolons, tabs, bars or blanks, with
// decimal points or commas, and with titles, units, comments and blank rows around the
// data. A name that ends in .xlsx, .npy or .npz selects that format.
package table
