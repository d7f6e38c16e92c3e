// Package svcca compares two sets of functions by singular vector canonical
// correlation analysis (Raghu, Gilmer, Yosinski and Sohl-Dickstein, 2017): each
// set is cut down to its leading directions, and those are then aligned as well as they can be.
package svcca
