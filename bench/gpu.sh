#!/usr/bin/env bash
# Runs all tests and benchmarks that need a GPU.
#
#   bench/gpu.sh [PEERS [BURGERS]]
#
# PEERS is the folder of the peers' step.py, for python3 with JAX, Optax and PyTorch built for CUDA.
# BURGERS is a problem file of Burgers' equation whose reference is good to 1e-11.
set -euo pipefail
peers=${1:+$(realpath "$1")}
burgers=${2:+$(realpath "$2")}
cd "$(dirname "$0")/.."

GRIDLESS_GPU=1 go test -count=1 ./internal/engine/cuda
GRIDLESS_GPU=1 go test -count=1 ./internal/train -run GPU
go run ./bench/step -isa cuda -seconds 0.5 -peers "$peers" -out gpu-step.jsonl
go run ./cmd/gridless solve "${burgers:-examples/burgers.yaml}" --device cuda --tolerance 1e-10 --seconds 400 -o gpu-burgers.out
