# PREFIXSPAN starts that algorithm of SPMF on {input} at {unrounded_share}, and writes its patterns to {output}.
label: SPMF PrefixSpan
name: prefixspan
command: ${oc.env:PREFIXSPAN,null}
needs_threshold: true
fixed: {rank_by: support}
rewrite: [['\[-?\d+\]| SUtility:.*', '']]
