package gridless

import (
	"cmp"
	"fmt"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/mpi"
	"github.com/gridless-pde/gridless/internal/train"
)

// Cluster is the processes, or ranks, that mpiexec or srun has started. All must call
// Agree, Solve and Close in the same order. A nil Cluster is a process by itself.
type Cluster struct{ world *mpi.World }

// JoinCluster loads MPICH or Open MPI if the program was started as one of
// several processes, and otherwise returns nil. A program can join only once.
func JoinCluster() (*Cluster, error) {
	world, err := mpi.Join()
	if world == nil {
		return nil, err
	}
	return &Cluster{world}, nil
}

// Rank numbers this process, from 0.
func (c *Cluster) Rank() int {
	if c == nil {
		return 0
	}
	return c.world.Rank()
}

// Close waits for the other ranks to close. Do not defer it: a rank that
// panics must exit without it, which is what has the launcher end the job.
func (c *Cluster) Close() {
	if c != nil {
		c.world.Close()
	}
}

// Agree returns the error of the first rank that has one, so that all can give up together.
func (c *Cluster) Agree(err error) error {
	if c == nil {
		return err
	}
	// The first rank with an error is the one that has the most ranks after it.
	remaining := []float64{0}
	if err != nil {
		remaining[0] = float64(c.world.Size() - c.Rank())
	}
	c.world.Max(remaining)
	if remaining[0] == 0 {
		return nil
	}
	const ofSystem, ofInput = 0, 1
	first, kind := c.world.Size()-int(remaining[0]), byte(ofSystem)
	if IsMistake(err) {
		kind = ofInput
	}
	message := c.world.Broadcast(fmt.Append([]byte{kind}, err), first)
	if first == c.Rank() {
		return err
	}
	err = fmt.Errorf("rank %d: %s", first, message[1:])
	if message[0] == ofInput {
		return inputError{err}
	}
	return err
}

// enlist checks that a run can be shared and is the same on all ranks, and has the trainer share it.
func (c *Cluster) enlist(m method, o Options, training *train.Options) error {
	if c == nil {
		return nil
	}
	isa, err := cpu.ChooseISA()
	t := m.planned().Train
	task := fmt.Sprint(m.planned().Identity(), t.Tolerance, t.Seconds, t.Steps, o.Freeze, o.From != nil)
	firstISA, firstTask := c.world.Broadcast([]byte(isa), 0), c.world.Broadcast([]byte(task), 0)
	switch along, isAlong := m.(*alongPaths); {
	case o.Device == "cuda":
		err = mistake("MPI ranks cannot share a run on GPUs yet; use --device cpu, or start one process")
	case isAlong:
		err = mistake("MPI ranks cannot share %s yet; start one process", along.Method())
	case task != string(firstTask):
		err = mistake("its problem, files or options are not those of rank 0; give all ranks the same")
	case string(isa) != string(firstISA):
		err = mistake("it has the %s kernels, and rank 0 has %s, which round differently; set GRIDLESS_ISA to some that all ranks can run", isa, firstISA)
	}
	training.World, training.Threads = c.world, cmp.Or(o.Threads, c.world.Threads())
	return c.Agree(err)
}

// passCheckpoint has the other ranks go on from where rank 0, which alone has a folder, does.
func (c *Cluster) passCheckpoint(folder *lockedFolder, m method, o Options) (err error) {
	if c == nil {
		return nil
	}
	var state []byte
	if folder != nil {
		state = folder.kept.State
	}
	if state = c.world.Broadcast(state, 0); len(state) > 0 && c.Rank() > 0 {
		_, err = m.resume(state, o.Freeze)
	}
	return c.Agree(err)
}
