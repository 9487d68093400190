# A few sequences of thousands of events, with little in common.
defaults: [ds2, _self_]
label: Four long rows
C: 6000
T: 1
I: 1
D: 4
"N": 3000
