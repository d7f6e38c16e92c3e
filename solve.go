package gridless

import (
	"cmp"
	"context"
	"time"
)

// Solve trains a network on the problem. A run that misses its tolerance or is
// cancelled is no error: Result.Status tells, and the model is the best one found.
//
// If the GPU fails during training, or the run folder cannot be written after it,
// Solve returns the error and also the result, with the status Failed, so that the model is not lost.
func Solve(ctx context.Context, p *Problem, o Options) (*Result, error) {
	if o.Start.IsZero() {
		o.Start = time.Now()
	}
	m, err := p.plan(o)
	if err == nil {
		err = m.prepare(o)
	}
	if err = o.Cluster.Agree(err); err != nil {
		return nil, err
	}
	if o.Cluster.Rank() > 0 {
		o.Output, o.Progress = "", nil
	}
	options := o.training()
	if err = o.Cluster.enlist(m, o, &options); err != nil {
		return nil, err
	}
	var folder *lockedFolder
	var earlier time.Duration
	if o.Output != "" {
		if folder, err = openFolder(m, o, &options); err == nil {
			defer folder.release()
			earlier = time.Duration(folder.earlier * float64(time.Second))
		}
	}
	if err = o.Cluster.Agree(err); err == nil {
		err = o.Cluster.passCheckpoint(folder, m, o)
	}
	if err != nil {
		return nil, err
	}

	result, failure, err := m.solve(ctx, p, options, func() time.Duration { return time.Since(o.Start) + earlier })
	if result == nil {
		return nil, failure
	}
	if failure != nil {
		result.Status, result.Reason, result.EstimatedError = Failed, failure.Error()+"; the best model before that is kept", nil
	}
	if err != nil || o.Output == "" {
		return result, cmp.Or(failure, err)
	}
	if err = folder.finish(result, o); err != nil {
		result.Status, result.Reason = Failed, err.Error()
	}
	return result, cmp.Or(err, failure)
}

// seconds rounds a duration to microseconds, which keeps JSON short.
func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
