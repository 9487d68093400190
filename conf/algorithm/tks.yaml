# TKS starts that algorithm of SPMF on {input} at {k}, and writes its patterns to {output}.
label: SPMF TKS
name: tks
command: ${oc.env:TKS,null}
ties: keep
inexact: true  # it lists only a part of the tie at place k, and its record counts the rest as lost
fixed: {rank_by: support}
rewrite: [['\[-?\d+\]| SUtility:.*', '']]
