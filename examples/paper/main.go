package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

func main() {
	s := study{log: os.Stderr}
	flag.StringVar(&s.size, "size", "quick", "quick; medium, the paper's recipe on 4 layers of 64; or full, the paper's own")
	flag.StringVar(&s.folder, "out", "paper.out", "the `folder` for runs, tables and figures")
	flag.StringVar(&s.options.Device, "device", "cpu", "cpu or cuda")
	flag.IntVar(&s.options.Threads, "threads", 0, "0 uses all cores")
	flag.Uint64Var(&s.options.Seed, "seed", 0, "seeds the weights and the points")
	flag.Func("only", "train only these `runs`, such as viscous,gated, and leave out what needs an absent one", func(names string) error {
		s.only = append(s.only, strings.Split(names, ",")...)
		return nil
	})
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := errors.New("it takes flags only; see -help")
	if flag.NArg() == 0 {
		err = s.conduct(ctx, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "paper:", err)
		os.Exit(1)
	}
}
