// Package runfolder writes the files of a run so that each is whole or absent,
// and never replaces a file that someone else wrote or changed.
package runfolder
