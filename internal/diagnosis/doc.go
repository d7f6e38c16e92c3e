// Package diagnosis finds what equations lack to explain their data.
//
// A network is first fitted to the data alone. The equations' residuals on that fit, averaged over many
// smooth bumps, are then set beside the noise that the fit passes on to them, and explained by as few
// terms of a library as will do: sparse regression in weak form.
package diagnosis
