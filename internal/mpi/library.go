package mpi

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/gridless-pde/gridless/internal/dynlib"
)

// library holds the functions of MPI, and the constants in which its two binary interfaces differ.
type library struct {
	file                                               string
	handle                                             uintptr
	initThread, finalize, rank, size, allreduce, bcast uintptr
	iallreduce, test, usleep                           uintptr
	world, double, byte, sum, max, inPlace             uintptr
}

func load(files []string) (*library, error) {
	handle, file, err := dynlib.OpenFirst(files, true)
	if err != nil {
		return nil, err
	}
	if hasStandardABI(handle) {
		return nil, fmt.Errorf("%s has the standard ABI of MPI 5 (libmpi_abi), which is not supported", file)
	}
	symbol := func(name string) uintptr {
		address, missing := dynlib.Lookup(handle, name)
		if missing != nil {
			err = cmp.Or(err, fmt.Errorf("%s has no %s", file, name))
		}
		return address
	}
	l := &library{
		file: file, handle: handle, initThread: symbol("MPI_Init_thread"), finalize: symbol("MPI_Finalize"),
		rank: symbol("MPI_Comm_rank"), size: symbol("MPI_Comm_size"), allreduce: symbol("MPI_Allreduce"), bcast: symbol("MPI_Bcast"),
		iallreduce: symbol("MPI_Iallreduce"), test: symbol("MPI_Test"), usleep: symbol("usleep"),
		// These are MPICH's, which Intel's, Cray's and MVAPICH share.
		world: 0x44000000, double: 0x4c00080b, byte: 0x4c00010d, sum: 0x58000003, max: 0x58000001, inPlace: ^uintptr(0),
	}
	if world, absent := dynlib.Lookup(handle, "ompi_mpi_comm_world"); absent == nil {
		l.world, l.double, l.byte = world, symbol("ompi_mpi_double"), symbol("ompi_mpi_byte")
		l.sum, l.max, l.inPlace = symbol("ompi_mpi_op_sum"), symbol("ompi_mpi_op_max"), 1
	}
	return l, err
}

// hasStandardABI may be asked before MPI starts. A library with its maker's own interface lacks the function, or answers -1.
func hasStandardABI(handle uintptr) bool {
	var major, minor int32
	if version, absent := dynlib.Lookup(handle, "MPI_Abi_get_version"); absent == nil {
		call(version, uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	}
	return major > 0
}

//go:uintptrescapes
func call(function uintptr, args ...uintptr) (status int32) { return dynlib.Invoke(function, args) }
