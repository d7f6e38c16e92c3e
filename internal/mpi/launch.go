package mpi

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Variable names the file of the MPI library, or is "off" to keep the processes of a launch apart.
const Variable = "GRIDLESS_MPI"

var (
	openMPIFiles = []string{"libmpi.so.40"}
	mpichFiles   = []string{"libmpi.so.12", "libmpich.so.12"}
)

// launchers lists the variable in which each gives the number of processes, and the libraries that it can start.
var launchers = []struct {
	variable string
	files    []string
}{
	{"OMPI_COMM_WORLD_SIZE", openMPIFiles},
	{"PMI_SIZE", slices.Concat(mpichFiles, openMPIFiles)},
	{"SLURM_STEP_NUM_TASKS", slices.Concat(openMPIFiles, mpichFiles)},
}

// launch returns how many processes were started together, and the libraries to try.
func launch() (size int, files []string) {
	for _, launcher := range launchers {
		size, err := strconv.Atoi(os.Getenv(launcher.variable))
		switch named := os.Getenv(Variable); {
		case err != nil || named == "off":
		case named != "":
			return size, []string{named}
		default:
			return size, append(besideLauncher(launcher.files), launcher.files...)
		}
	}
	return 1, nil
}

// besideLauncher returns those of the files that were installed with the launcher, and so are sure
// to match it. That is the parent process, unless a script or the like stands between.
func besideLauncher(files []string) (paths []string) {
	for process := statusOf("self", "PPid"); len(paths) == 0 && process != ""; process = statusOf(process, "PPid") {
		program, err := os.Readlink(filepath.Join("/proc", process, "exe"))
		if err != nil {
			break
		}
		for _, file := range files {
			path := filepath.Join(filepath.Dir(program), "..", "lib", file)
			if _, err := os.Stat(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// statusOf returns a field of what Linux tells of a process, or "".
func statusOf(process, field string) string {
	status, _ := os.ReadFile(filepath.Join("/proc", process, "status"))
	_, rest, _ := strings.Cut(string(status), "\n"+field+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// seat is the same text for the processes that run on the same cores of one machine.
func seat() string {
	host, _ := os.Hostname()
	return host + " " + statusOf("self", "Cpus_allowed")
}
