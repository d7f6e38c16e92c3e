package problem

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

const plateWithData = "domain: {x: [0, 1], y: [0, 1], t: [0, 1]}\nconstants: {g: 2}\nunknowns: [u, v]\ndefine: {E: u^2/2}\n"

// readWithFiles reads a problem beside files, which are given as names and texts in turn.
func readWithFiles(t *testing.T, text string, files ...string) *Problem {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Read("problem", []byte(text), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestColumnsBindByHeader(t *testing.T) {
	a := readWithFiles(t, plateWithData+"data: a.csv", "a.csv", "x,y,t,u,v\n0.1,0.2,0.3,4,5\n0.5,0.6,0.7,8,9\n").Data[0]
	b := readWithFiles(t, plateWithData+"data: b.txt", "b.txt", "Probe 7\nt;u;y;x;v\ns;K;m;m;K\n0,3;4;0,2;0,1;5\n0,7;8;0,6;0,5;9\n").Data[0]
	if !slices.Equal(a.Points, b.Points) || !slices.Equal(a.Series[0].Values, b.Series[0].Values) || a.Series[1].Values[1] != 9 {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestEveryRowIsCounted(t *testing.T) {
	const rows = `x,y,time,g,u,speed,sigma,note
0.1,0,0.1,2,3,2,0.1,a
1.0000001,0,0.2,2,4,,0.2,snaps
0.3,0,0.9,2,5,1,0.1,held
0.3,0,0.3,3,5,1,0.1,another g
0.3,0,0.3,2,50,1,0.1,too large
1.5,0,0.3,2,5,1,0.1,outside
0.3,0,,2,5,1,0.1,no time
`
	p := readWithFiles(t, plateWithData+"data: {file: a.csv, columns: {time: t, speed: v}, use: [E, u*v], where: u < 10, holdout: t > 0.5, noise: {E: sigma}}", "a.csv", rows)
	want := Census{Rows: 7, Unchosen: 2, Outside: 2, HeldOut: 1, Used: 2, UnusedColumns: []string{"note"}}
	set := p.Data[0]
	if got := fmt.Sprint(set.Series[0].Values, set.Series[1].Values, set.Points[3]); !reflect.DeepEqual(set.Census, want) || got != "[4.5 8 12.5] [6 NaN 5] 1" {
		t.Errorf("got %+v and %s", set.Census, got)
	}
	if weights := set.Series[0].Weights; math.Abs(weights[0]/weights[1]-4) > 1e-12 || len(p.Warnings) != 1 {
		t.Errorf("the weights are %v, with the warnings %q", weights, p.Warnings)
	}
}
