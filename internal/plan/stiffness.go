package plan

// Stiffness returns how many times the strongest equation outweighs its own weakest term, for the slowest change in a setting's
// window. A scaled residual can cause that much more error if the other terms cancel, as in a drift or a resonance.
func (pl *Plan) Stiffness(setting Setting) float64 {
	s, slow, stiffness := newSurvey(pl.within(setting.Window)), setting.Scales.clone(), 1.0
	for a, axis := range s.Axes {
		slow.Waves[a] = slowestWave / halfLength(axis)
	}
	for _, e := range s.interior() {
		size := s.residualSize(e, setting.Scales)
		for i, slope := range s.sensitivities(e, setting.Scales) {
			if term := slope * slow.of(e.leaves[i]); term > 0 {
				stiffness = max(stiffness, size/term)
			}
		}
	}
	return stiffness
}
