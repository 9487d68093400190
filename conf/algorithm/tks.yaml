# TKS starts that algorithm of SPMF on {input} at {k}, and writes its patterns to {output}.
label: SPMF TKS
name: tks
command: ${oc.env:TKS,null}
ties: keep
fixed: {rank_by: support}
rewrite: [['\[-?\d+\]| SUtility:.*', '']]
