set terminal svg size 720,420 font "sans,13" background "white"
set output "goodput.svg"
set datafile separator ","
set logscale x 2
set xrange [0.2:5]
set xlabel "Checkpoint interval over Daly's"
set ylabel "Goodput"
set grid
set key bottom center
exact(work) = work / (1050 * exp(0.05) * (exp((work + 50) / 1000.0) - 1))
plot exact(283.8 * x) title "Exact model", \
     "goodput.csv" skip 1 using 1:3 pointtype 6 pointsize 1.4 title "Full runs, stratified crashes", \
     "" skip 1 using 1:4 pointtype 2 title "Full runs, one Poisson seed", \
     "" skip 1 using 1:6:7:8 with yerrorbars pointtype 7 pointsize 0.4 title "Long-run mode, ten Poisson seeds"
