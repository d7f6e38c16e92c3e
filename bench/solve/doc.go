// Solve runs problem files through the gridless command, and tabulates what each
// run cost and how its error estimate compares with the error against its reference.
//
//	go run ./bench/solve [-seeds 0,1,2] FILE_OR_FOLDER... [-- FLAGS OF SOLVE]
//
// Errors are relative to the variation, and those of the worst unknown that has
// a reference. Joint L2 is relative to the references' norm, over all unknowns
// together, and Largest is absolute. With -references, a problem that has the
// comment "# reference: FILE..." is scored against those files of that folder.
// One whose key reference has the comment "# of the limit" is not judged by it in the totals.
// With -peers and -python, the peers' solve.py runs after each
// problem that it knows.
package main
