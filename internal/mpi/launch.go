package mpi

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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

// besideLauncher returns those of the files that were installed with the parent process, and so are sure to match it.
func besideLauncher(files []string) (paths []string) {
	program, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", os.Getppid()))
	if err != nil {
		return nil
	}
	for _, file := range files {
		path := filepath.Join(filepath.Dir(program), "..", "lib", file)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// seat is the same text for the processes that run on the same cores of one machine.
func seat() string {
	host, _ := os.Hostname()
	status, _ := os.ReadFile("/proc/self/status")
	return host + string(regexp.MustCompile(`Cpus_allowed:.*`).Find(status))
}
