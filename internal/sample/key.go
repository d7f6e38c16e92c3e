package sample

// Key names a stream of random numbers.
type Key uint64

// mix is the finalizer of SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Child returns the key of an independent stream.
func (k Key) Child(index int) Key { return Key(mix(k.bits(index) + 1)) }

func (k Key) bits(index int) uint64 { return mix(uint64(k) + uint64(index+1)*0x9e3779b97f4a7c15) }

// Uniform returns a number of the stream, strictly between 0 and 1.
func (k Key) Uniform(index int) float64 { return (float64(int64(k.bits(index)>>12)) + 0.5) / (1 << 52) }

// Signed returns a number of the stream, strictly between -1 and 1.
func (k Key) Signed(index int) float64 { return 2*k.Uniform(index) - 1 }

// Fill sets each of values to a uniform number.
func (k Key) Fill(values []float64) {
	for i := range values {
		values[i] = k.Uniform(i)
	}
}
