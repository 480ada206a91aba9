#!/bin/sh
# Compiles fifo.v to sound.aig and broken.aig, in the folder given.
set -eu
verilog="$(dirname "$0")/fifo.v"
mkdir -p "$1"
for variant in sound:SOUND broken:BROKEN; do
  yosys -q -p "read_verilog -formal -D${variant#*:} \"$verilog\"; prep -flatten; async2sync; techmap; dffunmap; aigmap; opt_clean; write_aiger -symbols $1/${variant%:*}.aig"
done
