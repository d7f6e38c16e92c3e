package optimize

// Memory is all that the optimizers but Gauss-Newton hand from one step to the
// next, as plain data. The zero value is a fresh start. Unexported fields are
// work space, which need not be saved.
type Memory struct {
	Moments Moments
	SOAP    SOAP
	LBFGS   LBFGS
	Broyden Broyden
}
