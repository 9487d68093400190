# Any command that lists its patterns as SPMF does. Hydra mangles braces, so it can also come from TUS_COMMAND.
label: Your command
name: command
command: ${oc.env:TUS_COMMAND,null}
needs_threshold: false
