package train

import (
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/engine/cuda"
	"github.com/gridless-pde/gridless/internal/engine/ranks"
	"github.com/gridless-pde/gridless/internal/kernel"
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
	if t.options.World != nil {
		t.group, t.ctx = ranks.NewGroup(t.ctx, t.options.World)
	}
	if t.exact = t.shared(host, kernel.Lanes[float64]()); t.gpu != nil {
		t.exact = cuda.New(t.gpu, cusource.Double, host)
	}
	switch {
	case !t.plan.Single:
		t.fast = t.exact
	case t.gpu != nil:
		t.fast = cuda.New(t.gpu, cusource.Single, host)
	default:
		t.fast = t.shared(cpu.New[float32](t.workers, isa), kernel.Lanes[float32]())
	}
	return nil
}

// shared returns an engine that deals its tiles out among the ranks, if there are several.
func (t *trainer) shared(local engine.Engine, tile int) engine.Engine {
	if t.group == nil {
		return local
	}
	return t.group.Share(local, tile)
}

func (t *trainer) close() {
	if t.group != nil {
		t.group.Close()
	}
	if t.workers.Close(); t.gpu != nil {
		t.gpu.Close()
	}
}

// isHalted reports whether the engines have been told to drop their work. All ranks learn that at the same moment.
func (t *trainer) isHalted() bool {
	if t.group != nil {
		return t.group.Halted()
	}
	return t.halted.Load()
}

// isBrokenOff reports whether the engines' results have stopped meaning anything.
func (t *trainer) isBrokenOff() bool { return t.isHalted() || t.failure() != nil }

// failure returns why the GPU or the ranks have stopped working, if they have.
func (t *trainer) failure() error {
	switch {
	case t.gpu != nil:
		return t.gpu.Err()
	case t.group != nil:
		return t.group.Err()
	}
	return nil
}
