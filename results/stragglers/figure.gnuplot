set terminal svg size 960,400 font "sans,13" background "white"
set output "time-to-accuracy.svg"
set datafile separator ","
set style data histogram
set style histogram errorbars gap 1
set style fill solid 0.8 border -1
set ylabel "Time to 82% test accuracy (s)"
set yrange [0:*]
set grid ytics
set key above title "Straggler"
plot for [kind in "none lasting moving"] "< grep ^".kind." time-to-accuracy.csv" using 6:7:8:xtic(3) title kind
