package train

import (
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/engine/cuda"
	"github.com/gridless-pde/gridless/internal/nvidia"
	"github.com/gridless-pde/gridless/internal/team"
)

// openEngines starts the workers, and the GPU if the options ask for it. If it succeeds, the caller must close the trainer.
func (t *trainer) openEngines() error {
	isa, err := cpu.ChooseISA()
	if err != nil {
		return err
	}
	if t.options.GPU {
		if t.gpu, err = nvidia.Open(); err != nil {
			return err
		}
	}
	t.workers = team.New(t.options.Threads)
	host := cpu.New[float64](t.workers, isa)
	if t.exact = host; t.gpu != nil {
		t.exact = cuda.New(t.gpu, cusource.Double, host)
	}
	switch {
	case !t.plan.Single:
		t.fast = t.exact
	case t.gpu != nil:
		t.fast = cuda.New(t.gpu, cusource.Single, host)
	default:
		t.fast = cpu.New[float32](t.workers, isa)
	}
	return nil
}

func (t *trainer) close() {
	if t.workers.Close(); t.gpu != nil {
		t.gpu.Close()
	}
}

// isBrokenOff reports whether the engines' results have stopped meaning anything.
func (t *trainer) isBrokenOff() bool { return t.halted.Load() || t.failure() != nil }

// failure returns why the GPU has stopped working, if it has.
func (t *trainer) failure() error {
	if t.gpu == nil {
		return nil
	}
	return t.gpu.Err()
}
