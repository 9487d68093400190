# TKUS starts the AlgoTKUS of TKCM's repository on {input}, {output} and {k}, and prints its statistics.
defaults: [tkcm, _self_]
label: TKUS (Java)
name: tkus_java
command: ${oc.env:TKUS,null}
answer:
  candidates: 'Candidates total +: (?:\x1b\[[\d;]*m)?(\d+)'
  unbuilt: 'Pruned by EUI \([IS]-ext RSU\) +: (?:\x1b\[[\d;]*m)?(\d+)'  # it counts these as candidates too
