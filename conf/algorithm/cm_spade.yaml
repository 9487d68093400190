# CM_SPADE starts that algorithm of SPMF on {input} at {unrounded_share}, and writes its patterns to {output}.
label: SPMF CM-SPADE
name: cm_spade
command: ${oc.env:CM_SPADE,null}
needs_threshold: true
fixed: {rank_by: support}
rewrite: [['\[-?\d+\]| SUtility:.*', '']]
