package dynlib

import "cmp"

// OpenFirst opens the first of the files that can be loaded, or else returns why the first could not.
func OpenFirst(files []string, global bool) (library uintptr, file string, failure error) {
	for _, file := range files {
		library, err := Open(file, global)
		if err == nil {
			return library, file, nil
		}
		failure = cmp.Or(failure, err)
	}
	return 0, "", failure
}
