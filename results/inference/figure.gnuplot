set terminal svg size 800,560 font "sans,13" background "white"
set output "latency.svg"
set datafile separator ","
set multiplot layout 2,1
set logscale y
set grid
set xrange [0:10.5]
set key outside right noenhanced
set xlabel "Time (s)"
set ylabel "p99 latency (ms)"
do for [service in "classifier llm"] {
  set title "serve-".service
  plot for [case in "healthy uplink-down node-link-down latency-spike straggler crash-shrink"] \
    "< grep ,p99_s, ../runs/inference-".service."-".case."/convergence.csv" using 1:($5 * 1000) with lines lw 1.5 title case
}
