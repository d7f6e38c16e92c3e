package plan

// Holding returns the plan for a run that keeps the network of a setting throughout:
// it never widens, and time is not divided into windows.
func (pl *Plan) Holding(setting Setting) *Plan {
	held := *pl
	held.held, held.Horizon = true, Window{}
	held.Start.Layers, held.Start.Width, held.Start.Scales.Oscillations = setting.Layers, setting.Width, setting.Scales.Oscillations
	return &held
}
