package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

type benchmark struct {
	peers, python, program, out, references string
	peerSeconds                             float64
	files, seeds, flags                     []string
}

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.StringVar(&b.peers, "peers", "", "the `folder` that holds the peers' solve.py")
	flag.StringVar(&b.python, "python", "python3", "a Python `program` that has JAX and SciPy")
	flag.Float64Var(&b.peerSeconds, "peer-seconds", 75, "the budget of each run of a peer")
	flag.StringVar(&b.program, "gridless", "", "the `program` to run (default: build this checkout)")
	flag.StringVar(&b.out, "out", "solve.jsonl", "append each row to this `file`")
	flag.StringVar(&b.references, "references", "", "the `folder` that holds the files which problems name in a comment")
	seeds := flag.String("seeds", "0", "a `list` of seeds")
	flag.Parse()
	b.seeds = strings.Split(*seeds, ",")
	paths := flag.Args()
	if i := slices.Index(paths, "--"); i >= 0 {
		paths, b.flags = paths[:i], paths[i+1:]
	}
	for _, path := range paths {
		if strings.HasPrefix(path, "-") {
			log.Fatalf("put %s before the files if it is for the benchmark, or after -- if it is for solve", path)
		}
		inside, _ := filepath.Glob(filepath.Join(path, "*.yaml"))
		if len(inside) == 0 {
			inside = []string{path}
		}
		b.files = append(b.files, inside...)
	}
	if len(b.files) == 0 {
		log.Fatal("usage: solve [flags] FILE_OR_FOLDER... [-- FLAGS OF SOLVE]")
	}
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *benchmark) run() error {
	command, err := harness.NewCommand(b.program)
	if err != nil {
		return err
	}
	defer command.Close()
	var rows []row
	var peerRows []peerRow
	harness.Header(os.Stdout, "Problem", "Seed", "Status", "Seconds", "Steps", "Weights", "Peak MB", "Estimate", "Error", "MSE", "Estimate/error", "Joint L2", "Largest")
	for _, file := range b.files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		scoring, err := referenceFlags(text, b.references)
		if err != nil {
			return err
		}
		for _, seed := range b.seeds {
			r := row{Problem: name, Seed: seed, Flags: b.flags, OfLimit: limitComment.Match(text)}
			r.solve(command, slices.Concat([]string{file, "--seed", seed}, scoring, b.flags))
			if err := harness.Save(b.out, r); err != nil {
				return err
			}
			harness.Row(os.Stdout, r.cells()...)
			rows = append(rows, r)

			if b.peers != "" && slices.Contains([]string{"burgers", "allen-cahn", "helmholtz"}, name) {
				peer, err := b.runPeer(name, seed)
				if err != nil {
					return fmt.Errorf("the peer on %s: %w", name, err)
				}
				peerRows = append(peerRows, peer)
			}
		}
	}
	fmt.Print("\n", totals(rows))
	tabulatePeers(os.Stdout, peerRows)
	return nil
}

// solve fills in the row. A problem that gives no result gets one too.
func (r *row) solve(command *harness.Command, args []string) {
	var err error
	if r.Tolerance, err = command.Tolerance(args...); err == nil {
		r.Run, err = command.Solve(nil, nil, args...)
	}
	if err != nil {
		r.Status, r.Reason = "no result", err.Error()
		log.Printf("%s: %v", r.Problem, err)
	}
}

func (b *benchmark) runPeer(name, seed string) (peerRow, error) {
	r := peerRow{Peer: "jax", Seed: seed}
	process := harness.Python(b.python, filepath.Join(b.peers, "solve.py"), name, fmt.Sprint(b.peerSeconds), seed)
	process.Env = append(process.Env, "MKL_NUM_THREADS=1") // its faster setting
	output, err := process.Output()
	if err == nil {
		err = json.Unmarshal(output, &r)
	}
	if err != nil {
		return r, err
	}
	return r, harness.Save(b.out, r)
}
