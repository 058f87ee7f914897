# Our drawing of the thesis's 13 m building, fitted to the route lengths of its table 4.2.
image: thesis.png
resolution: 0.05
origin: [0.0, 0.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
